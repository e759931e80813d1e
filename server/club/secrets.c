#include "server/club/secrets.h"

#include "common/base/text.h"

#include <argon2.h>
#include <assert.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <stdlib.h>
#include <string.h>

/* OWASP's advice for argon2id: a small server can still let a whole club in within seconds. */
enum { PASSES = 2, MEMORY_KIB = 19 * 1024, LANES = 1, SALT_BYTES = 16, DIGEST_BYTES = 32 };

bool secret_create(char out[SECRET_SIZE], size_t byte_count, Error *err)
{
    uint8_t bytes[SECRET_SIZE / 2];
    assert(byte_count <= sizeof bytes);
    if (RAND_bytes(bytes, (int)byte_count) != 1)
        return error_set(err, ERR_IO, "the system gave no random numbers");
    text_from_bytes(out, bytes, byte_count);
    return true;
}

char *secret_derive(char out[SECRET_SIZE], const char *key, const char *seed)
{
    uint8_t digest[SHA256_DIGEST_LENGTH];
    if (!HMAC(EVP_sha256(), key, (int)strlen(key), (const uint8_t *)seed, strlen(seed), digest,
              NULL))
        abort(); /* out of memory, as everywhere else */
    return text_from_bytes(out, digest, INVITE_BYTES);
}

char *secret_hash(char out[SECRET_SIZE], const char *secret)
{
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256((const uint8_t *)secret, strlen(secret), digest);
    return text_from_bytes(out, digest, sizeof digest);
}

bool password_check_new(const char *password, Error *err)
{
    if (text_length(password) < PASSWORD_LENGTH_MIN || strlen(password) >= PASSWORD_SIZE)
        return error_set(err, ERR_RANGE,
                         "a password needs at least %d characters, and at most %d bytes",
                         PASSWORD_LENGTH_MIN, PASSWORD_SIZE - 1);
    return true;
}

void password_work_run(PasswordWork *work)
{
    size_t length = strlen(work->password);
    uint8_t salt[SALT_BYTES];
    work->outcome = PASSWORD_FAULT;
    if (work->hash[0]) {
        int verdict = argon2id_verify(work->hash, work->password, length);
        if (verdict == ARGON2_OK || verdict == ARGON2_VERIFY_MISMATCH)
            work->outcome = verdict == ARGON2_OK ? PASSWORD_RIGHT : PASSWORD_WRONG;
    } else if (RAND_bytes(salt, sizeof salt) == 1 &&
               argon2id_hash_encoded(PASSES, MEMORY_KIB, LANES, work->password, length, salt,
                                     sizeof salt, DIGEST_BYTES, work->hash,
                                     sizeof work->hash) == ARGON2_OK) {
        work->outcome = PASSWORD_HASHED;
    }
    explicit_bzero(work->password, sizeof work->password);
}
