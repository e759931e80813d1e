#include "server/api/reporter.h"

bool reporter_start(Reporter *reporter, uv_loop_t *loop, const Club *club, Error *err)
{
    return (reporter->club = club_open_reader(club, err)) &&
           (reporter->worker = worker_start(loop, "reports", err));
}

void reporter_stop(Reporter *reporter)
{
    worker_stop(reporter->worker);
    club_close_reader(reporter->club);
    for (int i = 0; i < STANDINGS_KEPT; i++)
        buffer_free(&reporter->standings[i].reply);
    *reporter = (Reporter){0};
}
