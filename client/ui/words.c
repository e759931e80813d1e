/* Every format rounds before it chooses its unit, so that none shows "60.0" or "1000 m". */
#include "client/ui/words.h"

#include "common/base/clock.h"
#include "common/base/text.h"

#include <math.h>
#include <string.h>

char *words_distance(char out[WORDS_SIZE], double distance_m)
{
    if (round(distance_m) < 1000)
        return text_format(out, WORDS_SIZE, "%.0f m", distance_m);
    return text_format(out, WORDS_SIZE, "%.1f km", distance_m / 1000);
}

char *words_count(char out[WORDS_SIZE], int count, const char *noun)
{
    return text_format(out, WORDS_SIZE, "%d %s%s", count, noun, count == 1 ? "" : "s");
}

static char *signed_time(char out[WORDS_SIZE], const char *sign, double time_s, int decimals)
{
    char clock[CLOCK_TEXT_SIZE];
    if (round(time_s) < 60)
        return text_format(out, WORDS_SIZE, "%s%.*f", sign, decimals, time_s);
    return text_format(out, WORDS_SIZE, "%s%s", sign,
                       clock_format_duration(clock, round(time_s), 0));
}

char *words_gap(char out[WORDS_SIZE], double gap_s)
{
    double size_s = fabs(gap_s);
    const char *sign = size_s < 0.05 ? "" : gap_s < 0 ? "−" : "+";
    return signed_time(out, sign, size_s, size_s < 9.95 ? 1 : 0);
}

char *words_margin(char out[WORDS_SIZE], double margin_s)
{
    return signed_time(out, "+", margin_s, margin_s < 1 ? 3 : 1);
}

char *words_countdown(char out[WORDS_SIZE], double left_s)
{
    long seconds = lround(ceil(fmax(left_s, 0))), hours = seconds / 3600;
    if (hours >= 48)
        return text_format(out, WORDS_SIZE, "%ld days", hours / 24);
    if (hours > 0)
        return text_format(out, WORDS_SIZE, "%ld h %02ld min", hours, seconds / 60 % 60);
    return text_format(out, WORDS_SIZE, "%ld:%02ld", seconds / 60, seconds % 60);
}

char *words_ordinal(char out[WORDS_SIZE], int position)
{
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    bool regular = position % 10 > 3 || position / 10 % 10 == 1;
    return text_format(out, WORDS_SIZE, "%d%s", position, endings[regular ? 0 : position % 10]);
}

char *words_title(char out[WORDS_SIZE], const char *name)
{
    text_copy(out, WORDS_SIZE, name);
    if (out[0] >= 'a' && out[0] <= 'z')
        out[0] += 'A' - 'a';
    return out;
}

char *words_race(char out[WORDS_SIZE], const ListedEvent *event)
{
    char course[WORDS_SIZE], length[EVENT_LENGTH_SIZE], laps[WORDS_SIZE];
    listing_event_length(length, event);
    words_title(course, event->course);
    if (event->minutes)
        return text_format(out, WORDS_SIZE, "%s · %s", length, course);
    return text_format(out, WORDS_SIZE, "%s · %s · %s", length,
                       words_count(laps, event->laps, "lap"), course);
}

char *words_problem(char out[WORDS_SIZE], const char *message, const char *advice)
{
    char sentence[WORDS_SIZE];
    size_t length = strlen(message);
    if (length > 0 && message[length - 1] == '?')
        text_copy(sentence, sizeof sentence, message);
    else if (advice && !strchr(message, ';') && !strstr(message, ", so "))
        text_format(sentence, sizeof sentence, "%s; %s.", message, advice);
    else
        text_format(sentence, sizeof sentence, "%s.", message);
    /* A capital would falsify a path or an address. */
    bool starts_with_word = strcspn(sentence, "./:") >= strcspn(sentence, " ");
    return starts_with_word ? words_title(out, sentence) : text_copy(out, WORDS_SIZE, sentence);
}
