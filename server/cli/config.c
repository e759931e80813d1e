#include "server/cli/config.h"

#include "common/base/file.h"
#include "common/base/text.h"
#include "common/formats/charset.h"
#include "server/store/restore.h"

#include <ctype.h>
#include <ini.h>
#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\xC2\xA0"

enum { CONFIG_MAX_BYTES = 1000 * 1000 };

typedef struct {
    const Option *options;
    Arena *arena;
    const char *next;
    int line, failed_line;
    Error *err;
} Config;

static void fail_here(Config *config)
{
    if (!config->failed_line)
        config->failed_line = config->line;
}

/* Drops indentation, which inih would read as the last line going on, and takes any line end. */
static char *next_line(char *line, int size, void *context)
{
    Config *config = context;
    if (!*config->next || config->failed_line)
        return NULL;
    const char *start = config->next + strspn(config->next, " \t");
    size_t length = strcspn(start, "\r\n");
    const char *end = start + length;
    config->next = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
    config->line++;
    if (*start == '#' || *start == ';')
        length = 0;
    if (length >= (size_t)size) {
        error_set(config->err, ERR_RANGE, "a line may have at most %d bytes", size - 1);
        fail_here(config);
        return NULL;
    }
    memcpy(line, start, length);
    line[length] = '\0';
    return line;
}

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

/* Quotes keep a value as it is. Otherwise a comment may follow it. */
static char *bare_value(char *value)
{
    char *closing = *value == '"' ? strchr(value + 1, '"') : NULL;
    if (closing) {
        *closing = '\0';
        return value + 1;
    }
    size_t length = 0;
    while (value[length] &&
           !(value[length] == '#' && length > 0 && isblank((unsigned char)value[length - 1])))
        length++;
    while (length > 0 && isblank((unsigned char)value[length - 1]))
        length--;
    value[length] = '\0';
    return value;
}

static bool set_option(const Option *option, char *value, Error *err)
{
    for (char *c = value; option->choice && *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return option->flag ? set_flag(option, value, err) : option_set(option, value, err);
}

static bool set_key(Config *config, const char *key, const char *typed)
{
    char *value = bare_value(arena_text(config->arena, typed));
    for (const Option *option = config->options; option->name; option++)
        if (!strcasecmp(option->name + 2, key))
            return set_option(option, value, config->err);
    return error_set(config->err, ERR_MALFORMED, "there is no setting called \"%s\"", key);
}

static int on_key(void *context, const char *section, const char *key, const char *value)
{
    Config *config = context;
    bool ok = !*section || !strcasecmp(section, "server")
                  ? set_key(config, key, value)
                  : error_set(config->err, ERR_MALFORMED, "the only section is [server]");
    if (!ok)
        fail_here(config);
    return ok;
}

bool config_read(const char *path, const Option *options, Arena *arena, Error *err)
{
    Buffer saved = {0}, text = {0};
    if (!file_read(path, CONFIG_MAX_BYTES, &saved, err))
        return false;
    charset_to_utf8(saved.data, saved.size, &text);
    buffer_free(&saved);
    write_u8(&text, 0);
    for (char *blank = (char *)text.data; (blank = strstr(blank, NO_BREAK_SPACE));)
        memset(blank, ' ', strlen(NO_BREAK_SPACE));
    Config config = {options, arena, (const char *)text.data, .err = err};
    bool is_text = strlen(config.next) == text.size - 1;
    int line = is_text ? ini_parse_stream(next_line, &config, on_key, &config) : 1;
    buffer_free(&text);
    if (line == 0 && !config.failed_line)
        return true;
    if (line != 0 && line != config.failed_line)
        error_set(err, ERR_MALFORMED,
                  is_text ? "this is not NAME = VALUE" : "this is not a text file");
    return error_prefix(err, "%s:%d", path, line ? line : config.failed_line);
}

const char *config_find(const char *data, char out[PATH_SIZE])
{
    DataFolder folder;
    if (!data_folder_locate(&folder, data, NULL))
        return NULL;
    /* The file may be on its way in. A failure comes up again when the club is opened. */
    restore_settle(&folder, NULL);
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
