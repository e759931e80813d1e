/* The callers, and what is delivered to them. */
#include "server/api/call.h"

#include "common/base/memory.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "server/api/receipts.h"
#include "server/club/acts.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Does nothing if it is filed so already. With 0, it is in no bucket. */
static void file_as(Caller *caller, AccountId account)
{
    if (caller->filed_as == account)
        return;
    if (caller->filed_as) {
        *caller->bucket_link = caller->next_in_bucket;
        if (caller->next_in_bucket)
            caller->next_in_bucket->bucket_link = caller->bucket_link;
    }
    caller->filed_as = account;
    if (!account)
        return;
    caller->bucket_link = &caller->api->by_account[(uint64_t)account % ACCOUNT_BUCKETS];
    caller->next_in_bucket = *caller->bucket_link;
    if (caller->next_in_bucket)
        caller->next_in_bucket->bucket_link = &caller->next_in_bucket;
    *caller->bucket_link = caller;
}

static Caller *first_from(Caller *caller, AccountId account)
{
    while (caller && caller->filed_as != account)
        caller = caller->next_in_bucket;
    return caller;
}

Caller *caller_first_of(const Api *api, AccountId account)
{
    return first_from(api->by_account[(uint64_t)account % ACCOUNT_BUCKETS], account);
}

Caller *caller_next_of(const Caller *caller, AccountId account)
{
    return first_from(caller->next_in_bucket, account);
}

Caller *api_connect(Api *api, const CallerOptions *options)
{
    Caller *caller = memory_zeroed(1, sizeof *caller);
    *caller = (Caller){.next = api->callers,
                       .link = &api->callers,
                       .api = api,
                       .options = *options,
                       .greeted = options->owner || options->web_token};
    if (options->web_token && *options->web_token &&
        !club_resume(api->options.club, options->web_token, &caller->session, NULL)) {
        caller->is_banned = caller->session.account.banned;
        caller->session = (Session){0};
    }
    caller->options.address = text_copy(caller->address, sizeof caller->address, options->address);
    if (caller->next)
        caller->next->link = &caller->next;
    api->callers = caller;
    file_as(caller, caller->session.account.id);
    return caller;
}

void api_disconnect(Caller *caller)
{
    if (!caller)
        return;
    *caller->link = caller->next;
    if (caller->next)
        caller->next->link = caller->link;
    file_as(caller, 0);
    caller->gone = true;
    if (!caller->has_call)
        free(caller);
}

Role caller_role(const Caller *caller)
{
    return caller->options.owner ? ROLE_ADMIN : caller->session.account.role;
}

bool caller_check_may_read_log(Caller *caller, Error *err)
{
    const Rate logs_for_a_caller = {.burst = 10, .interval_ms = 3000};
    return rate_take(logs_for_a_caller, &caller->logs_full_at_ms, clock_monotonic_ms()) ||
           error_set(err, ERR_BUSY, "you have looked back at many races; wait a moment");
}

void call_show_race(Call *call, const LiveView *live, RiderNumber rider, bool is_watching)
{
    Caller *caller = call->caller;
    caller->race = live->id;
    caller->rider = rider;
    caller->watching = is_watching;
    caller->seats_told = live->seat_count;
    caller->outcomes_told = live->outcome_count;
    call->fresh_snapshots = true;
}

Asker caller_asker(const Caller *caller)
{
    return (Asker){caller->session.account.id, caller_role(caller), caller->options.owner};
}

void delivery_free(Delivery *delivery)
{
    buffer_free(&delivery->message);
    shared_bytes_release(delivery->bulk.bytes);
    delivery->bulk = (Bulk){0};
}

void caller_deliver(Caller *caller, const Wire__Reply *reply, Delivery delivery)
{
    if (delivery.hang_up) {
        /* Logged out at once, so that requests still in the queue are refused. */
        caller->session = (Session){0};
        caller->race = 0;
        caller->greeted = false;
    }
    file_as(caller, caller->gone ? 0 : caller->session.account.id);
    delivery.connection = caller->options.connection;
    delivery.state = (CallerState){.greeted = caller->greeted,
                                   .logged_in = caller->session.account.id != 0,
                                   .is_spectator = caller->is_spectator,
                                   .race = caller->race,
                                   .rider = caller->rider,
                                   .watching = caller->watching,
                                   .seats_told = caller->seats_told,
                                   .outcomes_told = caller->outcomes_told};
    memcpy(delivery.state.token, caller->session.token, sizeof delivery.state.token);
    if (reply)
        wire_pack(&reply->base, &delivery.message);
    caller->options.deliver(caller->options.context, &delivery);
}

void caller_send(Caller *caller, const Wire__Reply *reply)
{
    caller_deliver(caller, reply, (Delivery){0});
}

static void hang_up(Caller *caller, ErrorCode code, const char *reason, EventId enter_event)
{
    Error err;
    error_set(&err, code, "%s", reason);
    Arena arena = {0};
    Wire__Reply reply = WIRE__REPLY__INIT;
    REPLY_WITH(&reply, FAILURE, failure) = wire_from_error(&arena, &err);
    reply.failure->enter_event = enter_event;
    caller_deliver(caller, &reply, (Delivery){.hang_up = true});
    arena_free(&arena);
}

void caller_hang_up(Caller *caller, ErrorCode code, const char *reason)
{
    hang_up(caller, code, reason, 0);
}

void call_send_away(Call *call, Caller *rider, const char *reason, EventId enter_event)
{
    if (rider == call->caller)
        rider->race = 0;
    else
        hang_up(rider, ERR_CONFLICT, reason, enter_event);
}

void call_pack_reply(Call *call)
{
    Wire__Reply body = call->reply;
    body.id = 0;
    if (!call->packed.size)
        wire_pack(&body.base, &call->packed);
}

bool call_log_act(Call *call, AccountId member, const char *detail, const char *format, ...)
{
    char text[ACT_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    char name[RECEIPT_NAME_SIZE];
    const char *key = call->receipt ? receipts_name(name, call->request) : "";
    club_log_act(call->club, &(NewAct){call->asker.account, member, text, detail, key});
    return true;
}

void call_hang_up_member(Call *call, AccountId account, const char *reason)
{
    for (Caller *other = call->api->callers; other; other = other->next)
        if (other != call->caller && other->session.account.id == account)
            caller_hang_up(other, ERR_DENIED, reason);
}
