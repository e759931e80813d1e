/* An HTTP request as a request to the table of tasks. */
#pragma once

#include "proto/convert.h"
#include "server/api/api.h"
#include "server/web/replies.h"

/* Fills in the request, or else gives the exchange its response. */
typedef bool RequestReader(WebExchange *exchange, Arena *arena, Wire__Request *request, Error *err);

typedef struct {
    Wire__Request__BodyCase request;
    RequestReader *read;
    ReplyForm form;
} WebTask;

/* From the method and the path alone, so that a file is refused before it is read. */
bool web_task_find(const WebExchange *exchange, Role role, WebTask *task, Error *err);
/* Its answer may take many seconds, and is small. */
bool web_task_waits_long(const WebTask *task);
/* The slow part, for any thread. Packs the request, or else gives the exchange its response. Frees
 * the exchange's body. */
void web_task_read(const WebTask *task, WebExchange *exchange, Buffer *packed);
