/* One rider model, and its two sets of numbers. */
#pragma once

#include "common/event/rules.h"
#include "server/sim/energy.h"

typedef struct {
    EnergyRules energy;
    double distance_incentive; /* more power by the finish: alpha1 */
    double rank_incentive;     /* more power in last place: beta */
    double noise;              /* power is off by up to this share, drawn anew each second */
    double power_lag_s;
    bool drafts;
    bool bounded; /* by critical power */
} Model;

const Model *model_numbers(RiderModel model);
