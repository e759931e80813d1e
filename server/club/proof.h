/* Proving a race. It is ridden again when it ends, and that verdict is kept with hashes of its log
 * and its results. Other rules, or a log that has lost a member's inputs, cannot ride it again, and
 * check those hashes instead. */
#pragma once

#include "server/club/mapped_log.h"
#include "server/race/race_log.h"
#include "server/records/verdict.h"

/* `results` are as ridden, in any order. There is none if `stop` is set meanwhile. */
Verdict proof_make(const MappedLog *log, const Result *results, int count, const atomic_bool *stop);
/* `stored` may be none. */
ReplayVerdict proof_check(const Verdict *stored, const MappedLog *log, const Result *results,
                          int count, bool *was_ridden_again);
void proof_hash(char out[SHA256_TEXT_SIZE], const uint8_t *bytes, size_t size);
