#include "server/store/archive_rows.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/text.h"
#include "server/store/query.h"

#include <errno.h>
#include <unistd.h>

#define VERDICT_COLUMNS                                                                            \
    "time_ms, status, reason, rules_version, log_sha256, results_sha256, is_erased"

bool store_put_verdict(Store *store, EventId id, const Verdict *verdict, Error *err)
{
    return query_run(
        store, "REPLACE INTO verdicts (event, " VERDICT_COLUMNS ") VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(id), SQL_INT(verdict->time_ms), SQL_INT(verdict->status),
                   SQL_TEXT(verdict->reason), SQL_INT(verdict->rules_version),
                   SQL_TEXT(verdict->log_sha256), SQL_TEXT(verdict->results_sha256),
                   SQL_INT(verdict->is_erased)),
        err);
}

static void read_verdict(Query *query, void *row)
{
    Verdict *verdict = row;
    verdict->time_ms = query_int(query);
    verdict->status = (int)query_int(query);
    query_text(query, verdict->reason, sizeof verdict->reason);
    verdict->rules_version = (int)query_int(query);
    query_text(query, verdict->log_sha256, sizeof verdict->log_sha256);
    query_text(query, verdict->results_sha256, sizeof verdict->results_sha256);
    verdict->is_erased = query_int(query);
}

bool store_get_verdict(Store *store, EventId id, Verdict *verdict, Error *err)
{
    Query query = query_start(store, "SELECT " VERDICT_COLUMNS " FROM verdicts WHERE event = ?",
                              SQL_VALUES(SQL_INT(id)));
    return query_one_row(&query, read_verdict, verdict, sizeof *verdict, err);
}

bool store_find_unproved_event(Store *store, EventId before, EventId *id, Error *err)
{
    Query query = query_start(store,
                              "SELECT max(id) FROM events WHERE state = ? AND id < ?"
                              " AND id NOT IN (SELECT event FROM verdicts)",
                              SQL_VALUES(SQL_INT(EVENT_FINISHED), SQL_INT(before)));
    return query_one_row(&query, query_read_event_id, id, sizeof *id, err);
}

static void read_erasure(Query *query, void *row)
{
    Erasure *erasure = row;
    erasure->id = query_int(query);
    erasure->event = (EventId)query_int(query);
    erasure->account = query_int(query);
}

bool store_find_erasure(Store *store, int64_t after, Erasure *erasure, Error *err)
{
    Query query = query_start(store,
                              "SELECT erasures.id, event, account FROM erasures"
                              " LEFT JOIN events ON events.id = event WHERE erasures.id > ?"
                              " AND (event IS NULL OR state >= ?) ORDER BY erasures.id LIMIT 1",
                              SQL_VALUES(SQL_INT(after), SQL_INT(EVENT_FINISHED)));
    return query_one_row(&query, read_erasure, erasure, sizeof *erasure, err);
}

bool store_remove_erasure(Store *store, const Erasure *erasure, Error *err)
{
    return query_run(store, "DELETE FROM erasures WHERE id = ?", SQL_VALUES(SQL_INT(erasure->id)),
                     err);
}

bool store_drop_old_pages(Store *store, Error *err)
{
    Query query = query_start(store, "PRAGMA user_version", NULL);
    int version = query_next_row(&query) ? (int)query_int(&query) : 0;
    if (!query_finish(&query, err))
        return false;
    while (--version > 0) {
        char copy[PATH_SIZE];
        text_format(copy, sizeof copy, "%s.version-%d",
                    sqlite3_db_filename(store->database, "main"), version);
        if (unlink(copy) == 0)
            log_info("%s held a deleted member's data, and is removed", copy);
        else if (errno != ENOENT)
            return file_error(err, "remove", copy);
    }
    return store_empty_wal(store, err);
}
