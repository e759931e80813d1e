/* What commands print on standard output: a table for people, CSV, or one JSON value. */
#pragma once

#include "common/base/bytes.h"
#include "common/base/warnings.h"

#include <jansson.h>

typedef struct Table Table;

/* Headings end with NULL. One that starts with '>' aligns its column to the right. */
Table *table_create(const char *const *headings);
void table_destroy(Table *table);
/* Adds the next cell, row after row. */
void table_cell(Table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_blank(Table *table);
void table_print(const Table *table);
/* Cells that a spreadsheet would run as a formula get a leading apostrophe. */
void table_write_csv(const Table *table, Buffer *out);
void table_print_csv(const Table *table);
/* Prints the bytes and releases them. */
void output_bytes(Buffer *bytes);

/* A JSON number with at most this many decimals. */
json_t *output_rounded(double value, int decimals);
json_t *output_warnings(const Warnings *warnings); /* an array */
/* Prints the value and releases it. */
void output_json(json_t *value);
/* Prints one of the two, and releases both. */
void output_either(bool json, json_t *value, Table *table);
