#include "lane_probe.h"

#include <rastrum/lane_integer.h>
#include <rastrum/lane_math.h>
#include <rastrum/lane_vector.h>

#define TAME(x) rst_lane_clamp(x, -8, 8)
#define WHOLE(x) rst_lane_to_int(TAME(x))
#define VECTOR ((rst_lane3){TAME(a), TAME(b), TAME(c)})
#define PAIR ((rst_lane2){TAME(a), TAME(b)})
#define QUAD rst_lane4_from_lane3(VECTOR, -TAME(a))
#define ONE rst_lane_splat(1)
#define UP rst_lane3_splat((rst_vec3){0, 1, 0})
#define ZERO4 rst_lane4_splat((rst_vec4){0, 0, 0, 0})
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

// A unit vector at an angle with this sine from straight down.
RST_INLINE rst_lane3 falling(rst_lane sine)
{
    return (rst_lane3){sine, -rst_lane_sqrt(1 - sine * sine), rst_lane_splat(0)};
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

static void run_integers(lane_integer_operation operation, const uint32_t *first,
                         const uint32_t *second, size_t count, uint32_t *results)
{
    for (size_t at = 0; at < count; at += RST_LANES) {
        const rst_lane_int i = rst_lane_int_load(first + at), j = rst_lane_int_load(second + at);
        const rst_lane_uint u = (rst_lane_uint)i, v = (rst_lane_uint)j;
#define INTEGER_CASE(name, expression, ...) \
    case LANE_##name: rst_lane_int_store(results + at, (rst_lane_int)(expression)); break;
        switch (operation) {
            LANE_INTEGER_OPERATIONS(INTEGER_CASE)
        case LANE_INTEGER_OPERATION_COUNT: break;
        }
    }
}

static int any_and_all(int32_t lanes)
{
    const rst_mask mask = rst_lane_index() < lanes;
    return rst_mask_any(mask) | rst_mask_all(mask) << 1;
}

const lane_probe RST_VARIANT(lane_probe) = {run, run_integers, any_and_all, RST_LANES};

#if RST_LANES == 4
// NOLINTNEXTLINE(readability-redundant-declaration): the list includes this build's
extern const lane_probe RST_VARIANT_NAMES(lane_probe);
const lane_probe *const lane_probes[RST_ISA_COUNT] = {RST_VARIANT_ADDRESSES(lane_probe)};
#endif
