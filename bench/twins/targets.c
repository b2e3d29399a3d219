// The twins of target_cases.c.
#include "twin.h"

static GLuint make_target(const scn_scene *scene, GLenum format)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, scene->width, scene->height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

static void attach(GLenum attachment, GLuint texture)
{
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
}

/// Makes and binds a framebuffer that has only its depth so far.
static void replace_target(twin_stage *stage)
{
    glGenFramebuffers(1, &stage->target);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->target);
    if (stage->scene->has_depth)
        attach(GL_DEPTH_ATTACHMENT, make_target(stage->scene, GL_DEPTH_COMPONENT32F));
}

static GLuint target_format(twin_stage *stage, GLenum format)
{
    replace_target(stage);
    const GLuint texture = make_target(stage->scene, format);
    attach(GL_COLOR_ATTACHMENT0, texture);
    return texture;
}

static void copy_to_shown(twin_stage *stage)
{
    const GLint width = stage->scene->width, height = stage->scene->height;
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, stage->shown);
    glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->target);
}

// ---- Formats ----------------------------------------------------------------------------------

static void target_halves(twin_stage *stage)
{
    target_format(stage, GL_RGBA16F);
}

static void target_floats(twin_stage *stage)
{
    target_format(stage, GL_RGBA32F);
}

static void target_one_float(twin_stage *stage)
{
    target_format(stage, GL_R32F);
}

static void target_one_byte(twin_stage *stage)
{
    target_format(stage, GL_R8);
}

static void target_srgb(twin_stage *stage)
{
    enum { FRAMEBUFFER_SRGB = 0x8DB9 };
    target_format(stage, GL_SRGB8_ALPHA8);
    if (!stage->embedded) glEnable(FRAMEBUFFER_SRGB);
    stage->shown = stage->target;
}

static void target_layer(twin_stage *stage)
{
    GLuint array;
    replace_target(stage);
    glGenTextures(1, &array);
    glBindTexture(GL_TEXTURE_2D_ARRAY, array);
    glTexStorage3D(GL_TEXTURE_2D_ARRAY, 1, GL_RGBA8, stage->scene->width, stage->scene->height, 3);
    glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, array, 0, 1);
}

// ---- Several targets, and a tone curve --------------------------------------------------------

static const char SURFACE_SOURCE[] = "uniform highp sampler2D u_texture;\n"
                                     "layout(location = 0) out vec4 o[4];\n"
                                     "void main() {\n"
                                     "    o[0] = texture(u_texture, v_uv);\n"
                                     "    o[1] = vec4(normalize(v_normal), 1.0);\n"
                                     "    o[2] = vec4(v_position, 1.0);\n"
                                     "    o[3] = u_specular;\n"
                                     "}\n";

static void target_surfaces(twin_stage *stage)
{
    const GLenum formats[] = {GL_RGBA8, GL_RGBA16F, GL_RGBA16F, GL_RGBA8};
    GLenum attachments[4];
    replace_target(stage);
    for (GLenum i = 0; i < 4; i++) {
        attachments[i] = GL_COLOR_ATTACHMENT0 + i;
        attach(attachments[i], make_target(stage->scene, formats[i]));
    }
    glDrawBuffers(4, attachments);
}

static GLuint tone_program, linear_light;

static void prepare_tone_curve(twin_stage *stage)
{
    linear_light = target_format(stage, GL_RGBA16F);
    tone_program = twin_link("void main() {\n"
                             "    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == "
                             "2 ? 3.0 : -1.0, 0, 1);\n"
                             "}\n",
                             "uniform highp sampler2D u_light;\n"
                             "out vec4 o_color;\n"
                             "void main() {\n"
                             "    vec4 light = texelFetch(u_light, ivec2(gl_FragCoord.xy), 0);\n"
                             "    o_color = vec4(sqrt(light.rgb / (1.0 + light.rgb)), light.a);\n"
                             "}\n");
    glUseProgram(tone_program);
    glUniform1i(glGetUniformLocation(tone_program, "u_light"), 1);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, linear_light);
    glActiveTexture(GL_TEXTURE0);
}

static void draw_with_tone_curve(twin_stage *stage)
{
    twin_draw_scene();
    GLint scene_program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &scene_program);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->shown);
    glUseProgram(tone_program);
    glDisable(GL_DEPTH_TEST);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glEnable(GL_DEPTH_TEST);
    glUseProgram((GLuint)scene_program);
    glBindFramebuffer(GL_FRAMEBUFFER, stage->target);
}

// ---- Stencil, queries, coverage and lines -----------------------------------------------------

static void keep_stencil(twin_stage *stage)
{
    attach(GL_DEPTH_STENCIL_ATTACHMENT, make_target(stage->scene, GL_DEPTH32F_STENCIL8));
    glClear(GL_STENCIL_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR_WRAP);
}

static GLuint *queries;

static void make_queries(twin_stage *stage)
{
    queries = scn_reallocate(NULL, (size_t)stage->scene->draw_count * sizeof *queries);
    glGenQueries(stage->scene->draw_count, queries);
}

static void draw_queried(twin_stage *stage, const scn_draw *draw)
{
    // OpenGL ES tells only whether any passed, but llvmpipe counts them all the same.
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[draw - stage->scene->draws]);
    twin_draw(draw);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

static void draw_and_read_queries(twin_stage *stage)
{
    twin_draw_scene();
    GLuint passed;
    for (int i = 0; i < stage->scene->draw_count; i++)
        glGetQueryObjectuiv(queries[i], GL_QUERY_RESULT, &passed);
}

static const char COVERAGE_SOURCE[] =
    "uniform highp sampler2D u_texture;\n"
    "out vec4 o_color;\n"
    "void main() {\n"
    "    vec4 color = texture(u_texture, v_uv);\n"
    "    o_color = vec4(color.rgb / max(color.a, 0.125), color.a);\n"
    "}\n";

static void cover_by_alpha(twin_stage *stage)
{
    (void)stage;
    glEnable(GL_SAMPLE_ALPHA_TO_COVERAGE);
}

static void widen_lines(twin_stage *stage)
{
    (void)stage;
    glLineWidth(4);
}

static const char BIASED_SOURCE[] = "layout(location = 0) in vec3 a_position;\n"
                                    "layout(location = 3) in vec4 a_color;\n"
                                    "uniform mat4 u_transform;\n"
                                    "void main() {\n"
                                    "    gl_Position = u_transform * vec4(a_position, 1.0);\n"
                                    // OpenGL's polygon offset does not move lines.
                                    "    gl_Position.z -= 2e-4 * gl_Position.w;\n"
                                    "    v_color = a_color;\n"
                                    "}\n";

const twin target_twins[] = {
    {"target_half", "interior", .prepare = target_halves, .show = copy_to_shown},
    {"blend_half", "fill", .prepare = target_halves, .show = copy_to_shown},
    {"target_float", "interior", .prepare = target_floats, .show = copy_to_shown},
    {"target_r32f", "interior", .prepare = target_one_float, .show = copy_to_shown},
    {"target_r8", "interior", .prepare = target_one_byte, .show = copy_to_shown},
    {"target_srgb", "interior", .prepare = target_srgb},
    {"blend_srgb", "fill", .prepare = target_srgb},
    {"target_layer", "interior", .prepare = target_layer, .show = copy_to_shown},
    {"four_targets", "interior", .fragment_source = SURFACE_SOURCE, .prepare = target_surfaces,
     .show = copy_to_shown},
    {"tone_curve", "interior", .prepare = prepare_tone_curve, .frame = draw_with_tone_curve},
    {"kept_stencil", "interior", .prepare = keep_stencil},
    {"queries", "interior", .prepare = make_queries, .draw = draw_queried,
     .frame = draw_and_read_queries},
    {"alpha_coverage", "foliage_msaa", .fragment_source = COVERAGE_SOURCE,
     .prepare = cover_by_alpha},
    {"wide_lines", "lines", .prepare = widen_lines},
    {"biased_lines", "lines", .vertex_source = BIASED_SOURCE},
    {0}};
