/* One HTTP request and its response, as they pass between a network thread and the club's. */
#pragma once

#include "common/base/queue.h"
#include "common/base/shared_bytes.h"
#include "server/club/secrets.h"

#include <jansson.h>

#define WEB_FIT_TYPE "application/vnd.ant.fit"

enum {
    WEB_EXCHANGES_MAX = 8192, /* of one process, with the club at once */
    WEB_PATH_SIZE = 512,
    WEB_HEADER_SIZE = 1024,
    WEB_JSON_MAX_BYTES = 1000 * 1000,
    WEB_FILE_MAX_BYTES = 30 * 1000 * 1000,
};

/* A form on another site cannot send either of these content types, which rules out forged
 * requests. */
typedef enum { WEB_GET, WEB_HEAD, WEB_POST_JSON, WEB_POST_FILE, WEB_OTHER } WebMethod;

/* Each tier has room of its own, so that none can use up what a higher one needs. */
typedef enum { TIER_VISITOR, TIER_MEMBER, TIER_ORGANISER, TIER_COUNT } Tier;

typedef struct {
    int status; /* 0 until there is a response */
    const char *type;
    SharedBytes *body;
    const char *header_name; /* of one more header, with its colon; or NULL */
    char header_value[WEB_HEADER_SIZE];
    bool never_changes; /* so anybody may keep it */
} WebResponse;

typedef struct {
    struct HttpRequest *sender; /* the network's own */
    Queue *reply_to;            /* of pointers to WebExchange; it must have room */
    struct {
        uint64_t session, number;
    } relayed; /* which it is, between a node and the hub */
    WebMethod method;
    char path[WEB_PATH_SIZE], token[SECRET_SIZE], address[PEER_ADDRESS_SIZE];
    char idempotency_key[WEB_PATH_SIZE]; /* longer than any that is taken, so that none is cut */
    /* The body is large and has not been read yet. The club only sets `tier`, or refuses the
     * request. */
    bool body_is_pending;
    size_t promised_bytes;
    Tier tier;
    Buffer body;
    WebResponse response;
} WebExchange;

/* Of pointers to WebExchange. They are never full. */
typedef struct {
    Queue *requests;   /* from all network threads */
    Queue **responses; /* one for each of them */
    int thread_count;
} WebQueues;

WebQueues web_queues_create(int network_threads);
/* Once no thread uses them; releases whatever they still hold. Accepts all zero. */
void web_queues_destroy(WebQueues *queues);
/* Hands it back to whoever sent it. */
void web_return(WebExchange *exchange);

void web_exchange_destroy(WebExchange *exchange);
void web_respond_text(WebExchange *exchange, int status, const char *text);
/* Takes the JSON. */
WebResponse web_response_from_json(int status, json_t *json);
/* {"error": SENTENCE}, with the status that fits its code. */
WebResponse web_response_from_error(const Error *err);
