/* COURSE on a command line: a built-in name, a route file, or a course that the club added. */
#pragma once

#include "common/formats/route.h"

/* Whether the text is meant as a file rather than a name. */
bool course_argument_is_file(const char *argument);
/* `data_folder` is --data, or NULL for the default. With NULL `warnings` they are logged. */
Course *course_argument_load(const char *argument, const char *data_folder, Warnings *warnings,
                             Error *err);

Course *course_argument_load_file(const char *path, Warnings *warnings, Error *err);

/* A row for an Option table. */
#define DATA_OPTION(folder)                                                                        \
    {                                                                                              \
        "--data", "DIR", "the club's data folder (default ~/.local/share/paceline/server)",        \
            .text = &(folder)                                                                      \
    }
