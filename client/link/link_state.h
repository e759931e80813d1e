/* The inside of a Link, shared by link.c and link_replies.c. */
#pragma once

#include "client/link/private_server.h"
#include "client/link/request.h"
#include "client/link/websocket.h"
#include "common/base/random.h"

#include <pthread.h>

enum { SNAPSHOT_HZ_DEFAULT = 20, HELLO_ID = 1, RESUME_ID = 2 };

typedef enum {
    STAGE_STARTING, /* a private server */
    STAGE_BACKING_OFF,
    STAGE_DIALLING,
    STAGE_GREETING,
    STAGE_RESUMING,
    STAGE_READY,
    STAGE_CLOSING,
    STAGE_FAILED,
} LinkStage;

struct Link {
    pthread_t thread;
    pthread_mutex_t lock;
    bool running, stopping;
    WebSocket *socket;
    PrivateServer *server;

    LinkStage stage;
    int64_t stage_ms; /* when it began */
    int64_t dial_ms, lost_ms;
    int back_off_ms;
    Random jitter;
    LinkStatus status;
    int snapshot_hz;

    RequestLine requests;
    uint32_t last_id;
    Wire__Input input;
    bool input_waiting;
    uint32_t left_event; /* that the server has yet to hear of; or 0 */
    LinkListener listener;
};

/* These need the lock. */
void link_enter_stage(Link *link, LinkStage stage);
void link_step_listener(Link *link);
/* For good: every request fails, and there is no redial. */
void link_fail(Link *link, const Error *why);
void link_send(Link *link, const Wire__Request *message);

/* The socket's handlers, which take the lock themselves. */
void link_on_opened(void *context);
void link_on_received(void *context, const uint8_t *data, size_t size);
