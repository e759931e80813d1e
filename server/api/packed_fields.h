/* Steps through the fields of a packed protobuf message without unpacking it. */
#pragma once

#include "common/base/bytes.h"

typedef struct {
    uint32_t number;
    Reader content; /* empty for a varint */
} PackedField;

/* False at the end, and at bytes that are no field. */
bool packed_next_field(Reader *message, PackedField *field);
