#include "server/web/wire_json.h"

#include <string.h>

/* Where the values of a field lie in its struct. */
typedef union {
    int32_t int32;
    uint32_t uint32;
    int64_t int64;
    float single;
    double real;
    char *text;
    ProtobufCMessage *message;
} Value;

static size_t size_of(ProtobufCType type)
{
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_DOUBLE:
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_UINT64:
        return sizeof(int64_t);
    default:
        return sizeof(int32_t);
    }
}

static void write_text(const char *text, Buffer *out)
{
    buffer_append(out, text, strlen(text));
}

static int append_piece(const char *piece, size_t size, void *out)
{
    buffer_append(out, piece, size);
    return 0;
}

void wire_json_append(json_t *json, Buffer *out)
{
    json_dump_callback(json ? json : json_null(), append_piece, out,
                       JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(json);
}

/* Nearly every value is one, and printf would take most of the time. */
static void write_integer(int64_t value, Buffer *out)
{
    char text[sizeof "-9223372036854775808"], *end = text + sizeof text, *start = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--start = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0)
        *--start = '-';
    buffer_append(out, start, end - start);
}

/* NOLINTBEGIN(misc-no-recursion): as deep as the proto file, which has no cycles */
static void write_value(ProtobufCType type, const char *place, Buffer *out)
{
    Value value = {.int64 = 0};
    memcpy(&value, place, size_of(type));
    switch (type) {
    case PROTOBUF_C_TYPE_STRING:
        wire_json_append(json_string(value.text), out);
        break;
    case PROTOBUF_C_TYPE_MESSAGE:
        if (value.message)
            wire_write_json(value.message, NULL, out);
        else
            write_text("null", out);
        break;
    case PROTOBUF_C_TYPE_BOOL:
        write_text(value.int32 ? "true" : "false", out);
        break;
    case PROTOBUF_C_TYPE_FLOAT:
        wire_json_append(json_real(value.single), out);
        break;
    case PROTOBUF_C_TYPE_DOUBLE:
        wire_json_append(json_real(value.real), out);
        break;
    case PROTOBUF_C_TYPE_UINT32:
        write_integer(value.uint32, out);
        break;
    default:
        write_integer(size_of(type) == sizeof(int64_t) ? value.int64 : value.int32, out);
    }
}

static void write_list(const ProtobufCFieldDescriptor *field, const char *base, Buffer *out)
{
    const char *items = *(const char *const *)(base + field->offset);
    write_u8(out, '[');
    for (size_t i = 0; i < *(const size_t *)(base + field->quantifier_offset); i++) {
        if (i > 0)
            write_u8(out, ',');
        write_value(field->type, items + i * size_of(field->type), out);
    }
    write_u8(out, ']');
}

void wire_write_json(const ProtobufCMessage *message, const char *hidden, Buffer *out)
{
    const char *base = (const char *)message, *opening = "\"";
    write_u8(out, '{');
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &message->descriptor->fields[i];
        if (field->type == PROTOBUF_C_TYPE_BYTES || (hidden && strcmp(field->name, hidden) == 0))
            continue;
        write_text(opening, out);
        write_text(field->name, out);
        write_text("\":", out);
        opening = ",\"";
        if (field->label == PROTOBUF_C_LABEL_REPEATED)
            write_list(field, base, out);
        else
            write_value(field->type, base + field->offset, out);
    }
    write_u8(out, '}');
}

static bool value_from_json(Arena *arena, const ProtobufCFieldDescriptor *field, json_t *json,
                            char *place, Error *err)
{
    Value value = {.int64 = json_integer_value(json)};
    bool fits = json_is_number(json);
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        if (!(value.message = wire_from_json(arena, field->descriptor, json, err)))
            return error_prefix(err, "%s", field->name);
        fits = true;
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        fits = json_is_string(json);
        value.text = arena_text(arena, fits ? json_string_value(json) : "");
    } else if (field->type == PROTOBUF_C_TYPE_BOOL) {
        fits = json_is_boolean(json);
        value.int32 = json_is_true(json);
    } else if (field->type == PROTOBUF_C_TYPE_DOUBLE) {
        value.real = json_number_value(json);
    } else if (field->type == PROTOBUF_C_TYPE_FLOAT || field->type == PROTOBUF_C_TYPE_BYTES) {
        fits = false; /* only a built course has these, and a route goes as its file */
    } else if (size_of(field->type) == sizeof(int32_t)) {
        fits = json_is_integer(json) && value.int64 >= 0 && value.int64 <= INT32_MAX;
        value.int32 = fits ? (int32_t)value.int64 : 0;
    } else {
        fits = json_is_integer(json);
    }
    if (!fits)
        return error_set(err, ERR_MALFORMED, "%s cannot have that value", field->name);
    memcpy(place, &value, size_of(field->type));
    return true;
}

static bool field_from_json(Arena *arena, const ProtobufCFieldDescriptor *field, json_t *json,
                            char *base, Error *err)
{
    if (field->label != PROTOBUF_C_LABEL_REPEATED)
        return value_from_json(arena, field, json, base + field->offset, err);
    if (!json_is_array(json))
        return error_set(err, ERR_MALFORMED, "%s must be a list", field->name);
    size_t count = json_array_size(json), size = size_of(field->type);
    char *items = *(char **)(base + field->offset) = arena_zeroed(arena, count, size);
    for (size_t i = 0; i < count; i++)
        if (!value_from_json(arena, field, json_array_get(json, i), items + i * size, err))
            return false;
    *(size_t *)(base + field->quantifier_offset) = count;
    return true;
}

void *wire_from_json(Arena *arena, const ProtobufCMessageDescriptor *kind, json_t *object,
                     Error *err)
{
    char *message = wire_new(arena, kind);
    bool ok = json_is_object(object) || error_set(err, ERR_MALFORMED, "this must be a JSON object");
    for (void *item = json_object_iter(object); ok && item;
         item = json_object_iter_next(object, item)) {
        const char *key = json_object_iter_key(item);
        const ProtobufCFieldDescriptor *field =
            protobuf_c_message_descriptor_get_field_by_name(kind, key);
        json_t *value = json_object_iter_value(item);
        ok = field ? json_is_null(value) || field_from_json(arena, field, value, message, err)
                   : error_set(err, ERR_MALFORMED, "there is no key \"%.60s\"", key);
    }
    return ok ? message : NULL;
}
/* NOLINTEND(misc-no-recursion) */
