/* Route files, through to a cleaned course, and FIT files as rides to replay. */
#include "common/formats/activity.h"
#include "common/formats/route.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint8_t *file = fuzz_mend_fit(data, size);
    Warnings warnings = {0};
    Error err = {0};
    Course *course = route_decode(file, size, "road", &warnings, &err);
    REQUIRE(course ? course_check(course, NULL) : err.message[0]);
    course_destroy(course);
    activity_destroy(activity_decode(file, size, &err));
    free(file);
    return 0;
}
