// Ordinary depth crowds all that is distant just below 1, where floats are coarsest, and close
// surfaces fight. Reversed, the distance lands near 0, where floats are finest.
#include "sample.h"

static const float near_plane = 0.0005f, far_plane = 10000;

// Five discs, each a little in front of the last.
static void draw_target(sample_panel panel, rst_vec3 position, float turn)
{
    const rst_color rings[] = {SAMPLE_CHALK, SAMPLE_SLATE, SAMPLE_SKY, SAMPLE_CORAL, SAMPLE_AMBER};
    panel.effect.world =
        rst_mat4_multiply(rst_mat4_rotation_y(turn), rst_mat4_translation(position));
    for (int32_t i = 0; i < LENGTH(rings); i++)
        sample_draw_rod(&panel, (rst_vec3){0, 4, -0.2f}, (rst_vec3){0, 4, 0.01f * (float)i},
                        5 - (float)i, rings[i]);
    for (int side = -1; side <= 1; side += 2)
        sample_draw_rod(&panel, (rst_vec3){2 * (float)side, 0, -0.3f},
                        (rst_vec3){(float)side, 4, -0.5f}, 0.3f, SAMPLE_CHALK);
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
    ground.effect.fog = (rst_fog){true, {0.1f, 0.125f, 0.2f}, 15, 75};
    ground.effect.specular_color = RST_VEC3_ZERO;
    sample_draw_ground(&ground, (rst_vec3){0, 0, -20}, 80);

    const rst_vec3 places[] = {{-1, 0, 0}, {4.6f, 0, -14}, {-4, 0, -30}, {3, 0, -50}};
    for (int32_t i = 0; i < LENGTH(places); i++)
        draw_target(panel, places[i], 0.5f * rst_sin(0.3f * host->time + (float)i));
    return sample_end(&panel, caption);
}

static bool draw(sample_host *host, void *state)
{
    (void)state;
    return draw_range(host, 0, false, "Ordinary depth") &&
           draw_range(host, 0.5f, true, "Reversed depth");
}

const sample sample_reverse_z = {
    .name = "reverse_z",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 3,
    .orbit = {.target = {0.5f, 4.7f, 0}, .elevation = 0.36f, .distance = 19, .field_of_view = 0.6f},
    .draw = draw,
};
