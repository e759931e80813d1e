/* Passwords, and the random secrets behind login tokens and invites. */
#pragma once

#include "common/base/options.h"
#include "server/records/account.h"

enum { TOKEN_BYTES = 32, INVITE_BYTES = 12, SECRET_SIZE = 65, PASSWORD_LENGTH_MIN = 8 };

/* As hex. */
bool secret_create(char out[SECRET_SIZE], size_t byte_count, Error *err);
/* An invite's code, which neither of the two gives alone. Returns `out`. */
char *secret_derive(char out[SECRET_SIZE], const char *key, const char *seed);
/* What the database keeps instead. A fast hash is enough for random bytes. Returns `out`. */
char *secret_hash(char out[SECRET_SIZE], const char *secret);

/* Tens of milliseconds of argon2id, as a value that can go to a worker thread. */
typedef struct {
    char password[PASSWORD_SIZE];  /* wiped by the work */
    char hash[PASSWORD_HASH_SIZE]; /* to check against; when empty, the work fills it */
    enum { PASSWORD_FAULT, PASSWORD_HASHED, PASSWORD_RIGHT, PASSWORD_WRONG } outcome;
} PasswordWork;

bool password_check_new(const char *password, Error *err);
void password_work_run(PasswordWork *work);
