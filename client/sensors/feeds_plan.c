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

/* With a `filter`, only the ANT+ devices of its profile, in its roles and on its stick. */
static bool add_paired(Feeds *feeds, const Source *filter, Error *err)
{
    for (int i = 0; i < feeds->setup.device_count; i++) {
        const PairedDevice *device = &feeds->setup.devices[i];
        Source source;
        if (!source_parse_device(device->source, &source, err))
            return false;
        source.roles = device->roles & (filter ? filter->roles : ROLES_ALL);
        if (filter && (source.kind != SOURCE_ANT ||
                       (filter->profile != CHANNEL_NONE && filter->profile != source.profile)))
            continue;
        if (filter && filter->place[0])
            text_copy(source.place, sizeof source.place, filter->place);
        if (!add(feeds, &source, device->name, err))
            return false;
    }
    return true;
}

/* A stick hears the neighbours too, so a source without a number never means whoever is heard. */
static bool add_paired_ant(Feeds *feeds, const Source *filter, Error *err)
{
    int before = feeds->count;
    if (!add_paired(feeds, filter, err))
        return false;
    feeds->lacks_ant_choice = feeds->count == before;
    return !feeds->lacks_ant_choice ||
           error_set(err, ERR_NOT_FOUND,
                     "no ANT+ %s is paired; choose yours under Trainer and sensors, or with "
                     "`paceline sensors scan` and `paceline sensors pair`",
                     source_ant_noun(filter->profile));
}

static bool add_text(Feeds *feeds, const char *text, Error *err)
{
    Source source;
    if (!source_parse(text, &source, err))
        return false;
    if (source.kind == SOURCE_PAIRED)
        return add_paired(feeds, NULL, err);
    if (source.kind == SOURCE_ANT && source.number == 0)
        return add_paired_ant(feeds, &source, err);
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
