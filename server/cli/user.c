/* The `user` commands, but for those that make links. */
#include "common/base/output.h"

#include "common/base/options.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/web/member_row.h"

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
    Body body = password_is_scripted() ? BODY_DEFAULT : (Body){0};
    const Usage usage = {"paceline-server user add",
                         "Adds an account. Its password is asked for, and its member gives the "
                         "numbers that are left out.\n"
                         "With PACELINE_PASSWORD, for a script, those are 75 kg, 178 cm and 200 W.",
                         "paceline-server user add Ada --mass 61 --height 168 --ftp 215"};
    const Option options[] = {
        {"NAME", NULL, "the name that others see", true, .text = &name},
        {"--role", NULL, "what it may do (default rider)", .choice = &role, .choices = ROLE_NAMES},
        BODY_CHANGE_OPTIONS(body, "their"),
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

/* ---- user role, ban, unban, edit, export and delete ---- */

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

int command_user_edit(int argc, char **argv)
{
    Job job;
    const char *name = NULL, *new_name = "";
    Body body = {0};
    const Usage usage = {"paceline-server user edit",
                         "Renames a member, in past results too, or corrects their numbers.",
                         "paceline-server user edit Ada --name \"Ada Byrne\" --mass 61"};
    const Option options[] = {
        {"NAME", NULL, "the account", true, .text = &name},
        {"--name", "NEW", "the name that they will log in and race under", .text = &new_name},
        BODY_CHANGE_OPTIONS(body, "their"),
        {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    if (!*new_name && body_equals(&body, &(Body){0}))
        return options_mistake(&usage, "say what to change, such as --name or --mass");
    Wire__EditUser *edit = ASK_FOR(&job.request, EDIT_USER, edit_user) =
        WIRE_NEW(&job.arena, wire__edit_user);
    edit->name = (char *)name;
    edit->new_name = (char *)new_name;
    edit->body = wire_from_body(&job.arena, &body);
    if (!job_ask(&job))
        return job_end(&job);
    const Wire__User *user = job.reply->users->users[0];
    if (job.json)
        output_json(json_pack("{ss sf sf sf}", "name", user->name, "mass_kg", user->given->mass_kg,
                              "height_cm", user->given->height_cm, "ftp_w", user->given->ftp_w));
    else
        printf("%s: changed.\n", user->name);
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
              (Option)YES_OPTION(is_sure), argc, argv);
    if (!member)
        return job.exit_code;
    ASK_FOR(&job.request, DELETE_USER, delete_user) = member;
    return job_finish(&job, member->name, "deleted");
}
