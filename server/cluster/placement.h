/* Which machine is to run a race. Every machine works this out for itself from the same facts, so
 * that races find a place while the hub is down. */
#pragma once

#include "server/race/nodes.h"

/* The index of the node with the fewest riders in its races; the hub only if there is none; or -1.
 * The race is added to its load, so that several are spread. */
int placement_give_race(NodeFacts *nodes, int count);
