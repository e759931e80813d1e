#include "server/web/member_list.h"

#include "common/base/file.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/formats/charset.h"
#include "common/formats/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LIST_MAX_BYTES = 20 * 1000 * 1000, TITLE_ROWS_MAX = 20 };

#define KG_PER_POUND 0.45359237
#define CM_PER_INCH 2.54

const char *const ROLE_NAMES[] = {"rider", "organiser", "admin", NULL};

typedef enum { NAME, FIRST_NAME, LAST_NAME, ROLE, MASS, HEIGHT, FTP, FIELD_COUNT } Field;

/* A heading counts by its letters alone, so "Weight (kg)" and "weight_kg" are one. */
static const struct {
    const char *letters;
    Field field;
    double scale; /* to kg, cm or W */
    const char *unit;
} HEADINGS[] = {
    {"name", NAME},
    {"fullname", NAME},
    {"rider", NAME},
    {"ridername", NAME},
    {"member", NAME},
    {"membername", NAME},
    {"firstname", FIRST_NAME},
    {"givenname", FIRST_NAME},
    {"forename", FIRST_NAME},
    {"lastname", LAST_NAME},
    {"surname", LAST_NAME},
    {"familyname", LAST_NAME},
    {"role", ROLE},
    {"weight", MASS, 1, "kg"},
    {"weightkg", MASS, 1, "kg"},
    {"mass", MASS, 1, "kg"},
    {"masskg", MASS, 1, "kg"},
    {"weightlb", MASS, KG_PER_POUND, "lb"},
    {"weightlbs", MASS, KG_PER_POUND, "lb"},
    {"height", HEIGHT, 1, "cm"},
    {"heightcm", HEIGHT, 1, "cm"},
    {"heightm", HEIGHT, 100, "m"},
    {"heightin", HEIGHT, CM_PER_INCH, "in"},
    {"ftp", FTP, 1, "W"},
    {"ftpw", FTP, 1, "W"},
    {"ftpwatts", FTP, 1, "W"},
};

typedef struct {
    char separator;
    int columns[FIELD_COUNT], headings[FIELD_COUNT]; /* columns are from 1; 0 is absent */
    int known, width;
    int row;          /* of the headings */
    const char *body; /* what follows them */
} Layout;

static void match_heading(Layout *layout, const char *cell, int column)
{
    char letters[CSV_CELL_SIZE] = "";
    for (size_t length = 0; *cell; cell++)
        if (isalpha((unsigned char)*cell))
            letters[length++] = (char)tolower((unsigned char)*cell);
    for (int i = 0; i < (int)COUNT_OF(HEADINGS); i++) {
        Field field = HEADINGS[i].field;
        if (strcmp(letters, HEADINGS[i].letters) == 0 && !layout->columns[field]) {
            layout->columns[field] = column;
            layout->headings[field] = i;
            layout->known++;
        }
    }
}

/* The row and the separator that give the most headings, and then the most columns. */
static Layout find_layout(const char *text, CsvRow *row)
{
    Layout best = {0};
    for (const char *separator = ",;\t"; *separator; separator++) {
        const char *next = text;
        for (int number = 1; number <= TITLE_ROWS_MAX && csv_read_row(&next, *separator, row, NULL);
             number++) {
            Layout layout = {*separator, .width = row->count, .row = number, .body = next};
            for (int i = 0; i < row->count; i++)
                match_heading(&layout, row->cells[i], i + 1);
            if (layout.known > best.known ||
                (layout.known == best.known && number == best.row && layout.width > best.width))
                best = layout;
        }
    }
    return best;
}

static const char *cell_of(const Layout *layout, const CsvRow *row, Field field)
{
    int column = layout->columns[field];
    return column && column <= row->count ? row->cells[column - 1] : "";
}

/* An empty cell leaves 0. It may have a decimal comma, and its column's unit. */
static bool read_number(const Layout *layout, const CsvRow *row, Field field, double *value,
                        Error *err)
{
    static const char *const names[] = {[MASS] = "weight", [HEIGHT] = "height", [FTP] = "FTP"};
    const char *cell = cell_of(layout, row, field), *unit = HEADINGS[layout->headings[field]].unit;
    char text[CSV_CELL_SIZE];
    char *comma = strchr(text_copy(text, sizeof text, cell), ',');
    if (!*cell)
        return true;
    if (comma)
        *comma = '.';
    char *suffix = text + strspn(text, "0123456789. ");
    if (strcasecmp(suffix, unit) == 0)
        *suffix = '\0';
    if (!text_to_number(text, value) || *value <= 0)
        return error_set(err, ERR_MALFORMED, "the %s \"%.40s\" is not a number of %s", names[field],
                         cell, unit);
    *value *= HEADINGS[layout->headings[field]].scale;
    return true;
}

static bool read_member(const Layout *layout, const CsvRow *row, Arena *arena, Wire__Member *member,
                        Error *err)
{
    char name[2 * CSV_CELL_SIZE];
    const char *role = cell_of(layout, row, ROLE);
    for (int i = layout->width; i < row->count; i++)
        if (row->cells[i][0])
            return error_set(err, ERR_MALFORMED, "it has more cells than there are headings");
    /* Beside a first name, "Name" is the last; beside a last name, the first. */
    Field first = layout->columns[FIRST_NAME] ? FIRST_NAME : NAME;
    Field last = first == FIRST_NAME && !layout->columns[LAST_NAME] ? NAME : LAST_NAME;
    member->name =
        arena_text(arena, text_format(name, sizeof name, "%s %s", cell_of(layout, row, first),
                                      cell_of(layout, row, last)));
    for (int i = 0; ROLE_NAMES[i]; i++)
        if (strcasecmp(strcasecmp(role, "organizer") ? role : "organiser", ROLE_NAMES[i]) == 0)
            member->role = WIRE__ROLE__ROLE_RIDER + i;
    if (*role && !member->role)
        return error_set(err, ERR_RANGE, "the role \"%.40s\" is not rider, organiser or admin",
                         role);
    member->body = WIRE_NEW(arena, wire__body);
    return read_number(layout, row, MASS, &member->body->mass_kg, err) &&
           read_number(layout, row, HEIGHT, &member->body->height_cm, err) &&
           read_number(layout, row, FTP, &member->body->ftp_w, err);
}

static bool is_blank(const CsvRow *row)
{
    for (int i = 0; i < row->count; i++)
        if (row->cells[i][0])
            return false;
    return true;
}

static bool read_members(const char *text, CsvRow *row, Arena *arena, Buffer *members, Error *err)
{
    Layout layout = find_layout(text, row);
    if (!layout.columns[NAME] && !layout.columns[FIRST_NAME])
        return error_set(err, ERR_MALFORMED,
                         "no column is headed Name or First name; save the list as CSV, with "
                         "headings");
    for (int number = layout.row + 1; *layout.body; number++) {
        if (!csv_read_row(&layout.body, layout.separator, row, err))
            return error_prefix(err, "row %d", number);
        if (is_blank(row))
            continue;
        Wire__Member *member = WIRE_NEW(arena, wire__member);
        member->row = number;
        if (!read_member(&layout, row, arena, member, err))
            return error_prefix(err, "row %d", number);
        buffer_append(members, &member, sizeof(Wire__Member *));
    }
    return members->size || error_set(err, ERR_MALFORMED, "there is nobody under its headings");
}

Wire__Members *member_list_decode(const Buffer *saved, Arena *arena, Error *err)
{
    Buffer text = {0}, members = {0};
    charset_to_utf8(saved->data, saved->size, &text);
    write_u8(&text, 0);
    CsvRow *row = memory_zeroed(1, sizeof *row);
    Wire__Members *list = NULL;
    if (strlen((const char *)text.data) != text.size - 1) {
        error_set(err, ERR_MALFORMED, "it is not text; save the list as CSV");
    } else if (read_members((const char *)text.data, row, arena, &members, err)) {
        list = WIRE_NEW(arena, wire__members);
        list->n_members = members.size / sizeof(Wire__Member *);
        list->members = arena_zeroed(arena, members.size, 1);
        for (size_t i = 0; i < list->n_members; i++)
            list->members[i] = ((Wire__Member **)members.data)[i];
    }
    free(row);
    buffer_free(&members);
    buffer_free(&text);
    return list;
}

Wire__Members *member_list_read(const char *path, Arena *arena, Error *err)
{
    Buffer saved = {0};
    if (!file_read(path, LIST_MAX_BYTES, &saved, err))
        return NULL;
    Wire__Members *list = member_list_decode(&saved, arena, err);
    if (!list)
        error_prefix(err, "%s", path);
    buffer_free(&saved);
    return list;
}
