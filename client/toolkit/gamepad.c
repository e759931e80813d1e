/* SDL keeps the list of open pads, and closes those that are left when it stops. */
#include "client/toolkit/gamepad.h"

void gamepad_start(void)
{
    /* A rider's window often lacks the focus, which a film or a chat beside it has. */
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

void gamepad_stop(void)
{
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

SDL_Keycode gamepad_take(const SDL_Event *event)
{
    static const SDL_Keycode keys[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_DPAD_UP] = SDLK_UP,
        [SDL_CONTROLLER_BUTTON_DPAD_DOWN] = SDLK_DOWN,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = SDLK_LEFT,
        [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = SDLK_RIGHT,
        [SDL_CONTROLLER_BUTTON_A] = SDLK_RETURN,
        [SDL_CONTROLLER_BUTTON_B] = SDLK_ESCAPE,
        [SDL_CONTROLLER_BUTTON_X] = SDLK_e,
        [SDL_CONTROLLER_BUTTON_Y] = SDLK_c,
        [SDL_CONTROLLER_BUTTON_BACK] = SDLK_F1,
        [SDL_CONTROLLER_BUTTON_RIGHTSTICK] = SDLK_SPACE,
        [SDL_CONTROLLER_BUTTON_LEFTSTICK] = SDLK_SPACE,
        [SDL_CONTROLLER_BUTTON_START] = SDLK_p,
        [SDL_CONTROLLER_BUTTON_RIGHTSHOULDER] = SDLK_PAGEUP,
        [SDL_CONTROLLER_BUTTON_LEFTSHOULDER] = SDLK_PAGEDOWN,
    };
    if (event->type == SDL_CONTROLLERDEVICEADDED)
        SDL_GameControllerOpen(event->cdevice.which);
    if (event->type == SDL_CONTROLLERDEVICEREMOVED)
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(event->cdevice.which));
    bool is_press = event->type == SDL_CONTROLLERBUTTONDOWN &&
                    event->cbutton.button < SDL_CONTROLLER_BUTTON_MAX;
    return is_press ? keys[event->cbutton.button] : 0;
}
