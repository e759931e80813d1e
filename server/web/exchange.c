#include "server/web/exchange.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/web/wire_json.h"

#include <stdlib.h>
#include <string.h>

WebQueues web_queues_create(int network_threads)
{
    WebQueues queues = {queue_create(sizeof(WebExchange *), SIZE_MAX),
                        memory_zeroed(network_threads, sizeof(Queue *)), network_threads};
    for (int i = 0; i < network_threads; i++)
        queues.responses[i] = queue_create(sizeof(WebExchange *), SIZE_MAX);
    return queues;
}

static void destroy_queue(Queue *queue)
{
    for (WebExchange *exchange; queue && queue_pop(queue, &exchange);)
        web_exchange_destroy(exchange);
    queue_destroy(queue);
}

void web_queues_destroy(WebQueues *queues)
{
    destroy_queue(queues->requests);
    for (int i = 0; i < queues->thread_count; i++)
        destroy_queue(queues->responses[i]);
    free(queues->responses);
    *queues = (WebQueues){0};
}

void web_return(WebExchange *exchange)
{
    queue_push(exchange->reply_to, &exchange);
}

void web_exchange_destroy(WebExchange *exchange)
{
    if (!exchange)
        return;
    buffer_free(&exchange->body);
    shared_bytes_release(exchange->response.body);
    free(exchange);
}

void web_respond_text(WebExchange *exchange, int status, const char *text)
{
    exchange->response = (WebResponse){status, "text/plain", shared_bytes_copy(text, strlen(text))};
}

WebResponse web_response_from_error(const Error *err)
{
    int status = err->code == ERR_DENIED      ? 403
                 : err->code == ERR_NOT_FOUND ? 404
                 : err->code == ERR_CONFLICT  ? 409
                 : err->code == ERR_BUSY      ? 429
                 : err->code == ERR_IO        ? 500
                                              : 400;
    char clean[sizeof err->message];
    return web_response_from_json(
        status, json_pack("{ss}", "error", text_copy_clean(clean, sizeof clean, err->message)));
}

WebResponse web_response_from_json(int status, json_t *json)
{
    Buffer text = {0};
    wire_json_append(json, &text);
    return (WebResponse){status, "application/json", shared_bytes_take(&text)};
}
