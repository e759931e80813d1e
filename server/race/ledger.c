#include "server/race/ledger.h"

#include "common/base/memory.h"

#include <string.h>

enum { LEDGER_TICKS = (RACE_SETTLES_S + 2) * TICK_HZ }; /* so, whole seconds for the traces */

/* A rider who would have been this far ahead of where they were would have left their shelter. */
static const double SHELTER_REACH_M = 1;

/* One tick, from its start. Speed and watts are as settled. */
typedef struct {
    double distance_m; /* where the bunch had the rider */
    float ahead_m;     /* of that, as settled */
    float speed_mps, power_w, drag_factor;
    float hindered_mps; /* the speed lost to other riders in this tick */
    float allowed_mps;  /* the speed that they allowed */
    bool is_held;       /* the watts are only the last that were heard */
} LedgerTick;

struct Ledger {
    uint32_t first_tick, end_tick; /* of all that were written; equal if none */
    uint32_t revised_tick;         /* the first to ride again; end_tick if none */
    uint32_t covered_tick;         /* late readings account for the watts up to here */
    uint32_t stall_tick, floored_tick;
    float floor_w; /* the lowest since stall_tick, and applied up to floored_tick */
    LedgerTick ticks[LEDGER_TICKS];
};

Ledger *ledger_create(void)
{
    Ledger *ledger = memory_zeroed(1, sizeof(Ledger));
    ledger->stall_tick = UINT32_MAX;
    return ledger;
}

static LedgerTick *tick_at(Ledger *ledger, uint32_t tick)
{
    return &ledger->ticks[tick % LEDGER_TICKS];
}

static double next_speed_mps(const Rider *rider, const Road *road, const LedgerTick *tick,
                             double ahead_m, double speed_mps)
{
    return bunch_speed_alone_mps(rider, road, tick->distance_m + ahead_m,
                                 ahead_m > SHELTER_REACH_M ? 1 : tick->drag_factor, speed_mps,
                                 tick->power_w);
}

static void ride_again(Ledger *ledger, Rider *rider, const Road *road)
{
    const LedgerTick *first = tick_at(ledger, ledger->revised_tick);
    double distance_m = first->distance_m + first->ahead_m, speed_mps = first->speed_mps;
    for (uint32_t number = ledger->revised_tick; number < ledger->end_tick; number++) {
        LedgerTick *tick = tick_at(ledger, number);
        tick->ahead_m = (float)(distance_m - tick->distance_m);
        tick->speed_mps = (float)speed_mps;
        speed_mps = next_speed_mps(rider, road, tick, tick->ahead_m, speed_mps);
        /* The same riders cost the same speed, but never take it below what they allowed the first
         * time. */
        speed_mps = greater(speed_mps - tick->hindered_mps, lesser(speed_mps, tick->allowed_mps));
        distance_m += speed_mps * TICK_S;
    }
    rider->speed_mps = speed_mps;
    rider->owed_m = distance_m - rider->distance_m;
}

void ledger_open_tick(Ledger *ledger, Rider *rider, const Bunch *bunch, bool is_heard)
{
    if (ledger->first_tick == ledger->end_tick)
        ledger->first_tick = bunch->tick;
    else if (ledger->revised_tick < ledger->end_tick && !rider->is_towed)
        ride_again(ledger, rider, &bunch->road);
    *tick_at(ledger, bunch->tick) =
        (LedgerTick){.distance_m = rider->distance_m,
                     .ahead_m = (float)rider->owed_m,
                     .speed_mps = (float)rider->speed_mps,
                     .power_w = (float)rider->controls.power_w,
                     .is_held = is_heard && bunch->tick >= ledger->covered_tick};
    ledger->revised_tick = ledger->end_tick = bunch->tick + 1;
}

void ledger_close_tick(Ledger *ledger, const Rider *rider, const Bunch *bunch)
{
    LedgerTick *tick = tick_at(ledger, ledger->end_tick - 1);
    tick->drag_factor = (float)rider->drag_factor;
    tick->allowed_mps = (float)rider->speed_mps;
    if (!rider->solitary)
        tick->hindered_mps = (float)greater(
            next_speed_mps(rider, &bunch->road, tick, 0, tick->speed_mps) - rider->speed_mps, 0);
}

static double revise(Ledger *ledger, uint32_t number, float power_w)
{
    LedgerTick *tick = tick_at(ledger, number);
    double gained_j = ((double)power_w - tick->power_w) * TICK_S;
    tick->power_w = power_w;
    if (gained_j != 0 && number < ledger->revised_tick)
        ledger->revised_tick = number;
    return gained_j;
}

/* No further back than can be settled. */
static uint32_t tick_before(const Ledger *ledger, uint32_t now_tick, int ago)
{
    double tick = (double)now_tick - lesser(ago, RACE_SETTLES_S * TICK_HZ);
    return (uint32_t)clamp(tick, ledger->first_tick, ledger->end_tick);
}

double ledger_settle(Ledger *ledger, uint32_t now_tick, Stall stall, double power_w, double usual_w)
{
    uint32_t began = tick_before(ledger, now_tick, stall.began);
    if (began == ledger->end_tick)
        return 0;
    if (began != ledger->stall_tick) {
        ledger->stall_tick = ledger->floored_tick = began;
        ledger->floor_w = (float)lesser(tick_at(ledger, began)->power_w, usual_w);
    }
    if (power_w < ledger->floor_w) {
        ledger->floor_w = (float)power_w;
        ledger->floored_tick = began;
    }
    double gained_j = 0;
    if (stall.lasts)
        ledger->covered_tick =
            (uint32_t)greater((double)now_tick - stall.measured + stall.lasts, 0);
    for (uint32_t number = tick_before(ledger, now_tick, (int)lesser(stall.measured, stall.began));
         stall.lasts && number < ledger->covered_tick && number < ledger->end_tick; number++) {
        gained_j += revise(ledger, number, (float)power_w);
        tick_at(ledger, number)->is_held = false;
    }
    for (; ledger->floored_tick < ledger->end_tick; ledger->floored_tick++) {
        const LedgerTick *tick = tick_at(ledger, ledger->floored_tick);
        if (tick->is_held && tick->power_w > ledger->floor_w)
            gained_j += revise(ledger, ledger->floored_tick, ledger->floor_w);
    }
    return gained_j;
}

double ledger_second_w(const Ledger *ledger, uint32_t end_tick)
{
    double work_j = 0;
    for (uint32_t number = (uint32_t)greater((double)end_tick - TICK_HZ, ledger->first_tick);
         number < end_tick; number++)
        work_j += ledger->ticks[number % LEDGER_TICKS].power_w * TICK_S;
    return work_j;
}

/* ---- Saving and restoring ---- */

/* As they lie, ledgers would be nine tenths of a saved race. So each number of a tick is kept only
 * in the low bytes in which it differs from a guess. Three bytes before them say how many those
 * are: four bits for the distance and three for each of the others, and then is_held. */
enum { SIZES_BYTES = 3, TICK_FLOATS = 6, HELD_BIT = 4 + 3 * TICK_FLOATS };
enum { PACKED_TICK_MAX = SIZES_BYTES + sizeof(double) + TICK_FLOATS * sizeof(float) };

typedef struct {
    uint64_t distance;
    uint32_t floats[TICK_FLOATS];
} TickBits;

_Static_assert(offsetof(LedgerTick, is_held) == sizeof(TickBits), "a tick begins with its numbers");

static TickBits bits_of(const LedgerTick *tick)
{
    TickBits bits;
    memcpy(&bits, tick, sizeof bits);
    return bits;
}

static TickBits guess_after(const LedgerTick *last)
{
    LedgerTick next = *last;
    next.distance_m += last->allowed_mps * TICK_S;
    next.speed_mps = last->allowed_mps;
    next.hindered_mps = 0;
    return bits_of(&next);
}

/* Writes eight bytes, and returns how many of them matter. */
static uint32_t put_low_bytes(uint8_t **at, uint64_t bits)
{
    uint32_t size = (uint32_t)(71 - __builtin_clzll(bits | 1)) / 8 - (bits == 0);
    memcpy(*at, &bits, sizeof bits);
    *at += size;
    return size;
}

static void pack_ticks(Ledger *ledger, uint32_t first, Buffer *out)
{
    size_t room = (size_t)(ledger->end_tick - first) * PACKED_TICK_MAX + sizeof(uint64_t);
    uint8_t *at = buffer_extend(out, room);
    TickBits guess = {0};
    for (uint32_t number = first; number < ledger->end_tick; number++) {
        const LedgerTick *tick = tick_at(ledger, number);
        TickBits bits = bits_of(tick);
        uint8_t *head = at;
        at += SIZES_BYTES;
        uint32_t sizes = (uint32_t)tick->is_held << HELD_BIT;
        sizes |= put_low_bytes(&at, bits.distance ^ guess.distance);
#pragma GCC unroll 6
        for (int i = 0; i < TICK_FLOATS; i++)
            sizes |= put_low_bytes(&at, bits.floats[i] ^ guess.floats[i]) << (4 + 3 * i);
        memcpy(head, &sizes, SIZES_BYTES);
        guess = guess_after(tick);
    }
    out->size = (size_t)(at - out->data);
}

static uint64_t take_low_bytes(Coder *coder, size_t size, size_t size_max)
{
    uint64_t bits = 0;
    if (coder_require(coder, size <= size_max))
        code_bytes(coder, &bits, size);
    return bits;
}

static void unpack_ticks(Ledger *ledger, uint32_t first, Coder *coder)
{
    TickBits bits = {0};
    for (uint32_t number = first; number < ledger->end_tick && !coder->in.failed; number++) {
        LedgerTick *tick = tick_at(ledger, number);
        uint64_t sizes = take_low_bytes(coder, SIZES_BYTES, SIZES_BYTES);
        bits.distance ^= take_low_bytes(coder, sizes & 15, sizeof(double));
        for (int i = 0; i < TICK_FLOATS; i++)
            bits.floats[i] ^=
                (uint32_t)take_low_bytes(coder, sizes >> (4 + 3 * i) & 7, sizeof(float));
        memcpy(tick, &bits, sizeof bits);
        tick->is_held = sizes >> HELD_BIT & 1;
        bits = guess_after(tick);
    }
}

void ledger_code(Ledger *ledger, Coder *coder, uint32_t now_tick)
{
    CODE(coder, ledger->first_tick);
    CODE(coder, ledger->end_tick);
    CODE(coder, ledger->revised_tick);
    CODE(coder, ledger->covered_tick);
    CODE(coder, ledger->stall_tick);
    CODE(coder, ledger->floored_tick);
    CODE(coder, ledger->floor_w);
    /* Once a ride is over and its trace has been revised, nothing reads the ticks. */
    if (!coder_require(coder, ledger->first_tick <= ledger->end_tick) ||
        now_tick - ledger->end_tick > TICK_HZ)
        return;
    uint32_t first = (uint32_t)greater((double)ledger->end_tick - LEDGER_TICKS, ledger->first_tick);
    if (coder->out)
        pack_ticks(ledger, first, coder->out);
    else
        unpack_ticks(ledger, first, coder);
}
