/* What could be read two ways is refused rather than guessed at. */
#include "client/store/setting.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

/* Off, then on; the first two are the ones written. */
static const char *const switch_words[] = {"no",   "yes", "off", "on", "false",
                                           "true", "0",   "1",   NULL};

/* A comma before three digits may part thousands. */
bool setting_parse_number(const char *text, const char *unit, double *out)
{
    char digits[SETTING_WORD_SIZE];
    size_t length = strlen(text), unit_length = unit ? strlen(unit) : 0;
    if (length >= sizeof digits)
        return false;
    text_copy(digits, sizeof digits, text);
    if (unit && length > unit_length && strcasecmp(text + length - unit_length, unit) == 0)
        digits[length - unit_length] = '\0';
    char *comma = strchr(digits, ',');
    if (comma && strspn(comma + 1, "0123456789") != 3)
        *comma = '.';
    return text_to_number(digits, out);
}

/* Nobody writes a count with three decimals: 1.000 is a thousand. */
static bool is_plainly_whole(const char *text, double number)
{
    const char *point = strchr(text, '.');
    return number == floor(number) && !(point && strspn(point + 1, "0123456789") == 3);
}

static bool read_number(const Setting *setting, const char *text, void *target, Error *err)
{
    double number;
    bool whole = setting->kind == SETTING_COUNT;
    if (!setting_parse_number(text, setting->unit, &number) || number < setting->min ||
        number > setting->max || (whole && !is_plainly_whole(text, number)))
        return error_set(err, ERR_RANGE, "%s must be a %snumber from %g to %g, not \"%s\"",
                         setting->key, whole ? "whole " : "", setting->min, setting->max, text);
    if (whole)
        *(int *)target = (int)number;
    else
        *(double *)target = number;
    return true;
}

static int find_word(const char *const *words, const char *text)
{
    for (int i = 0; words[i]; i++)
        if (strcasecmp(words[i], text) == 0)
            return i;
    return -1;
}

static bool read_switch(const Setting *setting, const char *text, bool *target, Error *err)
{
    int index = find_word(switch_words, text);
    *target = index % 2 == 1;
    return index >= 0 ||
           error_set(err, ERR_RANGE, "%s must be yes or no, not \"%s\"", setting->key, text);
}

static bool read_choice(const Setting *setting, const char *text, int *target, Error *err)
{
    *target = find_word(setting->words, text);
    if (*target >= 0)
        return true;
    char list[ERROR_MESSAGE_SIZE] = "";
    for (int i = 0; setting->words[i]; i++)
        text_format(list + strlen(list), sizeof list - strlen(list), "%s%s",
                    i == 0                  ? ""
                    : setting->words[i + 1] ? ", "
                                            : " or ",
                    setting->words[i]);
    return error_set(err, ERR_RANGE, "%s must be %s, not \"%s\"", setting->key, list, text);
}

static bool read_colour(const Setting *setting, const char *text, uint32_t *target, Error *err)
{
    uint8_t rgb[3];
    if (!text_to_bytes(text + (text[0] == '#'), rgb, sizeof rgb))
        return error_set(err, ERR_RANGE, "%s must be a colour such as f76b15, not \"%s\"",
                         setting->key, text);
    *target = (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
    return true;
}

static bool read_text(const Setting *setting, const char *text, char *target, Error *err)
{
    if (strlen(text) >= setting->size)
        return error_set(err, ERR_RANGE, "%s is longer than %zu bytes", setting->key,
                         setting->size - 1);
    text_copy(target, setting->size, text);
    return true;
}

static bool read_item(const Setting *setting, const char *text, char *settings, Error *err)
{
    int *count = (void *)(settings + setting->count_offset);
    if (*count >= setting->max)
        return error_set(err, ERR_RANGE, "there may be at most %g %s lines", setting->max,
                         setting->key);
    return read_text(setting, text, settings + setting->offset + (*count)++ * setting->size, err);
}

bool setting_read(const Setting *setting, const char *text, void *settings, Error *err)
{
    void *target = (char *)settings + setting->offset;
    switch (setting->kind) {
    case SETTING_SWITCH:
        return read_switch(setting, text, target, err);
    case SETTING_CHOICE:
        return read_choice(setting, text, target, err);
    case SETTING_COLOUR:
        return read_colour(setting, text, target, err);
    case SETTING_TEXT:
        return read_text(setting, text, target, err);
    case SETTING_LIST:
        return read_item(setting, text, settings, err);
    default:
        return read_number(setting, text, target, err);
    }
}

static const char *word_at(const char *const *words, int index)
{
    for (int i = 0; words[i]; i++)
        if (i == index)
            return words[i];
    return "?";
}

static const char *show_one(const Setting *setting, const void *value, char word[SETTING_WORD_SIZE])
{
    switch (setting->kind) {
    case SETTING_NUMBER:
        return text_format(word, SETTING_WORD_SIZE, "%g", *(const double *)value);
    case SETTING_COUNT:
        return text_format(word, SETTING_WORD_SIZE, "%d", *(const int *)value);
    case SETTING_SWITCH:
        return switch_words[*(const bool *)value];
    case SETTING_CHOICE:
        return word_at(setting->words, *(const int *)value);
    case SETTING_COLOUR:
        return text_format(word, SETTING_WORD_SIZE, "%06x", *(const uint32_t *)value);
    default:
        return value;
    }
}

void setting_show(const Setting *setting, const void *settings, SettingValues *out)
{
    const char *bytes = settings;
    out->count = setting->kind == SETTING_LIST
                     ? *(const int *)(const void *)(bytes + setting->count_offset)
                     : 1;
    for (int i = 0; i < out->count; i++)
        out->texts[i] = show_one(setting, bytes + setting->offset + i * setting->size, out->word);
}

void setting_copy(const Setting *setting, void *to, const void *from)
{
    size_t size = setting->size;
    if (setting->kind == SETTING_LIST) {
        size *= (size_t)setting->max;
        memcpy((char *)to + setting->count_offset, (const char *)from + setting->count_offset,
               sizeof(int));
    }
    memcpy((char *)to + setting->offset, (const char *)from + setting->offset, size);
}
