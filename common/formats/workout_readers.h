/* The reader of each workout format, for workout_file.c. Text is UTF-8 with a terminator. */
#pragma once

#include "common/formats/workout_file.h"

bool zwo_read(const char *text, Workout *out, Warnings *warnings, Error *err);
bool erg_read(const char *text, Workout *out, Warnings *warnings, Error *err);
bool workout_fit_read(const void *data, size_t size, Workout *out, Warnings *warnings, Error *err);
bool workout_fit_recognise(const void *data, size_t size);
