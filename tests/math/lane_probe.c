#include "lane_probe.h"

#include <rastrum/lane.h>

#define TAME(x) rst_lane_clamp(x, -8, 8)
#define WHOLE(x) rst_lane_to_int(TAME(x))
#define VECTOR ((rst_lane3){TAME(a), TAME(b), TAME(c)})
#define ALPHA(x) rst_lane_color_pack((rst_lane4){c, c, c, x})

// One number that depends differently on every component.
RST_INLINE rst_lane weigh(rst_lane3 v)
{
    return v.x + 2 * v.y + 4 * v.z;
}

RST_INLINE rst_lane weigh4(rst_lane4 v)
{
    return weigh(rst_lane4_xyz(v)) + 8 * v.w;
}

static void run(lane_operation operation, const float *first, const float *second,
                const float *third, size_t count, float *results)
{
    static const rst_mat4 counting = {
        {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}, {13, 14, 15, 16}}};
    static const rst_vec4 table[3] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};
    for (size_t i = 0; i < count; i += RST_LANES) {
        const rst_lane a = rst_lane_load(first + i), b = rst_lane_load(second + i),
                       c = rst_lane_load(third + i);
#define CASE(name, expression, ...) \
    case LANE_##name: rst_lane_store(results + i, expression); break;
        switch (operation) {
            LANE_OPERATIONS(CASE)
        case LANE_OPERATION_COUNT: break;
        }
    }
}

static int any_and_all(int32_t lanes)
{
    const rst_mask mask = rst_lane_index() < lanes;
    return rst_mask_any(mask) | rst_mask_all(mask) << 1;
}

const lane_probe RST_VARIANT(lane_probe) = {run, any_and_all, RST_LANES};

#if RST_LANES == 4
// NOLINTNEXTLINE(readability-redundant-declaration): the list includes this build's
extern const lane_probe RST_VARIANT_NAMES(lane_probe);
const lane_probe *const lane_probes[RST_ISA_COUNT] = {RST_VARIANT_ADDRESSES(lane_probe)};
#endif
