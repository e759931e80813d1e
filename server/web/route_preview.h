/* What cleaning made of an uploaded route, for an organiser to look at before keeping it. */
#pragma once

#include "common/formats/route.h"

#include <jansson.h>

json_t *route_preview(const Course *course, const Warnings *warnings);
