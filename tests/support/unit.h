/* cmocka with the headers that it needs first, and checks that it lacks. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

/* Every cmocka test takes a state that few use. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

#define assert_between(value, low, high)                                                           \
    do {                                                                                           \
        double measured = (value);                                                                 \
        if (!(measured >= (low) && measured <= (high)))                                            \
            fail_msg("%s is %g, outside %g to %g", #value, measured, (double)(low),                \
                     (double)(high));                                                              \
    } while (0)

#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

#define assert_mentions(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" does not mention \"%s\"", text, part);                                \
    } while (0)
