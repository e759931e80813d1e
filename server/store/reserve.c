#include "server/store/reserve.h"

#include "common/base/file.h"
#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    KIB = 1024,
    STAT_BLOCK_BYTES = 512,
    STEP_BYTES = 64 * KIB,
    FULL_BELOW_BYTES = 512 * KIB,
    SPARE_BYTES = 256 * KIB,
    WAL_BYTES = 1024 * KIB,
    INDEX_BYTES = 128 * KIB, /* for a write-ahead log of 64 MiB */
    /* Each result may be a commit of its own, and a person's has their watts in it. */
    RESULT_PERSON_BYTES = 128 * KIB,
    RESULT_BOT_BYTES = 48 * KIB,
    LOG_BYTES = 128 * KIB,
    LOG_AHEAD_S = 3 * 3600,
    LOG_PERSON_BYTES_PER_S = 120,
    LOG_BOT_BYTES_PER_S = 12,
    LEFT_FOR_RACES_BYTES = 1000 * 1000 * 1000,
    DISK_SHARES = 4, /* one file may hold one such share of the free space */
    /* SQLite locks this byte of the index to say that it is in use. */
    INDEX_IN_USE_BYTE = 128,
};

static bool is_out_of_space(void)
{
    return errno == ENOSPC || errno == EDQUOT;
}

static int64_t room_bytes(const struct stat *file)
{
    int64_t bytes = file->st_blocks * STAT_BLOCK_BYTES - file->st_size;
    return bytes > 0 ? bytes : 0;
}

/* False only for want of space. Where a file system cannot set any aside, there is no reserve. */
static bool set_aside(int descriptor, int64_t bytes)
{
    struct stat file;
    struct rlimit limit;
    if (fstat(descriptor, &file) != 0 || room_bytes(&file) >= bytes)
        return true;
    /* A little more, so that a growing file needs this seldom. */
    int64_t end = file.st_size + bytes + STEP_BYTES + bytes / 16;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)end > limit.rlim_cur)
        return true;
    /* The count of blocks takes in the file system's own, so the room may end a little sooner. */
    int64_t start =
        file.st_size + (room_bytes(&file) > STEP_BYTES ? room_bytes(&file) - STEP_BYTES : 0);
    return fallocate(descriptor, FALLOC_FL_KEEP_SIZE, start, end - start) == 0 ||
           !is_out_of_space();
}

/* A reserve must not be what fills a small disk. False if it had to be smaller for that. */
static bool set_aside_a_share(int descriptor, int64_t bytes)
{
    struct stat file;
    struct statvfs disk;
    if (fstat(descriptor, &file) != 0 || fstatvfs(descriptor, &disk) != 0)
        return true;
    int64_t spare = (int64_t)(disk.f_bavail * disk.f_frsize) - FULL_BELOW_BYTES - STEP_BYTES;
    int64_t share = (spare + room_bytes(&file)) / DISK_SHARES;
    return room_bytes(&file) >= bytes ||
           (set_aside(descriptor, bytes < share ? bytes : share) && bytes <= share);
}

static bool is_full(const char *folder)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_bavail * disk.f_frsize >= FULL_BELOW_BYTES)
        return false;
    /* Root may write more than is said to be available, and some file systems give no count. */
    int probe = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    bool has_space = probe >= 0 && fallocate(probe, 0, 0, FULL_BELOW_BYTES) == 0;
    bool is_known = disk.f_blocks > 0 || is_out_of_space();
    if (probe >= 0)
        close(probe);
    return !has_space && is_known;
}

static int open_beside(const char *database, const char *suffix)
{
    char path[PATH_SIZE];
    return open(text_format(path, sizeof path, "%s%s", database, suffix), O_RDWR | O_CLOEXEC);
}

bool reserve_renew(const char *database)
{
    char copy[PATH_SIZE];
    if (is_full(dirname(text_copy(copy, sizeof copy, database))))
        return false;
    int wal = open_beside(database, "-wal");
    if (wal < 0)
        return true;
    bool has_room = set_aside(wal, WAL_BYTES);
    close(wal);
    return has_room;
}

void reserve_for_results(const char *database, Headcount field)
{
    int wal = open_beside(database, "-wal");
    if (wal < 0)
        return;
    set_aside_a_share(wal, WAL_BYTES + (int64_t)field.people * RESULT_PERSON_BYTES +
                               (int64_t)field.bots * RESULT_BOT_BYTES);
    close(wal);
}

bool reserve_for_race_log(int descriptor, Headcount field)
{
    int64_t bytes_per_s = field.people * LOG_PERSON_BYTES_PER_S + field.bots * LOG_BOT_BYTES_PER_S;
    return set_aside_a_share(descriptor, LOG_BYTES + bytes_per_s * LOG_AHEAD_S);
}

bool reserve_leaves_room_for(const char *folder, int64_t bytes)
{
    struct statvfs disk;
    if (statvfs(folder, &disk) != 0 || disk.f_blocks == 0)
        return !is_full(folder);
    int64_t half = (int64_t)(disk.f_blocks * disk.f_frsize) / 2;
    return (int64_t)(disk.f_bavail * disk.f_frsize) - bytes >=
           (half < LEFT_FOR_RACES_BYTES ? half : LEFT_FOR_RACES_BYTES);
}

void reserve_release(const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0 || room_bytes(&file) < STEP_BYTES)
        return;
    int descriptor = open(path, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    /* Asked again of the open file, since another may have been renamed to its name. */
    if (fstat(descriptor, &file) == 0)
        (void)!ftruncate(descriptor, file.st_size);
    close(descriptor);
}

static bool lock_index(int descriptor, short type)
{
    struct flock lock = {.l_type = type, .l_start = INDEX_IN_USE_BYTE, .l_len = 1};
    return fcntl(descriptor, F_OFD_SETLK, &lock) == 0;
}

static bool zero_in_place(int descriptor)
{
    static const char zeros[4 * KIB];
    struct stat file;
    bool ok = fstat(descriptor, &file) == 0;
    for (off_t done = 0; ok && done < file.st_size; done += sizeof zeros)
        ok = file_write_all(descriptor, zeros, sizeof zeros);
    return ok;
}

/* The first connection must not trust the log's index, so SQLite truncates it, and on a full disk
 * may not get the blocks back. This takes SQLite's own locks to be first instead, and clears the
 * index in place. SQLite then rebuilds it from the log. */
int reserve_hold_index(const char *database)
{
    int index = open_beside(database, "-shm");
    if (index >= 0 && lock_index(index, F_WRLCK))
        lock_index(index, zero_in_place(index) ? F_RDLCK : F_UNLCK);
    return index;
}

void reserve_for_index(int descriptor)
{
    set_aside(descriptor, INDEX_BYTES);
}

void reserve_spend_spare_if_full(const char *folder)
{
    char path[PATH_SIZE];
    if (is_full(folder) && path_join(path, folder, RESERVE_SPARE_FILE, NULL))
        (void)!truncate(path, 0);
}

void reserve_keep_spare(const char *folder)
{
    char path[PATH_SIZE];
    int spare = path_join(path, folder, RESERVE_SPARE_FILE, NULL)
                    ? open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600)
                    : -1;
    if (spare < 0)
        return;
    if (!is_full(folder))
        set_aside(spare, SPARE_BYTES - STEP_BYTES);
    close(spare);
}
