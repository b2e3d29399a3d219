// Turns the samples of a colour target into pixels: the store shader maps them, if there is one,
// and they are averaged.
#include "raster/pixels.h"
#include "tile.h"

// Quartering first keeps the sum finite. Four equal samples give their own value exactly, unless it
// is subnormal.
RST_INLINE rst_lane mean(rst_lane a, rst_lane b, rst_lane c, rst_lane d)
{
    return (a * 0.25f + b * 0.25f) + (c * 0.25f + d * 0.25f);
}

static void average(rsti_plane plane, bool floats)
{
    for (int32_t i = 0; floats && i < RSTI_TILE_BLOCKS; i++)
        plane[0][i] = (rst_lane_int)mean((rst_lane)plane[0][i], (rst_lane)plane[1][i],
                                         (rst_lane)plane[2][i], (rst_lane)plane[3][i]);
    for (int32_t i = 0; !floats && i < RSTI_TILE_BLOCKS; i++) {
        const rst_lane_int colors[4] = {plane[0][i], plane[1][i], plane[2][i], plane[3][i]};
        plane[0][i] = rsti_average_bytes(colors);
    }
}

// `words` has a stride of `step` from one of the attachment's planes to the next.
RST_INLINE rst_lane4 value_of(const rsti_attachment *attachment, const rst_lane_int *words,
                              size_t step)
{
    if (attachment->holding == RSTI_AS_FOUR_FLOATS)
        return (rst_lane4){(rst_lane)words[0], (rst_lane)words[step], (rst_lane)words[2 * step],
                           (rst_lane)words[3 * step]};
    return attachment->holding == RSTI_AS_ONE_FLOAT ? rsti_color_from_red((rst_lane)words[0])
                                                    : rsti_bytes_unpack(words[0]);
}

static void run_store_shader(const rsti_round *round, rst_store_batch *batch)
{
    const rsti_attachments *all = round->attachments;
    all->store_shader->code[round->isa - RST_ISA_BASELINE]->run(all->store_uniforms, batch);
}

// Inside a primitive a pixel's samples are equal, and one call of the shader serves them all.
static bool samples_differ(const rsti_tile *tile, int32_t block)
{
    const rsti_attachments *all = tile->round->attachments;
    rst_lane_int changes = {0};
    for (int32_t p = all->items[RSTI_FIRST_COLOR].plane; p < all->plane_count; p++) {
        const rst_lane_int first = tile->planes[p][0][block];
        changes |= (first ^ tile->planes[p][1][block]) | (first ^ tile->planes[p][2][block]) |
                   (first ^ tile->planes[p][3][block]);
    }
    return rst_mask_any(changes != 0);
}

// Adds the first `samples` of a block to the batch.
static void take_block(const rsti_tile *tile, int32_t block, int32_t samples,
                       rst_store_batch *batch)
{
    const rsti_attachments *all = tile->round->attachments;
    RSTI_ASSERT(batch->count + samples <= RST_BATCH_VECTORS);
    for (int32_t sample = 0; sample < samples; sample++, batch->count++) {
        for (int32_t target = 0; target < all->pass.color_targets; target++) {
            const rsti_attachment *attachment = &all->items[RSTI_FIRST_COLOR + target];
            batch->values[batch->count][target] =
                value_of(attachment, &tile->planes[attachment->plane][sample][block],
                         sizeof(rsti_plane) / sizeof(rst_lane_int));
        }
    }
}

// `step` is 0 where one result stands for all four samples.
RST_INLINE void put_block(rsti_plane *planes, int32_t block, const rst_store_batch *batch,
                          int32_t first, int32_t step, bool multisampled)
{
    rst_lane results[RSTI_MAX_SAMPLES][4];
    RSTI_UNROLL
    for (int32_t sample = 0; sample < RSTI_MAX_SAMPLES; sample++)
        rst_lane4_store(results[sample], batch->values[first + sample * step][0]);
    RSTI_UNROLL
    for (int c = 0; c < 4; c++)
        planes[c][0][block] = (rst_lane_int)(multisampled ? mean(results[0][c], results[1][c],
                                                                 results[2][c], results[3][c])
                                                          : results[0][c]);
}

static void map_and_average(rsti_tile *tile)
{
    const rsti_attachments *all = tile->round->attachments;
    rsti_plane *planes = tile->planes + all->items[RSTI_FIRST_COLOR].plane;
    const bool multisampled = tile->samples > 1;
    const int32_t rows = tile->box.bottom - tile->box.top + 1;
    const int32_t end = (rows + RSTI_BLOCK_HEIGHT - 1) / RSTI_BLOCK_HEIGHT * RSTI_BLOCK_COLUMNS;
    rst_store_batch *batch = &tile->store_batch;
    for (int32_t block = 0; block < end;) {
        const int32_t first_block = block;
        bool differ[RST_BATCH_VECTORS];
        for (batch->count = 0; block < end && batch->count + tile->samples <= RST_BATCH_VECTORS;
             block++) {
            differ[block - first_block] = multisampled && samples_differ(tile, block);
            take_block(tile, block, differ[block - first_block] ? RSTI_MAX_SAMPLES : 1, batch);
        }
        run_store_shader(tile->round, batch);
        for (int32_t i = first_block, first = 0; i < block; i++) {
            const bool each = differ[i - first_block];
            put_block(planes, i, batch, first, each, multisampled);
            first += each ? RSTI_MAX_SAMPLES : 1;
        }
    }
}

static bool is_mapped(const rsti_round *round, int32_t attachment)
{
    return attachment == RSTI_FIRST_COLOR && round->attachments->store_shader;
}

void rsti_samples_resolve(rsti_tile *tile, int32_t attachment)
{
    const rsti_attachment *item = &tile->round->attachments->items[attachment];
    if (is_mapped(tile->round, attachment))
        map_and_average(tile);
    else if (tile->samples > 1)
        for (int32_t p = 0; p < item->plane_count; p++)
            average(tile->planes[item->plane + p], rsti_holds_floats(item));
}

static void splat_clear(const rsti_attachment *attachment, rst_lane_int words[4])
{
    for (int c = 0; c < 4; c++)
        words[c] = rst_lane_int_splat((int32_t)attachment->clear[c]);
}

void rsti_cleared_resolve(rsti_tile *tile, int32_t attachment, rst_lane_int words[4])
{
    const rsti_attachments *all = tile->round->attachments;
    if (!is_mapped(tile->round, attachment)) {
        splat_clear(&all->items[attachment], words);
        return;
    }
    rst_store_batch *batch = &tile->store_batch;
    // Targets that the pass lacks stay zeros for the rest of the round.
    memset(batch, 0, sizeof *batch);
    batch->count = 1;
    for (int32_t target = 0; target < all->pass.color_targets; target++) {
        splat_clear(&all->items[RSTI_FIRST_COLOR + target], words);
        batch->values[0][target] = value_of(&all->items[RSTI_FIRST_COLOR + target], words, 1);
    }
    run_store_shader(tile->round, batch);
    rst_lane4_store((rst_lane *)words, batch->values[0][0]);
}
