/* How fast passwords can be guessed, and accounts made. A whole club may share one address, so an
 * address that has spent its guesses waits for the next, and a slip that is put right costs it
 * nothing. A name is whatever tells one account from all others, and times are monotonic. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

typedef struct Guesses Guesses;

Guesses *guesses_create(void);
void guesses_destroy(Guesses *guesses);

/* Both fail with ERR_BUSY. The second charges the name and the address, or neither: before the
 * hash, so that guesses made side by side all count. */
bool guesses_check_name(Guesses *guesses, const char *name, int64_t now_ms, Error *err);
bool guesses_charge(Guesses *guesses, const char *name, const char *address, int64_t now_ms,
                    Error *err);
void guesses_note_wrong(Guesses *guesses, const char *name, const char *address, int64_t now_ms);
/* Gives the address back this guess, and its slips at this name in the last minutes. */
void guesses_note_right(Guesses *guesses, const char *name, const char *address, int64_t now_ms);
/* Whether a right password would give the address more back than it costs. */
bool guesses_has_slipped(Guesses *guesses, const char *name, const char *address, int64_t now_ms);
void guesses_forget_name(Guesses *guesses, const char *name);

bool guesses_charge_sign_up(Guesses *guesses, const char *address, int64_t now_ms, Error *err);
