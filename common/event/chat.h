/* What riders may say to each other. */
#pragma once

#include "common/base/error.h"

#define CHAT_ORGANISER_NAME "Race control"

enum { CHAT_LENGTH_MAX = 120, CHAT_SIZE = 4 * CHAT_LENGTH_MAX + 1, PHRASE_COUNT = 8 };

/* All that can be said while racing. They may be added to, but never reworded. */
extern const char *const PHRASES[PHRASE_COUNT];

bool chat_check(const char *text, bool is_racing, Error *err);
