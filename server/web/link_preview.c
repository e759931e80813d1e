#include "server/web/link_preview.h"

#include "common/base/clock.h"
#include "common/base/text.h"
#include "server/web/pages.h"

#include <string.h>
#include <time.h>

/* The page's own title and description lie between these. */
#define FIRST_MARK "<!-- preview -->"
#define LAST_MARK "<!-- /preview -->"

enum { DESCRIPTION_SIZE = 4 * EVENT_NAME_SIZE };

static void write_markup(Buffer *out, const char *markup)
{
    buffer_append(out, markup, strlen(markup));
}

static void write_escaped(Buffer *out, const char *before, const char *text, const char *after)
{
    char entity[8];
    write_markup(out, before);
    for (; *text; text++)
        if (strchr("&<>\"'", *text))
            write_markup(out, text_format(entity, sizeof entity, "&#%d;", *text));
        else
            write_u8(out, *text);
    write_markup(out, after);
}

/* A chat does not say where its reader is, so the time names the server's zone. */
static char *describe(char out[DESCRIPTION_SIZE], const Wire__Event *message)
{
    static const char *const states[] = {
        [EVENT_SCHEDULED] = "", "Under way · ", "Results · ", "Cancelled · "};
    ListedEvent event = wire_to_event(message);
    char start[2 * CLOCK_TEXT_SIZE] = "", length[EVENT_LENGTH_SIZE], rules[EVENT_RULES_SIZE];
    struct tm local;
    if (localtime_r(&(time_t){event.start_unix_ms / 1000}, &local))
        strftime(start, sizeof start, "%a %d %b %Y, %H:%M %Z", &local);
    listing_event_rules(rules, &event);
    return text_format(out, DESCRIPTION_SIZE, "%s%s · %s on %s%s%s · %d entered%s%s",
                       message->replaced_by ? "Restarted · " : states[event.state], start,
                       listing_event_length(length, &event), event.course, *rules ? " · " : "",
                       rules, event.entrants, *message->series ? " · " : "", message->series);
}

SharedBytes *link_preview_page(const Wire__Live *race)
{
    SharedBytes *page = pages_find("/index.html");
    if (!race)
        return page;
    const char *text = (const char *)page->data, *name = race->event->name;
    char description[DESCRIPTION_SIZE];
    Buffer out = {0};
    buffer_append(&out, text, strstr(text, FIRST_MARK) - text);
    write_escaped(&out, "<title>", name, "</title>\n");
    write_escaped(&out, "<meta property=\"og:title\" content=\"", name, "\">\n");
    write_escaped(&out, "<meta property=\"og:site_name\" content=\"",
                  *race->club ? race->club : "Paceline", "\">\n");
    write_escaped(&out, "<meta name=\"description\" property=\"og:description\" content=\"",
                  describe(description, race->event), "\">");
    write_markup(&out, strstr(text, LAST_MARK) + strlen(LAST_MARK));
    shared_bytes_release(page);
    return shared_bytes_take(&out);
}
