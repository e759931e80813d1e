#include "server/club/mapped_file.h"

#include "common/base/file.h"
#include "common/base/memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void unmap(void *data, size_t size)
{
    munmap(data, size);
}

bool mapped_file_map(const char *path, void **data, size_t *size, Error *err)
{
    struct stat status;
    *data = NULL;
    *size = 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error(err, "read", path);
    bool ok = fstat(descriptor, &status) == 0;
    if (ok && status.st_size > 0) {
        void *mapped = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
        ok = mapped != MAP_FAILED;
        *data = ok ? mapped : NULL;
        *size = ok ? (size_t)status.st_size : 0;
    }
    ok = ok || file_error(err, "read", path);
    close(descriptor);
    return ok;
}

SharedBytes *mapped_file_open(const char *path, Error *err)
{
    void *data;
    size_t size;
    if (!mapped_file_map(path, &data, &size, err))
        return NULL;
    if (!data) {
        error_set(err, ERR_IO, "%s is empty", path);
        return NULL;
    }
    return memory_copy(&(SharedBytes){data, size, 1, unmap}, sizeof(SharedBytes));
}
