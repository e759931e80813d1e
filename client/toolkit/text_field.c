/* Editing a line of UTF-8 in place. */
#include "client/toolkit/text_field.h"

#include "common/base/text.h"

#include <string.h>
#include <utf8proc.h>

/* The end of what a reader takes for one character, accents and vowel signs included. */
static size_t step_on(const TextField *field, size_t from)
{
    const char *cursor = field->text + from, *end = cursor;
    utf8proc_int32_t state = 0;
    for (uint32_t last = 0, next; (next = text_next(&cursor)); last = next, end = cursor)
        if (last && utf8proc_grapheme_break_stateful((int32_t)last, (int32_t)next, &state))
            break;
    return end - field->text;
}

static size_t step_back(const TextField *field)
{
    size_t at = 0;
    for (size_t next; (next = step_on(field, at)) < field->caret;)
        at = next;
    return at;
}

/* Backspace takes back one keystroke, so that a wrong vowel sign does not cost its letter. */
static size_t last_code_point(const TextField *field)
{
    size_t at = field->caret;
    while (at > 0 && (field->text[--at] & 0xC0) == 0x80)
        continue;
    return at;
}

static void erase(TextField *field, size_t from, size_t to)
{
    if (field->selected) {
        from = 0;
        to = strlen(field->text);
    }
    memmove(field->text + from, field->text + to, strlen(field->text + to) + 1);
    field->caret = from;
    field->selected = false;
}

void text_field_set(TextField *field, const char *text)
{
    *field = (TextField){0};
    text_field_insert(field, text);
}

void text_field_insert(TextField *field, const char *text)
{
    for (uint32_t code_point; (code_point = text_next(&text));) {
        char bytes[TEXT_CODE_POINT_SIZE + 1] = "";
        size_t size = text_encode(code_point, bytes);
        if (!text_is_clean(bytes))
            continue;
        erase(field, field->caret, field->caret);
        if (strlen(field->text) + size >= sizeof field->text)
            return;
        char *at = field->text + field->caret;
        memmove(at + size, at, strlen(at) + 1);
        memcpy(at, bytes, size);
        field->caret += size;
    }
}

void text_field_edit(TextField *field, TextEdit edit)
{
    size_t end = strlen(field->text);
    switch (edit) {
    case EDIT_BACK:
        field->caret = field->selected ? 0 : step_back(field);
        break;
    case EDIT_FORWARD:
        field->caret = step_on(field, field->caret);
        break;
    case EDIT_HOME:
        field->caret = 0;
        break;
    case EDIT_END:
    case EDIT_SELECT_ALL:
        field->caret = end;
        break;
    case EDIT_BACKSPACE:
        erase(field, last_code_point(field), field->caret);
        break;
    case EDIT_DELETE:
        erase(field, field->caret, step_on(field, field->caret));
        break;
    }
    field->selected = edit == EDIT_SELECT_ALL && end > 0;
}

char *text_field_trimmed(const TextField *field, char out[TEXT_FIELD_SIZE])
{
    text_copy(out, TEXT_FIELD_SIZE, field->text + strspn(field->text, " "));
    for (size_t end = strlen(out); end > 0 && out[end - 1] == ' '; end--)
        out[end - 1] = '\0';
    return out;
}
