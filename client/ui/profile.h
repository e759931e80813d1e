/* A lap's heights as a small picture, coloured by how steeply it climbs. */
#pragma once

#include "client/render/overlay.h"
#include "common/course/course.h"

enum { PROFILE_POINTS = 129 };

typedef struct {
    float heights_m[PROFILE_POINTS]; /* at even steps */
    double length_m;
} Profile;

Profile profile_of_course(const Course *course);
/* From any number of heights at even steps. */
Profile profile_of_heights(const float *heights_m, int count, double length_m);
/* `ridden` is the share of the lap behind the rider, or negative for no rider. */
void profile_draw(Overlay *overlay, Box box, const Profile *profile, double ridden);
Ink profile_grade_ink(double grade);
