#include "common/base/bytes.h"

#include "common/base/memory.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void buffer_free(Buffer *buffer)
{
    free(buffer->data);
    *buffer = (Buffer){0};
}

uint8_t *buffer_extend(Buffer *buffer, size_t size)
{
    buffer->data = memory_reserve(buffer->data, &buffer->capacity, buffer->size + size, 1);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void buffer_append(Buffer *buffer, const void *data, size_t size)
{
    if (size > 0)
        memcpy(buffer_extend(buffer, size), data, size);
}

void buffer_drop_front(Buffer *buffer, size_t size)
{
    assert(size <= buffer->size);
    buffer->size -= size;
    if (buffer->size > 0)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

static void write_little_endian(Buffer *out, uint64_t value, size_t size)
{
    uint8_t *bytes = buffer_extend(out, size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(value >> (8 * i));
}

void write_u8(Buffer *out, uint8_t value)
{
    *buffer_extend(out, 1) = value;
}

void write_u16(Buffer *out, uint16_t value)
{
    write_little_endian(out, value, sizeof value);
}

void write_u32(Buffer *out, uint32_t value)
{
    write_little_endian(out, value, sizeof value);
}

void write_u64(Buffer *out, uint64_t value)
{
    write_little_endian(out, value, sizeof value);
}

void write_f32(Buffer *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_u32(out, bits);
}

void write_f64(Buffer *out, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_u64(out, bits);
}

void write_varint(Buffer *out, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        write_u8(out, (uint8_t)(value | 0x80));
    write_u8(out, (uint8_t)value);
}

void write_zigzag(Buffer *out, int64_t value)
{
    uint64_t doubled = (uint64_t)value << 1;
    write_varint(out, value < 0 ? ~doubled : doubled);
}

Reader reader_over(const void *data, size_t size)
{
    return (Reader){.data = size > 0 ? data : "", .size = size};
}

size_t reader_remaining(const Reader *in)
{
    return in->failed ? 0 : in->size - in->position;
}

bool reader_consumed_exactly(const Reader *in)
{
    return !in->failed && in->position == in->size;
}

const uint8_t *read_bytes(Reader *in, size_t size)
{
    if (in->failed || size > reader_remaining(in)) {
        in->failed = true;
        return NULL;
    }
    in->position += size;
    return in->data + in->position - size;
}

static uint64_t read_little_endian(Reader *in, size_t size)
{
    const uint8_t *bytes = read_bytes(in, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value |= (uint64_t)bytes[i] << (8 * i);
    return value;
}

uint8_t read_u8(Reader *in)
{
    return (uint8_t)read_little_endian(in, 1);
}

uint16_t read_u16(Reader *in)
{
    return (uint16_t)read_little_endian(in, 2);
}

uint32_t read_u32(Reader *in)
{
    return (uint32_t)read_little_endian(in, 4);
}

uint64_t read_u64(Reader *in)
{
    return read_little_endian(in, 8);
}

float read_f32(Reader *in)
{
    uint32_t bits = read_u32(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double read_f64(Reader *in)
{
    uint64_t bits = read_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t read_varint(Reader *in)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = read_u8(in);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (!(byte & 0x80))
            return in->failed ? 0 : value;
    }
    in->failed = true;
    return 0;
}

int64_t read_zigzag(Reader *in)
{
    uint64_t value = read_varint(in);
    return (int64_t)(value & 1 ? ~(value >> 1) : value >> 1);
}
