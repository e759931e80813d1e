#include "common/base/output.h"

#include "common/base/memory.h"
#include "common/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CELL_SIZE = 1024 };

struct Table {
    const char *const *headings;
    size_t column_count;
    char **cells; /* row after row, the headings first */
    size_t cell_count, cell_capacity;
};

Table *table_create(const char *const *headings)
{
    Table *table = memory_zeroed(1, sizeof *table);
    table->headings = headings;
    for (; *headings; headings++, table->column_count++)
        table_cell(table, "%s", *headings + (**headings == '>'));
    return table;
}

void table_destroy(Table *table)
{
    if (!table)
        return;
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    free(table);
}

void table_cell(Table *table, const char *format, ...)
{
    char raw[2 * CELL_SIZE], cell[CELL_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    table->cells = memory_reserve(table->cells, &table->cell_capacity, table->cell_count + 1,
                                  sizeof *table->cells);
    table->cells[table->cell_count++] = memory_copy_text(text_copy_clean(cell, sizeof cell, raw));
}

void table_blank(Table *table)
{
    table_cell(table, "%s", "");
}

void table_print(const Table *table)
{
    int *widths = memory_zeroed(table->column_count, sizeof *widths);
    for (size_t i = 0; i < table->cell_count; i++) {
        int *width = &widths[i % table->column_count], columns = (int)text_columns(table->cells[i]);
        *width = columns > *width ? columns : *width;
    }
    int owed = 0; /* blanks held back, so that no line ends in any */
    for (size_t i = 0; i < table->cell_count; i++) {
        size_t column = i % table->column_count;
        int padding = widths[column] - (int)text_columns(table->cells[i]);
        int before = table->headings[column][0] == '>' ? padding : 0;
        owed += before;
        if (table->cells[i][0]) {
            printf("%*s%s", owed, "", table->cells[i]);
            owed = 0;
        }
        owed += padding - before + 2;
        if (column + 1 == table->column_count) {
            putchar('\n');
            owed = 0;
        }
    }
    free(widths);
}

static void write_csv_cell(const char *cell, Buffer *out)
{
    char first = cell[strspn(cell, " ")];
    /* Spreadsheets in many countries also split at a semicolon. */
    bool quoted = strpbrk(cell, ",;\"") != NULL;
    if (quoted)
        write_u8(out, '"');
    if (first && strchr("=+-@", first))
        write_u8(out, '\'');
    for (; *cell; cell++) {
        if (*cell == '"')
            write_u8(out, '"');
        write_u8(out, *cell);
    }
    if (quoted)
        write_u8(out, '"');
}

void table_write_csv(const Table *table, Buffer *out)
{
    for (size_t i = 0; i < table->cell_count; i++) {
        write_csv_cell(table->cells[i], out);
        write_u8(out, (i + 1) % table->column_count ? ',' : '\n');
    }
}

void table_print_csv(const Table *table)
{
    Buffer sheet = {0};
    table_write_csv(table, &sheet);
    output_bytes(&sheet);
}

void output_bytes(Buffer *bytes)
{
    if (bytes->size)
        fwrite(bytes->data, 1, bytes->size, stdout);
    buffer_free(bytes);
}

json_t *output_rounded(double value, int decimals)
{
    double scale = pow(10, decimals);
    /* Adding zero turns -0 into 0. */
    return isfinite(value) ? json_real(round(value * scale) / scale + 0.0) : json_null();
}

void output_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_ENCODE_ANY | JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    putchar('\n');
    json_decref(value);
}

void output_either(bool json, json_t *value, Table *table)
{
    if (json)
        output_json(json_incref(value));
    else
        table_print(table);
    json_decref(value);
    table_destroy(table);
}

json_t *output_warnings(const Warnings *warnings)
{
    json_t *messages = json_array();
    for (int i = 0; i < warnings->count; i++)
        json_array_append_new(messages, json_string(warnings->messages[i]));
    return messages;
}
