/* Says whose ride in which race a journal holds, so that a rider who comes back finds it again. */
#pragma once

#include "client/link/link.h"

enum { JOURNAL_KEY_SIZE = 2 * ADDRESS_TEXT_SIZE };

/* The same however the event is renamed or put back. */
char *journal_key_of_event(char out[JOURNAL_KEY_SIZE], const LinkStatus *link,
                           const ListedEvent *event);
char *journal_key_of_training(char out[JOURNAL_KEY_SIZE], const LinkStatus *link,
                              int64_t start_unix_ms);
