/* A request's life, from joining the line to being destroyed. */
#include "client/link/request.h"

#include "client/link/answer.h"
#include "common/base/clock.h"

#include <stdlib.h>
#include <string.h>

enum { WAIT_POLL_MS = 2 };

static void forget_message(LinkRequest *request)
{
    if (request->message.size) /* it may hold a password */
        explicit_bzero(request->message.data, request->message.size);
    buffer_free(&request->message);
}

static void request_free(LinkRequest *request)
{
    if (request->reply)
        wire__reply__free_unpacked(request->reply, NULL);
    answer_free(&request->answer);
    free(request);
}

void request_line_add(RequestLine *line, LinkRequest *request)
{
    LinkRequest **end = &line->first;
    while (*end)
        end = &(*end)->next;
    *end = request;
}

static void end_first(RequestLine *line)
{
    LinkRequest *request = line->first;
    line->first = request->next;
    request->ended_ns = clock_monotonic_ns();
    request->state = request->error.code == ERR_NONE ? REQUEST_DONE : REQUEST_FAILED;
    forget_message(request);
    if (request->abandoned)
        request_free(request);
}

void request_line_answer(RequestLine *line, Wire__Reply *reply)
{
    LinkRequest *request = line->first;
    request->reply = reply;
    if (reply->body_case == WIRE__REPLY__BODY_FAILURE)
        wire_to_error(reply->failure, &request->error);
    else if (reply->body_case != request->expected)
        error_set(&request->error, ERR_MALFORMED, "the server's answer does not fit the question");
    else
        answer_read(reply, &request->answer, &request->error);
    end_first(line);
}

void request_line_fail(RequestLine *line, const Error *why)
{
    line->first->error = *why;
    end_first(line);
}

LinkRequestState link_request_poll(LinkRequest *request, Error *err)
{
    link_lock(request->link);
    LinkRequestState state = request->state;
    link_unlock(request->link);
    if (state == REQUEST_FAILED && err)
        *err = request->error;
    return state;
}

bool link_request_wait(LinkRequest *request, Error *err)
{
    LinkRequestState state;
    while ((state = link_request_poll(request, err)) == REQUEST_PENDING)
        clock_sleep_ms(WAIT_POLL_MS);
    return state == REQUEST_DONE;
}

const LinkAnswer *link_request_answer(LinkRequest *request)
{
    static const LinkAnswer empty;
    return link_request_poll(request, NULL) == REQUEST_DONE ? &request->answer : &empty;
}

const Wire__Reply *link_request_reply(LinkRequest *request)
{
    return link_request_poll(request, NULL) == REQUEST_DONE ? request->reply : NULL;
}

void link_request_destroy(LinkRequest *request)
{
    if (!request)
        return;
    Link *link = request->link;
    link_lock(link);
    if (request->state == REQUEST_PENDING)
        request->abandoned = true;
    else
        request_free(request);
    link_unlock(link);
}
