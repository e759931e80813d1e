/* Little-endian bytes in and out. A Reader's failure is sticky: reads past the end give 0,
 * so one check after the last field covers them all. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A growing array of bytes. All zero is empty. */
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Buffer;

void buffer_free(Buffer *buffer);
/* Adds `size` bytes for the caller to fill, and returns the first. */
uint8_t *buffer_extend(Buffer *buffer, size_t size);
void buffer_append(Buffer *buffer, const void *data, size_t size);
void buffer_drop_front(Buffer *buffer, size_t size);
void write_u8(Buffer *out, uint8_t value);
void write_u16(Buffer *out, uint16_t value);
void write_u32(Buffer *out, uint32_t value);
void write_u64(Buffer *out, uint64_t value);
void write_f32(Buffer *out, float value);
void write_f64(Buffer *out, double value);
void write_varint(Buffer *out, uint64_t value);
void write_zigzag(Buffer *out, int64_t value);

typedef struct {
    const uint8_t *data;
    size_t size, position;
    bool failed;
} Reader;

Reader reader_over(const void *data, size_t size);
size_t reader_remaining(const Reader *in);
bool reader_consumed_exactly(const Reader *in);
const uint8_t *read_bytes(Reader *in, size_t size); /* NULL past the end */
uint8_t read_u8(Reader *in);
uint16_t read_u16(Reader *in);
uint32_t read_u32(Reader *in);
uint64_t read_u64(Reader *in);
float read_f32(Reader *in);
double read_f64(Reader *in);
uint64_t read_varint(Reader *in);
int64_t read_zigzag(Reader *in);
