/* From SOURCE texts to feeds. */
#include "client/sensors/feeds.h"

#include "common/athlete/body.h"
#include "common/base/text.h"

Feed *feeds_find(Feeds *feeds, const Source *device)
{
    for (int i = 0; source_is_device(device) && i < feeds->count; i++)
        if (source_equals(&feeds->items[i].source, device))
            return &feeds->items[i];
    return NULL;
}

/* `name` may be empty. */
static bool add(Feeds *feeds, const Source *source, const char *name, Error *err)
{
    char text[SENSORS_SOURCE_SIZE];
    if (feeds_find(feeds, source)) /* two links to one trainer would fight over it */
        return error_set(err, ERR_CONFLICT, "source \"%s\" is given twice",
                         source_format(text, source));
    if (feeds->count == FEEDS_MAX)
        return error_set(err, ERR_RANGE, "a ride takes at most %d devices", FEEDS_MAX);
    Feed *feed = &feeds->items[feeds->count++];
    *feed = (Feed){.source = *source};
    if (*name)
        text_copy(feed->name, sizeof feed->name, name);
    else if (source_is_device(source))
        source_describe(feed->name, source);
    if (source->kind == SOURCE_FILE)
        feed->activity = activity_load(source->path, err);
    return source->kind != SOURCE_FILE || feed->activity;
}

/* With a `stick`, only the ANT+ devices, on that. */
static bool add_paired(Feeds *feeds, const Source *stick, Error *err)
{
    for (int i = 0; i < feeds->setup.device_count; i++) {
        const PairedDevice *device = &feeds->setup.devices[i];
        Source source;
        if (!source_parse_device(device->source, &source, err))
            return false;
        source.roles = device->roles;
        if (stick && source.kind != SOURCE_ANT)
            continue;
        if (stick) {
            text_copy(source.place, sizeof source.place, stick->place);
            source.roles &= stick->roles;
        }
        if (!add(feeds, &source, device->name, err))
            return false;
    }
    return true;
}

/* The paired ANT+ devices, or if there are none, the first of each kind that is heard. */
static bool add_stick(Feeds *feeds, const Source *stick, Error *err)
{
    static const Channel profiles[] = {CHANNEL_ANT_TRAINER,
                                       CHANNEL_ANT_POWER,
                                       CHANNEL_ANT_HEART_RATE,
                                       CHANNEL_ANT_SPEED_CADENCE,
                                       CHANNEL_ANT_CADENCE,
                                       CHANNEL_ANT_SPEED,
                                       CHANNEL_NONE};
    int before = feeds->count;
    if (!add_paired(feeds, stick, err))
        return false;
    bool has_paired = feeds->count > before;
    for (const Channel *profile = profiles; !has_paired && *profile != CHANNEL_NONE; profile++) {
        Source guess = *stick;
        guess.profile = *profile;
        if (!(channel_info(*profile)->roles & stick->roles))
            continue;
        if (!add(feeds, &guess, "", err))
            return false;
        feeds->items[feeds->count - 1].is_optional = true;
    }
    return true;
}

static bool add_text(Feeds *feeds, const char *text, Error *err)
{
    Source source;
    if (!source_parse(text, &source, err))
        return false;
    if (source.kind == SOURCE_PAIRED)
        return add_paired(feeds, NULL, err);
    if (source.kind == SOURCE_ANT && source.profile == CHANNEL_NONE)
        return add_stick(feeds, &source, err);
    return add(feeds, &source, "", err);
}

bool feeds_plan(const SensorsOptions *options, Feeds *out, Error *err)
{
    if (options->source_count < 1 || options->source_count > SENSORS_MAX_SOURCES)
        return error_set(err, ERR_RANGE, "a ride takes from 1 to %d sources, not %d",
                         SENSORS_MAX_SOURCES, options->source_count);
    out->setup = options->setup ? *options->setup : SENSOR_SETUP_DEFAULT;
    out->ftp_w = options->ftp_w > 0 ? options->ftp_w : BODY_DEFAULT.ftp_w;
    for (int i = 0; i < options->source_count; i++)
        if (!add_text(out, options->sources[i], err))
            return false;
    return true;
}

void feeds_free_files(Feeds *feeds)
{
    for (int i = 0; i < feeds->count; i++)
        activity_destroy(feeds->items[i].activity);
}
