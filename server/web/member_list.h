/* A club's member list, as a spreadsheet saves it. */
#pragma once

#include "proto/convert.h"
#include "server/club/members.h"
#include "server/web/member_row.h"

/* NULL on failure, which names the row as a spreadsheet numbers it. The list's notes say which
 * columns and rows were used. Time and memory grow no faster than the file. */
Wire__Members *member_list_decode(const Buffer *saved, Arena *arena, Error *err);
Wire__Members *member_list_read(const char *path, Arena *arena, Error *err);
