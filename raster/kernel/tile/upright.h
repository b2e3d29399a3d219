// The shortcut for a texture that lies square to the screen.
#ifndef RASTER_KERNEL_TILE_UPRIGHT_H
#define RASTER_KERNEL_TILE_UPRIGHT_H

#include "blocks.h"
#include "raster/kernel/texture/filter.h"

#define rsti_upright_sample RST_VARIANT(rsti_upright_sample)

typedef enum rsti_upright_form {
    RSTI_UPRIGHT_UNTRIED,
    RSTI_UPRIGHT_UNFIT,
    RSTI_UPRIGHT_RUNS,
    RSTI_UPRIGHT_TABLE,
    RSTI_UPRIGHT_GRID,
} rsti_upright_form;

// A tile's rows at a texel to a pixel, one more for the filter, and room to round up.
enum { RSTI_UPRIGHT_ROWS = RSTI_TILE_SIZE + 4 };

// What upright.c has worked out for the primitive in hand.
typedef struct rsti_upright {
    rsti_upright_form form;
    const rst_bound_texture *texture;
    int32_t first_varying;
    // Cache lines to fetch ahead: a run in each of some strips.
    struct rsti_read_ahead {
        uintptr_t run, step;
        int32_t line, run_lines;
        int32_t lines_left, lines_per_batch;
    } ahead;
    union {
        // The four texels in a row of a block are consecutive words, from one start or the other.
        struct rsti_upright_runs {
            const uint32_t *words;
            uint32_t rows[RSTI_TILE_SIZE];
            uint32_t starts[RSTI_BLOCK_COLUMNS][2];
            rst_mask from_first[RSTI_BLOCK_COLUMNS];
        } runs;
        // Rows of texels, filtered across. Each column of blocks has four words for each row.
        struct rsti_upright_table {
            rst_lane_int picks[RSTI_BLOCK_ROWS];
            rst_lane_pair weights[RSTI_BLOCK_ROWS];
            int32_t starts[RSTI_BLOCK_ROWS];
            int32_t pitch;
            _Alignas(64) int32_t halves[2][RSTI_TILE_SIZE * RSTI_UPRIGHT_ROWS + 2 * RST_LANES];
        } table;
        // Where the columns and rows of pixels meet the texels, in one level or two.
        struct rsti_upright_grid {
            struct rsti_grid_level {
                const uint32_t *words;
                uint32_t columns[RSTI_TILE_SIZE], rows[RSTI_TILE_SIZE];
                uint32_t across[RSTI_TILE_SIZE]; // The columns' weights.
                // The offsets and the weights of each row of blocks.
                rst_lane_int starts[RSTI_BLOCK_ROWS], down[RSTI_BLOCK_ROWS];
                // The first and the last word that a column of blocks needs of each strip.
                uint32_t ends[RSTI_BLOCK_COLUMNS][2 * RSTI_BLOCK_WIDTH];
                int32_t end_counts[RSTI_BLOCK_COLUMNS];
                int32_t lead; // How many blocks ahead to fetch.
            } levels[2];
            int32_t next_weight;
        } grid;
    };
} rsti_upright;

// rst_sample for a batch of blocks. False if the texture does not lie square to them.
bool rsti_upright_sample(rsti_tile *tile, const rst_bound_texture *texture, int32_t first_varying,
                         rsti_results wanted);

#endif
