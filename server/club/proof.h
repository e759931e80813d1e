/* Verifying a race. When it ends it is re-run from its log, and the verdict is stored with hashes
 * of the log and the results. If the rules have changed since, or a member's inputs have been
 * erased, it cannot be re-run, and those hashes are checked instead. */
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
