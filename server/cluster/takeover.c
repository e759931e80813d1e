#include "server/cluster/takeover.h"

#include "server/cluster/order_tape.h"
#include "server/race/race_state.h"

static void code_mark(Coder *coder, JournalMark *mark)
{
    CODE(coder, mark->log_bytes);
    CODE(coder, mark->last_order);
    CODE(coder, mark->outcome_count);
}

void takeover_write_state(Buffer *entry, JournalMark mark, const Buffer *state)
{
    Coder coder = coder_writing(entry);
    code_mark(&coder, &mark);
    buffer_append(entry, state->data, state->size);
}

static TapeStatus load_state(Broker *broker, TapeName name, Takeover *out)
{
    Tape tape = tape_open(broker, name);
    TapeStatus status = tape_read(&tape);
    Coder coder = coder_reading(tape.entry.bytes.data, tape.entry.bytes.size);
    code_mark(&coder, &out->mark);
    size_t size = reader_remaining(&coder.in);
    const uint8_t *state = read_bytes(&coder.in, size);
    if (status == TAPE_DONE && !(state && race_state_read(state, size, &out->race, NULL)))
        status = TAPE_TAKEN;
    tape_close(&tape);
    if (status != TAPE_DONE)
        return status;
    /* The state takes account of this entry. */
    tape_seek(&out->journal, name.version);
    return tape_read(&out->journal);
}

static TapeStatus load_opening(Broker *broker, RaceId race, Takeover *out)
{
    OrderReader orders = order_reader_open(broker, race, 0);
    RaceOrder order;
    TapeStatus status = order_reader_next(&orders, &order);
    tape_close(&orders.tape);
    if (status != TAPE_DONE || order.kind != ORDER_OPEN)
        return status == TAPE_DONE ? TAPE_TAKEN : status;
    out->race = order.opening.start;
    out->countdown_ms = order.opening.countdown_ms;
    out->mark = (JournalMark){out->race.logged_bytes, order.number};
    return TAPE_DONE;
}

static bool ride_entry(Takeover *takeover, Error *err)
{
    const Buffer *bytes = &takeover->journal.entry.bytes;
    Coder entry = coder_reading(bytes->data, bytes->size);
    bool ok = true;
    race_journal_open(&entry, &takeover->mark);
    for (RaceReport report; ok && race_journal_next(&entry, &takeover->mark, &report);) {
        ok = report.kind != REPORT_LOG ||
             race_log_continue(&takeover->race, report.bytes.data, report.bytes.size, err);
        race_report_free(&report);
    }
    return ok && (!entry.in.failed || error_set(err, ERR_MALFORMED, "its journal has a gap"));
}

static void start_afresh(Broker *broker, RaceId race, Takeover *takeover)
{
    rebuilt_race_free(&takeover->race);
    tape_close(&takeover->journal);
    *takeover = (Takeover){.journal = tape_open(broker, (TapeName){TAPE_JOURNAL, race})};
}

bool takeover_load(Broker *broker, RaceId race, const uint64_t states[STATES_KEPT], Takeover *out,
                   Error *err)
{
    *out = (Takeover){0};
    TapeStatus status = TAPE_AT_END;
    for (int i = 0; i <= STATES_KEPT && status != TAPE_DONE && status != TAPE_LATER; i++) {
        start_afresh(broker, race, out);
        if (i == STATES_KEPT)
            status = load_opening(broker, race, out);
        else if (states[i])
            status = load_state(broker, (TapeName){TAPE_STATE, race, states[i]}, out);
    }
    bool ok = status == TAPE_DONE || error_set(err, ERR_NOT_FOUND, "its opening cannot be read");
    while (ok && (status = tape_read(&out->journal)) == TAPE_DONE)
        ok = ride_entry(out, err);
    if (status == TAPE_LATER)
        ok = error_set(err, ERR_BUSY, "NATS is not answering");
    if (!ok)
        start_afresh(broker, race, out);
    return ok;
}
