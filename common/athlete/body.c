#include "common/athlete/body.h"

#include <math.h>

static bool check_range(const char *what, double value, int min, int max, const char *unit,
                        Error *err)
{
    if (value >= min && value <= max)
        return true;
    return error_set(err, ERR_RANGE, "%s must be from %d to %d %s, not %g", what, min, max, unit,
                     value);
}

Body body_with_fallback(Body body, Body fallback)
{
    return (Body){.mass_kg = body.mass_kg != 0 ? body.mass_kg : fallback.mass_kg,
                  .height_cm = body.height_cm != 0 ? body.height_cm : fallback.height_cm,
                  .ftp_w = body.ftp_w != 0 ? body.ftp_w : fallback.ftp_w};
}

Body body_changes(Body before, Body after)
{
    return (Body){.mass_kg = after.mass_kg == before.mass_kg ? 0 : after.mass_kg,
                  .height_cm = after.height_cm == before.height_cm ? 0 : after.height_cm,
                  .ftp_w = after.ftp_w == before.ftp_w ? 0 : after.ftp_w};
}

bool body_is_whole(const Body *body)
{
    return body->mass_kg != 0 && body->height_cm != 0 && body->ftp_w != 0;
}

bool body_equals(const Body *a, const Body *b)
{
    return a->mass_kg == b->mass_kg && a->height_cm == b->height_cm && a->ftp_w == b->ftp_w;
}

bool body_check(const Body *body, Error *err)
{
    return check_range("weight", body->mass_kg, BODY_MASS_MIN_KG, BODY_MASS_MAX_KG, "kg", err) &&
           check_range("height", body->height_cm, BODY_HEIGHT_MIN_CM, BODY_HEIGHT_MAX_CM, "cm",
                       err) &&
           check_range("FTP", body->ftp_w, BODY_FTP_MIN_W, BODY_FTP_MAX_W, "W", err);
}

double body_drag_area_m2(const Body *body)
{
    const double drag_coefficient = 0.70;
    double frontal_area_m2 =
        0.0276 * pow(body->height_cm / 100, 0.725) * pow(body->mass_kg, 0.425) + 0.1647;
    return drag_coefficient * frontal_area_m2;
}

/* Both follow the rows of Coggan's power profile, and grow less than in proportion to threshold. */
double body_reserve_j(const Body *body)
{
    return 130 * body->mass_kg + 30 * body->ftp_w;
}

double body_sprint_w(const Body *body)
{
    return 4.4 * body->mass_kg + 2.6 * body->ftp_w;
}

int body_power_zone(const Body *body, double power_w)
{
    static const double upper_share_of_ftp[POWER_ZONE_COUNT - 1] = {0.55, 0.75, 0.90,
                                                                    1.05, 1.20, 1.50};
    int zone = 1;
    while (zone < POWER_ZONE_COUNT && power_w > upper_share_of_ftp[zone - 1] * body->ftp_w)
        zone++;
    return zone;
}
