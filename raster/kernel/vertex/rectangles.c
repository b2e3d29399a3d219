// Finds consecutive triangles that make an upright rectangle of one colour, or of one texel to each
// pixel. Anything that cannot be shown to get the general path's bits stays two triangles.
#include "binner.h"

// ---- Pairs of halves --------------------------------------------------------------------------

RST_INLINE void load_positions(rst_lane_int *x, rst_lane_int *y, const rsti_vertex_source *source,
                               rst_lane_int vertices)
{
    uint32_t offsets[RST_LANES];
    rst_lane_int_store(
        offsets,
        rsti_pair_dot(vertices, rst_lane_int_splat((int32_t)source->pipeline->vertex_size)));
    rsti_load2(x, y, source->vertices, offsets, 1);
}

RST_INLINE rst_mask has_equal_pair(const rst_lane_int at[3])
{
    return (at[0] == at[1]) | (at[0] == at[2]) | (at[1] == at[2]);
}

// The one whose coordinate is not shared.
RST_INLINE rst_lane_int odd_corner(const rst_lane_int at[3], const rst_lane_int corners[3])
{
    return rst_lane_int_select(at[1] == at[2], corners[0],
                               rst_lane_int_select(at[0] == at[2], corners[1], corners[2]));
}

// False if there is none.
static bool find_halves(rsti_rectangle_search *restrict search, const rsti_open_piece *open,
                        const rsti_vertex_source *source)
{
    const rst_cull cull = source->pipeline->key.state.cull;
    const int32_t clockwise = -(cull != RST_CULL_CLOCKWISE),
                  counter_clockwise = -(cull != RST_CULL_COUNTER_CLOCKWISE);
    rst_mask any = {0};
    for (uint32_t i = 0; i < open->primitive_count; i += RST_LANES) {
        rsti_corners at;
        rst_lane_int corners[3];
        RSTI_UNROLL
        for (int k = 0; k < 3; k++) {
            corners[k] = rst_lane_int_load(open->corners[k] + i);
            load_positions(&at.x[k], &at.y[k], source, corners[k]);
        }
        const rst_mask projected =
            rst_lane_int_min(rst_lane_int_min(at.x[0], at.x[1]), at.x[2]) != RSTI_UNPROJECTED;
        RSTI_UNROLL
        for (int k = 0; k < 3; k++)
            at.x[k] &= projected;
        const rst_lane area = rsti_doubled_area(&at);
        const rst_mask half = has_equal_pair(at.x) & has_equal_pair(at.y) &
                              (((area > 0) & clockwise) | ((area < 0) & counter_clockwise));
        any |= half;

        // Other triangles get an angle and a missing corner that match nothing.
        rst_lane_int_store(
            search->angles[0] + i,
            rst_lane_int_select(half, rst_lane_int_select(at.x[0] == at.x[1], at.x[0], at.x[2]),
                                rst_lane_int_splat(INT32_MAX)));
        rst_lane_int_store(search->angles[1] + i,
                           rst_lane_int_select(at.y[0] == at.y[1], at.y[0], at.y[2]));
        rst_lane_int_store(search->missing[0] + i, half & (at.x[0] ^ at.x[1] ^ at.x[2]));
        rst_lane_int_store(search->missing[1] + i, at.y[0] ^ at.y[1] ^ at.y[2]);
        const rst_lane_int across = odd_corner(at.x, corners), below = odd_corner(at.y, corners);
        rst_lane_int_store(search->vertices[0] + i,
                           (corners[0] ^ corners[1] ^ corners[2] ^ across ^ below) | across << 16);
        rst_lane_int_store(search->vertices[1] + i, below | (rst_lane_index() + (int32_t)i) << 16);
    }
    return rst_mask_any(any);
}

static void find_pairs(rsti_rectangle_search *search, uint32_t triangle_count)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i + 1 < triangle_count; i += RST_LANES) {
        rst_lane_int apart = {0};
        RSTI_UNROLL
        for (uint32_t k = 0; k < 4; k++)
            apart |= rst_lane_int_load(search->angles[k / 2] + i + k % 2) ^
                     rst_lane_int_load(search->missing[k / 2] + i + 1 - k % 2);
        const uint32_t bits = rst_mask_bits(apart == 0) & rsti_first_lanes(triangle_count - 1 - i);
        RSTI_UNROLL
        for (uint32_t k = 0; k < 4; k++)
            rsti_store_compressed(search->pairs[k / 2][k % 2] + count, bits,
                                  rst_lane_int_load(search->vertices[k % 2] + i + k / 2));
        count += rsti_bits_count(bits);
    }
    // Spare lanes repeat the first pair.
    for (uint32_t k = 0; count && k < 4; k++)
        rst_lane_int_store(search->pairs[k / 2][k % 2] + count,
                           rst_lane_int_splat(search->pairs[k / 2][k % 2][0]));
    search->pair_count = count;
}

// ---- What the corners carry -------------------------------------------------------------------

// A vertex's w and then its varyings, as far as `plain_pixels` names them.
enum { U = 1, V = 2, MOST_WORDS = 8 };

typedef struct plain_layout {
    bool textured;
    int32_t color, slot, count; // Words. Zero: there is none.
} plain_layout;

static plain_layout layout_of(uint32_t plain)
{
    const bool textured = plain & RST_PLAIN_TEXTURE, colored = plain & RST_PLAIN_COLOR,
               slotted = textured && plain & RST_PLAIN_SLOT;
    const int32_t color = textured ? V + 1 : 1, slot = color + (colored ? 4 : 0);
    return (plain_layout){textured, colored ? color : 0, slotted ? slot : 0, slot + slotted};
}

// A vector of pairs, by the right angles of their halves, which are opposite corners.
typedef struct candidates {
    rst_lane_int x[2], y[2];
    rst_lane_int words[2][MOST_WORDS];
    rsti_lane_box pixels;
} candidates;

RST_INLINE void load_words(rst_lane_int words[MOST_WORDS], const rsti_vertex_source *source,
                           rst_lane_int vertices, plain_layout layout)
{
    uint32_t offsets[RST_LANES];
    rst_lane_int_store(
        offsets,
        rsti_pair_dot(vertices, rst_lane_int_splat((int32_t)source->pipeline->vertex_size)));
    const uint8_t *start = source->vertices + offsetof(rsti_screen_vertex, w);
    rsti_load4(words, start, offsets);
    if (layout.count > 4)
        rsti_load4(words + 4, start + sizeof(rsti_quad), offsets);
    else
        words[4] = words[5] = words[6] = words[7] = rst_lane_int_splat(0);
}

// Nonzero unless a corner has the u of angle `column`, the v of angle `row`, and the rest of both.
RST_INLINE rst_lane_int mismatch(const rst_lane_int words[MOST_WORDS], const candidates *c,
                                 int column, int row, plain_layout layout)
{
    rst_lane_int bits = {0};
    RSTI_UNROLL
    for (int k = 0; k < MOST_WORDS; k++) {
        const int angle = k == U ? column : k == V ? row : 0;
        if (k < layout.count) bits |= words[k] ^ c->words[layout.textured ? angle : 0][k];
    }
    return bits;
}

// Returns the lanes whose six corners agree.
static uint32_t load_candidates(candidates *restrict c, const rsti_rectangle_search *search,
                                uint32_t first, const rsti_vertex_source *source,
                                plain_layout layout)
{
    rst_lane_int across[2], below[2];
    for (int half = 0; half < 2; half++) {
        const rst_lane_int both = rst_lane_int_load(search->pairs[half][0] + first);
        across[half] = both >> 16;
        below[half] = rst_lane_int_load(search->pairs[half][1] + first) & 0xFFFF;
        load_positions(&c->x[half], &c->y[half], source, both & 0xFFFF);
        load_words(c->words[half], source, both & 0xFFFF, layout);
    }
    rst_lane_int bits = mismatch(c->words[1], c, 1, 1, layout), words[MOST_WORDS];
    // Indexed halves mostly share their other two vertices.
    const bool shared = rst_mask_all((across[0] == below[1]) & (across[1] == below[0]));
    for (int i = 0; i < (shared ? 2 : 4); i++) {
        const int half = i % 2;
        load_words(words, source, i < 2 ? across[half] : below[1 - half], layout);
        bits |= mismatch(words, c, 1 - half, half, layout);
    }
    // What is not finite has no gradient of zero.
    for (int k = 1; k < layout.count; k++)
        bits |= (rst_lane)c->words[0][k] * 0 != 0;
    c->pixels = rsti_covered_pixels(
        (rsti_lane_box){rst_lane_int_min(c->x[0], c->x[1]), rst_lane_int_min(c->y[0], c->y[1]),
                        rst_lane_int_max(c->x[0], c->x[1]), rst_lane_int_max(c->y[0], c->y[1])},
        source->pipeline->bounds);
    return rst_mask_bits(bits == 0);
}

// ---- Texels -----------------------------------------------------------------------------------

// Only level 0 of plain bytes, and only where the footprint cannot choose another filter or level.
static bool suits(const rst_bound_texture *texture)
{
    const rst_texture_info *info = &texture->texels->info;
    const rst_sampler *sampler = &texture->sampler;
    return info->format == RST_TEXTURE_RGBA8 && !info->cube && !info->layers &&
           texture->finest == 0 && sampler->min_filter == sampler->mag_filter &&
           sampler->anisotropy <= 1 && (!texture->needs_level || sampler->level_bias <= 0);
}

typedef struct axis {
    rst_mask fits, reversed;
    rst_lane_int first_texel;
} axis;

// Whether every pixel along an axis samples just one texel, the neighbour of its neighbour's.
//
// In 256ths of a texel, the true position strays from a texel's centre no more at any pixel than at
// one of the ends. The general path rounds its gradient five times, by 2^-24 of the `extent`, and
// its value three times, by 2^-25, 2^-25 and 2^-24 of the `size`; the ends are rounded once here.
RST_INLINE axis fit_axis(const rst_lane_int at[2], rst_lane from, rst_lane to, float size,
                         rst_lane_int first_pixel, const rst_bound_texture *texture)
{
    const rst_lane ends[2] = {rst_lane_saturate(from) * size, rst_lane_saturate(to) * size};
    const rst_mask reversed = (to < from) ^ (at[1] < at[0]);
    const rst_lane_int moved[2] = {(at[0] ^ reversed) - reversed, (at[1] ^ reversed) - reversed};
    const rst_lane_int origin = (rsti_lane_nearest(ends[0]) - moved[0] + 128) & ~0xFF;
    const rst_lane stray =
        rst_lane_max(rst_lane_abs(ends[0] - rst_lane_from_int(origin + moved[0])),
                     rst_lane_abs(ends[1] - rst_lane_from_int(origin + moved[1])));
    const rst_lane extent = rst_lane_abs(to - from) * size;
    const rst_lane rounding = (5 * extent + 3 * size) * 0x1.04p-24f;
    rst_mask fits =
        (rst_lane_saturate(from) == from) & (rst_lane_saturate(to) == to) &
        (stray + rounding < (texture->sampler.mag_filter == RST_FILTER_POINT ? 126 : 0.5f));
    // A footprint of up to 1.001 square texels takes the finest level.
    if (texture->needs_level)
        fits &= extent <= rst_lane_abs(rst_lane_from_int(at[1] - at[0])) * 1.0004f;
    const rst_lane_int centre = first_pixel * RSTI_SUBPIXELS + RSTI_SUBPIXELS / 2;
    return (axis){fits, reversed, (origin + ((centre ^ reversed) - reversed)) >> 8};
}

// How a vector of rectangles is painted.
typedef struct paints {
    rst_lane_color colors;
    rst_lane_int columns, rows;            // Of their first texels.
    uint32_t runs, reversed_x, reversed_y; // Lane bits. Runs have a texel to each pixel.
    const rsti_texels *texels[RST_LANES];
} paints;

RST_INLINE rst_lane_pair choose_pair(uint32_t bits, rst_lane_pair chosen, rst_lane_pair other)
{
    return (rst_lane_pair)rsti_chosen_or(rsti_choose_bits(bits), (rst_lane_int)chosen,
                                         (rst_lane_int)other);
}

// Returns those of the lanes that take one value from the texture, or a run of its texels.
static uint32_t apply_texture(paints *restrict p, const candidates *c, uint32_t lanes,
                              const rst_bound_texture *texture)
{
    const rsti_texels *texels = texture->texels;
    const rst_lane2 from = {(rst_lane)c->words[0][U], (rst_lane)c->words[0][V]},
                    to = {(rst_lane)c->words[1][U], (rst_lane)c->words[1][V]};
    const bool one_texel = texels->info.width == 1 && texels->info.height == 1 &&
                           texture->sampler.address_u != RST_ADDRESS_BORDER &&
                           texture->sampler.address_v != RST_ADDRESS_BORDER;
    const uint32_t fills =
        one_texel ? lanes : lanes & rsti_bits_equal(from.x, to.x) & rsti_bits_equal(from.y, to.y);
    if (fills) {
        rst_lane_color color;
        rst_sample_at(texture, 1, &from, NULL, &color);
        color = rst_lane_color_multiply(color, p->colors);
        p->colors = (rst_lane_color){choose_pair(fills, color.red_blue, p->colors.red_blue),
                                     choose_pair(fills, color.green_alpha, p->colors.green_alpha)};
    }
    if (fills == lanes) return fills;

    const axis x = fit_axis(c->x, from.x, to.x, texels->widths[0], c->pixels.left, texture),
               y = fit_axis(c->y, from.y, to.y, texels->heights[0], c->pixels.top, texture);
    const uint32_t runs = lanes & ~fills & rst_mask_bits(x.fits & y.fits);
    p->columns = rsti_chosen_or(rsti_choose_bits(runs), x.first_texel, p->columns);
    p->rows = rsti_chosen_or(rsti_choose_bits(runs), y.first_texel, p->rows);
    p->runs |= runs;
    p->reversed_x |= runs & rst_mask_bits(x.reversed);
    p->reversed_y |= runs & rst_mask_bits(y.reversed);
    for (uint32_t left = runs; left; left &= left - 1)
        p->texels[__builtin_ctz(left)] = texels;
    return fills | runs;
}

// Returns those of the lanes that can be painted.
static uint32_t choose_paints(paints *p, const candidates *c, uint32_t lanes,
                              const rsti_pipeline *pipeline, plain_layout layout)
{
    p->colors = rst_lane_color_pack(
        layout.color ? rst_lane4_load((const rst_lane *)c->words[0] + layout.color)
                     : rst_lane4_splat((rst_vec4){1, 1, 1, 1}));
    p->columns = p->rows = rst_lane_int_splat(0);
    p->runs = p->reversed_x = p->reversed_y = 0;
    if (!layout.textured) return lanes;
    const rst_lane slots = layout.slot ? (rst_lane)c->words[0][layout.slot] : rst_lane_splat(0);
    uint32_t painted = 0;
    for (uint32_t slot = 0; lanes && slot < pipeline->key.texture_count; slot++) {
        const uint32_t here = lanes & rsti_bits_equal(slots, rst_lane_splat((float)slot));
        const rst_bound_texture *texture = pipeline->textures[slot];
        if (here && texture && suits(texture)) painted |= apply_texture(p, c, here, texture);
        lanes &= ~here;
    }
    return painted;
}

// ---- Records and survivors --------------------------------------------------------------------

// Adds the lanes' rectangles, but for any whose first triangle is the second of the one before.
static void add_rectangles(rsti_rectangle_search *restrict search, uint32_t first, uint32_t lanes,
                           const rsti_lane_box *box, const paints *p, rst_blend blend)
{
    const rst_lane_int red_blue = (rst_lane_int)p->colors.red_blue,
                       green_alpha = (rst_lane_int)p->colors.green_alpha;
    const int32_t white = (int32_t)(RST_LANE_COLOR_ONE * 0x10001u);
    const uint32_t tinted = rst_mask_bits((red_blue != white) | (green_alpha != white));
    // With an alpha of 1, these presets give exactly the source.
    const uint32_t opaque =
        blend == RST_BLEND_ADDITIVE
            ? 0
            : ~p->runs & rst_mask_bits(rst_lane_color_alpha(p->colors) == RST_LANE_COLOR_ONE);
    const uint32_t visible = ~rst_mask_bits((box->right - box->left) | (box->bottom - box->top));
    const rst_lane_int tiles = rsti_tiles_of(*box);

    uint32_t count = search->count;
    int32_t next = count ? search->places[count - 1].first_triangle + 2 : 0;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes);
        const int32_t triangle = search->pairs[0][1][first + lane] >> 16;
        if (triangle < next) continue;
        next = triangle + 2;
        rsti_rectangle *rectangle = &search->rectangles[count];
        search->places[count++] =
            (struct rsti_rectangle_place){(uint16_t)triangle, visible >> lane & 1, tiles[lane]};
        *rectangle =
            (rsti_rectangle){(uint16_t)box->left[lane],
                             (uint16_t)box->right[lane],
                             (uint16_t)box->top[lane],
                             (uint16_t)box->bottom[lane],
                             red_blue[lane],
                             green_alpha[lane],
                             .blend = (uint8_t)(opaque >> lane & 1 ? RST_BLEND_OPAQUE : blend)};
        if (!((p->runs & visible) >> lane & 1)) continue;
        const rsti_texels *texels = p->texels[lane];
        rectangle->texels = (const uint32_t *)texels->bytes + texels->starts[0] +
                            (p->rows[lane] + 1) * RSTI_STRIP_PITCH;
        rectangle->column = (uint16_t)(p->columns[lane] + 1);
        rectangle->column_step = (uint16_t)texels->column_steps[0];
        rectangle->reversed_x = p->reversed_x >> lane & 1;
        rectangle->reversed_y = p->reversed_y >> lane & 1;
        rectangle->tinted = tinted >> lane & 1;
    }
    search->count = count;
}

static void find_rectangles(rsti_rectangle_search *search, const rsti_open_piece *open,
                            const rsti_vertex_source *source)
{
    search->count = 0;
    if (!find_halves(search, open, source)) return;
    find_pairs(search, open->primitive_count);
    const rsti_pipeline *pipeline = source->pipeline;
    const plain_layout layout = layout_of(pipeline->key.shader.plain_pixels);
    for (uint32_t first = 0; first < search->pair_count; first += RST_LANES) {
        candidates c;
        paints p;
        const uint32_t agreeing = load_candidates(&c, search, first, source, layout) &
                                  rsti_first_lanes(search->pair_count - first);
        const uint32_t painted = choose_paints(&p, &c, agreeing, pipeline, layout);
        add_rectangles(search, first, painted, &c.pixels, &p, pipeline->outputs.targets[0].blend);
    }
}

static void cull_triangles(rsti_binner *binner, uint32_t source, uint32_t first, uint32_t end)
{
    const rsti_open_piece *open = &binner->piece;
    rsti_cull(binner, &(rsti_assembly){{open->corners[0] + first, open->corners[1] + first,
                                        open->corners[2] + first},
                                       end - first,
                                       source});
}

bool rsti_rectangles_cull(rsti_binner *binner, uint8_t *vertices)
{
    rsti_survivors *survivors = &binner->survivors;
    rsti_rectangle_search *search = &survivors->search;
    const uint32_t triangles = survivors->source_count - 1, end = binner->piece.primitive_count;
    find_rectangles(search, &binner->piece, &survivors->sources[triangles]);
    if (!search->count) return false;
    if (2 * search->count == end) {
        survivors->source_count--;
        rsti_arena_shrink(&binner->stretch, vertices, 0);
    }
    const size_t size = search->count * sizeof *search->rectangles;
    uint8_t *records = rsti_binner_take(binner, size);
    if (!records) return true;
    const uint32_t source = survivors->source_count++;
    survivors->sources[source] =
        (rsti_vertex_source){memcpy(records, search->rectangles, size), &rsti_rectangle_pipeline};

    uint32_t next = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        const struct rsti_rectangle_place place = search->places[i];
        if (next < place.first_triangle)
            cull_triangles(binner, triangles, next, place.first_triangle);
        next = place.first_triangle + 2u;
        rsti_survivor_put(survivors, i, i, source, place.tiles);
        survivors->count += place.visible;
    }
    if (next < end) cull_triangles(binner, triangles, next, end);
    return true;
}
