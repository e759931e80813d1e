#include "server/store/name_rows.h"

#include "server/store/query.h"

#define STATEMENTS(table)                                                                          \
    {                                                                                              \
        "UPDATE " table " SET name_key = char(2) || id WHERE name_key IS NOT NULL",                \
            "SELECT id, name FROM " table " WHERE name_key IS NOT NULL ORDER BY id",               \
            "UPDATE " table " SET name_key = ? WHERE id = ?"                                       \
    }

static const struct {
    const char *unkey, *list, *set_key;
} statements[NAMED_KIND_COUNT] = {STATEMENTS("accounts"), STATEMENTS("courses"),
                                  STATEMENTS("series")};

static void read_name(Query *query, void *out)
{
    NameRow *row = out;
    row->id = query_int(query);
    query_text(query, row->name, sizeof row->name);
}

NameRow *store_unkey_names(Store *store, NamedKind kind, int *count, Error *err)
{
    if (!query_run(store, statements[kind].unkey, NULL, err))
        return NULL;
    Query query = query_start(store, statements[kind].list, NULL);
    return query_all_rows(&query, read_name, sizeof(NameRow), count, err);
}

bool store_set_name_key(Store *store, NamedKind kind, int64_t id, const char *key, Error *err)
{
    return query_run(store, statements[kind].set_key, SQL_VALUES(SQL_TEXT(key), SQL_INT(id)), err);
}
