/* Who is riding, where several people share the computer. */
#include "client/screens/screen.h"
#include "client/store/profiles.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"
#include "common/base/text.h"

typedef struct {
    char names[PROFILES_MAX][NAME_SIZE], details[PROFILES_MAX][NAME_SIZE];
    int count;
} Profiles;

static void run(App *app, void *state)
{
    Profiles *profiles = state;
    Ui *ui = &app->ui;
    bool has_room = profiles->count < PROFILES_MAX;
    backdrop_dusk(ui->overlay);
    Box body = page_begin(ui, "Who is riding?", NULL);
    page_scroll(ui, body, profiles->count + has_room);
    for (int i = 0; i < profiles->count + has_room; i++)
        if (ui_button(ui, page_row(ui, body, i),
                      i < profiles->count ? profiles->names[i] : "Add a rider",
                      i < profiles->count ? profiles->details[i] : NULL))
            app->next_profile = i + 1;
    ui_hint(ui, KEY_UP, KEY_DOWN, "Move");
    ui_key_hint(ui, KEY_ENTER, "Choose");
    ui_hint(ui, KEY_ESCAPE, 0, "Back");
    if (app->next_profile == app->profile.number)
        app->next_profile = 0;
    else if (!ui_key(ui, KEY_ESCAPE))
        return;
    screen_close(app);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    Profiles *profiles = state;
    profiles->count = profile_count();
    for (int i = 0; i < profiles->count; i++) {
        Settings settings;
        char text[WORDS_SIZE];
        settings_load((Profile){i + 1}, &settings, NULL);
        text_format(profiles->names[i], NAME_SIZE, "Rider %d", i + 1);
        if (settings.name[0])
            text_copy_clean(profiles->names[i], NAME_SIZE, settings.name);
        text_copy(profiles->details[i], NAME_SIZE,
                  words_body(text, &settings.body, units_of(settings.imperial)));
    }
    app->screens[app->screen_count - 1].focus = app->profile.number - 1;
}

const ScreenKind profiles_screen = {
    .title = "Riders",
    .state_size = sizeof(Profiles),
    .begin = begin,
    .run = run,
};
