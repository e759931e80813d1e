/* Rows of cells as spreadsheets save them. */
#pragma once

#include "common/base/error.h"

enum { CSV_COLUMNS_MAX = 256, CSV_CELL_SIZE = 256 };

/* Cells have no blanks around them. What does not fit is left out. */
typedef struct {
    char cells[CSV_COLUMNS_MAX][CSV_CELL_SIZE];
    int count;
} CsvRow;

/* Reads the row at *cursor, which is UTF-8, and moves past its line end of any kind. Fails only
 * for a quote that is never closed. */
bool csv_read_row(const char **cursor, char separator, CsvRow *row, Error *err);
