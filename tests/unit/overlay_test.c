/* Text and widgets as a draw list, with the machine's real fonts and no OpenGL. */
#include "client/toolkit/widgets.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "tests/support/unit.h"

#include <math.h>
#include <stdlib.h>

static const char *const long_names[] = {
    "Maximiliane Freifrau von Hohenzollern-Sig",
    "Αλέξανδρος Παπαδημητρακόπουλος",
    "Александра Константинопольская",
    "山田太郎山田太郎山田太郎山田太郎",
    "김민준김민준김민준김민준김민준",
    "عبد الرحمن بن محمد بن خلدون الحضرمي",
    "אברהם בן־ציון רבינוביץ Junior",
    "श्रीनिवास रामानुजन कृष्णमूर्ति अय्यंगार",
};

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

static float right_edge(const Overlay *overlay)
{
    float right_px = 0;
    for (size_t i = 0; i < overlay->vertex_count; i++)
        right_px = fmaxf(right_px, overlay->vertices[i].x);
    return right_px / overlay->scale;
}

static void long_names_stay_in_their_room_in_any_window(void **state)
{
    Overlay *overlay = *state;
    for (int height_px = 360; height_px <= 2160; height_px += 900) {
        for (size_t i = 0; i < COUNT_OF(long_names); i++) {
            TextStyle type = TEXT_BOLD(28, INK_TEXT, .max_width = 200);
            overlay_begin(overlay, height_px * 16 / 9, height_px);
            overlay_text(overlay, (Point){100, 100}, type, long_names[i]);
            assert_between(right_edge(overlay), 260, 302);
            assert_between(overlay_paragraph(overlay, (Point){100, 200}, type, 4, long_names[i]), 2,
                           4);
            assert_between(right_edge(overlay), 260, 302);
        }
    }
}

static FontImage draw_letter(Overlay *overlay, const char *letter)
{
    const ShapedLine *line = shaper_shape(overlay->shaper, (Lettering){FONT_BOLD, 32},
                                          (TextSpan){letter, .end = strlen(letter)});
    return fonts_draw(overlay->fonts, line->glyphs[0].id, 32);
}

static void every_alphabet_has_real_letters(void **state)
{
    const char *unassigned = "\u0378", *letters[] = {"Ω", "Ж", "山", "あ", "김"};
    FontImage missing = draw_letter(*state, unassigned);
    for (size_t i = 0; i < COUNT_OF(letters); i++) {
        FontImage image = draw_letter(*state, letters[i]);
        assert_between(image.height, 20, 34);
        assert_between(image.top + image.height, -1, 6); /* it stands on the baseline */
        assert_false(image.width == missing.width && image.height == missing.height);
        free(image.coverage);
    }
    free(missing.coverage);
}

static void a_changing_number_keeps_its_width(void **state)
{
    Overlay *overlay = *state;
    overlay_begin(overlay, 1280, 720);
    assert_near(overlay_text_width(overlay, TEXT_DIGITS(92, INK_TEXT), "111"),
                overlay_text_width(overlay, TEXT_DIGITS(92, INK_TEXT), "480"), 0);
}

static void text_returns_one_frame_after_resizing_fills_the_atlas(void **state)
{
    Overlay *overlay = *state;
    const size_t whole = 4 * 6;
    int height_px = 2000;
    do {
        height_px += 10;
        assert_true(height_px < 3900);
        overlay_begin(overlay, 2 * height_px, height_px);
        overlay_text(overlay, (Point){0, 100}, TEXT_BOLD(92, INK_TEXT), "W@M%");
    } while (overlay->vertex_count == whole);
    overlay_begin(overlay, 2 * height_px, height_px);
    overlay_text(overlay, (Point){0, 100}, TEXT_BOLD(92, INK_TEXT), "W@M%");
    assert_int_equal(overlay->vertex_count, whole);
}

typedef struct {
    TextField name;
    int laps, starts;
} TestForm;

static void run_form(Ui *ui, TestForm *form, UiInput input)
{
    ui_begin(ui, 1280, 720, input);
    ui_field(ui, (Box){0, 0, 600, 60}, (FieldStyle){.label = "Name"}, &form->name);
    form->laps += ui_stepper(ui, (Box){0, 100, 600, 60}, "Laps", "1");
    form->starts += ui_button(ui, (Box){0, 200, 600, 60}, "Start", NULL);
    ui_end(ui);
}

static void keys_reach_only_the_focused_widget(void **state)
{
    const UiInput inputs[] = {
        {.text = "Ada"},  {.key = KEY_RIGHT}, {.key = KEY_ENTER},
        {.key = KEY_TAB}, {.key = KEY_RIGHT}, {.text = "x"},
        {.key = KEY_UP},  {.key = KEY_UP},    {.key = KEY_ENTER},
    };
    Ui ui = {.overlay = *state};
    TestForm form = {0};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        run_form(&ui, &form, inputs[i]);
    assert_string_equal(form.name.text, "Ada");
    assert_int_equal(form.laps, 1);
    assert_int_equal(form.starts, 1);
}

static void the_mouse_needs_no_focus(void **state)
{
    Ui ui = {.overlay = *state, .pointer = {580, 130}};
    TestForm form = {0};
    run_form(&ui, &form, (UiInput){.click = true});
    ui.pointer = (Point){300, 230};
    run_form(&ui, &form, (UiInput){.click = true});
    assert_int_equal(form.laps, 1);
    assert_int_equal(form.starts, 1);
}

static void a_long_text_stays_inside_its_field(void **state)
{
    Ui ui = {.overlay = *state};
    TestForm form = {0};
    for (int i = 0; i < 50; i++)
        text_field_insert(&form.name, long_names[i % COUNT_OF(long_names)]);
    for (int i = 0; i < 40; i++) {
        run_form(&ui, &form, (UiInput){.key = i == 39 ? KEY_HOME : KEY_LEFT});
        assert_between(right_edge(ui.overlay), 600, 601);
    }
}

static void arrows_go_the_way_they_point_in_a_hebrew_name(void **state)
{
    Ui ui = {.overlay = *state};
    TestForm form = {0};
    const UiInput inputs[] = {
        {.text = "דה"}, {.key = KEY_RIGHT}, {.text = "נ"}, {.key = KEY_LEFT}, {.text = "!"}};
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        run_form(&ui, &form, inputs[i]);
    assert_string_equal(form.name.text, "דנה!");
}

static void a_title_has_no_isolate_marks(void **state)
{
    Ui ui = {0};
    char text[WORDS_SIZE];
    ui_caption(&ui, text_format(text, sizeof text, ISOLATED " and " ISOLATED, "דנה", "Ada"));
    assert_string_equal(ui.caption, "דנה and Ada");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_names_stay_in_their_room_in_any_window),
        cmocka_unit_test(every_alphabet_has_real_letters),
        cmocka_unit_test(a_changing_number_keeps_its_width),
        cmocka_unit_test(text_returns_one_frame_after_resizing_fills_the_atlas),
        cmocka_unit_test(keys_reach_only_the_focused_widget),
        cmocka_unit_test(the_mouse_needs_no_focus),
        cmocka_unit_test(a_long_text_stays_inside_its_field),
        cmocka_unit_test(arrows_go_the_way_they_point_in_a_hebrew_name),
        cmocka_unit_test(a_title_has_no_isolate_marks),
    };
    return cmocka_run_group_tests(tests, open_overlay, close_overlay);
}
