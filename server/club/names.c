#include "server/club/names.h"

#include "common/base/text.h"

#include <locale.h>
#include <wctype.h>

static bool is_blank(uint32_t code_point)
{
    return code_point == ' ' || code_point == 0xA0 || code_point == 0x3000 ||
           (code_point >= 0x2000 && code_point <= 0x200A) || code_point == 0x202F;
}

static bool is_invisible(uint32_t code_point)
{
    return code_point == 0xAD || (code_point >= 0x200B && code_point <= 0x200D) ||
           (code_point >= 0x2060 && code_point <= 0x2064) ||
           (code_point >= 0xFE00 && code_point <= 0xFE0F);
}

/* The next character, with a run of blanks as one and none at the end. */
static uint32_t next_character(const char **cursor)
{
    uint32_t code_point = text_next(cursor);
    if (!is_blank(code_point))
        return code_point;
    for (const char *ahead = *cursor; is_blank(text_next(&ahead));)
        *cursor = ahead;
    return **cursor ? ' ' : 0;
}

bool name_tidy(char *out, size_t length_max, const char *typed, const char *what, Error *err)
{
    if (!text_is_clean(typed))
        return error_set(err, ERR_MALFORMED, "%s must be UTF-8 text with no control characters",
                         what);
    size_t size = 0, length = 0;
    bool visible = false;
    for (uint32_t code_point; (code_point = next_character(&typed));) {
        if (code_point == ' ' && size == 0)
            continue;
        if (++length > length_max)
            return error_set(err, ERR_RANGE, "%s may have at most %zu characters", what,
                             length_max);
        visible |= code_point != ' ' && !is_invisible(code_point);
        size += text_encode(code_point, out + size);
    }
    out[size] = '\0';
    return visible || error_set(err, ERR_RANGE, "%s must not be empty", what);
}

char *name_key(char out[NAME_KEY_SIZE], const char *name)
{
    /* Part of glibc itself, and the same whatever the owner's language. */
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    size_t size = 0;
    for (uint32_t code_point;
         size + TEXT_CODE_POINT_SIZE < NAME_KEY_SIZE && (code_point = next_character(&name));) {
        if (is_invisible(code_point) || (code_point == ' ' && (size == 0 || out[size - 1] == ' ')))
            continue;
        code_point =
            unicode ? towlower_l(towupper_l(code_point, unicode), unicode) : towlower(code_point);
        size += text_encode(code_point, out + size);
    }
    out[size - (size > 0 && out[size - 1] == ' ')] = '\0';
    if (unicode)
        freelocale(unicode);
    return out;
}
