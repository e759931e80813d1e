/* A frame is A4, the payload's size, an id, the payload, and the XOR of all that. */
#include "client/protocols/ant_frame.h"

#include <string.h>

enum { SYNC = 0xA4, OVERHEAD = 4, EXTENDED_WITH_ID = 0x80 };

static uint8_t checksum(const uint8_t *bytes, size_t size)
{
    uint8_t sum = 0;
    for (size_t i = 0; i < size; i++)
        sum ^= bytes[i];
    return sum;
}

bool ant_frame_parse(Reader *stream, AntFrame *out)
{
    for (size_t left; (left = reader_remaining(stream)) > 0; stream->position++) {
        const uint8_t *at = stream->data + stream->position;
        if (at[0] != SYNC || (left > 1 && at[1] > ANT_PAYLOAD_MAX))
            continue;
        if (left < 2 || left < (size_t)at[1] + OVERHEAD)
            return false;
        if (checksum(at, at[1] + OVERHEAD) != 0)
            continue;
        *out = (AntFrame){.id = at[2], .size = at[1]};
        memcpy(out->payload, at + 3, out->size);
        stream->position += out->size + OVERHEAD;
        return true;
    }
    return false;
}

size_t ant_frame_encode(const AntFrame *frame, uint8_t out[ANT_FRAME_MAX])
{
    out[0] = SYNC;
    out[1] = frame->size;
    out[2] = frame->id;
    memcpy(out + 3, frame->payload, frame->size);
    out[frame->size + 3] = checksum(out, frame->size + 3);
    return frame->size + OVERHEAD;
}

AntFrame ant_frame_of_page(uint8_t channel, const uint8_t page[ANT_PAGE_SIZE])
{
    AntFrame frame = {ANT_ACKNOWLEDGED, 1 + ANT_PAGE_SIZE, {channel}};
    memcpy(frame.payload + 1, page, ANT_PAGE_SIZE);
    return frame;
}

const uint8_t *ant_frame_page(const AntFrame *frame)
{
    bool is_data = frame->id == ANT_BROADCAST || frame->id == ANT_ACKNOWLEDGED;
    return is_data && frame->size > ANT_PAGE_SIZE ? frame->payload + 1 : NULL;
}

bool ant_frame_is_event(const AntFrame *frame, int radio_event)
{
    return frame->id == ANT_EVENT && frame->payload[1] == ANT_ABOUT_RADIO &&
           frame->payload[2] == radio_event;
}

AntSender ant_frame_sender(const AntFrame *frame)
{
    const uint8_t *id = NULL;
    if (frame->id == ANT_CHANNEL_ID)
        id = frame->payload + 1;
    else if (ant_frame_page(frame) && (frame->payload[1 + ANT_PAGE_SIZE] & EXTENDED_WITH_ID))
        id = frame->payload + 2 + ANT_PAGE_SIZE;
    return id ? (AntSender){id[0] | id[1] << 8, id[2] & 0x7F, id[3]} : (AntSender){0};
}
