/* What a rider reads while riding, sized for a laptop 2 m away. It keeps to the window's edges,
 * and the road stays clear. */
#pragma once

#include "client/ui/outing.h"
#include "client/ui/widgets.h"

#define HUD_MARGIN 24.0F
#define HUD_CORNER ((Point){HUD_MARGIN, HUD_MARGIN})
#define HUD_PADDING 18.0F
#define HUD_SIDE_WIDTH 316.0F
#define HUD_STEP_HEIGHT 156.0F

/* All of it, leaving `footer` units free at the bottom. */
void hud_draw(Ui *ui, const Outing *outing, float footer);

void hud_draw_large(Ui *ui, const Outing *outing, float footer);
/* All but the rider's own effort, for a spectator. */
void hud_draw_race(Ui *ui, const Outing *outing, float footer);
void hud_draw_standings(Ui *ui, const Outing *outing);
/* From `top` down. Returns where it ends. */
float hud_draw_groups(Ui *ui, const Readout *readout, float top);
/* The workout's step, in a panel of HUD_STEP_HEIGHT, and any words under it. Returns where they
 * end. */
float hud_draw_step(Ui *ui, const Outing *outing, Box panel);
void hud_draw_workout(Ui *ui, const Outing *outing); /* in place of the standings */
float hud_draw_ghost(Ui *ui, const Outing *outing, float top);
/* One large word in the middle. */
void hud_draw_call(Ui *ui, const char *word, Ink ink);
/* To the gun, or to the end of the pause after a restart. */
void hud_draw_countdown(Ui *ui, const RideView *view);
Ink hud_grade_ink(double grade);
/* Acts on it, and adds it to the line of keys. */
void hud_camera_key(Ui *ui, Outing *outing);

/* The parts that the pen shows too */
void hud_draw_power(Ui *ui, Point corner, const RideNumbers *numbers, const Body *body);
/* The gear or the fixed power, under the power that has this corner. */
void hud_draw_trainer(Ui *ui, Point corner, const Outing *outing);
void hud_draw_profile(Ui *ui, const Outing *outing, float footer);
/* For a lost link or a trainer in trouble, from `top` down. */
void hud_draw_banners(Ui *ui, const Outing *outing, float top);

/* Draws the strip for a line of keys and places ui->hint_pen. Returns its height. */
float hud_begin_keys(Ui *ui);
