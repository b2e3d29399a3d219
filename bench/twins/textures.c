// The twins of texture_cases.c.
#include "twin.h"

// From extensions of OpenGL ES 3.0.
enum {
    TEXTURE_BORDER_COLOR = 0x1004,
    CLAMP_TO_BORDER = 0x812D,
    COMPRESSED_DXT5 = 0x83F3,
    TEXTURE_MAX_ANISOTROPY = 0x84FE,
    TEXTURE_CUBE_MAP_SEAMLESS = 0x884F,
};

static const scn_texture *source_of(const twin_stage *stage, int material)
{
    return &stage->scene->textures[stage->scene->materials[material].texture];
}

static void bind_new_texture(twin_stage *stage, int material, GLenum kind)
{
    glGenTextures(1, &stage->textures[material]);
    glBindTexture(kind, stage->textures[material]);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
}

/// Defines `face` from the square of `side` at (`offset`, `offset`).
static void define_square(GLenum face, GLint format, const scn_texture *source, int offset,
                          int side)
{
    const int channels = format == GL_R8 || format == GL_R32F ? 1 : 4;
    void *texels = scn_reallocate(NULL, (size_t)(side * side * channels) * sizeof(float));
    for (int i = 0; i < side * side * channels; i++) {
        const int x = offset + i / channels % side, y = offset + i / channels / side;
        const uint8_t byte =
            ((const uint8_t *)&source->levels[0][y * source->size + x])[i % channels];
        if (format == GL_R8)
            ((uint8_t *)texels)[i] = byte;
        else
            ((float *)texels)[i] = (float)byte / 255;
    }
    glTexImage2D(face, 0, format, side, side, 0, channels == 1 ? GL_RED : GL_RGBA,
                 format == GL_R8 ? GL_UNSIGNED_BYTE : GL_FLOAT, texels);
    free(texels);
}

// ---- Formats ----------------------------------------------------------------------------------

static void use_format(twin_stage *stage, GLint format)
{
    for (int i = 0; i < stage->scene->material_count; i++) {
        bind_new_texture(stage, i, GL_TEXTURE_2D);
        define_square(GL_TEXTURE_2D, format, source_of(stage, i), 0, 512);
    }
}

static void use_halves(twin_stage *stage)
{
    use_format(stage, GL_RGBA16F);
}

static void use_floats(twin_stage *stage)
{
    use_format(stage, GL_RGBA32F);
}

static void use_one_float(twin_stage *stage)
{
    use_format(stage, GL_R32F);
}

static void use_one_byte(twin_stage *stage)
{
    use_format(stage, GL_R8);
}

static void use_blocks(twin_stage *stage)
{
    for (int i = 0; i < stage->scene->material_count; i++) {
        bind_new_texture(stage, i, GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, COMPRESSED_DXT5, 512, 512);
    }
}

static void upload_blocks_and_draw(twin_stage *stage)
{
    // The peer binds only when the material changes, so the last one must stay bound.
    for (int i = 0; i < stage->scene->material_count; i++) {
        glBindTexture(GL_TEXTURE_2D, stage->textures[i]);
        glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 512, 512, COMPRESSED_DXT5, 512 * 512,
                                  source_of(stage, i)->levels[0]);
    }
    twin_draw_scene();
}

// ---- Samplers ---------------------------------------------------------------------------------

static void set_in_every_texture(const twin_stage *stage, GLenum name, const GLfloat *values)
{
    for (int i = 0; i < stage->scene->material_count; i++) {
        glBindTexture(GL_TEXTURE_2D, stage->textures[i]);
        glTexParameterfv(GL_TEXTURE_2D, name, values);
    }
}

static void use_border(twin_stage *stage)
{
    set_in_every_texture(stage, GL_TEXTURE_WRAP_S, &(GLfloat){CLAMP_TO_BORDER});
    set_in_every_texture(stage, GL_TEXTURE_WRAP_T, &(GLfloat){CLAMP_TO_BORDER});
    set_in_every_texture(stage, TEXTURE_BORDER_COLOR, (GLfloat[]){0.1f, 0, 0.2f, 0.2f});
}

static void take_4_taps(twin_stage *stage)
{
    set_in_every_texture(stage, TEXTURE_MAX_ANISOTROPY, &(GLfloat){4});
}

static void take_16_taps(twin_stage *stage)
{
    set_in_every_texture(stage, TEXTURE_MAX_ANISOTROPY, &(GLfloat){16});
}

// ---- Shapes -----------------------------------------------------------------------------------

static void use_layers(twin_stage *stage, GLenum kind, int layers, int side)
{
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 512);
    for (int i = 0; i < stage->scene->material_count; i++) {
        bind_new_texture(stage, i, kind);
        glTexStorage3D(kind, 1, GL_RGBA8, side, side, layers);
        for (int n = 0; n < layers; n++)
            glTexSubImage3D(kind, 0, 0, 0, n, side, side, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                            &source_of(stage, i)->levels[0][8 * n * (512 + 1)]);
    }
}

static void use_array(twin_stage *stage)
{
    use_layers(stage, GL_TEXTURE_2D_ARRAY, 4, 256);
}

static void use_volume(twin_stage *stage)
{
    use_layers(stage, GL_TEXTURE_3D, 32, 128);
}

static void use_cube(twin_stage *stage)
{
    if (!stage->embedded) glEnable(TEXTURE_CUBE_MAP_SEAMLESS);
    for (int i = 0; i < stage->scene->material_count; i++) {
        bind_new_texture(stage, i, GL_TEXTURE_CUBE_MAP);
        glTexParameteri(GL_TEXTURE_CUBE_MAP, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        for (int n = 0; n < 6; n++)
            define_square(GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)n, GL_RGBA16F,
                          source_of(stage, i), 8 * n, 256);
        glGenerateMipmap(GL_TEXTURE_CUBE_MAP);
    }
}

#define SAMPLING_SOURCE(sampler, color)            \
    "uniform highp " sampler " u_texture;\n"       \
    "out vec4 o_color;\n"                          \
    "void main() {\n"                              \
    "    vec3 at = vec3(v_uv, v_uv.x - v_uv.y);\n" \
    "    o_color = " color ";\n"                   \
    "}\n"

// ---- Many slots -------------------------------------------------------------------------------

enum { MANY_SLOTS = 24 };

static const char SLOTS_SOURCE[] =
    "uniform highp sampler2D u_slots[24];\n"
    "out vec4 o_color;\n"
    "#define ONE(i) texture(u_slots[i], v_uv)\n"
    "#define FOUR(i) ONE(i) + ONE(i + 1) + ONE(i + 2) + ONE(i + 3)\n"
    "void main() {\n"
    "    o_color = (FOUR(0) + FOUR(4) + FOUR(8) + FOUR(12) + FOUR(16) + FOUR(20)) / 24.0;\n"
    "}\n";

// The peer keeps unit 0 for itself.
static void bind_many_slots(twin_stage *stage)
{
    GLint units[MANY_SLOTS];
    for (int i = 0; i < MANY_SLOTS; i++) {
        units[i] = 1 + i;
        glActiveTexture(GL_TEXTURE0 + (GLenum)units[i]);
        glBindTexture(GL_TEXTURE_2D, stage->textures[i % stage->scene->material_count]);
    }
    glActiveTexture(GL_TEXTURE0);
    glUseProgram(stage->programs[0]);
    glUniform1iv(glGetUniformLocation(stage->programs[0], "u_slots"), MANY_SLOTS, units);
}

static void draw_first(twin_stage *stage, const scn_draw *draw)
{
    if (draw == stage->scene->draws) twin_draw(draw);
}

const twin texture_twins[] = {
    {"sample_half", "fill", .prepare = use_halves},
    {"sample_float", "fill", .prepare = use_floats},
    {"sample_r32f", "fill", .prepare = use_one_float},
    {"sample_r8", "fill", .prepare = use_one_byte},
    {"sample_dxt5", "fill", .prepare = use_blocks, .frame = upload_blocks_and_draw},
    {"sample_border", "fill", .prepare = use_border},
    {"sample_array", "fill", NULL, SAMPLING_SOURCE("sampler2DArray", "texture(u_texture, at)"),
     GL_TEXTURE_2D_ARRAY, use_array},
    {"sample_volume", "fill", NULL, SAMPLING_SOURCE("sampler3D", "texture(u_texture, at)"),
     GL_TEXTURE_3D, use_volume},
    {"sample_cube", "fill", NULL,
     SAMPLING_SOURCE("samplerCube", "textureLod(u_texture, at + vec3(-1.0, -1.0, 0.5), at.x)"),
     GL_TEXTURE_CUBE_MAP, use_cube},
    {"fetch", "fill", NULL,
     SAMPLING_SOURCE("sampler2D", "texelFetch(u_texture, ivec2(v_uv * 512.0) & 511, 0)")},
    {"many_slots", "fill", NULL, SLOTS_SOURCE, .prepare = bind_many_slots, .draw = draw_first},
    {"anisotropic_4", "interior", .prepare = take_4_taps},
    {"anisotropic_16", "interior", .prepare = take_16_taps},
    {0}};
