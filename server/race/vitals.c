#include "server/race/vitals.h"

#include "common/base/clock.h"

enum { STUCK_AFTER_MS = 5000 };

const char *vitals_fault(const Vitals *vitals)
{
    int64_t now_ms = clock_monotonic_ms();
    if (vitals->races && now_ms - vitals->race_beat_ms > STUCK_AFTER_MS)
        return "the races are not being stepped\n";
    if (now_ms - vitals->club_beat_ms > STUCK_AFTER_MS)
        return "requests are not being answered\n";
    if (vitals->unstored_races)
        return "results cannot be stored; the server's log says why\n";
    if (vitals->unwritten_logs)
        return "a race's log cannot be written; the server's log says why\n";
    if (vitals->disk_is_full)
        return "the disk is full; races under way are using the reserve\n";
    const char *cluster_fault = vitals->cluster_fault;
    return cluster_fault ? cluster_fault : vitals->certificate_fault;
}
