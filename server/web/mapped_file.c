#include "server/web/mapped_file.h"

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

SharedBytes *mapped_file_open(const char *path, Error *err)
{
    struct stat info;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    void *data = descriptor >= 0 && fstat(descriptor, &info) == 0
                     ? mmap(NULL, info.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0)
                     : MAP_FAILED;
    SharedBytes *bytes = NULL;
    if (data == MAP_FAILED) {
        file_error(err, "read", path);
    } else {
        bytes = memory_zeroed(1, sizeof *bytes);
        *bytes = (SharedBytes){data, info.st_size, 1, unmap};
    }
    if (descriptor >= 0)
        close(descriptor);
    return bytes;
}
