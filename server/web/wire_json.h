/* Wire messages as JSON, by their descriptors: keys are field names, and enums their numbers. */
#pragma once

#include "proto/convert.h"

#include <jansson.h>

/* Every field is there, with null for a missing message. Bytes are left out. */
json_t *wire_to_json(const ProtobufCMessage *message);
/* An unknown key, or a value of the wrong kind, is named in `err`, and gives NULL. */
void *wire_from_json(Arena *arena, const ProtobufCMessageDescriptor *kind, json_t *object,
                     Error *err);
