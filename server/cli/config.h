/* A configuration file: an INI file whose keys are a command's options without their dashes. */
#pragma once

#include "common/base/arena.h"
#include "common/base/options.h"

/* Sets the options that the file names. Their texts live in the arena. */
bool config_read(const char *path, const Option *options, Arena *arena, Error *err);
