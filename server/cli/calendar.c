#include "server/cli/calendar.h"

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { ZONE_FILE_MAX_BYTES = 1000 * 1000 };

/* The C library takes any name, and would quietly use UTC for one that it does not know. */
bool calendar_use_zone(const char *zone, Error *err)
{
    const char *folder = getenv("TZDIR");
    char path[PATH_SIZE];
    Buffer rules = {0};
    bool is_read = *zone != '/' && !strstr(zone, "..") &&
                   path_join(path, folder ? folder : "/usr/share/zoneinfo", zone, NULL) &&
                   file_read(path, ZONE_FILE_MAX_BYTES, &rules, NULL);
    bool is_known = is_read && text_starts_with((const char *)rules.data, "TZif");
    if (is_read)
        buffer_free(&rules);
    if (!is_known)
        return error_set(err, ERR_NOT_FOUND, "\"%.80s\" is not a time zone such as Europe/Berlin",
                         zone);
    setenv("TZ", zone, true);
    tzset();
    return true;
}

bool calendar_parse_start(const char *text, int64_t *start_ms, Error *err)
{
    if (*text != '+')
        return clock_parse_iso(text, start_ms, err);
    double wait_s;
    if (!text_to_number(text, &wait_s) || wait_s > 1e9)
        return error_set(err, ERR_MALFORMED, "\"%s\" is not a number of seconds such as +600",
                         text);
    *start_ms = clock_unix_ms() + (int64_t)(wait_s * 1000);
    return true;
}

/* What the local clocks show, counted as if they were UTC's. */
static int64_t wall_ms(int64_t unix_ms)
{
    struct tm wall = {0};
    localtime_r(&(time_t){unix_ms / 1000}, &wall);
    return unix_ms + INT64_C(1000) * wall.tm_gmtoff;
}

int64_t calendar_span_ms(int64_t from_ms, int64_t to_ms)
{
    return wall_ms(to_ms) - wall_ms(from_ms);
}

int64_t calendar_move(int64_t start_ms, int64_t span_ms)
{
    int64_t moved_ms = wall_ms(start_ms) + span_ms;
    struct tm wall = {0};
    gmtime_r(&(time_t){moved_ms / 1000}, &wall);
    wall.tm_isdst = -1;
    return (int64_t)mktime(&wall) * 1000 + moved_ms % 1000;
}
