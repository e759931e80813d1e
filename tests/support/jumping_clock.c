/* Preloaded, it moves the wall clock by the size in bytes of the file at PACELINE_CLOCK_JUMP, and
 * the monotonic one by that of the file at PACELINE_MONOTONIC_JUMP. */
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int clock_gettime(clockid_t clock, struct timespec *now)
{
    int status = (int)syscall(SYS_clock_gettime, clock, now);
    const char *path = clock == CLOCK_REALTIME    ? getenv("PACELINE_CLOCK_JUMP")
                       : clock == CLOCK_MONOTONIC ? getenv("PACELINE_MONOTONIC_JUMP")
                                                  : NULL;
    struct stat jump;
    if (path && stat(path, &jump) == 0)
        now->tv_sec += jump.st_size;
    return status;
}
