// Runs a job's pieces: shades their vertices, and keeps the primitives that may cover a sample.
#include "front.h"

// Primitives of one source, by their corners' numbers. The arrays hold whole vectors.
typedef struct assembly {
    const int32_t *corners[3];
    uint32_t count;
    uint32_t source;
} assembly;

typedef struct judged {
    uint32_t visible, to_clip; // Lane bits.
    rst_lane_int words[2], tiles;
} judged;

RST_INLINE judged judge(const rsti_source *source, const assembly *primitives, uint32_t first)
{
    const rsti_pipeline *pipeline = source->pipeline;
    rsti_corners at;
    rst_lane_int numbers[3];
    RSTI_UNROLL
    for (int k = 0; k < 3; k++) {
        numbers[k] = rst_lane_int_load(primitives->corners[k] + first);
        uint32_t offsets[RST_LANES];
        rst_lane_int_store(
            offsets, rsti_pair_dot(numbers[k], rst_lane_int_splat((int32_t)pipeline->vertex_size)));
        rsti_load2(&at.x[k], &at.y[k], source->vertices, offsets, 1);
    }

    judged result = {
        rsti_first_lanes(primitives->count - first),
        0,
        {numbers[0] | numbers[1] << 16, numbers[2] | (int32_t)primitives->source << 16}};
    const rst_lane_int least = rst_lane_int_min(rst_lane_int_min(at.x[0], at.x[1]), at.x[2]);
    const uint32_t unprojected = rst_mask_bits(least == RSTI_UNPROJECTED);
    if (__builtin_expect(unprojected != 0, 0)) {
        rst_lane_int all = rst_lane_int_splat(-1), any = {0};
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

    if (pipeline->key.corner_count == 3) {
        const rst_lane area = rsti_doubled_area(&at), zero = {0};
        const rst_cull cull = pipeline->key.state.cull;
        result.visible &= (cull != RST_CULL_CLOCKWISE ? rsti_bits_less(zero, area) : 0) |
                          (cull != RST_CULL_COUNTER_CLOCKWISE ? rsti_bits_less(area, zero) : 0);
    }
    const rsti_lane_box box = rsti_pixel_box(&at, pipeline->reach, pipeline->bounds);
    result.visible &= ~rst_mask_bits((box.right - box.left) | (box.bottom - box.top));
    // Each edge starts at another corner, and the clipper gives them all the first's flat values.
    if (pipeline->wireframe && pipeline->key.shader.flat_varyings && !source->outline) {
        result.to_clip |= result.visible;
        result.visible = 0;
    }
    const rst_lane_uint columns = (rst_lane_uint)box.left | (rst_lane_uint)box.right << 16;
    const rst_lane_uint rows = (rst_lane_uint)box.top | (rst_lane_uint)box.bottom << 16;
    result.tiles = (rst_lane_int)((rst_lane_pair)columns >> RSTI_TILE_BITS |
                                  (rst_lane_pair)rows >> RSTI_TILE_BITS << 8);
    return result;
}

RST_INLINE void keep(rsti_survivors *survivors, const judged *lanes, uint32_t bits)
{
    const uint32_t count = survivors->count;
    rsti_store_compressed(survivors->words[0] + count, bits, lanes->words[0]);
    rsti_store_compressed(survivors->words[1] + count, bits, lanes->words[1]);
    rsti_store_compressed(survivors->tiles + count, bits, lanes->tiles);
    survivors->count = count + rsti_bits_count(bits);
}

static void cull(rsti_front *front, const assembly *primitives);

static rsti_clip_corner clip_corner(const rsti_front *front, const rsti_source *source,
                                    int32_t number)
{
    const rst_lane4 *vector = &front->vertices.positions[number / RST_LANES];
    const int32_t lane = number % RST_LANES;
    return (rsti_clip_corner){
        {vector->x[lane], vector->y[lane], vector->z[lane], vector->w[lane]},
        (const rsti_screen_vertex *)(source->vertices +
                                     (size_t)number * source->pipeline->vertex_size)};
}

// What is left of the primitive becomes a source of its own, whose vertices need no more clipping.
static __attribute__((noinline)) void clip(rsti_front *front, const assembly *primitives,
                                           uint32_t index)
{
    rsti_survivors *survivors = &front->survivors;
    rsti_source source = survivors->sources[primitives->source];
    const rsti_pipeline *pipeline = source.pipeline;
    rsti_clip_corner corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = clip_corner(front, &source, primitives->corners[k][index]);
    _Alignas(16) uint8_t clipped[RSTI_MAX_CLIPPED * RSTI_MAX_VERTEX_SIZE];
    const int32_t count = (int32_t)rsti_clip(pipeline, front->round->target.pass, corners, clipped);
    if (!count) return;

    // A fan, or for a wireframe each edge with the next vertex, which gives the edge its facing.
    int32_t numbers[3][16] = {{0}};
    const int32_t made = pipeline->wireframe ? count : count > 2 ? count - 2 : 1;
    for (int32_t i = 0; i < made; i++) {
        numbers[0][i] = pipeline->wireframe ? i : 0;
        numbers[1][i] = (i + 1) % count;
        numbers[2][i] = (i + 2) % count;
    }
    source.vertices = clipped;
    source.outline = true;
    const uint32_t kept_before = survivors->count, number = survivors->source_count;
    survivors->sources[number] = source;
    cull(front, &(assembly){{numbers[0], numbers[1], numbers[2]}, (uint32_t)made, number});
    if (survivors->count == kept_before) return;

    const size_t size = (size_t)count * pipeline->vertex_size;
    uint8_t *vertices = rsti_front_take(front, size + RSTI_SHADED_PADDING);
    survivors->sources[survivors->source_count++].vertices = vertices;
    if (vertices) memcpy(vertices, clipped, size);
}

// A large draw is bound by memory while it shades and by arithmetic while it culls, so culling
// fetches what the next piece is likely to use: the indices and the room that follow this one's.
RST_INLINE void prefetch_next_piece(const rsti_front *front, uint32_t primitive)
{
    enum { INDEX_BYTES = 3 * sizeof(uint32_t), VERTEX_BYTES = 24 };
    const uintptr_t indices = front->vertices.next_indices, room = (uintptr_t)front->stretch.next;
    if (!indices) return;
    RSTI_UNROLL
    for (uintptr_t at = 0; at < RST_LANES * INDEX_BYTES; at += RSTI_CACHE_LINE)
        rsti_prefetch(indices + primitive * INDEX_BYTES + at);
    RSTI_UNROLL
    for (uintptr_t at = 0; at < RST_LANES * VERTEX_BYTES; at += RSTI_CACHE_LINE)
        rsti_prefetch(room + primitive * VERTEX_BYTES + at);
}

static void cull(rsti_front *front, const assembly *primitives)
{
    rsti_survivors *survivors = &front->survivors;
    const rsti_source source = survivors->sources[primitives->source];
    for (uint32_t first = 0; first < primitives->count; first += RST_LANES) {
        judged lanes = judge(&source, primitives, first);
        prefetch_next_piece(front, first);
        for (; lanes.to_clip; lanes.to_clip &= lanes.to_clip - 1) {
            const uint32_t lane = (uint32_t)__builtin_ctz(lanes.to_clip), before = (1u << lane) - 1;
            keep(survivors, &lanes, lanes.visible & before);
            lanes.visible &= ~before;
            clip(front, primitives, first + lane);
        }
        keep(survivors, &lanes, lanes.visible);
    }
}

// Uniforms that the pixel stage reads must last until the tiles are drawn.
static void *room_for_uniforms(rsti_front *front, const rst_shader *shader)
{
    return shader->pixel_ignores_uniforms ? front->uniforms
                                          : rsti_front_take(front, shader->uniform_size);
}

static const void *changed_parameters(rsti_front *front, const rsti_draw *draw)
{
    if (!draw->changes.size) return draw->parameters;
    const rst_shader *shader = &draw->pipeline->key.shader;
    void *copy = shader->prepare ? front->parameters : room_for_uniforms(front, shader);
    if (!copy) return NULL;
    memcpy(copy, draw->parameters, rsti_parameter_size(shader));
    return memcpy(copy, draw->changes.data, draw->changes.size);
}

static const void *prepare_uniforms(rsti_front *front, const rsti_draw *draw)
{
    const rst_shader *shader = &draw->pipeline->key.shader;
    const void *parameters = changed_parameters(front, draw);
    if (!shader->prepare) return parameters;
    void *uniforms = room_for_uniforms(front, shader);
    if (uniforms) shader->prepare(parameters, uniforms);
    return uniforms;
}

// Where few primitives survive, giving each its own vertices takes less room than keeping them all.
static void keep_used_vertices(rsti_front *front, uint8_t *vertices, uint32_t first)
{
    rsti_survivors *survivors = &front->survivors;
    const rsti_pipeline *pipeline = survivors->sources[survivors->source_count - 1].pipeline;
    const size_t size = pipeline->vertex_size;
    const uint32_t corner_count = pipeline->key.corner_count;
    uint32_t count = 0;
    for (uint32_t i = first; i < survivors->count; i++) {
        const uint32_t low = (uint32_t)survivors->words[0][i],
                       high = (uint32_t)survivors->words[1][i];
        const uint32_t corners[3] = {low & 0xFFFF, low >> 16, high & 0xFFFF};
        survivors->words[0][i] = (int32_t)(count | (count + (corner_count > 1)) << 16);
        survivors->words[1][i] =
            (int32_t)((count + (corner_count > 2 ? 2 : 0)) | (high & 0xFFFF0000));
        for (uint32_t k = 0; k < corner_count; k++, count++)
            for (size_t at = 0; at < size; at += sizeof(rsti_quad))
                memcpy(survivors->used_vertices + count * size + at,
                       vertices + corners[k] * size + at, sizeof(rsti_quad));
    }
    memcpy(vertices, survivors->used_vertices, count * size);
    rsti_arena_shrink(&front->stretch, vertices, count * size + RSTI_SHADED_PADDING);
}

static void run_piece(rsti_front *front, const rsti_draw *draw, const void *uniforms)
{
    rsti_vertex_stage *stage = &front->vertices;
    rsti_survivors *survivors = &front->survivors;
    const rsti_pipeline *pipeline = draw->pipeline;
    uint8_t *vertices = rsti_front_take(front, (size_t)rsti_vectors_for(stage->vertex_count) *
                                                       RST_LANES * pipeline->vertex_size +
                                                   RSTI_SHADED_PADDING);
    if (!vertices) return;
    rsti_vertices_shade(stage, front->round, draw, uniforms, vertices);
    // The spare lanes' vertices are not needed again.
    rsti_arena_shrink(&front->stretch, vertices,
                      (size_t)stage->vertex_count * pipeline->vertex_size + RSTI_SHADED_PADDING);

    const uint32_t kept_before = survivors->count, number = survivors->source_count++;
    const void *pixel_uniforms = pipeline->key.shader.pixel_ignores_uniforms ? NULL : uniforms;
    survivors->sources[number] = (rsti_source){vertices, pipeline, pixel_uniforms, false};
    cull(front, &(assembly){{stage->corners[0], stage->corners[1], stage->corners[2]},
                            stage->primitive_count,
                            number});
    // Clipped primitives took memory after the vertices.
    if (survivors->source_count > number + 1) return;
    const uint32_t kept = survivors->count - kept_before;
    if (kept == 0) {
        survivors->source_count = number;
        rsti_arena_shrink(&front->stretch, vertices, 0);
    } else if (kept * pipeline->key.corner_count * 3 <= stage->vertex_count * 2) {
        keep_used_vertices(front, vertices, kept_before);
    }
}

// Small draws would otherwise each wait for their records, which the recording thread wrote.
static void prefetch_draw(const rsti_draw *draw)
{
    enum { MOST = 512 };
    const size_t size = rsti_parameter_size(&draw->pipeline->key.shader);
    for (size_t at = 0; at < size && at < MOST; at += RSTI_CACHE_LINE)
        rsti_prefetch((uintptr_t)draw->parameters + at);
    __builtin_prefetch(draw->changes.data);
    __builtin_prefetch(draw->geometry);
}

static void start(void *scratch, const rsti_round *round)
{
    rsti_front *front = scratch;
    front->round = round;
    front->stretch = (rsti_stretch){0};
    front->survivors.count = front->survivors.source_count = 0;
    rsti_vertices_start(&front->vertices);
}

static void run(void *scratch, rsti_bin_job *job)
{
    rsti_front *front = scratch;
    const rsti_draw *draws = front->round->draws, *previous = NULL;
    const void *uniforms = NULL;
    rsti_cursor cursor = job->start;
    front->job = job;
    for (uint32_t i = 0; i < job->piece_count && !job->failed; i++) {
        const rsti_draw *draw = &draws[cursor.draw];
        const rsti_piece piece = rsti_cursor_advance(&cursor, draws);
        if (i + 1 < job->piece_count && &draws[cursor.draw] != draw)
            prefetch_draw(&draws[cursor.draw]);
        // Many draws of one small mesh need its vertices listed only once.
        if (!rsti_piece_is_whole(draw->geometry, piece) || !previous ||
            previous->geometry != draw->geometry)
            rsti_vertices_list(&front->vertices, draw->geometry, piece);
        if (draw != previous) uniforms = prepare_uniforms(front, draw);
        previous = draw;
        if (uniforms) run_piece(front, draw, uniforms);
        if (front->survivors.count >= RSTI_BIN_THRESHOLD ||
            front->survivors.source_count >= RSTI_SOURCE_THRESHOLD)
            rsti_bins_flush(front);
    }
    rsti_bins_flush(front);
}

const rsti_bin_kernel RST_VARIANT(rsti_bin_kernel) = {sizeof(rsti_front), start, run};

#if RST_LANES == 4
extern const rsti_bin_kernel
    RST_VARIANT_NAMES(rsti_bin_kernel); // NOLINT(readability-redundant-declaration)
const rsti_bin_kernel *const rsti_bin_kernels[RST_ISA_COUNT] = {
    RST_VARIANT_ADDRESSES(rsti_bin_kernel)};
#endif
