/* The commands that change a member: role, ban, unban, reset, export, delete and import. */
#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/options.h"
#include "common/base/output.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/web/member_list.h"

#include <stdio.h>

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
