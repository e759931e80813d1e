/* Hands the light and the view to a program. */
#include "client/render/lighting.h"

#include "client/render/shader.h"

GLuint lighting_compile(const char *vertex_source, Error *err)
{
    return shader_compile(vertex_source,
                          "flat in vec4 shade;\n"
                          "out vec4 pixel;\n"
                          "void main() { pixel = shade; }\n",
                          err);
}

void uniform_set_vector(GLuint program, const char *name, vec3s value)
{
    glUniform3fv(glGetUniformLocation(program, name), 1, value.raw);
}

void lighting_use(GLuint program, const View *view, const Light *light)
{
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "to_clip"), 1, GL_FALSE, view->to_clip.raw[0]);
    uniform_set_vector(program, "to_sun", light->to_sun);
    uniform_set_vector(program, "sun", light->sun);
    uniform_set_vector(program, "from_sky", light->from_sky);
    uniform_set_vector(program, "from_ground", light->from_ground);
    uniform_set_vector(program, "haze", light->haze);
    glUniform1f(glGetUniformLocation(program, "visibility"), light->visibility_m);
}
