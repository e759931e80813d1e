/* Member lists, which give either a reason or members in order, with notes that are safe to show.
 */
#include "common/base/text.h"
#include "server/web/member_list.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void check_list(const Wire__Members *list)
{
    REQUIRE(list->n_members > 0 && list->n_members <= IMPORTED_MAX && list->n_notes > 0);
    for (size_t i = 0; i < list->n_members; i++) {
        const Wire__Member *member = list->members[i];
        const Wire__Body *body = member->body;
        REQUIRE(member->name[0] && member->row > (i ? list->members[i - 1]->row : 1));
        REQUIRE(isfinite(body->mass_kg) && isfinite(body->height_cm) && isfinite(body->ftp_w));
    }
    for (size_t i = 0; i < list->n_notes; i++)
        REQUIRE(text_is_clean(list->notes[i]) && strrchr(list->notes[i], '\0')[-1] == '.');
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error err = {0};
    const Wire__Members *list = member_list_decode(&(Buffer){(uint8_t *)data, size}, &arena, &err);
    if (list)
        check_list(list);
    else
        REQUIRE(err.message[0]);
    arena_free(&arena);
    return 0;
}
