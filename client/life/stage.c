#include "client/life/stage.h"

#include "client/life/rain.h"
#include "client/life/spectators.h"
#include "client/life/wildlife.h"
#include "common/base/memory.h"

#include <stdlib.h>

#define STEP_MAX_S 0.07 /* on a slower machine, life slows down too */

struct Stage {
    Quality quality;
    Scenery *scenery;
    Peloton *peloton;
    Spectators *spectators;
    Wildlife *wildlife;
    Camera camera;
    Shot shot;
};

Stage *stage_create(const Course *course, const Weather *weather, Quality quality)
{
    Stage *stage = memory_zeroed(1, sizeof *stage);
    stage->quality = quality;
    stage->scenery = scenery_create(course, weather, quality);
    stage->peloton = peloton_create();
    stage->spectators = spectators_create(scenery_land(stage->scenery), quality);
    stage->wildlife = wildlife_create(scenery_land(stage->scenery));
    return stage;
}

void stage_destroy(Stage *stage)
{
    if (!stage)
        return;
    mesh_free(&stage->shot.moving);
    wildlife_destroy(stage->wildlife);
    spectators_destroy(stage->spectators);
    peloton_destroy(stage->peloton);
    scenery_destroy(stage->scenery);
    free(stage);
}

const Scenery *stage_scenery(const Stage *stage)
{
    return stage->scenery;
}

const Shot *stage_shoot(Stage *stage, const SceneFrame *frame, double aspect)
{
    const Land *land = scenery_land(stage->scenery);
    Shot *shot = &stage->shot;
    if (camera_finds_stand(&stage->camera, &land->road, frame))
        spectators_lend_eyes(stage->spectators, &stage->camera);
    shot->view = camera_view(&stage->camera, &land->road, frame, aspect);
    shot->light = scenery_light(stage->scenery, frame->race_time_s);
    shot->time_s += frame->elapsed_s;
    shot->riders = peloton_update(stage->peloton, &land->road, frame, &shot->view, &shot->light);
    scenery_select(stage->scenery, &shot->view, &shot->chunks);

    float step_s = (float)lesser(frame->elapsed_s, STEP_MAX_S);
    spectators_step(stage->spectators, frame, &shot->view, step_s);
    wildlife_step(stage->wildlife, frame, &shot->view, step_s);
    shot->cheer = spectators_cheer(stage->spectators, &shot->view);
    shot->moving.count = 0;
    spectators_draw(stage->spectators, &shot->view, &shot->moving);
    wildlife_draw(stage->wildlife, &shot->view, &shot->moving);
    if (land->weather.sky == SKY_RAIN && !land->road.in_hall)
        rain_draw(&land->weather, &shot->view, shot->time_s,
                  stage->quality == QUALITY_LOW ? 2500 : 5000, &shot->moving);
    return shot;
}
