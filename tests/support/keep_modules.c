/* Linked into the sanitized programs. Graphics drivers hold memory in their own globals, which
 * would look leaked once they were unloaded; so nothing is ever unloaded. */
#include <dlfcn.h>

int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
