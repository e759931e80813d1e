/* GPX and TCX share one reader: a table says what an element means inside its parent, and all
 * else, such as waypoints and the author's name, is passed over with everything in it. */
#include "common/formats/route_xml.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/formats/xml.h"

#include <math.h>
#include <strings.h>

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

bool route_xml_read(const void *data, size_t size, Track *track, Error *err)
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
