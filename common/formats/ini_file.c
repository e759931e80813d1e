/* An indented line is a key like any other, and a quoted value may hold a semicolon. */
#include "common/formats/ini_file.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/formats/charset.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NO_BREAK_SPACE "\xC2\xA0"

enum { HEADING_SIZE = 64 };

static IniLine *insert_line(IniFile *file, int index, const char *text)
{
    file->lines =
        memory_reserve(file->lines, &file->capacity, file->line_count + 1, sizeof(IniLine));
    IniLine *line = &file->lines[index];
    memmove(line + 1, line, (file->line_count++ - index) * sizeof *line);
    *line = (IniLine){.text = arena_text(&file->arena, text)};
    return line;
}

/* ---- Reading ---- */

static void split_lines(IniFile *file, char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        size_t ending = text_starts_with(text + length, "\r\n") ? 2 : text[length] != '\0';
        text[length] = '\0';
        insert_line(file, file->line_count, text);
        text += length + ending;
    }
}

static char *trimmed(Arena *arena, const char *text, size_t length)
{
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    return memcpy(arena_zeroed(arena, length + 1, 1), text, length);
}

/* Text pasted from a web page brings no-break spaces, and nobody can see them. */
static char *with_plain_blanks(char *text, const char *stop_at)
{
    char *out = text;
    const char *in = text;
    for (const char *end = text + strcspn(text, stop_at); in < end; in++) {
        bool is_no_break = text_starts_with(in, NO_BREAK_SPACE);
        *out++ = (char)(is_no_break ? ' ' : *in);
        in += is_no_break;
    }
    memmove(out, in, strlen(in) + 1);
    return text;
}

static bool is_only_comment(const char *text)
{
    text += strspn(text, " \t");
    return !*text || *text == ';' || *text == '#';
}

/* Quotes keep a value as it is, with a quote inside doubled. Otherwise a comment may follow. */
static const char *bare_value(Arena *arena, const char *typed)
{
    char quote = typed[0];
    if (quote == '"' || quote == '\'') {
        char *inside = arena_zeroed(arena, strlen(typed), 1), *out = inside;
        const char *c = typed + 1;
        for (; *c && (*c != quote || c[1] == quote); c += *c == quote ? 2 : 1)
            *out++ = *c;
        if (*c && is_only_comment(with_plain_blanks(arena_text(arena, c + 1), "")))
            return inside;
    }
    const char *value = with_plain_blanks(arena_text(arena, typed), "");
    size_t length = 0;
    while (!((length == 0 || isspace((unsigned char)value[length])) &&
             is_only_comment(value + length)) &&
           value[length])
        length++;
    return trimmed(arena, value, length);
}

/* False if it is no heading, key or comment. */
static bool parse_line(Arena *arena, IniLine *line, const char **section)
{
    const char *plain = with_plain_blanks(arena_text(arena, line->text), "\"'");
    const char *text = trimmed(arena, plain, strlen(plain));
    if (is_only_comment(text))
        return true;
    const char *end = strpbrk(text, *text == '[' ? "]" : "=:");
    if (end && *text == '[') {
        *section = trimmed(arena, text + 1, end - text - 1);
    } else if (end) {
        line->section = *section;
        line->key = trimmed(arena, text, end - text);
        line->value = bare_value(arena, trimmed(arena, end + 1, strlen(end + 1)));
    }
    return end != NULL;
}

bool ini_file_decode(const Buffer *saved, IniFile *file)
{
    Buffer text = {0};
    charset_to_utf8(saved->data, saved->size, &text);
    write_u8(&text, '\0');
    bool is_text = strlen((char *)text.data) + 1 == text.size;
    split_lines(file, (char *)text.data);
    buffer_free(&text);
    const char *section = "";
    for (int i = 0; i < file->line_count; i++)
        if (!parse_line(&file->arena, &file->lines[i], &section) && !file->malformed_line)
            file->malformed_line = i + 1;
    return is_text;
}

bool ini_file_parse(const char *path, const Buffer *saved, IniFile *file, Error *err)
{
    if (!ini_file_decode(saved, file))
        return error_set(err, ERR_MALFORMED, "%s is not a text file", path);
    return !file->malformed_line ||
           error_set(err, ERR_MALFORMED, "%s, line %d: expected [section] or key = value", path,
                     file->malformed_line);
}

/* ---- Changing ---- */

bool ini_line_sets(const IniLine *line, const char *section, const char *key)
{
    return line->key && strcasecmp(line->section, section) == 0 &&
           (!key || strcasecmp(line->key, key) == 0);
}

static void insert_value(IniFile *file, int index, const char *section, const char *key,
                         const char *value)
{
    bool quoted = strcmp(bare_value(&file->arena, value), value) != 0;
    Buffer text = {0};
    buffer_append(&text, key, strlen(key));
    buffer_append(&text, " = \"", quoted ? 4 : 3);
    for (const char *c = value; *c; c++) {
        if (quoted && *c == '"')
            write_u8(&text, '"');
        write_u8(&text, *c == '\n' || *c == '\r' ? ' ' : *c);
    }
    if (quoted)
        write_u8(&text, '"');
    write_u8(&text, '\0');
    IniLine *line = insert_line(file, index, (const char *)text.data);
    line->section = arena_text(&file->arena, section);
    line->key = arena_text(&file->arena, key);
    line->value = arena_text(&file->arena, value);
    buffer_free(&text);
}

static int place_for_new_key(IniFile *file, const char *section)
{
    for (int i = file->line_count; i > 0; i--)
        if (ini_line_sets(&file->lines[i - 1], section, NULL))
            return i;
    if (!*section)
        return 0;
    char heading[HEADING_SIZE];
    insert_line(file, file->line_count, "");
    insert_line(file, file->line_count, text_format(heading, sizeof heading, "[%s]", section));
    return file->line_count;
}

void ini_file_set(IniFile *file, const char *section, const char *key, const char *const *values,
                  int count)
{
    int place = -1;
    for (int i = file->line_count - 1; i >= 0; i--) {
        IniLine *line = &file->lines[i];
        if (ini_line_sets(line, section, key)) {
            memmove(line, line + 1, (--file->line_count - i) * sizeof *line);
            place = i;
        }
    }
    if (place < 0 && count)
        place = place_for_new_key(file, section);
    for (int i = 0; i < count; i++)
        insert_value(file, place + i, section, key, values[i]);
}

void ini_file_encode(const IniFile *file, Buffer *out)
{
    for (int i = 0; i < file->line_count; i++) {
        buffer_append(out, file->lines[i].text, strlen(file->lines[i].text));
        write_u8(out, '\n');
    }
}

void ini_file_free(IniFile *file)
{
    free(file->lines);
    arena_free(&file->arena);
    *file = (IniFile){0};
}
