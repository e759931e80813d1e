/* Tells a tap from a drag, and lets a flicked list coast. It reads no clock. All zero is a finger
 * that is off the screen. */
#pragma once

#include "client/render/overlay.h"

typedef struct {
    bool is_down, is_dragging;
    bool is_spent; /* its press has done something, so lifting it is no tap */
    Point start, at;
    float travel; /* downwards, and yet to be taken */
    float speed;  /* units a millisecond */
    int64_t taken_ms;
} Finger;

void finger_press(Finger *finger, Point at, int64_t now_ms);
/* Within `slop` of where it came down, it has only slipped. */
void finger_move(Finger *finger, Point to, float slop);
/* True for a tap, which is at finger->start. */
bool finger_lift(Finger *finger, Point at, float slop);
/* How far down it has dragged, or coasted, since the last call. */
float finger_take_travel(Finger *finger, int64_t now_ms);
