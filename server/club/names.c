#include "server/club/names.h"

#include "common/base/text.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* Far more than any name, so that folding a long text costs no more. */
enum { TYPED_SIZE = 2048 };

#define EXACT_MARK "\x01" /* no name has it */

/* Fillers and empty signs are drawn as blanks, whatever Unicode calls them. */
static bool is_blank(uint32_t code_point)
{
    return utf8proc_category((int32_t)code_point) == UTF8PROC_CATEGORY_ZS || code_point == 0x115F ||
           code_point == 0x1160 || code_point == 0x3164 || code_point == 0xFFA0 ||
           code_point == 0x2800 || code_point == 0xFFFC || code_point == 0x1D159;
}

/* A run of blanks becomes one, and those at the ends go. */
static void squeeze_blanks(char *out, size_t size, const char *text)
{
    size_t used = 0;
    bool owes_blank = false;
    for (uint32_t code_point;
         used + TEXT_CODE_POINT_SIZE + 1 < size && (code_point = text_next(&text));) {
        if (is_blank(code_point)) {
            owes_blank = used > 0;
            continue;
        }
        if (owes_blank)
            out[used++] = ' ';
        owes_blank = false;
        used += text_encode(code_point, out + used);
    }
    out[used] = '\0';
}

/* By way of the capital, so that a dotless i is an i, as it is in capitals. */
static void lower_case(char *out, size_t size, const char *text)
{
    size_t used = 0;
    for (uint32_t code_point;
         used + TEXT_CODE_POINT_SIZE < size && (code_point = text_next(&text));)
        used += text_encode(utf8proc_tolower(utf8proc_toupper((int32_t)code_point)), out + used);
    out[used] = '\0';
}

static void normalise(char *out, size_t size, const char *text,
                      utf8proc_uint8_t *(*form)(const utf8proc_uint8_t *))
{
    char squeezed[TYPED_SIZE];
    squeeze_blanks(squeezed, sizeof squeezed, text);
    char *normal = (char *)form((const utf8proc_uint8_t *)squeezed);
    squeeze_blanks(out, size, normal ? normal : "");
    free(normal);
}

NameKey name_key(const char *name)
{
    NameKey key = {.exact = EXACT_MARK};
    char composed[TYPED_SIZE], lower[TYPED_SIZE];
    normalise(composed, sizeof composed, name, utf8proc_NFC);
    lower_case(lower, sizeof lower, composed);
    normalise(key.folded, sizeof key.folded, lower, utf8proc_NFKC_Casefold);
    char *exact = key.exact + strlen(EXACT_MARK);
    lower_case(exact, sizeof key.exact - strlen(EXACT_MARK), name + strspn(name, " "));
    for (char *end = strchr(exact, '\0'); end > exact && end[-1] == ' ';)
        *--end = '\0';
    return key;
}

/* Marks alone, with nothing to sit on, do not count. */
static bool is_visible(const char *name)
{
    NameKey key = name_key(name);
    const char *cursor = key.folded;
    for (uint32_t code_point; (code_point = text_next(&cursor));)
        if (code_point != ' ' && utf8proc_charwidth((int32_t)code_point) > 0)
            return true;
    return false;
}

bool name_tidy(char *out, size_t length_max, const char *typed, const char *what, Error *err)
{
    char tidy[TYPED_SIZE];
    if (!text_is_clean(typed))
        return error_set(err, ERR_MALFORMED, "%s must be UTF-8 text with no control characters",
                         what);
    normalise(tidy, sizeof tidy, typed, utf8proc_NFC);
    if (text_length(tidy) > length_max)
        return error_set(err, ERR_RANGE, "%s may have at most %zu characters", what, length_max);
    text_copy(out, TEXT_CODE_POINT_SIZE * length_max + 1, tidy);
    return is_visible(tidy) || error_set(err, ERR_RANGE, "%s must not be empty", what);
}

const char *name_unicode_version(void)
{
    return utf8proc_unicode_version();
}
