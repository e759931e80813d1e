/* The rider's figure, bike and colours, beside the rider riding in them. */
#include "client/screens/screen.h"
#include "client/toolkit/backdrop.h"
#include "client/toolkit/button_bar.h"
#include "client/toolkit/page.h"
#include "client/toolkit/words.h"

#include <math.h>

enum { ROAD_M = 3000, ROAD_SAMPLES = 301, START_M = 600, RIDDEN_M = 1200 };

#define SPEED_MPS 6.0

typedef struct {
    Scene *scene;
    int graphics_version; /* that it was made in */
    int64_t opened_ms, drawn_ms;
    Error error;
} KitPage;

static Course *straight_road(void)
{
    Course *course = course_create(ROAD_SAMPLES, 0);
    strcpy(course->name, "fitting");
    course->length_m = ROAD_M;
    course->usual_laps = 1;
    for (int i = 0; i < ROAD_SAMPLES; i++)
        course->samples[i] = (CoursePoint){.x_m = (float)i * ROAD_M / (ROAD_SAMPLES - 1),
                                           .elevation_m = 300,
                                           .east = 1,
                                           .width_m = 11};
    return course;
}

static void make_scene(App *app, KitPage *fitting)
{
    Course *course = straight_road();
    scene_destroy(fitting->scene);
    fitting->scene = scene_create(app->display, course, &WEATHER_DEFAULT, screen_scene_options(app),
                                  &fitting->error);
    fitting->graphics_version = app->graphics_version;
    course_destroy(course);
}

static bool draw_scene(App *app, void *state)
{
    KitPage *fitting = state;
    int64_t now_ms = app->ui.now_ms;
    if (fitting->graphics_version != app->graphics_version)
        make_scene(app, fitting);
    if (!fitting->scene)
        return false;
    SceneRider rider = {
        START_M + fmod(SPEED_MPS * (double)(now_ms - fitting->opened_ms) / 1000, RIDDEN_M),
        0,
        SPEED_MPS,
        80,
        .number = 1,
        .you = true,
        .look = app->settings.look};
    scene_draw(fitting->scene,
               &(SceneFrame){&rider, 1, 1, CAMERA_PORTRAIT,
                             fmin((double)(now_ms - fitting->drawn_ms) / 1000, 0.25)});
    fitting->drawn_ms = now_ms;
    return true;
}

/* The rider is in the right half of a wide window, and in the middle of an upright one. */
static Box begin_page(Ui *ui)
{
    float width = ui->overlay->width, height = ui->overlay->height, low = 0.63F * height;
    if (ui_is_upright(ui)) {
        overlay_box(ui->overlay, (Box){0, 0, width, 128}, 0, INK_PANEL);
        overlay_box(ui->overlay, (Box){0, low - 16, width, height - low + 16}, 0, INK_PANEL);
    } else {
        overlay_box(ui->overlay, (Box){0, 0, width / 2, height}, 0, INK_PANEL);
    }
    Box body = page_begin(ui, "Kit", "Everybody sees it. It never changes your speed.");
    page_shrink_card(ui, 0);
    if (ui_is_upright(ui))
        body = (Box){body.x, low, body.width, height - low - button_bar_height(ui) + 16};
    else
        body.width = page_width_for_rows(ui->has_buttons ? width / 2 - body.x - 32 : 540);
    return body;
}

static void run(App *app, void *state)
{
    KitPage *fitting = state;
    Ui *ui = &app->ui;
    Look *look = &app->settings.look;
    const struct {
        const char *label;
        int *value;
        const char *const *names;
    } rows[] = {{"Figure", &look->figure, BUILD_NAMES},
                {"Bike", &look->bike, WHEELS_NAMES},
                {"Jersey", &look->jersey, DYE_NAMES},
                {"Helmet", &look->helmet, DYE_NAMES},
                {"Frame", &look->frame, DYE_NAMES}};
    if (!fitting->scene)
        backdrop_dusk(ui->overlay);
    Box body = begin_page(ui);
    page_rows(ui, body, 5);
    for (int i = 0; i < 5; i++) {
        if (ui_choice(ui, page_row(ui, body, i), rows[i].label, rows[i].names, rows[i].value))
            screen_store_settings(app, &fitting->error);
    }
    page_problem(ui, &fitting->error, NULL);
    ui_hint(ui, KEY_LEFT, KEY_RIGHT, "Change");
    ui_hint(ui, KEY_ESCAPE, 0, "Done");
    if (ui_key(ui, KEY_ESCAPE) || ui_key(ui, KEY_ENTER))
        screen_close(app);
}

static void release(void *state)
{
    scene_destroy(((KitPage *)state)->scene);
}

static void begin(App *app, void *state, const ScreenArgs *args)
{
    (void)args;
    KitPage *fitting = state;
    make_scene(app, fitting);
    fitting->opened_ms = fitting->drawn_ms = app->ui.now_ms;
}

const ScreenKind kit_screen = {
    .title = "Kit",
    .state_size = sizeof(KitPage),
    .draw_scene = draw_scene,
    .begin = begin,
    .run = run,
    .release = release,
};
