/* SDL's own gamepad code, with a virtual pad in place of the hardware. */
#include "client/platform/native/gamepad.h"
#include "tests/support/unit.h"

static Key take_events(void)
{
    Key key = 0;
    for (SDL_Event event; SDL_PollEvent(&event);)
        key |= gamepad_take(&event);
    return key;
}

static Key press(int pad, SDL_GameControllerButton button)
{
    SDL_Joystick *joystick = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(pad));
    assert_int_equal(SDL_JoystickSetVirtualButton(joystick, button, SDL_PRESSED), 0);
    Key key = take_events();
    SDL_JoystickSetVirtualButton(joystick, button, SDL_RELEASED);
    assert_int_equal(take_events(), 0);
    return key;
}

static void a_pad_shifts_gears_whenever_it_is_plugged_in(void **state)
{
    gamepad_start();
    for (int plugging = 0; plugging < 2; plugging++) {
        int pad = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER,
                                            SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0);
        assert_int_equal(take_events(), 0);
        assert_int_equal(press(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER), KEY_PAGE_UP);
        assert_int_equal(press(pad, SDL_CONTROLLER_BUTTON_LEFTSHOULDER), KEY_PAGE_DOWN);
        assert_int_equal(press(pad, SDL_CONTROLLER_BUTTON_A), KEY_ENTER);
        assert_int_equal(press(pad, SDL_CONTROLLER_BUTTON_PADDLE1), 0);
        SDL_JoystickDetachVirtual(pad);
        assert_int_equal(take_events(), 0);
    }
    SDL_Quit();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pad_shifts_gears_whenever_it_is_plugged_in)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
