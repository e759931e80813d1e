/* The paper gives no constants. Its set here is fitted to the speeds that it reports, which no
 * human could ride; the race set is chosen from what people do. */
#include "server/bots/model.h"

static const Model MODELS[MODEL_COUNT] = {
    [MODEL_PAPER] =
        {
            .energy = {.store_s = 500,
                       .recovery_s = 780,
                       .heat_weight = 1,
                       .drink_boost = 0.6,
                       .drink_s = 60,
                       .bands = {1, 0.9, 0.7, 0.6}},
            .distance_incentive = 0.05,
            .rank_incentive = 0.04,
            .noise = 0.05,
            .power_lag_s = 1,
        },
    /* An hour at threshold leaves half of the store, and the worst heat costs 13% in the end. */
    [MODEL_RACE] =
        {
            .energy = {.store_s = 4500,
                       .recovery_s = 3 * 3600,
                       .heat_weight = 0.5,
                       .drink_boost = 0.6,
                       .drink_s = 900,
                       .bands = {1, 0.97, 0.93, 0.87}},
            .distance_incentive = 0.03,
            .rank_incentive = 0.02,
            .noise = 0.03,
            .power_lag_s = 0.3,
            .drafts = true,
            .bounded = true,
        },
};

const Model *model_numbers(RiderModel model)
{
    return &MODELS[model];
}
