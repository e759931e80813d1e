#include "server/api/packed_fields.h"

#include <protobuf-c/protobuf-c.h>

enum { WIRE_TYPE_BITS = 3 };

bool packed_next_field(Reader *message, PackedField *field)
{
    uint64_t tag = read_varint(message);
    ProtobufCWireType type = tag % (1 << WIRE_TYPE_BITS);
    size_t size = type == PROTOBUF_C_WIRE_TYPE_32BIT   ? sizeof(uint32_t)
                  : type == PROTOBUF_C_WIRE_TYPE_64BIT ? sizeof(uint64_t)
                                                       : read_varint(message);
    if (type == PROTOBUF_C_WIRE_TYPE_VARINT)
        size = 0;
    *field = (PackedField){(uint32_t)(tag >> WIRE_TYPE_BITS),
                           reader_over(read_bytes(message, size), size)};
    return !message->failed;
}
