#include "server/web/calendar_feed.h"

#include "common/base/clock.h"
#include "common/base/text.h"

#include <string.h>
#include <time.h>

enum { LINE_MAX_BYTES = 75, LINE_SIZE = 1024 };

#define CLUB_PACE_MPS 9.0

/* Folded between characters, never inside one. */
static void write_line(Buffer *out, const char *line)
{
    for (size_t used = 0; *line;) {
        const char *start = line;
        text_next(&line);
        if (used + (size_t)(line - start) > LINE_MAX_BYTES) {
            buffer_append(out, "\r\n ", 3);
            used = 1;
        }
        buffer_append(out, start, line - start);
        used += line - start;
    }
    buffer_append(out, "\r\n", 2);
}

static void write_text(Buffer *out, const char *name, const char *text)
{
    char line[LINE_SIZE];
    size_t length = strlen(text_format(line, sizeof line, "%s:", name));
    for (; *text && length + 3 < sizeof line; text++) {
        if (strchr("\\;,", *text))
            line[length++] = '\\';
        line[length++] = *text;
    }
    line[length] = '\0';
    write_line(out, line);
}

static void write_time(Buffer *out, const char *name, int64_t unix_ms)
{
    char text[CLOCK_TEXT_SIZE] = "";
    struct tm utc;
    if (gmtime_r(&(time_t){unix_ms / 1000}, &utc))
        strftime(text, sizeof text, "%Y%m%dT%H%M%SZ", &utc);
    write_text(out, name, text);
}

void calendar_feed_write(const Wire__Events *events, Buffer *out)
{
    write_line(out, "BEGIN:VCALENDAR");
    write_line(out, "VERSION:2.0");
    write_line(out, "PRODID:-//Paceline//Club races//EN");
    for (size_t i = 0; i < events->n_events; i++) {
        const Wire__Event *event = events->events[i];
        char text[LINE_SIZE / 2];
        double length_s = event->setup->minutes ? 60.0 * event->setup->minutes
                                                : event->distance_m / CLUB_PACE_MPS;
        write_line(out, "BEGIN:VEVENT");
        write_text(out, "UID", text_format(text, sizeof text, "paceline-event-%u", event->id));
        write_time(out, "DTSTAMP", clock_unix_ms());
        write_time(out, "DTSTART", event->start_unix_ms);
        write_time(out, "DTEND", event->start_unix_ms + (int64_t)(1000 * length_s));
        write_text(out, "SUMMARY", event->name);
        write_text(out, "LOCATION", event->setup->course);
        if (event->state == WIRE__EVENT_STATE__EVENT_STATE_ABANDONED)
            write_line(out, "STATUS:CANCELLED");
        write_line(out, "END:VEVENT");
    }
    write_line(out, "END:VCALENDAR");
}
