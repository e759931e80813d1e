#include "client/ride/journal_key.h"

#include "common/base/text.h"

static char *write_key(char out[JOURNAL_KEY_SIZE], const LinkStatus *link, uint32_t event_id,
                       int64_t among_its_id)
{
    char url[ADDRESS_TEXT_SIZE];
    return text_format(out, JOURNAL_KEY_SIZE, "%s %s %u %lld",
                       address_format_url(url, &link->address), link->name, event_id,
                       (long long)among_its_id);
}

char *journal_key_of_event(char out[JOURNAL_KEY_SIZE], const LinkStatus *link,
                           const ListedEvent *event)
{
    return write_key(out, link, event->id, event->fingerprint);
}

char *journal_key_of_training(char out[JOURNAL_KEY_SIZE], const LinkStatus *link,
                              int64_t start_unix_ms)
{
    return write_key(out, link, 0, start_unix_ms);
}
