#include "server/race/log_erasure.h"

#include <string.h>

/* In an outcome: after its rider, status, place and marks, and four other figures. */
enum { MEAN_POWER_OFFSET = 6 + 4 * sizeof(double) };

static bool is_erased(const bool *keeps, int rider)
{
    return rider > 0 && (rider > RACE_RIDERS_MAX || !keeps[rider]);
}

static void copy_positions(Reader in, const bool *keeps, Buffer *out)
{
    int count = read_u16(&in);
    write_u16(out, count);
    for (int rider = 1; rider <= count && !in.failed; rider++) {
        LoggedPosition position = record_read_position(&in);
        if (is_erased(keeps, rider))
            position.effort_dwkg = 0;
        write_u8(out, position.flags);
        write_zigzag(out, position.distance_cm);
        write_zigzag(out, position.offset_cm);
        write_varint(out, position.speed_cmps);
        write_varint(out, position.effort_dwkg);
        write_u8(out, position.cadence_rpm);
    }
}

bool log_erase_record(const Record *record, const bool *keeps, Buffer *out)
{
    const Reader *body = &record->body;
    Reader in = *body;
    if (record->kind == RECORD_INPUT) {
        read_u8(&in);
        if (is_erased(keeps, read_u16(&in)))
            return true;
    }
    size_t start = record_begin(out, record->kind, record->tick), first = out->size;
    if (record->kind == RECORD_POSITIONS)
        copy_positions(in, keeps, out);
    else
        buffer_append(out, body->data, body->size);
    if (record->kind == RECORD_OUTCOME && is_erased(keeps, read_u16(&in)) &&
        body->size >= MEAN_POWER_OFFSET + sizeof(double))
        memset(out->data + first + MEAN_POWER_OFFSET, 0, sizeof(double));
    bool differs =
        out->size - first != body->size || memcmp(out->data + first, body->data, body->size) != 0;
    record_end(out, start);
    return differs;
}
