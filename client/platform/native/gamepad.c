/* SDL keeps the list of open pads, and closes those that are left when it stops. */
#include "client/platform/native/gamepad.h"

void gamepad_start(void)
{
    /* A rider's window often lacks the focus, which a film or a chat beside it has. */
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

Key gamepad_take(const SDL_Event *event)
{
    static const Key keys[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = KEY_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = KEY_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = KEY_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = KEY_RIGHT,
        [SDL_CONTROLLER_BUTTON_A] = KEY_ENTER,
        [SDL_CONTROLLER_BUTTON_B] = KEY_ESCAPE,
        [SDL_CONTROLLER_BUTTON_X] = 'e',
        [SDL_CONTROLLER_BUTTON_Y] = 'c',
        [SDL_CONTROLLER_BUTTON_BACK] = KEY_F1,
        [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = KEY_SPACE,
        [SDL_CONTROLLER_BUTTON_LEFTSTICK] = KEY_SPACE,
        [SDL_CONTROLLER_BUTTON_START] = 'p',
        [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = KEY_PAGE_UP,
        [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = KEY_PAGE_DOWN,
    };
    if (event->type == SDL_CONTROLLERDEVICEADDED)
        SDL_GameControllerOpen(event->cdevice.which);
    if (event->type == SDL_CONTROLLERDEVICEREMOVED)
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
    bool is_press = event->type == SDL_CONTROLLERBUTTONDOWN &&
                    event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX;
    return is_press ? keys[event->cbutton.button] : 0;
}
