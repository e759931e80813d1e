/* The club's events as iCalendar (RFC 5545). */
#pragma once

#include "proto/convert.h"

void calendar_feed_write(const Wire__Events *events, Buffer *out);
