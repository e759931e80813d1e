/* The link's side that speaks in wire messages, for the other files of this folder. */
#pragma once

#include "client/link/link.h"
#include "proto/convert.h"

/* Gives the message its id. Any reply but `expected` fails the request. */
LinkRequest *link_submit(Link *link, Wire__Request *message, Wire__Reply__BodyCase expected);
/* LINK_SUBMIT(link, log_in, LOG_IN, &message, SESSION) */
#define LINK_SUBMIT(link, field, FIELD, value, REPLY)                                              \
    link_submit(link,                                                                              \
                &(Wire__Request){PROTOBUF_C_MESSAGE_INIT(&wire__request__descriptor),              \
                                 .body_case = WIRE__REQUEST__BODY_##FIELD, .field = (value)},      \
                WIRE__REPLY__BODY_##REPLY)
/* NULL unless the request is done. */
const Wire__Reply *link_request_reply(LinkRequest *request);
/* Fills an empty answer, which is to be freed even after a failure. */
bool answer_read(const Wire__Reply *reply, int64_t now_ms, LinkAnswer *answer, Error *err);
void answer_free(LinkAnswer *answer);

/* Replaces an input that has not left yet: a slow link never builds up old watts. */
void link_send_input(Link *link, const Wire__Input *input);
/* Behind those before it, and never replaced. */
void link_send_input_now(Link *link, Wire__Input *input);
/* Says that this event was given up, as soon as there is a connection. */
void link_leave_later(Link *link, uint32_t event_id);
/* Gives up this connection and makes another. */
void link_redial(Link *link, const Error *why);

/* What the server has sent unasked in this turn of the loop, for a step that follows the link's.
 * Anything from before an answer that lets us into a race is left out. */
Wire__Reply *const *link_news(const Link *link, size_t *count);
