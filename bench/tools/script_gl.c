// Draws a script on OpenGL ES 3, with one program for each look and no needless change of state.
#include "script.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <stdio.h>
#include <string.h>

static const char VERTEX_SOURCE[] =
    "layout(location = 0) in vec3 a_position;\n"
    "layout(location = 1) in vec3 a_normal;\n"
    "layout(location = 2) in vec2 a_uv;\n"
    "layout(location = 3) in vec4 a_color;\n"
    "uniform mat4 transform, world;\n"
    "out vec2 uv; out vec4 color; out vec3 normal; out float lit;\n"
    "void main() {\n"
    "    gl_Position = transform * vec4(a_position, 1.0);\n"
    "    gl_PointSize = 1.0;\n"
    "    uv = a_uv, color = a_color, normal = normalize(mat3(world) * a_normal);\n"
    "    lit = 0.3 + 0.7 * max(dot(normal, TO_LIGHT), 0.0);\n"
    "}\n";

static const char FRAGMENT_SOURCE[] =
    "uniform highp sampler2D image;\n"
    "uniform vec2 blur_step;\n"
    "in vec2 uv; in vec4 color; in vec3 normal; in float lit;\n"
    "out vec4 result;\n"
    "#define TAP(i, weight) texture(image, uv + blur_step * i) * (weight / 25.0)\n"
    "void main() {\n"
    "    result = vec4(1.0);\n"
    "#if BLURRED\n"
    "    result = TAP(-4., 1.) + TAP(-3., 2.) + TAP(-2., 3.) + TAP(-1., 4.) + TAP(0., 5.) +\n"
    "             TAP(1., 4.) + TAP(2., 3.) + TAP(3., 2.) + TAP(4., 1.);\n"
    "#elif TEXTURED\n result = texture(image, uv);\n#endif\n"
    "#if COLORED\n result *= color;\n#endif\n"
    "#if VERTEX_LIT\n result.rgb *= lit;\n#endif\n"
    "#if PIXEL_LIT\n result.rgb *= 0.3 + 0.7 * max(dot(normalize(normal), TO_LIGHT), "
    "0.0);\n#endif\n"
    "}\n";

typedef struct program {
    GLuint name;
    GLint transform, world, blur_step;
} program;

static const script *play;
static program programs[LOOK_COUNT];
static GLuint vertex_arrays[MAX_MESHES], buffers[MAX_MESHES][2];
static GLuint textures[MAX_TEXTURES], framebuffers[MAX_PASSES], resolved;

static const void *offset(size_t bytes)
{
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr): OpenGL takes offsets so.
}

// A Mesa without OpenGL ES takes the same calls and shaders as OpenGL 4.3.
static void open_context(void)
{
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL), "EGL has no display without a surface");
    const bool embedded = strstr(eglQueryString(display, EGL_CLIENT_APIS), "OpenGL_ES") != NULL;
    eglBindAPI(embedded ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION,
                             embedded ? 3 : 4,
                             EGL_CONTEXT_MINOR_VERSION,
                             embedded ? 0 : 3,
                             EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                             EGL_TRUE,
                             EGL_NONE};
    EGLContext context = eglCreateContext(display, NULL, NULL, wanted);
    require(context && eglMakeCurrent(display, NULL, NULL, context), "EGL gives no context");
}

static program link_program(uint32_t look)
{
    char text[1024];
    snprintf(text, sizeof text,
             "#version 300 es\nprecision highp float;\n#define TO_LIGHT vec3(%f, %f, %f)\n"
             "#define COLORED %u\n#define VERTEX_LIT %u\n#define PIXEL_LIT %u\n"
             "#define BLURRED %u\n#define TEXTURED %u\n",
             -SCRIPT_LIGHT.x, -SCRIPT_LIGHT.y, -SCRIPT_LIGHT.z, look & COLORED, look & VERTEX_LIT,
             look & PIXEL_LIT, look & BLURRED, look & TEXTURED);
    const GLuint name = glCreateProgram();
    for (int i = 0; i < 2; i++) {
        const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        glShaderSource(shader, 2, (const char *[]){text, i ? FRAGMENT_SOURCE : VERTEX_SOURCE},
                       NULL);
        glCompileShader(shader);
        glAttachShader(name, shader);
    }
    GLint linked;
    glLinkProgram(name);
    glGetProgramiv(name, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(name, sizeof text, NULL, text);
    require(linked, text);
    return (program){name, glGetUniformLocation(name, "transform"),
                     glGetUniformLocation(name, "world"), glGetUniformLocation(name, "blur_step")};
}

static void send_mesh(int32_t index)
{
    const script_mesh *mesh = &play->meshes[index];
    const rst_bytes contents[] = {script_vertex_bytes(mesh), script_index_bytes(mesh)};
    glBindVertexArray(vertex_arrays[index]);
    for (int i = 0; i < 2; i++) {
        const GLenum kind = i ? GL_ELEMENT_ARRAY_BUFFER : GL_ARRAY_BUFFER;
        glBindBuffer(kind, buffers[index][i]);
        glBufferData(kind, (GLsizeiptr)contents[i].size, contents[i].data,
                     mesh->loose ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    }
}

/// Four components are a colour's bytes; fewer are floats.
static void enable_attribute(GLuint location, GLint components, GLsizei stride, size_t start)
{
    const bool color = components == 4;
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, color ? GL_UNSIGNED_BYTE : GL_FLOAT, color, stride,
                          offset(start));
}

static void create_mesh(int32_t index)
{
    glGenVertexArrays(1, &vertex_arrays[index]);
    glGenBuffers(2, buffers[index]);
    send_mesh(index);
    if (play->meshes[index].points) {
        enable_attribute(0, 3, sizeof(rst_vertex_pc), offsetof(rst_vertex_pc, position));
        enable_attribute(3, 4, sizeof(rst_vertex_pc), offsetof(rst_vertex_pc, color));
        return;
    }
    enable_attribute(0, 3, sizeof(script_vertex), offsetof(script_vertex, position));
    enable_attribute(1, 3, sizeof(script_vertex), offsetof(script_vertex, normal));
    enable_attribute(2, 2, sizeof(script_vertex), offsetof(script_vertex, uv));
    enable_attribute(3, 4, sizeof(script_vertex), offsetof(script_vertex, color));
}

// The smaller levels are rastrum's, so that both sides sample the same texels.
static void create_texture(int32_t index)
{
    const script_texture *source = &play->textures[index];
    rst_image image = source->image;
    const GLint levels = source->mipmaps ? 1 + (GLint)log2(image.width) : 1;
    rst_texture *chain = source->mipmaps
                             ? rst_texture_create(&(rst_texture_desc){image, .mipmaps = true}, NULL)
                             : NULL;
    glGenTextures(1, &textures[index]);
    glBindTexture(GL_TEXTURE_2D, textures[index]);
    glTexStorage2D(GL_TEXTURE_2D, levels,
                   image.format == RST_FLOAT32 ? GL_DEPTH_COMPONENT32F : GL_RGBA8, image.width,
                   image.height);
    for (GLint level = 0; image.pixels && level < levels; level++) {
        if (level > 0) {
            image = (rst_image){image.pixels, image.width / 2, image.height / 2};
            require(rst_texture_read(chain, &(rst_texture_region){.level = level}, image, NULL),
                    "a level cannot be read");
        }
        glTexSubImage2D(GL_TEXTURE_2D, level, 0, 0, image.width, image.height, GL_RGBA,
                        GL_UNSIGNED_BYTE, image.pixels);
    }
    rst_texture_release(chain);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                    source->mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
}

static rst_image target_of(const script_pass *pass)
{
    return pass->target == SCREEN ? (rst_image){NULL, WIDTH, HEIGHT}
                                  : play->textures[pass->target].image;
}

static void attach_buffer(GLenum attachment, GLenum format, rst_image size, int32_t samples)
{
    GLuint name;
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples > 1 ? samples : 0, format, size.width,
                                     size.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
}

static GLuint create_framebuffer(const script_pass *pass, int32_t samples)
{
    const bool only_depth = script_draws_depth(play, pass);
    GLuint name;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    if (pass->target == SCREEN)
        attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, target_of(pass), samples);
    else
        glFramebufferTexture2D(GL_FRAMEBUFFER,
                               only_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                               GL_TEXTURE_2D, textures[pass->target], 0);
    if (only_depth)
        glDrawBuffers(1, (const GLenum[]){GL_NONE});
    else if (!pass->draws[0].flat && samples == pass->samples)
        attach_buffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, target_of(pass), samples);
    return name;
}

static void prepare(const char *name, uint32_t seed, rst_context *unused)
{
    (void)unused;
    play = script_write(name, seed);
    open_context();
    for (int32_t i = 0; i < play->mesh_count; i++)
        create_mesh(i);
    for (int32_t i = 0; i < play->texture_count; i++)
        create_texture(i);
    for (const script_draw *draw = play->draws; draw < play->draws + play->draw_count; draw++) {
        if (!programs[draw->look].name) programs[draw->look] = link_program(draw->look);
        if (!draw->flat) continue;
        glBindTexture(GL_TEXTURE_2D, textures[draw->texture]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    }
    for (int32_t i = 0; i < play->pass_count; i++) {
        const script_pass *pass = &play->passes[i];
        framebuffers[i] = create_framebuffer(pass, pass->samples);
        if (pass->samples > 1) resolved = create_framebuffer(pass, 1);
    }
    const rst_color clear = SCRIPT_CLEAR;
    glClearColor((float)clear.r / 255, (float)clear.g / 255, (float)clear.b / 255, 1);
    glDisable(GL_DITHER);
    glDepthFunc(GL_LEQUAL);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

static void set_enabled(GLenum feature, bool enabled)
{
    (enabled ? glEnable : glDisable)(feature);
}

static void issue(const script_draw *draw, const script_draw *last, const rst_mat4 *camera)
{
    const program *shader = &programs[draw->look];
    const bool new_look = !last || last->look != draw->look;
    if (new_look) glUseProgram(shader->name);
    if (!last || last->mesh != draw->mesh) glBindVertexArray(vertex_arrays[draw->mesh]);
    if (draw->texture != NO_TEXTURE && (!last || last->texture != draw->texture))
        glBindTexture(GL_TEXTURE_2D, textures[draw->texture]);
    if (draw->scissor.width > 0)
        glScissor(draw->scissor.x, draw->scissor.y, draw->scissor.width, draw->scissor.height);
    if (new_look || !rst_mat4_equals(last->world, draw->world)) {
        const rst_mat4 transform = rst_mat4_multiply(draw->world, *camera);
        glUniformMatrix4fv(shader->transform, 1, GL_FALSE, transform.m[0]);
        if (shader->world >= 0) glUniformMatrix4fv(shader->world, 1, GL_FALSE, draw->world.m[0]);
    }
    if (draw->look & BLURRED) glUniform2f(shader->blur_step, draw->blur_step.x, draw->blur_step.y);

    const script_mesh *mesh = &play->meshes[draw->mesh];
    if (mesh->points)
        glDrawArrays(GL_POINTS, 0, (GLsizei)mesh->vertex_count);
    else
        glDrawElements(GL_TRIANGLES, (GLsizei)(draw->count ? draw->count : mesh->index_count),
                       GL_UNSIGNED_INT, offset(draw->first * sizeof(uint32_t)));
}

static void draw_pass(const script_pass *pass)
{
    // Row 0 is the top one, and depth starts at -1.
    static const rst_mat4 TO_GL = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, 2, 0}, {0, 0, -1, 1}}};
    const rst_mat4 camera =
        rst_mat4_multiply(rst_mat4_multiply(pass->view, pass->projection), TO_GL);
    const script_draw *draws = pass->draws;
    glViewport(0, 0, target_of(pass).width, target_of(pass).height);
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    set_enabled(GL_BLEND, draws->blended);
    set_enabled(GL_DEPTH_TEST, !draws->flat);
    set_enabled(GL_CULL_FACE, !draws->two_sided);
    set_enabled(GL_SCISSOR_TEST, draws->scissor.width > 0);
    for (int32_t i = 0; i < pass->draw_count; i++)
        issue(&draws[i], i > 0 ? &draws[i - 1] : NULL, &camera);
}

static void frame(void)
{
    for (int32_t i = 0; i < play->mesh_count; i++)
        if (play->meshes[i].loose) send_mesh(i);
    for (int32_t i = 0; i < play->pass_count; i++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[i]);
        draw_pass(&play->passes[i]);
    }
    if (resolved) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }
    glFinish();
}

static rst_image picture(void)
{
    static uint32_t pixels[WIDTH * HEIGHT];
    const bool depth = script_draws_depth(play, &play->passes[play->pass_count - 1]);
    if (resolved) glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    if (depth)
        glReadPixels(CHECKED_X, CHECKED_Y, WIDTH, HEIGHT, GL_DEPTH_COMPONENT, GL_FLOAT, pixels);
    else
        glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    return (rst_image){pixels, WIDTH, HEIGHT, 0, depth ? RST_FLOAT32 : RST_RGBA8};
}

const contestant script_on_gl = {prepare, frame, picture};
