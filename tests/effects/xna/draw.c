// Draws a scene as XNA did, through the public API.
#include "description.h"

typedef struct stage {
    rst_context *context;
    const xna_scene *scene;
    rst_texture *textures[2], *cube;
    rst_sprite_batch *batch;
} stage;

static rst_sampler sampler_of(int32_t sampler)
{
    const rst_sampler samplers[] = {[LINEAR_CLAMP] = RST_LINEAR_CLAMP,
                                    [LINEAR_WRAP] = RST_LINEAR_WRAP,
                                    [POINT_CLAMP] = RST_POINT_CLAMP,
                                    [POINT_WRAP] = RST_POINT_WRAP,
                                    [POINT_MIRROR] = RST_SAMPLER_PRESET(
                                        RST_FILTER_POINT, RST_MIP_POINT, RST_ADDRESS_MIRROR, 1)};
    return samplers[sampler];
}

// It names only what the format has, so that an effect that needs more is refused, as by XNA.
static rst_vertex_layout layout_of(int32_t format)
{
    rst_vertex_layout layout = {sizeof(xna_vertex), {[RST_POSITION] = {RST_FLOAT3, 0}}};
    rst_attribute *attributes = layout.attributes;
    if (format == POSITION_COLOR)
        attributes[RST_COLOR] = (rst_attribute){RST_UNORM8X4, offsetof(xna_vertex, color)};
    else
        attributes[RST_TEXCOORD] = (rst_attribute){RST_FLOAT2, offsetof(xna_vertex, uv)};
    if (format == POSITION_DUAL_TEXTURE)
        attributes[RST_TEXCOORD1] = (rst_attribute){RST_FLOAT2, offsetof(xna_vertex, uv2)};
    if (format == POSITION_NORMAL_TEXTURE || format == POSITION_NORMAL_TEXTURE_WEIGHTS)
        attributes[RST_NORMAL] = (rst_attribute){RST_FLOAT3, offsetof(xna_vertex, normal)};
    if (format == POSITION_NORMAL_TEXTURE_WEIGHTS) {
        attributes[RST_BONE_INDICES] =
            (rst_attribute){RST_FLOAT4, offsetof(xna_vertex, bone_indices)};
        attributes[RST_BONE_WEIGHTS] =
            (rst_attribute){RST_FLOAT4, offsetof(xna_vertex, bone_weights)};
    }
    return layout;
}

// Direct3D 9 has its pixel centres at whole numbers.
static rst_mat4 half_pixel_shift(const xna_scene *scene)
{
    return rst_mat4_translation((rst_vec3){1 / (float)scene->width, -1 / (float)scene->height, 0});
}

#define SET_COMMON_FIELDS(effect, on)                                                      \
    ((effect).projection = half_pixel_shift((on)->scene), (effect).fog = (on)->scene->fog, \
     (effect).texture = (on)->textures[0],                                                 \
     (effect).sampler = sampler_of((on)->scene->texture_filter))

static void draw_basic(const stage *on, const rst_geometry *geometry, const rst_state *state)
{
    rst_basic_effect effect = rst_basic_effect_default();
    SET_COMMON_FIELDS(effect, on);
    effect.texture_enabled = on->scene->textures[0].present;
    effect.vertex_color_enabled = on->scene->vertex_color;
    effect.lighting_enabled = on->scene->lit;
    effect.lighting = on->scene->lighting;
    effect.prefer_per_pixel_lighting = on->scene->per_pixel;
    rst_draw_basic(on->context, &effect, geometry, state);
}

static void draw_alpha_test(const stage *on, const rst_geometry *geometry, const rst_state *state)
{
    rst_alpha_test_effect effect = rst_alpha_test_effect_default();
    SET_COMMON_FIELDS(effect, on);
    effect.vertex_color_enabled = on->scene->vertex_color;
    effect.alpha_function = (rst_compare)on->scene->alpha_function;
    effect.reference_alpha = on->scene->reference_alpha;
    rst_draw_alpha_test(on->context, &effect, geometry, state);
}

static void draw_dual_texture(const stage *on, const rst_geometry *geometry, const rst_state *state)
{
    rst_dual_texture_effect effect = rst_dual_texture_effect_default();
    SET_COMMON_FIELDS(effect, on);
    effect.vertex_color_enabled = on->scene->vertex_color;
    effect.diffuse_color = on->scene->diffuse_color;
    effect.texture2 = on->textures[1];
    rst_draw_dual_texture(on->context, &effect, geometry, state);
}

static void draw_environment_map(const stage *on, const rst_geometry *geometry,
                                 const rst_state *state)
{
    rst_environment_map_effect effect = rst_environment_map_effect_default();
    SET_COMMON_FIELDS(effect, on);
    if (on->scene->lit) effect.lighting = on->scene->lighting;
    effect.environment_map = on->cube;
    effect.environment_map_amount = on->scene->cube_amount;
    effect.environment_map_specular = on->scene->cube_specular;
    effect.fresnel_factor = on->scene->fresnel_factor;
    rst_draw_environment_map(on->context, &effect, geometry, state);
}

static void draw_skinned(const stage *on, const rst_geometry *geometry, const rst_state *state)
{
    rst_mat4 bones[RST_SKINNED_MAX_BONES];
    for (int i = 0; i < RST_SKINNED_MAX_BONES; i++)
        bones[i] = i >= 1 && i <= 3 ? rst_mat4_translation(on->scene->bone_translations[i - 1])
                                    : RST_MAT4_IDENTITY;
    rst_skinned_effect effect = rst_skinned_effect_default();
    SET_COMMON_FIELDS(effect, on);
    if (on->scene->lit) effect.lighting = on->scene->lighting;
    effect.prefer_per_pixel_lighting = on->scene->per_pixel;
    effect.weights_per_vertex = (uint32_t)on->scene->weights_per_vertex;
    effect.bones = bones;
    effect.bone_count = RST_SKINNED_MAX_BONES;
    rst_draw_skinned(on->context, &effect, geometry, state);
}

static void draw_primitives(const stage *on)
{
    static void (*const draws[])(const stage *, const rst_geometry *,
                                 const rst_state *) = {[BASIC] = draw_basic,
                                                       [ALPHA_TEST] = draw_alpha_test,
                                                       [DUAL_TEXTURE] = draw_dual_texture,
                                                       [ENVIRONMENT_MAP] = draw_environment_map,
                                                       [SKINNED] = draw_skinned};
    const xna_scene *scene = on->scene;
    if (scene->vertices.count == 0) return;
    const rst_vertex_layout layout = layout_of(scene->vertex_format);
    const rst_geometry geometry = {
        .layout = &layout,
        .vertices = {scene->vertices.items, scene->vertices.count * sizeof(xna_vertex)},
        .primitive = (rst_primitive)scene->primitive};
    const rst_state state = {.cull = (rst_cull)scene->cull,
                             .depth_bias = scene->depth_bias,
                             .slope_depth_bias = scene->slope_depth_bias};
    draws[scene->effect](on, &geometry, &state);
}

static void draw_one_sprite(const stage *on, const rst_sampler *sampler)
{
    const xna_scene *scene = on->scene;
    rst_sprite sprite = rst_sprite_in(on->textures[0], scene->sprite_destination);
    if (scene->has_sprite_source) sprite.source = scene->sprite_source;
    sprite.tint = scene->sprite_color;
    sprite.rotation = scene->sprite_rotation;
    sprite.origin = scene->sprite_origin;
    sprite.flip_horizontally = scene->sprite_flip == FLIP_HORIZONTALLY;
    sprite.flip_vertically = scene->sprite_flip == FLIP_VERTICALLY;
    rst_sprite_batch_begin(on->batch, &(rst_sprite_batch_desc){.sampler = sampler});
    rst_sprite_batch_draw(on->batch, sprite);
    rst_sprite_batch_end(on->batch);
}

static void draw_sprite_list(const stage *on, const rst_sampler *sampler)
{
    const rst_state state = {.blend = RST_BLEND_NON_PREMULTIPLIED,
                             .cull = RST_CULL_COUNTER_CLOCKWISE};
    rst_sprite_batch_begin(
        on->batch,
        &(rst_sprite_batch_desc){(rst_sprite_sort)on->scene->sprite_sort, &state, sampler});
    const xna_sprite *entries = on->scene->sprites.items;
    for (size_t i = 0; i < on->scene->sprites.count; i++) {
        const bool second = entries[i].second_texture && on->textures[1];
        rst_sprite sprite = rst_sprite_in(on->textures[second], entries[i].destination);
        sprite.tint = entries[i].tint;
        sprite.layer_depth = entries[i].depth;
        rst_sprite_batch_draw(on->batch, sprite);
    }
    rst_sprite_batch_end(on->batch);
}

static bool create_texture(stage *on, int index, rst_error *error)
{
    const xna_texture *texture = &on->scene->textures[index];
    if (!texture->present && !(index == 0 && on->scene->sprite_mode)) return true;
    if ((int64_t)texture->texels.count != (int64_t)texture->width * texture->height)
        return rst_fail(error, RST_ERROR_FORMAT, "texture %d is %dx%d but has %zu pixels",
                        index + 1, (int)texture->width, (int)texture->height,
                        texture->texels.count);
    const rst_image image = {texture->texels.items, texture->width, texture->height};
    on->textures[index] = rst_texture_create(&(rst_texture_desc){.image = image}, error);
    return on->textures[index] != NULL;
}

static bool create_cube(stage *on, rst_error *error)
{
    const xna_scene *scene = on->scene;
    if (!scene->has_cube || scene->effect != ENVIRONMENT_MAP || scene->sprite_mode) return true;
    const rst_image face = rst_image_create(scene->cube_size, scene->cube_size, RST_RGBA8, error);
    if (!face.pixels) return false;
    for (int32_t i = 0; i < face.width * face.height; i++)
        ((rst_color *)face.pixels)[i] = scene->cube_color;
    on->cube = rst_texture_create(&(rst_texture_desc){.image = face, .cube = true}, error);
    rst_image_destroy(face);
    return on->cube != NULL;
}

static bool draw_pass(const stage *on, rst_image image, rst_error *error)
{
    const rst_sampler sprite_sampler = sampler_of(on->scene->sprite_sampler);
    rst_begin(on->context, &(rst_pass_desc){.color = image, .clear = on->scene->clear});
    if (!on->scene->sprite_mode)
        draw_primitives(on);
    else if (on->scene->sprites.count == 0)
        draw_one_sprite(on, &sprite_sampler);
    else
        draw_sprite_list(on, &sprite_sampler);
    return rst_end(on->context, error);
}

rst_image xna_scene_draw(rst_context *context, const xna_scene *scene, rst_error *error)
{
    stage on = {context, scene, .batch = rst_sprite_batch_create(context, error)};
    rst_image image = rst_image_create(scene->width, scene->height, RST_RGBA8, error);
    if (!(on.batch && image.pixels && create_texture(&on, 0, error) &&
          create_texture(&on, 1, error) && create_cube(&on, error) &&
          draw_pass(&on, image, error))) {
        rst_image_destroy(image);
        image.pixels = NULL;
    }
    rst_sprite_batch_destroy(on.batch);
    rst_texture_release(on.textures[0]);
    rst_texture_release(on.textures[1]);
    rst_texture_release(on.cube);
    return image;
}
