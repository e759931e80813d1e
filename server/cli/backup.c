/* backup and restore. */
#include "server/store/backup.h"
#include "common/base/log.h"
#include "common/base/output.h"
#include "common/base/text.h"
#include "server/cli/commands.h"
#include "server/cli/job.h"
#include "server/store/club_folder.h"
#include "server/store/restore.h"

#include <stdio.h>

int command_backup(int argc, char **argv)
{
    Job job;
    const char *path = NULL;
    const Usage usage = {
        "paceline-server backup",
        "Copies the whole club into one file, also while the server runs. It holds the TLS key.",
        "paceline-server backup club.backup"};
    const Option options[] = {{"FILE", NULL, "where to save it", true, .text = &path}, {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    Error err;
    DataFolder folder;
    char text[PATH_SIZE];
    bool ok = data_folder_locate(&folder, job.data, &err) &&
              (!club_folder_is_unused(&folder) ||
               error_set(&err, ERR_NOT_FOUND, "%s holds no club yet", folder.path)) &&
              restore_finish_if_begun(&folder, &err) && club_folder_check(&folder, &err) &&
              data_folder_open(&folder, &err) &&
              (backup_write(&folder, path, false, &err) || club_folder_add_advice(&err));
    data_folder_close(&folder);
    if (!ok)
        return log_failure(&err);
    text_copy_clean(text, sizeof text, path);
    if (job.json)
        output_json(json_pack("{ss}", "file", text));
    else
        printf("The club is saved in %s.\n", text);
    return EXIT_DONE;
}

int command_restore(int argc, char **argv)
{
    Job job;
    const char *path = NULL;
    const Usage usage = {
        "paceline-server restore",
        "Puts a backup back, while the server is stopped. What was there is kept in a subfolder.",
        "paceline-server restore club.backup"};
    const Option options[] = {{"FILE", NULL, "made by `backup`", true, .text = &path}, {0}};
    if (!job_begin(&job, usage, options, argc, argv))
        return job.exit_code;
    Error err;
    DataFolder folder;
    char kept[PATH_SIZE], shown[PATH_SIZE];
    bool ok = data_folder_locate(&folder, job.data, &err) && data_folder_open(&folder, &err) &&
              (data_folder_lock(&folder, &err) || error_prefix(&err, "stop the server first")) &&
              restore_backup(&folder, path, kept, &err);
    data_folder_close(&folder);
    if (!ok)
        return log_failure(&err);
    text_copy_clean(shown, sizeof shown, kept);
    if (job.json)
        output_json(json_pack("{ss?}", "earlier_data", *shown ? shown : NULL));
    else if (*shown)
        printf("The club is restored. What was there before is in %s.\n", shown);
    else
        puts("The club is restored.");
    return EXIT_DONE;
}
