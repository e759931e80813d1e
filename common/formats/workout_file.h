/* A workout file, in any format that we read: ZWO, ERG, MRC or FIT.
 *
 * What a file may hold, and how it is ridden:
 *
 * - A ZWO `Cooldown`: falling, whichever way round its two powers are.
 * - An FTP that overrides yours: watts from that FTP (warns).
 * - A step of 0 W, or no targets at all: as written (warns).
 * - A FIT step that aims at a pulse or a speed: no target (warns).
 * - A FIT step that ends on the lap button: left out (warns). */
#pragma once

#include "common/athlete/workout.h"
#include "common/base/warnings.h"

enum { WORKOUT_FILE_MAX_BYTES = 20 * 1000 * 1000 };

/* `name` is a file, or else one of the built-in workouts. On failure `out` is empty, and the
 * message has the file, and the line where there is one. */
bool workout_load_named(const char *name, Workout *out, Warnings *warnings, Error *err);
bool workout_decode(const void *data, size_t size, const char *file_name, Workout *out,
                    Warnings *warnings, Error *err);
/* Whether the file is meant as a workout, and not as a route; it may still be broken. */
bool workout_file_recognise(const char *path);
