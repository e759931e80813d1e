/* One HTTP request and its response, as they pass between the network's thread and the club's. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/queue.h"
#include "server/club/secrets.h"

enum { WEB_EXCHANGES_MAX = 256, WEB_PATH_SIZE = 512, WEB_ROUTE_MAX_BYTES = 30 * 1000 * 1000 };

/* A form on another site can send neither JSON nor a file as such, which rules out forged requests.
 */
typedef enum { WEB_GET, WEB_HEAD, WEB_POST_JSON, WEB_POST_FILE, WEB_OTHER } WebMethod;

typedef struct {
    int slot; /* the network's, which stays taken until the response is back */
    WebMethod method;
    char path[WEB_PATH_SIZE], token[SECRET_SIZE], address[PEER_ADDRESS_SIZE];
    Buffer body;     /* the club's to free */
    Buffer response; /* with its status line and headers; the network's to free */
} WebExchange;

/* Of WebExchange. Each has room for all that there can be. */
typedef struct {
    Queue *requests, *responses;
} WebQueues;

typedef struct {
    int status;
    const char *type;
    const char *header; /* one more, with its line end; or NULL */
} WebHead;

void web_respond(WebExchange *exchange, WebHead head, const void *body, size_t size);
void web_respond_text(WebExchange *exchange, int status, const char *text);
