/* Not libxml2: its recovery drops a bare & from a name, and the attributes around a lost quote,
 * and shared workouts have both. */
#include "common/formats/tags.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define CDATA "<![CDATA["

enum { VALUE_MAX_BYTES = 4096 };

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == ':' || byte == '-' || byte == '.';
}

static const char *after_name(const char *at)
{
    while (is_in_name(*at))
        at++;
    return at;
}

static const char *after_blanks(const char *at)
{
    return at + strspn(at, BLANKS);
}

static bool starts_tag(const char *at)
{
    return at[0] == '<' &&
           (isalpha((unsigned char)at[1]) || at[1] == '/' || at[1] == '!' || at[1] == '?');
}

static bool ends_tag(const char *at)
{
    return at[0] == '>' || (at[0] == '/' && at[1] == '>');
}

static bool starts_attribute(const char *at)
{
    return isalpha((unsigned char)*at) && *after_blanks(after_name(at)) == '=';
}

/* The closing quote is the one that the tag goes on after. Where it is lost, the value ends before
 * the next attribute, or at a > that ends the line. */
static const char *end_of_quoted(const char *from, char quote)
{
    const char *at = from;
    for (; *at && at - from < VALUE_MAX_BYTES; at++) {
        const char *next = at + 1;
        if (*at == quote && (next = after_blanks(next), ends_tag(next) || starts_attribute(next)))
            break;
        if (ends_tag(at) &&
            (next += *at == '/', next += strspn(next, " \t"), *next == '\r' || *next == '\n'))
            break;
        if (*at == ' ' && starts_attribute(at + 1) && *after_blanks(strchr(at, '=') + 1) == quote &&
            !ends_tag(after_blanks(strchr(at, '=') + 1) + 1))
            break;
    }
    return at;
}

static const char *read_attribute(const char *at, Tag *tag)
{
    TextSlice name = {at, after_name(at) - at};
    const char *from = after_blanks(strchr(at, '=') + 1), *to = from;
    if (*from == '"' || *from == '\'')
        from++, to = end_of_quoted(from, from[-1]);
    else
        while (*to && !strchr(BLANKS "\"'<", *to) && !ends_tag(to))
            to++;
    if (tag->attribute_count < TAG_ATTRIBUTES_MAX) {
        tag->names[tag->attribute_count] = name;
        tag->values[tag->attribute_count++] = (TextSlice){from, to - from};
    }
    return to;
}

static const char *read_tag(const char *at, Tag *tag)
{
    tag->closes = *++at == '/';
    tag->attribute_count = 0;
    const char *name = at + tag->closes;
    at = after_name(name);
    const char *colon = memrchr(name, ':', at - name);
    name = colon ? colon + 1 : name;
    tag->name = (TextSlice){name, at - name};
    while (*at && !ends_tag(at) && !starts_tag(at))
        at = starts_attribute(at) ? read_attribute(at, tag)
             : is_in_name(*at)    ? after_name(at)
                                  : at + 1;
    tag->is_empty = *at == '/';
    return at + (ends_tag(at) ? 1 + tag->is_empty : 0);
}

static const char *after(const char *at, const char *ending)
{
    const char *found = strstr(at, ending);
    return found ? found + strlen(ending) : at + strlen(at);
}

static void move_to(TagScanner *scanner, const char *to)
{
    for (; scanner->at < to; scanner->at++)
        scanner->line += *scanner->at == '\n' || (*scanner->at == '\r' && scanner->at[1] != '\n');
}

bool tags_next(TagScanner *scanner, Tag *tag)
{
    for (const char *at = scanner->at; (at = strchr(at, '<'));) {
        if (!starts_tag(at)) {
            at++;
        } else if (at[1] == '!' || at[1] == '?') {
            at = after(at, text_starts_with(at, "<!--")  ? "-->"
                           : text_starts_with(at, CDATA) ? "]]>"
                                                         : ">");
        } else {
            move_to(scanner, at);
            tag->line = scanner->line;
            move_to(scanner, read_tag(at, tag));
            return true;
        }
    }
    return false;
}

static bool span_is(TextSlice span, const char *name)
{
    return span.size == strlen(name) && strncasecmp(span.at, name, span.size) == 0;
}

bool tag_is(const Tag *tag, const char *name)
{
    return span_is(tag->name, name);
}

/* Gives the bytes that the reference takes up, or 0 if this is a bare ampersand. */
static size_t read_reference(const char *at, uint32_t *code_point)
{
    static const struct {
        const char *name;
        char value;
    } names[] = {{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (text_starts_with(at, names[i].name)) {
            *code_point = (uint32_t)names[i].value;
            return strlen(names[i].name);
        }
    if (at[1] != '#')
        return 0;
    char *end;
    bool is_hex = at[2] == 'x';
    unsigned long number = strtoul(at + 2 + is_hex, &end, is_hex ? 16 : 10);
    *code_point = number > 0 && number <= 0x10FFFF ? (uint32_t)number : TEXT_REPLACEMENT;
    return *end == ';' ? (size_t)(end + 1 - at) : 0;
}

static void copy_text(TextSlice span, bool has_references, char *out, size_t size)
{
    char raw[VALUE_MAX_BYTES + TEXT_CODE_POINT_SIZE + 1];
    size_t length = 0;
    for (const char *at = span.at; at < span.at + span.size && length < VALUE_MAX_BYTES;) {
        uint32_t code_point;
        size_t used = *at == '&' && has_references ? read_reference(at, &code_point) : 0;
        if (used)
            length += text_encode(code_point, raw + length);
        else if (!strchr(BLANKS, *at))
            raw[length++] = *at;
        else if (length > 0 && raw[length - 1] != ' ')
            raw[length++] = ' ';
        at += used ? used : 1;
    }
    raw[length - (length > 0 && raw[length - 1] == ' ')] = '\0';
    text_copy_clean(out, size, raw);
}

bool tag_attribute(const Tag *tag, const char *name, char *out, size_t size)
{
    *out = '\0';
    for (int i = 0; i < tag->attribute_count && !*out; i++)
        if (span_is(tag->names[i], name))
            copy_text(tag->values[i], true, out, size);
    return *out;
}

void tags_text(const TagScanner *scanner, char *out, size_t size)
{
    const char *from = after_blanks(scanner->at), *to;
    bool is_cdata = text_starts_with(from, CDATA);
    from += is_cdata ? strlen(CDATA) : 0;
    for (to = from; *to && to - from < VALUE_MAX_BYTES; to++)
        if (is_cdata ? text_starts_with(to, "]]>") : starts_tag(to))
            break;
    copy_text((TextSlice){from, to - from}, !is_cdata, out, size);
}
