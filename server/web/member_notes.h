/* The sentences that tell an admin how a member list was read. Their number and length are
 * bounded, whatever the list. */
#pragma once

#include "proto/convert.h"
#include "server/web/member_row.h"

enum { NOTE_QUOTE_SIZE = 48 }; /* of as much of a cell as a note shows */

typedef struct MemberNotes MemberNotes;

MemberNotes *member_notes_create(void);
void member_notes_destroy(MemberNotes *notes);

/* For each block that has members. `has_cells` tells which columns held anything. */
void member_notes_add_columns(MemberNotes *notes, const CsvRow *row, const MemberHeadings *headings,
                              const bool has_cells[CSV_COLUMNS_MAX]);
void member_notes_add_member(MemberNotes *notes, int row, const Amount amounts[QUANTITY_COUNT]);
void member_notes_add_doubtful(MemberNotes *notes, int row, const char *text);
void member_notes_add_skipped(MemberNotes *notes, int row, const char *text);

void member_notes_write(const MemberNotes *notes, Arena *arena, Wire__Members *list);
