// A shader of our own, in shaders/flag.c, waves a flag. The flag's picture is rendered to a texture
// in an earlier pass.
#include "sample.h"
#include "shaders/flag.h"

enum { PICTURE_WIDTH = 600, PICTURE_HEIGHT = 360 };

typedef struct flag {
    rst_mesh *cloth;
    rst_texture *picture;
} flag;

static bool create(sample_host *host, void *state)
{
    flag *self = state;
    self->cloth =
        rst_shape_create(RST_SHAPE_PLANE, &(rst_shape_desc){.segments = 80}, &host->error);
    self->picture = rst_texture_create(
        &(rst_texture_desc){{.width = PICTURE_WIDTH, .height = PICTURE_HEIGHT}, .mipmaps = true},
        &host->error);
    return self->cloth && self->picture;
}

static bool draw_picture(sample_panel panel, rst_texture *picture)
{
    sample_host *host = panel.host;
    panel.effect.view = rst_mat4_look_at((rst_vec3){0, 2, 3}, RST_VEC3_ZERO, RST_VEC3_UP);
    panel.effect.projection =
        rst_mat4_perspective_field_of_view(0.5f, (float)PICTURE_WIDTH / PICTURE_HEIGHT, 0.1f, 10);

    rst_begin(host->context, &(rst_pass_desc){.texture = picture, .samples = 4});
    sample_draw_gradient(&panel, RST_ROYAL_BLUE, RST_LIGHT_SKY_BLUE);
    for (int32_t i = 0; i < 3; i++) {
        const rst_rect stripe = {0, PICTURE_HEIGHT - 20 * (i + 1), PICTURE_WIDTH, 20};
        sample_fill(host, stripe, i == 2 ? SAMPLE_CHALK : sample_palette(i));
    }
    sample_draw_aeroplane(&panel, rst_mat4_from_yaw_pitch_roll(2 + host->time / 2, 0.2f, 0.3f));
    return rst_end(host->context, &host->error);
}

static bool draw(sample_host *host, void *state)
{
    const flag *self = state;
    const sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    if (!draw_picture(panel, self->picture)) return false;

    const flag_uniforms uniforms = {
        .view_projection = rst_mat4_multiply(panel.effect.view, panel.effect.projection),
        .size = {4, 2.4f},
        .toward_light = rst_vec3_normalize((rst_vec3){-0.55f, 0.3f, 0.8f}),
        .time = host->time};
    sample_begin(&panel);
    rst_draw(host->context,
             &(rst_draw_desc){.shader = &flag_shader,
                              .uniforms = RST_BYTES(uniforms),
                              .geometry = {.mesh = self->cloth},
                              .state = &(rst_state){.cull = RST_CULL_NONE},
                              .textures = &(rst_texture_slot){self->picture, RST_LINEAR_CLAMP},
                              .texture_count = 1});
    sample_draw_rod(&panel, (rst_vec3){0, -9, 0}, (rst_vec3){0, 0.1f, 0}, 0.1f, SAMPLE_CHALK);
    sample_draw_ball(&panel, (rst_vec3){0, 0.18f, 0}, 0.22f, SAMPLE_AMBER);
    return sample_end(&panel, NULL);
}

static void destroy(void *state)
{
    flag *self = state;
    rst_mesh_release(self->cloth);
    rst_texture_release(self->picture);
}

const sample sample_shader = {
    .name = "shader",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 1,
    .orbit = {{1.75f, -1.1f, 0}, .azimuth = -0.3f, .elevation = 0.08f, .distance = 6.4f, 0.5f},
    .state_size = sizeof(flag),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
