/* user add, user list and user logins. */
#include "common/base/output.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/web/member_list.h"

#include <stdio.h>
#include <stdlib.h>

static const char *role_name(Wire__Role role)
{
    return ROLE_NAMES[role == WIRE__ROLE__ROLE_ADMIN ? 2 : role == WIRE__ROLE__ROLE_ORGANISER];
}

int command_user_add(int argc, char **argv)
{
    Job job;
    const char *name = NULL;
    int role = 0;
    Body body = BODY_DEFAULT;
    const Usage usage = {
        "paceline-server user add",
        "Adds an account. Its password is asked for, or taken from PACELINE_PASSWORD.",
        "paceline-server user add Ada --mass 61 --height 168 --ftp 215"};
    const Option options[] = {
        {"NAME", NULL, "the name that others see", true, .text = &name},
        {"--role", NULL, "what it may do (default rider)", .choice = &role, .choices = ROLE_NAMES},
        BODY_OPTIONS(body),
        {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    Error err;
    char password[PASSWORD_SIZE];
    if (!password_read(password, name, true, &err))
        return job_fail(&job, &err);
    Wire__AddUser *user = ASK_FOR(&job.request, ADD_USER, add_user) =
        WIRE_NEW(&job.arena, wire__add_user);
    user->name = (char *)name;
    user->password = password;
    user->role = WIRE__ROLE__ROLE_RIDER + role;
    user->body = wire_from_body(&job.arena, &body);
    if (job_ask(&job) && job.json)
        output_json(json_pack("{ss ss}", "name", name, "role", ROLE_NAMES[role]));
    else if (job.reply)
        printf("Added the %s %s.\n", ROLE_NAMES[role], name);
    return job_end(&job);
}

static void print_users(const Wire__Users *list, bool json)
{
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"Name", "Role", NULL});
    for (size_t i = 0; i < list->n_users; i++) {
        const Wire__User *user = list->users[i];
        json_array_append_new(rows, json_pack("{ss ss so*}", "name", user->name, "role",
                                              role_name(user->role), "banned",
                                              user->banned ? json_true() : NULL));
        table_cell(table, "%s", user->name);
        table_cell(table, "%s%s", role_name(user->role), user->banned ? ", banned" : "");
    }
    output_either(json, rows, table);
}

int command_user_list(int argc, char **argv)
{
    Job job;
    const Usage usage = {"paceline-server user list", "Lists the accounts.",
                         "paceline-server user list --json"};
    if (!job_begin(&job, usage, (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_USERS, list_users) = WIRE_NEW(&job.arena, wire__empty);
    if (job_ask(&job))
        print_users(job.reply->users, job.json);
    return job_end(&job);
}

static void print_logins(const Wire__Logins *list, bool json)
{
    int count;
    ListedLogin *logins = wire_to_logins(list, &count);
    listing_print_logins(logins, count, json);
    free(logins);
}

int command_user_logins(int argc, char **argv)
{
    Job job;
    const char *name = NULL;
    const Usage usage = {"paceline-server user logins",
                         "Shows an account's logins and wrong passwords, newest first.",
                         "paceline-server user logins Ada"};
    const Option options[] = {{"NAME", NULL, "the account", true, .text = &name}, {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_USER_LOGINS, list_user_logins) = WIRE_NEW(&job.arena, wire__name);
    job.request.list_user_logins->name = (char *)name;
    if (job_ask(&job))
        print_logins(job.reply->logins, job.json);
    return job_end(&job);
}
