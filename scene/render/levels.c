#include "levels.h"
#include "texel_density.h"

#include <math.h>
#include <string.h>

// Measuring a triangle takes about as long as laying out this many texels.
enum { TEXELS_PER_TRIANGLE = 64 };
// A part whose surface would cover more pictures than this may show only a little of itself, which
// its density says little about.
enum { MOST_PICTURES = 8 };

// Cut-outs test the finest texels, and shadows do so from other cameras.
static bool may_cut_out(const rst_material *material, int map)
{
    return map == RST_MAP_BASE_COLOR && material->alpha_mode != RST_ALPHA_OPAQUE;
}

// Starts each map at the coarsest level that the picture's size allows.
static void open_material(rsti_material_levels *levels, const rst_material *material,
                          const rsti_camera *camera)
{
    const int32_t side = camera->width > camera->height ? camera->width : camera->height;
    levels->seen = true;
    for (int map = 0; map < RST_MAP_COUNT; map++) {
        const rst_sampler *sampler = &material->maps[map].sampler;
        if (!material->maps[map].texture || may_cut_out(material, map) ||
            sampler->min_filter != RST_FILTER_LINEAR || sampler->mag_filter != RST_FILTER_LINEAR ||
            sampler->mip_filter == RST_MIP_NONE || sampler->level_bias < 0)
            continue;
        const rst_texture_info info = rst_texture_describe(material->maps[map].texture);
        const int32_t longer = info.width > info.height ? info.width : info.height;
        uint8_t *finest = &levels->finest[map];
        while (*finest + 1 < info.levels && longer >> (*finest + 1) >= RST_KEPT_SIDES * side)
            ++*finest;
        if (*finest > 0) levels->coarse_maps |= 1u << map;
    }
}

// The square of the pixels that a unit of the mesh spans, about where it is nearest.
static double squared_magnification(const rsti_camera *camera, const rsti_drawable *drawable,
                                    const rsti_affine *world)
{
    const rsti_affine to_view = rsti_affine_multiply(world, &camera->view);
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = rsti_larger(longest, rst_dvec3_dot(to_view.rows[axis], to_view.rows[axis]));
    const double pixels =
        rsti_larger(camera->width / camera->half_width, camera->height / camera->half_height) / 2;
    if (!camera->perspective) return longest * pixels * pixels;
    // A box's nearest corner is seldom on the surface.
    const rsti_affine box = rsti_affine_box(drawable->box, &to_view);
    const double distance =
        rsti_smaller(-box.rows[3].z, -1.25 * rsti_box_reach(&box, (rst_dvec3){0, 0, 1}));
    return distance > 0 ? longest * pixels * pixels / (distance * distance) : INFINITY;
}

// The coarsest level that still has a texel for each pixel, or less than 1.
static int32_t level_needed(const rsti_store *store, int32_t part, const rst_material_map *map,
                            const rsti_camera *camera, double magnification, uint64_t triangles)
{
    const rst_texture_info info = rst_texture_describe(map->texture);
    if (triangles > (uint64_t)(info.width * info.height / TEXELS_PER_TRIANGLE)) return 0;
    const rsti_texel_density density = rsti_part_density(store, part, map->uv_set == 1);
    if (!(density.area * magnification <= (double)MOST_PICTURES * camera->width * camera->height))
        return 0;
    const double texels = rsti_smaller(info.width, info.height) *
                          rsti_smaller(fabsf(map->scale.x), fabsf(map->scale.y));
    return (density.steps + rsti_density_steps(texels * texels / magnification)) /
           RSTI_STEPS_PER_LEVEL;
}

static void serve_item(rsti_queue *queue, const rsti_camera *camera, rsti_item item)
{
    const rsti_store *store = queue->store;
    const rst_material *material = rsti_item_material(store, item);
    if (!material) return;
    rsti_material_levels *levels = &queue->levels[material - store->scene.materials];
    if (!levels->seen) open_material(levels, material, camera);
    if (!levels->coarse_maps) return;
    rsti_affine world;
    const rsti_drawable *drawable = rsti_place_item(store, item, &world);
    const bool measurable =
        drawable == &store->part_states[item.part].drawable && drawable->primitive == RST_TRIANGLES;
    const double magnification = squared_magnification(camera, drawable, &world);
    levels->triangles += rsti_drawable_primitive_count(drawable);
    for (uint32_t maps = levels->coarse_maps; maps; maps &= maps - 1) {
        const int map = __builtin_ctz(maps);
        const int32_t needed = measurable ? level_needed(store, item.part, &material->maps[map],
                                                         camera, magnification, levels->triangles)
                                          : 0;
        if (needed < levels->finest[map]) levels->finest[map] = (uint8_t)(needed > 0 ? needed : 0);
        if (needed < 1) levels->coarse_maps ^= 1u << map;
    }
}

bool rsti_levels_choose(rsti_queue *queue, const rsti_camera *camera, rst_quality quality,
                        const rst_allocator *allocator, rst_error *error)
{
    const size_t count = (size_t)queue->store->scene.material_count;
    queue->has_levels = false;
    if (count == 0 || quality == RST_QUALITY_BEST) return true;
    rsti_material_levels *levels =
        rst_reserve(allocator, queue->levels, &queue->level_capacity, count, sizeof *levels, error);
    if (!levels) return false;
    queue->levels = memset(levels, 0, count * sizeof *levels);
    queue->has_levels = true;
    for (size_t i = 0; i < queue->solid.count; i++)
        serve_item(queue, camera, queue->solid.items[i]);
    for (size_t i = 0; i < queue->blended.count; i++)
        serve_item(queue, camera, queue->blended.items[i]);
    return true;
}

void rsti_levels_report(const rsti_queue *queue, rst_quality quality,
                        uint8_t (*levels)[RST_MAP_COUNT])
{
    const rst_scene *scene = &queue->store->scene;
    for (int32_t i = 0; i < scene->material_count; i++) {
        for (int map = 0; map < RST_MAP_COUNT; map++) {
            if (quality == RST_QUALITY_BEST || may_cut_out(&scene->materials[i], map))
                levels[i][map] = 0;
            else if (queue->levels[i].seen && queue->levels[i].finest[map] < levels[i][map])
                levels[i][map] = queue->levels[i].finest[map];
        }
    }
}
