#include "tests/support/large_field.h"

#include "common/base/clock.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/events.h"
#include "server/store/account_rows.h"
#include "tests/support/racing.h"

#include <stdio.h>
#include <stdlib.h>

enum { GUN_IN_MS = 20 * 60000, REQUEST_ID = 7 };

static void require(bool ok, const Error *err)
{
    if (ok)
        return;
    fprintf(stderr, "error: %s\n", err->message);
    abort();
}

static void obey(void *context, const RaceOrder *order)
{
    LargeField *field = context;
    if (order->kind == ORDER_OPEN)
        field->opened = order->opening.start;
    else if (order->kind == ORDER_APPLY)
        race_apply(field->opened.race, &order->input);
}

static void deliver(void *context, Delivery *delivery)
{
    LargeField *field = context;
    FieldMember *member = &field->members[delivery->connection];
    Delivery *kept = delivery->answers ? &member->answer : &member->news;
    const Bulk *bulk = &delivery->bulk;
    field->bytes_sent += delivery->message.size;
    field->bytes_sent += bulk->bytes ? bulk->bytes->size - (bulk->gap_end - bulk->gap_start) : 0;
    delivery_free(kept);
    *kept = *delivery;
}

static void ask(const FieldMember *member, Wire__Request *request)
{
    Buffer bytes = {0};
    request->id = REQUEST_ID;
    wire_pack(&request->base, &bytes);
    api_receive(member->caller, bytes.data, bytes.size);
    buffer_free(&bytes);
}

static void add_member(LargeField *field, int index)
{
    Error err;
    NameKey key;
    char name[NAME_SIZE], token[SECRET_SIZE], hash[SECRET_SIZE];
    FieldMember *member = &field->members[index];
    text_format(name, sizeof name, "Rider %d", index);
    text_format(token, sizeof token, "token-%d", index);
    NewAccount wanted = {name, .role = ROLE_RIDER, .body = {75, 180, 200 + index * 37 % 200}};
    require(account_prepare(&member->account, &key, &wanted, &err) &&
                store_add_account(field->store, &member->account, key.folded, &err) &&
                store_put_token(field->store, secret_hash(hash, token), member->account.id,
                                clock_unix_ms() + TOKEN_LIFE_DAYS * MS_PER_DAY, &err),
            &err);
    member->caller = api_connect(
        field->api, &(CallerOptions){index, "127.0.0.1", .deliver = deliver, .context = field});
    Wire__Hello hello = WIRE__HELLO__INIT;
    Wire__Resume resume = WIRE__RESUME__INIT;
    Wire__Request request = WIRE__REQUEST__INIT;
    hello.protocol_version = PROTOCOL_VERSION;
    resume.token = token;
    request.body_case = WIRE__REQUEST__BODY_HELLO;
    request.hello = &hello;
    ask(member, &request);
    request.body_case = WIRE__REQUEST__BODY_RESUME;
    request.resume = &resume;
    ask(member, &request);
}

LargeField *large_field_create(Course *course, Setup setup, int count)
{
    Error err;
    LargeField *field = memory_zeroed(1, sizeof *field);
    uv_loop_init(&field->loop);
    field->folder.descriptor = -1;
    field->reports = queue_create(sizeof(RaceReport), RACE_RIDERS_MAX + 2);
    require((field->store = store_open(NULL, &err)) &&
                (field->club = club_create(field->store, &field->folder, REGISTRATION_OPEN, &err)),
            &err);
    field->api = api_create(
        &(ApiOptions){&field->loop, field->club, .time_scale = 1, .vitals = &field->vitals});
    RacesOptions races = {.loop = &field->loop,
                          .orders = {obey, field},
                          .reports = field->reports,
                          .time_scale = 1,
                          .listener = api_race_listener(field->api),
                          .vitals = &field->vitals};
    setup.weather = WEATHER_DEFAULT;
    setup.seed = 1;
    EventPlan plan = {"Large field", clock_unix_ms() + GUN_IN_MS, setup, course, "", "",
                      .leader = "",  .workout = {"", ""}};
    require(club_start_serving(field->club, races, 0, &err) &&
                club_create_event(field->club, &plan, &field->event, &err),
            &err);
    field->members = memory_zeroed(count, sizeof *field->members);
    for (; field->count < count; field->count++)
        add_member(field, field->count);
    return field;
}

void large_field_destroy(LargeField *field)
{
    for (FieldMember *member = field->members; member < field->members + field->count; member++) {
        api_disconnect(member->caller);
        delivery_free(&member->answer);
        delivery_free(&member->news);
    }
    club_stop_serving(field->club);
    api_stop(field->api);
    uv_run(&field->loop, UV_RUN_DEFAULT);
    uv_loop_close(&field->loop);
    api_destroy(field->api);
    club_destroy(field->club);
    race_reports_destroy(field->reports);
    store_close(field->store);
    rebuilt_race_free(&field->opened);
    free(field->members);
    free(field);
}

const Wire__Reply *large_field_read(Arena *arena, const Delivery *delivery)
{
    const Buffer *rest = &delivery->message;
    const Bulk *bulk = &delivery->bulk;
    if (!bulk->bytes)
        return wire_unpack(arena, &wire__reply__descriptor, rest->data, rest->size);
    Buffer whole = {0};
    buffer_append(&whole, rest->data, bulk->head_size);
    buffer_append(&whole, bulk->bytes->data, bulk->gap_start);
    buffer_append(&whole, rest->data + bulk->head_size, rest->size - bulk->head_size);
    buffer_append(&whole, bulk->bytes->data + bulk->gap_end, bulk->bytes->size - bulk->gap_end);
    const Wire__Reply *reply = wire_unpack(arena, &wire__reply__descriptor, whole.data, whole.size);
    buffer_free(&whole);
    return reply;
}

static void apply(LargeField *field, int member, Wire__Request__BodyCase task)
{
    Wire__Enter enter = WIRE__ENTER__INIT;
    Wire__Request request = WIRE__REQUEST__INIT;
    enter.id = field->event.id;
    request.body_case = task;
    request.enter = &enter; /* both tasks take this message */
    ask(&field->members[member], &request);
}

void large_field_add_entry(LargeField *field, int member)
{
    apply(field, member, WIRE__REQUEST__BODY_ADD_ENTRY);
}

RiderNumber large_field_enter(LargeField *field, int member)
{
    apply(field, member, WIRE__REQUEST__BODY_ENTER);
    const FieldMember *own = &field->members[member];
    if (!own->answer.state.race)
        return 0;
    pedal_at(field->opened.race, own->answer.state.rider, (int)own->account.body.ftp_w);
    return own->answer.state.rider;
}

void large_field_run_club(LargeField *field)
{
    const Race *race = field->opened.race;
    RaceId id = club_view_event(field->club, field->event.id).id;
    if (race_phase(race) == PHASE_RACING) {
        RaceFrame *clock =
            memory_copy(&(RaceFrame){id, PHASE_RACING, race_tick(race)}, sizeof *clock);
        queue_push(field->reports, &(RaceReport){REPORT_FRAME, id, .frame = clock});
    }
    for (; field->outcomes_reported < race_outcome_count(race); field->outcomes_reported++) {
        OutcomeReport outcome = {race_outcome(race, field->outcomes_reported)};
        queue_push(field->reports, &(RaceReport){REPORT_OUTCOME, id,
                                                 .outcome = memory_copy(&outcome, sizeof outcome)});
    }
    if (race_phase(race) == PHASE_OVER && !field->end_reported)
        field->end_reported = queue_push(field->reports, &(RaceReport){REPORT_END, id});
    races_reschedule(field->club->races);
    uv_run(&field->loop, UV_RUN_NOWAIT);
}

void large_field_fire_gun(LargeField *field)
{
    LiveRace *live = races_find_event(field->club->races, field->event.id);
    live_race_delay(live, clock_monotonic_ms() - live->gun_ms);
    large_field_run_club(field);
}

bool large_field_is_stored(LargeField *field)
{
    return !club_view_event(field->club, field->event.id).id;
}
