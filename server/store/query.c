#include "server/store/query.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/records/event.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static int bind_value(sqlite3_stmt *statement, int index, const SqlValue *value)
{
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, value->data, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, index, value->data, value->size, SQLITE_STATIC);
    }
}

static sqlite3_stmt *take_kept(Store *store, const char *sql)
{
    for (sqlite3_stmt **kept = store->statements; kept < store->statements + STATEMENTS_KEPT;
         kept++)
        if (*kept && strcmp(sqlite3_sql(*kept), sql) == 0) {
            sqlite3_stmt *statement = *kept;
            *kept = NULL;
            return statement;
        }
    return NULL;
}

static void keep(Store *store, sqlite3_stmt *statement)
{
    if (!statement)
        return;
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    sqlite3_finalize(store->statements[store->oldest_statement]);
    store->statements[store->oldest_statement] = statement;
    store->oldest_statement = (store->oldest_statement + 1) % STATEMENTS_KEPT;
}

Query query_start(Store *store, const char *sql, const SqlValue *values)
{
    Query query = {store, take_kept(store, sql), SQLITE_OK};
    if (!query.statement)
        query.status = sqlite3_prepare_v2(store->database, sql, -1, &query.statement, NULL);
    for (int i = 0; values && values[i].type && query.status == SQLITE_OK; i++)
        query.status = bind_value(query.statement, i + 1, &values[i]);
    return query;
}

bool query_next_row(Query *query)
{
    if (query->status == SQLITE_OK || query->status == SQLITE_ROW)
        query->status = sqlite3_step(query->statement);
    query->column = 0;
    return query->status == SQLITE_ROW;
}

int64_t query_int(Query *query)
{
    return sqlite3_column_int64(query->statement, query->column++);
}

double query_real(Query *query)
{
    return sqlite3_column_double(query->statement, query->column++);
}

void query_text(Query *query, char *out, size_t size)
{
    const char *text = (const char *)sqlite3_column_text(query->statement, query->column++);
    text_copy_clean(out, size, text ? text : "");
}

Reader query_blob(Query *query)
{
    const void *data = sqlite3_column_blob(query->statement, query->column);
    return reader_over(data, sqlite3_column_bytes(query->statement, query->column++));
}

bool query_error(Store *store, Error *err)
{
    int detail = sqlite3_extended_errcode(store->database);
    int code = sqlite3_errcode(store->database), cause = sqlite3_system_errno(store->database);
    if (detail == SQLITE_CONSTRAINT_COMMITHOOK)
        return error_set(err, ERR_IO,
                         "the server's disk is full, and its reserve is for the races under way");
    bool has_cause = (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && (cause || errno);
    ErrorCode kind = detail == SQLITE_CONSTRAINT_UNIQUE                ? ERR_CONFLICT
                     : code == SQLITE_CORRUPT || code == SQLITE_NOTADB ? ERR_MALFORMED
                                                                       : ERR_IO;
    return error_set(err, kind, "the database failed: %s",
                     has_cause ? strerror(cause ? cause : errno) : sqlite3_errmsg(store->database));
}

bool query_finish(Query *query, Error *err)
{
    /* A write is committed only by the step that ends it. */
    while (query_next_row(query))
        continue;
    bool ok = query->status == SQLITE_DONE || query_error(query->store, err);
    keep(query->store, query->statement);
    return ok;
}

void query_read_event_id(Query *query, void *row)
{
    *(EventId *)row = (EventId)query_int(query);
}

bool query_one_row(Query *query, RowReader *read, void *row, size_t row_size, Error *err)
{
    memset(row, 0, row_size);
    if (query_next_row(query))
        read(query, row);
    return query_finish(query, err);
}

void *query_all_rows(Query *query, RowReader *read, size_t row_size, int *count, Error *err)
{
    size_t capacity = 0;
    char *rows = memory_reserve(NULL, &capacity, 1, row_size);
    for (*count = 0; query_next_row(query); ++*count) {
        rows = memory_reserve(rows, &capacity, *count + 1, row_size);
        read(query, memset(rows + *count * row_size, 0, row_size));
    }
    if (query_finish(query, err))
        return rows;
    free(rows);
    *count = 0;
    return NULL;
}

bool query_number(Store *store, const char *sql, const SqlValue *values, int64_t *number,
                  Error *err)
{
    Query query = query_start(store, sql, values);
    *number = query_next_row(&query) ? query_int(&query) : 0;
    return query_finish(&query, err);
}

bool query_run(Store *store, const char *sql, const SqlValue *values, Error *err)
{
    Query query = query_start(store, sql, values);
    return query_finish(&query, err);
}
