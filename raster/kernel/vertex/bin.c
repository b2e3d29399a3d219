// Sorts a job's surviving primitives by tile, by counting.
#include "binner.h"

static rsti_primitive primitive_at(const rsti_survivors *survivors, uint32_t index)
{
    const int32_t packed[2] = {survivors->packed[0][index], survivors->packed[1][index]};
    rsti_primitive primitive;
    memcpy(&primitive, packed, sizeof primitive);
    return primitive;
}

// A large primitive's corners in tiles, to find the columns that it crosses in each row.
typedef struct outline {
    float x[3], y[3], slopes[3];
    float reach;
} outline;

static outline outline_of(const rsti_survivors *survivors, rsti_primitive primitive)
{
    const rsti_vertex_source *source = &survivors->sources[primitive.source];
    const float unit = 1.0f / (RSTI_TILE_SIZE * RSTI_SUBPIXELS);
    // A pixel more than the primitive's reach absorbs rounding.
    outline shape = {.reach = (float)(source->pipeline->reach + RSTI_SUBPIXELS) * unit};
    for (int k = 0; k < 3; k++) {
        const rsti_screen_vertex *vertex =
            (const rsti_screen_vertex *)(source->vertices + (size_t)primitive.corners[k] *
                                                                source->pipeline->vertex_size);
        shape.x[k] = (float)vertex->x * unit;
        shape.y[k] = (float)vertex->y * unit;
    }
    for (int k = 0; k < 3; k++) {
        const float rise = shape.y[(k + 1) % 3] - shape.y[k];
        shape.slopes[k] = rise != 0 ? (shape.x[(k + 1) % 3] - shape.x[k]) / rise : 0;
    }
    return shape;
}

// An empty row gets `right < left`.
RST_INLINE void narrow_to_rows(const outline *shape, rst_lane_int rows, rst_lane_int *left,
                               rst_lane_int *right)
{
    const rst_lane top = rst_lane_from_int(rows) - shape->reach,
                   bottom = rst_lane_from_int(rows + 1) + shape->reach;
    // Farther than any corner, and still an integer.
    const rst_lane beyond = rst_lane_splat(0x1p20f);
    rst_lane least = beyond, most = -beyond, pulled[3];
    RSTI_UNROLL
    for (int k = 0; k < 3; k++)
        pulled[k] =
            rst_lane_min(rst_lane_max(rst_lane_splat(shape->y[k]), top), bottom) - shape->y[k];
    // Both ends of each edge, pulled along it into the row.
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        const int next = (k + 1) % 3;
        const rst_mask misses =
            ((pulled[k] > 0) & (pulled[next] > 0)) | ((pulled[k] < 0) & (pulled[next] < 0));
        const rst_lane start = shape->x[k] + pulled[k] * shape->slopes[k],
                       end = shape->x[next] + pulled[next] * shape->slopes[k];
        least = rst_lane_select(misses, least, rst_lane_min(rst_lane_min(start, end), least));
        most = rst_lane_select(misses, most, rst_lane_max(rst_lane_max(start, end), most));
    }
    // Truncating rounds down only from zero up.
    *left = rst_lane_int_max(*left, rsti_lane_truncate(least - shape->reach));
    *right = rst_lane_int_min(*right, rsti_lane_truncate(most + shape->reach + 1) - 1);
}

RST_INLINE uint32_t visit(int32_t tile, uint32_t index)
{
    return (uint32_t)tile << 16 | index;
}

static size_t list_large(rsti_survivors *survivors, size_t count, uint32_t index, rsti_box box,
                         int32_t columns)
{
    const rsti_primitive primitive = primitive_at(survivors, index);
    const bool slanted = box.right > box.left && box.bottom > box.top &&
                         survivors->sources[primitive.source].pipeline->shape != RSTI_RECTANGLE;
    const outline shape = slanted ? outline_of(survivors, primitive) : (outline){0};
    for (int32_t top = box.top; top <= box.bottom; top += RST_LANES) {
        const rst_lane_int rows = rst_lane_index() + top;
        rst_lane_int left = rst_lane_int_splat(box.left), right = rst_lane_int_splat(box.right);
        if (slanted) narrow_to_rows(&shape, rows, &left, &right);
        const rst_lane_int lengths = rst_lane_int_max(right - left + 1, rst_lane_int_splat(0));
        const rst_lane_uint firsts = (rst_lane_uint)(rows * columns + left) << 16 | index;
        for (int32_t lane = 0; lane < RST_LANES && top + lane <= box.bottom; lane++) {
            rst_lane_uint run = ((rst_lane_uint)rst_lane_index() << 16) + firsts[lane];
            int32_t done = 0;
            do {
                rst_lane_int_store(survivors->visits + count + done, (rst_lane_int)run);
                run += visit(RST_LANES, 0), done += RST_LANES;
            } while (done < lengths[lane]);
            count += (size_t)lengths[lane];
        }
    }
    return count;
}

// Lists the primitives from `*next` on, as far as there is room, and returns the number of visits.
static size_t list_visits(rsti_survivors *survivors, uint32_t *next, int32_t columns)
{
    uint32_t *visits = survivors->visits;
    const uint32_t end = survivors->count;
    size_t count = 0;
    uint32_t index = *next;
    while (index < end && count < RSTI_MAX_VISITS - 4 * RST_LANES) {
        const rst_lane_uint tiles = (rst_lane_uint)rst_lane_int_load(survivors->tiles + index);
        // Bytes: right - left and bottom - top. Neither is negative, so nothing is borrowed.
        const rst_lane_uint extents = (tiles >> 16) - (tiles & 0xFFFF);
        const rst_lane_int corner = (rst_lane_int)((tiles & 0xFF) | (tiles & 0xFF00) << 8);
        const rst_lane_uint firsts =
            (rst_lane_uint)rsti_pair_dot(corner, rst_lane_int_splat(1 | columns << 16)) << 16 |
            ((rst_lane_uint)rst_lane_index() + index);
        const uint32_t present = rsti_first_lanes(end - index);
        if (!(rst_mask_bits(extents != 0) & present)) {
            rst_lane_int_store(visits + count, (rst_lane_int)firsts);
            count += rsti_bits_count(present);
            index += rsti_bits_count(present);
            continue;
        }

        // Up to two tiles each way need no branches: all four visits are written, and the count
        // steps over those that are wanted, 1 or 2 in the first row and 0, 1 or 2 in the second.
        const uint32_t small =
            (uint32_t)__builtin_ctz(~(present & rst_mask_bits((extents & 0xFEFE) == 0)));
        for (uint32_t lane = 0; lane < small; lane++) {
            const uint32_t first = firsts[lane], wide = extents[lane] & 1,
                           tall = extents[lane] >> 8;
            visits[count] = first;
            visits[count + 1] = first + visit(1, 0);
            count += 1 + wide;
            visits[count] = first + visit(columns, 0);
            visits[count + 1] = first + visit(columns + 1, 0);
            count += tall << wide;
        }
        index += small;
        if (!(present >> small & 1)) continue;
        const uint32_t box = tiles[small];
        count = list_large(survivors, count, index++,
                           (rsti_box){(uint8_t)box, (uint8_t)(box >> 8), (uint8_t)(box >> 16),
                                      (uint8_t)(box >> 24)},
                           columns);
    }
    RSTI_ASSERT(count + RST_LANES <= sizeof survivors->visits / sizeof *visits);
    *next = index;
    return count;
}

static void sort_into_bins(rsti_binner *binner, const rsti_vertex_source *sources, size_t count,
                           uint32_t primitive_count)
{
    const rsti_survivors *survivors = &binner->survivors;
    const uint32_t *visits = survivors->visits;
    if (!count) return;
    const rsti_span span = rsti_index_span(visits, (uint32_t)count);
    const uint32_t first_tile = span.low >> 16, tile_count = (span.high >> 16) - first_tile + 1;
    RSTI_ASSERT(first_tile + tile_count <= (uint32_t)binner->round->tile_count);
    const size_t table_size = (tile_count + 1) * sizeof(uint32_t);
    rsti_bins *bins = rsti_binner_take(binner, sizeof *bins + table_size);
    rsti_primitive *sorted = rsti_binner_take(binner, count * sizeof *sorted);
    if (!bins || !sorted) return;
    const bool large = 4 * count >= 7 * (size_t)primitive_count;
    *bins = (rsti_bins){NULL, sources, sorted, first_tile, tile_count, large};
    rsti_bin_job *job = binner->job;
    *(job->last ? &job->last->next : &job->first) = bins;
    job->last = bins;

    // Each of these is a tile's count, then its start, and at last its end.
    uint32_t *marks = (uint32_t *)memset(bins->starts, 0, table_size) + 1;
    // Neighbours mostly share a tile, and would each wait for the last one's count.
    const size_t quarter = count / 4;
    for (size_t i = 0; i < quarter; i++) {
        RSTI_UNROLL
        for (size_t k = 0; k < 4; k++)
            marks[(visits[i + k * quarter] >> 16) - first_tile]++;
    }
    for (size_t i = 4 * quarter; i < count; i++)
        marks[(visits[i] >> 16) - first_tile]++;
    for (size_t i = 0; i < count; i += RSTI_CACHE_LINE / sizeof *sorted)
        __builtin_prefetch(sorted + i);
    for (uint32_t tile = 0, start = 0; tile < tile_count; tile++) {
        const uint32_t end = start + marks[tile];
        marks[tile] = start;
        start = end;
    }
    for (size_t i = 0; i < count; i++)
        sorted[marks[(visits[i] >> 16) - first_tile]++] =
            primitive_at(survivors, visits[i] & 0xFFFF);
}

void rsti_bins_flush(rsti_binner *binner)
{
    _Static_assert(RSTI_MAX_TILES <= 0x10000 && RSTI_MAX_SURVIVORS <= 0x10000,
                   "a visit holds both");
    rsti_survivors *survivors = &binner->survivors;
    const size_t size = survivors->source_count * sizeof(rsti_vertex_source);
    rsti_vertex_source *sources = survivors->count ? rsti_binner_take(binner, size) : NULL;
    if (sources) memcpy(sources, survivors->sources, size);
    for (uint32_t next = 0; next < survivors->count && !binner->job->failed;) {
        const uint32_t first = next;
        const size_t count = list_visits(survivors, &next, binner->round->tile_columns);
        sort_into_bins(binner, sources, count, next - first);
        if (rsti_should_stop(binner->round->watch)) binner->job->failed = true;
    }
    survivors->count = survivors->source_count = 0;
}
