// Keeps the primitives that may cover a sample, a vector at a time.
#include "binner.h"

typedef struct judged {
    uint32_t visible, to_clip; // Lane bits.
    rst_lane_int packed[2], tiles;
} judged;

static rst_lane point_sizes(const rsti_vertex_source *source, rst_lane_int vertices)
{
    uint32_t offsets[RST_LANES];
    rst_lane_int_store(offsets, vertices * (int32_t)source->pipeline->vertex_size);
    rst_lane_int words[4];
    rsti_load4(words, source->vertices, offsets);
    return (rst_lane)words[3];
}

// Nearly half of the tiny triangles whose box holds a pixel's centre cover none. Returns the lanes
// of such triangles, among those whose box is at most two pixels each way. The edge functions are
// exact as floats, since no coordinate is then 2^11 subpixels from the first centre; a centre on an
// edge counts as covered.
RST_INLINE uint32_t missing_every_centre(const rsti_corners *c, rst_lane area, rsti_lane_box box,
                                         uint32_t lanes)
{
    lanes &= rsti_bits_int_greater(rst_lane_int_splat(2),
                                   (box.right - box.left) | (box.bottom - box.top));
    if (!lanes) return 0;
    const int32_t half = RSTI_SUBPIXELS / 2;
    const rst_lane_int left = box.left * RSTI_SUBPIXELS + half,
                       top = box.top * RSTI_SUBPIXELS + half;
    rst_lane x[3], y[3], farthest = {0};
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        x[k] = rst_lane_from_int(c->x[k] - left), y[k] = rst_lane_from_int(c->y[k] - top);
        farthest = rst_lane_max(rst_lane_max(rst_lane_abs(x[k]), rst_lane_abs(y[k])), farthest);
    }
    const rst_lane_int turned = (rst_lane_int)area & INT32_MIN;
    const rst_lane step = (rst_lane)((rst_lane_int)rst_lane_splat(RSTI_SUBPIXELS) ^ turned);
    rst_lane least[4];
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        const rst_lane first = (rst_lane)((rst_lane_int)(x[k] * y[next] - x[next] * y[k]) ^ turned);
        const rst_lane across = (y[k] - y[next]) * step, below = first + (x[next] - x[k]) * step;
        const rst_lane values[4] = {first, first + across, below, below + across};
        RSTI_UNROLL
        for (int i = 0; i < 4; i++)
            least[i] = k ? rst_lane_min(least[i], values[i]) : values[i];
    }
    const rst_lane best =
        rst_lane_max(rst_lane_max(least[0], least[1]), rst_lane_max(least[2], least[3]));
    return lanes & rsti_bits_less(best, rst_lane_splat(0)) &
           rsti_bits_less(farthest, rst_lane_splat(0x1p11f));
}

// Corners are gathered for this many primitives at once, in loops that no branch holds up.
enum { GATHERED = 128 };

static void gather_corners(rsti_corners *at, const rsti_vertex_source *source,
                           const rsti_assembly *primitives, uint32_t first)
{
    const uint32_t left = primitives->count - first;
    const int32_t count = rsti_vectors_for(left < GATHERED ? left : GATHERED);
    const rst_lane_int size = rst_lane_int_splat((int32_t)source->pipeline->vertex_size);
    uint32_t offsets[GATHERED / RST_LANES][3][RST_LANES];
    for (int32_t i = 0; i < count; i++) {
        RSTI_UNROLL
        for (int k = 0; k < 3; k++) {
            const rst_lane_int corners =
                rst_lane_int_load(primitives->corners[k] + first + i * RST_LANES);
            // The product is taken in 16-bit halves, and `packed` gives each corner one.
            RSTI_ASSERT(rst_mask_all((corners >= 0) & (corners <= INT16_MAX)) ||
                        left - (uint32_t)i * RST_LANES < RST_LANES);
            rst_lane_int_store(offsets[i][k], rsti_pair_dot(corners, size));
        }
    }
    const uint8_t *vertices = source->vertices;
    for (int32_t i = 0; i < count; i++) {
        RSTI_UNROLL
        for (int k = 0; k < 3; k++)
            rsti_load2(&at[i].x[k], &at[i].y[k], vertices, offsets[i][k], 1);
    }
}

RST_INLINE judged judge(const rsti_vertex_source *source, const rsti_assembly *primitives,
                        uint32_t first, const rsti_corners *gathered)
{
    const rsti_pipeline *pipeline = source->pipeline;
    rsti_corners at;
    rst_lane_int corners[3];
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        corners[k] = rst_lane_int_load(primitives->corners[k] + first);
        at.x[k] = gathered->x[k], at.y[k] = gathered->y[k];
    }

    judged result = {
        rsti_first_lanes(primitives->count - first),
        0,
        {corners[0] | corners[1] << 16, corners[2] | (int32_t)primitives->source << 16}};
    const rst_lane_int least = rst_lane_int_min(rst_lane_int_min(at.x[0], at.x[1]), at.x[2]);
    const uint32_t unprojected = rst_mask_bits(least == RSTI_UNPROJECTED);
    // A primitive is gone if all its corners lie outside one plane, or any is not a number. Others
    // with a corner outside go to the clipper.
    if (__builtin_expect(unprojected != 0, 0)) {
        rst_lane_int all = rst_lane_int_splat(-1), any = {0};
        RSTI_UNROLL
        for (int k = 0; k < 3; k++) {
            const rst_mask outside = at.x[k] == RSTI_UNPROJECTED;
            all &= outside & at.y[k];
            any |= outside & at.y[k];
            at.x[k] &= ~outside;
        }
        result.to_clip =
            result.visible & unprojected & rst_mask_bits((all | (any & RSTI_OUTSIDE_NUMBERS)) == 0);
        result.visible &= ~unprojected;
    }

    const rst_lane zero = {0};
    rst_lane area = zero;
    if (pipeline->key.corner_count == 3) {
        area = rsti_doubled_area(&at);
        const rst_cull cull = pipeline->key.state.cull;
        result.visible &= (cull != RST_CULL_CLOCKWISE ? rsti_bits_less(zero, area) : 0) |
                          (cull != RST_CULL_COUNTER_CLOCKWISE ? rsti_bits_less(area, zero) : 0);
    }
    const int32_t reach = pipeline->sized_points
                              ? rsti_spread_points(&at, pipeline, point_sizes(source, corners[0]))
                              : pipeline->reach;
    const rsti_lane_box box = rsti_pixel_box(&at, reach, pipeline->bounds);
    // The sign bit of either difference marks a box that holds no pixel.
    result.visible &= ~rst_mask_bits((box.right - box.left) | (box.bottom - box.top));
    if (pipeline->shape == RSTI_TRIANGLE && !pipeline->multisampled && !pipeline->general_path)
        result.visible &= ~missing_every_centre(&at, area, box, result.visible);
    // Each edge starts at another corner, and the clipper gives them all the first's flat values.
    if (pipeline->wireframe && pipeline->key.shader.flat_varyings && !source->outline) {
        result.to_clip |= result.visible;
        result.visible = 0;
    }
    result.tiles = rsti_tiles_of(box);
    return result;
}

RST_INLINE void keep(rsti_survivors *survivors, const judged *lanes, uint32_t bits)
{
    const uint32_t count = survivors->count;
    RSTI_ASSERT(count + RST_LANES <= RSTI_MAX_SURVIVORS);
    rsti_store_compressed(survivors->packed[0] + count, bits, lanes->packed[0]);
    rsti_store_compressed(survivors->packed[1] + count, bits, lanes->packed[1]);
    rsti_store_compressed(survivors->tiles + count, bits, lanes->tiles);
    survivors->count = count + rsti_bits_count(bits);
}

// A large draw is bound by memory while it shades and by arithmetic while it culls, so culling
// fetches what the next piece is likely to use: the indices and the room that follow this one's.
RST_INLINE void prefetch_next_piece(const rsti_binner *binner, uint32_t primitive)
{
    enum { INDEX_BYTES = 3 * sizeof(uint32_t), VERTEX_BYTES = 24 };
    const uintptr_t indices = binner->piece.next_indices, room = (uintptr_t)binner->stretch.next;
    if (!indices) return;
    RSTI_UNROLL
    for (uintptr_t at = 0; at < RST_LANES * INDEX_BYTES; at += RSTI_CACHE_LINE)
        rsti_prefetch(indices + primitive * INDEX_BYTES + at);
    RSTI_UNROLL
    for (uintptr_t at = 0; at < RST_LANES * VERTEX_BYTES; at += RSTI_CACHE_LINE)
        rsti_prefetch(room + primitive * VERTEX_BYTES + at);
}

void rsti_cull(rsti_binner *binner, const rsti_assembly *primitives)
{
    rsti_survivors *survivors = &binner->survivors;
    RSTI_ASSERT(primitives->source <= INT16_MAX);
    const rsti_vertex_source source = survivors->sources[primitives->source];
    rsti_corners gathered[GATHERED / RST_LANES];
    for (uint32_t first = 0; first < primitives->count; first += RST_LANES) {
        if (first % GATHERED == 0) gather_corners(gathered, &source, primitives, first);
        judged lanes = judge(&source, primitives, first, &gathered[first % GATHERED / RST_LANES]);
        prefetch_next_piece(binner, first);
        for (; lanes.to_clip; lanes.to_clip &= lanes.to_clip - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(lanes.to_clip), before = (1u << lane) - 1;
            keep(survivors, &lanes, lanes.visible & before);
            lanes.visible &= ~before;
            rsti_cull_clipped(binner, primitives, first + lane);
        }
        keep(survivors, &lanes, lanes.visible);
    }
}
