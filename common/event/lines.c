#include "common/event/lines.h"

void lines_write(Buffer *out, const TimingLines *lines)
{
    write_u8(out, (uint8_t)lines->count);
    for (int i = 0; i < lines->count; i++) {
        write_u8(out, lines->items[i].kind);
        write_f64(out, lines->items[i].distance_m);
    }
}

TimingLines lines_read(Reader *in)
{
    TimingLines lines = {.count = read_u8(in)};
    in->failed |= lines.count > LINES_MAX;
    for (int i = 0; i < lines.count && !in->failed; i++) {
        TimingLine *line = &lines.items[i];
        line->kind = read_u8(in);
        line->distance_m = read_f64(in);
        in->failed |= line->kind >= LINE_KIND_COUNT || !(line->distance_m > 0);
    }
    return in->failed ? (TimingLines){0} : lines;
}
