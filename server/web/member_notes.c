#include "server/web/member_notes.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    ITEM_SIZE = NOTE_QUOTE_SIZE + 32,
    ITEMS_MAX = CSV_COLUMNS_MAX + 1,
    ITEMS_A_SENTENCE = 12,
    SENTENCE_SIZE = (ITEMS_A_SENTENCE + 1) * ITEM_SIZE,
    ROWS_SHOWN = 4 * ITEMS_A_SENTENCE,
};

/* The first items of a kind, each once and in order, and a count of the others. */
typedef struct {
    json_t *set; /* NULL while it is empty */
    int more;
} Items;

struct MemberNotes {
    Items used, ignored, skipped, doubtful;
    Items units[QUANTITY_COUNT], lacking[QUANTITY_COUNT];
    bool is_unit_in_question[QUANTITY_COUNT]; /* it was assumed, or converted */
};

MemberNotes *member_notes_create(void)
{
    return memory_zeroed(1, sizeof(MemberNotes));
}

void member_notes_destroy(MemberNotes *notes)
{
    if (!notes)
        return;
    json_decref(notes->used.set);
    json_decref(notes->ignored.set);
    json_decref(notes->skipped.set);
    json_decref(notes->doubtful.set);
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        json_decref(notes->units[i].set);
        json_decref(notes->lacking[i].set);
    }
    free(notes);
}

static void add_item(Items *items, size_t most, const char *text)
{
    if (!items->set)
        items->set = json_object();
    if (json_object_size(items->set) < most)
        json_object_set_new(items->set, text, json_null());
    else
        items->more += !json_object_get(items->set, text);
}

static char *quote(char out[ITEM_SIZE], const char *text)
{
    char clean[NOTE_QUOTE_SIZE];
    text_copy_clean(clean, sizeof clean - strlen("…"), text);
    return text_format(out, ITEM_SIZE, "\"%s%s\"", clean, strlen(clean) < strlen(text) ? "…" : "");
}

void member_notes_add_columns(MemberNotes *notes, const CsvRow *row, const MemberHeadings *headings,
                              const bool has_cells[CSV_COLUMNS_MAX])
{
    char item[ITEM_SIZE], heading[ITEM_SIZE], letters[3];
    for (int i = 0; i < row->count; i++) {
        ColumnKind kind = headings->columns[i].kind;
        if (kind != COLUMN_IGNORED)
            add_item(&notes->used, ITEMS_MAX,
                     strcasecmp(row->cells[i], column_kind_name(kind)) == 0
                         ? quote(heading, row->cells[i])
                         : text_format(item, sizeof item, "%s (%s)", quote(heading, row->cells[i]),
                                       column_kind_name(kind)));
        else if (row->cells[i][0])
            add_item(&notes->ignored, ITEMS_MAX, quote(heading, row->cells[i]));
        else if (has_cells[i])
            add_item(&notes->ignored, ITEMS_MAX,
                     text_format(item, sizeof item, "column %s (no heading)",
                                 csv_column_letters(letters, i)));
    }
    if (row->has_more)
        add_item(&notes->ignored, ITEMS_MAX,
                 text_format(item, sizeof item, "all after the first %d", CSV_COLUMNS_MAX));
}

void member_notes_add_member(MemberNotes *notes, int row, const Amount amounts[QUANTITY_COUNT])
{
    char item[ITEM_SIZE];
    for (Quantity i = 0; i < QUANTITY_COUNT; i++) {
        Unit unit = amounts[i].unit, base = quantity_base_unit(i);
        if (amounts[i].value > 0) {
            add_item(&notes->units[i], UNIT_COUNT, unit_symbol(unit ? unit : base));
            notes->is_unit_in_question[i] |= unit != base && i != QUANTITY_POWER;
        } else {
            add_item(&notes->lacking[i], ITEMS_A_SENTENCE,
                     text_format(item, sizeof item, "row %d", row));
        }
    }
}

static void add_row(Items *items, int row, const char *text)
{
    char item[ITEM_SIZE], quoted[ITEM_SIZE];
    add_item(items, ROWS_SHOWN,
             text_format(item, sizeof item, "row %d %s", row, quote(quoted, text)));
}

void member_notes_add_doubtful(MemberNotes *notes, int row, const char *text)
{
    add_row(&notes->doubtful, row, text);
}

void member_notes_add_skipped(MemberNotes *notes, int row, const char *text)
{
    add_row(&notes->skipped, row, text);
}

/* "LEAD: a, b, c.", in as many sentences as it takes. */
static void write_items(json_t *sentences, const char *lead, const Items *items)
{
    char text[SENTENCE_SIZE];
    const char *item;
    const json_t *unused;
    size_t count = 0, total = json_object_size(items->set);
    json_object_foreach(items->set, item, unused)
    {
        bool begins = count++ % ITEMS_A_SENTENCE == 0;
        size_t size = begins ? 0 : strlen(text);
        text_format(text + size, sizeof text - size, "%s%s %s", begins ? lead : "",
                    begins ? ":" : ",", item);
        if (count == total && items->more)
            json_array_append_new(sentences, json_sprintf("%s and %d more.", text, items->more));
        else if (count == total || count % ITEMS_A_SENTENCE == 0)
            json_array_append_new(sentences, json_sprintf("%s.", text));
    }
}

static void write_amount(json_t *sentences, const MemberNotes *notes, Quantity quantity)
{
    const char *name = column_kind_name((ColumnKind)quantity);
    const Items *units = &notes->units[quantity];
    char lead[ITEM_SIZE];
    if (!units->set) {
        json_array_append_new(
            sentences, json_sprintf("No %s was read, so new members are asked for theirs.", name));
        return;
    }
    if (notes->is_unit_in_question[quantity])
        write_items(sentences, text_format(lead, sizeof lead, "Units of %s", name), units);
    write_items(
        sentences,
        text_format(lead, sizeof lead, "No %s given, so a new member is asked for it", name),
        &notes->lacking[quantity]);
}

void member_notes_write(const MemberNotes *notes, Arena *arena, Wire__Members *list)
{
    json_t *sentences = json_array();
    write_items(sentences, "Columns used", &notes->used);
    write_items(sentences, "Columns ignored", &notes->ignored);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        write_amount(sentences, notes, quantity);
    write_items(sentences, "Not taken for members", &notes->skipped);
    write_items(sentences, "Taken for members, but perhaps titles", &notes->doubtful);
    list->n_notes = json_array_size(sentences);
    list->notes = arena_zeroed(arena, list->n_notes, sizeof *list->notes);
    for (size_t i = 0; i < list->n_notes; i++)
        list->notes[i] = arena_text(arena, json_string_value(json_array_get(sentences, i)));
    json_decref(sentences);
}
