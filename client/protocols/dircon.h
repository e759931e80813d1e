/* Wahoo Direct Connect, which is Bluetooth's GATT over TCP: its frames as pure functions of bytes.
 */
#pragma once

#include "client/protocols/channel.h"
#include "common/base/bytes.h"

/* Room for 240 characteristics, or for GATT's largest value eight times over. */
enum { DIRCON_HEADER_SIZE = 6, DIRCON_PAYLOAD_MAX = 4096 };

typedef enum {
    DIRCON_LIST_SERVICES = 1,
    DIRCON_LIST_CHARACTERISTICS = 2,
    DIRCON_READ = 3,
    DIRCON_WRITE = 4,
    DIRCON_SUBSCRIBE = 5,
    DIRCON_NOTIFICATION = 6,
} DirconType;

typedef struct {
    uint8_t type, sequence;
    uint8_t code;         /* 0 is success */
    Uuid uuid;            /* what the frame is about; a list of services is about none */
    const uint8_t *value; /* the rest of the payload; borrowed */
    size_t value_size;
} DirconFrame;

typedef enum { DIRCON_COMPLETE, DIRCON_PARTIAL, DIRCON_BROKEN } DirconParse;

/* Takes one frame from a stream, and advances only if it is complete. Frames have no marker to
 * search for, so a broken stream stays broken. */
DirconParse dircon_parse(Reader *stream, DirconFrame *out);
void dircon_encode(const DirconFrame *frame, Buffer *out);
/* An entry of a list of services or of characteristics. False past the last. */
bool dircon_list_entry(const DirconFrame *list, size_t index, Uuid *out);
