#include "server/web/replies.h"

#include "common/base/text.h"
#include "server/club/accounts.h"
#include "server/web/calendar_feed.h"
#include "server/web/wire_json.h"

enum { SECONDS_A_DAY = 86400 };

static void set_cookie(WebResponse *response, const char *token, bool is_secure)
{
    text_format(response->header, sizeof response->header,
                "Set-Cookie: paceline=%s; Max-Age=%d; Path=/; HttpOnly; SameSite=Strict%s\r\n",
                token, *token ? TOKEN_LIFE_DAYS * SECONDS_A_DAY : 0, is_secure ? "; Secure" : "");
}

/* A token goes into a cookie that scripts cannot read, and nowhere else. */
static WebResponse as_json(const Wire__Reply *reply, ReplyForm form, bool is_secure)
{
    Buffer text = {0};
    wire_write_json(&reply->done->base, "token", &text); /* every body is at the same place */
    WebResponse response = {200, "application/json", shared_bytes_take(&text)};
    if (reply->body_case == WIRE__REPLY__BODY_SESSION)
        set_cookie(&response, reply->session->token, is_secure);
    else if (form == FORM_JSON_LOGGED_OUT)
        set_cookie(&response, "", is_secure);
    return response;
}

static WebResponse as_calendar(const Wire__Events *events)
{
    Buffer feed = {0};
    calendar_feed_write(events, &feed);
    return (WebResponse){200, "text/calendar", shared_bytes_take(&feed)};
}

static WebResponse in_form(const Wire__Reply *reply, ReplyForm form, bool is_secure)
{
    Error err = {ERR_IO, "the answer is too large"};
    if (!reply ||
        (reply->body_case == WIRE__REPLY__BODY_FAILURE && !wire_to_error(reply->failure, &err)))
        return web_response_from_error(&err);
    switch (form) {
    case FORM_CALENDAR:
        return as_calendar(reply->events);
    default:
        return as_json(reply, form, is_secure);
    }
}

WebResponse reply_to_response(const Buffer *packed, ReplyForm form, bool is_secure)
{
    Arena arena = {0};
    WebResponse response = in_form(
        wire_unpack(&arena, &wire__reply__descriptor, packed->data, packed->size), form, is_secure);
    arena_free(&arena);
    return response;
}
