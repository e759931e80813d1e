/* The shading that scenery and riders share. All of it is done once a face, in the vertex shader,
 * which gives the faceted look and leaves a software renderer almost nothing to do per pixel. */
#pragma once

#include "client/render/gpu_mesh.h"
#include "client/world/camera.h"
#include "client/world/light.h"

/* Colours are squared to light them and rooted to show them, which is near enough to sRGB. */
#define LIGHTING_GLSL                                                                              \
    GPU_MESH_GLSL                                                                                  \
    "uniform mat4 to_clip;\n"                                                                      \
    "uniform vec3 to_sun, sun, from_sky, from_ground, haze;\n"                                     \
    "uniform float visibility;\n"                                                                  \
    "flat out vec4 shade;\n"                                                                       \
    "vec3 lit(vec3 colour, vec3 normal, vec3 point) {\n"                                           \
    "    vec3 light = mix(from_ground, from_sky, 0.5 + 0.5 * normal.z);\n"                         \
    "    float sunny = max(dot(normal, to_sun), 0.0);\n"                                           \
    "    float fill = max(-dot(normal.xy, normalize(point).xy), 0.0) * (1.0 - sunny);\n"           \
    "    return colour * sqrt(light + sun * (sunny + 0.34 * fill));\n"                             \
    "}\n"                                                                                          \
    "vec3 hazed(vec3 colour, vec3 point) {\n"                                                      \
    "    return mix(haze, min(colour, 1.0), exp(-length(point) / visibility));\n"                  \
    "}\n"

/* For a vertex shader that begins with LIGHTING_GLSL and sets `shade`. 0 on failure. */
GLuint lighting_compile(const char *vertex_source, Error *err);
/* Makes such a program current. */
void lighting_use(GLuint program, const View *view, const Light *light);
void uniform_set_vector(GLuint program, const char *name, vec3s value);
