#include "server/web/ride_files.h"

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/mapped_file.h"

#include <stdlib.h>
#include <string.h>

#define COMPRESSED ".gz"

enum { FILES_MAX = 128, FILE_NAME_SIZE = 128 };

typedef struct {
    char name[FILE_NAME_SIZE];
    SharedBytes *bytes;
    bool is_versioned;
} MappedFile;

struct RideFiles {
    char folder[PATH_SIZE];
    MappedFile items[FILES_MAX];
    int count;
};

static void map_file(const char *path, void *context)
{
    RideFiles *files = context;
    SharedBytes *bytes = files->count < FILES_MAX ? mapped_file_open(path, NULL) : NULL;
    if (!bytes) { /* it may be a version's folder */
        folder_visit(path, "*" COMPRESSED, map_file, files);
        return;
    }
    const char *name = path + strlen(files->folder) + 1;
    MappedFile *file = &files->items[files->count++];
    *file = (MappedFile){.bytes = bytes, .is_versioned = strchr(name, '/')};
    text_format(file->name, sizeof file->name, "%.*s",
                (int)(strlen(name) - (file->is_versioned ? strlen(COMPRESSED) : 0)), name);
}

RideFiles *ride_files_open(void)
{
    static const char *const places[] = {"ride", "../share/paceline/ride"};
    RideFiles *files = memory_zeroed(1, sizeof *files);
    char program[PATH_SIZE], beside[PATH_SIZE];
    for (size_t i = 0; i < COUNT_OF(places) && files->count == 0; i++)
        if (realpath("/proc/self/exe", program) &&
            path_join(files->folder, path_parent(beside, program), places[i], NULL))
            folder_visit(files->folder, "*", map_file, files);
    return files;
}

void ride_files_close(RideFiles *files)
{
    for (int i = 0; files && i < files->count; i++)
        shared_bytes_release(files->items[i].bytes);
    free(files);
}

RideFile ride_files_find(RideFiles *files, const char *name)
{
    for (MappedFile *file = files->items; file < files->items + files->count; file++)
        if (strcmp(file->name, name) == 0)
            return (RideFile){shared_bytes_hold(file->bytes), file->is_versioned};
    return (RideFile){0};
}
