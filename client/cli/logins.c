/* paceline logins */
#include "client/cli/commands.h"
#include "client/cli/query.h"
#include "common/base/clock.h"
#include "common/base/output.h"

static void print_json(const LinkAnswer *answer)
{
    json_t *list = json_array();
    for (int i = 0; i < answer->login_count; i++) {
        const ListedLogin *login = &answer->logins[i];
        char time[CLOCK_TEXT_SIZE];
        json_array_append_new(
            list, json_pack("{ss ss ss}", "time", clock_format_iso(time, login->time_unix_ms),
                            "address", login->address, "outcome", login->outcome));
    }
    output_json(list);
}

static void print_logins(const LinkAnswer *answer, bool json)
{
    if (json) {
        print_json(answer);
        return;
    }
    Table *table = table_create((const char *const[]){"When", "From", "What", NULL});
    for (int i = 0; i < answer->login_count; i++) {
        const ListedLogin *login = &answer->logins[i];
        char time[CLOCK_TEXT_SIZE];
        table_cell(table, "%s", clock_format_local(time, login->time_unix_ms));
        table_cell(table, "%s", login->address);
        table_cell(table, "%s", login->outcome);
    }
    table_print(table);
    table_destroy(table);
}

int command_logins(int argc, char **argv)
{
    AccountOptions account = {0};
    const Usage usage = {
        .command = "paceline logins",
        .summary = "Lists your account's logins and failed attempts, newest first.",
        .example = "paceline logins",
        .options = (const Option[]){ACCOUNT_OPTIONS(account), {0}},
    };
    int exit_code;
    if (!options_parse(&usage, argc, argv, &exit_code))
        return exit_code;
    Link *link = account_open(&usage, &account, &exit_code);
    return link ? query_finish(link, link_list_logins(link), print_logins, account.json)
                : exit_code;
}
