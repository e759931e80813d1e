#include "server/club/guesses.h"

#include "common/base/maths.h"
#include "common/base/memory.h"
#include "common/base/rate.h"
#include "common/base/text.h"
#include "server/club/throttle.h"
#include "server/records/account.h"
#include "server/records/name_key.h"

#include <math.h>
#include <stdlib.h>

static const Rate guesses_at_a_name = {.burst = 5, .interval_ms = 60000};
static const Rate guesses_from_an_address = {.burst = 30, .interval_ms = 10000};
static const Rate slips_remembered = {.burst = 5, .interval_ms = 120000};
static const Rate sign_ups_from_an_address = {.burst = 200, .interval_ms = 60000};

struct Guesses {
    Throttle *by_name, *by_address, *slips, *sign_ups;
};

Guesses *guesses_create(void)
{
    Guesses *guesses = memory_zeroed(1, sizeof *guesses);
    *guesses =
        (Guesses){throttle_create(), throttle_create(), throttle_create(), throttle_create()};
    return guesses;
}

void guesses_destroy(Guesses *guesses)
{
    if (!guesses)
        return;
    throttle_destroy(guesses->by_name);
    throttle_destroy(guesses->by_address);
    throttle_destroy(guesses->slips);
    throttle_destroy(guesses->sign_ups);
    free(guesses);
}

static bool check(Throttle *throttle, const char *key, Rate rate, int64_t now_ms, Error *err)
{
    double wait_ms = rate_wait_ms(rate, *throttle_allowance(throttle, key), now_ms);
    return wait_ms == 0 ||
           error_set(err, ERR_BUSY, "too many attempts; try again in %.0f s", ceil(wait_ms / 1000));
}

static bool charge(Throttle *throttle, const char *key, Rate rate, int64_t now_ms, Error *err)
{
    return check(throttle, key, rate, now_ms, err) &&
           rate_take(rate, throttle_allowance(throttle, key), now_ms);
}

bool guesses_check_name(Guesses *guesses, const char *name, int64_t now_ms, Error *err)
{
    return check(guesses->by_name, name, guesses_at_a_name, now_ms, err);
}

bool guesses_charge(Guesses *guesses, const char *name, const char *address, int64_t now_ms,
                    Error *err)
{
    return guesses_check_name(guesses, name, now_ms, err) &&
           charge(guesses->by_address, address, guesses_from_an_address, now_ms, err) &&
           charge(guesses->by_name, name, guesses_at_a_name, now_ms, err);
}

bool guesses_charge_sign_up(Guesses *guesses, const char *address, int64_t now_ms, Error *err)
{
    return charge(guesses->sign_ups, address, sign_ups_from_an_address, now_ms, err);
}

static double *slips_of(Guesses *guesses, const char *name, const char *address)
{
    char pair[PEER_ADDRESS_SIZE + NAME_KEY_SIZE];
    return throttle_allowance(guesses->slips,
                              text_format(pair, sizeof pair, "%s %s", address, name));
}

void guesses_note_wrong(Guesses *guesses, const char *name, const char *address, int64_t now_ms)
{
    rate_take(slips_remembered, slips_of(guesses, name, address), now_ms);
}

bool guesses_was_wrong_lately(Guesses *guesses, const char *name, const char *address,
                              int64_t now_ms)
{
    return *slips_of(guesses, name, address) > (double)now_ms;
}

void guesses_note_right(Guesses *guesses, const char *name, const char *address, int64_t now_ms)
{
    double *forgotten_at_ms = slips_of(guesses, name, address);
    double slips =
        ceil(greater(*forgotten_at_ms - (double)now_ms, 0) / slips_remembered.interval_ms);
    *forgotten_at_ms = 0;
    *throttle_allowance(guesses->by_address, address) -=
        (1 + slips) * guesses_from_an_address.interval_ms;
    guesses_forget_name(guesses, name);
}

void guesses_forget_name(Guesses *guesses, const char *name)
{
    *throttle_allowance(guesses->by_name, name) = 0;
}
