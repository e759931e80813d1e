/* The steps of a command on a club's data, which mostly asks the club one thing. */
#pragma once

#include "common/base/options.h"
#include "server/cli/ask.h"

typedef struct {
    const char *data;
    bool json;
    bool given[OPTIONS_MAX]; /* for each of the command's own options, whether it was there */
    int exit_code;
    Arena arena;
    Wire__Request request;
    const Wire__Reply *reply;
} Job;

/* Reads the command line, with --data and --json beside its `own` options. False means stop. */
bool job_begin(Job *job, Usage usage, const Option *own, int argc, char **argv);
/* Reports a failure itself. */
bool job_ask(Job *job);
/* All three return the exit code. job_finish sends the request first, and prints "NAME: STATE." */
int job_end(Job *job);
int job_fail(Job *job, const Error *err);
int job_finish(Job *job, const char *name, const char *state);
