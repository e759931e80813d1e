/* A connection test: each step on the way to a server in turn, and in plain words what is wrong
 * with the first that fails. It runs on a thread of its own, for at most half a minute. */
#pragma once

#include "common/base/error.h"

typedef struct Diagnosis Diagnosis;

typedef enum {
    CHECK_ADDRESS,
    CHECK_NAME,
    CHECK_PORT,
    CHECK_ENCRYPTION,
    CHECK_WEBSOCKET,
    CHECK_VERSION,
    CHECK_LOGIN,
    CHECK_DELAY,
    CHECK_COUNT
} CheckKind;

typedef enum {
    CHECK_WAITING,
    CHECK_RUNNING,
    CHECK_PASSED,
    CHECK_WARNED,
    CHECK_FAILED,
    CHECK_SKIPPED, /* not needed, or an earlier one failed */
} CheckState;

typedef struct {
    const char *title; /* "Port" */
    CheckState state;
    char finding[ERROR_MESSAGE_SIZE]; /* a sentence, with its capital and full stop */
    char advice[ERROR_MESSAGE_SIZE];  /* what to do; empty unless it warned or failed */
} Check;

typedef struct {
    Check checks[CHECK_COUNT];
    bool done, passed;
    double round_trip_ms; /* the median; 0 until measured */
} DiagnosisReport;

/* `server` is a URL or an invite link, as it was typed. `token` is a login to try, or NULL; see
 * login_test_connection. */
Diagnosis *diagnosis_start(const char *server, const char *token);
DiagnosisReport diagnosis_report(Diagnosis *diagnosis);
/* Never waits: a test that is under way ends by itself. Accepts NULL. */
void diagnosis_destroy(Diagnosis *diagnosis);
