/* The subjects on which the hub and whoever runs a race tell each other what need not be kept. */
#pragma once

#include "server/cluster/stream.h"

#include <inttypes.h>

/* A race has opened or closed. */
static inline Subject subject_of_changes(void)
{
    return broker_subject("changes");
}

/* There is more on this tape. */
static inline Subject subject_of_news(TapeKind kind, RaceId race)
{
    return broker_subject("news.%d.%" PRIu64, kind, race);
}

/* The club's frames. */
static inline Subject subject_of_glances(RaceId race)
{
    return broker_subject("glances.%" PRIu64, race);
}
