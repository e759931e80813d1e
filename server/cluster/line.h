/* One end of the line between a node and the hub, which carries the node's connections and HTTP
 * requests. NATS may lose a message, so they are numbered. Nothing is sent again: after a gap or a
 * silence the node opens a new session, in which it tells the hub of all its connections anew. That
 * also serves when the hub has restarted. A line belongs to one thread. */
#pragma once

#include "server/api/gateway.h"
#include "server/cluster/broker.h"
#include "server/web/exchange.h"

enum { LINE_BEAT_MS = 500, LINE_BULKS = 4 };

typedef struct {
    uint64_t session; /* the node's choice; never 0 */
    uint64_t sent_count, heard_count;
    int64_t sent_ms, heard_ms;
    Buffer out;
    /* What many deliveries share crosses once, and both ends keep the last few. */
    SharedBytes *bulks[LINE_BULKS];
    int oldest_bulk;
} Line;

/* A message as it came, on its way to the line's thread. */
typedef struct {
    MachineId sender;
    Buffer bytes;
} LineMessage;

typedef struct {
    uint64_t session, number;
} LineHead;

typedef enum { ITEM_SOCKET, ITEM_WEB } LineItem;

Subject line_subject_of_hub(void);
Subject line_subject_of_node(MachineId node);
/* Of LineMessage. line_receive is the handler that fills it. */
Queue *line_inbox_create(void);
void line_receive(void *inbox, MachineId sender, Coder *message);
void line_inbox_destroy(Queue *inbox);

Line line_open(uint64_t session);
void line_close(Line *line);
/* Begins an item of the next message. */
Coder line_add(Line *line, LineItem item);
/* Sends what has been added, or an empty message if one is due. */
void line_flush(Line *line, Broker *broker, Subject subject);
/* Makes the other end give this session up. */
void line_refuse(Broker *broker, Subject subject, uint64_t session);
LineHead line_read_head(Coder *message);
/* For a message of this session. False after a gap. */
bool line_hear(Line *line, LineHead head);
/* False at the message's end, and once the coder has failed. */
bool line_next(Coder *message, LineItem *item);
