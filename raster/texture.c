// Creates, updates and reads textures.
#include "texels.h"

#include <rastrum/context.h>

enum { BLOCK_ROW_SIZE = RSTI_PASSING_ROW_SIZE, BLOCK_HEIGHT = RSTI_PASSING_ROWS };

// So that a block halves to whole texels.
enum { MOST_LEVELS_LEFT_OUT = 5 };
_Static_assert(BLOCK_HEIGHT >> MOST_LEVELS_LEFT_OUT &&
                   BLOCK_ROW_SIZE / RSTI_LARGEST_PIXEL >> MOST_LEVELS_LEFT_OUT,
               "a block is large enough");

// An image, and where it lies in each of some layers.
typedef struct transfer {
    const rst_texture *texture;
    rsti_texel_box box;
    rst_image image;
    int32_t shrinks; // The image is that many levels finer than the box.
    bool reading;
    bool halving; // Each band also makes its part of the next level, while it is in the cache.
} transfer;

static int32_t band_count(const transfer *work)
{
    return (work->image.height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT;
}

// A block's rows are too short and too many for the processor to see them coming.
static void prefetch_block(rst_image image, rst_rect rect)
{
    enum { CACHE_LINE = 64 };
    const rst_image part = rst_image_crop(image, rect);
    const ptrdiff_t stride = rsti_image_stride(part), size = (ptrdiff_t)rsti_row_size(part);
    const int32_t rows = part.height / rsti_pixel_formats[part.format].block_side;
    for (int32_t y = 0; y < rows; y++)
        for (ptrdiff_t at = 0; at < size; at += CACHE_LINE)
            __builtin_prefetch((const uint8_t *)part.pixels + y * stride + at, 0, 2);
}

static rsti_texel_box halve_box(rsti_texel_box box)
{
    box.rect = (rst_rect){box.rect.x / 2, box.rect.y / 2, box.rect.width / 2, box.rect.height / 2};
    box.level++;
    return box;
}

static void transfer_band(void *data, int32_t job)
{
    const transfer *work = data;
    const rsti_texel_box *box = &work->box;
    const rsti_texels *texels = work->texture->texels;
    const int32_t layer = box->layer + job / band_count(work);
    const rsti_mip_image stored = rsti_mip_image_at(texels, layer, box->level);
    const int32_t y = job % band_count(work) * BLOCK_HEIGHT,
                  width = (int32_t)(BLOCK_ROW_SIZE / rsti_texel_size(texels));
    const rsti_mipmap_kernel *kernel = rsti_mipmap_kernels[rst_isa_widest() - RST_ISA_BASELINE];
    const int32_t shift = work->shrinks;
    _Alignas(64) uint8_t rows[BLOCK_HEIGHT][BLOCK_ROW_SIZE];
    for (int32_t x = 0; x < work->image.width; x += width) {
        const rst_image part = rst_image_crop(work->image, (rst_rect){x, y, width, BLOCK_HEIGHT});
        const rst_image block = {rows, part.width, part.height, BLOCK_ROW_SIZE, stored.format};
        const rst_rect place = {box->rect.x + (x >> shift), box->rect.y + (y >> shift),
                                part.width >> shift, part.height >> shift};
        if (x + width < work->image.width)
            prefetch_block(work->image, (rst_rect){x + width, y, width, BLOCK_HEIGHT});
        if (work->reading) {
            rsti_mip_image_read(stored, place, rows, BLOCK_ROW_SIZE);
            rsti_image_convert(part, block, work->texture->keep_straight);
        } else {
            rsti_image_convert(block, part, work->texture->keep_straight);
            if (shift) kernel->shrink(block, shift);
            rsti_mip_image_write(stored, place, rows, BLOCK_ROW_SIZE);
        }
    }
    if (!work->halving) return;
    const int32_t left = work->image.height - y;
    const rsti_texel_box band = halve_box((rsti_texel_box){
        {box->rect.x, box->rect.y + y, box->rect.width, left < BLOCK_HEIGHT ? left : BLOCK_HEIGHT},
        box->level});
    kernel->halve(texels, layer, band.level, band.rect);
}

// Whether the next level's texels over a box each lie over two by two of its own.
static bool halves_evenly(const rst_texture_info *info, rsti_texel_box box)
{
    const int32_t all = rsti_level_size(info->width, box.level) |
                        rsti_level_size(info->height, box.level) | box.rect.x | box.rect.y |
                        box.rect.width | box.rect.height;
    return box.level + 1 < info->levels && !info->volume && all % 2 == 0;
}

static void run_transfer(transfer work)
{
    const rsti_texels *texels = work.texture->texels;
    work.halving = !work.reading && !work.shrinks && halves_evenly(&texels->info, work.box);
    rst_parallel_for(NULL, band_count(&work) * work.box.layer_count, transfer_band, &work);
    if (work.halving) rsti_texels_fill_borders(texels, work.box);
    if (!work.reading)
        rsti_texels_propagate(NULL, texels, work.halving ? halve_box(work.box) : work.box);
}

static rsti_texel_box box_at(rst_texture_region region, rst_image image)
{
    return (rsti_texel_box){{region.x, region.y, image.width, image.height},
                            region.level,
                            rsti_region_layer(region),
                            1};
}

static bool check_image(rst_image image, rst_texture_format format, rst_error *error)
{
    if (!rst_image_check(image, "texture image", error)) return false;
    const rst_format_info *given = &rsti_pixel_formats[image.format],
                          *stored = &rsti_pixel_formats[rsti_texel_formats[format]];
    if (format == RST_TEXTURE_DEPTH && image.format != RST_FLOAT32)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "texture image: a depth texture needs format RST_FLOAT32, not %s",
                        given->name);
    // Single floats are far more often depths, with the texture's format forgotten, than a red
    // picture.
    if (given->type == RST_CHANNELS_ID || (image.format == RST_FLOAT32 && stored->channels > 1))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "texture image: format %s does not fit a texture of %s", given->name,
                        stored->name);
    return true;
}

static bool check_shape(const rst_texture_desc *desc, rst_error *error)
{
    const int32_t width = desc->image.width, height = desc->image.height;
    if (desc->layers < 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture: layers %d is negative", desc->layers);
    if (desc->layers > RST_MAX_LAYERS)
        return rst_fail(error, RST_ERROR_LIMIT, "texture: layers %d exceeds the limit of %d",
                        desc->layers, RST_MAX_LAYERS);
    if (desc->first_level < 0)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture: first_level %d is negative",
                        desc->first_level);
    if (desc->volume && !desc->layers)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture: a volume needs layers");
    if (desc->cube && desc->layers)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture: a cube map cannot have layers");
    if (desc->cube && width != height)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "texture: a cube map's faces must be square, not %dx%d", width, height);
    if (desc->cube && width > RST_MAX_CUBE_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT, "texture: cube size %d exceeds the limit of %d",
                        width, RST_MAX_CUBE_SIZE);
    return true;
}

static bool check_desc(const rst_texture_desc *desc, rst_error *error)
{
    if (!desc) return rst_fail(error, RST_ERROR_ARGUMENT, "the texture's description is NULL");
    if ((uint32_t)desc->format >= RSTI_TEXTURE_FORMAT_COUNT)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture: unknown format %d", (int)desc->format);
    const rst_image size = {.width = desc->image.width, .height = desc->image.height};
    return (desc->image.pixels ? check_image(desc->image, desc->format, error)
                               : rsti_image_check_shape(size, "texture", error)) &&
           check_shape(desc, error);
}

static rst_texture_info info_of(const rst_texture_desc *desc)
{
    rst_texture_info info = {desc->image.width, desc->image.height, 1,           desc->format,
                             desc->cube,        desc->layers,       desc->volume};
    const int32_t sizes = info.width | info.height | (info.volume ? info.layers : 0);
    while (desc->mipmaps && sizes >> info.levels)
        info.levels++;
    while (desc->mipmaps && !info.volume && info.first_level < desc->first_level &&
           info.first_level < MOST_LEVELS_LEFT_OUT && (sizes >> info.first_level) % 2 == 0)
        info.first_level++;
    return info;
}

rst_texture *rst_texture_create(const rst_texture_desc *desc, rst_error *error)
{
    if (!check_desc(desc, error)) return NULL;
    const bool blank = !desc->image.pixels;
    rsti_texels *texels = rsti_texels_create(info_of(desc), &desc->allocator, blank, error);
    rst_texture *texture =
        texels ? rst_allocate(&desc->allocator, 1, sizeof *texture, error) : NULL;
    if (!texture) {
        rsti_texels_abandon(texels);
        return NULL;
    }
    *texture = (rst_texture){.texels = texels, .keep_straight = desc->keep_straight};
    atomic_init(&texture->references, 1);
    rsti_texel_box all = box_at((rst_texture_region){0}, desc->image);
    all.layer_count = rsti_layer_count(&texels->info, 0);
    while (all.level < texels->info.first_level)
        all = halve_box(all);
    if (!blank) run_transfer((transfer){texture, all, desc->image, all.level});
    return texture;
}

rst_texture *rst_texture_retain(rst_texture *texture)
{
    if (texture) atomic_fetch_add(&texture->references, 1);
    return texture;
}

void rst_texture_release(rst_texture *texture)
{
    if (!texture || atomic_fetch_sub(&texture->references, 1) > 1) return;
    const rst_allocator allocator = texture->texels->allocator;
    rsti_texels_abandon(texture->texels);
    rst_free(&allocator, texture);
}

rst_texture_info rst_texture_describe(const rst_texture *texture)
{
    return texture ? texture->texels->info : (rst_texture_info){0};
}

bool rsti_texture_check_region(const rst_texture *texture, rst_texture_region region,
                               const char *name, rst_error *error)
{
    const rst_texture_info *info = &texture->texels->info;
    if (region.level < 0 || region.level >= info->levels)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: no level %d in a texture of %d", name,
                        region.level, info->levels);
    if (region.level < info->first_level)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "%s: level %d is not kept; the texture's first_level is %d", name,
                        region.level, info->first_level);
    if ((uint32_t)region.face >= (info->cube ? RSTI_CUBE_FACES : 1u))
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: the texture has no face %d", name,
                        (int)region.face);
    const int32_t layers = info->cube ? 1 : rsti_layer_count(info, region.level);
    if (region.layer < 0 || region.layer >= layers)
        return rst_fail(error, RST_ERROR_ARGUMENT, "%s: no layer %d in level %d, which has %d",
                        name, region.layer, region.level, layers);
    return true;
}

static bool check_transfer(const rst_texture *texture, rst_texture_region region, rst_image image,
                           rst_error *error)
{
    if (!texture) {
        rst_fail(error, RST_ERROR_ARGUMENT, "texture is NULL");
        return false;
    }
    if (!check_image(image, texture->texels->info.format, error) ||
        !rsti_texture_check_region(texture, region, "region", error))
        return false;
    const rsti_mip_image level = rsti_mip_image_at(texture->texels, 0, region.level);
    if (region.x < 0 || region.x > level.width - image.width || region.y < 0 ||
        region.y > level.height - image.height)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "region: %dx%d texels at (%d, %d) lie outside the level's %dx%d",
                        image.width, image.height, region.x, region.y, level.width, level.height);
    return true;
}

bool rsti_texture_unshare(rst_texture *texture, rst_error *error)
{
    if (!rsti_contents_are_shared(&texture->texels->contents)) return true;
    rsti_texels *copy = rsti_texels_copy(texture->texels, error);
    if (!copy) return false;
    rsti_texels_abandon(texture->texels);
    texture->texels = copy;
    return true;
}

bool rst_texture_update(rst_texture *texture, const rst_texture_region *region, rst_image image,
                        rst_error *error)
{
    const rst_texture_region place = region ? *region : (rst_texture_region){0};
    if (!check_transfer(texture, place, image, error) || !rsti_texture_unshare(texture, error))
        return false;
    run_transfer((transfer){texture, box_at(place, image), image});
    return true;
}

bool rst_texture_read(const rst_texture *texture, const rst_texture_region *region, rst_image image,
                      rst_error *error)
{
    const rst_texture_region place = region ? *region : (rst_texture_region){0};
    if (!check_transfer(texture, place, image, error)) return false;
    if (rsti_pixel_formats[image.format].type == RST_CHANNELS_COMPRESSED)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture image: format %s cannot be written",
                        rsti_pixel_formats[image.format].name);
    run_transfer((transfer){texture, box_at(place, image), image, .reading = true});
    return true;
}
