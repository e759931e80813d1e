/* The link's side that speaks in wire messages, for the other files of this folder. */
#pragma once

#include "client/link/link.h"
#include "proto/convert.h"

/* Guards the link and whatever listens to it. The same thread may take it again. */
void link_lock(Link *link);
void link_unlock(Link *link);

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
/* Replaces an input that has not left yet: a slow link never builds up old watts. */
void link_send_input(Link *link, const Wire__Input *input);
/* For a listener: behind those before it, and never replaced. */
void link_send_input_now(Link *link, Wire__Input *input);

/* Says that this event was given up, as soon as there is a connection. */
void link_leave_later(Link *link, uint32_t event_id);

/* These run on the link's thread, with the lock held. */
typedef struct {
    void (*step)(void *context); /* often, and between a reply and the next message */
    void (*pushed)(void *context, const Wire__Reply *reply);
    void (*dropped)(void *context);
    void *context;
} LinkListener;

/* All zero for none. */
void link_listen(Link *link, LinkListener listener);
/* For a listener: gives up this connection and makes another. */
void link_redial(Link *link, const Error *why);
/* For a listener: how long the server has sent nothing. */
int64_t link_silence_ms(Link *link);
int link_snapshot_hz(Link *link);
