/* The last few things said in a race. */
#pragma once

#include "common/event/rules.h"

enum {
    CHAT_LINES_MAX = 20,
    CHAT_TEXT_SIZE = 4 * CHAT_LENGTH_MAX + 1,
    PHRASES_MAX = 12,
    PHRASE_SIZE = 81,
};

typedef enum {
    CHAT_RIDER,
    CHAT_ORGANISER, /* this and the next deserve a banner */
    CHAT_SERVER,    /* a delay, a restart, or why something that you said was refused */
} ChatKind;

typedef struct {
    ChatKind kind;
    RiderNumber rider;    /* 0 unless CHAT_RIDER */
    char name[NAME_SIZE]; /* empty for the server */
    char text[CHAT_TEXT_SIZE];
    int64_t heard_ms; /* on the monotonic clock */
} ChatLine;

/* All zero is empty. */
typedef struct {
    ChatLine lines[CHAT_LINES_MAX]; /* oldest first */
    int line_count;
    unsigned total; /* of all lines so far: when it grows, there is something new */
    char phrases[PHRASES_MAX][PHRASE_SIZE];
    int phrase_count;
} Chat;

/* Cleans the texts. `rider` is 0 for an organiser, or for the server if `name` is empty too. */
void chat_add(Chat *chat, uint32_t rider, const char *name, const char *text, int64_t now_ms);
