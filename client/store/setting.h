/* One setting, between a member of a struct and the text that a person may have typed. */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

enum { SETTING_WORD_SIZE = 32, SETTING_VALUES_MAX = 8 };

typedef enum {
    SETTING_NUMBER, /* double */
    SETTING_COUNT,  /* int */
    SETTING_SWITCH, /* bool */
    SETTING_CHOICE, /* an int or enum: an index into `words` */
    SETTING_COLOUR, /* uint32_t */
    SETTING_TEXT,
    SETTING_LIST, /* up to `max` texts of `size` bytes; its key is repeated */
} SettingKind;

typedef struct {
    const char *section, *key;
    SettingKind kind;
    size_t offset, size;
    double min, max;
    const char *unit;         /* people may write it after the number; may be NULL */
    const char *const *words; /* ends with NULL */
    size_t count_offset;      /* of the int that counts a list */
} Setting;

typedef struct {
    const char *texts[SETTING_VALUES_MAX];
    int count;
    char word[SETTING_WORD_SIZE];
} SettingValues;

/* Sets the member of `settings`, or adds to it if it is a list. */
bool setting_read(const Setting *setting, const char *text, void *settings, Error *err);
/* The texts point into `settings` and `out`. */
void setting_show(const Setting *setting, const void *settings, SettingValues *out);
void setting_copy(const Setting *setting, void *to, const void *from);
/* "72.5", "72,5" and "72.5 kg". */
bool setting_parse_number(const char *text, const char *unit, double *out);
