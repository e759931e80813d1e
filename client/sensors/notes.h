/* What is learnt about a device and must outlast the program. Whoever stores the setup keeps them.
 * Both calls are safe from any thread. */
#pragma once

#include <stdbool.h>

enum { NOTE_SIZE = 256 };

typedef enum {
    NOTE_HOST,           /* the `.local` name of a trainer that was paired by its IP address */
    NOTE_ZERO_OFFSET_HZ, /* of a crank torque frequency meter */
    NOTE_TOPIC_COUNT,
} NoteTopic;

/* All zero keeps none. */
typedef struct {
    /* False if there is none. */
    bool (*recall)(int owner, NoteTopic topic, const char *source, char out[NOTE_SIZE]);
    /* NULL removes it. */
    void (*keep)(int owner, NoteTopic topic, const char *source, const char *text);
    int owner; /* whose notes they are; passed to both */
} DeviceNotes;
