/* A fixed number of chunks stay on the graphics card; the one unused for longest makes room. */
#include "client/render/scenery_pass.h"

#include "client/render/lighting.h"
#include "client/render/shader.h"
#include "common/base/memory.h"

#include <stdlib.h>

_Static_assert(FINISH_WATER == 1 && FINISH_LAMP == 2 && FINISH_CLOUD == 3, "the shader's tags");

static const char SCENERY_VERTEX[] = LIGHTING_GLSL
    "uniform vec3 origin;\n"
    "uniform float ripple;\n"
    "void main() {\n"
    "    vec3 point = origin + position;\n"
    "    vec3 normal = normal_and_bone.xyz / 127.0;\n"
    "    vec3 colour = colour_and_tag.rgb / 255.0;\n"
    "    float finish = colour_and_tag.a;\n"
    "    if (finish == 0.0) {\n"
    "        colour = hazed(lit(colour, normal, point), point);\n"
    "    } else if (finish == 1.0) {\n"
    "        float glint = 0.018 * sin(ripple + dot(position.xy, vec2(0.73, 1.31)));\n"
    "        float grazing = max(1.0 + 9.0 * normalize(point).z, 0.0);\n"
    "        colour = hazed(mix(colour, haze, 0.16 * grazing) + glint, point);\n"
    "    } else if (finish == 3.0) {\n"
    "        colour = mix(haze, colour, 0.72 + 0.3 * dot(normal, to_sun) + 0.1 * normal.z);\n"
    "    }\n"
    "    shade = vec4(colour, 1.0);\n"
    "    gl_Position = to_clip * vec4(point, 1.0);\n"
    "}\n";

/* One triangle over the whole picture, behind everything. */
static const char SKY_VERTEX[] =
    "uniform mat4 from_clip;\n"
    "out vec3 ray;\n"
    "void main() {\n"
    "    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);\n"
    "    ray = (from_clip * vec4(corner, 0.0, 1.0)).xyz;\n"
    "    gl_Position = vec4(corner, 1.0, 1.0);\n"
    "}\n";

static const char SKY_FRAGMENT[] =
    "uniform vec3 zenith, horizon, haze;\n"
    "in vec3 ray;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    float rise = ray.z * inversesqrt(dot(ray, ray));\n"
    "    float low = 1.0 - clamp(rise * 2.4, 0.0, 1.0);\n"
    "    vec3 sky = mix(zenith, horizon, low * low);\n"
    "    pixel = vec4(mix(haze, sky, clamp(rise * 60.0, 0.0, 1.0)), 1.0);\n"
    "}\n";

typedef struct {
    ChunkId id;
    GpuMesh mesh;
    Position origin, low, high;
    int64_t used_in_frame; /* 0 when empty */
} Chunk;

struct SceneryPass {
    Scenery *scenery;
    GLuint program, sky_program, no_vertices;
    GpuMesh clouds;
    Chunk chunks[CHUNKS_MAX];
    Mesh scratch;
    int64_t frame;
    double ripple_rad;
};

SceneryPass *scenery_pass_create(Scenery *scenery, Error *err)
{
    SceneryPass *pass = memory_zeroed(1, sizeof *pass);
    pass->scenery = scenery;
    pass->program = lighting_compile(SCENERY_VERTEX, err);
    pass->sky_program = shader_compile(SKY_VERTEX, SKY_FRAGMENT, err);
    if (!pass->program || !pass->sky_program) {
        scenery_pass_destroy(pass);
        return NULL;
    }
    glGenVertexArrays(1, &pass->no_vertices);
    scenery_build_clouds(scenery, &pass->scratch);
    gpu_mesh_upload(&pass->clouds, &pass->scratch);
    return pass;
}

void scenery_pass_destroy(SceneryPass *pass)
{
    if (!pass)
        return;
    for (int i = 0; i < CHUNKS_MAX; i++)
        gpu_mesh_free(&pass->chunks[i].mesh);
    gpu_mesh_free(&pass->clouds);
    glDeleteVertexArrays(1, &pass->no_vertices);
    glDeleteProgram(pass->program);
    glDeleteProgram(pass->sky_program);
    mesh_free(&pass->scratch);
    free(pass);
}

static void load(SceneryPass *pass, Chunk *chunk, ChunkId id)
{
    Mesh *mesh = &pass->scratch;
    scenery_build(pass->scenery, id, mesh);
    gpu_mesh_upload(&chunk->mesh, mesh);
    vec3s low = glms_vec3_fill(FLT_MAX);
    vec3s high = glms_vec3_fill(-FLT_MAX);
    for (size_t i = 0; i < mesh->count; i++) {
        low = glms_vec3_minv(low, mesh->vertices[i].position);
        high = glms_vec3_maxv(high, mesh->vertices[i].position);
    }
    chunk->id = id;
    chunk->origin = mesh->origin;
    chunk->low = position_step(mesh->origin, low, 1);
    chunk->high = position_step(mesh->origin, high, 1);
}

static Chunk *find_or_load(SceneryPass *pass, ChunkId id)
{
    Chunk *stalest = pass->chunks;
    for (Chunk *chunk = pass->chunks; chunk < pass->chunks + CHUNKS_MAX; chunk++) {
        if (chunk->used_in_frame && chunk->id.column == id.column && chunk->id.row == id.row &&
            chunk->id.level == id.level && chunk->id.kind == id.kind)
            return chunk;
        if (chunk->used_in_frame < stalest->used_in_frame)
            stalest = chunk;
    }
    load(pass, stalest, id);
    return stalest;
}

static void draw_sky(const SceneryPass *pass, const View *view, const Light *light, DrawCost *cost)
{
    GLuint program = pass->sky_program;
    glUseProgram(program);
    mat4s from_clip = glms_mat4_inv(view->to_clip);
    glUniformMatrix4fv(glGetUniformLocation(program, "from_clip"), 1, GL_FALSE, from_clip.raw[0]);
    uniform_set_vector(program, "zenith", light->zenith);
    uniform_set_vector(program, "horizon", light->horizon);
    uniform_set_vector(program, "haze", light->haze);
    glBindVertexArray(pass->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    cost->draw_calls++;
}

void scenery_pass_draw(SceneryPass *pass, const View *view, double elapsed_s, DrawCost *cost)
{
    pass->frame++;
    pass->ripple_rad = fmod(pass->ripple_rad + 1.3 * elapsed_s, 2 * PI);
    Light light = scenery_light(pass->scenery);
    lighting_use(pass->program, view, &light);
    glUniform1f(glGetUniformLocation(pass->program, "ripple"), (float)pass->ripple_rad);

    ChunkList list;
    scenery_select(pass->scenery, view, &list);
    for (int i = 0; i < list.count; i++) {
        Chunk *chunk = find_or_load(pass, list.ids[i]);
        chunk->used_in_frame = pass->frame;
        if (!view_sees_box(view, chunk->low, chunk->high))
            continue;
        uniform_set_vector(pass->program, "origin", position_from(chunk->origin, view->eye));
        gpu_mesh_draw(&chunk->mesh, 1, cost);
    }
    uniform_set_vector(pass->program, "origin", vec(0, 0, 0));
    gpu_mesh_draw(&pass->clouds, 1, cost);
    draw_sky(pass, view, &light, cost);
}
