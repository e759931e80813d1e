/* Carries the ride's view over to the 3D scene and the readout. */
#include "client/ui/outing.h"

#include "common/base/maths.h"
#include "common/base/memory.h"

#define FRAME_MAX_S 0.25 /* a stall must not fling the camera */

bool outing_start(Outing *outing, RideOptions options, Error *err)
{
    Ride *ride = ride_start(&options, err);
    if (!ride)
        return false;
    *outing = (Outing){.ride = ride, .sensors = options.sensors, .owned = true};
    outing->view = ride_view(ride);
    return true;
}

void outing_watch(Outing *outing, Link *link, const ListedEvent *event)
{
    *outing = (Outing){.watching = watching_start(link, event)};
    outing->view = watching_view(outing->watching, 0);
}

void outing_end(Outing *outing)
{
    watching_destroy(outing->watching);
    if (outing->owned) {
        ride_destroy(outing->ride);
        sensors_set_target(outing->sensors, 0);
    }
    scene_destroy(outing->scene);
    free(outing->riders);
    *outing = (Outing){0};
}

bool outing_update(Outing *outing, const Display *display, SceneOptions options, int64_t now_ms,
                   Error *err)
{
    if (!outing->ride && !outing->watching)
        return true;
    const RideView *view = outing->view =
        outing->ride ? ride_view(outing->ride) : watching_view(outing->watching, now_ms);
    if (outing->sensors)
        outing->sensors_status = sensors_status(outing->sensors);
    if (!view->course)
        return true;
    readout_update(&outing->readout, view, now_ms);
    if (!(view->you->flags & RIDER_FINISHED))
        outing->finished_ms = now_ms;
    if (!outing->scene) {
        outing->profile = profile_of_course(view->course);
        outing->map = map_of_course(view->course);
        outing->scene = scene_create(display, view->course, &view->event.weather, options, err);
        outing->drawn_ms = outing->finished_ms = now_ms;
    }
    return outing->scene != NULL;
}

static Look look_of_bot(RiderNumber number)
{
    return (Look){.figure = number % BUILD_COUNT,
                  .bike = number % 4 == 0 ? WHEELS_AERO : WHEELS_ROAD};
}

/* All in white, on the very edge of the road, where it touches nobody. */
static SceneRider ghost_rider(const RideView *view)
{
    enum { WHITE = 10 };
    return (SceneRider){.number = GHOST_NUMBER,
                        .distance_m = view->ghost.distance_m,
                        .offset_m =
                            0.1F - course_at(view->course, view->ghost.distance_m).width_m / 2,
                        .speed_mps = (float)view->ghost.speed_mps,
                        .cadence_rpm = view->ghost.speed_mps > 1 ? 90 : 0,
                        .look = {.jersey = WHITE, .helmet = WHITE, .frame = WHITE}};
}

void outing_draw_road(Outing *outing, int64_t now_ms)
{
    const RideView *view = outing->view;
    outing->riders = memory_reserve(outing->riders, &outing->rider_capacity, view->rider_count + 1,
                                    sizeof *outing->riders);
    for (int i = 0; i < view->rider_count; i++) {
        const FieldRider *rider = &view->riders[i];
        outing->riders[i] = (SceneRider){
            .number = rider->number,
            .distance_m = rider->distance_m,
            .offset_m = rider->offset_m,
            .speed_mps = rider->speed_mps,
            .cadence_rpm = rider->cadence_rpm,
            .flags = rider->flags,
            .you = rider == view->you && !outing->watching,
            .look = rider->bot ? look_of_bot(rider->number) : rider->look,
        };
    }
    bool has_ghost =
        view->ghost.time_s > view->race_time_s && view->race_time_s > 0 && !outing->hides_ghost;
    if (has_ghost)
        outing->riders[view->rider_count] = ghost_rider(view);
    double elapsed_s = lesser((now_ms - outing->drawn_ms) / 1000.0, FRAME_MAX_S);
    if (outing->watching && watching_playback(outing->watching).is_replay)
        elapsed_s *= lesser(watching_playback(outing->watching).speed, 2);
    outing->drawn_ms = now_ms;
    scene_draw(outing->scene, &(SceneFrame){
                                  .riders = outing->riders,
                                  .rider_count = view->rider_count + has_ghost,
                                  .followed = view->you->number,
                                  .camera = outing->camera,
                                  .elapsed_s = view->phase == RIDE_PAUSED ? 0 : elapsed_s,
                                  .race_time_s = view->phase == RIDE_PAUSED
                                                     ? view->race_time_s
                                                     : view->race_time_s - view->countdown_s,
                                  .over_s = (double)(now_ms - outing->finished_ms) / 1000,
                              });
}

void outing_sound(Outing *outing, Speaker *speaker, double volume)
{
    Ambience ambience = {0};
    if (outing->scene) {
        ambience = ride_sounds_ambience(outing->view);
        ambience.cheer = outing->view->phase == RIDE_PAUSED ? 0 : scene_cheer(outing->scene);
        Cue cue = ride_sounds_cue(&outing->sounds, outing->view);
        if (cue != CUE_COUNT)
            speaker_cue(speaker, cue);
    }
    ambience.volume = volume;
    speaker_set(speaker, &ambience);
}

void outing_leave(Outing *outing)
{
    if (!outing->leaving)
        ride_leave(outing->ride);
    outing->leaving = true;
}

bool outing_has_ended(const Outing *outing)
{
    return outing->view->phase == RIDE_OVER || outing->view->phase == RIDE_FAILED;
}
