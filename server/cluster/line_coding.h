/* What passes between a node's network threads and the hub's club, as bytes. Reading allocates what
 * the value points to, also when it fails. */
#pragma once

#include "server/cluster/line.h"

void code_arrival(Coder *coder, Arrival *arrival);
void code_delivery(Coder *coder, Line *line, Delivery *delivery);
void code_web_request(Coder *coder, WebExchange *exchange);

/* The few media types and header names that the hub has sent, which a response only points to. All
 * zero is empty. */
typedef struct {
    char texts[32][64];
    int count;
} Lexicon;

/* Its tier and response. `lexicon` is only for reading. */
void code_web_response(Coder *coder, Lexicon *lexicon, WebExchange *exchange);
