/* What stands on the land. A prop has the same place and shape on tiles of every level; coarser
 * tiles only leave more of them out. */
#pragma once

#include "client/world/terrain.h"

typedef enum { PROP_PINE, PROP_BROADLEAF, PROP_HOUSE, PROP_BUSH, PROP_STONE, PROP_FLOWER } PropKind;

typedef struct {
    PropKind kind;
    Position foot;
    double radius_m; /* as seen from above */
    Random random;   /* chooses the rest of its looks */
} Prop;

/* All zero is empty. Release `items` with free(). */
typedef struct {
    Prop *items;
    size_t count, capacity;
} Props;

/* Replaces the list with a tile's props. `density` is the share of the full number to keep. */
void props_scatter(const Tile *tile, const Land *land, double density, Props *props);
/* Adds a prop, measured from the tile's origin. */
void prop_build(const Prop *prop, const Tile *tile, const Land *land, bool detailed, Mesh *mesh);
