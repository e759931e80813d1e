/* Commands for Wahoo's own control characteristic, which trainers from before FTMS have. */
#pragma once

#include "client/protocols/reading.h"

TrainerCommand wahoo_encode_unlock(void);
TrainerCommand wahoo_encode_target_power(double power_w);
/* Enters simulation, on asphalt in still air. Slopes count only after it. */
TrainerCommand wahoo_encode_rider(double mass_kg);
TrainerCommand wahoo_encode_grade(double grade);
