// Turns primitives into edge functions and depth planes relative to the tile. Triangles have three
// edges; lines and points have four. The rules are those of Direct3D 11.3, sections 3.4.2 to 3.4.4.
#include "primitive.h"

// `x_step * (X - x) + y_step * (Y - y) + bias >= 0` inside, for X and Y in subpixels.
typedef struct edge {
    rst_lane_int x_step, y_step, x, y, bias;
} edge;

static const rst_point SAMPLE_OFFSETS[RSTI_MAX_SAMPLES] = {
    {-32, -96}, {96, -32}, {-96, 32}, {32, 96}};

RST_INLINE rst_lane_int negated_where(rst_mask mask, rst_lane_int value)
{
    return (value ^ mask) - mask;
}

RST_INLINE rst_lane_int absolute(rst_lane_int value)
{
    return negated_where(value >> 31, value);
}

// The top-left rule: a sample exactly on a shared edge belongs to one primitive, so meshes neither
// crack nor blend twice.
RST_INLINE edge top_left_edge(rst_lane_int x_step, rst_lane_int y_step, rst_lane_int x,
                              rst_lane_int y)
{
    return (edge){x_step, y_step, x, y, ~((x_step > 0) | ((x_step == 0) & (y_step > 0)))};
}

RST_INLINE void triangle_edges(const rsti_primitives *p, edge edges[4])
{
    const rsti_corners *c = &p->at;
    const rst_mask reversed = p->area < 0;
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        edges[k] = top_left_edge(negated_where(reversed, c->y[k] - c->y[next]),
                                 negated_where(reversed, c->x[next] - c->x[k]), c->x[k], c->y[k]);
    }
}

static void point_edges(const rsti_primitives *p, rst_lane_int reach, edge edges[4])
{
    const rst_lane_int zero = {0}, x = p->at.x[0], y = p->at.y[0];
    edges[0] = top_left_edge(zero + 1, zero, x - reach, y);
    edges[1] = top_left_edge(zero - 1, zero, x + reach, y);
    edges[2] = top_left_edge(zero, zero + 1, x, y - reach);
    edges[3] = top_left_edge(zero, zero - 1, x, y + reach);
}

static void wide_line_edges(const rsti_primitives *p, float reach, edge edges[4])
{
    const rsti_corners *c = &p->at;
    const rst_lane_int dx = c->x[1] - c->x[0], dy = c->y[1] - c->y[0];
    const rst_lane x = rst_lane_from_int(dx), y = rst_lane_from_int(dy);
    const rst_lane scale = reach / rst_lane_sqrt(rst_lane_max(x * x + y * y, rst_lane_splat(1)));
    const rst_lane_int side_x = rsti_lane_nearest(y * scale),
                       side_y = rsti_lane_nearest(-x * scale);
    edges[0] = top_left_edge(-dy, dx, c->x[0] + side_x, c->y[0] + side_y);
    edges[1] = top_left_edge(dy, -dx, c->x[0] - side_x, c->y[0] - side_y);
    edges[2] = top_left_edge(dx, dy, c->x[0], c->y[0]);
    edges[3] = top_left_edge(-dx, -dy, c->x[1], c->y[1]);
}

// The centre, along the line's major axis, of the first diamond that the line has yet to leave at
// this point. `backward` holds where the line runs toward lower numbers.
RST_INLINE rst_lane_int next_diamond(rst_lane_int x, rst_lane_int y, rst_mask steep,
                                     rst_mask backward)
{
    const int32_t half = RSTI_SUBPIXELS / 2;
    const rst_lane_int off_x = ((x - 1) & (RSTI_SUBPIXELS - 1)) + 1 - half;
    const rst_lane_int off_y = ((y - 1) & (RSTI_SUBPIXELS - 1)) + 1 - half;
    const rst_lane_int distance = absolute(off_x) + absolute(off_y);
    const rst_mask inside =
        (distance < half) | ((distance == half) & ((off_y > 0) | (steep & (off_x == half))));
    const rst_lane_int off = rst_lane_int_select(steep, off_y, off_x);
    const rst_mask past = ~inside & (negated_where(backward, off) >= 0);
    return rst_lane_int_select(steep, y, x) - off + negated_where(backward, past & RSTI_SUBPIXELS);
}

// The line takes one pixel in each column (or row, if steep) from its start's diamond up to its
// end's: the one whose centre is within half a pixel of it.
static void diamond_edges(const rsti_primitives *p, edge edges[4])
{
    const rsti_corners *c = &p->at;
    const rst_lane_int zero = {0}, dx = c->x[1] - c->x[0], dy = c->y[1] - c->y[0];
    const rst_mask steep = absolute(dy) > absolute(dx);
    const rst_mask backward = rst_lane_int_select(steep, dy, dx) < 0;
    const rst_lane_int x_step = negated_where(backward ^ steep, dy),
                       y_step = negated_where(backward ^ steep, -dx);
    const rst_lane_int half_x = steep & RSTI_SUBPIXELS / 2, half_y = ~steep & RSTI_SUBPIXELS / 2;
    edges[0] = (edge){x_step, y_step, c->x[0] + half_x, c->y[0] + half_y, zero - 1};
    edges[1] = (edge){-x_step, -y_step, c->x[0] - half_x, c->y[0] - half_y, zero};

    const rst_lane_int forward = backward | 1;
    const rst_lane_int start = next_diamond(c->x[0], c->y[0], steep, backward);
    const rst_lane_int end = next_diamond(c->x[1], c->y[1], steep, backward);
    edges[2] = (edge){~steep & forward, steep & forward, start, start, zero};
    edges[3] = (edge){~steep & -forward, steep & -forward, end, end, zero - 1};
}

typedef struct edge_traits {
    uint32_t cutting, wide; // Lane bits: crosses the tile; has steps beyond 16 bits.
} edge_traits;

// The function is divided by 256 and rounded down, which keeps its sign at every pixel. Its value
// at the origin saturates where no pixel of the tile could bring it back to zero.
RST_INLINE edge_traits store_edge(rsti_edges *out, uint32_t first, edge e, int32_t samples,
                                  bool offset_samples)
{
    const int32_t half = RSTI_SUBPIXELS / 2;
    const rst_lane_int whole_x = (2 * half - e.x) >> RSTI_SUBPIXEL_BITS,
                       whole_y = (2 * half - e.y) >> RSTI_SUBPIXEL_BITS;
    const rst_lane_int part_x = (-e.x & (RSTI_SUBPIXELS - 1)) - half,
                       part_y = (-e.y & (RSTI_SUBPIXELS - 1)) - half;
    const rsti_wide_sum whole = rsti_sum_of_products(e.x_step, whole_x, e.y_step, whole_y);
    const rst_lane_int part = e.x_step * part_x + e.y_step * part_y + e.bias;
    const rst_lane_int saturated = (whole.estimate < 0) ^ (1 << 30);
    const rst_lane_int origin =
        rst_lane_int_select(rst_lane_abs(whole.estimate) < 0x1.cp29f, whole.wrapped, saturated) +
        (part >> RSTI_SUBPIXEL_BITS);

    const rst_lane_int zero = {0};
    const rst_lane_int gain_x = rst_lane_int_max(e.x_step, zero),
                       gain_y = rst_lane_int_max(e.y_step, zero);
    const rst_lane_int loss = e.x_step - gain_x + e.y_step - gain_y;
    const rst_lane_int slack = offset_samples ? ((gain_x + gain_y - loss) >> 1) + 1 : zero;
    // An edge that the whole tile is inside becomes zero, so that its steps do not count as wide.
    const rst_mask cuts = origin - slack + loss * RSTI_TILE_SIZE - loss < 0;
    const rst_lane_int x_step = cuts & e.x_step, y_step = cuts & e.y_step;
    const rst_mask wide = (rst_lane_uint)((x_step + 0x8000) | (y_step + 0x8000)) > 0xFFFF;
    // The high steps, which are what is left after 8 bits, must fit 16-bit halves.
    RSTI_ASSERT(rst_mask_all((absolute(e.x_step) | absolute(e.y_step)) < 1 << 23));
    const rst_lane_uint low = ((rst_lane_uint)x_step & 0xFFFF) | (rst_lane_uint)y_step << 16;
    const rst_lane_uint high =
        ((rst_lane_uint)(x_step >> 8) & 0xFFFF) | (rst_lane_uint)(y_step >> 8) << 16;
    rst_lane_int_store(out->steps + first, (rst_lane_int)low & (~wide | 0xFF00FF));
    rst_lane_int_store(out->high_steps + first, (rst_lane_int)high & wide);
    rst_lane_int_store(out->at_best_corner + first,
                       cuts & (origin + slack + gain_x * (RSTI_BLOCK_WIDTH - 1) +
                               gain_y * (RSTI_BLOCK_HEIGHT - 1)));
    for (int32_t sample = 0; sample < samples; sample++) {
        const rst_point offset = SAMPLE_OFFSETS[sample];
        const rst_lane_int moved =
            (part & (RSTI_SUBPIXELS - 1)) + e.x_step * offset.x + e.y_step * offset.y;
        rst_lane_int_store(out->at_origin[sample] + first,
                           cuts &
                               (offset_samples ? origin + (moved >> RSTI_SUBPIXEL_BITS) : origin));
    }
    return (edge_traits){rst_mask_bits(cuts), rst_mask_bits(wide)};
}

static void store_depth(rsti_chunk *chunk, uint32_t first, rst_lane3 plane, int32_t samples)
{
    rst_lane_store(chunk->depth_x_step + first, plane.x);
    rst_lane_store(chunk->depth_y_step + first, plane.y);
    for (int32_t sample = 0; sample < samples; sample++) {
        const float x = (float)SAMPLE_OFFSETS[sample].x / RSTI_SUBPIXELS,
                    y = (float)SAMPLE_OFFSETS[sample].y / RSTI_SUBPIXELS;
        rst_lane_store(chunk->depth_at_origin[sample] + first,
                       chunk->pipeline->multisampled ? plane.z + (plane.x * x + plane.y * y)
                                                     : plane.z);
    }
}

// An empty box keeps one block, whose pixels the edges or the scissor then reject.
RST_INLINE void store_box(rsti_chunk *chunk, uint32_t first, const rsti_corners *corners,
                          int32_t reach, rsti_box bounds)
{
    const rsti_lane_box box = rsti_pixel_box(corners, reach, bounds);
    const rst_lane_int left =
        rst_lane_int_min(box.left, rst_lane_int_splat(bounds.right)) & -RSTI_BLOCK_WIDTH;
    const rst_lane_int top =
        rst_lane_int_min(box.top, rst_lane_int_splat(bounds.bottom)) & -RSTI_BLOCK_HEIGHT;
    rst_lane_int_store(chunk->first_pixel + first, left | top << 16);
    rst_lane_int_store(chunk->last_pixel + first,
                       rst_lane_int_max(box.right, left) | rst_lane_int_max(box.bottom, top) << 16);
}

RST_INLINE void set_up(rsti_tile *tile, bool triangles, int32_t samples)
{
    rsti_chunk *chunk = &tile->chunk;
    const rsti_pipeline *pipeline = chunk->pipeline;
    const bool offset_samples = samples > 1 && pipeline->multisampled;
    edge_traits all = {0, 0};
    chunk->whole = 0;
    for (uint32_t first = 0; first < chunk->count; first += RST_LANES) {
        const uint32_t left = chunk->count - first;
        rsti_primitives p;
        rsti_primitives_load(&p, tile, pipeline, tile->entries.items + chunk->first_entry + first);
        store_depth(chunk, first, rsti_depth_plane(&p, pipeline), samples);
        rst_lane_int_store(chunk->back_facing + first, p.area < 0);

        edge edges[4];
        if (triangles) {
            triangle_edges(&p, edges);
        } else {
            p.at.x[2] = p.at.x[0], p.at.y[2] = p.at.y[0];
            if (pipeline->shape == RSTI_LINE)
                diamond_edges(&p, edges);
            else if (pipeline->shape == RSTI_WIDE_LINE)
                wide_line_edges(&p, pipeline->line_reach, edges);
            else
                point_edges(&p, rsti_point_reach(pipeline, p.w[0]), edges);
        }
        const int32_t reach = !triangles && pipeline->sized_points
                                  ? rsti_spread_points(&p.at, pipeline, p.w[0])
                                  : pipeline->reach;
        store_box(chunk, first, &p.at, reach, chunk->bounds);
        const int edge_count = triangles ? 3 : 4;
        uint32_t whole = rsti_first_lanes(left);
        RSTI_UNROLL
        for (int k = 0; k < edge_count; k++) {
            const edge_traits traits =
                store_edge(&chunk->edges[k], first, edges[k], samples, offset_samples);
            all.cutting |= traits.cutting & rsti_first_lanes(left);
            all.wide |= traits.wide & rsti_first_lanes(left);
            whole &= ~traits.cutting;
        }
        chunk->whole |= (uint64_t)whole << first;
    }
    chunk->form = all.wide      ? (triangles ? RSTI_THREE_WIDE_EDGES : RSTI_FOUR_WIDE_EDGES)
                  : all.cutting ? (triangles ? RSTI_THREE_EDGES : RSTI_FOUR_EDGES)
                                : RSTI_NO_EDGES;
}

static int32_t clamp(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

void rsti_chunk_setup(rsti_tile *tile)
{
    rsti_chunk *chunk = &tile->chunk;
    RSTI_ASSERT(chunk->count > 0 && chunk->count <= RSTI_CHUNK_SIZE);
    const rsti_box box = tile->box, bounds = chunk->pipeline->bounds;
    chunk->scissored = bounds.left > box.left || bounds.top > box.top || bounds.right < box.right ||
                       bounds.bottom < box.bottom;
    // A tile at the target's edge draws beyond it, where nothing is stored; a query would count it.
    if (chunk->pipeline->key.state.samples_passed)
        chunk->scissored |=
            box.right - box.left < RSTI_TILE_SIZE - 1 || box.bottom - box.top < RSTI_TILE_SIZE - 1;
    chunk->bounds = (rsti_box){clamp(bounds.left, box.left, box.right) - box.left,
                               clamp(bounds.top, box.top, box.bottom) - box.top,
                               clamp(bounds.right, box.left, box.right) - box.left,
                               clamp(bounds.bottom, box.top, box.bottom) - box.top};
    if (chunk->pipeline->shape != RSTI_TRIANGLE)
        set_up(tile, false, tile->samples);
    else if (tile->samples == 1)
        set_up(tile, true, 1);
    else
        set_up(tile, true, RSTI_MAX_SAMPLES);
}
