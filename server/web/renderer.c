#include "server/web/renderer.h"

#include "common/base/memory.h"
#include "server/club/worker.h"

#include <stdlib.h>
#include <string.h>

enum { LARGE_FROM_BYTES = 128 * 1024, FORGET_EVERY_MS = 1000 };

typedef struct Rendering {
    struct Rendering *next;
    Renderer *renderer;
    Buffer packed;
    ReplyForm form;
    WorkItem work;
    bool is_done;
    WebResponse response; /* the worker's until then */
    RenderOrder *orders;
} Rendering;

struct Renderer {
    uv_timer_t timer;
    bool is_secure;
    Worker *small, *large;
    Rendering *renderings;
};

static void forget_first(Rendering **list)
{
    Rendering *rendering = *list;
    *list = rendering->next;
    buffer_free(&rendering->packed);
    shared_bytes_release(rendering->response.body);
    free(rendering);
}

static void forget_unused(Renderer *renderer)
{
    for (Rendering **link = &renderer->renderings; *link;)
        if ((*link)->is_done && (*link)->response.body->holder_count == 1)
            forget_first(link);
        else
            link = &(*link)->next;
}

static void on_timer(uv_timer_t *timer)
{
    Renderer *renderer = timer->data;
    forget_unused(renderer);
    if (!renderer->renderings)
        uv_timer_stop(timer);
}

static void serve_orders(Rendering *rendering)
{
    for (RenderOrder *order; (order = rendering->orders);) {
        rendering->orders = order->next;
        shared_bytes_hold(rendering->response.body);
        order->done(order->context, &rendering->response);
    }
}

static void render(void *context)
{
    Rendering *rendering = context;
    rendering->response =
        reply_to_response(&rendering->packed, rendering->form, rendering->renderer->is_secure);
}

static void after_rendering(void *context, bool has_run)
{
    Rendering *rendering = context;
    forget_unused(rendering->renderer);
    rendering->is_done = has_run;
    if (has_run)
        serve_orders(rendering);
}

static Rendering *find_equal(const Renderer *renderer, const Buffer *packed, ReplyForm form)
{
    for (Rendering *other = renderer->renderings; other; other = other->next)
        if (other->form == form && other->packed.size == packed->size &&
            memcmp(other->packed.data, packed->data, packed->size) == 0)
            return other;
    return NULL;
}

static Rendering *begin_rendering(Renderer *renderer, Buffer packed, ReplyForm form)
{
    Rendering *rendering = memory_zeroed(1, sizeof *rendering);
    *rendering = (Rendering){renderer->renderings, renderer, packed, form,
                             .work = {render, after_rendering, rendering}};
    renderer->renderings = rendering;
    worker_add(packed.size < LARGE_FROM_BYTES ? renderer->small : renderer->large,
               &rendering->work);
    uv_timer_start(&renderer->timer, on_timer, FORGET_EVERY_MS, FORGET_EVERY_MS);
    return rendering;
}

void renderer_add(Renderer *renderer, Buffer *packed, ReplyForm form, RenderOrder *order)
{
    Rendering *rendering = find_equal(renderer, packed, form);
    if (rendering)
        buffer_free(packed);
    else
        rendering = begin_rendering(renderer, *packed, form);
    *packed = (Buffer){0};
    order->next = rendering->orders;
    rendering->orders = order;
    if (rendering->is_done)
        serve_orders(rendering);
}

Renderer *renderer_start(uv_loop_t *loop, bool is_secure, Error *err)
{
    Renderer *renderer = memory_zeroed(1, sizeof *renderer);
    renderer->is_secure = is_secure;
    renderer->timer.data = renderer;
    uv_timer_init(loop, &renderer->timer);
    if ((renderer->small = worker_start(loop, "small replies", err)) &&
        (renderer->large = worker_start(loop, "large replies", err)))
        return renderer;
    renderer_stop(renderer);
    return NULL;
}

static void on_closed(uv_handle_t *timer)
{
    free(timer->data);
}

void renderer_stop(Renderer *renderer)
{
    if (!renderer)
        return;
    worker_stop(renderer->small);
    worker_stop(renderer->large);
    while (renderer->renderings)
        forget_first(&renderer->renderings);
    uv_close((uv_handle_t *)&renderer->timer, on_closed);
}
