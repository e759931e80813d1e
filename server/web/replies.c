#include "server/web/replies.h"

#include "common/base/text.h"
#include "proto/sheets.h"
#include "server/club/accounts.h"
#include "server/web/calendar_feed.h"
#include "server/web/wire_json.h"

#include <ctype.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum { SECONDS_A_DAY = 86400, FILE_STEM_SIZE = 200 };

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

/* Takes the sheet. Its file is named twice, as in RFC 6266: in plain ASCII, and percent-encoded. */
static WebResponse as_attachment(Buffer *sheet, const char *stem)
{
    char whole[FILE_STEM_SIZE], plain[FILE_STEM_SIZE] = "", encoded[3 * FILE_STEM_SIZE] = "";
    text_copy(whole, sizeof whole, stem);
    for (size_t i = 0, length = 0; whole[i]; i++, length = strlen(encoded)) {
        unsigned char byte = whole[i];
        bool is_safe = isalnum(byte) || byte == '-';
        plain[i] = is_safe ? (char)byte : '_';
        text_format(encoded + length, sizeof encoded - length, is_safe ? "%c" : "%%%02X", byte);
    }
    WebResponse response = {200, "text/csv", shared_bytes_take(sheet)};
    text_format(response.header, sizeof response.header,
                "Content-Disposition: attachment; filename=\"%s.csv\"; filename*=UTF-8''%s.csv\r\n",
                plain, encoded);
    return response;
}

/* Without the mark, spreadsheets take the text for their own code page. */
static Buffer begin_sheet(void)
{
    Buffer sheet = {0};
    buffer_append(&sheet, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK));
    return sheet;
}

static WebResponse as_results_sheet(const Wire__Results *results)
{
    char stem[FILE_STEM_SIZE];
    Buffer sheet = begin_sheet();
    sheet_write_results(results, &sheet);
    return as_attachment(&sheet, text_format(stem, sizeof stem, "results-%u", results->event->id));
}

static WebResponse as_standings_sheet(const Wire__Standings *standings)
{
    Buffer sheet = begin_sheet();
    sheet_write_standings(standings, &sheet);
    return as_attachment(&sheet, standings->series->name);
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
    case FORM_RESULTS_CSV:
        return as_results_sheet(reply->results);
    case FORM_STANDINGS_CSV:
        return as_standings_sheet(reply->standings);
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
