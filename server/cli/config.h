/* A configuration file: an INI file whose keys are a command's options without their dashes. */
#pragma once

#include "common/base/arena.h"
#include "common/base/options.h"
#include "server/store/data_folder.h"

/* Sets the options that the file names. Their texts live in the arena. */
bool config_read(const char *path, const Option *options, Arena *arena, Error *err);
/* For a command line that has been parsed: sets all but its first `own_count` options from the
 * file, which may be NULL, and lets the command line win. False means stop with *exit_code. */
bool config_read_beneath(const char *path, const Usage *usage, int own_count, int argc, char **argv,
                         Arena *arena, int *exit_code);
/* The data folder's own file, in `out`, or NULL if it has none. `data` is --data, or NULL. */
const char *config_find(const char *data, char out[PATH_SIZE]);
/* Writes an example file into the folder, with every setting explained and commented out. */
bool config_write_example(const DataFolder *folder, Error *err);
