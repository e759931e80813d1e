/* Gestures, and the layouts for fingers, with no screen. */
#include "client/hud/layout.h"
#include "client/toolkit/button_bar.h"
#include "client/toolkit/page.h"

#include "common/base/memory.h"
#include "tests/support/unit.h"

#include <math.h>

#define SLOP 20.0F

/* In the desktop's units, with two pixels to each: phones with and without the browser's own bars,
 * and tablets, either way up. */
static const DisplaySize SCREENS[] = {{390, 844}, {390, 664},  {360, 640}, {844, 390},
                                      {844, 340}, {1180, 820}, {820, 1180}};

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

static void a_thumb_may_slip_but_a_drag_is_no_tap(void **state)
{
    Finger finger = {0};
    finger_press(&finger, (Point){100, 100}, 0);
    finger_move(&finger, (Point){110, 112}, SLOP);
    assert_near(finger_take_travel(&finger, 16), 0, 0);
    assert_true(finger_lift(&finger, (Point){110, 112}, SLOP));
    assert_false(finger_lift(&finger, (Point){110, 112}, SLOP));

    finger_press(&finger, (Point){100, 100}, 100);
    finger_move(&finger, (Point){100, 160}, SLOP);
    assert_near(finger_take_travel(&finger, 116), 60, 0);
    finger_move(&finger, (Point){100, 100}, SLOP);
    assert_false(finger_lift(&finger, (Point){100, 100}, SLOP));

    finger = (Finger){0};
    finger_press(&finger, (Point){5, 5}, 200);
    assert_false(finger_lift(&finger, (Point){-700, -1400}, SLOP));
}

/* Upwards at two units a millisecond, resting for `rest_ms` before it lifts. Returns the time. */
static int64_t flick(Finger *finger, int rest_ms)
{
    int64_t now_ms = 0;
    finger_press(finger, (Point){100, 900}, now_ms);
    while (now_ms < 160 + rest_ms) {
        now_ms += 16;
        finger_move(finger, (Point){100, 900 - 2 * fminf((float)now_ms, 160)}, SLOP);
        finger_take_travel(finger, now_ms);
    }
    finger_lift(finger, finger->at, SLOP);
    return now_ms;
}

static float coast(int rest_ms, int frame_ms)
{
    Finger finger = {0};
    float travel = 0;
    for (int64_t now_ms = flick(&finger, rest_ms); now_ms < 3000; now_ms += frame_ms)
        travel += finger_take_travel(&finger, now_ms);
    assert_near(finger.speed, 0, 0);
    return travel;
}

static void a_flick_coasts_as_far_at_any_frame_rate_and_is_caught_without_a_tap(void **state)
{
    assert_between(coast(0, 16), -650, -500);
    assert_near(coast(0, 100), coast(0, 16), 20);
    assert_near(coast(300, 16), 0, 0);

    Finger finger = {0};
    int64_t now_ms = flick(&finger, 0);
    finger_press(&finger, (Point){100, 500}, now_ms + 50);
    assert_false(finger_lift(&finger, (Point){100, 500}, SLOP));
    assert_near(finger_take_travel(&finger, now_ms + 100), 0, 0);
}

static void begin(Ui *ui, DisplaySize screen, UiInput input)
{
    ui->density = 2;
    ui->is_touched = true;
    ui->now_ms += 16;
    ui_begin(ui, 2 * screen.width, 2 * screen.height, input);
}

static Point middle_of(Box box)
{
    return (Point){box.x + box.width / 2, box.y + box.height / 2};
}

/* As many as any ride has. */
static const BarButton BUTTONS[] = {
    {KEY_DOWN, BUTTON_LEFT}, {KEY_UP, BUTTON_RIGHT},    {KEY_SPACE, BUTTON_RIGHT, true},
    {KEY_LEFT, BUTTON_LEFT}, {KEY_RIGHT, BUTTON_RIGHT}, {'n', BUTTON_BAR},
    {'r', BUTTON_BAR},       {'e', BUTTON_BAR},         {'c', BUTTON_BAR},
    {'p', BUTTON_KEPT},      {KEY_ENTER, BUTTON_KEPT},  {KEY_ESCAPE, BUTTON_KEPT, true},
    {'l', BUTTON_MORE},      {'h', BUTTON_MORE},        {KEY_F11, BUTTON_ICON},
};

static HudLayout begin_ride(Ui *ui, DisplaySize screen, UiInput input)
{
    begin(ui, screen, input);
    for (size_t i = 0; i < COUNT_OF(BUTTONS); i++)
        ui_offer(ui, BUTTONS[i], "");
    return hud_layout(ui, 100, hud_make_room_for_buttons(ui));
}

static void a_ride_has_room_for_fingers_for_its_panels_and_for_the_rider(void **state)
{
    for (size_t screen = 0; screen < COUNT_OF(SCREENS); screen++) {
        Ui ui = {.overlay = *state};
        HudLayout hud = begin_ride(&ui, SCREENS[screen], (UiInput){0});
        BarLayout bar = button_bar_layout(&ui);
        float width = ui.overlay->width, height = ui.overlay->height;
        Box intents = hud_intent_box(&ui, hud.effort);
        assert_between((intents.width / 4) * ui.overlay->scale / 2, 44, 999);
        assert_between((intents.height - HUD_SITUATION_HEIGHT) * ui.overlay->scale / 2, 43.99, 999);
        Box boxes[UI_BUTTONS_MAX] = {
            hud.head,
            {hud.power.x, hud.power.y, HUD_SIDE_WIDTH, HUD_POWER_HEIGHT},
            {hud.side.x, hud.side.y, hud.side.width, fminf(hud.side.height, 204)},
            hud.profile,
            hud.effort,
            intents,
            {0.43F * width, 0.42F * height, 0.14F * width, 0.22F * height}, /* the rider */
            bar.more};
        int count = 8;
        for (size_t i = 0; i < COUNT_OF(BUTTONS); i++)
            if (bar.boxes[i].width > 0 ||
                (BUTTONS[i].place != BUTTON_BAR && BUTTONS[i].place != BUTTON_MORE))
                boxes[count++] = bar.boxes[i];
        for (int i = 0; i < count; i++) {
            if (i >= 7) /* those before are only read */
                assert_between(fminf(boxes[i].width, boxes[i].height) * ui.overlay->scale / 2, 44,
                               999);
            assert_between(boxes[i].x, 0, width - boxes[i].width);
            assert_between(boxes[i].y, 0, height - boxes[i].height);
            for (int j = 0; j < i; j++)
                if (box_overlaps(boxes[i], boxes[j]))
                    fail_msg("on screen %zu, box %d overlaps box %d", screen, i, j);
        }
    }
}

static void every_key_is_in_the_bar_or_under_more(void **state)
{
    for (size_t screen = 0; screen < COUNT_OF(SCREENS); screen++) {
        Ui ui = {.overlay = *state};
        bool is_pressed[KEY_F11 + 1] = {0};
        for (int tap = 0; tap < 2 * 24 * 24; tap++) {
            int column = tap / 2 % 24, row = tap / 2 / 24;
            begin_ride(&ui, SCREENS[screen], (UiInput){.click = true});
            ui.pointer = (Point){ui.overlay->width * (column + 0.5F) / 24,
                                 ui.overlay->height - 30.0F * (row + 1)};
            (tap % 2 ? button_bar_run_more : button_bar_run)(&ui);
            is_pressed[ui.next.key] = true;
        }
        for (size_t i = 0; i < COUNT_OF(BUTTONS); i++)
            assert_true(is_pressed[BUTTONS[i].key]);
    }
}

static void a_held_button_acts_at_once_and_lets_go_when_the_finger_slides_off(void **state)
{
    Ui ui = {.overlay = *state};
    for (int i = 1; i <= 2; i++) {
        begin_ride(&ui, SCREENS[0], (UiInput){.press = true});
        ui.pointer = middle_of(button_bar_layout(&ui).boxes[i]);
        finger_press(&ui.finger, ui.pointer, ui.now_ms);
        button_bar_run(&ui);
        assert_int_equal(ui.next.key, BUTTONS[i].is_held ? BUTTONS[i].key : 0);
    }
    ui.held_key = KEY_SPACE;
    for (int slid = 70; slid <= 140; slid += 70) {
        assert_int_equal(ui.held_key, KEY_SPACE);
        finger_move(&ui.finger, (Point){ui.pointer.x, ui.pointer.y - (float)slid}, SLOP);
        begin_ride(&ui, SCREENS[0], (UiInput){0});
        button_bar_run(&ui);
    }
    assert_int_equal(ui.held_key, 0);
}

enum { ROW_COUNT = 30 };

/* Returns the row that is chosen, or -1. Nothing of any row may show outside the list. */
static int run_list(Ui *ui, DisplaySize screen, UiInput input)
{
    int chosen = -1;
    begin(ui, screen, input);
    Box body = page_begin(ui, "", NULL);
    page_scroll(ui, body, ROW_COUNT);
    size_t first_vertex = ui->overlay->vertex_count;
    for (int i = 0; i < ROW_COUNT; i++) {
        Box row = page_row(ui, body, i);
        assert_between(row.height * ui->overlay->scale / 2, 44, 99);
        chosen = ui_button(ui, row, "Row", "and more") ? i : chosen;
    }
    for (size_t i = first_vertex; i < ui->overlay->vertex_count; i++) {
        float y = ui->overlay->vertices[i].y / ui->overlay->scale;
        if (y > 0)
            assert_between(y, ui->list.y - 1, ui->list.y + ui->list.height + 1);
    }
    ui_end(ui);
    return chosen;
}

static int tap_after_drag(Ui *ui, DisplaySize screen, float down, float y)
{
    Point from = middle_of(ui->list);
    finger_press(&ui->finger, from, ui->now_ms);
    finger_move(&ui->finger, (Point){from.x, from.y + down}, SLOP);
    run_list(ui, screen, (UiInput){0});
    ui->finger = (Finger){0};
    ui->pointer = (Point){from.x, y};
    return run_list(ui, screen, (UiInput){.click = true});
}

static void a_list_follows_the_finger_to_its_ends_and_no_further(void **state)
{
    for (size_t i = 0; i < COUNT_OF(SCREENS); i++) {
        Ui ui = {.overlay = *state};
        run_list(&ui, SCREENS[i], (UiInput){0});
        Box body = page_body(&ui);
        float pitch = page_row(&ui, body, 1).y - page_row(&ui, body, 0).y;
        float top = ui.list.y, bottom = top + ui.list.height;
        assert_int_equal(tap_after_drag(&ui, SCREENS[i], -3.5F * pitch, top - 5), -1);
        assert_int_equal(tap_after_drag(&ui, SCREENS[i], 0, top + 5), 3);
        assert_int_equal(tap_after_drag(&ui, SCREENS[i], -9999, bottom - 5), ROW_COUNT - 1);
        assert_int_equal(tap_after_drag(&ui, SCREENS[i], 9999, top + 5), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thumb_may_slip_but_a_drag_is_no_tap),
        cmocka_unit_test(a_flick_coasts_as_far_at_any_frame_rate_and_is_caught_without_a_tap),
        cmocka_unit_test(a_ride_has_room_for_fingers_for_its_panels_and_for_the_rider),
        cmocka_unit_test(every_key_is_in_the_bar_or_under_more),
        cmocka_unit_test(a_held_button_acts_at_once_and_lets_go_when_the_finger_slides_off),
        cmocka_unit_test(a_list_follows_the_finger_to_its_ends_and_no_further),
    };
    return cmocka_run_group_tests(tests, open_overlay, close_overlay);
}
