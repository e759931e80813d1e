/* One ride as the window shows it, from joining until its results are closed: what the pen, the
 * ride and the results share. All zero is none. */
#pragma once

#include "client/render/scene.h"
#include "client/ride/watching.h"
#include "client/sound/speaker.h"
#include "client/ui/chat_panel.h"
#include "client/ui/map.h"
#include "client/ui/profile.h"
#include "client/ui/readout.h"
#include "client/ui/ride_sounds.h"

enum { GHOST_NUMBER = RACE_RIDERS_MAX + 1 };

typedef struct {
    Ride *ride;
    Watching *watching; /* instead of a ride and its sensors */
    Sensors *sensors;   /* borrowed */
    bool owned;         /* false when the command line started it */
    bool leaving;       /* ride_leave has been called */

    /* As of the last outing_update */
    const RideView *view;
    SensorsStatus sensors_status;
    Readout readout;

    /* From the pen on */
    Scene *scene;
    Profile profile;
    Map map;
    ChatPanel chat;
    RideSounds sounds;
    CameraKind camera;
    bool shows_thoughts, hides_ghost;
    SceneRider *riders;
    size_t rider_capacity;
    int64_t drawn_ms, finished_ms;
} Outing;

bool outing_start(Outing *outing, RideOptions options, Error *err);
void outing_watch(Outing *outing, Link *link, const ListedEvent *event);
void outing_end(Outing *outing);
/* Call every frame. False if the course cannot be drawn. */
bool outing_update(Outing *outing, const Display *display, SceneOptions options, int64_t now_ms,
                   Error *err);
void outing_draw_road(Outing *outing, int64_t now_ms);
/* Call every frame, with or without an outing. `volume` is from 0 to 1. */
void outing_sound(Outing *outing, Speaker *speaker, double volume);
void outing_leave(Outing *outing);
/* Whether it is over or has failed. */
bool outing_has_ended(const Outing *outing);
