// Marks the samples that lie beside a crease or an outline.
#include "edges.h"

#include <rastrum/lane.h>

// Normals that differ by 27 degrees: the square of 2 sin(13.5), in steps of 2 / 255. A chamfer of
// 30 degrees shows, and the facets of a cylinder with 16 sides do not.
#define CREASE 3544.0f

RST_INLINE rst_lane3 normal_at(const uint32_t *normals)
{
    const rst_lane_int bytes = rst_lane_int_load(normals);
    return (rst_lane3){rst_lane_from_int(bytes & 255), rst_lane_from_int(bytes >> 8 & 255),
                       rst_lane_from_int(bytes >> 16 & 255)};
}

RST_INLINE rst_mask is_crease(rst_lane3 normal, const uint32_t *other)
{
    const rst_lane3 change = rst_lane3_subtract(normal, normal_at(other));
    return rst_lane3_dot(change, change) > CREASE;
}

// A plane's depth changes evenly over the picture, so one surface over another shows as a second
// difference. So does a curved surface as it turns away, which is allowed more.
static void mark_row(void *data, int32_t y)
{
    const rsti_edge_samples *s = data;
    const ptrdiff_t ways[] = {s->reach, (ptrdiff_t)s->reach * s->stride};
    const int32_t ink = (int32_t)0xE6000000;
    for (int32_t x = 0; x < s->width; x += RST_LANES) {
        const ptrdiff_t at = (ptrdiff_t)y * s->stride + x;
        const rst_lane3 normal = normal_at(s->normals + at);
        const rst_lane depth = rst_lane_load(s->depths + at);
        const rst_lane facing = rst_lane_clamp(normal.z * (2.0f / 255) - 1, 0.15f, 1);
        const rst_lane allowed =
            (depth * s->depth_step.x + s->depth_step.y) * (2.0f * (float)s->reach) / facing;
        rst_mask marked = rst_lane_int_splat(0);
        for (int way = 0; way < 2; way++) {
            const ptrdiff_t before = at - ways[way], after = at + ways[way];
            const rst_lane bend =
                rst_lane_load(s->depths + before) + rst_lane_load(s->depths + after) - 2 * depth;
            marked |= (rst_lane_abs(bend) > allowed) | is_crease(normal, s->normals + before) |
                      is_crease(normal, s->normals + after);
        }
        rst_lane_int_store(s->lines + at, marked & ink);
    }
}

const rsti_edge_kernels RST_VARIANT(rsti_edge_code) = {mark_row};
RST_VARIANT_TABLE(rsti_edge_kernels, rsti_edge_variants, rsti_edge_code);
