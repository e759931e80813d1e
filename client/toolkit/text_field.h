/* One line of text being typed: always clean UTF-8, edited a whole character at a time. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { TEXT_FIELD_SIZE = 4096 };

typedef struct {
    char text[TEXT_FIELD_SIZE];
    size_t caret;  /* in bytes */
    bool selected; /* all of it: the next edit replaces the text */
} TextField;

typedef enum {
    EDIT_BACK,
    EDIT_FORWARD,
    EDIT_HOME,
    EDIT_END,
    EDIT_BACKSPACE,
    EDIT_DELETE,
    EDIT_SELECT_ALL,
} TextEdit;

void text_field_set(TextField *field, const char *text);
/* Leaves out line breaks and other control characters, and what no longer fits. */
void text_field_insert(TextField *field, const char *text);
void text_field_edit(TextField *field, TextEdit edit);
/* Copies the text without the blanks around it, which pasting tends to bring. Returns `out`. */
char *text_field_trimmed(const TextField *field, char out[TEXT_FIELD_SIZE]);
