// Compiled once per instruction set. Sums are in the order of the single forms.
#include "batch_kernels.h"

#include "math/lane_moves.h"

// ---- Transforms -------------------------------------------------------------------------------

// Given a count, Clang unrolls before it inlines, when the bounds are not yet constants.
#ifdef __clang__
#define UNROLLED _Pragma("unroll")
#else
#define UNROLLED _Pragma("GCC unroll 16")
// GCC 16 drops the zeros of a vector whose every lane is then set, and warns of their absence.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

// Nothing is transposed: each lane computes one float of the packed results, so a block of
// RST_LANES elements gives `outputs` parts. This is where a lane's element starts in the block.
RST_INLINE int element_of(int part, int lane, int inputs, int outputs)
{
    return (part * RST_LANES + lane) / outputs * inputs;
}

// One component of each lane's element. All but `block` are constants, so this compiles to a load
// and a shuffle, and a second load where the elements span more than a vector.
RST_INLINE rst_lane spread(const float *block, int inputs, int outputs, int part, int component)
{
    const int first = element_of(part, 0, inputs, outputs) + component;
    const int last = element_of(part, RST_LANES - 1, inputs, outputs) + component;
    const int aligned = first / RST_LANES * RST_LANES;
    const int start = last < aligned + RST_LANES ? aligned : last - RST_LANES + 1;
    const rst_lane window = rst_lane_load(block + start);
    rst_lane lanes = {0};
    rst_mask missed = {0};
    UNROLLED
    for (int i = 0; i < RST_LANES; i++) {
        const int index = element_of(part, i, inputs, outputs) + component - start;
        lanes[i] = window[index < 0 ? 0 : index];
        missed[i] = index < 0 ? -1 : 0;
    }
    return first < start ? rst_lane_select(missed, rst_lane_splat(block[first]), lanes) : lanes;
}

// A row of the matrix, repeated to match a part of the results.
RST_INLINE rst_lane repeat(const float values[4], int outputs, int part)
{
    rst_lane lanes = {0};
    UNROLLED
    for (int i = 0; i < RST_LANES; i++)
        lanes[i] = values[(part * RST_LANES + i) % outputs];
    return lanes;
}

RST_INLINE size_t transform(const float *from, size_t count, const rst_mat4 *matrix, float *to,
                            int inputs, int outputs, bool translate)
{
    rst_lane rows[4][4];
    UNROLLED
    for (int part = 0; part < outputs; part++) {
        UNROLLED
        for (int k = 0; k < 4; k++)
            rows[part][k] = repeat(matrix->m[k], outputs, part);
    }
    for (size_t blocks = count / RST_LANES; blocks > 0; blocks--) {
        // The whole block is read before any of it is written, as they may be the same.
        rst_lane sums[4];
        UNROLLED
        for (int part = 0; part < outputs; part++) {
            sums[part] = spread(from, inputs, outputs, part, 0) * rows[part][0];
            UNROLLED
            for (int k = 1; k < inputs; k++)
                sums[part] += spread(from, inputs, outputs, part, k) * rows[part][k];
            if (translate) sums[part] += rows[part][3];
        }
        UNROLLED
        for (int part = 0; part < outputs; part++)
            rst_lane_store(to + part * RST_LANES, sums[part]);
        from += inputs * RST_LANES, to += outputs * RST_LANES;
    }
    return count - count % RST_LANES;
}

#define TRANSFORM_KERNEL(name, inputs, outputs, translate)                                       \
    static size_t name(const void *vectors, size_t count, const rst_mat4 *matrix, void *results) \
    {                                                                                            \
        return transform(vectors, count, matrix, results, inputs, outputs, translate);           \
    }

TRANSFORM_KERNEL(points2, 2, 2, true)
TRANSFORM_KERNEL(directions2, 2, 2, false)
TRANSFORM_KERNEL(points3, 3, 3, true)
TRANSFORM_KERNEL(directions3, 3, 3, false)
TRANSFORM_KERNEL(points3_to_4, 3, 4, true)
TRANSFORM_KERNEL(vectors4, 4, 4, false)

// ---- Culling ----------------------------------------------------------------------------------

// Returns how many are visible.
RST_INLINE size_t store_visible(bool *visible, uint32_t culled)
{
    static const bool flags[16][4] = {{1, 1, 1, 1}, {0, 1, 1, 1}, {1, 0, 1, 1}, {0, 0, 1, 1},
                                      {1, 1, 0, 1}, {0, 1, 0, 1}, {1, 0, 0, 1}, {0, 0, 0, 1},
                                      {1, 1, 1, 0}, {0, 1, 1, 0}, {1, 0, 1, 0}, {0, 0, 1, 0},
                                      {1, 1, 0, 0}, {0, 1, 0, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}};
    UNROLLED
    for (int i = 0; i < RST_LANES; i += 4)
        memcpy(visible + i, flags[culled >> i & 15], sizeof *flags);
    return RST_LANES - rsti_bits_count(culled);
}

static size_t boxes(const rst_frustum *frustum, const void *volumes, size_t count, bool *visible,
                    size_t *kept)
{
    // The first and the last four floats of each box: its min is at 0 to 2, and its max at 5 to 7.
    rst_lane_int words[8];
    const rst_frustum view = *frustum;
    const rst_lane_int *corners[RST_FRUSTUM_PLANE_COUNT][3];
    for (int p = 0; p < RST_FRUSTUM_PLANE_COUNT; p++) {
        const rst_vec3 normal = view.planes[p].normal;
        corners[p][0] = &words[normal.x < 0 ? 5 : 0];
        corners[p][1] = &words[normal.y < 0 ? 6 : 1];
        corners[p][2] = &words[normal.z < 0 ? 7 : 2];
    }
    size_t done = 0, total = 0;
    for (; count - done >= RST_LANES; done += RST_LANES) {
        const uint8_t *block = (const uint8_t *)volumes + done * sizeof(rst_box);
        rsti_load4_strided(words, block, sizeof(rst_box));
        rsti_load4_strided(words + 4, block + 2 * sizeof(float), sizeof(rst_box));
        uint32_t culled = 0;
        UNROLLED
        for (int p = 0; p < RST_FRUSTUM_PLANE_COUNT; p++) {
            const rst_lane3 hindmost = {(rst_lane)*corners[p][0], (rst_lane)*corners[p][1],
                                        (rst_lane)*corners[p][2]};
            culled |=
                rsti_bits_less(rst_lane_splat(-view.planes[p].d),
                               rst_lane3_dot(hindmost, rst_lane3_splat(view.planes[p].normal)));
        }
        total += store_visible(visible + done, culled);
    }
    *kept += total;
    return done;
}

static size_t spheres(const rst_frustum *frustum, const void *volumes, size_t count, bool *visible,
                      size_t *kept)
{
    const rst_frustum view = *frustum;
    size_t done = 0, total = 0;
    for (; count - done >= RST_LANES; done += RST_LANES) {
        rst_lane_int words[4];
        rsti_load4_strided(words, (const rst_sphere *)volumes + done, sizeof(rst_sphere));
        const rst_lane3 center = {(rst_lane)words[0], (rst_lane)words[1], (rst_lane)words[2]};
        uint32_t culled = 0;
        UNROLLED
        for (int p = 0; p < RST_FRUSTUM_PLANE_COUNT; p++) {
            const rst_plane plane = view.planes[p];
            culled |= rsti_bits_less(
                (rst_lane)words[3], rst_lane3_dot(center, rst_lane3_splat(plane.normal)) + plane.d);
        }
        total += store_visible(visible + done, culled);
    }
    *kept += total;
    return done;
}

const batch_kernels RST_VARIANT(rsti_batch_kernels) = {
    points2, directions2, points3, directions3, points3_to_4, vectors4, boxes, spheres};

#if RST_LANES == 4
// NOLINTNEXTLINE(readability-redundant-declaration): the list includes this build's
extern const batch_kernels RST_VARIANT_NAMES(rsti_batch_kernels);
const batch_kernels *const rsti_batch_kernels[RST_ISA_COUNT] = {
    RST_VARIANT_ADDRESSES(rsti_batch_kernels)};
#endif
