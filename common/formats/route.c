/* Tells a route file's format from its content, reads it and has it cleaned. */
#include "common/formats/route.h"

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/formats/fit_reader.h"
#include "common/formats/route_xml.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static bool add_fit_record(const FitMessage *record, bool starts_piece, Track *track, Error *err)
{
    int64_t latitude, longitude, altitude;
    if (!fit_integer(record, FIT_RECORD_LATITUDE, &latitude) ||
        !fit_integer(record, FIT_RECORD_LONGITUDE, &longitude))
        return true;
    TrackPoint point = {
        .place = {latitude / FIT_SEMICIRCLES_PER_DEGREE, longitude / FIT_SEMICIRCLES_PER_DEGREE},
        .elevation_m = NAN,
        .starts_piece = starts_piece,
    };
    if (fit_integer(record, FIT_RECORD_ENHANCED_ALTITUDE, &altitude) ||
        fit_integer(record, FIT_RECORD_ALTITUDE, &altitude))
        point.elevation_m = altitude / FIT_ALTITUDE_SCALE - FIT_ALTITUDE_OFFSET_M;
    return track_add(track, point, err);
}

typedef struct {
    Track *track;
    size_t piece_start; /* the points so far when the timer last started or stopped */
} FitRoute;

static bool on_fit_message(void *context, const FitMessage *message, Error *err)
{
    FitRoute *route = context;
    char name[FIT_TEXT_SIZE];
    int64_t event;
    if (message->number == FIT_COURSE && fit_text(message, FIT_COURSE_NAME, name))
        track_set_name(route->track, name);
    if (message->number == FIT_EVENT && fit_integer(message, FIT_EVENT_KIND, &event) &&
        event == FIT_EVENT_TIMER)
        route->piece_start = route->track->count;
    return message->number != FIT_RECORD ||
           add_fit_record(message, route->track->count == route->piece_start, route->track, err);
}

static bool starts_with(const void *data, size_t size, const char *signature)
{
    return size >= strlen(signature) && memcmp(data, signature, strlen(signature)) == 0;
}

static bool read_track(const void *data, size_t size, Track *track, Error *err)
{
    if (size == 0)
        return error_set(err, ERR_MALFORMED, "the file is empty");
    if (starts_with(data, size, "\x1f\x8b") || starts_with(data, size, "PK\3\4"))
        return error_set(err, ERR_UNSUPPORTED,
                         "this is a compressed archive; unpack the GPX, TCX or FIT file in it");
    if (fit_recognise(data, size))
        return fit_read(data, size, on_fit_message, &(FitRoute){.track = track}, err);
    return route_xml_read(data, size, track, err);
}

/* Converters often give a route the name of the file that it came from. */
static void drop_extension(char *name)
{
    static const char *const extensions[] = {".gpx", ".tcx", ".fit", ".xml"};
    char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && dot > name && i < COUNT_OF(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0)
            *dot = '\0';
}

static void settle_name(Track *track, const char *file_name)
{
    const char *slash = strrchr(file_name, '/');
    if (!track->name[0])
        track_set_name(track, slash ? slash + 1 : file_name);
    if (!track->name[0])
        track_set_name(track, "Route");
    drop_extension(track->name);
}

Course *route_decode(const void *data, size_t size, const char *file_name, Warnings *warnings,
                     Error *err)
{
    Track track = {0};
    Course *course = NULL;
    warnings->count = 0;
    if (read_track(data, size, &track, err)) {
        settle_name(&track, file_name);
        course = track_to_course(&track, warnings, err);
    }
    track_free(&track);
    if (!course) {
        warnings->count = 0;
        error_prefix(err, "%s", file_name);
    }
    return course;
}

Course *route_load(const char *path, Warnings *warnings, Error *err)
{
    Buffer file = {0};
    warnings->count = 0;
    if (!file_read(path, ROUTE_FILE_MAX_BYTES, &file, err))
        return NULL;
    Course *course = route_decode(file.data, file.size, path, warnings, err);
    buffer_free(&file);
    return course;
}
