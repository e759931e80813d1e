/* Weights, heights and watts as people type them: "61,5", "154 lb", "1m75", "5'10"". */
#pragma once

#include "common/base/error.h"

#include <stddef.h>

typedef enum { QUANTITY_MASS, QUANTITY_LENGTH, QUANTITY_POWER, QUANTITY_COUNT } Quantity;

typedef enum {
    UNIT_NONE,
    UNIT_KG,
    UNIT_LB,
    UNIT_STONE,
    UNIT_CM,
    UNIT_M,
    UNIT_INCH,
    UNIT_FOOT,
    UNIT_W,
    UNIT_COUNT
} Unit;

typedef struct {
    double value; /* in the quantity's base unit */
    Unit unit;    /* that it was written in; UNIT_NONE for a bare number, which is not scaled */
} Amount;

Unit quantity_base_unit(Quantity quantity); /* kg, cm or W */
const char *unit_symbol(Unit unit);
/* The unit that these `size` bytes spell, in any case, or UNIT_NONE. */
Unit unit_find(Quantity quantity, const char *word, size_t size);

/* A unit in the text counts for more than `assumed`, which may be UNIT_NONE. Only amounts above 0
 * are read. The error goes on from the text: "is not a number of kg". */
bool quantity_read(const char *text, Quantity quantity, Unit assumed, Amount *out, Error *err);

/* A bare number from a workout file. A comma is a decimal comma, never a thousands separator. */
bool quantity_read_number(const char *text, double *out);
