/* A SOURCE as people type it, taken apart. */
#pragma once

#include "common/base/error.h"

enum { SOURCE_HOST_SIZE = 256, SOURCE_DIRCON_PORT = 36866 };

typedef enum { SOURCE_KEYBOARD, SOURCE_WATTS, SOURCE_FILE, SOURCE_DIRCON } SourceKind;

typedef struct {
    double power_w;              /* watts: */
    const char *path;            /* file: points into the parsed text */
    char host[SOURCE_HOST_SIZE]; /* dircon: */
    int port;
    SourceKind kind;
} Source;

bool source_parse(const char *text, Source *out, Error *err);
