// Finds what a chunk covers, in two flat loops that seldom mispredict: one lists the blocks that
// each primitive may touch, a vector of blocks at a time; the other tests those blocks' samples.
#include "depth_stencil.h"
#include "farthest.h"

enum {
    // The blocks that are judged at once form a square.
    SQUARE_SIZE = RST_LANES,
    SQUARE_COLUMNS = SQUARE_SIZE / RSTI_BLOCK_WIDTH,
    // Blocks are tested when there are this many. Late draws are shaded sooner, because their
    // depth hides nothing until then.
    BLOCK_THRESHOLD = 256,
    LATE_BLOCK_THRESHOLD = 512 / RST_LANES,
    LATE_FRAGMENT_THRESHOLD = 384 / RST_LANES,
    MAX_BLOCKS = BLOCK_THRESHOLD + RSTI_TILE_BLOCKS,
};

typedef enum test_form {
    NO_TEST,
    OPAQUE_TEST, // Less or equal, writing depth and claims.
    LESS_EQUAL_TEST,
    ANY_TEST, // Any comparison, stencil, scissor, bias and ids.
} test_form;

RST_INLINE int edge_count(rsti_edge_form form)
{
    return form == RSTI_NO_EDGES                                       ? 0
           : form == RSTI_THREE_EDGES || form == RSTI_THREE_WIDE_EDGES ? 3
                                                                       : 4;
}

// `pixels` holds pairs of x and y.
RST_INLINE rst_lane_int edge_rise(const rsti_edges *edges, size_t number, rst_lane_int pixels,
                                  rsti_edge_form form)
{
    const rst_lane_int low = rsti_pair_dot(pixels, rst_lane_int_splat(edges->steps[number]));
    if (form < RSTI_THREE_WIDE_EDGES) return low;
    return low + rsti_pair_dot(pixels << 8, rst_lane_int_splat(edges->high_steps[number]));
}

// Negative where either half of `a` exceeds that of `b`.
RST_INLINE rst_lane_int exceeds(rst_lane_int a, rst_lane_int b)
{
    const rst_lane_uint room = (rst_lane_uint)((rst_lane_pair)b - (rst_lane_pair)a);
    return (rst_lane_int)(room | room << 16);
}

// Lists blocks from primitive `*next` on, until there are at least `enough` or `end` is reached.
// Given `farthest`, it leaves out hidden ones.
RST_INLINE uint32_t list_blocks_as(const rsti_tile *tile, uint32_t *next, uint32_t end,
                                   uint32_t enough, uint32_t *restrict blocks, rsti_edge_form form,
                                   const rsti_farthest *farthest)
{
    const rst_lane_int lane = rst_lane_index();
    const rst_lane_int columns = (farthest ? lane / 4 : lane % SQUARE_COLUMNS) * RSTI_BLOCK_WIDTH;
    const rst_lane_int rows = (farthest ? lane % 4 : lane / SQUARE_COLUMNS) * RSTI_BLOCK_HEIGHT;
    const rsti_chunk *chunk = &tile->chunk;
    const rsti_entry *next_chunk = tile->entries.items + chunk->first_entry + RSTI_CHUNK_SIZE;
    const uint32_t first_entry = chunk->first_entry;
    uint32_t count = 0, number = *next;
    for (; number < end && count < enough; number++) {
        // Spread over this loop, the next chunk's cache misses cost nothing.
        RSTI_UNROLL
        for (int k = 0; k < 3; k++)
            __builtin_prefetch(next_chunk[number].corners[k]);
        const int32_t first = chunk->first_pixel[number], last = chunk->last_pixel[number];
        const int32_t left = first & 0xFF, right = last & 0xFF, bottom = last >> 16;
        int32_t x = left, y = first >> 16;
        do {
            const rst_lane_int pixels = (columns | rows << 16) + (x | y << 16);
            rst_lane_int outside = exceeds(pixels, rst_lane_int_splat(last));
            RSTI_UNROLL
            for (int k = 0; k < edge_count(form); k++)
                outside |= edge_rise(&chunk->edges[k], number, pixels, form) +
                           chunk->edges[k].at_best_corner[number];
            uint32_t touched = rst_mask_bits(outside) ^ RST_ALL_LANES;
            if (farthest) touched &= ~rsti_hidden_blocks(farthest, chunk, number, x, y);
            rsti_store_compressed(
                blocks + count, touched,
                RSTI_BLOCK_OFFSET(columns, rows) +
                    (RSTI_BLOCK_OFFSET(x, y) | (int32_t)(first_entry + number) << 16));
            count += rsti_bits_count(touched);

            // One loop with no inner branch walks the squares in rows.
            const int32_t wraps = -(x + SQUARE_SIZE > right);
            x = (wraps & left) | (~wraps & (x + SQUARE_SIZE));
            y += wraps & SQUARE_SIZE;
        } while (y <= bottom);
    }
    *next = number;
    return count;
}

static uint32_t list_blocks(const rsti_tile *tile, uint32_t *next, uint32_t end, uint32_t enough,
                            uint32_t *blocks, const rsti_farthest *farthest)
{
    if (farthest)
        return list_blocks_as(tile, next, end, enough, blocks, RSTI_THREE_EDGES, farthest);
    switch (tile->chunk.form) {
    case RSTI_NO_EDGES: return list_blocks_as(tile, next, end, enough, blocks, RSTI_NO_EDGES, NULL);
    case RSTI_THREE_EDGES:
        return list_blocks_as(tile, next, end, enough, blocks, RSTI_THREE_EDGES, NULL);
    case RSTI_FOUR_EDGES:
        return list_blocks_as(tile, next, end, enough, blocks, RSTI_FOUR_EDGES, NULL);
    case RSTI_THREE_WIDE_EDGES:
        return list_blocks_as(tile, next, end, enough, blocks, RSTI_THREE_WIDE_EDGES, NULL);
    default: return list_blocks_as(tile, next, end, enough, blocks, RSTI_FOUR_WIDE_EDGES, NULL);
    }
}

RST_INLINE uint32_t test_anything(rsti_tile *tile, size_t number, uint32_t tag, int32_t sample,
                                  uint32_t lanes, rst_lane depth)
{
    const rsti_pipeline *pipeline = tile->chunk.pipeline;
    if (pipeline->clamps_depth) depth = rsti_depth_clamp(depth, pipeline);
    if (!pipeline->late) return rsti_test_and_write(tile, number, tag, sample, lanes, depth);
    const uint32_t comparison = pipeline->early_comparison;
    if (comparison == RSTI_ALWAYS) return lanes;
    return lanes & rsti_depth_passing(comparison, depth,
                                      (rst_lane)*rsti_block(tile->planes[RSTI_DEPTH][sample], tag));
}

// The blocks follow the end of the fragments, and get their lanes there.
RST_INLINE void test_blocks_as(rsti_tile *tile, uint32_t count, rsti_edge_form form, test_form test,
                               int32_t samples)
{
    const rsti_chunk *chunk = &tile->chunk;
    const rsti_pipeline *pipeline = chunk->pipeline;
    const bool writes_depth = test == OPAQUE_TEST || pipeline->writes_depth_early;
    const bool claims = test == OPAQUE_TEST || pipeline->claims;
    const int32_t first_order = tile->entries.first_order;
    const size_t first_entry = chunk->first_entry;
    const rst_lane_int first_pixel =
        rst_lane_int_splat(chunk->bounds.left | chunk->bounds.top << 16);
    const rst_lane_int last_pixel =
        rst_lane_int_splat(chunk->bounds.right | chunk->bounds.bottom << 16);
    rsti_fragments *fragments = &tile->fragments;

    for (size_t i = fragments->count, end = i + count; i < end; i++) {
        const uint32_t tag = fragments->tags[i];
        const size_t entry = rsti_tag_entry(tag), number = entry - first_entry;
        const rsti_block_position *position = rsti_position_of(tile, tag);
        const rst_lane_int pixels = (rsti_lane_x() | rsti_lane_y() << 16) + position->pair;
        rst_lane_int rises[4] = {{0}};
        RSTI_UNROLL
        for (int k = 0; k < edge_count(form); k++)
            rises[k] = edge_rise(&chunk->edges[k], number, pixels, form);
        const rst_lane depth_rise = rsti_depth_rise(chunk, number, position);

        RSTI_UNROLL
        for (int32_t sample = 0; sample < samples; sample++) {
            rst_lane_int outside = {0};
            if (test == ANY_TEST)
                outside = exceeds(first_pixel, pixels) | exceeds(pixels, last_pixel);
            RSTI_UNROLL
            for (int k = 0; k < edge_count(form); k++)
                outside |= rises[k] + chunk->edges[k].at_origin[sample][number];
            const rst_lane depth = depth_rise + chunk->depth_at_origin[sample][number];

            rsti_choice chosen;
            uint32_t passed;
            if (test == OPAQUE_TEST || test == LESS_EQUAL_TEST) {
                rst_lane_int *stored = rsti_block(tile->planes[RSTI_DEPTH][sample], tag);
                chosen = rsti_choose_less_equal(outside, depth, (rst_lane)*stored);
                passed = rsti_choice_bits(chosen);
                if (writes_depth) *stored = rsti_chosen_or(chosen, (rst_lane_int)depth, *stored);
            } else {
                passed = rst_mask_bits(outside) ^ RST_ALL_LANES;
                if (test == ANY_TEST)
                    passed = test_anything(tile, number, tag, sample, passed, depth);
                chosen = rsti_choose_bits(passed);
            }
            if (claims)
                rsti_store_chosen(rsti_block(tile->claims[sample], tag), chosen,
                                  rst_lane_int_splat(first_order + (int32_t)entry));
            if (samples > 1)
                *rsti_sample_lanes(fragments, i, sample) = (uint16_t)passed;
            else
                fragments->lanes[i] = passed;
        }
    }
    fragments->may_be_hidden |= claims;
}

RST_INLINE void test_blocks_by_edges(rsti_tile *tile, uint32_t count, test_form test,
                                     int32_t samples)
{
    switch (tile->chunk.form) {
    case RSTI_NO_EDGES: test_blocks_as(tile, count, RSTI_NO_EDGES, test, samples); break;
    case RSTI_THREE_EDGES: test_blocks_as(tile, count, RSTI_THREE_EDGES, test, samples); break;
    case RSTI_FOUR_EDGES: test_blocks_as(tile, count, RSTI_FOUR_EDGES, test, samples); break;
    case RSTI_THREE_WIDE_EDGES:
        test_blocks_as(tile, count, RSTI_THREE_WIDE_EDGES, test, samples);
        break;
    default: test_blocks_as(tile, count, RSTI_FOUR_WIDE_EDGES, test, samples); break;
    }
}

static test_form choose_test(const rsti_chunk *chunk)
{
    const rsti_pipeline *pipeline = chunk->pipeline;
    if (chunk->scissored || pipeline->clamps_depth) return ANY_TEST;
    if (!pipeline->late && (pipeline->uses_stencil || pipeline->writes_id)) return ANY_TEST;
    if (pipeline->early_comparison == (RSTI_LESS | RSTI_EQUAL))
        return pipeline->writes_depth_early && pipeline->claims ? OPAQUE_TEST : LESS_EQUAL_TEST;
    return pipeline->early_comparison == RSTI_ALWAYS && !pipeline->writes_depth_early ? NO_TEST
                                                                                      : ANY_TEST;
}

static __attribute__((noinline)) void test_blocks_slowly(rsti_tile *tile, uint32_t count,
                                                         test_form test)
{
    const rsti_edge_form form = tile->chunk.form;
    if (test == NO_TEST)
        test_blocks_as(tile, count, form, NO_TEST, RSTI_MAX_SAMPLES);
    else if (form == RSTI_THREE_EDGES && tile->samples == 1)
        test_blocks_as(tile, count, RSTI_THREE_EDGES, ANY_TEST, 1);
    else if (form == RSTI_NO_EDGES && tile->samples == 1)
        test_blocks_as(tile, count, RSTI_NO_EDGES, ANY_TEST, 1);
    else
        test_blocks_as(tile, count, form, ANY_TEST, tile->samples);
}

static __attribute__((noinline)) void test_blocks(rsti_tile *tile, uint32_t count, test_form test)
{
    const bool multisampled = tile->samples > 1;
    if (test == OPAQUE_TEST && multisampled)
        test_blocks_by_edges(tile, count, OPAQUE_TEST, RSTI_MAX_SAMPLES);
    else if (test == OPAQUE_TEST)
        test_blocks_by_edges(tile, count, OPAQUE_TEST, 1);
    else if (test == LESS_EQUAL_TEST && multisampled)
        test_blocks_by_edges(tile, count, LESS_EQUAL_TEST, RSTI_MAX_SAMPLES);
    else if (test == LESS_EQUAL_TEST)
        test_blocks_by_edges(tile, count, LESS_EQUAL_TEST, 1);
    else if (test == NO_TEST && !multisampled)
        test_blocks_by_edges(tile, count, NO_TEST, 1);
    else
        test_blocks_slowly(tile, count, test);
}

// A primitive that covers the tile needs no list of blocks, and its depth's terms are shared along
// rows and columns. Does what list_blocks and test_blocks would for less or equal.
RST_INLINE uint32_t test_whole_as(rsti_tile *tile, uint32_t number, int32_t samples, bool shades)
{
    const rsti_chunk *chunk = &tile->chunk;
    const bool writes_depth = chunk->pipeline->writes_depth_early, claims = chunk->pipeline->claims;
    const uint32_t entry = chunk->first_entry + number;
    const rst_lane_int order = rst_lane_int_splat(tile->entries.first_order + (int32_t)entry);
    const int32_t right = chunk->bounds.right, bottom = chunk->bounds.bottom;
    rst_lane across[RSTI_BLOCK_COLUMNS];
    for (int32_t k = 0; k < RSTI_BLOCK_COLUMNS; k++)
        across[k] =
            rst_lane_from_int(rsti_lane_x() + k * RSTI_BLOCK_WIDTH) * chunk->depth_x_step[number];
    float origins[RSTI_MAX_SAMPLES];
    for (int32_t sample = 0; sample < samples; sample++)
        origins[sample] = chunk->depth_at_origin[sample][number];

    rsti_fragments *fragments = &tile->fragments;
    size_t i = fragments->count;
    for (int32_t y = 0; y <= bottom; y += RSTI_BLOCK_HEIGHT) {
        const rst_lane down = rst_lane_from_int(rsti_lane_y() + y) * chunk->depth_y_step[number];
        for (int32_t k = 0; k <= right / RSTI_BLOCK_WIDTH; k++, i++) {
            const uint32_t offset = (uint32_t)RSTI_BLOCK_OFFSET(k * RSTI_BLOCK_WIDTH, y);
            if (shades) fragments->tags[i] = offset | entry << 16;
            RSTI_UNROLL
            for (int32_t sample = 0; sample < samples; sample++) {
                const rst_lane depth = (across[k] + down) + origins[sample];
                rst_lane_int *stored = rsti_block(tile->planes[RSTI_DEPTH][sample], offset);
                const rsti_choice chosen =
                    rsti_choose_less_equal((rst_lane_int){0}, depth, (rst_lane)*stored);
                if (writes_depth) *stored = rsti_chosen_or(chosen, (rst_lane_int)depth, *stored);
                if (!shades) continue;
                if (claims)
                    rsti_store_chosen(rsti_block(tile->claims[sample], offset), chosen, order);
                if (samples > 1)
                    *rsti_sample_lanes(fragments, i, sample) = (uint16_t)rsti_choice_bits(chosen);
                else
                    fragments->lanes[i] = rsti_choice_bits(chosen);
            }
        }
    }
    fragments->may_be_hidden |= claims;
    return (uint32_t)i - fragments->count;
}

static __attribute__((noinline)) uint32_t test_whole(rsti_tile *tile, uint32_t number)
{
    const rsti_pipeline *pipeline = tile->chunk.pipeline;
    if (tile->samples > 1)
        return pipeline->shades ? test_whole_as(tile, number, RSTI_MAX_SAMPLES, true)
                                : test_whole_as(tile, number, RSTI_MAX_SAMPLES, false);
    return pipeline->shades ? test_whole_as(tile, number, 1, true)
                            : test_whole_as(tile, number, 1, false);
}

// Layers that fill a tile, with nothing to test or claim, keep every lane of every block.
static void keep_blocks(rsti_fragments *fragments, uint32_t count)
{
    for (uint32_t i = 0; i < count; i += RST_LANES)
        rst_lane_int_store(fragments->lanes + fragments->count + i,
                           rst_lane_int_splat(RST_ALL_LANES));
    fragments->count += count;
}

void rsti_fragments_count_passed(rsti_tile *tile, uint32_t first, uint32_t count)
{
    rsti_fragments *fragments = &tile->fragments;
    const rsti_pipeline *pipeline = tile->chunk.pipeline;
    const bool by_samples = tile->samples > 1 || pipeline->late;
    uint64_t passed = 0;
    for (uint32_t i = first; !by_samples && i < first + count; i++)
        passed += rsti_bits_count(fragments->lanes[i]);
    for (int32_t sample = 0; by_samples && sample < tile->samples; sample++)
        for (uint32_t i = first; i < first + count; i++)
            passed += rsti_bits_count(*rsti_sample_lanes(fragments, i, sample));
    // The caller's counter is a plain integer, which C11's atomics cannot address.
    if (passed) __atomic_fetch_add(pipeline->key.state.samples_passed, passed, __ATOMIC_RELAXED);
}

// Cut-outs come from near to far and only lower the depth, so the later ones are mostly hidden by
// what the chunk starts with.
static bool is_worth_sifting(const rsti_tile *tile, test_form test)
{
    enum { FEWEST_BEFORE = 32, FEWEST = 12 };
    const rsti_chunk *chunk = &tile->chunk;
    return tile->entries.reordered && chunk->first_entry >= FEWEST_BEFORE &&
           chunk->count >= FEWEST && test == LESS_EQUAL_TEST && chunk->form == RSTI_THREE_EDGES &&
           tile->samples == 1 && !chunk->pipeline->general_path;
}

void rsti_chunk_cover(rsti_tile *tile)
{
    const rsti_chunk *chunk = &tile->chunk;
    const rsti_pipeline *pipeline = chunk->pipeline;
    const bool late = pipeline->late;
    const test_form test = choose_test(chunk);
    const bool counts = pipeline->key.state.samples_passed && !late;
    // A tile's first primitive has nothing to hide.
    const bool claims = pipeline->claims && (chunk->first_entry || chunk->count > 1);
    const bool all_pass = chunk->form == RSTI_NO_EDGES && test == NO_TEST && tile->samples == 1 &&
                          pipeline->shades && !claims && !counts;
    rsti_fragments *fragments = &tile->fragments;
    const bool takes_whole =
        (test == OPAQUE_TEST || test == LESS_EQUAL_TEST) && !counts && !pipeline->general_path;
    rsti_farthest farthest;
    const bool sifts = is_worth_sifting(tile, test);
    if (sifts) rsti_farthest_find(&farthest, tile);
    for (uint32_t next = 0; next < chunk->count;) {
        if (fragments->count + MAX_BLOCKS > RSTI_MAX_FRAGMENTS) rsti_fragments_shade(tile);
        const uint64_t whole = takes_whole ? chunk->whole >> next : 0;
        const uint32_t end = whole ? next + (uint32_t)__builtin_ctzll(whole) : chunk->count;
        const uint32_t count =
            whole & 1 ? test_whole(tile, next++)
                      : list_blocks(tile, &next, end, late ? LATE_BLOCK_THRESHOLD : BLOCK_THRESHOLD,
                                    fragments->tags + fragments->count, sifts ? &farthest : NULL);
        RSTI_ASSERT(count <= MAX_BLOCKS && fragments->count + count <= RSTI_MAX_FRAGMENTS);
        if (all_pass) {
            keep_blocks(fragments, count);
        } else {
            if (!(whole & 1)) test_blocks(tile, count, test);
            if (counts) rsti_fragments_count_passed(tile, fragments->count, count);
            if (pipeline->shades)
                rsti_fragments_compact(tile, fragments->count, fragments->count + count);
        }
        // The late test needs the chunk, so its fragments cannot outlast it.
        if (late && (next == chunk->count || fragments->count >= LATE_FRAGMENT_THRESHOLD))
            rsti_fragments_shade(tile);
    }
}
