// The least that draws: three coloured vertices, three matrices and one pass.
#include "sample.h"

static bool draw(sample_host *host, void *state)
{
    (void)state;
    const rst_vertex_pc corners[] = {
        {{0, 1, 0}, RST_RED}, {{0.8f, -0.6f, 0}, RST_LIME}, {{-0.8f, -0.6f, 0}, RST_BLUE}};
    const rst_geometry triangle = {.layout = &rst_layout_pc, .vertices = RST_BYTES(corners)};
    const float aspect_ratio = (float)host->target.width / (float)host->target.height;

    rst_basic_effect effect = rst_basic_effect_default();
    effect.vertex_color_enabled = true;
    effect.world = rst_mat4_rotation_z(rst_to_radians(30 * host->time));
    effect.view = rst_mat4_look_at((rst_vec3){0, 0, 3}, RST_VEC3_ZERO, RST_VEC3_UP);
    effect.projection = rst_mat4_perspective_field_of_view(RST_PI / 4, aspect_ratio, 0.1f, 100);

    rst_begin(host->context, &(rst_pass_desc){.color = host->target, .clear = RST_CORNFLOWER_BLUE});
    rst_draw_basic(host->context, &effect, &triangle, NULL);
    return rst_end(host->context, &host->error);
}

const sample sample_triangle = {
    .name = "triangle",
    .keys = "The triangle turns 30 degrees a second",
    .size = {512, 512},
    .time = 1,
    .draw = draw,
};
