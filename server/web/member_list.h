/* A club's member list, as a spreadsheet saves it. */
#pragma once

#include "proto/convert.h"

extern const char *const ROLE_NAMES[]; /* from rider up, and then NULL */

/* NULL on failure, which names the row as a spreadsheet numbers it. */
Wire__Members *member_list_decode(const Buffer *saved, Arena *arena, Error *err);
Wire__Members *member_list_read(const char *path, Arena *arena, Error *err);
