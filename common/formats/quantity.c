#include "common/formats/quantity.h"

#include "common/base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { SPELLINGS_MAX = 12, NUMBER_SIZE = 32 };

static const struct {
    Quantity quantity;
    Unit part;                            /* what a second number counts, as in 5 ft 10 */
    double scale;                         /* to the base unit */
    const char *spellings[SPELLINGS_MAX]; /* the first is its symbol */
} UNITS[UNIT_COUNT] = {
    [UNIT_NONE] = {QUANTITY_COUNT, UNIT_NONE, 1, {""}},
    [UNIT_KG] = {QUANTITY_MASS,
                 UNIT_NONE,
                 1,
                 {"kg", "kgs", "kilo", "kilos", "kilogram", "kilograms", "kilogrammes"}},
    [UNIT_LB] = {QUANTITY_MASS, UNIT_NONE, 0.45359237, {"lb", "lbs", "pound", "pounds"}},
    [UNIT_STONE] = {QUANTITY_MASS,
                    UNIT_LB,
                    14 * 0.45359237,
                    {"st", "stone", "stones", "stlb", "stlbs"}},
    [UNIT_CM] = {QUANTITY_LENGTH, UNIT_NONE, 1, {"cm", "cms", "centimetres", "centimeters"}},
    [UNIT_M] = {QUANTITY_LENGTH, UNIT_CM, 100, {"m", "metre", "metres", "meter", "meters"}},
    [UNIT_INCH] = {QUANTITY_LENGTH,
                   UNIT_NONE,
                   2.54,
                   {"in", "ins", "inch", "inches", "\"", "''", "”", "″"}},
    [UNIT_FOOT] = {QUANTITY_LENGTH,
                   UNIT_INCH,
                   12 * 2.54,
                   {"ft", "foot", "feet", "ftin", "feetinches", "'", "’", "′"}},
    [UNIT_W] = {QUANTITY_POWER, UNIT_NONE, 1, {"W", "watt", "watts"}},
};

Unit quantity_base_unit(Quantity quantity)
{
    return quantity == QUANTITY_MASS ? UNIT_KG : quantity == QUANTITY_LENGTH ? UNIT_CM : UNIT_W;
}

const char *unit_symbol(Unit unit)
{
    return UNITS[unit].spellings[0];
}

Unit unit_find(Quantity quantity, const char *word, size_t size)
{
    for (Unit unit = UNIT_KG; unit < UNIT_COUNT; unit++)
        for (const char *const *spelling = UNITS[unit].spellings;
             UNITS[unit].quantity == quantity && *spelling; spelling++)
            if (strncasecmp(*spelling, word, size) == 0 && strlen(*spelling) == size)
                return unit;
    return UNIT_NONE;
}

/* A number with a decimal point or comma, and the unit after it if there is one. */
static bool read_term(const char **cursor, Quantity quantity, double *number, Unit *unit)
{
    char digits[NUMBER_SIZE];
    size_t size = strspn(*cursor, "0123456789.,eE+-");
    if (size >= sizeof digits)
        return false;
    char *comma = strchr(text_copy(digits, size + 1, *cursor), ',');
    if (comma)
        *comma = '.';
    const char *word = *cursor + size + strspn(*cursor + size, " ");
    size = strcspn(word, "0123456789 .");
    *cursor = word + size + (size && word[size] == '.');
    *cursor += strspn(*cursor, " ");
    *unit = size ? unit_find(quantity, word, size) : UNIT_NONE;
    return text_to_number(digits, number) && (*unit || !size);
}

bool quantity_read(const char *text, Quantity quantity, Unit assumed, Amount *out, Error *err)
{
    double whole = 0, part = 0;
    Unit unit = UNIT_NONE, part_unit = UNIT_NONE;
    bool ok = read_term(&text, quantity, &whole, &unit) && whole > 0;
    Unit smaller = UNITS[unit].part;
    if (ok && *text)
        ok = smaller && read_term(&text, quantity, &part, &part_unit) && !*text && part >= 0 &&
             (!part_unit || part_unit == smaller) && whole == floor(whole) &&
             part * UNITS[smaller].scale < UNITS[unit].scale;
    unit = unit ? unit : assumed;
    double value = whole * UNITS[unit].scale + part * UNITS[smaller].scale;
    if (!ok || !isfinite(value))
        return error_set(err, ERR_MALFORMED, "is not a number of %s",
                         unit_symbol(assumed ? assumed : quantity_base_unit(quantity)));
    /* People write 5 ft 10 in as 5.10. */
    if ((unit == UNIT_FOOT || unit == UNIT_STONE) && whole != floor(whole))
        return error_set(err, ERR_MALFORMED, "can be read in two ways; write it like %s",
                         unit == UNIT_FOOT ? "5 ft 10 in" : "11 st 4 lb");
    *out = (Amount){value, unit};
    return true;
}

bool quantity_read_number(const char *text, double *out)
{
    char digits[64];
    /* A word processor turns quotes into these, which then stand inside the value. */
    if (text_starts_with(text, "“") || text_starts_with(text, "”"))
        text += strlen("“");
    char *comma = strchr(text_copy(digits, sizeof digits, text), ',');
    char *quote = strstr(digits, "”");
    if (quote && !quote[strlen("”")])
        *quote = '\0';
    if (comma)
        *comma = '.';
    return strlen(text) < sizeof digits && text_to_number(digits, out);
}
