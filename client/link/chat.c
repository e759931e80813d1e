/* A short history, in which the oldest line makes way. */
#include "client/link/chat.h"

#include "common/base/text.h"

#include <string.h>

void chat_add(Chat *chat, uint32_t rider, const char *name, const char *text, int64_t now_ms)
{
    if (chat->line_count == CHAT_LINES_MAX)
        memmove(chat->lines, chat->lines + 1, --chat->line_count * sizeof(ChatLine));
    ChatLine *line = &chat->lines[chat->line_count++];
    *line = (ChatLine){
        .kind = rider     ? CHAT_RIDER
                : name[0] ? CHAT_ORGANISER
                          : CHAT_SERVER,
        .rider = rider <= RACE_RIDERS_MAX ? (RiderNumber)rider : 0,
        .heard_ms = now_ms,
    };
    text_copy_clean(line->name, sizeof line->name, name);
    text_copy_clean(line->text, sizeof line->text, text);
    chat->total++;
}
