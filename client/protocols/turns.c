/* Both differences are taken modulo their field's width. */
#include "client/protocols/turns.h"

NewTurns turns_take(Turns *turns, TurnsKind kind, TurnCount count, int64_t now_ms)
{
    uint32_t added = (count.turns - turns->last.turns) & kind.count_mask;
    double duration_ms = (uint16_t)(count.time - turns->last.time) * 1000 / kind.clock_hz;
    double safe_ms = 0.75 * (UINT16_MAX + 1) * 1000 / kind.clock_hz; /* before its clock wraps */
    bool is_baseline = !turns->last.present || (double)(now_ms - turns->seen_ms) > safe_ms;
    bool has_rested = (double)(now_ms - turns->turned_ms) > safe_ms;
    turns->last = count;
    turns->seen_ms = now_ms;
    if (is_baseline) {
        *turns = (Turns){.last = count, .seen_ms = now_ms, .turned_ms = now_ms};
        return (NewTurns){0};
    }
    if (added == 0 || duration_ms == 0) {
        if (now_ms - turns->turned_ms >= TURNS_STOPPED_MS)
            turns->rpm = 0;
        return (NewTurns){0};
    }
    turns->turned_ms = now_ms;
    double rpm = added * 60000.0 / duration_ms;
    if (has_rested || rpm > kind.max_rpm)
        return (NewTurns){.count = 1};
    turns->has_rate = true;
    turns->rpm = rpm;
    return (NewTurns){(int)added, duration_ms};
}
