#include "atlas.h"

#include <string.h>

enum { BORDER = 1, FARTHEST_OFFSET = 1 << 20 };

static rsti_stored_glyph *place_of(rsti_stored_glyph *table, size_t size, uint32_t glyph)
{
    size_t place = (glyph * 0x9E3779B1u >> 8) & (size - 1);
    while (table[place].present && table[place].glyph != glyph)
        place = (place + 1) & (size - 1);
    return &table[place];
}

const rsti_stored_glyph *rsti_atlas_find(const rsti_atlas *atlas, uint32_t glyph)
{
    if (!atlas->table) return NULL;
    const rsti_stored_glyph *stored = place_of(atlas->table, atlas->table_size, glyph);
    return stored->present ? stored : NULL;
}

static bool grow_table(rsti_atlas *atlas, rst_error *error)
{
    const size_t size = atlas->table ? 2 * atlas->table_size : 256;
    rsti_stored_glyph *table = rst_allocate(&atlas->allocator, size, sizeof(*table), error);
    if (!table) return false;
    memset(table, 0, size * sizeof(*table));
    for (size_t i = 0; atlas->table && i < atlas->table_size; i++)
        if (atlas->table[i].present)
            *place_of(table, size, atlas->table[i].glyph) = atlas->table[i];
    rst_free(&atlas->allocator, atlas->table);
    atlas->table = table;
    atlas->table_size = size;
    return true;
}

static bool add_page(rsti_atlas *atlas, int32_t least_size, rst_error *error)
{
    rst_texture **pages = rst_reserve(&atlas->allocator, atlas->pages, &atlas->page_capacity,
                                      atlas->page_count + 1, sizeof(rst_texture *), error);
    if (!pages) return false;
    atlas->pages = pages;
    const int32_t size = least_size > atlas->page_size ? least_size : atlas->page_size;
    rst_texture *page =
        rst_texture_create(&(rst_texture_desc){.image = {.width = size, .height = size},
                                               .allocator = atlas->allocator},
                           error);
    if (!page) return false;
    pages[atlas->page_count++] = page;
    atlas->shelf = (rst_rect){0, 0, size, 0};
    return true;
}

// Finds room for the glyph's source, whose size is set, on the present shelf, on a new shelf or
// on a new page.
static bool find_room(rsti_atlas *atlas, rsti_stored_glyph *stored, rst_error *error)
{
    rst_rect *shelf = &atlas->shelf, *source = &stored->source;
    const int32_t size = shelf->x + shelf->width;
    if (source->width > shelf->width) *shelf = (rst_rect){0, shelf->y + shelf->height, size, 0};
    if ((source->width > size || shelf->y + source->height > size) &&
        !add_page(atlas, source->width > source->height ? source->width : source->height, error))
        return false;
    stored->page = atlas->pages[atlas->page_count - 1];
    source->x = shelf->x;
    source->y = shelf->y;
    shelf->x += source->width;
    shelf->width -= source->width;
    if (source->height > shelf->height) shelf->height = source->height;
    return true;
}

static bool upload(const rsti_atlas *atlas, const rsti_stored_glyph *stored,
                   const rst_glyph_image *image, rst_error *error)
{
    const size_t count = (size_t)image->box.width * (size_t)image->box.height;
    rst_color *texels = rst_allocate(&atlas->allocator, count, sizeof(*texels), error);
    if (!texels) return false;
    for (size_t i = 0; i < count; i++) {
        const uint8_t coverage = image->coverage[i];
        texels[i] = (rst_color){coverage, coverage, coverage, coverage};
    }
    const rst_texture_region region = {stored->source.x + BORDER, stored->source.y + BORDER};
    const bool ok = rst_texture_update(
        stored->page, &region, (rst_image){texels, image->box.width, image->box.height}, error);
    rst_free(&atlas->allocator, texels);
    return ok;
}

static bool check_image(uint32_t glyph, const rst_glyph_image *image, rst_error *error)
{
    const rst_rect box = image->box;
    if (box.width > RST_MAX_GLYPH_SIZE || box.height > RST_MAX_GLYPH_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT, "glyph %u exceeds %d pixels", (unsigned)glyph,
                        RST_MAX_GLYPH_SIZE);
    if (box.x < -FARTHEST_OFFSET || box.x > FARTHEST_OFFSET || box.y < -FARTHEST_OFFSET ||
        box.y > FARTHEST_OFFSET)
        return rst_fail(error, RST_ERROR_LIMIT, "glyph %u is too far from its pen",
                        (unsigned)glyph);
    return image->coverage ||
           rst_fail(error, RST_ERROR_ARGUMENT, "glyph %u has no coverage", (unsigned)glyph);
}

const rsti_stored_glyph *rsti_atlas_add(rsti_atlas *atlas, uint32_t glyph,
                                        const rst_glyph_image *image, rst_error *error)
{
    if (2 * atlas->glyph_count >= atlas->table_size && !grow_table(atlas, error)) return NULL;
    const rst_rect box = image->box;
    rsti_stored_glyph stored = {.present = true, .glyph = glyph};
    if (box.width > 0 && box.height > 0) {
        if (!check_image(glyph, image, error)) return NULL;
        stored.source = (rst_rect){0, 0, box.width + 2 * BORDER, box.height + 2 * BORDER};
        stored.offset = (rst_point){box.x - BORDER, box.y - BORDER};
        if (!find_room(atlas, &stored, error) || !upload(atlas, &stored, image, error)) return NULL;
    }
    rsti_stored_glyph *place = place_of(atlas->table, atlas->table_size, glyph);
    *place = stored;
    atlas->glyph_count++;
    return place;
}

void rsti_atlas_free(rsti_atlas *atlas)
{
    for (size_t i = 0; i < atlas->page_count; i++)
        rst_texture_release(atlas->pages[i]);
    rst_free(&atlas->allocator, atlas->pages);
    rst_free(&atlas->allocator, atlas->table);
}
