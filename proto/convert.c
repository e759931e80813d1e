#include "proto/convert.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>

_Static_assert((int)WIRE__FAILURE_CODE__FAILURE_IO == (int)ERR_IO, "codes cross the wire as is");

/* Each float of a sample, and the array that carries it on the wire. */
#define COLUMN(name)                                                                               \
    {                                                                                              \
        offsetof(CoursePoint, name), offsetof(Wire__Course, name),                                 \
            offsetof(Wire__Course, n_##name)                                                       \
    }
static const struct {
    size_t value, array, count;
} columns[] = {COLUMN(x_m),    COLUMN(y_m),   COLUMN(elevation_m),     COLUMN(east),
               COLUMN(north),  COLUMN(grade), COLUMN(curvature_per_m), COLUMN(banking),
               COLUMN(width_m)};

#define MEMBER(type, base, offset) (*(type *)((char *)(base) + (offset)))

void *wire_new(Arena *arena, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = arena_zeroed(arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

void wire_pack(const ProtobufCMessage *message, Buffer *out)
{
    protobuf_c_message_pack(message,
                            buffer_extend(out, protobuf_c_message_get_packed_size(message)));
}

typedef struct {
    Arena *arena;
    size_t bytes_left;
} UnpackBudget;

static void *allocate_within(void *context, size_t size)
{
    enum { OVERHEAD_BYTES = 32 };
    UnpackBudget *budget = context;
    if (size + OVERHEAD_BYTES > budget->bytes_left)
        return NULL;
    budget->bytes_left -= size + OVERHEAD_BYTES;
    return arena_zeroed(budget->arena, size, 1);
}

static void leave_to_the_arena(void *context, void *memory)
{
    (void)context, (void)memory;
}

void *wire_unpack(Arena *arena, const ProtobufCMessageDescriptor *descriptor, const uint8_t *bytes,
                  size_t size)
{
    /* The standings of the largest series are a million small messages. */
    UnpackBudget budget = {arena, (descriptor == &wire__reply__descriptor ? 16 : 2) *
                                      (size_t)MESSAGE_MAX_BYTES};
    ProtobufCAllocator allocator = {allocate_within, leave_to_the_arena, &budget};
    return protobuf_c_message_unpack(descriptor, &allocator, size, bytes);
}

Wire__Course *wire_from_course(Arena *arena, const Course *course)
{
    Wire__Course *message = WIRE_NEW(arena, wire__course);
    message->name = arena_text(arena, course->name);
    message->length_m = course->length_m;
    message->loop = course->loop;
    message->indoor = course->indoor;
    message->bike = course->bike;
    message->scenery = course->scenery;
    message->usual_laps = course->usual_laps;
    message->on_earth = course->on_earth;
    message->origin_latitude_deg = course->origin_latitude_deg;
    message->origin_longitude_deg = course->origin_longitude_deg;

    size_t count = course->sample_count;
    for (size_t column = 0; column < COUNT_OF(columns); column++) {
        float *values = arena_zeroed(arena, count, sizeof *values);
        for (size_t i = 0; i < count; i++)
            values[i] = MEMBER(float, &course->samples[i], columns[column].value);
        MEMBER(float *, message, columns[column].array) = values;
        MEMBER(size_t, message, columns[column].count) = count;
    }
    message->surface = (ProtobufCBinaryData){count, arena_zeroed(arena, count, 1)};
    for (size_t i = 0; i < count; i++)
        message->surface.data[i] = course->samples[i].surface;

    message->marks = arena_zeroed(arena, course->mark_count, sizeof *message->marks);
    for (int i = 0; i < course->mark_count; i++) {
        Wire__Mark *mark = message->marks[message->n_marks++] = WIRE_NEW(arena, wire__mark);
        mark->kind = course->marks[i].kind;
        mark->distance_m = course->marks[i].distance_m;
    }
    message->spans = arena_zeroed(arena, course->span_count, sizeof *message->spans);
    for (int i = 0; i < course->span_count; i++) {
        Wire__Span *span = message->spans[message->n_spans++] = WIRE_NEW(arena, wire__span);
        span->kind = course->spans[i].kind;
        span->from_m = course->spans[i].from_m;
        span->to_m = course->spans[i].to_m;
    }
    return message;
}

static bool check_course_shape(const Wire__Course *message, Error *err)
{
    size_t count = message->surface.len;
    if (count < 2 || count > COURSE_SAMPLES_MAX || message->n_marks > COURSE_MARKS_MAX)
        return error_set(err, ERR_RANGE, "a course has 2 to %d samples and at most %d marks",
                         COURSE_SAMPLES_MAX, COURSE_MARKS_MAX);
    for (size_t column = 0; column < COUNT_OF(columns); column++)
        if (MEMBER(const size_t, message, columns[column].count) != count)
            return error_set(err, ERR_MALFORMED, "the course's arrays differ in length");
    return true;
}

Course *wire_to_course(const Wire__Course *message, Error *err)
{
    if (!check_course_shape(message, err))
        return NULL;
    Course *course = course_create((int)message->surface.len, (int)message->n_marks);
    text_copy_clean(course->name, sizeof course->name, message->name);
    course->length_m = message->length_m;
    course->loop = message->loop;
    course->indoor = message->indoor;
    course->bike = message->bike;
    course->scenery = message->scenery < SCENERY_COUNT ? message->scenery : SCENERY_AUTO;
    course->usual_laps = (int)message->usual_laps;
    course->on_earth = message->on_earth;
    course->origin_latitude_deg = message->origin_latitude_deg;
    course->origin_longitude_deg = message->origin_longitude_deg;
    for (int i = 0; i < course->sample_count; i++) {
        for (size_t column = 0; column < COUNT_OF(columns); column++)
            MEMBER(float, &course->samples[i], columns[column].value) =
                MEMBER(float *, message, columns[column].array)[i];
        course->samples[i].surface = message->surface.data[i];
    }
    for (int i = 0; i < course->mark_count; i++)
        course->marks[i] = (CourseMark){message->marks[i]->kind, message->marks[i]->distance_m};
    for (size_t i = 0; i < message->n_spans && i < COURSE_SPANS_MAX; i++) {
        const Wire__Span *span = message->spans[i];
        if (span->kind < SPAN_KIND_COUNT)
            course->spans[course->span_count++] =
                (CourseSpan){span->kind, span->from_m, span->to_m};
    }
    if (course_check(course, err))
        return course;
    course_destroy(course);
    return NULL;
}

Wire__Side *wire_from_team(Arena *arena, const Team *team)
{
    if (!team->number)
        return NULL;
    Wire__Side *message = WIRE_NEW(arena, wire__side);
    message->number = team->number;
    message->name = arena_text(arena, team->name);
    message->kit = kit_pack(team->kit);
    return message;
}

Team wire_to_team(const Wire__Side *message)
{
    if (!message || message->number > RACE_RIDERS_MAX)
        return (Team){0};
    Team team = {message->number, kit_unpack(message->kit)};
    text_copy_clean(team.name, sizeof team.name, message->name);
    return team;
}

Wire__Category **wire_from_categories(Arena *arena, const Categories *categories)
{
    Wire__Category **messages = arena_zeroed(arena, categories->count, sizeof *messages);
    for (int i = 0; i < categories->count; i++) {
        messages[i] = WIRE_NEW(arena, wire__category);
        messages[i]->name = arena_text(arena, categories->items[i].name);
        messages[i]->from_rating = categories->items[i].from_rating;
    }
    return messages;
}

Categories wire_to_categories(Wire__Category *const *messages, size_t count)
{
    Categories categories = {(int)lesser(count, CATEGORY_COUNT)};
    for (int i = 0; i < categories.count; i++) {
        text_copy_clean(categories.items[i].name, CATEGORY_NAME_SIZE, messages[i]->name);
        categories.items[i].from_rating = (int)lesser(messages[i]->from_rating, INT32_MAX);
    }
    return count ? categories : CATEGORIES_USUAL;
}

Wire__Result *wire_from_result(Arena *arena, const Result *result)
{
    Wire__Result *message = WIRE_NEW(arena, wire__result);
    message->rider = result->rider;
    message->position = result->position;
    message->place = result->place;
    message->name = arena_text(arena, result->name);
    message->bot = result->bot;
    message->status = (Wire__Status)result->status;
    message->time_s = result->time_s;
    message->distance_m = result->distance_m;
    message->avg_speed_kmh = result->avg_speed_kmh;
    message->max_speed_kmh = result->max_speed_kmh;
    message->avg_power_w = result->power_known ? result->avg_power_w : 0;
    message->power_known = result->power_known;
    message->from_trainer = result->from_trainer;
    message->estimated_power = result->estimated_power;
    message->category = result->category;
    message->late = result->late;
    message->stand_in_count = result->stand_in_count;
    message->stand_in_s = result->stand_in_s;
    message->start_s = result->start_s;
    message->finish_s = result->finish_s;
    message->finish_offset_m = result->finish_offset_m;
    message->finish_speed_kmh = result->finish_speed_kmh;
    message->team = wire_from_team(arena, &result->team);
    message->eliminated = result->eliminated;
    message->points = result->points;
    message->splits_ms = arena_zeroed(arena, result->split_count, sizeof *message->splits_ms);
    for (int i = 0; i < result->split_count; i++)
        message->splits_ms[message->n_splits_ms++] = result->splits_ms[i];
    return message;
}

Wire__TeamResult *wire_from_team_result(Arena *arena, const TeamResult *team)
{
    Wire__TeamResult *message = WIRE_NEW(arena, wire__team_result);
    message->team = wire_from_team(arena, &team->team);
    message->position = team->position;
    message->place = team->place;
    message->time_s = team->time_s;
    message->points = team->points;
    message->starters = team->starters;
    message->counted = team->counted;
    message->splits_ms = arena_zeroed(arena, team->split_count, sizeof *message->splits_ms);
    for (int i = 0; i < team->split_count; i++)
        message->splits_ms[message->n_splits_ms++] = team->splits_ms[i];
    return message;
}

double wire_bounded(double value, double low, double high)
{
    return isnan(value) ? low : clamp(value, low, high);
}

static double measure(double value)
{
    return wire_bounded(value, -1e9, 1e9);
}

Result wire_to_result(const Wire__Result *message)
{
    int status = message->status;
    Result result = {
        .rider = message->rider <= RACE_RIDERS_MAX ? message->rider : 0,
        .position = message->position <= RACE_RIDERS_MAX ? (int)message->position : 0,
        .place = message->place <= RACE_RIDERS_MAX ? (int)message->place : 0,
        .bot = message->bot,
        .status = status >= RESULT_FINISHED && status <= RESULT_DSQ ? status : RESULT_DNF,
        .time_s = measure(message->time_s),
        .distance_m = measure(message->distance_m),
        .avg_speed_kmh = measure(message->avg_speed_kmh),
        .max_speed_kmh = measure(message->max_speed_kmh),
        .avg_power_w = measure(message->avg_power_w),
        .power_known = message->power_known,
        .from_trainer = message->from_trainer,
        .estimated_power = message->estimated_power,
        .category = (int)lesser(message->category, CATEGORY_COUNT),
        .late = message->late,
        .stand_in_count = (int)wire_bounded(message->stand_in_count, 0, UINT16_MAX),
        .stand_in_s = wire_bounded(message->stand_in_s, 0, UINT16_MAX),
        .start_s = measure(message->start_s),
        .finish_s = measure(message->finish_s),
        .finish_offset_m = measure(message->finish_offset_m),
        .finish_speed_kmh = measure(message->finish_speed_kmh),
        .split_count = (int)lesser(message->n_splits_ms, LINES_MAX),
        .eliminated = message->eliminated,
        .points = (int)lesser(message->points, INT32_MAX),
        .team = wire_to_team(message->team),
    };
    for (int i = 0; i < result.split_count; i++)
        result.splits_ms[i] = message->splits_ms[i];
    text_copy_clean(result.name, sizeof result.name, message->name);
    return result;
}

Result *wire_to_results(const Wire__Results *message, int *count)
{
    Result *results = memory_zeroed(message->n_results, sizeof *results);
    Categories pens = wire_to_event(message->event).pens;
    for (size_t i = 0; i < message->n_results; i++) {
        results[i] = wire_to_result(message->results[i]);
        text_copy(results[i].category_name, CATEGORY_NAME_SIZE,
                  categories_name(&pens, results[i].category));
    }
    *count = (int)message->n_results;
    return results;
}

static TeamResult wire_to_team_result(const Wire__TeamResult *message)
{
    TeamResult result = {
        .team = wire_to_team(message->team),
        .position = (int)lesser(message->position, RACE_RIDERS_MAX),
        .place = (int)lesser(message->place, RACE_RIDERS_MAX),
        .time_s = measure(message->time_s),
        .points = (int)lesser(message->points, INT32_MAX),
        .starters = (int)lesser(message->starters, RACE_RIDERS_MAX),
        .counted = (int)lesser(message->counted, RACE_RIDERS_MAX),
        .split_count = (int)lesser(message->n_splits_ms, LINES_MAX),
    };
    for (int i = 0; i < result.split_count; i++)
        result.splits_ms[i] = message->splits_ms[i];
    return result;
}

TeamResult *wire_to_team_results(const Wire__Results *message, int *count)
{
    TeamResult *teams = memory_zeroed(message->n_teams, sizeof *teams);
    for (size_t i = 0; i < message->n_teams; i++)
        teams[i] = wire_to_team_result(message->teams[i]);
    *count = (int)message->n_teams;
    return teams;
}

static Wire__Weather *wire_from_weather(Arena *arena, const Weather *weather)
{
    Wire__Weather *message = WIRE_NEW(arena, wire__weather);
    message->temperature_c = weather->temperature_c;
    message->humidity_pct = weather->humidity_pct;
    message->wind_mps = weather->wind_mps;
    message->wind_from_deg = weather->wind_from_deg;
    message->sky = (Wire__Sky)weather->sky;
    message->hour = weather->hour;
    message->wind_chosen = weather->is_wind_chosen;
    return message;
}

static Weather wire_to_weather(const Wire__Weather *message)
{
    if (!message)
        return WEATHER_DEFAULT;
    return (Weather){message->temperature_c, message->humidity_pct, message->wind_mps,
                     message->wind_from_deg, (int)message->sky,     message->wind_chosen,
                     message->hour};
}

Wire__FormatRules *wire_from_format(Arena *arena, RaceFormat format)
{
    const FormatRules *rules = &FORMATS[format];
    bool is_scored = format_is_scored(format), has_workout = rules->end == END_WITH_WORKOUT;
    const struct {
        const char *name;
        bool is_taken;
    } choices[] = {
        {"laps", !has_workout},
        {"minutes", rules->end == END_AT_LINE_OR_TIME},
        {"series", is_scored},
        {"categories", rules->categories == OPTION_BY_CHOICE},
        {"primes", rules->primes == OPTION_BY_CHOICE},
        {"keep_together", rules->keep_together == OPTION_BY_CHOICE},
        {"interval_s", rules->usual_interval_s},
        {"late_s", rules->late != LATE_NEVER},
        {"counts", is_scored},
        {"team_size", format_has_bot_teams(format)},
        {"fill_teams", format_has_bot_teams(format)},
        {"leader", !is_scored && !has_workout},
        {"workout", has_workout},
    };
    Wire__FormatRules *message = WIRE_NEW(arena, wire__format_rules);
    message->title = (char *)rules->title;
    message->summary = (char *)rules->summary;
    message->start = rules->start;
    message->score = rules->score;
    message->usual_interval_s = rules->usual_interval_s;
    message->choices = arena_zeroed(arena, COUNT_OF(choices), sizeof *message->choices);
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i].is_taken)
            message->choices[message->n_choices++] = (char *)choices[i].name;
    return message;
}

Wire__Setup *wire_from_setup(Arena *arena, const Setup *setup, const char *course)
{
    Wire__Setup *message = WIRE_NEW(arena, wire__setup);
    message->course = arena_text(arena, course);
    message->laps = setup->laps;
    message->minutes = setup->minutes;
    message->bots = setup->bots;
    message->level = setup->level;
    message->wkg = setup->wkg;
    message->model = (Wire__Model)setup->model;
    message->bots_wait = setup->bots_wait;
    message->weather = wire_from_weather(arena, &setup->weather);
    message->seed = setup->seed;
    message->cutoff_s = setup->cutoff_s;
    message->format = (Wire__Format)setup->format;
    message->interval_s = setup->interval_s;
    message->categories = setup->categories;
    message->primes = setup->primes;
    message->trainers_only = setup->trainers_only;
    message->late_s = setup->late_s;
    message->counts = setup->counts;
    message->team_size = setup->team_size;
    message->fill_teams = setup->fill_teams;
    message->keep_together = setup->keep_together;
    message->company = (Wire__Company)setup->company;
    message->reversed = setup->reversed;
    message->from_m = setup->from_m;
    return message;
}

static int saturated(uint32_t value)
{
    return value > INT32_MAX ? INT32_MAX : (int)value;
}

Setup wire_to_setup(const Wire__Setup *message)
{
    if (!message)
        return (Setup){.weather = WEATHER_DEFAULT};
    return (Setup){.laps = saturated(message->laps),
                   .minutes = saturated(message->minutes),
                   .bots = saturated(message->bots),
                   .level = saturated(message->level),
                   .wkg = message->wkg,
                   .model = (int)message->model,
                   .bots_wait = message->bots_wait,
                   .weather = wire_to_weather(message->weather),
                   .seed = message->seed,
                   .cutoff_s = saturated(message->cutoff_s),
                   .format = (int)message->format,
                   .interval_s = saturated(message->interval_s),
                   .categories = message->categories,
                   .primes = message->primes,
                   .trainers_only = message->trainers_only,
                   .late_s = saturated(message->late_s),
                   .counts = saturated(message->counts),
                   .team_size = saturated(message->team_size),
                   .fill_teams = message->fill_teams,
                   .keep_together = message->keep_together,
                   .company = (int)message->company,
                   .reversed = message->reversed,
                   .from_m = message->from_m};
}

Wire__Body *wire_from_body(Arena *arena, const Body *body)
{
    Wire__Body *message = WIRE_NEW(arena, wire__body);
    message->mass_kg = body->mass_kg;
    message->height_cm = body->height_cm;
    message->ftp_w = body->ftp_w;
    return message;
}

Body wire_to_body(const Wire__Body *message, Body fallback)
{
    if (!message)
        return fallback;
    return body_with_fallback((Body){.mass_kg = message->mass_kg,
                                     .height_cm = message->height_cm,
                                     .ftp_w = message->ftp_w},
                              fallback);
}

Wire__Failure *wire_from_error(Arena *arena, const Error *err)
{
    Wire__Failure *message = WIRE_NEW(arena, wire__failure);
    message->code = (Wire__FailureCode)err->code;
    message->message = arena_text(arena, err->message);
    return message;
}

Buffer wire_pack_farewell(const Error *why)
{
    Arena arena = {0};
    Buffer message = {0};
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = WIRE__REPLY__BODY_FAILURE;
    reply.failure = wire_from_error(&arena, why);
    wire_pack(&reply.base, &message);
    arena_free(&arena);
    return message;
}

bool wire_to_error(const Wire__Failure *message, Error *err)
{
    int code = message->code;
    return error_set(err, code > ERR_NONE && code <= ERR_IO ? code : ERR_IO, "%s",
                     message->message);
}
