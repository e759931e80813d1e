#include "server/club/catalogue.h"

#include "common/base/memory.h"
#include "common/base/text.h"
#include "server/club/names.h"
#include "server/club/parts.h"
#include "server/courses/builtin.h"

#include <string.h>

static bool is_built_in(const char *key)
{
    for (int i = 0; i < builtin_course_count(); i++)
        if (!strcmp(key, builtin_course_name(i)))
            return true;
    return false;
}

bool club_add_course(Club *club, Course *course, Error *err)
{
    /* A name from a route file may be longer than a typed one, since it was only cut to fit. */
    char name[4 * COURSE_NAME_SIZE];
    CourseId id;
    if (!name_tidy(name, COURSE_NAME_SIZE - 1, course->name, "a course's name", err))
        return false;
    NameKey key = name_key(name);
    if (!store_find_course(club->store, &key, &id, err))
        return false;
    if (id || is_built_in(key.folded))
        return error_set(err, ERR_CONFLICT,
                         "there is already a course called \"%s\"; give this one another name",
                         name);
    text_copy(course->name, sizeof course->name, name);
    return store_add_course(club->store, course, key.folded, &id, err);
}

Course *club_load_course(Club *club, const char *name, CourseId *id, Error *err)
{
    NameKey key = name_key(name);
    *id = 0;
    if (is_built_in(key.folded))
        return builtin_course_create(key.folded);
    if (!store_find_course(club->store, &key, id, err))
        return NULL;
    if (*id)
        return store_load_course(club->store, *id, err);

    char known[128] = "";
    for (int i = 0; i < builtin_course_count(); i++)
        text_format(known + strlen(known), sizeof known - strlen(known), "%s%s", i ? ", " : "",
                    builtin_course_name(i));
    error_set(err, ERR_NOT_FOUND, "there is no course called \"%.200s\" (built in: %s)", name,
              known);
    return NULL;
}

CourseInfo *club_list_courses(Club *club, int *count, Error *err)
{
    CourseInfo *list = store_list_courses(club->store, count, err);
    if (!list)
        return NULL;
    int built_in_count = builtin_course_count();
    list = memory_resize(list, *count + built_in_count, sizeof *list);
    memmove(list + built_in_count, list, *count * sizeof *list);
    for (int i = 0; i < built_in_count; i++) {
        Course *course = builtin_course_create(builtin_course_name(i));
        list[i] = course_info(course);
        list[i].built_in = true;
        course_destroy(course);
    }
    *count += built_in_count;
    return list;
}
