/* A race's whole state as bytes, from which another process rides on bit for bit.
 *
 * Structs are copied as they lie in memory, so the bytes pass only between builds with the same
 * race_state_layout, and are never kept on disk. A checksum finds damage. It does not find forgery:
 * any bytes are safe to read, but ride on only from those that a trusted server wrote. */
#pragma once

#include "server/race/race_log.h"

/* Appends to `out`. The size follows the riders who have joined. */
void race_state_write(Buffer *out, const RebuiltRace *race);
/* Release `out` with rebuilt_race_free. It is all zero after a failure. */
bool race_state_read(const uint8_t *bytes, size_t size, RebuiltRace *out, Error *err);
/* A fingerprint of the rules and of the structs that are copied. */
uint32_t race_state_layout(void);
