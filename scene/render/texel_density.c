#include "texel_density.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

enum {
    MOST_STEPS = 64 * RSTI_STEPS_PER_LEVEL,
    BIN_COUNT = 2 * MOST_STEPS + 1,
    WORST_SHORTFALL = 2 * RSTI_STEPS_PER_LEVEL,
};
#define MEAN_SHORTFALL (RSTI_STEPS_PER_LEVEL / 16.0)

// An exponent is exact on every platform, as a logarithm is not.
int32_t rsti_density_steps(double squared)
{
    _Static_assert(RSTI_STEPS_PER_LEVEL == 8, "it takes the eighth power");
    if (!(squared > 0x1p-128)) return -MOST_STEPS;
    return squared < 0x1p128 ? ilogb(squared * squared * (squared * squared)) : MOST_STEPS;
}

static rst_dvec3 mixed(rst_dvec3 a, double a_share, rst_dvec3 b, double b_share)
{
    return rst_dvec3_add(rst_dvec3_multiply_scalar(a, a_share),
                         rst_dvec3_multiply_scalar(b, b_share));
}

// The coordinates are sparsest where a unit of them reaches farthest: that is the larger singular
// value of the matrix whose columns are the surface's changes with u and with v.
static void add_triangle(double areas[BIN_COUNT], const rst_vec3 corners[3], const rst_vec4 uv[3])
{
    const rst_dvec3 origin = rst_dvec3_from_vec3(corners[0]);
    const rst_dvec3 a = rst_dvec3_subtract(rst_dvec3_from_vec3(corners[1]), origin),
                    b = rst_dvec3_subtract(rst_dvec3_from_vec3(corners[2]), origin);
    const double au = (double)uv[1].x - uv[0].x, av = (double)uv[1].y - uv[0].y;
    const double bu = (double)uv[2].x - uv[0].x, bv = (double)uv[2].y - uv[0].y;
    // Both changes are times the determinant.
    const double determinant = au * bv - av * bu;
    const rst_dvec3 with_u = mixed(a, bv, b, -av), with_v = mixed(a, -bu, b, au);
    const double uu = rst_dvec3_dot(with_u, with_u), vv = rst_dvec3_dot(with_v, with_v);
    const double skew = (uu - vv) / 2, shear = rst_dvec3_dot(with_u, with_v);
    const double reach = (uu + vv) / 2 + sqrt(skew * skew + shear * shear);
    const rst_dvec3 normal = rst_dvec3_cross(a, b);
    areas[MOST_STEPS + rsti_density_steps(reach > 0 ? determinant * determinant / reach : 0)] +=
        sqrt(rst_dvec3_dot(normal, normal)) / 2;
}

static void add_triangles(double areas[BIN_COUNT], const rsti_drawable *drawable,
                          rst_semantic semantic)
{
    const uint32_t total = rsti_drawable_primitive_count(drawable);
    for (uint32_t first = 0; first < total; first += RSTI_TRIANGLES_PER_READ) {
        const uint32_t count =
            total - first < RSTI_TRIANGLES_PER_READ ? total - first : RSTI_TRIANGLES_PER_READ;
        rst_vec3 corners[RSTI_TRIANGLES_PER_READ][3];
        uint32_t indices[3 * RSTI_TRIANGLES_PER_READ];
        rsti_drawable_triangles(drawable, first, count, corners);
        rst_mesh_read_indices(drawable->mesh, drawable->first + 3 * first, 3 * count, indices);
        for (uint32_t i = 0; i < count; i++) {
            rst_vec4 uv[3];
            for (uint32_t k = 0; k < 3; k++)
                uv[k] = rst_mesh_attribute(drawable->mesh, indices[3 * i + k], semantic);
            add_triangle(areas, corners[i], uv);
        }
    }
}

static rsti_texel_density measure(const rsti_drawable *drawable, rst_semantic semantic)
{
    double areas[BIN_COUNT] = {0}, total = 0;
    add_triangles(areas, drawable, semantic);
    for (int32_t bin = 0; bin < BIN_COUNT; bin++)
        total += areas[bin];
    // Each step up adds one to the shortfall of the bins below, until theirs is the worst.
    int32_t bin = 0;
    for (double shortfall = 0, growing = 0; bin + 1 < BIN_COUNT; bin++) {
        growing += areas[bin] - (bin < WORST_SHORTFALL ? 0 : areas[bin - WORST_SHORTFALL]);
        shortfall += growing;
        if (shortfall > total * MEAN_SHORTFALL) break;
    }
    return (rsti_texel_density){total < 1e38 ? (float)total : INFINITY, bin - MOST_STEPS};
}

// Threads that meet here store the same word.
rsti_texel_density rsti_part_density(const rsti_store *store, int32_t part, bool second_set)
{
    rsti_part_state *state = &store->part_states[part];
    rsti_texel_density density;
    uint64_t word = atomic_load(&state->texel_densities[second_set]);
    _Static_assert(sizeof word == sizeof density, "one word holds it");
    if (word == 0) {
        density = measure(&state->drawable, second_set ? RST_TEXCOORD1 : RST_TEXCOORD);
        memcpy(&word, &density, sizeof word);
        atomic_store(&state->texel_densities[second_set], word);
    }
    memcpy(&density, &word, sizeof density);
    return density;
}
