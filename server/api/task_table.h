/* The one table of tasks: who may ask for each, and its steps. */
#pragma once

#include "server/api/call.h"

typedef enum {
    PUBLIC, /* over HTTP it needs no login, unless the pages are for members */
    OF_THE_CLUB,
    PERSONAL, /* it concerns the caller's own account, which a command does not have */
    RIDING,   /* personal, and it needs a link that lasts */
} Reach;

/* Its steps, in order. Any may be left out, and the first to fail gives the answer. */
typedef struct Task {
    Wire__Request__BodyCase request;
    Role role; /* the least that may ask */
    Reach reach;
    bool hashes;         /* the call's attempt, on a worker, after its wait */
    bool is_large_write; /* it may wait with a large request, so only one does at a time */
    TaskStep *run;
    TaskStep *wait;   /* tried again and again, for a while, until it succeeds */
    TaskStep *report; /* on another thread: it only reads the club, and has no caller */
    TaskStep *finish;
} Task;

const Task *task_find(Wire__Request__BodyCase request); /* NULL if there is none */
