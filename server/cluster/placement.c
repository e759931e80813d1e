#include "server/cluster/placement.h"

#include <string.h>

enum { USUAL_FIELD = 30 }; /* as a race's size is not known until its riders come */

static bool is_better(const NodeFacts *a, const NodeFacts *b)
{
    return a->is_hub != b->is_hub             ? b->is_hub
           : a->race_riders != b->race_riders ? a->race_riders < b->race_riders
           : a->event_count != b->event_count ? a->event_count < b->event_count
                                              : strcmp(a->name, b->name) < 0;
}

int placement_give_race(NodeFacts *nodes, int count)
{
    int best = -1;
    for (int i = 0; i < count; i++)
        if (!nodes[i].is_draining && (best < 0 || is_better(&nodes[i], &nodes[best])))
            best = i;
    if (best >= 0)
        nodes[best].race_riders += USUAL_FIELD;
    return best;
}
