/* One SQL statement with its values bound, for this folder only. Failure is sticky, so the one
 * check at query_finish covers every step. */
#pragma once

#include "common/base/bytes.h"
#include "server/store/store.h"

#include <sqlite3.h>

enum { STATEMENTS_KEPT = 16 };

enum { ENTRANT_COUNTS_KEPT = 16 };

typedef struct {
    uint32_t event;
    int count;
    int64_t counted_ms;
} EntrantCount;

struct Store {
    sqlite3 *database;
    /* A cache of recently used statements, since preparing one costs more than running it. */
    sqlite3_stmt *statements[STATEMENTS_KEPT];
    int oldest_statement;
    EntrantCount entrant_counts[ENTRANT_COUNTS_KEPT];
    int index_descriptor; /* of the write-ahead log's index, or -1; see reserve.h */
    bool keeps_reserve, may_use_reserve;
};

/* Connects with no checks and no settings. Close it with store_close. */
Store *store_connect(const char *path, int flags, Error *err);
/* Writes a tidy copy of the database to `path`, in place of any file there. */
bool store_copy(Store *store, const char *path, Error *err);

/* For the statement's question marks, in order. Text and blobs must outlive the query. */
typedef struct {
    int type; /* SQLITE_INTEGER and so on; 0 ends the list */
    int64_t integer;
    double real;
    const void *data;
    size_t size;
} SqlValue;

#define SQL_INT(value) ((SqlValue){SQLITE_INTEGER, .integer = (int64_t)(value)})
#define SQL_REAL(value) ((SqlValue){SQLITE_FLOAT, .real = (value)})
#define SQL_TEXT(text) ((SqlValue){SQLITE_TEXT, .data = (text)}) /* NULL gives NULL */
#define SQL_BLOB(buffer) ((SqlValue){SQLITE_BLOB, .data = (buffer).data, .size = (buffer).size})
#define SQL_VALUES(...) ((const SqlValue[]){__VA_ARGS__, {0}})

typedef struct {
    Store *store;
    sqlite3_stmt *statement;
    int status, column;
} Query;

/* `values` may be NULL. */
Query query_start(Store *store, const char *sql, const SqlValue *values);
bool query_next_row(Query *query);
/* Each takes the row's next column. */
int64_t query_int(Query *query);
double query_real(Query *query);
void query_text(Query *query, char *out, size_t size);
Reader query_blob(Query *query); /* valid until the next row */
/* A duplicate of something unique gives ERR_CONFLICT. */
bool query_finish(Query *query, Error *err);

typedef void RowReader(Query *query, void *row);
RowReader query_read_event_id;
/* These read and finish. No row leaves `row` zeroed; all rows are NULL only on failure. */
bool query_one_row(Query *query, RowReader *read, void *row, size_t row_size, Error *err);
void *query_all_rows(Query *query, RowReader *read, size_t row_size, int *count, Error *err);
/* The first column of the first row, or 0 when there is no row. */
bool query_number(Store *store, const char *sql, const SqlValue *values, int64_t *number,
                  Error *err);
/* For a statement that gives no rows. */
bool query_run(Store *store, const char *sql, const SqlValue *values, Error *err);
/* Reports SQLite's last error, and returns false. */
bool query_error(Store *store, Error *err);
