/* The outcome of re-running a race from its log, with hashes of the log and results that were
 * checked. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

enum { SHA256_TEXT_SIZE = 65 };

typedef struct {
    int64_t time_ms; /* 0 while there is none */
    int status;      /* a ReplayStatus */
    char reason[ERROR_MESSAGE_SIZE];
    int rules_version; /* of the program that rode it again */
    char log_sha256[SHA256_TEXT_SIZE], results_sha256[SHA256_TEXT_SIZE];
    bool is_erased; /* the log has since lost a member's inputs, and its hash has followed */
} Verdict;
