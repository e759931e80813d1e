/* Keyboard, mouse and gamepad all become the same few kinds of input. */
#include "client/ui/window.h"

#include "client/ui/gamepad.h"

static void feed(Window *window, UiInput input)
{
    App *app = &window->app;
    for (int passes = 0; passes < 3 && app->screen_count > 0; passes++) {
        if (input.key == SDLK_F11) {
            app->settings.full_screen = !app->settings.full_screen;
            screen_store_settings(app, &app->trouble);
            return;
        }
        screen_run(app, input);
        input = app->ui.next;
        input.from_aid = true;
        if (!input.key && !input.text)
            return;
        app->ui.held_key = input.key;
    }
}

static void paste(Window *window)
{
    char *text = SDL_GetClipboardText();
    feed(window, (UiInput){.text = text});
    SDL_free(text);
}

static void press_key(Window *window, const SDL_KeyboardEvent *event)
{
    UiInput input = {
        .key = event->keysym.sym == SDLK_KP_ENTER ? SDLK_RETURN : event->keysym.sym,
        .shift = event->keysym.mod & KMOD_SHIFT,
        .control = event->keysym.mod & KMOD_CTRL,
    };
    /* A key held down may move and erase, but must not run through one screen after another. */
    bool may_repeat = (input.key >= SDLK_HOME && input.key <= SDLK_UP) ||
                      input.key == SDLK_BACKSPACE || input.key == SDLK_DELETE;
    if (event->repeat && !may_repeat)
        return;
    int screens = window->app.screen_count;
    if ((input.control && input.key == SDLK_v) || (input.shift && input.key == SDLK_INSERT))
        paste(window);
    else
        feed(window, input);
    window->letter_is_spent =
        window->app.screen_count != screens && input.key >= SDLK_a && input.key <= SDLK_z;
}

static void move_pointer(Window *window, int x, int y)
{
    Ui *ui = &window->app.ui;
    int width, height;
    SDL_GetWindowSize(display_window(window->app.display), &width, &height);
    ui->pointer = (Point){ui->overlay->width * x / width, ui->overlay->height * y / height};
}

void window_take_event(Window *window, const SDL_Event *event)
{
    SDL_Keycode pad_key = gamepad_take(event);
    if (pad_key) {
        window->app.ui.held_key = pad_key;
        feed(window, (UiInput){.key = pad_key, .from_pad = true});
    }
    switch (event->type) {
    case SDL_QUIT:
        screen_close_all(&window->app);
        break;
    case SDL_WINDOWEVENT:
        window->shown_count = 0;
        break;
    case SDL_KEYDOWN:
        press_key(window, &event->key);
        break;
    case SDL_TEXTINPUT:
        if (!window->letter_is_spent)
            feed(window, (UiInput){.text = event->text.text});
        window->letter_is_spent = false;
        break;
    case SDL_MOUSEMOTION:
        move_pointer(window, event->motion.x, event->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
        move_pointer(window, event->button.x, event->button.y);
        if (event->button.button == SDL_BUTTON_LEFT)
            feed(window, (UiInput){.click = true});
        else if (event->button.button == SDL_BUTTON_RIGHT)
            paste(window);
        break;
    case SDL_KEYUP:
    case SDL_CONTROLLERBUTTONUP:
    case SDL_CONTROLLERDEVICEREMOVED:
    case SDL_MOUSEBUTTONUP:
        window->app.ui.held_key = 0;
        break;
    case SDL_DROPFILE:
        if (!window->app.outing.view) {
            screen_open_file(&window->app, event->drop.file);
            feed(window, (UiInput){0});
        }
        SDL_free(event->drop.file);
        break;
    case SDL_MOUSEWHEEL:
        feed(window, (UiInput){.wheel = -event->wheel.y});
        break;
    default:
        break;
    }
}
