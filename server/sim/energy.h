/* Slow fatigue, after Ding et al. 2020: work and heat drain a store that rest and drinks refill,
 * and what is left sets the power band. Only bots have it; a person's watts are never scaled.
 *
 * Energy E starts at 1, and once down to 0.8 cannot rise above it. The bands begin at E = 0.8,
 * 0.5, 0.2 and 0. A drink boosts recovery for a time after the stop. A bot drinks at a water
 * point when E is below 0.95: paper riders stop for 8 s, and racers ride on. */
#pragma once

#define ENERGY_CAP 0.8 /* once down to this, there is no way back above it in the same race */
#define ENERGY_LOW 0.2

enum { ENERGY_BAND_COUNT = 4 };

typedef struct {
    double store_s;     /* how long a full store lasts at base power, with no recovery: W_S / k */
    double recovery_s;  /* how long an empty one would take to fill: 1 / U_T */
    double heat_weight; /* how much of the climate's strain is felt */
    double drink_boost; /* extra recovery after a drink: alpha */
    double drink_s;     /* for how long */
    double bands[ENERGY_BAND_COUNT]; /* the share of power left from 0.8, 0.5, 0.2 and 0 up */
} EnergyRules;

typedef struct {
    double level; /* from 0 to 1 */
    double boost_left_s;
} Energy;

#define ENERGY_FULL ((Energy){.level = 1})

/* `effort` is power as a share of base power. */
void energy_spend(Energy *energy, const EnergyRules *rules, double effort, double strain,
                  double duration_s);
void energy_drink(Energy *energy, const EnergyRules *rules);
double energy_power_share(const Energy *energy, const EnergyRules *rules);
