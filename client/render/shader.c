/* Compiles and links GLSL programs. */
#include "client/render/shader.h"

#include <string.h>

enum { LOG_SIZE = 200 };

static void refuse(Error *err, char *log)
{
    log[strcspn(log, "\n")] = '\0';
    error_set(err, ERR_UNSUPPORTED, "the graphics driver refused a shader: %s", log);
}

static bool attach(GLuint program, GLenum builder, const char *source, Error *err)
{
    const char *parts[] = {GLSL_PREAMBLE, source};
    GLuint shader = glCreateShader(builder);
    glShaderSource(shader, 2, parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char log[LOG_SIZE] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        refuse(err, log);
    }
    glDeleteShader(shader); /* it lives on while attached */
    return compiled;
}

static bool link_program(GLuint program, Error *err)
{
    glLinkProgram(program);
    GLint linked = GL_FALSE;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[LOG_SIZE] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        refuse(err, log);
    }
    return linked;
}

GLuint shader_compile(const char *vertex_source, const char *fragment_source, Error *err)
{
    GLuint program = glCreateProgram();
    if (attach(program, GL_VERTEX_SHADER, vertex_source, err) &&
        attach(program, GL_FRAGMENT_SHADER, fragment_source, err) && link_program(program, err))
        return program;
    glDeleteProgram(program);
    return 0;
}
