#include "server/cluster/race_coding.h"

#include "common/base/memory.h"
#include "server/race/log_format.h"
#include "server/race/race_state.h"

#include <stdlib.h>
#include <string.h>

/* ---- Orders ---- */

static void code_opening(Coder *coder, RaceOpening *opening)
{
    Buffer state = {0};
    if (coder->out)
        race_state_write(&state, &opening->start);
    CODE(coder, opening->countdown_ms);
    code_buffer(coder, &state);
    if (!coder->out && !coder->in.failed)
        coder_require(coder, race_state_read(state.data, state.size, &opening->start, NULL));
    buffer_free(&state);
}

/* As the log has it, after its size. */
static void code_input(Coder *coder, RaceInput *input)
{
    if (coder->out) {
        size_t start = coder->out->size;
        write_u8(coder->out, 0);
        record_write_input(coder->out, input);
        coder->out->data[start] = (uint8_t)(coder->out->size - start - 1);
        return;
    }
    size_t size = read_u8(&coder->in);
    const uint8_t *bytes = read_bytes(&coder->in, size);
    Reader body = reader_over(bytes, bytes ? size : 0);
    coder_require(coder, record_read_input(&body, input));
}

void code_order(Coder *coder, RaceOrder *order)
{
    int kind = order->kind;
    code_count(coder, &kind, ORDER_DELAY);
    order->kind = kind;
    if (kind == ORDER_OPEN) {
        code_opening(coder, &order->opening);
    } else if (kind == ORDER_DELAY) {
        CODE(coder, order->countdown_ms);
    } else {
        code_input(coder, &order->input);
        CODE(coder, order->stamp.measured_ms);
        CODE(coder, order->stamp.held_ms);
        CODE(coder, order->stamp.held_w);
    }
}

/* ---- Outcomes ---- */

void code_outcome(Coder *coder, OutcomeReport *outcome)
{
    Result *result = &outcome->result;
    CODE(coder, result->rider);
    CODE(coder, result->status);
    CODE(coder, result->points);
    CODE(coder, result->category);
    CODE(coder, result->team.number);
    bool *marks[] = {&result->bot,          &result->eliminated,      &result->power_known,
                     &result->from_trainer, &result->estimated_power, &result->late};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        code_bool(coder, marks[i]);
    double *measures[] = {&result->time_s,          &result->distance_m,  &result->avg_speed_kmh,
                          &result->max_speed_kmh,   &result->avg_power_w, &result->stand_in_s,
                          &result->start_s,         &result->finish_s,    &result->finish_offset_m,
                          &result->finish_speed_kmh};
    for (size_t i = 0; i < COUNT_OF(measures); i++)
        CODE(coder, *measures[i]);
    CODE(coder, result->stand_in_count);
    code_count(coder, &result->split_count, LINES_MAX);
    CODE(coder, result->splits_ms);
    code_buffer(coder, &outcome->watts);
    coder_require(coder, result->rider > 0);
}

/* ---- Frames ---- */

static void code_frame_head(Coder *coder, RaceFrame *frame)
{
    int phase = frame->phase, past_size = (int)frame->past_size;
    CODE(coder, frame->race);
    code_count(coder, &phase, PHASE_OVER);
    CODE(coder, frame->tick);
    CODE(coder, frame->countdown_ms);
    CODE(coder, frame->loop_m);
    code_bool(coder, &frame->shows_thoughts);
    code_count(coder, &frame->thought_count, THOUGHTS_MAX);
    for (int i = 0; i < frame->thought_count; i++) {
        Thought *thought = &frame->thoughts[i];
        int character = thought->character;
        CODE(coder, thought->rider);
        code_count(coder, &character, CHARACTER_COUNT - 1);
        thought->character = character;
        code_text(coder, thought->path, sizeof thought->path);
    }
    code_count(coder, &past_size, INT32_MAX);
    code_count(coder, &frame->rider_count, RACE_RIDERS_MAX);
    frame->phase = phase;
    frame->past_size = past_size;
}

/* Thousands of riders go twenty times a second, so they are copied as they lie; see Terms. */
void frame_write(Coder *coder, const RaceFrame *frame)
{
    RaceFrame head = *frame;
    code_frame_head(coder, &head);
    code_bytes(coder, (void *)frame->riders, frame->rider_count * sizeof(RiderView));
    code_bytes(coder, frame->past, frame->past_size);
}

RaceFrame *frame_read(Coder *coder)
{
    RaceFrame head = {0};
    code_frame_head(coder, &head);
    size_t size = head.rider_count * sizeof(RiderView) + head.past_size;
    if (!coder_require(coder, size == reader_remaining(&coder->in)))
        return NULL;
    RaceFrame *frame = memcpy(memory_zeroed(1, sizeof head + size), &head, sizeof head);
    code_bytes(coder, frame->riders, size);
    frame->past = frame->past_size ? (uint8_t *)&frame->riders[frame->rider_count] : NULL;
    return frame;
}
