/* Typing, pasting and erasing in a text field. */
#include "client/toolkit/text_field.h"

#include "common/base/text.h"
#include "tests/support/unit.h"

static void editing_moves_by_whole_characters(void **state)
{
    TextField field;
    text_field_set(&field, "Zoë山田");
    text_field_edit(&field, EDIT_BACKSPACE);
    assert_string_equal(field.text, "Zoë山");
    text_field_edit(&field, EDIT_BACK);
    text_field_edit(&field, EDIT_BACK);
    text_field_edit(&field, EDIT_DELETE);
    text_field_insert(&field, "Ж");
    text_field_edit(&field, EDIT_FORWARD);
    text_field_insert(&field, "!");
    assert_string_equal(field.text, "ZoЖ山!");
}

static void a_vowel_sign_stays_with_its_letter_until_backspace(void **state)
{
    TextField field;
    text_field_set(&field, "किरी");
    text_field_edit(&field, EDIT_BACK);
    assert_int_equal(field.caret, strlen("कि"));
    text_field_edit(&field, EDIT_DELETE);
    assert_string_equal(field.text, "कि");
    text_field_edit(&field, EDIT_BACKSPACE);
    assert_string_equal(field.text, "क");
}

static void nothing_happens_beyond_either_end(void **state)
{
    TextField field;
    text_field_set(&field, "é");
    text_field_edit(&field, EDIT_FORWARD);
    text_field_edit(&field, EDIT_DELETE);
    assert_int_equal(field.caret, 2);
    text_field_edit(&field, EDIT_HOME);
    text_field_edit(&field, EDIT_BACK);
    text_field_edit(&field, EDIT_BACKSPACE);
    assert_int_equal(field.caret, 0);
    assert_string_equal(field.text, "é");
}

static void typing_replaces_a_selection_and_an_arrow_keeps_it(void **state)
{
    TextField field;
    text_field_set(&field, "75");
    text_field_edit(&field, EDIT_SELECT_ALL);
    text_field_insert(&field, "68");
    assert_string_equal(field.text, "68");
    text_field_edit(&field, EDIT_SELECT_ALL);
    text_field_edit(&field, EDIT_FORWARD);
    text_field_insert(&field, ".5");
    assert_string_equal(field.text, "68.5");
}

static void pasting_nothing_keeps_the_selected_text(void **state)
{
    TextField field;
    text_field_set(&field, "Ada");
    text_field_edit(&field, EDIT_SELECT_ALL);
    text_field_insert(&field, "\n");
    assert_string_equal(field.text, "Ada");
}

static void an_invite_pasted_from_a_mail_is_the_bare_link(void **state)
{
    TextField field;
    char link[TEXT_FIELD_SIZE];
    text_field_set(&field, "  paceline://club.example/\r\n?invite=abc \t\n");
    assert_string_equal(text_field_trimmed(&field, link), "paceline://club.example/?invite=abc");
}

static void a_full_field_never_holds_half_a_character(void **state)
{
    TextField field = {0};
    text_field_insert(&field, "x");
    for (int i = 0; i < TEXT_FIELD_SIZE; i++)
        text_field_insert(&field, "山");
    assert_between(strlen(field.text), TEXT_FIELD_SIZE - 3, TEXT_FIELD_SIZE - 1);
    assert_true(text_is_utf8(field.text, strlen(field.text)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(editing_moves_by_whole_characters),
        cmocka_unit_test(a_vowel_sign_stays_with_its_letter_until_backspace),
        cmocka_unit_test(nothing_happens_beyond_either_end),
        cmocka_unit_test(typing_replaces_a_selection_and_an_arrow_keeps_it),
        cmocka_unit_test(pasting_nothing_keeps_the_selected_text),
        cmocka_unit_test(an_invite_pasted_from_a_mail_is_the_bare_link),
        cmocka_unit_test(a_full_field_never_holds_half_a_character),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
