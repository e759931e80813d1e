#include "server/cluster/line.h"

#include "common/base/clock.h"

#include <inttypes.h>

Subject line_subject_of_hub(void)
{
    return broker_subject("line.hub");
}

Subject line_subject_of_node(MachineId node)
{
    return broker_subject("line.%" PRIu64, node);
}

Queue *line_inbox_create(void)
{
    return queue_create(sizeof(LineMessage), SIZE_MAX);
}

void line_receive(void *inbox, MachineId sender, Coder *message)
{
    LineMessage copy = {sender};
    buffer_append(&copy.bytes, message->in.data, message->in.size);
    queue_push(inbox, &copy);
}

void line_inbox_destroy(Queue *inbox)
{
    for (LineMessage message; queue_pop(inbox, &message);)
        buffer_free(&message.bytes);
    queue_destroy(inbox);
}

Line line_open(uint64_t session)
{
    return (Line){session, .heard_ms = clock_monotonic_ms()};
}

void line_close(Line *line)
{
    buffer_free(&line->out);
    for (int i = 0; i < LINE_BULKS; i++)
        shared_bytes_release(line->bulks[i]);
    *line = (Line){0};
}

static void begin_message(Line *line)
{
    if (line->out.size > 0)
        return;
    write_u64(&line->out, line->session);
    write_u64(&line->out, line->sent_count++);
}

Coder line_add(Line *line, LineItem item)
{
    begin_message(line);
    write_u8(&line->out, item);
    return coder_writing(&line->out);
}

void line_flush(Line *line, Broker *broker, Subject subject)
{
    int64_t now_ms = clock_monotonic_ms();
    if (line->out.size == 0 && now_ms - line->sent_ms < LINE_BEAT_MS)
        return;
    begin_message(line);
    broker_publish(broker, subject, &line->out);
    buffer_free(&line->out);
    line->sent_ms = now_ms;
}

void line_refuse(Broker *broker, Subject subject, uint64_t session)
{
    Line gap = {session, .sent_count = UINT64_MAX};
    begin_message(&gap);
    line_flush(&gap, broker, subject);
}

LineHead line_read_head(Coder *message)
{
    LineHead head;
    CODE(message, head.session);
    CODE(message, head.number);
    return head;
}

bool line_hear(Line *line, LineHead head)
{
    line->heard_ms = clock_monotonic_ms();
    return head.number == line->heard_count++;
}

bool line_next(Coder *message, LineItem *item)
{
    if (message->in.failed || reader_remaining(&message->in) == 0)
        return false;
    *item = read_u8(&message->in);
    return coder_require(message, *item <= ITEM_WEB);
}
