/* Wire messages as JSON, by their descriptors: keys are field names, and enums their numbers. */
#pragma once

#include "common/base/bytes.h"
#include "proto/convert.h"

#include <jansson.h>

/* Appends the text with no tree in between, as a season's standings have millions of values. Every
 * field is there, with null for a missing message. Left out are bytes, and the message's own field
 * `hidden`, unless that is NULL. */
void wire_write_json(const ProtobufCMessage *message, const char *hidden, Buffer *out);
/* Appends any value in the same style, and takes it. NULL is written as null. */
void wire_json_append(json_t *json, Buffer *out);
/* An unknown key, or a value of the wrong kind, is named in `err`, and gives NULL. */
void *wire_from_json(Arena *arena, const ProtobufCMessageDescriptor *kind, json_t *object,
                     Error *err);
