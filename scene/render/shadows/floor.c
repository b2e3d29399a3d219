#include "floor.h"

#include "aim.h"

#include <rastrum/vector.h>

#include <math.h>

#define CONTACT_DARKNESS 0.7f

static double lowest_point(const rsti_store *store, rst_context *context, rst_dvec3 up)
{
    const rst_dvec3 directions[RSTI_DIRECTIONS] = {rst_dvec3_multiply_scalar(up, -1)};
    double reach[RSTI_DIRECTIONS];
    rsti_scene_reach(store, context, &RSTI_IDENTITY, directions, reach);
    return -reach[0];
}

static bool is_above(const rsti_camera *camera, const rsti_floor *floor)
{
    rsti_affine eye = RSTI_IDENTITY;
    rsti_affine_invert(&camera->view, &eye);
    return camera->perspective ? rst_dvec3_dot(eye.rows[3], floor->up) > floor->height
                               : rst_dvec3_dot(eye.rows[2], floor->up) > 0;
}

static bool has_sky(const rsti_lights *lights)
{
    return !rst_vec3_equals(lights->effect.environment, RST_VEC3_ZERO) ||
           !rst_vec3_equals(lights->effect.ambient, RST_VEC3_ZERO);
}

bool rsti_floor_lay(rsti_floor *floor, rst_context *context, const rsti_store *store,
                    const rst_render_settings *settings, const rsti_camera *camera,
                    const rsti_lights *lights, rsti_queue *casters, rst_error *error)
{
    floor->is_there = false;
    floor->contact_darkness = floor->cast_darkness = 0;
    if (!settings->shadows || !settings->floor) return true;
    floor->up = rst_dvec3_normalize(rst_dvec3_from_vec3(store->scene.up));
    const rsti_affine axes =
        rsti_affine_frame((rst_dvec3){0, 0, 0}, floor->up, (rst_dvec3){0, 0, -1});
    rsti_camera above = {.width = RSTI_CONTACT_SIDE, .height = RSTI_CONTACT_SIDE};
    rst_dvec3 min, max;
    if (!rsti_affine_invert(&axes, &above.view) ||
        !rsti_subject_box(store, context, settings->subject, &above.view, &min, &max))
        return true;

    // A little lower, so as not to fight with a model's own ground.
    const rst_dvec3 extent = rst_dvec3_subtract(max, min);
    floor->height =
        settings->floor_height ? *settings->floor_height : lowest_point(store, context, floor->up);
    floor->height -= rst_dvec3_length(extent) / 1500;
    // The shadow of something tall or high up spreads farther.
    const double radius = sqrt(extent.x * extent.x + extent.y * extent.y) / 2;
    const double rise = rsti_larger(max.z - floor->height, 0);
    const double half = 1.4 * radius + 0.6 * rsti_smaller(rise, 3 * radius);
    floor->is_there = is_above(camera, floor) && isnormal(half);
    if (!floor->is_there) return true;

    const rst_dvec3 centre = {(min.x + max.x) / 2, (min.y + max.y) / 2, floor->height};
    floor->rectangle = (rsti_affine){{rst_dvec3_multiply_scalar(axes.rows[0], half),
                                      rst_dvec3_multiply_scalar(axes.rows[1], half),
                                      {0, 0, 0},
                                      rsti_transform_direction(centre, &axes)}};
    if (!has_sky(lights) || !isnormal(rise)) return true;
    above.view.rows[3] = rst_dvec3_multiply_scalar(centre, -1);
    above.half_width = above.half_height = half;
    above.near_plane = -1.125 * rise;
    const rsti_affine to_texture = {
        {{0.5 / half, 0, 0}, {0, -0.5 / half, 0}, {0, 0, 0}, {0.5, 0.5, 0}}};
    floor->to_contact = rsti_affine_multiply(&above.view, &to_texture);
    floor->contact_darkness = CONTACT_DARKNESS;
    return rsti_queue_fill(casters, store, &above, settings, context, error) &&
           rsti_contact_render(&floor->contact, context, &above, casters, error);
}

// Widens a flat box along its own sides until it holds another in its plane.
static void take_in(rsti_affine *rectangle, const rsti_affine *other)
{
    for (int i = 0; i < 2; i++) {
        const rst_dvec3 axis = rst_dvec3_normalize(rectangle->rows[i]);
        const rst_dvec3 back = rst_dvec3_multiply_scalar(axis, -1);
        const double high =
            rsti_larger(rsti_box_reach(rectangle, axis), rsti_box_reach(other, axis));
        const double low =
            -rsti_larger(rsti_box_reach(rectangle, back), rsti_box_reach(other, back));
        const double shift = (low + high) / 2 - rst_dvec3_dot(rectangle->rows[3], axis);
        rectangle->rows[i] = rst_dvec3_multiply_scalar(axis, (high - low) / 2);
        rectangle->rows[3] =
            rst_dvec3_add(rectangle->rows[3], rst_dvec3_multiply_scalar(axis, shift));
    }
}

// The shadow lies within the light's square, slid along the light, and fades as the light sinks.
bool rsti_floor_catch(rsti_floor *floor, const rsti_camera *light, float darkness)
{
    rsti_affine square = RSTI_IDENTITY;
    rsti_affine_invert(&light->view, &square);
    const rst_dvec3 to_light = square.rows[2];
    const double elevation = rst_dvec3_dot(to_light, floor->up);
    if (!floor->is_there || !(elevation > 0.05)) return false;
    for (int i = 0; i < 4; i++) {
        rst_dvec3 *row = &square.rows[i];
        if (i < 2) *row = rst_dvec3_multiply_scalar(*row, light->half_width);
        const double above = rst_dvec3_dot(*row, floor->up) - (i == 3 ? floor->height : 0);
        *row = rst_dvec3_subtract(*row, rst_dvec3_multiply_scalar(to_light, above / elevation));
    }
    take_in(&floor->rectangle, &square);
    floor->cast_darkness = (float)(darkness * rsti_smaller((elevation - 0.05) * 4, 1));
    return true;
}

void rsti_floor_draw(const rsti_floor *floor, const rsti_painter *painter)
{
    if (floor->contact_darkness == 0 && floor->cast_darkness == 0) return;
    const rsti_eye *eye = &painter->stage.shared.eye;
    const rsti_affine to_eye = rsti_affine_multiply(&floor->rectangle, &eye->from_world);
    rst_vec3 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = rst_dvec3_to_vec3(
            rsti_transform_point((rst_dvec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0}, &to_eye));
    rsti_affine to_contact = RSTI_IDENTITY;
    rsti_affine_invert(&eye->from_world, &to_contact);
    to_contact = rsti_affine_multiply(&to_contact, &floor->to_contact);

    const rst_viewport picture = painter->state.viewport;
    const bool casts = floor->cast_darkness > 0;
    const rsti_floor_uniforms uniforms = {
        .to_clip = rsti_eye_to_clip(eye, &RSTI_IDENTITY),
        .to_contact = rsti_affine_to_mat4(&to_contact),
        .views = casts ? floor->set->views : NULL,
        .run = floor->run,
        .to_maps = casts ? (float)(eye->unit / floor->set->unit) : 0,
        .contact_darkness = floor->contact_darkness,
        .cast_darkness = floor->cast_darkness,
        .corner = {(float)picture.x, (float)picture.y},
        .size = picture.width > 0 ? (rst_vec2){(float)picture.width, (float)picture.height}
                                  : painter->stage.shared.pass_size};
    const rst_texture_slot textures[] = {{casts ? floor->maps : NULL, RST_LINEAR_CLAMP},
                                         {floor->contact.hidden, RST_LINEAR_CLAMP}};
    const rst_state state = {.blend = RST_BLEND_ALPHA,
                             .depth = RST_DEPTH_READ,
                             .cull = RST_CULL_NONE,
                             .viewport = picture};
    rst_draw(painter->context, &(rst_draw_desc){.shader = &rsti_floor_shader,
                                                .uniforms = RST_BYTES(uniforms),
                                                .geometry = {.layout = &rst_layout_p,
                                                             .vertices = RST_BYTES(corners),
                                                             .primitive = RST_TRIANGLE_STRIP},
                                                .state = &state,
                                                .textures = textures,
                                                .texture_count = 2});
}
