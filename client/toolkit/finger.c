#include "client/toolkit/finger.h"

#include <math.h>

#define SPEED_MEAN_MS 60.0F
#define COAST_MS 325.0F
#define SPEED_LEAST 0.15F

static bool has_left(const Finger *finger, Point at, float slop)
{
    return hypotf(at.x - finger->start.x, at.y - finger->start.y) > slop;
}

void finger_press(Finger *finger, Point at, int64_t now_ms)
{
    /* A finger that catches a coasting list has not aimed at a row. */
    *finger = (Finger){.is_down = true,
                       .is_spent = fabsf(finger->speed) > 2 * SPEED_LEAST,
                       .start = at,
                       .at = at,
                       .taken_ms = now_ms};
}

void finger_move(Finger *finger, Point to, float slop)
{
    if (!finger->is_down)
        return;
    finger->is_dragging |= has_left(finger, to, slop);
    if (!finger->is_dragging)
        return;
    finger->travel += to.y - finger->at.y;
    finger->at = to;
}

bool finger_lift(Finger *finger, Point at, float slop)
{
    bool is_tap =
        finger->is_down && !finger->is_dragging && !finger->is_spent && !has_left(finger, at, slop);
    finger->is_down = false;
    return is_tap;
}

float finger_take_travel(Finger *finger, int64_t now_ms)
{
    float elapsed_ms = (float)(now_ms - finger->taken_ms), travel = finger->travel;
    if (elapsed_ms <= 0)
        return 0;
    finger->taken_ms = now_ms;
    finger->travel = 0;
    if (finger->is_down || travel != 0) {
        finger->speed +=
            (travel / elapsed_ms - finger->speed) * fminf(elapsed_ms / SPEED_MEAN_MS, 1);
        return travel;
    }
    if (fabsf(finger->speed) < SPEED_LEAST)
        finger->speed = 0;
    float lost = finger->speed * (1 - expf(-elapsed_ms / COAST_MS));
    finger->speed -= lost;
    return lost * COAST_MS;
}
