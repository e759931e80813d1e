/* OpenGL as the display gives it: 3.3 core, or ES 3.0 in a browser. */
#pragma once

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#define GLSL_PREAMBLE "#version 300 es\nprecision highp float;\n"
#else
#include <epoxy/gl.h>
#define GLSL_PREAMBLE "#version 330 core\n"
#endif
