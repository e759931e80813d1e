#include "common/base/coder.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "numbers are coded as they are stored");

Coder coder_writing(Buffer *out)
{
    return (Coder){.out = out};
}

Coder coder_reading(const void *data, size_t size)
{
    return (Coder){.in = reader_over(data, size)};
}

bool coder_require(Coder *coder, bool holds)
{
    coder->in.failed |= !coder->out && !holds;
    return !coder->in.failed;
}

void code_bytes(Coder *coder, void *bytes, size_t size)
{
    if (size == 0)
        return;
    if (coder->out) {
        buffer_append(coder->out, bytes, size);
        return;
    }
    const uint8_t *read = read_bytes(&coder->in, size);
    if (read)
        memcpy(bytes, read, size);
    else
        memset(bytes, 0, size);
}

void code_bool(Coder *coder, bool *value)
{
    if (coder->out)
        write_u8(coder->out, *value);
    else
        *value = read_u8(&coder->in) != 0;
}

void code_count(Coder *coder, int *count, int count_max)
{
    if (coder->out) {
        write_varint(coder->out, (uint64_t)*count);
        return;
    }
    uint64_t read = read_varint(&coder->in);
    *count = coder_require(coder, read <= (uint64_t)count_max) ? (int)read : 0;
}

void code_text(Coder *coder, char *text, size_t size)
{
    int length = coder->out ? (int)strnlen(text, size - 1) : 0;
    code_count(coder, &length, (int)size - 1);
    code_bytes(coder, text, length);
    if (!coder->out)
        text[length] = '\0';
}

void code_buffer(Coder *coder, Buffer *buffer)
{
    if (coder->out) {
        write_varint(coder->out, buffer->size);
        code_bytes(coder, buffer->data, buffer->size);
        return;
    }
    uint64_t size = read_varint(&coder->in);
    if (coder_require(coder, size <= reader_remaining(&coder->in)) && size > 0)
        buffer_append(buffer, read_bytes(&coder->in, size), size);
}
