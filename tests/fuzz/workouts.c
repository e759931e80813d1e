#include "common/formats/workout_file.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = fuzz_mend_fit(data, size);
    Warnings warnings = {0};
    Error err = {0};
    Workout workout = {0};
    if (workout_decode(file, size, "tuesday", &workout, &warnings, &err)) {
        REQUIRE(workout.duration_s > 0 && workout.duration_s <= WORKOUT_MAX_S + 1);
        REQUIRE(isfinite(workout_mean_power_w(&workout, 250) + workout_load(&workout, 250)));
    } else {
        REQUIRE(err.message[0]);
    }
    workout_free(&workout);
    free(file);
    return 0;
}
