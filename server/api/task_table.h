/* The one table of tasks: who may ask for each, and its steps. */
#pragma once

#include "server/api/call.h"

typedef enum {
    PUBLIC, /* over HTTP it needs no login, unless the pages are for members */
    OF_THE_CLUB,
    PERSONAL, /* it concerns the caller's own account, which a command does not have */
    RIDING,   /* as PERSONAL, and only over a WebSocket */
} Reach;

/* Whether a WebSocket with no login may ask, unless the pages are for members. A metered task has
 * no `wait` of its own. */
typedef enum { VISITORS_NEVER, VISITORS_FREELY, VISITORS_METERED } Visitors;

/* Its steps, in order. Any may be left out, and the first to fail gives the answer. */
typedef struct Task {
    Wire__Request__BodyCase request;
    Role role; /* the least that may ask */
    Reach reach;
    Visitors visitors;
    bool hashes;       /* after `wait`, a worker thread hashes the password in Call.attempt */
    bool listens;      /* its `wait` is for news, and may last a minute */
    bool writes_rides; /* its report is made on the one thread that may change members' rides */
    /* A task that answers later keeps its request until then, and thousands may be waiting. So the
     * request is held to REQUEST_MAX_BYTES unless this allows more. Of the tasks that set it, only
     * one may be in its `wait` at a time. */
    size_t kept_max_bytes;
    TaskStep *run;
    TaskStep *wait;   /* tried again and again, for a while, until it succeeds */
    TaskStep *report; /* on another thread: it only reads the club, and has no caller */
    TaskStep *finish;
} Task;

const Task *task_find(Wire__Request__BodyCase request); /* NULL if there is none */
/* Holds a packed request to its sender's limit and to its task's, without unpacking it. Any thread
 * may call it. */
bool task_check_size(const Buffer *request, size_t sender_max_bytes, Error *err);
