/* Direct Connect framing. Unlike the values inside, its lengths and UUIDs are big-endian. */
#include "client/protocols/dircon.h"

#include <assert.h>
#include <string.h>

enum { VERSION = 1 };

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
        memcpy(out->uuid.bytes, payload, UUID_SIZE);
        out->value += UUID_SIZE;
        out->value_size -= UUID_SIZE;
    }
    *stream = in;
    return DIRCON_COMPLETE;
}

void dircon_encode(const DirconFrame *frame, Buffer *out)
{
    bool has_uuid = !uuid_equals(frame->uuid, (Uuid){0});
    size_t size = (has_uuid ? UUID_SIZE : 0) + frame->value_size;
    assert(size <= DIRCON_PAYLOAD_MAX);
    const uint8_t header[] = {VERSION,     frame->type, frame->sequence,
                              frame->code, size >> 8,   size & 0xFF};
    buffer_append(out, header, sizeof header);
    if (has_uuid)
        buffer_append(out, frame->uuid.bytes, UUID_SIZE);
    if (frame->value_size)
        buffer_append(out, frame->value, frame->value_size);
}

bool dircon_list_entry(const DirconFrame *list, size_t index, Uuid *out)
{
    /* A characteristic is followed by a byte of properties, which servers get wrong. */
    size_t stride = list->type == DIRCON_LIST_SERVICES ? UUID_SIZE : UUID_SIZE + 1;
    if ((index + 1) * stride > list->value_size)
        return false;
    memcpy(out->bytes, list->value + index * stride, UUID_SIZE);
    return true;
}
