/* Only a port that sysfs shows to be a stick is opened unasked: others may be anything. */
#include "client/platform/native/ant_port.h"

#include "common/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <termios.h>
#include <unistd.h>

/* The USB device is two levels above a serial port's own. */
static bool has_id(const char *port_folder, const char *file, const char *wanted)
{
    char path[PATH_SIZE], id[5];
    FILE *stream =
        fopen(text_format(path, sizeof path, "%s/device/../../%s", port_folder, file), "re");
    if (!stream)
        return false;
    bool matches = fgets(id, sizeof id, stream) && strlen(id) == 4 && strstr(wanted, id);
    fclose(stream);
    return matches;
}

bool ant_port_find(const char *named, const char *ports_folder, char out[PATH_SIZE], Error *err)
{
    if (*named)
        return realpath(named, out) ||
               error_set(err, ERR_NOT_FOUND, "there is no ANT+ stick at %s; plug it in", named);
    char pattern[PATH_SIZE];
    glob_t ports = {0};
    glob(text_format(pattern, sizeof pattern, "%s/ttyUSB*", ports_folder), 0, NULL, &ports);
    out[0] = '\0';
    for (size_t i = 0; i < ports.gl_pathc && !out[0]; i++)
        if (has_id(ports.gl_pathv[i], "idVendor", "0fcf") &&
            has_id(ports.gl_pathv[i], "idProduct", "1004 1008 1009"))
            text_format(out, PATH_SIZE, "/dev%s", strrchr(ports.gl_pathv[i], '/'));
    globfree(&ports);
    return out[0] ||
           error_set(err, ERR_NOT_FOUND, "there is no ANT+ stick; plug one in to use ANT+ devices");
}

static void explain(const char *path, int error_number, Error *err)
{
    if (error_number == EACCES || error_number == EPERM)
        error_set(err, ERR_DENIED,
                  "you have no permission to use the ANT+ stick at %s; run `sudo adduser $USER "
                  "dialout` and log in again, or install Paceline's udev rule",
                  path);
    else if (error_number == EBUSY || error_number == EWOULDBLOCK)
        error_set(err, ERR_BUSY, "another program is using the ANT+ stick at %s; close it", path);
    else if (error_number == ENOTTY || error_number == EISDIR)
        error_set(err, ERR_MALFORMED, "%s is not a serial port; a stick's is like /dev/ttyUSB0",
                  path);
    else
        error_set(err, ERR_IO, "the ANT+ stick at %s cannot be opened (%s); plug it in again", path,
                  strerror(error_number));
}

static bool make_raw(int descriptor)
{
    struct termios mode;
    if (tcgetattr(descriptor, &mode) != 0)
        return false;
    cfmakeraw(&mode);
    cfsetspeed(&mode, B115200);
    mode.c_cflag |= CLOCAL | CREAD;
    return tcsetattr(descriptor, TCSANOW, &mode) == 0 && tcflush(descriptor, TCIOFLUSH) == 0;
}

int ant_port_open(const char *path, Error *err)
{
    int descriptor = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0 && make_raw(descriptor))
        return descriptor;
    explain(path, errno, err);
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}
