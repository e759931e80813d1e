#include "server/cli/config.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/formats/ini_file.h"
#include "server/store/restore.h"

#include <ctype.h>
#include <strings.h>

static bool set_flag(const Option *option, const char *value, Error *err)
{
    static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (!strcasecmp(value, words[i])) {
            *option->flag = i % 2;
            return true;
        }
    return error_set(err, ERR_RANGE, "%s must be yes or no, not \"%s\"", option->name + 2, value);
}

static bool set_option(const Option *option, char *value, Error *err)
{
    for (char *c = value; option->choice && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return option->flag ? set_flag(option, value, err) : option_set(option, value, err);
}

static bool read_line(const IniLine *line, const Option *options, Arena *arena, Error *err)
{
    if (!line->key)
        return true;
    if (!ini_line_sets(line, "", NULL) && !ini_line_sets(line, "server", NULL))
        return error_set(err, ERR_MALFORMED, "the only section is [server]");
    for (const Option *option = options; option->name; option++)
        if (!strcasecmp(option->name + 2, line->key))
            return set_option(option, arena_text(arena, line->value), err);
    return error_set(err, ERR_MALFORMED, "there is no setting called \"%s\"", line->key);
}

bool config_read(const char *path, const Option *options, Arena *arena, Error *err)
{
    Buffer saved = {0};
    if (!file_read(path, INI_FILE_MAX_BYTES, &saved, err))
        return false;
    IniFile file = {0};
    bool ok =
        ini_file_decode(&saved, &file) || error_set(err, ERR_MALFORMED, "this is not a text file");
    int number = ok ? 0 : 1;
    while (ok && ++number <= file.line_count)
        ok = number == file.malformed_line
                 ? error_set(err, ERR_MALFORMED, "this is not NAME = VALUE")
                 : read_line(&file.lines[number - 1], options, arena, err);
    ini_file_free(&file);
    buffer_free(&saved);
    return ok || error_prefix(err, "%s:%d", path, number);
}

bool config_read_beneath(const char *path, const Usage *usage, int own_count, int argc, char **argv,
                         Arena *arena, int *exit_code)
{
    Error err;
    if (!path || config_read(path, usage->options + own_count, arena, &err))
        return options_parse(usage, argc, argv, exit_code);
    *exit_code = log_failure(&err);
    return false;
}

const char *config_find(const char *data, char out[PATH_SIZE])
{
    DataFolder folder;
    if (!data_folder_locate(&folder, data, NULL))
        return NULL;
    /* A restore that was interrupted may still have to bring the file. If that fails, opening the
     * club reports it. */
    restore_finish_if_begun(&folder, NULL);
    return path_join(out, folder.path, CONFIG_FILE, NULL) && file_exists(out) ? out : NULL;
}

bool config_write_example(const DataFolder *folder, Error *err)
{
    static const char example[] =
#include "server_ini.inc"
        ;
    char path[PATH_SIZE];
    return path_join(path, folder->path, CONFIG_FILE, err) &&
           (file_exists(path) || file_replace(path, example, sizeof example - 1, 0600, err));
}
