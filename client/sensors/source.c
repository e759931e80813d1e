/* Parsing of SOURCE texts. */
#include "client/sensors/source.h"

#include "common/athlete/body.h"
#include "common/base/endpoint.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <string.h>

static const char *after(const char *text, const char *prefix)
{
    return text_starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

static bool parse_watts(const char *number, Source *out, Error *err)
{
    out->kind = SOURCE_WATTS;
    if (!text_to_number(number, &out->power_w))
        return error_set(err, ERR_MALFORMED, "it needs a number, as in watts:200");
    if (out->power_w < 0 || out->power_w > POWER_MAX_W)
        return error_set(err, ERR_RANGE, "watts must be from 0 to %d", POWER_MAX_W);
    return true;
}

static bool parse_file(const char *path, Source *out, Error *err)
{
    out->kind = SOURCE_FILE;
    out->path = path;
    return *path || error_set(err, ERR_MALFORMED, "it needs a file, as in file:ride.fit");
}

static bool parse_dircon(const char *address, Source *out, Error *err)
{
    out->kind = SOURCE_DIRCON;
    out->port = SOURCE_DIRCON_PORT;
    if (!*address)
        return error_set(err, ERR_MALFORMED,
                         "it needs the trainer's address, as in dircon:192.168.1.50:%d", out->port);
    if (!endpoint_parse(address, out->host, sizeof out->host, &out->port, err))
        return false;
    return out->port > 0 || error_set(err, ERR_RANGE, "the port must be from 1 to 65535");
}

bool source_parse(const char *text, Source *out, Error *err)
{
    static const struct {
        const char *prefix;
        bool (*parse)(const char *rest, Source *out, Error *err);
    } kinds[] = {{"watts:", parse_watts}, {"file:", parse_file}, {"dircon:", parse_dircon}};

    *out = (Source){.kind = SOURCE_KEYBOARD};
    if (strcmp(text, "keyboard") == 0)
        return true;
    char shown[80]; /* a long text must not crowd out the cause */
    text_copy_clean(shown, sizeof shown, text);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const char *rest = after(text, kinds[i].prefix);
        if (rest)
            return kinds[i].parse(rest, out, err) || error_prefix(err, "source \"%s\"", shown);
    }
    const char *choices = "keyboard, watts:N, file:RIDE.fit or dircon:HOST:PORT";
    if (after(text, "ble:") || after(text, "ant:"))
        return error_set(err, ERR_UNSUPPORTED, "this version cannot use %s sensors; use %s",
                         after(text, "ble:") ? "Bluetooth" : "ANT+", choices);
    return error_set(err, ERR_MALFORMED, "\"%s\" is not a source; use %s", shown, choices);
}
