/* What the client works out for a training ride before it asks for one. */
#include "client/ride/training.h"

Training training_from_settings(const Settings *settings)
{
    return (Training){
        .course = settings->course,
        .laps = settings->laps,
        .duration_s = 60 * settings->minutes,
        .bots = settings->bots,
        .level = settings->level,
        .wkg = settings->wkg,
        .my_level = settings->my_level,
        .model = settings->model,
        .company = settings->company,
        .adaptive = settings->adaptive,
        .weather = settings->weather,
        .body = settings->body,
        .kit = &settings->kit,
        .workout = settings->workout[0] ? settings->workout : NULL,
        .ghost = settings->ghost,
        .reverse = settings->reverse,
    };
}
