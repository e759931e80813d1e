/* The line of a GPX or TCX file. */
#pragma once

#include "common/course/track.h"

/* Fills an empty `track`, whose name stays empty if the file gives none. */
bool route_xml_read(const void *data, size_t size, Track *track, Error *err);
