/* What only the native back end asks of its loop. */
#pragma once

#include "client/platform/loop.h"

/* Wakes the loop whenever more can be read from the descriptor or written to it, until it is
 * closed. Whatever is left unread waits for the next tick. */
void loop_watch(int descriptor);
/* For a job that cannot be hurried. Its context is released with free() once it is done. */
void loop_abandon_job(BackgroundJob *job);
