/* The `user` and `invite` commands. */
#include "common/base/output.h"

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/club/invites.h"
#include "server/web/member_list.h"

#include <stdio.h>
#include <stdlib.h>

/* ---- user add, list and logins ---- */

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

/* ---- user role, ban, unban, reset, export, delete and import ---- */

/* NULL means stop. `more` is the command's own option, or {0}. */
static Wire__Name *begin(Job *job, Usage usage, Option more, int argc, char **argv)
{
    const char *name = NULL;
    if (!job_begin(job, usage,
                   (const Option[]){{"NAME", NULL, "the account", true, .text = &name}, more, {0}},
                   argc, argv))
        return NULL;
    Wire__Name *member = WIRE_NEW(&job->arena, wire__name);
    member->name = (char *)name;
    return member;
}

int command_user_role(int argc, char **argv)
{
    Job job;
    int role = 0;
    Wire__Name *member =
        begin(&job,
              (Usage){"paceline-server user role", "Changes what an account may do, at once.",
                      "paceline-server user role Ada organiser"},
              (Option){"ROLE", NULL, "rider, organiser or admin", true, .choice = &role,
                       .choices = ROLE_NAMES},
              argc, argv);
    if (!member)
        return job.exit_code;
    Wire__User *user = ASK_FOR(&job.request, SET_ROLE, set_role) = WIRE_NEW(&job.arena, wire__user);
    user->name = member->name;
    user->role = WIRE__ROLE__ROLE_RIDER + role;
    return job_finish(&job, member->name, ROLE_NAMES[role]);
}

static int set_ban(Usage usage, bool banned, int argc, char **argv)
{
    Job job;
    Wire__Name *member = begin(&job, usage, (Option){0}, argc, argv);
    if (!member)
        return job.exit_code;
    Wire__User *user = ASK_FOR(&job.request, SET_BAN, set_ban) = WIRE_NEW(&job.arena, wire__user);
    user->name = member->name;
    user->banned = banned;
    return job_finish(&job, member->name, banned ? "banned" : "let in");
}

int command_user_ban(int argc, char **argv)
{
    return set_ban((Usage){"paceline-server user ban",
                           "Ends an account's logins, races and entries, and keeps it out.",
                           "paceline-server user ban Ada"},
                   true, argc, argv);
}

int command_user_unban(int argc, char **argv)
{
    return set_ban((Usage){"paceline-server user unban", "Lets a banned account log in again.",
                           "paceline-server user unban Ada"},
                   false, argc, argv);
}

int command_user_reset(int argc, char **argv)
{
    Job job;
    Wire__Name *member = begin(&job,
                               (Usage){"paceline-server user reset",
                                       "Makes a link with which one member chooses a new password.",
                                       "paceline-server user reset Ada"},
                               (Option){0}, argc, argv);
    if (!member)
        return job.exit_code;
    ASK_FOR(&job.request, RESET_PASSWORD, reset_password) = member;
    if (!job_ask(&job))
        return job_end(&job);
    const Wire__Invite *invite = job.reply->invite;
    char link[ADDRESS_TEXT_SIZE], expiry[CLOCK_TEXT_SIZE];
    ask_format_link(link, invite);
    if (job.json) {
        output_json(json_pack("{ss ss ss}", "name", invite->name, "link", link, "expires",
                              clock_format_iso(expiry, invite->expires_unix_ms)));
    } else {
        log_info("Until %s, %s can register again with this link, under the same name:",
                 clock_format_local(expiry, invite->expires_unix_ms), invite->name);
        puts(link);
    }
    return job_end(&job);
}

int command_user_export(int argc, char **argv)
{
    Job job;
    Wire__Name *member =
        begin(&job,
              (Usage){"paceline-server user export",
                      "Prints all that the database holds about a member, as JSON.",
                      "paceline-server user export Ada > ada.json"},
              (Option){0}, argc, argv);
    if (!member)
        return job.exit_code;
    ASK_FOR(&job.request, EXPORT_USER, export_user) = member;
    if (job_ask(&job))
        output_json(json_loads(job.reply->document->json, 0, NULL));
    return job_end(&job);
}

int command_user_delete(int argc, char **argv)
{
    Job job;
    bool is_sure = false;
    Wire__Name *member =
        begin(&job,
              (Usage){"paceline-server user delete",
                      "Deletes an account for good. Its results stay, without the name.",
                      "paceline-server user delete Ada --yes"},
              (Option){"--yes", NULL, "confirm, as it cannot be undone", true, .flag = &is_sure},
              argc, argv);
    if (!member)
        return job.exit_code;
    ASK_FOR(&job.request, DELETE_USER, delete_user) = member;
    return job_finish(&job, member->name, "deleted");
}

static void print_links(const Wire__Invites *list, bool json, bool csv)
{
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"Name", "Link", NULL});
    for (size_t i = 0; i < list->n_invites; i++) {
        const Wire__Invite *invite = list->invites[i];
        char link[ADDRESS_TEXT_SIZE];
        ask_format_link(link, invite);
        json_array_append_new(rows, json_pack("{ss ss}", "name", invite->name, "link", link));
        table_cell(table, "%s", invite->name);
        table_cell(table, "%s", link);
    }
    if (csv && !json) {
        table_print_csv(table);
        table_destroy(table);
        json_decref(rows);
    } else {
        output_either(json, rows, table);
    }
}

int command_user_import(int argc, char **argv)
{
    const char *path = NULL;
    bool csv = false;
    Job job;
    const Usage usage = {
        "paceline-server user import",
        "Adds the members of a list, all or none, and prints a link for each to choose a password.",
        "paceline-server user import members.csv --csv > links.csv"};
    const Option options[] = {{"FILE", NULL,
                               "CSV with Name, and maybe Role, Weight, Height and FTP", true,
                               .text = &path},
                              {"--csv", NULL, "print CSV for a mail merge", .flag = &csv},
                              {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    Error err;
    Wire__Members *list = member_list_read(path, &job.arena, &err);
    ASK_FOR(&job.request, IMPORT_USERS, import_users) = list;
    job.reply = list ? ask_club(job.data, &job.request, &job.arena, &err) : NULL;
    if (job.reply) {
        size_t added = job.reply->invites->n_invites;
        for (size_t i = 0; i < job.reply->invites->n_notes; i++)
            log_info("%s", job.reply->invites->notes[i]);
        log_info("New members: %zu. Members already, and unchanged: %zu.", added,
                 list->n_members - added);
        print_links(job.reply->invites, job.json, csv);
    } else if (list) {
        error_prefix(&err, "%s", path);
    }
    job.exit_code = job.reply ? EXIT_DONE : log_failure(&err);
    return job_end(&job);
}

/* ---- invite create ---- */

static void print_invite(const Wire__Invite *invite, int uses, bool json)
{
    char link[ADDRESS_TEXT_SIZE], expiry[CLOCK_TEXT_SIZE];
    ask_format_link(link, invite);
    if (json) {
        output_json(json_pack("{ss si ss}", "link", link, "uses", uses, "expires",
                              clock_format_iso(expiry, invite->expires_unix_ms)));
        return;
    }
    ServerAddress address;
    char page[ADDRESS_TEXT_SIZE];
    address_parse(link, &address, NULL);
    log_info("Up to %d can register until %s, in a browser at %s or with this link:", uses,
             clock_format_local(expiry, invite->expires_unix_ms),
             address_format_join_page(page, &address));
    puts(link);
}

int command_invite_create(int argc, char **argv)
{
    Job job;
    int uses = 100, days = 14;
    const Usage usage = {"paceline-server invite create",
                         "Makes a link with which riders find the server and register.",
                         "paceline-server invite create --uses 30 --days 7"};
    const Option options[] = {{"--uses", "N", "how many may register with it (default 100)",
                               .integer = &uses, .min = 1, .max = INVITE_USES_MAX},
                              {"--days", "N", "how long it lasts (default 14)", .integer = &days,
                               .min = 1, .max = INVITE_DAYS_MAX},
                              {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, CREATE_INVITE, create_invite) = WIRE_NEW(&job.arena, wire__create_invite);
    job.request.create_invite->uses = uses;
    job.request.create_invite->days = days;
    if (job_ask(&job))
        print_invite(job.reply->invite, uses, job.json);
    return job_end(&job);
}
