#include "server/store/census.h"

#include "server/records/account.h"
#include "server/store/query.h"

static void read_census(Query *query, void *row)
{
    Census *census = row;
    census->founded_ms = query_int(query);
    census->members = (int)query_int(query);
    census->has_invite = query_int(query);
    census->has_course = query_int(query);
    census->has_series = query_int(query);
    census->has_event = query_int(query);
}

bool store_take_census(Store *store, Census *census, Error *err)
{
    Query query = query_start(store,
                              "SELECT (SELECT created_ms FROM accounts ORDER BY id LIMIT 1),"
                              " (SELECT count(*) FROM accounts),"
                              " EXISTS (SELECT 1 FROM invites WHERE role = ?),"
                              " EXISTS (SELECT 1 FROM courses WHERE name_key IS NOT NULL),"
                              " EXISTS (SELECT 1 FROM series), EXISTS (SELECT 1 FROM events)",
                              SQL_VALUES(SQL_INT(ROLE_RIDER)));
    return query_one_row(&query, read_census, census, sizeof *census, err);
}
