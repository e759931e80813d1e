/* Rate limits on password guesses and new accounts. A whole club may share one address, so an
 * address that has used up its guesses waits rather than fails, and a right password refunds its
 * recent wrong ones for that name. A `name` is any text that identifies an account. Times are
 * monotonic. */
#pragma once

#include "common/base/error.h"

#include <stdint.h>

typedef struct Guesses Guesses;

Guesses *guesses_create(void);
void guesses_destroy(Guesses *guesses);

/* Both fail with ERR_BUSY. The second takes one guess from both the name and the address, or from
 * neither. Call it before hashing, so that concurrent guesses all count. */
bool guesses_check_name(Guesses *guesses, const char *name, int64_t now_ms, Error *err);
bool guesses_charge(Guesses *guesses, const char *name, const char *address, int64_t now_ms,
                    Error *err);
void guesses_note_wrong(Guesses *guesses, const char *name, const char *address, int64_t now_ms);
/* Refunds the address this guess, and its wrong ones for this name in the last minutes. */
void guesses_note_right(Guesses *guesses, const char *name, const char *address, int64_t now_ms);
/* Whether the address has recent wrong guesses for this name, which a right password would
 * refund. */
bool guesses_was_wrong_lately(Guesses *guesses, const char *name, const char *address,
                              int64_t now_ms);
void guesses_forget_name(Guesses *guesses, const char *name);

bool guesses_charge_sign_up(Guesses *guesses, const char *address, int64_t now_ms, Error *err);
