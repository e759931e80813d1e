/* Bytes in either direction from one description, so that a writer and its reader cannot disagree.
 * A writing coder appends each value that it is pointed at, and a reading one fills it in. As with
 * a Reader, failure is sticky, and what is read after it is 0. */
#pragma once

#include "common/base/bytes.h"

typedef struct {
    Buffer *out; /* NULL when reading */
    Reader in;
} Coder;

Coder coder_writing(Buffer *out);
Coder coder_reading(const void *data, size_t size);
/* Fails a reading coder unless `holds`. Returns whether all is still well. */
bool coder_require(Coder *coder, bool holds);

/* As they lie in memory. For numbers, and arrays of them: every machine that Paceline runs on is
 * little-endian. */
void code_bytes(Coder *coder, void *bytes, size_t size);
#define CODE(coder, number) code_bytes(coder, &(number), sizeof(number))
void code_bool(Coder *coder, bool *value);
/* From 0 to `count_max`. */
void code_count(Coder *coder, int *count, int count_max);
/* `size` includes the terminator. */
void code_text(Coder *coder, char *text, size_t size);
/* Reading appends to the buffer. */
void code_buffer(Coder *coder, Buffer *buffer);
