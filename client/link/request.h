/* The requests of one link, in the order of asking. They go out one at a time, so that each sees
 * what the one before has done, such as logging in. The link's lock guards all of it. */
#pragma once

#include "client/link/exchange.h"

struct LinkRequest {
    Link *link;
    LinkRequest *next; /* while pending */
    Buffer message;
    uint32_t id;
    Wire__Request__BodyCase kind;
    Wire__Reply__BodyCase expected;
    Body body; /* what `set_body` asks for */
    int64_t deadline_ms;
    bool sent;
    bool abandoned; /* destroyed while pending; it still goes out, and is freed when it ends */

    LinkRequestState state;
    int64_t ended_ns; /* on the monotonic clock */
    Error error;
    Wire__Reply *reply;
    LinkAnswer answer;
};

typedef struct {
    LinkRequest *first;
} RequestLine;

void request_line_add(RequestLine *line, LinkRequest *request);
/* Both end the first request. One takes the reply, which may be a failure or the wrong kind. */
void request_line_answer(RequestLine *line, Wire__Reply *reply);
void request_line_fail(RequestLine *line, const Error *why);
