/* Turns packed replies into responses, away from the club's loop. Equal replies are rendered once
 * and share their bytes, for as long as anybody is still being sent them. Large ones have a thread
 * of their own, so that they hold up no small one. */
#pragma once

#include "server/web/replies.h"

#include <uv.h>

typedef struct Renderer Renderer;

/* Belongs to the renderer until `done` is called, on the loop. The callee must release the body. */
typedef struct RenderOrder {
    void (*done)(void *context, const WebResponse *response);
    void *context;
    struct RenderOrder *next;
} RenderOrder;

/* `is_secure`: browsers reach the server by TLS. */
Renderer *renderer_start(uv_loop_t *loop, bool is_secure, Error *err);
/* Takes the packed Reply. The order may be done before this returns. */
void renderer_add(Renderer *renderer, Buffer *packed, ReplyForm form, RenderOrder *order);
/* Orders that still wait may never be done. The memory goes when the loop next runs. */
void renderer_stop(Renderer *renderer);
