#include "server/cli/job.h"

#include "common/base/log.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "server/cli/course_argument.h"

#include <assert.h>
#include <stdio.h>

enum { OWN_OPTIONS_MAX = 40 };

bool job_begin(Job *job, Usage usage, const Option *own, int argc, char **argv)
{
    *job = (Job){.request = WIRE__REQUEST__INIT};
    Option options[OWN_OPTIONS_MAX + 3] = {0}, *next = options;
    while (own->name) {
        assert(next < options + OWN_OPTIONS_MAX);
        *next++ = *own++;
    }
    *next++ = (Option)DATA_OPTION(job->data);
    *next = (Option)JSON_OPTION(job->json);
    usage.options = options;
    usage.given = job->given;
    return options_parse(&usage, argc, argv, &job->exit_code);
}

bool job_ask(Job *job)
{
    Error err;
    job->reply = ask_club(job->data, &job->request, &job->arena, &err);
    job->exit_code = job->reply ? EXIT_DONE : log_failure(&err);
    return job->reply;
}

int job_end(Job *job)
{
    arena_free(&job->arena);
    return job->exit_code;
}

int job_fail(Job *job, const Error *err)
{
    job->exit_code = log_failure(err);
    return job_end(job);
}

int job_finish(Job *job, const char *name, const char *state)
{
    char clean[EVENT_NAME_SIZE];
    text_copy_clean(clean, sizeof clean, name);
    if (job_ask(job) && job->json)
        output_json(json_pack("{ss ss}", "name", clean, "now", state));
    else if (job->reply)
        printf("%s: %s.\n", clean, state);
    return job_end(job);
}
