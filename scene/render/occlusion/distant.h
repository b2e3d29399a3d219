// The shadows of the surroundings: they are cut into many distant lights, each with a map of
// depths.
#ifndef SCENE_OCCLUSION_DISTANT_H
#define SCENE_OCCLUSION_DISTANT_H

#include "coarse.h"
#include "effects/pbr/environment/split.h"
#include "scene/render/queue.h"

/// A map's depths run from 0, toward its light, to this.
enum { RSTI_DEEPEST = 65535 };

/// In view space, with lengths in the `unit` of rsti_distant.
typedef struct rsti_light_map {
    rst_vec3 toward;
    rst_vec3 power; ///< Its share of all the light, by channel.
    float area;     ///< Its share of the sphere.
    float width;    ///< The square of half its radius, in radians.
    /// What a white surface that faced straight away from it would send back, if nothing hid that.
    rst_vec3 backlight;

    rst_mat4 to_map; ///< To texels from the first one's centre, and depth.
    float lift;      ///< Along the normal, to keep a surface from shading itself.
    int32_t columns, rows;
    /// Each holds a depth in its low half, and that of the texel below in its high half.
    uint32_t *texels;
} rsti_light_map;

typedef struct rsti_distant {
    int32_t count;
    int32_t key_count; ///< Further maps, which share the first directional light.
    double unit;
    float mean_light; ///< The radiance of the surroundings.
    rsti_light_map *maps;
    uint32_t *texels;
    size_t map_capacity, texel_capacity;
    rsti_queue casters;
    rsti_coarse coarse;
} rsti_distant;

/// `count` stays 0 if there is nothing to cast shadows.
bool rsti_distant_render(rsti_distant *distant, rst_context *context,
                         const rst_render_settings *settings, const rsti_camera *camera,
                         const rsti_queue *seen, const rsti_lights *lights, bool soft_key,
                         rst_error *error);

void rsti_distant_release(rsti_distant *distant, const rst_allocator *allocator);

#endif
