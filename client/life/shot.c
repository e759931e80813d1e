#include "client/life/shot.h"

#include "client/life/rain.h"
#include "client/life/spectators.h"
#include "client/life/wildlife.h"
#include "common/base/memory.h"

#include <stdlib.h>

#define STEP_MAX_S 0.07 /* on a slower machine, life slows down too */

struct ShotBuilder {
    Quality quality;
    Scenery *scenery;
    Peloton *peloton;
    Spectators *spectators;
    Wildlife *wildlife;
    Camera camera;
    Shot shot;
};

ShotBuilder *shot_builder_create(const Course *course, const Weather *weather, Quality quality)
{
    ShotBuilder *builder = memory_zeroed(1, sizeof *builder);
    builder->quality = quality;
    builder->scenery = scenery_create(course, weather, quality);
    builder->peloton = peloton_create();
    builder->spectators = spectators_create(scenery_land(builder->scenery), quality);
    builder->wildlife = wildlife_create(scenery_land(builder->scenery));
    return builder;
}

void shot_builder_destroy(ShotBuilder *builder)
{
    if (!builder)
        return;
    mesh_free(&builder->shot.moving);
    wildlife_destroy(builder->wildlife);
    spectators_destroy(builder->spectators);
    peloton_destroy(builder->peloton);
    scenery_destroy(builder->scenery);
    free(builder);
}

const Scenery *shot_builder_scenery(const ShotBuilder *builder)
{
    return builder->scenery;
}

const Shot *shot_builder_build(ShotBuilder *builder, const SceneFrame *frame, double aspect)
{
    const Land *land = scenery_land(builder->scenery);
    Shot *shot = &builder->shot;
    if (camera_finds_stand(&builder->camera, &land->road, frame))
        spectators_lend_eyes(builder->spectators, &builder->camera);
    shot->view = camera_view(&builder->camera, &land->road, frame, aspect);
    shot->light = scenery_light(builder->scenery, frame->race_time_s);
    shot->time_s += frame->elapsed_s;
    shot->riders = peloton_update(builder->peloton, &land->road, frame, &shot->view, &shot->light);
    scenery_select(builder->scenery, &shot->view, &shot->chunks);

    float step_s = (float)lesser(frame->elapsed_s, STEP_MAX_S);
    spectators_step(builder->spectators, frame, &shot->view, step_s);
    wildlife_step(builder->wildlife, frame, &shot->view, step_s);
    shot->cheer = spectators_cheer(builder->spectators, &shot->view);
    shot->moving.count = 0;
    spectators_draw(builder->spectators, &shot->view, &shot->moving);
    wildlife_draw(builder->wildlife, &shot->view, &shot->moving);
    if (land->weather.sky == SKY_RAIN && !land->road.in_hall)
        rain_draw(&land->weather, &shot->view, shot->time_s,
                  builder->quality == QUALITY_LOW ? 2500 : 5000, &shot->moving);
    return shot;
}
