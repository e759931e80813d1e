/* Names in many scripts, shaped with the machine's real fonts. */
#include "client/render/overlay.h"

#include "client/toolkit/words.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/unit.h"

#define LETTERING ((Lettering){FONT_BOLD, 28})

static int open_overlay(void **state)
{
    *state = overlay_create(NULL);
    return *state ? 0 : -1;
}

static int close_overlay(void **state)
{
    overlay_destroy(*state);
    return 0;
}

static const ShapedLine *shape(void **state, const char *text)
{
    return shaper_shape(((Overlay *)*state)->shaper, LETTERING,
                        (TextSpan){text, .end = strlen(text)});
}

/* The text's characters in the order in which they stand on the screen. */
static const char *from_the_left(void **state, const char *text)
{
    static char seen[WORDS_SIZE];
    const ShapedLine *line = shape(state, text);
    seen[0] = '\0';
    for (int x_px = 0; x_px < line->width_px; x_px++)
        for (const Cluster *at = line->clusters; at < line->clusters + line->cluster_count; at++)
            if (at->left_px == x_px)
                strncat(seen, text + at->start, at->end - at->start);
    return seen;
}

static void arabic_letters_join_and_run_from_the_right(void **state)
{
    GlyphId alone = shape(state, "ب")->glyphs[0].id;
    const ShapedLine *line = shape(state, "ببب");
    assert_true(line->right_to_left);
    assert_int_equal(line->glyph_count, 3);
    for (int i = 0; i < 3; i++) {
        assert_int_not_equal(line->glyphs[i].id.index, alone.index);
        assert_int_not_equal(line->glyphs[i].id.index, line->glyphs[(i + 1) % 3].id.index);
    }
    assert_string_equal(from_the_left(state, "عمر"), "رمع");
}

static void a_word_keeps_to_one_face_when_the_first_lacks_a_letter(void **state)
{
    const ShapedLine *line = shape(state, "بہرام\u08A0");
    for (int i = 0; i < line->glyph_count; i++)
        assert_int_equal(line->glyphs[i].id.face, line->glyphs[0].id.face);
}

static void mixed_directions_each_keep_their_own(void **state)
{
    assert_string_equal(from_the_left(state, "Dana אבג Levi"), "Dana גבא Levi");
    assert_string_equal(from_the_left(state, "אבג Levi 12 דה"), "הד Levi 12 גבא");
    GlyphId opening = shape(state, "(")->glyphs[0].id;
    assert_int_equal(shape(state, "אב (ג)")->glyphs[0].id.index, opening.index);
}

static void an_isolated_name_leaves_its_line_in_order(void **state)
{
    char text[WORDS_SIZE];
    text_format(text, sizeof text, ISOLATED " - 75 kg", "אבג");
    char seen[WORDS_SIZE];
    words_without_isolates(seen, sizeof seen, from_the_left(state, text));
    assert_string_equal(seen, "גבא - 75 kg");
}

static void a_later_line_and_an_ellipsis_follow_their_paragraph(void **state)
{
    const char *text = "אבג Levi!";
    Shaper *shaper = ((Overlay *)*state)->shaper;
    const ShapedLine *line =
        shaper_shape(shaper, LETTERING, (TextSpan){text, strlen("אבג "), strlen(text)});
    assert_int_equal(line->cluster_count, 5);
    assert_int_equal(line->clusters[4].left_px, 0);
    line = shaper_shape(shaper, LETTERING, (TextSpan){text, 0, strlen("אב"), .ellipsis = true});
    assert_int_equal(line->cluster_count, 3);
    assert_int_equal(line->clusters[2].left_px, 0);
}

static void devanagari_moves_its_vowels_and_joins_its_consonants(void **state)
{
    GlyphId ka = shape(state, "क")->glyphs[0].id;
    const ShapedLine *line = shape(state, "कि");
    assert_int_equal(line->glyph_count, 2);
    assert_int_equal(line->glyphs[1].id.index, ka.index);
    assert_int_equal(shaped_line_fit(line, line->width_px - 1), 0);
    assert_int_equal(shape(state, "क्ष")->glyph_count, 1);
}

static void no_name_has_a_missing_glyph(void **state)
{
    const char *names[] = {"محمد",    "ٹیپو", "שָׂרָה",  "प्रिया", "সৌরভ",     "ਗੁਰਪ੍ਰੀਤ", "કિરણ",
                           "கார்த்திக்", "శ్రీను", "ಲಕ್ಷ್ಮಿ", "കൃഷ്ണ",   "ශ්\u200Dරී", "สมชาย",  "Nguyễn"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const ShapedLine *line = shape(state, names[i]);
        assert_true(line->glyph_count > 0);
        for (int glyph = 0; glyph < line->glyph_count; glyph++)
            assert_int_not_equal(line->glyphs[glyph].id.index, 0);
    }
}

static void latin_text_is_drawn_as_it_was_typed(void **state)
{
    const char *text = "3x10->fi AV";
    for (int i = 0; text[i]; i++) {
        GlyphId alone = shape(state, (char[]){text[i], 0})->glyphs[0].id;
        assert_int_equal(shape(state, text)->glyphs[i].id.index, alone.index);
    }
}

static void the_caret_follows_what_was_just_typed(void **state)
{
    const ShapedLine *line = shape(state, "אב");
    assert_int_equal(shaped_line_caret_px(line, 0), line->width_px);
    assert_int_equal(shaped_line_caret_px(line, strlen("אב")), 0);
    int latin_px = shape(state, "Al ")->width_px;
    assert_int_equal(shaped_line_caret_px(shape(state, "Al אב"), strlen("Al אב")), latin_px);
    assert_int_equal(shaped_line_caret_px(shape(state, ""), 0), 0);
}

static void a_full_cache_never_gives_another_text(void **state)
{
    char text[WORDS_SIZE];
    for (int i = 0; i < 6000; i++) {
        text_format(text, sizeof text, "%d", i % 3000);
        assert_int_equal(shape(state, text)->glyph_count, strlen(text));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arabic_letters_join_and_run_from_the_right),
        cmocka_unit_test(a_word_keeps_to_one_face_when_the_first_lacks_a_letter),
        cmocka_unit_test(mixed_directions_each_keep_their_own),
        cmocka_unit_test(an_isolated_name_leaves_its_line_in_order),
        cmocka_unit_test(a_later_line_and_an_ellipsis_follow_their_paragraph),
        cmocka_unit_test(devanagari_moves_its_vowels_and_joins_its_consonants),
        cmocka_unit_test(no_name_has_a_missing_glyph),
        cmocka_unit_test(latin_text_is_drawn_as_it_was_typed),
        cmocka_unit_test(the_caret_follows_what_was_just_typed),
        cmocka_unit_test(a_full_cache_never_gives_another_text),
    };
    return cmocka_run_group_tests(tests, open_overlay, close_overlay);
}
