/* A FindList behind a lock. */
#include "client/sensors/finds.h"

#include "client/sensors/source.h"
#include "common/base/memory.h"
#include "common/base/text.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct Finds {
    pthread_mutex_t lock;
    FindList list;
};

Finds *finds_create(void)
{
    Finds *finds = memory_zeroed(1, sizeof *finds);
    pthread_mutex_init(&finds->lock, NULL);
    return finds;
}

void finds_destroy(Finds *finds)
{
    pthread_mutex_destroy(&finds->lock);
    free(finds);
}

void finds_note(Finds *finds, const Find *find)
{
    Source source;
    if (!text_is_clean(find->device.source) || !source_parse(find->device.source, &source, NULL))
        return;
    pthread_mutex_lock(&finds->lock);
    FindList *list = &finds->list;
    int index = 0;
    while (index < list->count &&
           strcmp(list->items[index].device.source, find->device.source) != 0)
        index++;
    if (index < FINDS_MAX) {
        list->items[index] = *find;
        list->count += index == list->count;
        if (!find->device.name[0])
            source_describe(list->items[index].device.name, &source);
    }
    pthread_mutex_unlock(&finds->lock);
}

void finds_set_trouble(Finds *finds, Radio radio, const Error *trouble)
{
    pthread_mutex_lock(&finds->lock);
    finds->list.troubles[radio] = trouble ? *trouble : (Error){0};
    pthread_mutex_unlock(&finds->lock);
}

void finds_list(Finds *finds, FindList *out)
{
    pthread_mutex_lock(&finds->lock);
    *out = finds->list;
    pthread_mutex_unlock(&finds->lock);
}

const char *radio_name(Radio radio)
{
    static const char *const names[] = {"Bluetooth", "ANT+", "Network"};
    return names[radio];
}

Radio radio_of_source(const char *source)
{
    return text_starts_with(source, "ble:")   ? RADIO_BLUETOOTH
           : text_starts_with(source, "ant:") ? RADIO_ANT
                                              : RADIO_NETWORK;
}
