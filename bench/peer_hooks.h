// Put before the peer's source, this gives it the variants, BGRA included, and has it report its
// start-up time and memory. No hook lies inside a timed frame.
#ifndef BENCH_PEER_HOOKS_H
#define BENCH_PEER_HOOKS_H

#include "usage.h"
#include "variants.h"

#include <EGL/egl.h>
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h>

static double scene_ready_ms;
static const scn_scene *bgra_scene; // NULL for a scene in RGBA.

static bool create_scene_and_start_clock(scn_scene *scene, const char *name, uint32_t seed,
                                         float scale)
{
    const bool created = variant_create(scene, name, seed, scale);
    if (variant_find(name).bgra) bgra_scene = scene;
    scene_ready_ms = clock_ms();
    return created;
}

static void report_and_terminate(EGLDisplay display)
{
    // peer.sh keeps only one line of the standard output.
    print_usage(stderr, scene_ready_ms);
    eglTerminate(display);
}

// ---- BGRA scenes, which have no depth buffer and no mipmaps ----

static void define_bgra_texture(GLsizei width, GLsizei height, const void *texels)
{
    const bool embedded = strstr((const char *)glGetString(GL_VERSION), "OpenGL ES") != NULL;
    glTexImage2D(GL_TEXTURE_2D, 0, embedded ? GL_BGRA_EXT : GL_RGBA, width, height, 0, GL_BGRA_EXT,
                 GL_UNSIGNED_BYTE, texels);
}

static void attach_target(GLenum target, GLenum attachment, GLenum kind, GLuint buffer)
{
    if (!bgra_scene) {
        glFramebufferRenderbuffer(target, attachment, kind, buffer);
        return;
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    define_bgra_texture(bgra_scene->width, bgra_scene->height, NULL);
    glFramebufferTexture2D(target, attachment, GL_TEXTURE_2D, texture, 0);
}

static void reserve_texture(GLenum target, GLsizei levels, GLenum format, GLsizei width,
                            GLsizei height)
{
    if (!bgra_scene) glTexStorage2D(target, levels, format, width, height);
}

static void fill_texture(GLenum target, GLint level, GLint x, GLint y, GLsizei width,
                         GLsizei height, GLenum format, GLenum type, scn_color *texels)
{
    if (!bgra_scene) {
        glTexSubImage2D(target, level, x, y, width, height, format, type, texels);
        return;
    }
    for (GLsizei i = 0; i < width * height; i++)
        texels[i] = (scn_color){texels[i].b, texels[i].g, texels[i].r, texels[i].a};
    define_bgra_texture(width, height, texels);
}

#define glFramebufferRenderbuffer attach_target
#define glTexStorage2D reserve_texture
#define glTexSubImage2D fill_texture
#define scn_create create_scene_and_start_clock
#define eglTerminate report_and_terminate

#endif
