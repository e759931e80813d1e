/* What a new club still has to do before its first race. */
#pragma once

#include "server/club/club.h"

/* Who vouches for the server to a browser. */
typedef enum { TRUST_NO_TLS, TRUST_OWN_AUTHORITY, TRUST_CA, TRUST_PROXY } Trust;

typedef struct {
    const char *host; /* in links */
    Trust trust;
    const char *certificate_fault; /* a sentence, or NULL */
} Hosting;

typedef struct {
    const char *name;
    bool ok;
    char text[2 * ERROR_MESSAGE_SIZE]; /* how it stands, or what to do */
} Check;

enum { CHECK_COUNT = 8 };

/* The server calls nobody, so the only proof that it can be reached is a visitor from outside. */
void club_note_visitor(Club *club, const char *address);
/* The club must be serving. */
bool club_run_checks(Club *club, const Hosting *hosting, Check checks[CHECK_COUNT], Error *err);
