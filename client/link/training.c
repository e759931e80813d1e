#include "client/link/training.h"

#include "common/base/maths.h"

#include <math.h>

Body training_body(Body chosen, Body usual)
{
    return (Body){
        .mass_kg = chosen.mass_kg > 0 ? chosen.mass_kg : usual.mass_kg,
        .height_cm = chosen.height_cm > 0 ? chosen.height_cm : usual.height_cm,
        .ftp_w = chosen.ftp_w > 0 ? chosen.ftp_w : usual.ftp_w,
    };
}

double training_own_wkg(const Body *body)
{
    return clamp(body->ftp_w / body->mass_kg, WKG_MIN, WKG_MAX);
}

double training_easy_wkg(const Body *body)
{
    return clamp(round(8 * body->ftp_w / body->mass_kg) / 10, WKG_MIN, WKG_MAX);
}
