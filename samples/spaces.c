// World, view and projection, one at a time: move the model, move the camera, change its lens.
// A left-handed set-up draws the same picture from mirrored data.
#include "sample.h"

typedef struct spaces {
    rst_vec3 model_position;
    rst_orbit camera;
} spaces;

static const float near_plane = 1, far_plane = 6.8f;

static bool create(sample_host *host, void *state)
{
    (void)host;
    *(spaces *)state = (spaces){
        .model_position = {0, 1.3f, 0},
        .camera = {{0, 1.1f, 0}, .azimuth = -1.1f, .elevation = 0.2f, .distance = 4.6f, 0.55f}};
    return true;
}

static void steer(spaces *self, const sample_host *host)
{
    const float step = host->elapsed;
    self->model_position.x += 2 * step * sample_axis(host, 'a', 'd');
    self->model_position.z += 2 * step * sample_axis(host, 'w', 's');
    self->camera = rst_orbit_rotate(self->camera, step * sample_axis(host, 'j', 'l'),
                                    step * sample_axis(host, 'k', 'i'));
    const float lens = self->camera.field_of_view + step * sample_axis(host, 'q', 'e') / 2;
    self->camera.field_of_view = rst_clamp(lens, 0.1f, 2);
}

static void draw_world(const sample_panel *panel, const spaces *self)
{
    sample_draw_ground(panel, RST_VEC3_ZERO, 5);
    for (int32_t i = 0; i < 7; i++) {
        const float height = 0.4f + sample_hash(i, 3), angle = 0.5f * (float)i + 0.5f;
        const rst_vec3 place = {1.9f * rst_sin(angle), height / 2, 1.9f * rst_cos(angle)};
        sample_draw_shape(panel, i % 2 ? RST_SHAPE_CUBE : RST_SHAPE_CYLINDER,
                          sample_place((rst_vec3){0.5f, height, 0.5f}, place), sample_palette(i));
    }
    const rst_quat heading = rst_quat_from_yaw_pitch_roll(panel->host->time / 2, -0.15f, 0.1f);
    sample_draw_aeroplane(panel, rst_mat4_compose(RST_VEC3_ONE, heading, self->model_position));
}

static bool draw_from_outside(sample_host *host, const spaces *self, rst_mat4 view,
                              rst_mat4 projection)
{
    sample_panel panel = sample_panel_at(host, 0, 0, 0.6f, 1);
    sample_begin(&panel);
    draw_world(&panel, self);

    const rst_frustum frustum = rst_frustum_from_matrix(rst_mat4_multiply(view, projection));
    rst_vec3 corners[8];
    rst_frustum_corners(&frustum, corners);
    for (int i = 0; i < 4; i++) {
        const int next = (i + 1) % 4;
        sample_draw_rod(&panel, corners[i], corners[next], 0.03f, SAMPLE_AMBER);
        sample_draw_rod(&panel, corners[i], corners[4 + i], 0.03f, SAMPLE_AMBER);
        sample_draw_rod(&panel, corners[4 + i], corners[4 + next], 0.03f, SAMPLE_AMBER);
    }

    // The inverse of a view matrix places the camera in the world.
    panel.effect.world = rst_mat4_inverse(view);
    const rst_mat4 body = sample_place((rst_vec3){0.36f, 0.42f, 0.6f}, (rst_vec3){0, 0, -0.1f});
    sample_draw_shape(&panel, RST_SHAPE_CUBE, body, SAMPLE_CHALK);
    sample_draw_rod(&panel, RST_VEC3_ZERO, (rst_vec3){0, 0, -0.7f}, 0.28f, SAMPLE_SKY);
    return sample_end(&panel, "From outside the frustum");
}

static bool draw(sample_host *host, void *state)
{
    spaces *self = state;
    steer(self, host);
    const rst_vec3 eye = rst_orbit_eye(self->camera), target = self->camera.target;
    const rst_vec3 up = rst_mat4_up(rst_mat4_inverse(rst_orbit_view(self->camera)));
    const float lens = self->camera.field_of_view;

    sample_panel right = sample_panel_at(host, 0.6f, 0, 0.4f, 0.5f);
    right.effect.view = rst_mat4_look_at(eye, target, up);
    right.effect.projection =
        rst_mat4_perspective_field_of_view(lens, right.aspect_ratio, near_plane, far_plane);
    sample_begin(&right);
    draw_world(&right, self);
    if (!sample_end(&right, "Right-handed")) return false;

    // In left-handed coordinates, every z has the other sign: the models', camera's and lights'.
    const rst_vec3 flip = {1, 1, -1};
    sample_panel left = sample_panel_at(host, 0.6f, 0.5f, 0.4f, 0.5f);
    left.effect.world = rst_mat4_scale(flip);
    left.effect.view = rst_mat4_look_at_left_handed(
        rst_vec3_multiply(eye, flip), rst_vec3_multiply(target, flip), rst_vec3_multiply(up, flip));
    left.effect.projection = rst_mat4_perspective_field_of_view_left_handed(lens, left.aspect_ratio,
                                                                            near_plane, far_plane);
    for (int i = 0; i < RST_DIRECTIONAL_LIGHTS; i++)
        left.effect.lighting.lights[i].direction.z *= -1;
    sample_begin(&left);
    draw_world(&left, self);
    return sample_end(&left, "Left-handed") &&
           draw_from_outside(host, self, right.effect.view, right.effect.projection);
}

const sample sample_spaces = {
    .name = "spaces",
    .keys =
        "WASD: move the model     IJKL: move the camera     Q, E: field of view     Drag: orbit",
    .time = 4.6f,
    .orbit = {{-0.3f, 0.8f, 0.5f}, .azimuth = -0.45f, .elevation = 0.42f, .distance = 13.5f, 0.55f},
    .state_size = sizeof(spaces),
    .create = create,
    .draw = draw,
};
