#include "common/formats/csv.h"

#include "common/base/text.h"

#include <string.h>

static size_t blank_size(const char *text)
{
    return strchr(" \t\r\n", *text) && *text ? 1 : text_starts_with(text, "\xC2\xA0") ? 2 : 0;
}

/* Runs of blanks and line breaks inside a cell become one blank. */
static const char *read_cell(const char *next, char separator, char cell[CSV_CELL_SIZE])
{
    size_t length = 0;
    bool is_quoted = false, owes_blank = false;
    while (*next && (is_quoted || (*next != separator && *next != '\r' && *next != '\n'))) {
        if (*next == '"' && (is_quoted ? next[1] != '"' : length == 0)) {
            is_quoted = !is_quoted;
            next++;
        } else if (blank_size(next)) {
            owes_blank = length > 0;
            next += blank_size(next);
        } else {
            next += is_quoted && *next == '"';
            if (owes_blank && length + 1 < CSV_CELL_SIZE)
                cell[length++] = ' ';
            if (length + 1 < CSV_CELL_SIZE)
                cell[length++] = *next;
            owes_blank = false;
            next++;
        }
    }
    cell[length] = '\0';
    return is_quoted ? NULL : next;
}

bool csv_read_row(const char **cursor, char separator, CsvRow *row, Error *err)
{
    const char *next = *cursor;
    char spare[CSV_CELL_SIZE];
    for (row->count = 0;; next++) {
        next = read_cell(next, separator,
                         row->count < CSV_COLUMNS_MAX ? row->cells[row->count++] : spare);
        if (!next)
            return error_set(err, ERR_MALFORMED, "a quotation mark is never closed");
        if (*next != separator)
            break;
    }
    *cursor = next + (text_starts_with(next, "\r\n") ? 2 : *next != '\0');
    return true;
}
