/* Who starts an event in which pen, and how long after the gun. */
#pragma once

#include "server/club/control.h"
#include "server/store/entry_rows.h"

/* The event's bots in their order, and then its entrants by name. Release it with free(). */
Starter *start_list(Store *store, const Event *event, const Course *course, int *count, Error *err);
int start_list_category(const EntryRow *entry, const Event *event); /* 0 with none */
/* Bot `index` of the event. With categories, each pen gets its share at its own strength. */
Entrant start_list_bot(const Event *event, int index, const Course *course);
