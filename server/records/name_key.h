/* What an account, a course or a series is found by. */
#pragma once

enum { NAME_KEY_SIZE = 512 };

/* A name is kept under `folded`, so that no other can look like it. Where a newer folding finds
 * two names alike, the later one is kept under `exact`, which is therefore tried first. */
typedef struct {
    char folded[NAME_KEY_SIZE], exact[NAME_KEY_SIZE];
} NameKey;
