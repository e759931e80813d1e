#include "server/club/erasure.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/proof.h"
#include "server/race/log_erasure.h"
#include "server/store/archive_rows.h"
#include "server/store/log_files.h"
#include "server/store/result_rows.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { PIECE_BYTES = 1 << 20 };

typedef struct {
    bool differs;
    char sha256[SHA256_TEXT_SIZE];
} Rewritten;

/* By rider number. Release it with free(). */
static bool *list_kept_riders(Store *store, const Event *event, Error *err)
{
    int count;
    ResultRow *rows = store_list_results(store, event->id, &count, err);
    if (!rows)
        return NULL;
    bool *keeps = memory_zeroed(UINT16_MAX + 1, sizeof *keeps);
    for (int rider = 1; rider <= event->setup.bots; rider++)
        keeps[rider] = true;
    for (int i = 0; i < count; i++)
        keeps[rows[i].result.rider] |= rows[i].account != 0;
    free(rows);
    return keeps;
}

/* What follows a damaged record cannot be read, and so cannot be kept. On failure errno says why.
 */
static bool write_erased(const MappedLog *log, const bool *keeps, int file, Rewritten *rewritten)
{
    Buffer piece = {0};
    uint8_t digest[EVP_MAX_MD_SIZE];
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool ok = hash && EVP_DigestInit(hash, EVP_sha256());
    Reader in = reader_over(log->data, log->size);
    const uint8_t *magic = read_bytes(&in, strlen(LOG_MAGIC));
    if (magic)
        buffer_append(&piece, magic, strlen(LOG_MAGIC));
    size_t kept_bytes = in.position;
    for (bool more = true; ok && more;) {
        Record record;
        more = record_read(&in, &record);
        if (more) {
            rewritten->differs |= log_erase_record(&record, keeps, &piece);
            kept_bytes = in.position;
        }
        if (!more || piece.size >= PIECE_BYTES) {
            ok = EVP_DigestUpdate(hash, piece.data, piece.size) &&
                 file_write_all(file, piece.data, piece.size);
            piece.size = 0;
        }
    }
    rewritten->differs |= kept_bytes < log->size;
    ok = ok && fsync(file) == 0 && EVP_DigestFinal(hash, digest, NULL);
    if (ok)
        text_from_bytes(rewritten->sha256, digest, SHA256_TEXT_SIZE / 2);
    EVP_MD_CTX_free(hash);
    buffer_free(&piece);
    return ok;
}

/* A log that had been changed before must not gain a good hash by this. */
static bool update_verdict(Store *store, EventId id, const MappedLog *log, const char *new_sha256,
                           Error *err)
{
    Verdict verdict;
    char old_sha256[SHA256_TEXT_SIZE];
    if (!store_get_verdict(store, id, &verdict, err))
        return false;
    proof_hash(old_sha256, log->data, log->size);
    if (strcmp(old_sha256, verdict.log_sha256) == 0)
        text_copy(verdict.log_sha256, sizeof verdict.log_sha256, new_sha256);
    verdict.is_erased = true;
    return !verdict.time_ms || store_put_verdict(store, id, &verdict, err);
}

static bool replace_log(Store *store, const char *path, EventId id, const MappedLog *log,
                        const bool *keeps, Error *err)
{
    char fresh[PATH_SIZE];
    Rewritten rewritten = {0};
    int file = open(text_format(fresh, sizeof fresh, "%s.erasing", path),
                    O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    bool ok = (file >= 0 && write_erased(log, keeps, file, &rewritten)) ||
              file_error(err, "write", fresh);
    if (file >= 0)
        close(file);
    if (ok && rewritten.differs)
        ok = update_verdict(store, id, log, rewritten.sha256, err) &&
             (rename(fresh, path) == 0 || file_error(err, "write", path));
    unlink(fresh);
    file_sync_name(path);
    return ok;
}

bool erasure_rewrite_log(Store *store, const DataFolder *folder, const Event *event, Error *err)
{
    char path[PATH_SIZE];
    if (access(data_folder_race_log(folder, event->id, path), F_OK) != 0 && errno == ENOENT)
        return true;
    /* A backup holds this lock too, so that it never has the new log with the old hash. */
    int races = log_files_lock(folder, LOCK_EX | LOCK_NB);
    if (races < 0)
        return error_set(err, ERR_BUSY, "a backup is reading the race logs");
    MappedLog log = {0};
    bool *keeps = NULL;
    bool ok = (keeps = list_kept_riders(store, event, err)) &&
              mapped_log_open(&log, folder, event->id, err) &&
              replace_log(store, path, event->id, &log, keeps, err);
    mapped_log_close(&log);
    free(keeps);
    close(races);
    return ok;
}
