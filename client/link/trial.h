/* A test of the connection to a server. It needs no account. */
#pragma once

#include "client/link/link.h"

enum { TRIAL_FINDINGS = 3, TRIAL_FINDING_SIZE = 400 };

typedef struct {
    LinkRequestState state;
    Error error;
    double best_ms, worst_ms;

    Link *link; /* borrowed */
    LinkRequest *request;
    int64_t sent_us;
    int trips;
} LinkTrial;

/* It is a step of the loop until it is ended, and must not move meanwhile. */
void link_trial_start(LinkTrial *trial, Link *link);
void link_trial_end(LinkTrial *trial);
/* Once it is done: who answers, how it is trusted, and how fast, as sentences. */
void link_trial_findings(const LinkTrial *trial, char out[TRIAL_FINDINGS][TRIAL_FINDING_SIZE]);
const char *link_sign_up_name(SignUpRule rule);
