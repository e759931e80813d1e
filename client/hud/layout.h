/* Where the panels of a ride lie. A wide window has them in its corners. An upright one stacks them
 * over the sky and over the empty road behind the rider, and its middle stays clear. */
#pragma once

#include "client/toolkit/widgets.h"

#define HUD_CENTRE_WIDTH 560.0F
#define HUD_POWER_HEIGHT 150.0F
#define HUD_SITUATION_HEIGHT 32.0F

typedef struct {
    Box head;    /* the pace, the workout's step or the countdown */
    Point power; /* the corner of the rider's own numbers */
    Box side;    /* the other riders or the workout, with all the height that they may take */
    Box profile, effort;
    float news_top; /* of what comes and goes in the middle */
} HudLayout;

/* Returns the footer that the bar of buttons needs. */
float hud_make_room_for_buttons(Ui *ui);
/* It leaves `footer` units free at the bottom. */
HudLayout hud_layout(const Ui *ui, float head_height, float footer);
/* Above the effort's panel: a row of four buttons, and the situation under them. */
Box hud_intent_box(const Ui *ui, Box effort);
