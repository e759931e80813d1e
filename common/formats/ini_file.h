/* An INI file that people edit too. It is read however their editor saved it, and changed line by
 * line, so that their comments, and keys that we do not know, are kept. */
#pragma once

#include "common/base/arena.h"
#include "common/base/bytes.h"
#include "common/base/error.h"

enum { INI_FILE_MAX_BYTES = 1000 * 1000 };

typedef struct {
    const char *text;
    const char *section, *key, *value; /* NULL unless the line sets a value */
} IniLine;

/* All zero is empty. */
typedef struct {
    IniLine *lines;
    int line_count;
    int malformed_line; /* the first that is no heading, key or comment, from 1; or 0 */
    size_t capacity;
    Arena arena;
} IniFile;

/* False if the bytes are not text. */
bool ini_file_decode(const Buffer *saved, IniFile *file);
/* The same, but a malformed line is a failure too. `path` is for the error. Free it in any case. */
bool ini_file_parse(const char *path, const Buffer *saved, IniFile *file, Error *err);
void ini_file_encode(const IniFile *file, Buffer *out); /* as UTF-8 */
void ini_file_free(IniFile *file);

/* Case does not matter. A NULL key stands for any. */
bool ini_line_sets(const IniLine *line, const char *section, const char *key);
/* Leaves the key with one line for each value. */
void ini_file_set(IniFile *file, const char *section, const char *key, const char *const *values,
                  int count);
