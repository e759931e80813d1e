/* One shader draws the whole overlay: text from the atlas, and every other shape from its distance
 * to the edge of a rounded box, which gives smooth edges without multisampling. */
#include "client/render/overlay_painter.h"

#include "client/render/gpu_mesh.h"
#include "client/render/shader.h"
#include "common/base/memory.h"

#include <stdlib.h>

struct OverlayPainter {
    GLuint program, layout, vertices, atlas;
};

static const char vertex_source[] =
    "layout(location = 0) in vec2 position;\n"
    "layout(location = 1) in vec4 frame_in;\n"
    "layout(location = 2) in vec2 edge_in;\n"
    "layout(location = 3) in vec4 ink_in;\n"
    "uniform vec2 size;\n"
    "out vec2 place;\n"
    "flat out vec4 shape;\n"
    "out vec4 ink;\n"
    "void main() {\n"
    "    place = frame_in.xy;\n"
    "    shape = vec4(frame_in.zw, edge_in);\n"
    "    ink = ink_in;\n"
    "    gl_Position = vec4((position / size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);\n"
    "}\n";

static const char fragment_source[] = "uniform sampler2D atlas;\n"
                                      "in vec2 place;\n"
                                      "flat in vec4 shape;\n"
                                      "in vec4 ink;\n"
                                      "out vec4 colour;\n"
                                      "void main() {\n"
                                      "    float radius = shape.z, stroke = shape.w, cover;\n"
                                      "    if (radius < 0.0) {\n"
                                      "        cover = texelFetch(atlas, ivec2(place), 0).r;\n"
                                      "    } else {\n"
                                      "        vec2 beyond = abs(place) - shape.xy + radius;\n"
                                      "        float outside = length(max(beyond, 0.0)) + "
                                      "min(max(beyond.x, beyond.y), 0.0) - radius;\n"
                                      "        if (stroke > 0.0)\n"
                                      "            outside = max(outside, -outside - stroke);\n"
                                      "        cover = clamp(0.5 - outside, 0.0, 1.0);\n"
                                      "    }\n"
                                      "    colour = vec4(ink.rgb, ink.a * cover);\n"
                                      "}\n";

static void add_attribute(GLuint location, int count, GLenum type, size_t offset)
{
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes a buffer offset as a pointer */
    const void *pointer = (const void *)offset;
    glVertexAttribPointer(location, count, type, type != GL_FLOAT, sizeof(OverlayVertex), pointer);
}

OverlayPainter *overlay_painter_create(Error *err)
{
    GLuint program = shader_compile(vertex_source, fragment_source, err);
    if (!program)
        return NULL;
    OverlayPainter *painter = memory_zeroed(1, sizeof *painter);
    painter->program = program;
    glGenVertexArrays(1, &painter->layout);
    glBindVertexArray(painter->layout);
    glGenBuffers(1, &painter->vertices);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    add_attribute(0, 2, GL_FLOAT, offsetof(OverlayVertex, x));
    add_attribute(1, 4, GL_FLOAT, offsetof(OverlayVertex, frame));
    add_attribute(2, 2, GL_FLOAT, offsetof(OverlayVertex, radius));
    add_attribute(3, 4, GL_UNSIGNED_BYTE, offsetof(OverlayVertex, ink));
    glBindVertexArray(0);

    glGenTextures(1, &painter->atlas);
    glBindTexture(GL_TEXTURE_2D, painter->atlas);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, GLYPH_ATLAS_SIDE, GLYPH_ATLAS_SIDE, 0, GL_RED,
                 GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return painter;
}

void overlay_painter_destroy(OverlayPainter *painter)
{
    if (!painter)
        return;
    glDeleteTextures(1, &painter->atlas);
    glDeleteBuffers(1, &painter->vertices);
    glDeleteVertexArrays(1, &painter->layout);
    glDeleteProgram(painter->program);
    free(painter);
}

void overlay_painter_draw(OverlayPainter *painter, Overlay *overlay)
{
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, painter->atlas);
    GlyphRows rows = glyph_atlas_take_changes(overlay->atlas);
    if (rows.row_count > 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows.first_row, GLYPH_ATLAS_SIDE, rows.row_count,
                        GL_RED, GL_UNSIGNED_BYTE, rows.pixels);

    glViewport(0, 0, overlay->width_px, overlay->height_px);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(painter->program);
    glUniform2f(glGetUniformLocation(painter->program, "size"), overlay->width_px,
                overlay->height_px);
    glBindVertexArray(painter->layout);
    glBindBuffer(GL_ARRAY_BUFFER, painter->vertices);
    gpu_buffer_fill(GL_ARRAY_BUFFER, overlay->vertices,
                    overlay->vertex_count * sizeof *overlay->vertices, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, overlay->vertex_count);
    glBindVertexArray(0);
    glDisable(GL_BLEND);
}
