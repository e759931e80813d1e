/* The `club` commands. */
#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"

#include <stdio.h>

int command_club_set(int argc, char **argv)
{
    Job job;
    const char *name = "", *colour = "";
    const Usage usage = {"paceline-server club set", "Gives the club's site its name and colour.",
                         "paceline-server club set --name \"Wharfe Wheelers\" --colour 1f7a4d"};
    const Option options[] = {{"--name", "NAME", "up to 40 characters", .text = &name},
                              {"--colour", "HEX", "six digits, as in CSS", .text = &colour},
                              {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    if (!*name && !*colour)
        return options_mistake(&usage, "give --name, --colour or both");
    Wire__ClubInfo *club = ASK_FOR(&job.request, SET_CLUB, set_club) =
        WIRE_NEW(&job.arena, wire__club_info);
    club->name = (char *)name;
    club->colour = (char *)colour;
    if (job_ask(&job) && job.json)
        output_json(
            json_pack("{ss ss}", "name", job.reply->club->name, "colour", job.reply->club->colour));
    else if (job.reply)
        printf("%s: saved.\n", *job.reply->club->name ? job.reply->club->name : "The colour");
    return job_end(&job);
}

int command_club_check(int argc, char **argv)
{
    Job job;
    const Usage usage = {"paceline-server club check",
                         "Says whether the running server can be reached and trusted, and what a "
                         "new club still needs.",
                         "paceline-server club check"};
    if (!job_begin(&job, usage, (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, CHECK_CLUB, check_club) = WIRE_NEW(&job.arena, wire__empty);
    if (!job_ask(&job))
        return job_end(&job);
    const Wire__Checks *list = job.reply->checks;
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"Step", "Is", "", NULL});
    for (size_t i = 0; i < list->n_checks; i++) {
        const Wire__Check *check = list->checks[i];
        json_array_append_new(rows, json_pack("{ss sb ss}", "name", check->name, "ok", check->ok,
                                              "text", check->text));
        table_cell(table, "%s", check->name);
        table_cell(table, "%s", check->ok ? "done" : "to do");
        table_cell(table, "%s", check->text);
    }
    log_info("The site is at %s", list->site);
    output_either(job.json, rows, table);
    return job_end(&job);
}

int command_club_log(int argc, char **argv)
{
    Job job;
    int before = 0;
    const Usage usage = {
        "paceline-server club log",
        "Lists the last 100 things that organisers and commands have done, newest first.",
        "paceline-server club log --before 240"};
    const Option options[] = {{"--before", "ID", "list those before this one", .integer = &before,
                               .min = 1, .max = INT32_MAX},
                              {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_ACTS, list_acts) = WIRE_NEW(&job.arena, wire__earlier);
    job.request.list_acts->than_id = before;
    if (!job_ask(&job))
        return job_end(&job);
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){">ID", "When", "Who", "What", NULL});
    for (size_t i = 0; i < job.reply->acts->n_acts; i++) {
        const Wire__Act *act = job.reply->acts->acts[i];
        char time[CLOCK_TEXT_SIZE];
        json_array_append_new(rows, json_pack("{sI ss ss? ss}", "id", (json_int_t)act->id, "time",
                                              clock_format_iso(time, act->time_unix_ms), "who",
                                              *act->who ? act->who : NULL, "what", act->what));
        table_cell(table, "%u", act->id);
        table_cell(table, "%s", clock_format_local(time, act->time_unix_ms));
        table_cell(table, "%s", *act->who ? act->who : "(a command)");
        table_cell(table, "%s", act->what);
    }
    output_either(job.json, rows, table);
    return job_end(&job);
}

int command_club_backups(int argc, char **argv)
{
    Job job;
    const Usage usage = {"paceline-server club backups",
                         "Lists the backups that the server has made, newest first.",
                         "paceline-server club backups"};
    if (!job_begin(&job, usage, (const Option[]){{0}}, argc, argv))
        return job.exit_code;
    ASK_FOR(&job.request, LIST_BACKUPS, list_backups) = WIRE_NEW(&job.arena, wire__empty);
    if (!job_ask(&job))
        return job_end(&job);
    json_t *rows = json_array();
    Table *table = table_create((const char *const[]){"When", ">MB", "File", NULL});
    for (size_t i = 0; i < job.reply->backups->n_backups; i++) {
        const Wire__Backup *backup = job.reply->backups->backups[i];
        char time[CLOCK_TEXT_SIZE], path[PATH_SIZE];
        text_copy_clean(path, sizeof path, backup->path);
        json_array_append_new(rows, json_pack("{ss sI sb ss}", "time",
                                              clock_format_iso(time, backup->time_unix_ms),
                                              "size_bytes", (json_int_t)backup->size_bytes,
                                              "nightly", backup->nightly, "file", path));
        table_cell(table, "%s", clock_format_local(time, backup->time_unix_ms));
        table_cell(table, "%.1f", (double)backup->size_bytes / 1e6);
        table_cell(table, "%s", path);
    }
    output_either(job.json, rows, table);
    return job_end(&job);
}
