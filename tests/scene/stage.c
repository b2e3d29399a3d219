#include "stage.h"

#include <stdlib.h>

int open_stage(void **state)
{
    static const rst_vec3 corners[] = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
    static const uint16_t indices[] = {0, 1, 2, 0, 2, 3};
    stage *s = *state = calloc(1, sizeof *s);
    if (!s) return 1;
    s->context = rst_context_create(&(rst_context_desc){.threads = 1}, NULL);
    s->renderer = rst_renderer_create(s->context, NULL);
    s->scene = rst_scene_create(NULL, NULL);
    s->square = rst_mesh_create(&(rst_mesh_desc){.layout = &rst_layout_p,
                                                 .vertices = RST_BYTES(corners),
                                                 .indices16 = RST_BYTES(indices)},
                                NULL);
    s->settings = rst_render_settings_default();
    s->settings.view = rst_mat4_translation((rst_vec3){0, 0, -10});
    s->settings.lens = (rst_lens){.height = 8};
    return !s->renderer || !s->scene || !s->square;
}

int close_stage(void **state)
{
    stage *s = *state;
    rst_mesh_release(s->square);
    rst_scene_destroy(s->scene);
    rst_renderer_destroy(s->renderer);
    rst_context_destroy(s->context);
    free(s);
    return 0;
}

rst_material unlit_material(float red, float green, float blue, float alpha)
{
    rst_material material = rst_material_default();
    material.base_color = (rst_vec4){red, green, blue, alpha};
    material.alpha_mode = alpha < 1 ? RST_ALPHA_BLEND : RST_ALPHA_OPAQUE;
    material.unlit = true;
    return material;
}

int32_t show(stage *s, rst_mesh *mesh, const rst_material *material, rst_mat4 matrix)
{
    const int32_t node = rst_scene_add_object(s->scene, RST_NONE, mesh, material, matrix);
    assert_int_not_equal(node, RST_NONE);
    s->scene->parts[s->scene->nodes[node].first_part].clockwise = false;
    return node;
}

int32_t show_unlit(stage *s, rst_vec4 color, rst_mat4 matrix)
{
    const rst_material material = unlit_material(color.x, color.y, color.z, color.w);
    return show(s, s->square, &material, matrix);
}

void show_white_wall(stage *s, rst_mat4 matrix)
{
    const rst_material white = rst_material_from_color(RST_WHITE, 0, 1);
    show(s, s->square, &white, matrix);
    s->settings.studio = 0;
    s->settings.tone_curve = RST_TONE_NONE;
}

void update(stage *s)
{
    if (!rst_scene_update(s->scene, s->context, &s->error)) fail_msg("%s", s->error.message);
}

void assert_update_fails(stage *s, const char *message)
{
    assert_false(rst_scene_update(s->scene, s->context, &s->error));
    assert_contains(s->error.message, message);
}

void render_to(stage *s, rst_render_target target)
{
    update(s);
    if (!rst_renderer_render(s->renderer, s->scene, &s->settings, &target, &s->error))
        fail_msg("%s", s->error.message);
}

void render(stage *s)
{
    render_to(s, (rst_render_target){.color = {s->colors, SIDE, SIDE},
                                     .depth = {s->depths, SIDE, SIDE, 0, RST_FLOAT32},
                                     .ids = {s->ids, SIDE, SIDE, 0, RST_UINT32},
                                     .samples = 1});
}

rst_color color_at(const stage *s, double x, double y)
{
    return s->colors[(int)(MIDDLE - 4 * y)][(int)(MIDDLE + 4 * x)];
}

int32_t covered_pixels(const stage *s)
{
    int32_t count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        count += s->colors[i / SIDE][i % SIDE].a > 0;
    return count;
}

rst_texture *make_texture(const rst_color *texels, int32_t width, int32_t height,
                          rst_texture_format format)
{
    rst_texture *texture = rst_texture_create(
        &(rst_texture_desc){.image = {(void *)texels, width, height, 0, RST_RGBA8_STRAIGHT},
                            .format = format,
                            .keep_straight = true},
        NULL);
    assert_non_null(texture);
    return texture;
}

void check_vec3(rst_vec3 actual, const double expected[3], double tolerance, const char *file,
                int line)
{
    const float values[] = {actual.x, actual.y, actual.z};
    for (int i = 0; i < 3; i++)
        check_near(values[i], expected[i], tolerance, file, line);
}

void check_color(rst_color actual, const double expected[4], double tolerance, const char *file,
                 int line)
{
    const uint8_t values[] = {actual.r, actual.g, actual.b, actual.a};
    for (int i = 0; i < 4; i++)
        check_near(values[i], expected[i], tolerance, file, line);
}
