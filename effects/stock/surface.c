// Checks a surface, lays out the varyings that it needs and records its draw.
#include "surface.h"
#include "uniforms.h"

static bool is_white(rst_vec3 color)
{
    return color.x == 1 && color.y == 1 && color.z == 1;
}

// By bits, which is quicker than three comparisons that must each mind NaN.
static bool is_black(const rst_vec3 *color)
{
    uint32_t bits[3];
    memcpy(bits, color, sizeof bits);
    return (bits[0] | bits[1] | bits[2]) << 1 == 0;
}

rst_lighting rsti_default_lighting(void)
{
    const rst_directional_light light = {.direction = {0, -1, 0}, .diffuse_color = {1, 1, 1}};
    rst_lighting lighting = {.lights = {light, light, light}};
    lighting.lights[0].enabled = true;
    return lighting;
}

rst_lighting rst_lighting_three_point(void)
{
    const rst_vec3 key = {1, 0.9607844f, 0.8078432f};
    const rst_vec3 fill = {0.9647059f, 0.7607844f, 0.4078432f};
    const rst_vec3 back = {0.3231373f, 0.3607844f, 0.3937255f};
    return (rst_lighting){.ambient_color = {0.05333332f, 0.09882354f, 0.1819608f},
                          .lights = {{true, {-0.5265408f, -0.5735765f, -0.6275069f}, key, key},
                                     {true, {0.7198464f, 0.3420201f, 0.6040227f}, fill, {0, 0, 0}},
                                     {true, {0.4545195f, -0.7660444f, 0.4545195f}, back, back}}};
}

void rsti_surface_light_by(rsti_surface *surface, const rst_lighting *lighting)
{
    bool shines = false;
    uint8_t count = 0;
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++) {
        const rst_directional_light *light = &lighting->lights[i];
        if (!light->enabled) continue;
        surface->lights[count++] =
            (rsti_surface_light){light->direction, light->diffuse_color, light->specular_color};
        shines = shines || !is_black(&light->specular_color);
    }
    surface->light_count = count;
    surface->ambient_color = lighting->ambient_color;
    rsti_surface_features *has = &surface->features;
    has->lit = true;
    has->specular = shines && !has->reflection && !is_black(&surface->specular_color);
}

// ---- Checks -----------------------------------------------------------------------------------

static bool reject(rst_context *context, const char *effect, const char *field, const char *fault)
{
    rst_reject_draw(context, RST_ERROR_ARGUMENT, "%s: %s %s", effect, field, fault);
    return false;
}

static bool is_set(const rst_mat4 *matrix)
{
    for (int i = 0; i < 16; i++)
        if (matrix->m[i / 4][i % 4] != 0) return true;
    return false;
}

static bool check_matrix(rst_context *context, const char *effect, const char *field,
                         const rst_mat4 *matrix)
{
    return is_set(matrix) ||
           reject(context, effect, field, "is all zeros; start from the effect's _default()");
}

static bool check_texture(rst_context *context, const char *effect, const char *field,
                          const rst_texture_slot *slot, bool cube)
{
    if (!slot->texture) return reject(context, effect, field, "is NULL");
    return rst_texture_describe(slot->texture).cube == cube ||
           reject(context, effect, field, cube ? "must be a cube map" : "must not be a cube map");
}

static inline bool check_surface(rst_context *context, const rsti_surface_draw *draw,
                                 const rsti_surface *surface, const rsti_surface_object *object)
{
    const rsti_surface_features *has = &surface->features;
    const rst_texture_slot *first = draw->textures, *second = first + 1;
    const char *effect = draw->name;
    return check_matrix(context, effect, "world", &object->world) &&
           check_matrix(context, effect, "view", &surface->view) &&
           check_matrix(context, effect, "projection", &surface->projection) &&
           (!has->texture || check_texture(context, effect, "texture", first, false)) &&
           (!has->second_texture || check_texture(context, effect, "texture2", second, false)) &&
           (!has->reflection || check_texture(context, effect, "environment_map", second, true));
}

// ---- Choosing the shader ----------------------------------------------------------------------

static bool is_instanced(const rst_geometry *geometry)
{
    return rst_geometry_format(geometry, RST_TRANSFORM0) != RST_ABSENT;
}

static bool color_varies(const rsti_surface_features *has)
{
    return has->vertex_color || (has->lit && !has->lit_per_pixel);
}

// A sum interpolates as its terms do, but a product only if one of its factors is constant.
static bool can_fold(const rsti_surface_features *has)
{
    return !has->texture && !has->lit_per_pixel && !(has->specular && has->vertex_color) &&
           !(has->fog && color_varies(has));
}

static bool is_plain(const rsti_surface_features *has)
{
    return has->folded || !(has->lit_per_pixel || has->specular || has->fog || has->alpha_test ||
                            has->second_texture || has->reflection);
}

static bool needs_color(const rsti_surface_features *has, const rsti_surface_object *object)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it lies in the caller's own variable.
    if (color_varies(has) || has->folded || object->alpha != 1) return true;
    return !has->lit_per_pixel &&
           !(is_white(object->diffuse_color) && is_black(&object->emissive_color));
}

static uint8_t add_varyings(rst_shader *shader, bool needed, uint32_t count)
{
    if (!needed) return RSTI_NO_VARYING;
    shader->varying_count += count;
    return (uint8_t)(shader->varying_count - count);
}

static void lay_out_varyings(rsti_surface *surface, bool colored, rst_shader *shader)
{
    const rsti_surface_features *has = &surface->features;
    rsti_surface_varyings *at = &surface->varyings;
    add_varyings(shader, has->texture, 2);
    at->second_uv = add_varyings(shader, has->second_texture, 2);
    at->color = add_varyings(shader, colored, 4);
    at->reflection = add_varyings(shader, has->reflection, 3);
    at->reflectivity = add_varyings(shader, has->reflection, 1);
    at->specular = add_varyings(shader, has->specular && !has->lit_per_pixel && !has->folded, 3);
    at->normal = add_varyings(shader, has->lit_per_pixel, 3);
    at->to_eye = add_varyings(shader, has->specular && has->lit_per_pixel, 3);
    at->fog = add_varyings(shader, has->fog && !has->folded, 1);
}

static uint32_t attribute_bits(const rsti_surface_features *has)
{
    return 1u << RST_POSITION | (uint32_t)has->lit << RST_NORMAL |
           (uint32_t)has->vertex_color << RST_COLOR | (uint32_t)has->texture << RST_TEXCOORD |
           (uint32_t)has->second_texture << RST_TEXCOORD1 |
           (has->instanced ? 7u << RST_TRANSFORM0 : 0);
}

static const rst_shader *shader_for(const rsti_surface_features *has, bool colored)
{
    if (!is_plain(has)) return &rsti_surface_shader;
    if (!has->texture) return &rsti_colored_surface_shader;
    return colored ? &rsti_tinted_surface_shader : &rsti_textured_surface_shader;
}

static size_t recorded_size(const rsti_surface *surface)
{
    _Static_assert(offsetof(rsti_surface, fog_color) == offsetof(rsti_surface, unused) + 2,
                   "the bytes fill whole words");
    return surface->features.lit
               ? offsetof(rsti_surface, lights) + surface->light_count * sizeof *surface->lights
               : offsetof(rsti_surface, specular_color);
}

// Fits a copy of a shader to the surface. `skin` follows the object, or is NULL.
static void record(rst_context *context, const rsti_surface_draw *draw, rsti_surface *surface,
                   const rsti_surface_object *object, const rsti_skin *skin)
{
    if (!check_surface(context, draw, surface, object)) return;
    rsti_surface_features *has = &surface->features;
    has->instanced = is_instanced(draw->geometry);
    has->folded = !skin && can_fold(has);
    const bool colored = needs_color(has, object);
    const uint32_t texture_count = has->second_texture || has->reflection ? 2 : has->texture;

    rst_shader shader = skin ? rsti_skinned_shader : *shader_for(has, colored);
    lay_out_varyings(surface, colored, &shader);
    shader.name = draw->name;
    shader.attributes |= attribute_bits(has);
    shader.textures = (1u << texture_count) - 1;
    shader.discards = has->alpha_test;
    shader.shared_size = recorded_size(surface);
    shader.pixel_reads_only_shared = !shader.pixel_ignores_uniforms && !has->lit_per_pixel;
    shader.parameter_size = sizeof *object;
    shader.matrix_offset = offsetof(rsti_surface_uniforms, to_clip);
    shader.position_rule = skin             ? RST_POSITION_ANY
                           : has->instanced ? RST_POSITION_BY_INSTANCE_AND_MATRIX
                                            : RST_POSITION_BY_MATRIX;
    if (skin) {
        shader.parameter_size = offsetof(rsti_skinned_object, skin) + rsti_skin_size(skin);
        shader.uniform_size = offsetof(rsti_skinned_uniforms, skin) + rsti_skin_size(skin);
    }
    rst_draw(context, &(rst_draw_desc){.shader = &shader,
                                       .uniforms = {object, shader.parameter_size},
                                       .geometry = *draw->geometry,
                                       .state = draw->state,
                                       .textures = draw->textures,
                                       .texture_count = texture_count,
                                       .bones_per_vertex = skin ? skin->weights_per_vertex : 0,
                                       .bone_count = skin ? skin->count : 0,
                                       .shared_uniforms = {surface, shader.shared_size}});
}

void rsti_draw_surface(rst_context *context, const rsti_surface_draw *draw, rsti_surface *surface,
                       const rsti_surface_object *object)
{
    record(context, draw, surface, object, NULL);
}

void rsti_draw_skinned_surface(rst_context *context, const rsti_surface_draw *draw,
                               rsti_surface *surface, const rsti_skinned_object *skinned)
{
    record(context, draw, surface, &skinned->object, &skinned->skin);
}
