/* Vertex buffers. */
#include "client/render/gpu_mesh.h"

static void describe(GLuint location, GLint size, GLenum type, size_t offset)
{
    glEnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer */
    glVertexAttribPointer(location, size, type, GL_FALSE, sizeof(Vertex), (const void *)offset);
}

void gpu_mesh_upload(GpuMesh *gpu, const Mesh *mesh)
{
    if (!gpu->array) {
        glGenVertexArrays(1, &gpu->array);
        glGenBuffers(1, &gpu->buffer);
    }
    glBindVertexArray(gpu->array);
    glBindBuffer(GL_ARRAY_BUFFER, gpu->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->count * sizeof(Vertex)), mesh->vertices,
                 GL_STATIC_DRAW);
    describe(0, 3, GL_FLOAT, offsetof(Vertex, position));
    describe(1, 4, GL_BYTE, offsetof(Vertex, normal));
    describe(2, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, colour));
    gpu->vertex_count = (int)mesh->count;
}

void gpu_mesh_free(GpuMesh *gpu)
{
    glDeleteVertexArrays(1, &gpu->array);
    glDeleteBuffers(1, &gpu->buffer);
    *gpu = (GpuMesh){0};
}

void gpu_mesh_draw(const GpuMesh *gpu, int instances, DrawCost *cost)
{
    if (instances == 0 || gpu->vertex_count == 0)
        return;
    glBindVertexArray(gpu->array);
    glDrawArraysInstanced(GL_TRIANGLES, 0, gpu->vertex_count, instances);
    cost->draw_calls++;
    cost->triangles += instances * gpu->vertex_count / 3;
}
