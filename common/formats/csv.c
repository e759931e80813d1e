/* Not libcsv: a stray quote, as in `"Ace" Ben`, makes it swallow the rows below without a word, and
 * its strict mode refuses a height of 5'10". */
#include "common/formats/csv.h"

#include <string.h>

/* Nobody can see a no-break space, the byte order mark of a file that was joined on, or the
 * Ctrl-Z that ends a DOS file, so they are blanks too. */
static size_t blank_size(const char *text)
{
    switch (*text) {
    case ' ':
    case '\t':
    case '\r':
    case '\n':
    case '\x1A':
        return 1;
    case '\xC2':
        return text[1] == '\xA0' ? 2 : 0;
    case '\xEF':
        return text[1] == '\xBB' && text[2] == '\xBF' ? 3 : 0;
    default:
        return 0;
    }
}

static bool is_line_end(char byte)
{
    return byte == '\r' || byte == '\n';
}

/* Runs of blanks and line breaks inside a cell become one blank. NULL if a quote is left open. */
static const char *read_cell(const char *next, char separator, char cell[CSV_CELL_SIZE])
{
    size_t length = 0;
    bool is_quoted = false, owes_blank = false, spans_lines = false;
    while (*next && (is_quoted || (*next != separator && !is_line_end(*next)))) {
        size_t blank = blank_size(next);
        if (*next == '"' && (is_quoted ? next[1] != '"' : length == 0)) {
            is_quoted = !is_quoted;
            next++;
        } else if (blank) {
            owes_blank = length > 0;
            spans_lines |= is_line_end(*next);
            next += blank;
        } else if (spans_lines && !is_quoted) {
            /* What seemed to close the cell opens another, and the rows between would be lost. */
            return NULL;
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
    row->count = row->filled = 0;
    row->has_more = false;
    for (;; next++) {
        char *cell = row->count < CSV_COLUMNS_MAX ? row->cells[row->count++] : spare;
        next = read_cell(next, separator, cell);
        if (!next)
            return error_set(err, ERR_MALFORMED, "a quotation mark is never closed");
        row->filled += *cell && cell != spare;
        row->has_more |= *cell && cell == spare;
        if (*next != separator)
            break;
    }
    *cursor = next + (next[0] == '\r' && next[1] == '\n' ? 2 : *next != '\0');
    return true;
}

const char *csv_cell(const CsvRow *row, int column)
{
    return column < row->count ? row->cells[column] : "";
}

const char *csv_first_filled(const CsvRow *row)
{
    for (int i = 0; i < row->count; i++)
        if (row->cells[i][0])
            return row->cells[i];
    return "";
}

char *csv_column_letters(char out[3], int column)
{
    memset(out, 0, 3);
    if (column >= 26)
        out[0] = (char)('A' + column / 26 - 1);
    out[column >= 26] = (char)('A' + column % 26);
    return out;
}
