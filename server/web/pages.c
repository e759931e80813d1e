#include "server/web/pages.h"

#include "common/base/memory.h"

#include <string.h>

static const struct {
    const char *path, *text;
} FILES[] = {
#include "pages.inc"
};

static const char *type_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    return strcmp(extension, ".js") == 0    ? "text/javascript"
           : strcmp(extension, ".css") == 0 ? "text/css"
           : strcmp(extension, ".svg") == 0 ? "image/svg+xml"
                                            : "text/html";
}

bool pages_respond(WebExchange *exchange)
{
    const char *path = strcmp(exchange->path, "/") == 0 ? "/index.html" : exchange->path;
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (strcmp(path, FILES[i].path) == 0) {
            exchange->response = (WebResponse){
                200, type_of(path), shared_bytes_copy(FILES[i].text, strlen(FILES[i].text))};
            return true;
        }
    return false;
}
