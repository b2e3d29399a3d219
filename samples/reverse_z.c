// Ordinary depth crowds all that is distant just below 1, where floats are coarsest, and close
// surfaces fight. Reversed, the distance lands near 0, where floats are finest.
#include "sample.h"

static const float near_plane = 0.001f, far_plane = 10000;

// Five discs, each a little in front of the last.
static void draw_target(sample_panel panel, rst_vec3 position, float turn)
{
    const rst_color rings[] = {SAMPLE_CHALK, SAMPLE_SLATE, SAMPLE_SKY, SAMPLE_CORAL, SAMPLE_AMBER};
    panel.effect.world =
        rst_mat4_multiply(rst_mat4_rotation_y(turn), rst_mat4_translation(position));
    for (int32_t i = 0; i < LENGTH(rings); i++)
        sample_draw_rod(&panel, (rst_vec3){0, 4, -0.2f}, (rst_vec3){0, 4, 0.012f * (float)i},
                        5 - (float)i, rings[i]);
    for (float side = -1; side <= 1; side += 2)
        sample_draw_rod(&panel, (rst_vec3){2 * side, 0, 0}, (rst_vec3){side, 4, -0.5f}, 0.3f,
                        SAMPLE_CHALK);
}

static bool draw_range(sample_host *host, float x, bool reverse_z, const char *caption)
{
    sample_panel panel = sample_panel_at(host, x, 0, 0.5f, 1);
    const float lens = host->orbit.field_of_view, aspect = panel.aspect_ratio;
    // The cure has two halves: the projection, and a pass that clears to 0 and keeps the greater.
    panel.effect.projection =
        reverse_z ? rst_mat4_perspective_reverse_z(lens, aspect, near_plane, far_plane)
                  : rst_mat4_perspective_field_of_view(lens, aspect, near_plane, far_plane);
    panel.reverse_z = reverse_z;

    sample_begin(&panel);
    sample_panel ground = panel;
    ground.effect.texture_enabled = true;
    ground.effect.texture = host->checker;
    sample_draw_shape(&ground, RST_SHAPE_PLANE,
                      sample_place((rst_vec3){40, 1, 80}, (rst_vec3){0, 0, -20}), SAMPLE_SLATE);

    const rst_vec3 places[] = {{-1.5f, 0, 0}, {4.3f, 0, -14}, {-1, 0, -34}, {6, 0, -52}};
    for (int32_t i = 0; i < LENGTH(places); i++)
        draw_target(panel, places[i], 0.5f * rst_sin(0.3f * host->time + (float)i));
    return sample_end(&panel, caption);
}

static bool draw(sample_host *host, void *state)
{
    (void)state;
    return draw_range(host, 0, false, "Depth from 0 to 1") &&
           draw_range(host, 0.5f, true, "Reversed, from 1 to 0");
}

const sample sample_reverse_z = {
    .name = "reverse_z",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 3,
    .orbit = {.target = {0.5f, 5.5f, 0}, .elevation = 0.24f, .distance = 24, .field_of_view = 0.6f},
    .draw = draw,
};
