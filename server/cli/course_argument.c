#include "server/cli/course_argument.h"

#include "common/base/file.h"
#include "common/base/log.h"
#include "common/base/memory.h"
#include "server/courses/builtin.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool course_argument_is_file(const char *argument)
{
    static const char *const extensions[] = {".gpx", ".tcx", ".fit"};
    for (int i = 0; i < builtin_course_count(); i++)
        if (!strcasecmp(argument, builtin_course_name(i)))
            return false;
    const char *extension = strrchr(argument, '.');
    for (size_t i = 0; extension && i < COUNT_OF(extensions); i++)
        if (!strcasecmp(extension, extensions[i]))
            return true;
    struct stat status;
    return stat(argument, &status) == 0 && !S_ISDIR(status.st_mode);
}

static Course *load_file(const char *path, RouteWarnings *warnings, Error *err)
{
    RouteWarnings own = {0};
    Course *course = route_load(path, warnings ? warnings : &own, err);
    for (int i = 0; course && i < own.count; i++)
        log_warning("%s", own.messages[i]);
    return course;
}

Course *course_argument_load(const char *argument, const char *data_folder, RouteWarnings *warnings,
                             Error *err)
{
    if (course_argument_is_file(argument))
        return load_file(argument, warnings, err);
    Course *course = builtin_course_create(argument);
    (void)data_folder;
    if (!course)
        error_set(err, ERR_NOT_FOUND, "there is no course or route file called \"%s\"", argument);
    return course;
}
