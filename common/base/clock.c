#include "common/base/clock.h"

#include "common/base/maths.h"
#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <string.h>
#include <time.h>

static int64_t read_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

int64_t clock_monotonic_ns(void)
{
    return read_clock_ns(CLOCK_MONOTONIC);
}

int64_t clock_monotonic_ms(void)
{
    return clock_monotonic_ns() / 1000000;
}

int64_t clock_unix_ms(void)
{
    return read_clock_ns(CLOCK_REALTIME) / 1000000;
}

void clock_sleep_ms(int64_t duration_ms)
{
    struct timespec left = {duration_ms / 1000, duration_ms % 1000 * 1000000};
    while (duration_ms > 0 && nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}

static bool take_one_of(const char **cursor, const char *characters)
{
    if (!**cursor || !strchr(characters, **cursor))
        return false;
    ++*cursor;
    return true;
}

static bool take_digits(const char **cursor, int count, int *value)
{
    for (*value = 0; count > 0; count--, ++*cursor) {
        if (!isdigit((unsigned char)**cursor))
            return false;
        *value = *value * 10 + (**cursor - '0');
    }
    return true;
}

/* The separators are optional, which also admits ISO 8601's basic form. */
static bool take_date_and_time(const char **cursor, struct tm *time, int *milliseconds)
{
    bool ok = take_digits(cursor, 4, &time->tm_year);
    take_one_of(cursor, "-");
    ok = ok && take_digits(cursor, 2, &time->tm_mon);
    take_one_of(cursor, "-");
    ok = ok && take_digits(cursor, 2, &time->tm_mday) && take_one_of(cursor, "Tt ") &&
         take_digits(cursor, 2, &time->tm_hour);
    take_one_of(cursor, ":");
    ok = ok && take_digits(cursor, 2, &time->tm_min);
    if (ok && (take_one_of(cursor, ":") || isdigit((unsigned char)**cursor)))
        ok = take_digits(cursor, 2, &time->tm_sec);
    if (ok && take_one_of(cursor, ".,"))
        for (int digit, worth_ms = 100; take_digits(cursor, 1, &digit); worth_ms /= 10)
            *milliseconds += digit * worth_ms;
    time->tm_year -= 1900;
    time->tm_mon -= 1;
    return ok;
}

static bool parse_zone(const char *zone, int *offset_s)
{
    if (take_one_of(&zone, "Zz"))
        return !*zone;
    int sign = *zone == '-' ? -1 : 1, hours, minutes = 0;
    if (!take_one_of(&zone, "+-") || !take_digits(&zone, 2, &hours))
        return false;
    if ((take_one_of(&zone, ":") || *zone) && !take_digits(&zone, 2, &minutes))
        return false;
    *offset_s = sign * (hours * 3600 + minutes * 60);
    return !*zone && hours < 24 && minutes < 60;
}

bool clock_parse_iso(const char *text, int64_t *unix_ms, Error *err)
{
    struct tm typed = {.tm_isdst = -1};
    const char *zone = text;
    int milliseconds = 0, offset_s = 0;
    if (!take_date_and_time(&zone, &typed, &milliseconds) ||
        (*zone && !parse_zone(zone, &offset_s)))
        return error_set(err, ERR_MALFORMED, "\"%s\" is not a time such as 2027-01-05T19:30", text);

    /* Both roll an impossible time over, such as 30 February or the hour that clocks skip. */
    struct tm real = typed;
    time_t seconds = *zone ? timegm(&real) : mktime(&real);
    if (real.tm_mon != typed.tm_mon || real.tm_mday != typed.tm_mday ||
        real.tm_hour != typed.tm_hour || real.tm_min != typed.tm_min)
        return error_set(err, ERR_RANGE, "there is no such time as %s", text);
    *unix_ms = ((int64_t)seconds - offset_s) * 1000 + milliseconds;
    return true;
}

static char *format_calendar(char out[CLOCK_TEXT_SIZE], int64_t unix_ms, bool local)
{
    time_t seconds = unix_ms / 1000;
    struct tm time;
    size_t length = 0;
    if (local && localtime_r(&seconds, &time))
        length = strftime(out, CLOCK_TEXT_SIZE, "%a %Y-%m-%d %H:%M", &time);
    else if (gmtime_r(&seconds, &time))
        length = strftime(out, CLOCK_TEXT_SIZE, "%Y-%m-%dT%H:%M:%SZ", &time);
    out[length] = '\0';
    return out;
}

char *clock_format_iso(char out[CLOCK_TEXT_SIZE], int64_t unix_ms)
{
    return format_calendar(out, unix_ms, false);
}

char *clock_format_local(char out[CLOCK_TEXT_SIZE], int64_t unix_ms)
{
    return format_calendar(out, unix_ms, true);
}

char *clock_format_duration(char out[CLOCK_TEXT_SIZE], double duration_s, int decimals)
{
    static const int parts_per_s[] = {1, 10, 100, 1000};
    decimals = clamp_int(decimals, 0, 3);
    long long parts = llround(clamp(duration_s, 0, 1e9) * parts_per_s[decimals]);
    int seconds = (int)(parts / parts_per_s[decimals]);
    char fraction[8] = "";
    if (decimals > 0)
        text_format(fraction, sizeof fraction, ".%0*d", decimals,
                    (int)(parts % parts_per_s[decimals]));
    if (seconds < 3600)
        return text_format(out, CLOCK_TEXT_SIZE, "%d:%02d%s", seconds / 60, seconds % 60, fraction);
    return text_format(out, CLOCK_TEXT_SIZE, "%d:%02d:%02d%s", seconds / 3600, seconds / 60 % 60,
                       seconds % 60, fraction);
}
