/* Tells a route file's format from its content, reads it and has it cleaned. */
#include "common/formats/route.h"

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/course/track.h"
#include "common/formats/fit_reader.h"
#include "common/formats/xml.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* ---- GPX and TCX ---- */

/* GPX and TCX share one reader: a table says what an element means inside its parent, and all
 * else, such as waypoints and the author's name, is passed over with everything in it. */

typedef enum {
    DOCUMENT,
    IGNORED,
    GPX,
    GPX_METADATA,
    GPX_TRACK,
    GPX_SEGMENT,
    GPX_POINT,
    GPX_ROUTE,
    GPX_ROUTE_POINT,
    TCX,
    TCX_GROUP,
    TCX_COURSE,
    TCX_TRACK,
    TCX_POINT,
    TCX_POSITION,
    LATITUDE,
    LONGITUDE,
    ELEVATION,
    FILE_NAME,
    TRACK_NAME,
    ROUTE_NAME,
} Meaning;

static const struct {
    const char *name;
    Meaning parent, meaning;
} grammar[] = {
    {"gpx", DOCUMENT, GPX},
    {"name", GPX, FILE_NAME},
    {"metadata", GPX, GPX_METADATA},
    {"name", GPX_METADATA, FILE_NAME},
    {"trk", GPX, GPX_TRACK},
    {"name", GPX_TRACK, TRACK_NAME},
    {"trkseg", GPX_TRACK, GPX_SEGMENT},
    {"trkpt", GPX_TRACK, GPX_POINT},
    {"trkpt", GPX_SEGMENT, GPX_POINT},
    {"ele", GPX_POINT, ELEVATION},
    {"rte", GPX, GPX_ROUTE},
    {"name", GPX_ROUTE, ROUTE_NAME},
    {"rtept", GPX_ROUTE, GPX_ROUTE_POINT},
    {"ele", GPX_ROUTE_POINT, ELEVATION},

    {"TrainingCenterDatabase", DOCUMENT, TCX},
    {"Courses", TCX, TCX_GROUP},
    {"Activities", TCX, TCX_GROUP},
    {"Activity", TCX_GROUP, TCX_GROUP},
    {"Lap", TCX_GROUP, TCX_GROUP},
    {"Track", TCX_GROUP, TCX_TRACK},
    {"Course", TCX_GROUP, TCX_COURSE},
    {"Name", TCX_COURSE, TRACK_NAME},
    {"Track", TCX_COURSE, TCX_TRACK},
    {"Trackpoint", TCX_TRACK, TCX_POINT},
    {"AltitudeMeters", TCX_POINT, ELEVATION},
    {"Position", TCX_POINT, TCX_POSITION},
    {"LatitudeDegrees", TCX_POSITION, LATITUDE},
    {"LongitudeDegrees", TCX_POSITION, LONGITUDE},
};

typedef struct {
    Meaning open[XML_DEPTH_MAX + 1];
    int depth;
    Track track, route; /* a GPX file may have both */
    Track file;         /* for its name alone */
    TrackPoint point;
    bool new_piece;
} RouteReading;

static Meaning meaning_of(Meaning parent, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(grammar); i++)
        if (grammar[i].parent == parent && strcasecmp(grammar[i].name, name) == 0)
            return grammar[i].meaning;
    return IGNORED;
}

static bool read_number(const char *text, const char *what, double *out, Error *err)
{
    if (!text)
        return error_set(err, ERR_MALFORMED, "a point has no %s", what);
    if (!text_to_number(text, out))
        return error_set(err, ERR_MALFORMED, "the %s \"%.40s\" is not a number such as 51.25", what,
                         text);
    return true;
}

static bool on_open(void *context, const char *name, const char **attributes, Error *err)
{
    RouteReading *reading = context;
    Meaning meaning = meaning_of(reading->open[reading->depth], name);
    if (reading->depth == 0 && meaning == IGNORED)
        return error_set(err, ERR_UNSUPPORTED,
                         "this is a <%.40s> document, not a GPX, TCX or FIT file", name);
    reading->open[++reading->depth] = meaning;

    if (meaning == GPX_TRACK || meaning == GPX_SEGMENT || meaning == GPX_ROUTE ||
        meaning == TCX_TRACK)
        reading->new_piece = true;
    if (meaning != GPX_POINT && meaning != GPX_ROUTE_POINT && meaning != TCX_POINT)
        return true;
    reading->point = (TrackPoint){{NAN, NAN}, NAN, reading->new_piece};
    Place *place = &reading->point.place;
    return meaning == TCX_POINT ||
           (read_number(xml_attribute(attributes, "lat"), "latitude", &place->latitude_deg, err) &&
            read_number(xml_attribute(attributes, "lon"), "longitude", &place->longitude_deg, err));
}

static bool add_point(RouteReading *reading, Track *track, Error *err)
{
    if (isnan(reading->point.place.latitude_deg) || isnan(reading->point.place.longitude_deg))
        return true;
    reading->new_piece = false;
    return track_add(track, reading->point, err);
}

static bool keep_first_name(Track *track, const char *text)
{
    if (!track->name[0])
        track_set_name(track, text);
    return true;
}

/* Exporters print whatever their language has for "no value". */
static bool says_nothing(const char *text)
{
    static const char *const words[] = {"", "NaN", "null", "None", "undefined"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

static bool on_close(void *context, const char *text, Error *err)
{
    RouteReading *reading = context;
    TrackPoint *point = &reading->point;
    switch (reading->open[reading->depth--]) {
    case GPX_POINT:
    case TCX_POINT:
        return add_point(reading, &reading->track, err);
    case GPX_ROUTE_POINT:
        return add_point(reading, &reading->route, err);
    case LATITUDE:
        return says_nothing(text) || read_number(text, "latitude", &point->place.latitude_deg, err);
    case LONGITUDE:
        return says_nothing(text) ||
               read_number(text, "longitude", &point->place.longitude_deg, err);
    case ELEVATION:
        return says_nothing(text) || read_number(text, "height", &point->elevation_m, err);
    case FILE_NAME:
        return keep_first_name(&reading->file, text);
    case TRACK_NAME:
        return keep_first_name(&reading->track, text);
    case ROUTE_NAME:
        return keep_first_name(&reading->route, text);
    default:
        return true;
    }
}

/* Fills an empty `track`, whose name stays empty if the file gives none. */
static bool route_xml_read(const void *data, size_t size, Track *track, Error *err)
{
    RouteReading reading = {.open = {DOCUMENT}};
    XmlHandlers handlers = {on_open, on_close, &reading, "a GPX, TCX or FIT file"};
    bool read = xml_read(data, size, &handlers, err);

    bool by_route = reading.track.count < 2 && reading.route.count > reading.track.count;
    Track *other = by_route ? &reading.track : &reading.route;
    *track = by_route ? reading.route : reading.track;
    keep_first_name(track, other->name);
    keep_first_name(track, reading.file.name);
    track_free(other);
    if (read && track->count == 0)
        return error_set(err, ERR_MALFORMED,
                         "the file has no track or route points with a position; waypoints alone "
                         "do not make a road");
    return read;
}

/* ---- FIT, and telling the formats apart ---- */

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
