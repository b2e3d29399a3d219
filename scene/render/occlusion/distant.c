#include "distant.h"
#include "scene/render/painter.h"

#include <rastrum/lane.h>
#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <math.h>

enum { FEWEST_LIGHTS = 64, BORDER_TEXELS = 2, LARGEST_MAP = 2048, SOFT_KEY_MAPS = 32 };
#define SOFT_KEY_RADIUS 0.25f // Radians.
// Fewer lights are taken where all the maps together would draw more triangles than this.
#define TRIANGLE_BUDGET 1.5e8

// Boxes in view space. What casts shadows lies in the first two, and what is seen in all three.
typedef struct bounds {
    rsti_affine boxes[3];
} bounds;

static rsti_affine box_between(rst_dvec3 min, rst_dvec3 max)
{
    const rst_dvec3 half = rst_dvec3_multiply_scalar(rst_dvec3_subtract(max, min), 0.5);
    return (rsti_affine){
        {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, rst_dvec3_add(min, half)}};
}

// The part of a box that the camera may see.
static rsti_affine box_in_view(const rsti_camera *camera, rsti_depth_range depths, rst_dvec3 min,
                               rst_dvec3 max)
{
    min.z = rsti_larger(min.z, -rsti_smaller(depths.farthest, camera->far_plane));
    max.z = rsti_smaller(max.z, -rsti_larger(depths.nearest, camera->near_plane));
    const double near = camera->perspective ? -max.z : 1, far = camera->perspective ? -min.z : 1;
    const double left = camera->centre_x - camera->half_width,
                 right = left + 2 * camera->half_width;
    const double bottom = camera->centre_y - camera->half_height,
                 top = bottom + 2 * camera->half_height;
    min.x = rsti_larger(min.x, rsti_smaller(left * near, left * far));
    max.x = rsti_smaller(max.x, rsti_larger(right * near, right * far));
    min.y = rsti_larger(min.y, rsti_smaller(bottom * near, bottom * far));
    max.y = rsti_smaller(max.y, rsti_larger(top * near, top * far));
    return box_between(min, max);
}

static bool find_bounds(bounds *b, rst_context *context, const rst_box *subject,
                        const rsti_camera *camera, const rsti_queue *seen)
{
    rst_dvec3 min, max;
    if (subject) {
        b->boxes[0] = rsti_affine_box(*subject, &camera->view);
    } else {
        if (!rsti_scene_box(seen->store, context, &RSTI_IDENTITY, &min, &max)) return false;
        const rsti_affine whole = box_between(min, max);
        b->boxes[0] = rsti_affine_multiply(&whole, &camera->view);
    }
    if (!rsti_scene_box(seen->store, context, &camera->view, &min, &max)) return false;
    b->boxes[1] = box_between(min, max);
    b->boxes[2] = box_in_view(camera, seen->depths, min, max);
    const rst_dvec3 *sides = b->boxes[2].rows;
    return sides[0].x >= 0 && sides[1].y >= 0 && sides[2].z >= 0;
}

typedef struct span {
    double middle, half;
} span;

// What the first `count` boxes have in common along an axis.
static span span_along(const bounds *b, int count, rst_dvec3 axis)
{
    double low = -INFINITY, high = INFINITY;
    for (int i = 0; i < count; i++) {
        low = rsti_larger(low, -rsti_box_reach(&b->boxes[i], rst_dvec3_multiply_scalar(axis, -1)));
        high = rsti_smaller(high, rsti_box_reach(&b->boxes[i], axis));
    }
    return (span){(low + high) / 2, rsti_larger(high - low, 0) / 2};
}

// An orthographic camera of about `side` by `side` texels, over what is seen. Its view starts from
// view space. False if that has no extent.
static bool aim_light(rsti_camera *light, const bounds *b, rst_dvec3 toward, double side)
{
    rsti_affine frame = rsti_affine_frame((rst_dvec3){0, 0, 0}, toward, (rst_dvec3){0, 1, 0});
    const span x = span_along(b, 3, frame.rows[0]), y = span_along(b, 3, frame.rows[1]),
               z = span_along(b, 2, frame.rows[2]);
    const double longer = rsti_larger(x.half, y.half);
    const double texel = 2 * rsti_larger(sqrt(x.half * y.half), longer / 2) / side;
    frame.rows[3] = rsti_transform_direction((rst_dvec3){x.middle, y.middle, z.middle}, &frame);
    *light = (rsti_camera){.near_plane = -z.half - 4 * texel, .far_plane = z.half + 4 * texel};
    if (!isnormal(texel) || !isfinite(z.half) || !rsti_affine_invert(&frame, &light->view))
        return false;
    light->width = (int32_t)(2 * x.half / texel) + 1 + 2 * BORDER_TEXELS;
    light->height = (int32_t)(2 * y.half / texel) + 1 + 2 * BORDER_TEXELS;
    light->half_width = texel * light->width / 2;
    light->half_height = texel * light->height / 2;
    return true;
}

static double texel_of(const rsti_camera *light)
{
    return 2 * light->half_width / light->width;
}

// A much finer map would show what the coarse copies lack.
static bool takes_copies(const rsti_camera *light, const rsti_coarse *coarse)
{
    return coarse->cell <= 3 * texel_of(light);
}

static void place_map(rsti_light_map *map, const rsti_camera *light, const rsti_distant *distant)
{
    const double texel = texel_of(light), unit = distant->unit;
    const double steps = RSTI_DEEPEST / (light->far_plane - light->near_plane);
    // Two steps nearer, for the rounding of the depths.
    const rsti_affine scale = {
        {{1 / texel, 0, 0},
         {0, -1 / texel, 0},
         {0, 0, -steps},
         {(light->width - 1) / 2.0, (light->height - 1) / 2.0, RSTI_DEEPEST / 2.0 - 2}}};
    rsti_affine to_map = rsti_affine_scaled(&RSTI_IDENTITY, unit);
    to_map = rsti_affine_multiply(&to_map, &light->view);
    to_map = rsti_affine_multiply(&to_map, &scale);
    map->to_map = rsti_affine_to_mat4(&to_map);
    // The four texels around a point are at most this far from it. A copy strays by about a cell.
    const double cell = takes_copies(light, &distant->coarse) ? distant->coarse.cell : 0;
    map->lift = (float)(rsti_larger(1.42 * texel, cell) / unit);
    map->columns = light->width;
    map->rows = light->height;
}

static float sum_of(rst_vec3 color)
{
    return color.x + color.y + color.z;
}

static rst_vec3 add_shine(rst_vec3 sum, rst_vec3 irradiance, float cosine)
{
    return rst_vec3_add(sum, rst_vec3_multiply_scalar(irradiance, rst_max(cosine, 0) / RST_PI));
}

static void weigh_lights(rsti_distant *distant, const rsti_distant_light *split, int32_t count,
                         const rsti_lights *lights, const rsti_affine *view)
{
    double power = 0, area = 0;
    for (int32_t i = 0; i < count; i++) {
        power += sum_of(split[i].irradiance);
        area += split[i].radius * split[i].radius + 1e-4;
    }
    distant->mean_light = (float)(power / (3 * 4 * RST_PI));
    for (int32_t i = 0; i < count; i++) {
        const rst_dvec3 toward =
            rsti_transform_direction(rst_dvec3_from_vec3(split[i].toward), view);
        const float square = split[i].radius * split[i].radius + 1e-4f;
        rsti_light_map *map = &distant->maps[i];
        *map = (rsti_light_map){.toward = rst_dvec3_to_vec3(rst_dvec3_normalize(toward)),
                                .power = rst_dvec3_to_vec3(rst_dvec3_multiply_scalar(
                                    rst_dvec3_from_vec3(split[i].irradiance), 1 / power)),
                                .area = (float)(square / area),
                                .width = square / 4};
        for (int32_t k = 0; k < count; k++)
            map->backlight = add_shine(map->backlight, split[k].irradiance,
                                       -rst_vec3_dot(split[i].toward, split[k].toward));
        const rst_light *lamp = lights->count ? lights->lights : NULL;
        if (lamp && lamp->type == RST_LIGHT_DIRECTIONAL)
            map->backlight =
                add_shine(map->backlight, rst_vec3_multiply_scalar(lamp->color, lamp->intensity),
                          rst_vec3_dot(split[i].toward, rst_vec3_normalize(lamp->direction)));
    }
}

// On a Fibonacci spiral over the lamp's disc. Their power decides only how fine their maps are.
static void spread_key(rsti_light_map *maps, int32_t count, rst_vec3 direction,
                       const rsti_affine *view)
{
    const rst_dvec3 toward =
        rsti_transform_direction(rst_dvec3_from_vec3(rst_vec3_negate(direction)), view);
    const rsti_affine frame = rsti_affine_frame((rst_dvec3){0, 0, 0}, toward, (rst_dvec3){0, 1, 0});
    for (int32_t i = 0; i < count; i++) {
        const float radius = SOFT_KEY_RADIUS * sqrtf((float)i / (float)count),
                    angle = 2.3999632f * (float)i;
        const rst_dvec3 way = {radius * rst_cos(angle), radius * rst_sin(angle), 1};
        maps[i] = (rsti_light_map){
            .toward = rst_dvec3_to_vec3(rst_dvec3_normalize(rsti_transform_direction(way, &frame))),
            .power = {0.5f / (float)count}};
    }
}

// Of a map, when there are the most lights and all are alike.
static double usual_side(const rsti_camera *camera)
{
    return rsti_smaller(rsti_larger(rsti_larger(camera->width, camera->height) / 2, 128), 448);
}

// Half of the texels are shared out evenly, and half by power: a sun's shadow is sharp and plain to
// see.
static double side_of(const rsti_light_map *map, int32_t count, const rsti_camera *camera)
{
    const double usual = usual_side(camera) * sqrt((double)RSTI_MAX_DISTANT_LIGHTS / count);
    return rsti_smaller(usual * sqrt(0.5 + 0.5 * count * sum_of(map->power)), LARGEST_MAP);
}

static int32_t affordable_lights(const rsti_store *store)
{
    double triangles = 1;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; rsti_next_item(store, &item);) {
        const rsti_affine *world;
        // A draw costs about as much as forty.
        triangles +=
            40 + (double)rsti_drawable_primitive_count(rsti_item_drawable(store, item, &world));
    }
    return (int32_t)rsti_larger(rsti_smaller(TRIANGLE_BUDGET / triangles, RSTI_MAX_DISTANT_LIGHTS),
                                FEWEST_LIGHTS);
}

// In a scene too heavy for all the lights, parts give up the detail below a usual map's texel.
static bool coarsen(rsti_coarse *coarse, rst_context *context, const rsti_store *store,
                    int32_t light_count, const bounds *b, const rsti_camera *camera,
                    rst_error *error)
{
    rsti_coarse_release(coarse, &rst_context_describe(context)->allocator);
    rsti_camera light;
    return light_count == RSTI_MAX_DISTANT_LIGHTS ||
           !aim_light(&light, b, rst_dvec3_normalize((rst_dvec3){1, 1, 1}), usual_side(camera)) ||
           rsti_coarse_make(coarse, store, texel_of(&light), context, error);
}

static inline rst_lane_uint to_steps(rst_lane depths)
{
    return (rst_lane_uint) __builtin_convertvector(depths * RSTI_DEEPEST, rst_lane_int);
}

// In place, from the floats that the pass wrote.
static void pair_depths(void *data, int32_t index)
{
    const rsti_light_map *map = (const rsti_light_map *)data + index;
    const size_t columns = (size_t)map->columns, count = columns * (size_t)map->rows;
    uint32_t *texels = map->texels;
    size_t i = 0;
    for (; i + columns + RST_LANES <= count; i += RST_LANES) {
        const rst_lane_uint own = to_steps((rst_lane)rst_lane_int_load(texels + i));
        const rst_lane_uint below = to_steps((rst_lane)rst_lane_int_load(texels + i + columns));
        rst_lane_int_store(texels + i, (rst_lane_int)(own | below << 16));
    }
    for (; i < count; i++) {
        const rst_lane_int two = {(int32_t)texels[i],
                                  i + columns < count ? (int32_t)texels[i + columns] : 0};
        const rst_lane_uint steps = to_steps((rst_lane)two);
        texels[i] = steps[0] | steps[1] << 16;
    }
}

static bool draw_map(rsti_distant *distant, rst_context *context,
                     const rst_render_settings *settings, const rsti_store *store,
                     const rsti_camera *light, bool with_glass, uint32_t *texels, rst_error *error)
{
    if (!rsti_queue_fill(&distant->casters, store, light, settings, context, error)) return false;
    rst_begin(context,
              &(rst_pass_desc){.depth = {texels, light->width, light->height, 0, RST_FLOAT32}});
    const rsti_window window = rsti_whole_window(light);
    rsti_painter painter;
    rsti_painter_open(&painter, context, &distant->casters, light, &window);
    painter.choice = with_glass ? RSTI_CHOOSE_TRIANGLES : RSTI_CHOOSE_OCCLUDERS;
    painter.both_sides = true;
    if (takes_copies(light, &distant->coarse))
        rsti_coarse_paint(&distant->coarse, &painter, &distant->casters.solid);
    rsti_paint_all_shapes(&painter, RSTI_PBR_COVERAGE);
    return rst_end(context, error);
}

bool rsti_distant_render(rsti_distant *distant, rst_context *context,
                         const rst_render_settings *settings, const rsti_camera *camera,
                         const rsti_queue *seen, const rsti_lights *lights, bool soft_key,
                         rst_error *error)
{
    const rst_allocator *allocator = &rst_context_describe(context)->allocator;
    bounds b;
    if (!find_bounds(&b, context, settings->subject, camera, seen)) return true;
    const int32_t affordable = affordable_lights(seen->store);
    if (!coarsen(&distant->coarse, context, seen->store, affordable, &b, camera, error))
        return false;
    rst_pbr_effect surroundings = lights->effect;
    surroundings.view = settings->view;
    rsti_distant_light split[RSTI_MAX_DISTANT_LIGHTS];
    const int32_t count = rsti_surroundings_split(&surroundings, affordable, split);
    if (count == 0) return true;
    const bool has_key = lights->count > 0 && lights->lights[0].type == RST_LIGHT_DIRECTIONAL &&
                         !rsti_is_shadowed(lights, 0);
    distant->key_count = !has_key ? 0 : soft_key ? SOFT_KEY_MAPS : 1;
    const int32_t all = count + distant->key_count;
    rsti_light_map *maps = rst_reserve(allocator, distant->maps, &distant->map_capacity,
                                       (size_t)all, sizeof *maps, error);
    if (!maps) return false;
    distant->maps = maps;
    distant->unit = rsti_power_of_two(camera->far_plane - camera->near_plane);
    weigh_lights(distant, split, count, lights, &camera->view);
    if (has_key)
        spread_key(maps + count, distant->key_count, lights->lights[0].direction, &camera->view);

    rsti_camera cameras[RSTI_MAX_DISTANT_LIGHTS + SOFT_KEY_MAPS];
    size_t total = 0;
    for (int32_t i = 0; i < all; i++) {
        if (!aim_light(&cameras[i], &b, rst_dvec3_from_vec3(maps[i].toward),
                       side_of(&maps[i], count, camera)))
            return true;
        place_map(&maps[i], &cameras[i], distant);
        cameras[i].view = rsti_affine_multiply(&camera->view, &cameras[i].view);
        total += (size_t)maps[i].columns * (size_t)maps[i].rows;
    }
    uint32_t *texels = rst_reserve(allocator, distant->texels, &distant->texel_capacity, total,
                                   sizeof *texels, error);
    if (!texels) return false;
    distant->texels = texels;
    for (int32_t i = 0; i < all; i++) {
        maps[i].texels = texels;
        // Glass spreads a lamp's light and so leaves a pale shadow, without which it would float.
        const bool with_glass = i > count && i % 3 == 0;
        if (!rst_report_progress(context, "shadowing", (float)i / (float)all, error) ||
            !draw_map(distant, context, settings, seen->store, &cameras[i], with_glass, texels,
                      error))
            return false;
        texels += (size_t)maps[i].columns * (size_t)maps[i].rows;
    }
    rst_parallel_for(context, all, pair_depths, maps);
    distant->count = count;
    return true;
}

void rsti_distant_release(rsti_distant *distant, const rst_allocator *allocator)
{
    rsti_queue_release(&distant->casters, allocator);
    rsti_coarse_release(&distant->coarse, allocator);
    rst_free(allocator, distant->maps);
    rst_free(allocator, distant->texels);
}
