/* The land as square tiles of triangles on a world grid. Each level's tiles are twice the size of
 * the last's, with as many cells, and are used twice as far away. */
#pragma once

#include "client/world/land.h"
#include "client/world/mesh.h"

enum {
    TILE_CELLS = 16,
    TILE_FINEST_M = 64,
    TILE_LEVELS = 7,
    TILE_ROAD_LEVELS = 5, /* these keep under the road, which is not drawn as far as the rest */
};

typedef struct {
    int level;
    Position origin; /* the south-west corner, at water level */
    double size_m;
    float heights_m[TILE_CELLS + 1][TILE_CELLS + 1]; /* by row, then column; above the origin */
    Ground grounds[TILE_CELLS + 1][TILE_CELLS + 1];
} Tile;

double tile_size_m(int level);
void tile_survey(Tile *tile, const Land *land, int level, int column, int row);
/* The height of the tile's own triangles at a place on it, which is what things must stand on. */
double tile_height(const Tile *tile, double x, double y);
/* Adds ground and water, measured from the tile's origin. */
void tile_build(const Tile *tile, const Land *land, Mesh *mesh);
