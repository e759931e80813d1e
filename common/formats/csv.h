/* Rows of cells as spreadsheets save them. */
#pragma once

#include "common/base/error.h"

enum { CSV_COLUMNS_MAX = 256, CSV_CELL_SIZE = 256 };

/* Cells have no blanks around them. What does not fit is left out. */
typedef struct {
    char cells[CSV_COLUMNS_MAX][CSV_CELL_SIZE];
    int count;
    int filled;    /* how many of them hold something */
    bool has_more; /* something stands beyond the last column that is kept */
} CsvRow;

/* Reads the row at *cursor, which is UTF-8, and moves past its line end of any kind. Fails only
 * for a quote that is never closed. */
bool csv_read_row(const char **cursor, char separator, CsvRow *row, Error *err);
/* "" beyond the end of the row. */
const char *csv_cell(const CsvRow *row, int column);
/* "" if the row is blank. */
const char *csv_first_filled(const CsvRow *row);
/* "A" for column 0 and "AA" for column 26, as a spreadsheet shows them. */
char *csv_column_letters(char out[3], int column);
