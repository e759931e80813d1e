/* From the server's replies to the plain structs that the rest of the client sees. */
#pragma once

#include "client/link/link.h"
#include "proto/convert.h"

/* Fills an empty answer, which is to be freed even after a failure. */
bool answer_read(const Wire__Reply *reply, int64_t now_ms, LinkAnswer *answer, Error *err);
void answer_free(LinkAnswer *answer);
