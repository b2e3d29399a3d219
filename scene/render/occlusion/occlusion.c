#include "occlusion.h"

#include <rastrum/vector.h>

// As shares of the picture's longer side. With distant shadows, only what is too small for their
// maps is left to find.
#define WIDE_REACH 0.12f
#define NARROW_REACH 0.015f

bool rsti_occlusion_render(rsti_occlusion_maps *maps, rst_context *context,
                           const rst_render_settings *settings, const rsti_camera *camera,
                           const rsti_queue *seen, const rsti_lights *lights, rst_error *error)
{
    maps->occluder = (rsti_occluder){.data = maps};
    const bool shines = !rst_vec3_equals(lights->effect.environment, RST_VEC3_ZERO) ||
                        !rst_vec3_equals(lights->effect.ambient, RST_VEC3_ZERO);
    if (settings->quality == RST_QUALITY_DRAFT || settings->wireframe || !shines) return true;

    maps->distant.count = 0;
    if (settings->quality == RST_QUALITY_BEST &&
        !rsti_distant_render(&maps->distant, context, settings, camera, seen, lights, error))
        return false;
    const bool has_distant = maps->distant.count > 0;
    if (!rsti_nearby_render(&maps->nearby, context, camera, seen,
                            has_distant ? NARROW_REACH : WIDE_REACH, error))
        return false;
    maps->occluder.variants = has_distant ? rsti_distant_occluders : rsti_nearby_occluders;
    return true;
}

void rsti_occlusion_release(rsti_occlusion_maps *maps, const rst_allocator *allocator)
{
    rsti_nearby_release(&maps->nearby, allocator);
    rsti_distant_release(&maps->distant, allocator);
}
