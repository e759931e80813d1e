#include "client/world/signs.h"

#include <string.h>

enum { ROWS = 5, COLUMNS = 5, FLAG_PANELS = 4 };

/* Five rows from the top, each a base-32 digit whose highest bit is the leftmost of five. */
static const char *glyph_of(char letter)
{
    static const char letters[] = "AEFHIKMNPRSTUW01235<>";
    static const char *const shapes[] = {"EHVHH", "VGUGV", "VGUGG", "HHVHH", "E444E", "HISIH",
                                         "HRLHH", "HPLJH", "UHUGG", "UHUIH", "FGE1U", "V4444",
                                         "HHHHE", "HHLRH", "EHHHE", "4C44E", "U1EGV", "U1E1U",
                                         "VGU1U", "6COC6", "C636C"};
    const char *found = strchr(letters, letter);
    return found ? shapes[found - letters] : "00000";
}

void sign_letter(Mesh *mesh, const char *text, vec3s middle, vec3s right, float height_m,
                 Colour ink)
{
    float dot_m = height_m / ROWS, dot_width_m = 0.85F * dot_m;
    vec3s facing = glms_vec3_cross(right, UP);
    int columns = (COLUMNS + 1) * (int)strlen(text) - 1;
    vec3s corner = vec_step(vec_step(middle, right, -columns * dot_width_m / 2), UP, height_m / 2);
    for (int i = 0; text[i / ROWS]; i++) {
        char digit = glyph_of(text[i / ROWS])[i % ROWS];
        int bits = digit <= '9' ? digit - '0' : digit - 'A' + 10, first = i / ROWS * (COLUMNS + 1);
        for (int from = 0, to; from < COLUMNS; from = to + 1) {
            for (to = from; to < COLUMNS && (bits >> (COLUMNS - 1 - to) & 1);)
                to++;
            vec3s a = vec_step(vec_step(corner, right, (first + from) * dot_width_m), UP,
                               -(i % ROWS) * dot_m);
            vec3s b = vec_step(a, right, (to - from) * dot_width_m);
            if (to > from)
                mesh_quad(mesh, a, b, vec_step(b, UP, -dot_m), vec_step(a, UP, -dot_m), facing,
                          TAGGED(ink, MATERIAL_PAINT));
        }
    }
}

void sign_board(Mesh *mesh, const char *text, vec3s foot, vec3s right, Colour board, Colour ink)
{
    float width_m = 0.3F + 0.51F * (float)strlen(text);
    for (int side = -1; side <= 1; side += 2) {
        vec3s leg = vec_step(foot, right, side * 0.35 * width_m);
        mesh_tube(mesh, vec_step(leg, UP, -1.5), vec_step(leg, UP, 1.35), 0.04, 3, 0x8A8F99);
    }
    mesh_box(mesh, vec_step(foot, UP, 1.3), right, vec(width_m, 0.1, 0.85), board);
    sign_letter(mesh, text, vec_step(vec_step(foot, UP, 1.72), glms_vec3_cross(right, UP), 0.08),
                right, 0.5F, ink);
}

void sign_flag(Mesh *mesh, const Weather *weather, vec3s foot, float pole_m, Colour cloth)
{
    const float length_m = 1.6F, height_m = 1;
    vec3s top = vec_step(foot, UP, pole_m);
    mesh_tube(mesh, vec_step(foot, UP, -1.5), vec_step(top, UP, 0.1), 0.04, 3, COLOUR_PAINT);
    double droop_rad = 1.15 * ramp(8, 0, weather->wind_mps);
    vec3s downwind =
        weather->wind_mps > 0 ? glms_vec3_normalize(weather_wind(weather)) : vec(0.8, 0.6, 0);
    vec3s fly = vec_step(glms_vec3_scale(downwind, (float)cos(droop_rad)), UP, -sin(droop_rad));
    size_t first = mesh->count;
    for (int panel = 0; panel < FLAG_PANELS; panel++) {
        vec3s a = vec_step(top, fly, length_m * panel / FLAG_PANELS);
        vec3s b = vec_step(top, fly, length_m * (panel + 1) / FLAG_PANELS);
        mesh_sheet(mesh, a, b, vec_step(b, UP, -height_m), vec_step(a, UP, -height_m),
                   colour_scale(cloth, panel % 2 ? 0.92 : 1));
    }
    for (Vertex *vertex = mesh->vertices + first; vertex < mesh->vertices + mesh->count; vertex++) {
        float out_m = glms_vec3_dot(glms_vec3_sub(vertex->position, top), downwind);
        vertex->bone = (uint8_t)lround(FLAG_PANELS * out_m / (length_m * cos(droop_rad)));
    }
}
