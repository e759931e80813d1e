/* Names and stores ride files. */
#include "client/store/rides.h"

#include "client/store/profiles.h"
#include "common/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <time.h>
#include <unistd.h>

enum { TITLE_SIZE = 49, STAMP_SIZE = 32, COPIES_MAX = 1000 };

/* A title comes from a server, so only what is safe in a file's name anywhere gets through. */
static void make_slug(char out[TITLE_SIZE], const char *title)
{
    size_t size = 0;
    bool gap = true;
    for (const char *c = title; *c && size + 2 < TITLE_SIZE; c++) {
        bool keep = isalnum((unsigned char)*c);
        if (keep && gap)
            out[size++] = '-';
        if (keep)
            out[size++] = (char)tolower((unsigned char)*c);
        gap = !keep;
    }
    out[size] = '\0';
}

/* Creating the file empty claims its name, even against another client. */
static bool claim_name(const char *folder, const char *stem, char path[PATH_SIZE], Error *err)
{
    for (int copy = 1; copy <= COPIES_MAX; copy++) {
        char name[STAMP_SIZE + 2 * TITLE_SIZE];
        if (copy == 1)
            text_format(name, sizeof name, "%s.fit", stem);
        else
            text_format(name, sizeof name, "%s-%d.fit", stem, copy);
        if (!path_join(path, folder, name, err))
            return false;
        int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (descriptor >= 0)
            return close(descriptor) == 0;
        if (errno != EEXIST)
            break;
    }
    return file_error(err, "create", path);
}

bool rides_store(const Buffer *fit, int64_t start_unix_s, const char *title, char path[PATH_SIZE],
                 Error *err)
{
    char stamp[STAMP_SIZE] = "ride", slug[TITLE_SIZE], stem[STAMP_SIZE + TITLE_SIZE];
    struct tm local;
    if (localtime_r(&(time_t){start_unix_s}, &local))
        strftime(stamp, sizeof stamp, "%Y-%m-%d-%H%M%S", &local);
    make_slug(slug, title);
    text_format(stem, sizeof stem, "%s%s", stamp, slug);

    char home[PATH_SIZE], folder[PATH_SIZE];
    if (!profile_data_folder(home, err) || !path_join(folder, home, "rides", err) ||
        !folder_make(folder, err) || !claim_name(folder, stem, path, err))
        return false;
    if (file_replace(path, fit->data, fit->size, 0600, err))
        return true;
    unlink(path);
    return false;
}
