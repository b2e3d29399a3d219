#include "shadow.h"

#include <math.h>

enum { SMALLEST_MAP = 512, LARGEST_MAP = 4096, BORDER_TEXELS = 8 };
#define SOFTNESS 1.5f
#define FLOOR_DARKNESS 0.32

// About a texel for each pixel of a picture that shows the whole scene.
static int32_t map_size(const rsti_camera *camera)
{
    const int32_t side = camera->width > camera->height ? camera->width : camera->height;
    return side < SMALLEST_MAP ? SMALLEST_MAP : side > LARGEST_MAP ? LARGEST_MAP : side;
}

// The texels that a length takes, with a border that stays empty. Coarse steps let the frames of
// an animation reuse a map.
static int32_t texels_across(double length, double texel)
{
    return ((int32_t)(length / texel) + 2 * BORDER_TEXELS + 31) / 32 * 32;
}

// Shrinks a box in the light's space to the subject, which may be NULL.
static void narrow_to_subject(const rst_box *subject, const rsti_affine *view, rst_dvec3 *min,
                              rst_dvec3 *max)
{
    if (!subject) return;
    const rsti_affine box = rsti_affine_box(*subject, view);
    min->x = rsti_larger(min->x, -rsti_box_reach(&box, (rst_dvec3){-1, 0, 0}));
    min->y = rsti_larger(min->y, -rsti_box_reach(&box, (rst_dvec3){0, -1, 0}));
    min->z = rsti_larger(min->z, -rsti_box_reach(&box, (rst_dvec3){0, 0, -1}));
    max->x = rsti_smaller(max->x, rsti_box_reach(&box, (rst_dvec3){1, 0, 0}));
    max->y = rsti_smaller(max->y, rsti_box_reach(&box, (rst_dvec3){0, 1, 0}));
    max->z = rsti_smaller(max->z, rsti_box_reach(&box, (rst_dvec3){0, 0, 1}));
}

// An orthographic camera around the whole scene, with about `size` texels on its longer side.
// `frame` receives its place in the world. False if the scene has no extent.
static bool aim_at_scene(const rsti_store *store, rst_context *context, const rst_box *subject,
                         rst_vec3 direction, int32_t size, rsti_camera *camera, rsti_affine *frame)
{
    *frame = rsti_affine_frame((rst_dvec3){0, 0, 0},
                               rst_dvec3_multiply_scalar(rst_dvec3_from_vec3(direction), -1),
                               rst_dvec3_from_vec3(store->scene.up));
    rsti_affine view;
    rst_dvec3 min, max;
    if (!rsti_affine_invert(frame, &view) || !rsti_scene_box(store, context, &view, &min, &max))
        return false;
    narrow_to_subject(subject, &view, &min, &max);
    const rst_dvec3 extent = rst_dvec3_subtract(max, min);
    const double texel = rsti_larger(extent.x, extent.y) / size;
    if (!(isnormal(texel) && extent.x >= 0 && extent.y >= 0) || !isfinite(extent.x + extent.y))
        return false;

    const rst_dvec3 centre = rst_dvec3_add(min, rst_dvec3_multiply_scalar(extent, 0.5));
    frame->rows[3] = rsti_transform_direction(centre, frame);
    view.rows[3] = rst_dvec3_multiply_scalar(centre, -1);
    const int32_t width = texels_across(extent.x, texel), height = texels_across(extent.y, texel);
    const double half_depth = extent.z / 2 + texel * size / 16;
    *camera = (rsti_camera){.view = view,
                            .half_width = texel * width / 2,
                            .half_height = texel * height / 2,
                            .near_plane = -half_depth,
                            .far_plane = half_depth,
                            .width = width,
                            .height = height};
    return true;
}

static bool prepare_map(rsti_shadows *shadows, const rsti_camera *light,
                        const rst_allocator *allocator, rst_error *error)
{
    if (shadows->map) {
        const rst_texture_info old = rst_texture_describe(shadows->map);
        if (old.width == light->width && old.height == light->height) return true;
    }
    rst_texture_release(shadows->map);
    const rst_image size = {.width = light->width, .height = light->height, .format = RST_FLOAT32};
    shadows->map = rst_texture_create(
        &(rst_texture_desc){.image = size, .format = RST_TEXTURE_DEPTH, .allocator = *allocator},
        error);
    return shadows->map != NULL;
}

static double floor_height(const rsti_store *store, rst_context *context,
                           const rst_render_settings *settings, rst_dvec3 up)
{
    if (settings->floor_height) return *settings->floor_height;
    const rst_dvec3 directions[RSTI_DIRECTIONS] = {rst_dvec3_multiply_scalar(up, -1)};
    double reach[RSTI_DIRECTIONS];
    rsti_scene_reach(store, context, &RSTI_IDENTITY, directions, reach);
    return -reach[0];
}

// The floor is the light's rectangle, slid along the light onto the ground. It is there only while
// both the light and the camera are above it, and fades as the light sinks.
static void lay_floor(rsti_shadows *shadows, rst_dvec3 up, double height, const rsti_affine *frame,
                      const rsti_camera *light, const rsti_camera *camera)
{
    // A little lower, so as not to fight with a model's own ground.
    height -= light->half_width / light->width;
    rsti_affine eye = RSTI_IDENTITY;
    rsti_affine_invert(&camera->view, &eye);
    const bool seen_from_above = camera->perspective ? rst_dvec3_dot(eye.rows[3], up) > height
                                                     : rst_dvec3_dot(eye.rows[2], up) > 0;
    const rst_dvec3 to_light = frame->rows[2];
    const double elevation = rst_dvec3_dot(to_light, up);
    if (!seen_from_above || !(elevation > 0.05)) return;

    shadows->floor = (rsti_affine){{rst_dvec3_multiply_scalar(frame->rows[0], light->half_width),
                                    rst_dvec3_multiply_scalar(frame->rows[1], light->half_height),
                                    {0, 0, 0},
                                    frame->rows[3]}};
    for (int i = 0; i < 4; i++) {
        rst_dvec3 *row = &shadows->floor.rows[i];
        const double above = rst_dvec3_dot(*row, up) - (i == 3 ? height : 0);
        *row = rst_dvec3_subtract(*row, rst_dvec3_multiply_scalar(to_light, above / elevation));
    }
    shadows->floor_darkness = (float)(FLOOR_DARKNESS * rsti_smaller((elevation - 0.05) * 4, 1));
}

bool rsti_shadows_render(rsti_shadows *shadows, rst_context *context, const rsti_store *store,
                         const rst_render_settings *settings, const rsti_camera *camera,
                         rsti_lights *lights, rst_error *error)
{
    shadows->floor_darkness = 0;
    rsti_camera light;
    rsti_affine frame;
    if (!settings->shadows || lights->count == 0 ||
        lights->lights[0].type != RST_LIGHT_DIRECTIONAL ||
        !aim_at_scene(store, context, settings->subject, lights->lights[0].direction,
                      map_size(camera), &light, &frame))
        return true;

    const rst_allocator *allocator = &rst_context_describe(context)->allocator;
    if (!prepare_map(shadows, &light, allocator, error) ||
        !rsti_queue_fill(&shadows->casters, store, &light, settings, context, error))
        return false;
    rst_begin(context, &(rst_pass_desc){.depth_texture = shadows->map});
    rsti_queue_draw_occluders(&shadows->casters, context, &light, true);
    if (!rst_end(context, error)) return false;

    const rst_mat4 projection = rsti_camera_projection(&light, false);
    rsti_affine to_clip = rsti_affine_from_mat4(&projection);
    to_clip = rsti_affine_multiply(&light.view, &to_clip);
    lights->effect.shadow = (rst_shadow){shadows->map, rsti_affine_to_mat4(&to_clip), SOFTNESS};
    if (settings->floor) {
        const rst_dvec3 up = rst_dvec3_normalize(rst_dvec3_from_vec3(store->scene.up));
        lay_floor(shadows, up, floor_height(store, context, settings, up), &frame, &light, camera);
    }
    return true;
}

void rsti_shadows_draw_floor(const rsti_shadows *shadows, const rsti_painter *painter)
{
    rst_context *context = painter->context;
    const rsti_pbr_stage *stage = &painter->stage;
    if (shadows->floor_darkness == 0) return;
    const rsti_affine to_eye = rsti_affine_multiply(&shadows->floor, &stage->shared.eye.from_world);
    rst_vec3 corners[4];
    for (int i = 0; i < 4; i++)
        corners[i] = rst_dvec3_to_vec3(
            rsti_transform_point((rst_dvec3){i & 1 ? 1 : -1, i & 2 ? 1 : -1, 0}, &to_eye));
    const rst_pass_info pass = rst_pass_describe(context);
    const rsti_floor_uniforms uniforms = {rsti_eye_to_clip(&stage->shared.eye, &RSTI_IDENTITY),
                                          stage->shared.shadow,
                                          shadows->floor_darkness,
                                          {(float)pass.width, (float)pass.height}};
    const rst_state state = {.blend = RST_BLEND_ALPHA,
                             .depth = RST_DEPTH_READ,
                             .cull = RST_CULL_NONE,
                             .viewport = painter->state.viewport};
    rst_draw(context,
             &(rst_draw_desc){.shader = &rsti_floor_shader,
                              .uniforms = RST_BYTES(uniforms),
                              .geometry = {.layout = &rst_layout_p,
                                           .vertices = RST_BYTES(corners),
                                           .primitive = RST_TRIANGLE_STRIP},
                              .state = &state,
                              .textures = &(rst_texture_slot){shadows->map, RST_LINEAR_CLAMP},
                              .texture_count = 1});
}

void rsti_shadows_release(rsti_shadows *shadows, const rst_allocator *allocator)
{
    rst_texture_release(shadows->map);
    rsti_queue_release(&shadows->casters, allocator);
}
