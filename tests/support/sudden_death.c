/* Preloaded, it kills the program just before its Nth step on the disk, where N is
 * PACELINE_DIE_AT_STEP. A step makes, moves or removes a name, or syncs a file. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void step(void)
{
    static _Atomic long steps;
    const char *last = getenv("PACELINE_DIE_AT_STEP");
    if (last && ++steps == strtol(last, NULL, 10))
        raise(SIGKILL);
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
int rename(const char *from, const char *to)
{
    step();
    return renameat(AT_FDCWD, from, AT_FDCWD, to);
}

int mkdir(const char *path, mode_t mode)
{
    if (access(path, F_OK) != 0)
        step();
    return mkdirat(AT_FDCWD, path, mode);
}

int rmdir(const char *path)
{
    step();
    return unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

int unlink(const char *path)
{
    step();
    return unlinkat(AT_FDCWD, path, 0);
}

int remove(const char *path)
{
    return unlink(path) == 0 ? 0 : unlinkat(AT_FDCWD, path, AT_REMOVEDIR);
}

int fdatasync(int descriptor)
{
    step();
    return (int)syscall(SYS_fdatasync, descriptor);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
