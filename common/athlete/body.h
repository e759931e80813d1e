/* The numbers that describe one person on a bike. */
#pragma once

#include "common/base/error.h"

typedef struct {
    double mass_kg, height_cm, ftp_w;
} Body;

#define BODY_DEFAULT ((Body){.mass_kg = 75, .height_cm = 178, .ftp_w = 200})

enum {
    BODY_MASS_MIN_KG = 20,
    BODY_MASS_MAX_KG = 250,
    BODY_HEIGHT_MIN_CM = 100,
    BODY_HEIGHT_MAX_CM = 230,
    BODY_FTP_MIN_W = 30,
    BODY_FTP_MAX_W = 700,
    POWER_MAX_W = 2500, /* anything above is a sensor fault */
    POWER_ZONE_COUNT = 7,
};

/* Rows for an Option table. */
#define BODY_OPTIONS(body)                                                                         \
    {"--mass",                                                                                     \
     "KG",                                                                                         \
     "the rider's weight (default 75)",                                                            \
     .number = &(body).mass_kg,                                                                    \
     .min = BODY_MASS_MIN_KG,                                                                      \
     .max = BODY_MASS_MAX_KG},                                                                     \
        {"--height",                                                                               \
         "CM",                                                                                     \
         "the rider's height (default 178)",                                                       \
         .number = &(body).height_cm,                                                              \
         .min = BODY_HEIGHT_MIN_CM,                                                                \
         .max = BODY_HEIGHT_MAX_CM},                                                               \
    {                                                                                              \
        "--ftp", "W", "the power held for an hour (default 200)",                                  \
            .number = &(body).ftp_w, .min = BODY_FTP_MIN_W, .max = BODY_FTP_MAX_W                  \
    }

/* clang-format off */
/* Like BODY_OPTIONS, where an absent value stays as it is. */
#define BODY_CHANGE_OPTIONS(body, whose)                                                           \
    {"--mass", "KG", whose " weight", .number = &(body).mass_kg,                                   \
     .min = BODY_MASS_MIN_KG, .max = BODY_MASS_MAX_KG},                                            \
    {"--height", "CM", whose " height", .number = &(body).height_cm,                               \
     .min = BODY_HEIGHT_MIN_CM, .max = BODY_HEIGHT_MAX_CM},                                        \
    {"--ftp", "W", whose " one-hour power", .number = &(body).ftp_w,                               \
     .min = BODY_FTP_MIN_W, .max = BODY_FTP_MAX_W}
/* clang-format on */

/* Each value of 0 is replaced. */
Body body_with_fallback(Body body, Body fallback);
/* The values of `after` that differ, and 0 for the others. */
Body body_changes(Body before, Body after);
/* None of its values is 0. */
bool body_is_whole(const Body *body);
bool body_equals(const Body *a, const Body *b);
bool body_check(const Body *body, Error *err);
/* On a road bike, in the drops. Uses libm, so a race log stores the result. */
double body_drag_area_m2(const Body *body);
/* What is usual for this weight and threshold: the work that can be done above threshold (W'), and
 * the power of a short sprint. */
double body_reserve_j(const Body *body);
double body_sprint_w(const Body *body);
/* 1 (recovery) to POWER_ZONE_COUNT (sprint). */
int body_power_zone(const Body *body, double power_w);
