#include "client/render/scenery_pass.h"

#include "client/render/chunk_store.h"
#include "client/render/lighting.h"
#include "client/render/shader.h"
#include "common/base/memory.h"

#include <stdlib.h>

_Static_assert(MATERIAL_WATER == 1 && MATERIAL_LAMP == 2 && MATERIAL_CLOUD == 3 &&
                   MATERIAL_PAINT == 4,
               "the shader's tags");

static const char SCENERY_VERTEX[] = LIGHTING_GLSL
    "uniform vec3 origin;\n"
    "uniform vec3 flap;\n"
    "uniform float ripple, flutter, cloud_relief;\n"
    "void main() {\n"
    "    float slack = normal_and_bone.w;\n" /* of a flag */
    "    vec3 point = origin + position + flap * slack * sin(flutter - 1.3 * slack + 0.1 * "
    "position.x);\n"
    "    vec3 normal = normal_and_bone.xyz / 127.0;\n"
    "    vec3 colour = colour_and_tag.rgb / 255.0;\n"
    "    float finish = colour_and_tag.a;\n"
    "    if (finish == 0.0) {\n"
    "        colour = hazed(lit(colour, normal, point), point);\n"
    "    } else if (finish == 1.0) {\n"
    "        float glint = 0.018 * sin(ripple + dot(position.xy, vec2(0.73, 1.31)));\n"
    "        float grazing = max(1.0 + 9.0 * normalize(point).z, 0.0);\n"
    "        vec3 lit_water = colour * sqrt(from_sky + 0.9 * sun * to_sun.z);\n"
    "        float mirror = 0.16 * grazing + 0.4 * (1.0 - min(2.4 * sun.g * to_sun.z, 1.0));\n"
    "        colour = hazed(mix(lit_water, haze, mirror) + glint, point);\n"
    "    } else if (finish == 3.0) {\n"
    "        vec3 glow = colour * min(0.25 + 1.1 * haze + 0.25 * sun, 1.0);\n"
    "        float shown = 0.72 + 0.3 * dot(normal, to_sun) + 0.1 * normal.z;\n"
    "        colour = mix(haze, glow, cloud_relief * shown);\n"
    "    } else if (finish == 4.0) {\n"
    "        colour = hazed(colour, point);\n"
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
    "uniform vec3 zenith, horizon, haze, to_sun, glare;\n"
    "in vec3 ray;\n"
    "out vec4 pixel;\n"
    "void main() {\n"
    "    vec3 way = ray * inversesqrt(dot(ray, ray));\n"
    "    float rise = way.z, off_sun = 1.0 - dot(way, to_sun);\n"
    "    float low = 1.0 - clamp(rise * 2.4, 0.0, 1.0);\n"
    "    vec3 sky = mix(zenith, horizon, low * low) + glare * (0.0007 / (off_sun + 0.0002));\n"
    "    pixel = vec4(mix(haze, sky, clamp(rise * 60.0, 0.0, 1.0)), 1.0);\n"
    "}\n";

struct SceneryPass {
    const Scenery *scenery;
    ChunkStore *chunks;
    GLuint program, sky_program, no_vertices;
    GpuMesh clouds, moving;
};

SceneryPass *scenery_pass_create(const Scenery *scenery, Error *err)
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
    pass->chunks = chunk_store_create(scenery);
    Mesh clouds = {0};
    scenery_build_clouds(scenery, &clouds);
    gpu_mesh_upload(&pass->clouds, &clouds);
    mesh_free(&clouds);
    return pass;
}

void scenery_pass_destroy(SceneryPass *pass)
{
    if (!pass)
        return;
    chunk_store_destroy(pass->chunks);
    gpu_mesh_free(&pass->moving);
    gpu_mesh_free(&pass->clouds);
    glDeleteVertexArrays(1, &pass->no_vertices);
    glDeleteProgram(pass->program);
    glDeleteProgram(pass->sky_program);
    free(pass);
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
    uniform_set_vector(program, "to_sun", light->to_sun);
    uniform_set_vector(program, "glare",
                       glms_vec3_scale(light->sun, light->sunshine * light->sunshine));
    glBindVertexArray(pass->no_vertices);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    cost->draw_calls++;
}

static void set_motion(const SceneryPass *pass, const Shot *shot)
{
    const Weather *weather = &scenery_land(pass->scenery)->weather;
    GLuint program = pass->program;
    double gale = ramp(0, 12, weather->wind_mps), from_rad = weather->wind_from_deg * PI / 180;
    uniform_set_vector(
        program, "flap",
        glms_vec3_scale(vec(cos(from_rad), -sin(from_rad), 0.5), (float)lerp(0.015, 0.06, gale)));
    glUniform1f(glGetUniformLocation(program, "flutter"),
                (float)fmod(lerp(2, 14, gale) * shot->time_s, 2 * PI));
    glUniform1f(glGetUniformLocation(program, "ripple"), (float)fmod(1.3 * shot->time_s, 2 * PI));
    glUniform1f(glGetUniformLocation(program, "cloud_relief"), shot->light.cloud_relief);
}

void scenery_pass_draw(SceneryPass *pass, const Shot *shot, DrawCost *cost)
{
    const View *view = &shot->view;
    lighting_use(pass->program, view, &shot->light);
    set_motion(pass, shot);
    chunk_store_look_ahead(pass->chunks, view);
    for (int i = 0; i < shot->chunks.count; i++) {
        const Chunk *chunk = chunk_store_get(pass->chunks, shot->chunks.ids[i], cost);
        if (!view_sees_box(view, chunk->low, chunk->high))
            continue;
        uniform_set_vector(pass->program, "origin", position_from(chunk->origin, view->eye));
        gpu_mesh_draw(&chunk->mesh, 1, cost);
    }
    uniform_set_vector(pass->program, "origin", vec(0, 0, 0));
    gpu_mesh_stream(&pass->moving, &shot->moving);
    gpu_mesh_draw(&pass->moving, 1, cost);
    gpu_mesh_draw(&pass->clouds, shot->light.cloud_relief > 0, cost);
    draw_sky(pass, view, &shot->light, cost);
}
