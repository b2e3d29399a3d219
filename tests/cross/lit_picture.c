#include "pictures.h"

enum { SHAPE_COUNT = RST_SHAPE_CYLINDER + 1, TEXTURE_SIZE = 16 };

// Noise that leans toward +Z, so that it also serves as a normal map.
static rst_texture *create_noise(rst_texture_format format, rst_error *error)
{
    rst_color texels[TEXTURE_SIZE * TEXTURE_SIZE];
    for (int32_t i = 0; i < TEXTURE_SIZE * TEXTURE_SIZE; i++)
        texels[i] =
            rst_color_from_packed((rst_point_hash((rst_point){i, 0}) & 0x7F7F7F) + 0xFF804040);
    const rst_texture_desc desc = {.image = {texels, TEXTURE_SIZE, TEXTURE_SIZE},
                                   .format = format,
                                   .mipmaps = true,
                                   .keep_straight = true};
    return rst_texture_create(&desc, error);
}

// A column of one shape: matt, metal, textured, blended and glass.
static bool add_column(rst_scene *scene, rst_shape shape, rst_texture *colors, rst_texture *data,
                       rst_error *error)
{
    rst_mesh *mesh = rst_shape_create(shape, NULL, error);
    if (!mesh) return false;
    rst_material materials[] = {rst_material_from_color(RST_CORAL, 0, 0.9f),
                                rst_material_from_color(RST_GOLD, 1, 0.2f), rst_material_default(),
                                rst_material_from_color((rst_color){20, 60, 120, 128}, 0, 0.3f),
                                rst_material_from_color(RST_PINK, 0, 0.2f)};
    materials[3].two_sided = materials[4].two_sided = true;
    materials[4].transmission = 1;
    materials[2].maps[RST_MAP_BASE_COLOR].texture = colors;
    materials[2].maps[RST_MAP_NORMAL].texture = data;
    materials[2].maps[RST_MAP_METALLIC_ROUGHNESS].texture = data;
    for (int row = 0; row < 5; row++) {
        const rst_vec3 place = {1.5f * (float)shape - 2.25f, 0, 1.2f * (float)row - 2.4f};
        const rst_quat turn = rst_quat_from_yaw_pitch_roll((float)row, 0.4f, (float)shape);
        rst_scene_add_object(scene, RST_NONE, mesh, &materials[row],
                             rst_mat4_compose(RST_VEC3_ONE, turn, place));
    }
    rst_mesh_release(mesh);
    return true;
}

static bool fill_scene(rst_scene *scene, rst_error *error)
{
    rst_texture *colors = create_noise(RST_TEXTURE_SRGB8, error),
                *data = create_noise(RST_TEXTURE_RGBA8, error);
    bool ok = colors && data;
    for (int shape = 0; ok && shape < SHAPE_COUNT; shape++)
        ok = add_column(scene, (rst_shape)shape, colors, data, error);
    rst_texture_release(colors);
    rst_texture_release(data);

    rst_light spot = rst_light_default(RST_LIGHT_SPOT);
    spot.position = (rst_vec3){0, 3, 0};
    spot.direction = RST_VEC3_DOWN;
    spot.intensity = 20;
    rst_scene_add_light(scene, RST_NONE, &spot);
    return ok;
}

static bool draw_at(rst_quality quality, rst_context *context, rst_image image, rst_error *error)
{
    rst_render_settings settings = rst_render_settings_default();
    settings.view = rst_mat4_look_at((rst_vec3){5, 7, 9}, RST_VEC3_ZERO, RST_VEC3_UP);
    settings.lens.aspect_ratio = 1;
    settings.shadows = true;
    settings.quality = quality;
    settings.edges = quality == RST_QUALITY_NORMAL;
    const rst_render_target target = {.color = image, .background = RST_LIGHT_GRAY};

    rst_scene *scene = rst_scene_create(NULL, error);
    rst_renderer *renderer = scene ? rst_renderer_create(context, error) : NULL;
    const bool ok = renderer && fill_scene(scene, error) &&
                    rst_scene_update(scene, context, error) &&
                    rst_renderer_render(renderer, scene, &settings, &target, error);
    rst_renderer_destroy(renderer);
    rst_scene_destroy(scene);
    return ok;
}

bool draw_lit_scene(rst_context *context, rst_image image, rst_error *error)
{
    const int32_t width = image.width / 3;
    for (int32_t i = 0; i < 3; i++) {
        const rst_image part = rst_image_crop(image, (rst_rect){i * width, 0, width, image.height});
        if (!draw_at((rst_quality)i, context, part, error)) return false;
    }
    return true;
}
