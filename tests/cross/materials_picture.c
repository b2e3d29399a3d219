#include "pictures.h"

enum { SKY_WIDTH = 96, SKY_HEIGHT = SKY_WIDTH / 2, LAYERS = 8, ROUGHNESSES = 4 };

// Noise with a few very bright texels.
static rst_environment *create_sky(rst_context *context, rst_error *error)
{
    static rst_vec4 texels[SKY_HEIGHT][SKY_WIDTH];
    for (int32_t y = 0; y < SKY_HEIGHT; y++)
        for (int32_t x = 0; x < SKY_WIDTH; x++) {
            const uint32_t bits = rst_point_hash((rst_point){x / 3, y / 3});
            texels[y][x] = rst_vec4_multiply_scalar(rst_color_to_vec4(rst_color_from_packed(bits)),
                                                    bits % 97 == 0 ? 50.0f : 0.5f);
        }
    return rst_environment_create(
        context, (rst_image){texels, SKY_WIDTH, SKY_HEIGHT, 0, RST_RGBA32F}, error);
}

static rst_material layered(int layer, float roughness)
{
    rst_material m = rst_material_from_color(RST_CORAL, layer % 4 ? 0.0f : 1.0f, roughness);
    if (layer == 0) m.anisotropy = (rst_anisotropy){0.7f, 0.5f};
    if (layer == 1) m.clearcoat.strength = 1;
    if (layer == 2) m.sheen = (rst_sheen){{0.4f, 0.6f, 1}, roughness};
    if (layer == 3) m.diffuse_transmission.strength = 0.5f;
    if (layer == 4) m.iridescence.strength = 1;
    if (layer == 5) m.specular = (rst_specular){true, 0.8f, {4, 2, 1}};
    if (layer == 6)
        m.specular_glossiness = (rst_specular_glossiness){true, {0.2f, 0.5f, 0.3f}, 1 - roughness};
    if (layer == 7) {
        m.transmission = 1;
        m.dispersion = 5;
        m.volume = (rst_volume){1, 2, {0.5f, 1, 0.8f}};
    }
    return m;
}

static bool fill_scene(rst_scene *scene, rst_error *error)
{
    rst_mesh *ball = rst_shape_create(RST_SHAPE_SPHERE, NULL, error);
    if (!ball) return false;
    for (int row = 0; row < ROUGHNESSES; row++)
        for (int layer = 0; layer < LAYERS; layer++) {
            const rst_material material = layered(layer, (float)row / ROUGHNESSES);
            rst_scene_add_object(
                scene, RST_NONE, ball, &material,
                rst_mat4_translation((rst_vec3){(float)layer - 3.5f, (float)row - 1.5f, -9}));
        }
    rst_mesh_release(ball);
    const rst_light light = rst_light_default(RST_LIGHT_POINT);
    rst_scene_add_light(scene, RST_NONE, &light);
    return true;
}

bool draw_materials(rst_context *context, rst_image image, rst_error *error)
{
    rst_environment *sky = create_sky(context, error);
    rst_render_settings settings = rst_render_settings_default();
    settings.environment = sky;
    settings.environment_rotation = 1;
    settings.show_environment = true;
    settings.tone_curve = RST_TONE_ACES;
    settings.quality = RST_QUALITY_NORMAL;

    rst_scene *scene = sky ? rst_scene_create(NULL, error) : NULL;
    rst_renderer *renderer = scene ? rst_renderer_create(context, error) : NULL;
    const bool ok = renderer && fill_scene(scene, error) &&
                    rst_scene_update(scene, context, error) &&
                    rst_renderer_render(renderer, scene, &settings,
                                        &(rst_render_target){.color = image}, error);
    rst_renderer_destroy(renderer);
    rst_scene_destroy(scene);
    rst_environment_destroy(sky);
    return ok;
}
