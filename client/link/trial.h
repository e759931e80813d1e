/* A test of the connection to a server. It needs no account, and never blocks. */
#pragma once

#include "client/link/link.h"

enum { TRIAL_FINDINGS = 3, TRIAL_FINDING_SIZE = 400 };

typedef struct {
    Link *link; /* borrowed */
    LinkRequest *request;
    int64_t sent_ns;
    int trips;
    double best_ms, worst_ms;
    Error error;
} LinkTrial;

/* Call often, on a trial that is zero but for its link. */
LinkRequestState link_trial_poll(LinkTrial *trial);
void link_trial_end(LinkTrial *trial);
/* Once it is done: who answers, how it is trusted, and how fast, as sentences. */
void link_trial_findings(const LinkTrial *trial, char out[TRIAL_FINDINGS][TRIAL_FINDING_SIZE]);
const char *link_sign_up_name(SignUpRule rule);
