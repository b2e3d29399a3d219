// The twin of the PBR effect under lights: glTF 2.0's appendix B, and Khronos's neutral tone curve.
#include "twin.h"

static const char SOURCE[] =
    "uniform highp sampler2D u_texture, u_metallic_roughness;\n"
    "out vec4 o_color;\n"
    "vec3 n, e, base;\n"
    "float metallic, alpha2;\n"
    "float masking(float cosine) {\n"
    "    return cosine + sqrt(alpha2 + (1.0 - alpha2) * cosine * cosine);\n"
    "}\n"
    "vec3 reflected(vec3 l, vec3 color, vec3 unused) {\n"
    "    vec3 h = normalize(l + e);\n"
    "    float incidence = max(dot(n, l), 0.0), along = dot(n, h);\n"
    "    float spread = along * along * (alpha2 - 1.0) + 1.0;\n"
    "    float highlight =\n"
    "        alpha2 / (spread * spread * masking(incidence) * masking(abs(dot(n, e))));\n"
    "    float x = 1.0 - dot(e, h), grazing = x * x * x * x * x, clear = mix(0.04, 1.0, grazing);\n"
    "    vec3 fresnel = mix(vec3(clear), mix(base, vec3(1.0), grazing), metallic);\n"
    "    return color * incidence *\n"
    "           (base * (1.0 - metallic) * (1.0 - clear) + fresnel * highlight);\n"
    "}\n"
    "vec3 toned(vec3 c) {\n"
    "    float least = min(min(min(c.r, c.g), c.b), 0.08);\n"
    "    c -= least - 6.25 * least * least;\n"
    "    float peak = max(max(c.r, c.g), c.b);\n"
    "    if (peak < 0.76) return c;\n"
    "    float lowered = 1.0 - 0.0576 / (peak - 0.52);\n"
    "    return mix(vec3(lowered), c * lowered / peak, 1.0 / (0.15 * (peak - lowered) + 1.0));\n"
    "}\n"
    "void main() {\n"
    "    vec2 surface = texture(u_metallic_roughness, v_uv).gb;\n"
    "    float alpha = surface.x * surface.x;\n"
    "    alpha2 = alpha * alpha, metallic = surface.y, base = texture(u_texture, v_uv).rgb;\n"
    "    n = normalize(v_normal), e = normalize(u_eye - v_position);\n"
    "    vec3 c = toned(reflected(LIGHT_0) + reflected(LIGHT_1) + reflected(LIGHT_2));\n"
    "    vec3 curve = 1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055;\n"
    "    o_color = vec4(mix(curve, 12.92 * c, lessThan(c, vec3(0.0031308))), 1.0);\n"
    "}\n";

static GLuint create_map(const scn_texture *source, GLint format)
{
    GLuint name;
    glGenTextures(1, &name);
    glBindTexture(GL_TEXTURE_2D, name);
    for (int level = 0; level < source->level_count; level++)
        glTexImage2D(GL_TEXTURE_2D, level, format, source->size >> level, source->size >> level, 0,
                     GL_RGBA, GL_UNSIGNED_BYTE, source->levels[level]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    return name;
}

static void create_maps(twin_stage *stage)
{
    const scn_scene *scene = stage->scene;
    glActiveTexture(GL_TEXTURE1);
    create_map(&scene->textures[0], GL_RGBA8);
    glActiveTexture(GL_TEXTURE0);
    for (int i = 0; i < scene->material_count; i++) {
        stage->textures[i] =
            create_map(&scene->textures[scene->materials[i].texture], GL_SRGB8_ALPHA8);
        glUseProgram(stage->programs[i]);
        glUniform1i(glGetUniformLocation(stage->programs[i], "u_metallic_roughness"), 1);
    }
}

const twin pbr_twins[] = {{"pbr_lights", "interior", NULL, SOURCE, .prepare = create_maps}, {0}};
