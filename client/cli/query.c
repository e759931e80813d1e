/* What `events`, `results` and `logins` share. */
#include "client/cli/query.h"

#include "common/base/log.h"

int query_finish(Link *link, LinkRequest *request, QueryPrint *print, bool json)
{
    Error err;
    bool done = account_wait(request, &err);
    if (done)
        print(link_request_answer(request), json);
    link_request_destroy(request);
    link_destroy(link);
    return done ? EXIT_DONE : log_failure(&err);
}
