#include "tests/support/cluster_samples.h"

#include "common/base/memory.h"
#include "server/cluster/line_coding.h"
#include "server/cluster/race_journal.h"

#include <stdlib.h>
#include <string.h>

static Buffer words(const char *text)
{
    Buffer bytes = {0};
    buffer_append(&bytes, text, strlen(text));
    return bytes;
}

static void write_orders(Coder *out)
{
    RaceOrder orders[] = {
        {ORDER_APPLY, .input = {INPUT_JOIN, 3, .entrant = {71.5, 8, 0.3, 250, .gate = {30, 2, 4}}}},
        {ORDER_APPLY, .input = {INPUT_POWER, 3, .pedalling = {312, 94, true}},
         .stamp = {9, 100, 305}},
        {ORDER_DELAY, .countdown_ms = 90000},
    };
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        code_order(out, &orders[i]);
}

static void write_frame(Coder *out)
{
    RaceFrame *frame = memory_zeroed(1, sizeof *frame + 2 * sizeof(RiderView));
    *frame = (RaceFrame){7, PHASE_PAUSED,      600, 9000, 250, true, {{1, .path = "sprint"}},
                         1, (uint8_t *)"past", 4,   2};
    frame->riders[1].distance_m = 123.5;
    frame_write(out, frame);
    free(frame);
}

static void write_journal(Buffer *out)
{
    JournalMark mark = {0};
    OutcomeReport outcome = {{3, .status = RESULT_FINISHED, .time_s = 61.25}, words("ab")};
    RaceReport reports[] = {{REPORT_LOG, .last_order = 9, .bytes = words("records")},
                            {REPORT_OUTCOME, .outcome = &outcome},
                            {REPORT_END}};
    race_journal_begin(out, &mark);
    for (size_t i = 0; i < COUNT_OF(reports); i++)
        race_journal_add(out, &mark, &reports[i]);
    buffer_free(&reports[0].bytes);
    buffer_free(&outcome.watts);
}

static void write_arrivals(Coder *out)
{
    Arrival arrivals[] = {{ARRIVAL_OPENED, 5, .address = "192.0.2.1", .cookie = {"c00c1e"},
                           .state = {true, true, .token = "70ce", 7, 3}},
                          {ARRIVAL_REQUEST, 5, .request = words("hello")},
                          {ARRIVAL_CLOSED, 5}};
    for (size_t i = 0; i < COUNT_OF(arrivals); i++)
        code_arrival(out, &arrivals[i]);
    buffer_free(&arrivals[1].request);
}

/* Two of them share their bulk. */
static void write_deliveries(Coder *out)
{
    Line line = line_open(1);
    SharedBytes *rows = shared_bytes_copy("everybody's rows", 16);
    for (uint32_t i = 0; i < 3; i++) {
        Delivery delivery = {i,
                             words("own row"),
                             {i ? shared_bytes_hold(rows) : NULL, 2, 4, 9},
                             .answers = !i,
                             .state = {true, .race = 7, .seats_told = 12}};
        code_delivery(out, &line, &delivery);
        delivery_free(&delivery);
    }
    shared_bytes_release(rows);
    line_close(&line);
}

static void write_exchange(Coder *out, bool is_response)
{
    WebExchange exchange = {.method = WEB_POST_JSON,
                            .path = "/api/enter",
                            .token = "70ce",
                            .promised_bytes = 2,
                            .tier = TIER_MEMBER,
                            .body = words("{}")};
    exchange.response =
        (WebResponse){200, "text/csv", shared_bytes_copy("a,b", 3), "location:", "x"};
    if (is_response)
        code_web_response(out, NULL, &exchange);
    else
        code_web_request(out, &exchange);
    buffer_free(&exchange.body);
    shared_bytes_release(exchange.response.body);
}

Buffer cluster_sample(SampleKind kind)
{
    Buffer bytes = {0};
    Coder out = coder_writing(&bytes);
    if (kind == SAMPLE_ORDERS)
        write_orders(&out);
    else if (kind == SAMPLE_FRAME)
        write_frame(&out);
    else if (kind == SAMPLE_JOURNAL)
        write_journal(&bytes);
    else if (kind == SAMPLE_ARRIVALS)
        write_arrivals(&out);
    else if (kind == SAMPLE_DELIVERIES)
        write_deliveries(&out);
    else
        write_exchange(&out, kind == SAMPLE_WEB_RESPONSE);
    return bytes;
}

/* ---- Reading ---- */

static void copy_order(Coder *in, Coder *out)
{
    RaceOrder order = {0};
    code_order(in, &order);
    if (!in->in.failed)
        code_order(out, &order);
    if (order.kind == ORDER_OPEN)
        rebuilt_race_free(&order.opening.start);
}

static void copy_frame(Coder *in, Coder *out)
{
    RaceFrame *frame = frame_read(in);
    if (frame)
        frame_write(out, frame);
    free(frame);
}

static void copy_journal(Coder *in, Buffer *out)
{
    JournalMark read = {0}, written = {0};
    race_journal_open(in, &read);
    race_journal_begin(out, &written);
    for (RaceReport report; race_journal_next(in, &read, &report); race_report_free(&report))
        race_journal_add(out, &written, &report);
}

static void copy_arrival(Coder *in, Coder *out)
{
    Arrival arrival = {.request = {0}};
    code_arrival(in, &arrival);
    code_arrival(out, &arrival);
    if (arrival.kind == ARRIVAL_REQUEST)
        buffer_free(&arrival.request);
}

static void copy_delivery(Coder *in, Coder *out, Line lines[2])
{
    Delivery delivery = {0};
    code_delivery(in, &lines[0], &delivery);
    if (!in->in.failed)
        code_delivery(out, &lines[1], &delivery);
    delivery_free(&delivery);
}

static void copy_exchange(Coder *in, Coder *out, bool is_response)
{
    Lexicon lexicon = {0};
    WebExchange *exchange = memory_zeroed(1, sizeof *exchange);
    Coder *coders[] = {in, out};
    for (size_t i = 0; i < COUNT_OF(coders) && !in->in.failed; i++)
        if (is_response)
            code_web_response(coders[i], &lexicon, exchange);
        else
            code_web_request(coders[i], exchange);
    web_exchange_destroy(exchange);
}

bool cluster_sample_copy(SampleKind kind, const uint8_t *bytes, size_t size, Buffer *out)
{
    Coder reading = coder_reading(bytes, size), writing = coder_writing(out);
    Line lines[2] = {0};
    do {
        if (kind == SAMPLE_ORDERS)
            copy_order(&reading, &writing);
        else if (kind == SAMPLE_FRAME)
            copy_frame(&reading, &writing);
        else if (kind == SAMPLE_JOURNAL)
            copy_journal(&reading, out);
        else if (kind == SAMPLE_ARRIVALS)
            copy_arrival(&reading, &writing);
        else if (kind == SAMPLE_DELIVERIES)
            copy_delivery(&reading, &writing, lines);
        else
            copy_exchange(&reading, &writing, kind == SAMPLE_WEB_RESPONSE);
    } while (!reading.in.failed && reader_remaining(&reading.in) > 0);
    line_close(&lines[0]);
    line_close(&lines[1]);
    return !reading.in.failed;
}
