// Samples a texture that lies square to the screen, as in layers, backgrounds and user interfaces.
//
// There u depends only on x, and v only on y, so a tile needs addresses for 64 columns and 64 rows
// instead of 4,096 pixels. At a texel to a pixel, texels are then loaded in runs of four. If they
// are larger, each row of texels is filtered across once, into a table that the rows of pixels
// share. If they are smaller, each block is filtered while the texels of a later one are fetched.
// The arithmetic is that of filter.c, and gives the same bits.
#include "raster/kernel/texture/sample.h"
#include "varying.h"

#include <stdlib.h>

enum {
    AXIS_VECTORS = RSTI_TILE_SIZE / RST_LANES,
    // With fewer pixels than this, finding the axes costs more than it saves.
    FEWEST_PIXELS = 512,
};

typedef struct axes {
    rsti_places found; // Along the top row of the box, then down its left column.
    rsti_box box;      // In blocks.
    int32_t block_count;
    int32_t skipped; // Levels past the finest allowed.
    int32_t strip_words;
} axes;

// A pixel's top left texel is at the sum of these two.
static uint32_t column_offset(const axes *a, int32_t x)
{
    return a->found.offsets[x];
}

static uint32_t row_offset(const axes *a, int32_t y)
{
    return a->found.offsets[RSTI_TILE_SIZE + y] - a->found.offsets[0];
}

static bool is_zero(rsti_column column, int32_t row)
{
    return rsti_cell(column, row)[0] == 0;
}

static bool is_upright(const rsti_tile *tile, int32_t first_varying)
{
    const rsti_column column = rsti_column_of(tile, 0, true);
    const int32_t u = RSTI_VARYING_ROWS + 3 * first_varying, v = u + 3;
    return is_zero(column, u + 2) && is_zero(column, v + 1) && is_zero(column, RSTI_Q_X) &&
           is_zero(column, RSTI_Q_Y) && tile->batch.pipeline->shape == RSTI_TRIANGLE;
}

// False if the pixels may differ in their levels, or need more than a tap in each.
static bool find_levels(const rsti_tile *tile, const rst_bound_texture *texture,
                        int32_t first_varying, rsti_level_pair *levels)
{
    *levels = (rsti_level_pair){0};
    if (!texture->needs_level) return true;
    const rst_sampler *sampler = &texture->sampler;
    const rsti_column column = rsti_column_of(tile, 0, true);
    const rst_lane2 u = rsti_varying_at(column, first_varying).gradient,
                    v = rsti_varying_at(column, first_varying + 1).gradient;
    const rst_lane across = rsti_squared_texels(texture, (rst_lane2){u.x, v.x}),
                   down = rsti_squared_texels(texture, (rst_lane2){u.y, v.y});
    // Far greater gradients could overflow on the way to a pixel's derivatives.
    if (sampler->min_filter != sampler->mag_filter || sampler->anisotropy > 1 ||
        !(across[0] + down[0] < 1e30f))
        return false;
    *levels = rsti_choose_level(texture, rst_lane_max(across, down)[0]);
    return true;
}

// The blocks that the primitive has left to shade.
static rsti_box box_of_fragments(const rsti_tile *tile)
{
    const uint32_t *words = tile->fragments.tags;
    const uint32_t first = tile->batch.first_fragment, end = tile->batch.last_fragment;
    if (end - first == RSTI_TILE_BLOCKS)
        return (rsti_box){0, 0, RSTI_BLOCK_COLUMNS - 1, RSTI_BLOCK_ROWS - 1};
    const rst_lane_int any = rst_lane_int_splat((int32_t)words[first]);
    rst_lane_int left = rst_lane_int_splat(INT32_MAX), top = left, right = {0}, bottom = {0};
    for (uint32_t i = first; i < end; i += RST_LANES) {
        const rst_lane_int word = rst_lane_int_select(rst_lane_index() < (int32_t)(end - i),
                                                      rst_lane_int_load(words + i), any);
        const rst_lane_uint block = ((rst_lane_uint)word & 0xFFFF) / (uint32_t)sizeof(rst_lane_int);
        const rst_lane_int x = (rst_lane_int)(block % RSTI_BLOCK_COLUMNS),
                           y = (rst_lane_int)(block / RSTI_BLOCK_COLUMNS);
        left = rst_lane_int_min(left, x), right = rst_lane_int_max(right, x);
        top = rst_lane_int_min(top, y), bottom = rst_lane_int_max(bottom, y);
    }
    return (rsti_box){rsti_least_lane(left), rsti_least_lane(top), rsti_greatest_lane(right),
                      rsti_greatest_lane(bottom)};
}

// Pixels beyond the box repeat its edge, so that they have no say in whether all are centred.
static void locate_axes(rsti_tile *tile, const rsti_upright *upright, axes *a)
{
    const rsti_column column = rsti_column_of(tile, 0, true);
    const rsti_varying u = rsti_varying_at(column, upright->first_varying),
                       v = rsti_varying_at(column, upright->first_varying + 1);
    const rst_lane2 corner = rsti_cell_pair(column, RSTI_CORNER_X);
    const float left = (float)(a->box.left * RSTI_BLOCK_WIDTH),
                right = (float)((a->box.right + 1) * RSTI_BLOCK_WIDTH - 1);
    const float top = (float)(a->box.top * RSTI_BLOCK_HEIGHT),
                bottom = (float)((a->box.bottom + 1) * RSTI_BLOCK_HEIGHT - 1);
    const rst_lane2 origin = {left - corner.x, top - corner.y};
    rst_lane2 uv[2 * AXIS_VECTORS];
    for (int32_t i = 0; i < AXIS_VECTORS; i++) {
        const rst_lane pixels = rst_lane_from_int(rst_lane_index() + i * RST_LANES);
        const rst_lane2 offset = {rst_lane_clamp(pixels, left, right) - corner.x,
                                  rst_lane_clamp(pixels, top, bottom) - corner.y};
        uv[i] = (rst_lane2){rsti_value_of(u, offset), rsti_value_of(v, origin)};
        uv[AXIS_VECTORS + i] = (rst_lane2){rsti_value_of(u, origin), rsti_value_of(v, offset)};
    }
    if (rsti_may_overshoot(tile, upright->first_varying, 2)) {
        const rst_lane2 across = rsti_range_at(column, upright->first_varying),
                        down = rsti_range_at(column, upright->first_varying + 1);
        for (int32_t i = 0; i < 2 * AXIS_VECTORS; i++)
            uv[i] = (rst_lane2){rsti_confine(uv[i].x, across), rsti_confine(uv[i].y, down)};
    }
    rsti_locate(&(rsti_lookup){upright->texture, 2 * AXIS_VECTORS, uv, .skipped = a->skipped},
                &a->found);
    const int32_t level = upright->texture->finest + a->skipped;
    a->strip_words = (upright->texture->texels->column_steps[level] + 1) * RSTI_STRIP_WIDTH;
}

// Four words, in each row of a block.
RST_INLINE rst_lane_int repeated_across(const void *words)
{
#define SAME(k) rsti_quad_load(words)
    return RSTI_JOIN(SAME, 0, 1);
#undef SAME
}

// A word for each row of a block.
RST_INLINE rst_lane_int repeated_down(const uint32_t *words)
{
#define ROW(k) ((rsti_quad){0} + (int32_t)words[k])
    return RSTI_JOIN(ROW, 0, 1);
#undef ROW
}

RST_INLINE size_t block_number(const rsti_tile *tile, int32_t vector)
{
    const uint32_t *words = tile->fragments.tags + tile->batch.first_fragment;
    return rsti_tag_offset(words[vector]) / sizeof(rst_lane_int);
}

// ---- Runs -------------------------------------------------------------------------------------

// Four neighbouring texels lie in one strip, or end one strip and start the next.
static bool find_runs(struct rsti_upright_runs *runs, const axes *a)
{
    if (!a->found.centred) return false;
    for (int32_t block = a->box.left; block <= a->box.right; block++) {
        const uint32_t *columns = a->found.offsets + block * RSTI_BLOCK_WIDTH;
        const rst_lane_int starts = repeated_across(columns) - rsti_lane_x();
        const int32_t first = starts[0], second = starts[3];
        if (second < first || !rst_mask_all((starts == first) | (starts == second))) return false;
        // A strip ends with a copy of the next one's first column.
        const bool copied =
            starts[2] == first && second == first + a->strip_words - RSTI_STRIP_WIDTH;
        runs->starts[block][0] = (uint32_t)first;
        runs->starts[block][1] = (uint32_t)(copied ? first : second);
        runs->from_first[block] = starts == first;
    }
    runs->words = (const uint32_t *)a->found.texels;
    for (int32_t y = 0; y < RSTI_TILE_SIZE; y++)
        runs->rows[y] = row_offset(a, y);
    return true;
}

RST_INLINE rst_lane_int load_runs(const uint32_t *words, uint32_t start, const uint32_t *rows)
{
#define RUN(k) rsti_quad_load(words + (start + rows[k]))
    return RSTI_JOIN(RUN, 0, 1);
#undef RUN
}

RST_INLINE void read_runs(const rsti_tile *tile, rst_lane_color *restrict colors, bool srgb)
{
    const struct rsti_upright_runs *runs = &tile->upright.runs;
    for (int32_t i = 0, count = tile->batch.shader.count; i < count; i++) {
        const size_t block = block_number(tile, i), column = block % RSTI_BLOCK_COLUMNS;
        const uint32_t *rows = runs->rows + block / RSTI_BLOCK_COLUMNS * RSTI_BLOCK_HEIGHT;
        const uint32_t first = runs->starts[column][0], second = runs->starts[column][1];
        rst_lane_int texels = load_runs(runs->words, first, rows);
        if (second != first)
            texels = rst_lane_int_select(runs->from_first[column], texels,
                                         load_runs(runs->words, second, rows));
        colors[i] = rsti_widen_texel(texels, srgb);
    }
}

// ---- The table --------------------------------------------------------------------------------

// Lists the rows of texels, so that each row of pixels finds its two next to one another. Returns
// their number, or 0 if neighbouring rows share too few, as when the texture is minified.
static int32_t list_rows(struct rsti_upright_table *table, const axes *a, uint32_t *rows)
{
    const uint32_t *weights = (const uint32_t *)(a->found.weights + AXIS_VECTORS);
    uint32_t upper = row_offset(a, 0);
    rows[0] = upper;
    int32_t place = 0;
    for (int32_t block = a->box.top; block <= a->box.bottom; block++) {
        uint32_t places[RSTI_BLOCK_HEIGHT];
        RSTI_UNROLL
        for (int32_t k = 0; k < RSTI_BLOCK_HEIGHT; k++) {
            const uint32_t row = row_offset(a, block * RSTI_BLOCK_HEIGHT + k);
            rows[place + 1] = upper + RSTI_STRIP_PITCH;
            place += (row != upper) + (row != upper && row != upper + RSTI_STRIP_PITCH);
            if (place + 2 > RSTI_UPRIGHT_ROWS) return 0;
            rows[place] = upper = row;
            places[k] = (uint32_t)place * RSTI_BLOCK_WIDTH;
        }
        if (places[RSTI_BLOCK_HEIGHT - 1] - places[0] >= RST_LANES) return 0;
        table->starts[block] = (int32_t)places[0];
        table->picks[block] = repeated_down(places) - table->starts[block] + rsti_lane_x();
        table->weights[block] =
            rsti_pair_spread_byte(repeated_down(weights + block * RSTI_BLOCK_HEIGHT), 1) << 8;
    }
    do
        rows[++place] = upper + RSTI_STRIP_PITCH;
    while ((place + 1) % RSTI_BLOCK_HEIGHT);
    return place + 1;
}

static bool fill_table(struct rsti_upright_table *table, const axes *a, bool srgb)
{
    uint32_t rows[RSTI_UPRIGHT_ROWS];
    const int32_t row_count = list_rows(table, a, rows);
    // Most of the box may be hidden.
    const int32_t vectors = (a->box.right - a->box.left + 1) * row_count / RSTI_BLOCK_HEIGHT;
    if (!row_count || vectors > 2 * a->block_count) return false;
    table->pitch = row_count * RSTI_BLOCK_WIDTH;
    const uint32_t *words = (const uint32_t *)a->found.texels;
    for (int32_t block = a->box.left; block <= a->box.right; block++) {
        const int32_t x = block * RSTI_BLOCK_WIDTH, start = block * table->pitch;
        const rst_lane_int columns = repeated_across(a->found.offsets + x);
        const rst_lane_pair across =
            rsti_pair_spread_byte(repeated_across((const int32_t *)a->found.weights + x), 0);
        _Alignas(64) uint32_t offsets[RSTI_UPRIGHT_ROWS * RSTI_BLOCK_WIDTH];
        for (int32_t i = 0; i < row_count; i += RSTI_BLOCK_HEIGHT)
            rst_lane_int_store(offsets + i * RSTI_BLOCK_WIDTH, columns + repeated_down(rows + i));
        for (int32_t row = 0; row < row_count; row += RSTI_BLOCK_HEIGHT) {
            const int32_t i = row * RSTI_BLOCK_WIDTH;
            rst_lane_int left, right;
            rsti_load2(&left, &right, words, offsets + i, sizeof *words);
            const rst_lane_color color = rsti_lerp_texels(left, right, across, srgb);
            rst_lane_int_store(table->halves[0] + start + i, (rst_lane_int)color.red_blue);
            rst_lane_int_store(table->halves[1] + start + i, (rst_lane_int)color.green_alpha);
        }
    }
    return true;
}

RST_INLINE rst_lane_pair pick_rows(const int32_t *words, rst_lane_int picks)
{
    return RSTI_BLOCK_HEIGHT == 1 ? (rst_lane_pair)rst_lane_int_load(words)
                                  : (rst_lane_pair)rsti_lane_pick((const float *)words, picks);
}

RST_INLINE rst_lane_color color_rows(const struct rsti_upright_table *table, size_t place,
                                     rst_lane_int picks)
{
    return (rst_lane_color){pick_rows(table->halves[0] + place, picks),
                            pick_rows(table->halves[1] + place, picks)};
}

static void read_table(const rsti_tile *tile, rst_lane_color *restrict colors)
{
    const struct rsti_upright_table *table = &tile->upright.table;
    const size_t pitch = (size_t)table->pitch;
    for (int32_t i = 0, count = tile->batch.shader.count; i < count; i++) {
        const size_t block = block_number(tile, i), row = block / RSTI_BLOCK_COLUMNS;
        const size_t place = block % RSTI_BLOCK_COLUMNS * pitch + (size_t)table->starts[row];
        colors[i] = rsti_color_lerp(color_rows(table, place, table->picks[row]),
                                    color_rows(table, place + RSTI_BLOCK_WIDTH, table->picks[row]),
                                    table->weights[row]);
    }
}

// ---- The grid ---------------------------------------------------------------------------------

// Small texels wait on memory, so about this many cache lines are asked for ahead of their use.
enum { LINES_AHEAD = 104 };

static bool share_a_strip(uint32_t a, uint32_t b)
{
    return a - b + RSTI_STRIP_WIDTH <= 2 * RSTI_STRIP_WIDTH;
}

// For the four columns from `left`.
static int32_t list_strip_ends(const uint32_t *columns, int32_t left, uint32_t *ends)
{
    int32_t count = 0;
    for (int32_t x = left; x < left + RSTI_BLOCK_WIDTH; x++) {
        ends[count] = columns[x];
        count += x == 0 || !share_a_strip(columns[x], columns[x - 1]);
        ends[count] = columns[x] + RSTI_STRIP_PITCH + 1;
        count += x == RSTI_TILE_SIZE - 1 || !share_a_strip(columns[x], columns[x + 1]);
    }
    return count;
}

RST_INLINE void prefetch_block(const struct rsti_grid_level *level, size_t block)
{
    const size_t x = block % RSTI_BLOCK_COLUMNS;
    const uint32_t *rows = level->rows + block / RSTI_BLOCK_COLUMNS * RSTI_BLOCK_HEIGHT;
    for (int32_t i = 0; i < level->end_counts[x]; i++) {
        RSTI_UNROLL
        for (int32_t k = 0; k < RSTI_BLOCK_HEIGHT; k++)
            __builtin_prefetch(level->words + (level->ends[x][i] + rows[k]));
    }
}

static void fill_level(const rsti_tile *tile, struct rsti_grid_level *level, const axes *a)
{
    level->words = (const uint32_t *)a->found.texels;
    memcpy(level->columns, a->found.offsets, sizeof level->columns);
    for (int32_t i = 0; i < AXIS_VECTORS; i++) {
        const uint32_t *offsets = a->found.offsets + RSTI_TILE_SIZE + i * RST_LANES;
        rst_lane_int_store(level->across + i * RST_LANES, a->found.weights[i] & 0xFF);
        rst_lane_int_store(level->rows + i * RST_LANES,
                           rst_lane_int_load(offsets) - (int32_t)a->found.offsets[0]);
    }
    const uint32_t *weights = (const uint32_t *)(a->found.weights + AXIS_VECTORS);
    for (int32_t y = a->box.top; y <= a->box.bottom; y++) {
        level->starts[y] = repeated_down(level->rows + y * RSTI_BLOCK_HEIGHT);
        level->down[y] = repeated_down(weights + y * RSTI_BLOCK_HEIGHT) & 0xFF00;
    }
    int32_t ends = 1;
    for (int32_t x = a->box.left; x <= a->box.right; x++)
        ends += level->end_counts[x] =
            list_strip_ends(level->columns, x * RSTI_BLOCK_WIDTH, level->ends[x]);
    const int32_t columns = a->box.right - a->box.left + 1;
    level->lead = LINES_AHEAD * columns / (ends * RSTI_BLOCK_HEIGHT) + 1;
    for (int32_t i = 0; i < level->lead && i < a->block_count; i++)
        prefetch_block(level, block_number(tile, i));
}

static void fill_grid(rsti_tile *tile, axes *a, int32_t next_weight)
{
    struct rsti_upright_grid *grid = &tile->upright.grid;
    grid->next_weight = next_weight;
    fill_level(tile, &grid->levels[0], a);
    if (next_weight == 0) return;
    a->skipped++;
    locate_axes(tile, &tile->upright, a);
    fill_level(tile, &grid->levels[1], a);
}

// With a `weight`, the level is blended into the colours.
RST_INLINE void read_level_as(const rsti_tile *tile, const struct rsti_grid_level *level,
                              int32_t weight, rst_lane_color *restrict colors, bool srgb)
{
    const int32_t count = tile->batch.shader.count;
    const int32_t left = (int32_t)(tile->batch.last_fragment - tile->batch.first_fragment);
    _Alignas(64) uint32_t offsets[RST_BATCH_VECTORS][RST_LANES];
    rst_lane_int weights[RST_BATCH_VECTORS];
    for (int32_t i = 0; i < count; i++) {
        const size_t block = block_number(tile, i);
        const size_t x = block % RSTI_BLOCK_COLUMNS * RSTI_BLOCK_WIDTH,
                     y = block / RSTI_BLOCK_COLUMNS;
        rst_lane_int_store(offsets[i], repeated_across(level->columns + x) + level->starts[y]);
        weights[i] = repeated_across(level->across + x) | level->down[y];
    }
    const rst_lane_pair share = rsti_pair_spread_byte(rst_lane_int_splat(weight), 0) << 8;
    for (int32_t i = 0; i < count; i++) {
        if (i + level->lead < left) prefetch_block(level, block_number(tile, i + level->lead));
        const rst_lane_color color =
            rsti_filter_footprints((const uint8_t *)level->words, offsets[i], weights[i], srgb);
        colors[i] = weight ? rsti_color_lerp(colors[i], color, share) : color;
    }
}

static bool is_srgb(const rst_bound_texture *texture)
{
    return texture->texels->info.format == RST_TEXTURE_SRGB8;
}

static void read_grid(const rsti_tile *tile, rst_lane_color *colors)
{
    const struct rsti_upright_grid *grid = &tile->upright.grid;
    for (int32_t k = 0; k <= (grid->next_weight != 0); k++) {
        if (is_srgb(tile->upright.texture))
            read_level_as(tile, &grid->levels[k], k * grid->next_weight, colors, true);
        else
            read_level_as(tile, &grid->levels[k], k * grid->next_weight, colors, false);
    }
}

// ---- Reading ahead ----------------------------------------------------------------------------

// A large layer waits on memory, so the texels of the next tile to the right are fetched while this
// one is shaded.
static struct rsti_read_ahead plan_read_ahead(const axes *a)
{
    enum { MOST_LINES = 512, LAST = RSTI_TILE_SIZE - 1 };
    const int32_t across = (int32_t)(column_offset(a, LAST) - column_offset(a, 0));
    const int32_t down = (int32_t)row_offset(a, LAST);
    const int32_t run_lines = (abs(down) + 2 * RSTI_STRIP_PITCH) / (RSTI_CACHE_LINE / 4) + 1;
    const int32_t lines = (abs(across) / a->strip_words + 1) * run_lines;
    if (a->box.right < RSTI_BLOCK_COLUMNS - 1 || lines > MOST_LINES)
        return (struct rsti_read_ahead){0};
    const uintptr_t step = (uintptr_t)(across < 0 ? -a->strip_words : a->strip_words) * 4;
    const uint32_t *top =
        (const uint32_t *)a->found.texels + column_offset(a, LAST) + (down < 0 ? down : 0);
    return (struct rsti_read_ahead){.run = (uintptr_t)top + step,
                                    .step = step,
                                    .run_lines = run_lines,
                                    .lines_left = lines,
                                    .lines_per_batch =
                                        lines * RST_BATCH_VECTORS / a->block_count + 1};
}

static void read_ahead(struct rsti_read_ahead *state)
{
    struct rsti_read_ahead ahead = *state;
    for (int32_t i = 0; i < ahead.lines_per_batch && ahead.lines_left; i++, ahead.lines_left--) {
        rsti_prefetch_far(ahead.run + (uintptr_t)ahead.line * RSTI_CACHE_LINE);
        if (++ahead.line < ahead.run_lines) continue;
        ahead.line = 0;
        ahead.run += ahead.step;
    }
    *state = ahead;
}

// ---- Choosing ---------------------------------------------------------------------------------

static __attribute__((noinline)) rsti_upright_form prepare(rsti_tile *tile)
{
    rsti_upright *upright = &tile->upright;
    const rst_bound_texture *texture = upright->texture;
    axes a;
    rsti_level_pair levels;
    a.block_count = (int32_t)(tile->batch.last_fragment - tile->batch.first_fragment);
    if (a.block_count * RST_LANES < FEWEST_PIXELS || rsti_filters_floats(texture->texels) ||
        rsti_texel_size(texture->texels) != 4 || rsti_has_border(texture) ||
        texture->general_path || !is_upright(tile, upright->first_varying) ||
        !find_levels(tile, texture, upright->first_varying, &levels))
        return RSTI_UPRIGHT_UNFIT;
    a.box = box_of_fragments(tile);
    a.skipped = levels.skipped;
    locate_axes(tile, upright, &a);
    upright->ahead = plan_read_ahead(&a);
    if (!levels.weight && find_runs(&upright->runs, &a)) return RSTI_UPRIGHT_RUNS;
    if (!levels.weight && fill_table(&upright->table, &a, is_srgb(texture)))
        return RSTI_UPRIGHT_TABLE;
    upright->ahead.lines_left = 0;
    fill_grid(tile, &a, levels.weight);
    return RSTI_UPRIGHT_GRID;
}

bool rsti_upright_sample(rsti_tile *tile, const rst_bound_texture *texture, int32_t first_varying,
                         rsti_results wanted)
{
    // There is room for one sampling, which goes to the shader's first request.
    rsti_upright *upright = &tile->upright;
    if (upright->form == RSTI_UPRIGHT_UNTRIED) {
        upright->texture = texture;
        upright->first_varying = first_varying;
        upright->form = prepare(tile);
    }
    if (upright->form == RSTI_UPRIGHT_UNFIT || upright->texture != texture ||
        upright->first_varying != first_varying)
        return false;
    rst_lane_color room[RST_BATCH_VECTORS], *colors = wanted.colors ? wanted.colors : room;
    if (upright->form == RSTI_UPRIGHT_TABLE)
        read_table(tile, colors);
    else if (upright->form == RSTI_UPRIGHT_GRID)
        read_grid(tile, colors);
    else if (is_srgb(texture))
        read_runs(tile, colors, true);
    else
        read_runs(tile, colors, false);
    rsti_deliver(wanted, (rsti_results){.colors = colors}, tile->batch.shader.count);
    read_ahead(&upright->ahead);
    return true;
}
