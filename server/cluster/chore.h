/* A thread that takes turns at one job: when it is rung, and when the last turn asked for one. */
#pragma once

#include "common/base/error.h"

typedef struct Chore Chore;
/* Returns the most milliseconds that may pass before the next turn. */
typedef int ChoreTurn(void *context);

Chore *chore_create(const char *thread_name, ChoreTurn *turn, void *context);
bool chore_start(Chore *chore, Error *err);
/* From any thread, also before the start and after the stop. It fits queue_set_wake. */
void chore_ring(void *chore);
/* Waits for one more whole turn, so that what was left for it is dealt with. */
void chore_stop(Chore *chore);
void chore_destroy(Chore *chore); /* stops it first */
