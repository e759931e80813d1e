/* Direct Connect framing. Unlike the values inside, its lengths and UUIDs are big-endian. */
#include "client/sensors/dircon.h"

#include <assert.h>
#include <string.h>

enum { VERSION = 1, UUID_SIZE = 16, UUID_TAIL_SIZE = 12 };

/* 0000xxxx-0000-1000-8000-00805f9b34fb */
static const uint8_t uuid_tail[UUID_TAIL_SIZE] = {0x00, 0x00, 0x10, 0x00, 0x80, 0x00,
                                                  0x00, 0x80, 0x5F, 0x9B, 0x34, 0xFB};

static uint16_t short_uuid(const uint8_t uuid[UUID_SIZE])
{
    if (uuid[0] || uuid[1] || memcmp(uuid + 4, uuid_tail, UUID_TAIL_SIZE) != 0)
        return 0;
    return uuid[2] << 8 | uuid[3];
}

DirconParse dircon_parse(Reader *stream, DirconFrame *out)
{
    Reader in = *stream;
    uint8_t version = read_u8(&in);
    if (!in.failed && version != VERSION)
        return DIRCON_BROKEN;
    const uint8_t *header = read_bytes(&in, DIRCON_HEADER_SIZE - 1);
    if (!header)
        return DIRCON_PARTIAL;
    size_t size = header[3] << 8 | header[4];
    if (size > DIRCON_PAYLOAD_MAX)
        return DIRCON_BROKEN;
    const uint8_t *payload = read_bytes(&in, size);
    if (!payload)
        return DIRCON_PARTIAL;

    *out = (DirconFrame){.type = header[0],
                         .sequence = header[1],
                         .code = header[2],
                         .value = payload,
                         .value_size = size};
    if (out->type != DIRCON_LIST_SERVICES && size >= UUID_SIZE) {
        out->uuid = short_uuid(payload);
        out->value += UUID_SIZE;
        out->value_size -= UUID_SIZE;
    }
    *stream = in;
    return DIRCON_COMPLETE;
}

void dircon_encode(const DirconFrame *frame, Buffer *out)
{
    size_t size = (frame->uuid ? UUID_SIZE : 0) + frame->value_size;
    assert(size <= DIRCON_PAYLOAD_MAX);
    const uint8_t header[] = {VERSION,     frame->type, frame->sequence,
                              frame->code, size >> 8,   size & 0xFF};
    buffer_append(out, header, sizeof header);
    if (frame->uuid) {
        const uint8_t head[] = {0, 0, frame->uuid >> 8, frame->uuid & 0xFF};
        buffer_append(out, head, sizeof head);
        buffer_append(out, uuid_tail, sizeof uuid_tail);
    }
    if (frame->value_size)
        buffer_append(out, frame->value, frame->value_size);
}

bool dircon_lists(const DirconFrame *list, uint16_t uuid)
{
    /* A characteristic is followed by a byte of properties, which servers get wrong. */
    size_t stride = list->type == DIRCON_LIST_SERVICES ? UUID_SIZE : UUID_SIZE + 1;
    for (size_t at = 0; at + stride <= list->value_size; at += stride)
        if (short_uuid(list->value + at) == uuid)
            return true;
    return false;
}
