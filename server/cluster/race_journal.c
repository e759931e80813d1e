#include "server/cluster/race_journal.h"

#include "common/base/memory.h"

void race_journal_begin(Buffer *entry, const JournalMark *mark)
{
    write_varint(entry, mark->log_bytes);
}

bool race_journal_open(Coder *entry, const JournalMark *mark)
{
    return coder_require(entry, read_varint(&entry->in) == mark->log_bytes);
}

static void code_report(Coder *coder, JournalMark *mark, RaceReport *report)
{
    int kind = report->kind;
    code_count(coder, &kind, REPORT_END);
    report->kind = kind;
    if (kind == REPORT_LOG) {
        CODE(coder, report->last_order);
        code_buffer(coder, &report->bytes);
        mark->log_bytes += report->bytes.size;
        mark->last_order = report->last_order;
    } else if (kind == REPORT_OUTCOME) {
        if (!coder->out)
            report->outcome = memory_zeroed(1, sizeof *report->outcome);
        code_outcome(coder, report->outcome);
        mark->outcome_count++;
    } else {
        mark->has_ended = true;
    }
}

void race_journal_add(Buffer *entry, JournalMark *mark, RaceReport *report)
{
    Coder coder = coder_writing(entry);
    code_report(&coder, mark, report);
}

bool race_journal_next(Coder *entry, JournalMark *mark, RaceReport *report)
{
    *report = (RaceReport){0};
    if (entry->in.failed || reader_remaining(&entry->in) == 0)
        return false;
    code_report(entry, mark, report);
    if (entry->in.failed)
        race_report_free(report);
    return !entry->in.failed;
}
