#include "format.h"
#include "texels.h"

#include <rastrum/context.h>

// Images pass through blocks that stay in the cache. A job takes a band of rows.
enum { BLOCK_WIDTH = 128, BLOCK_HEIGHT = 32, BAND_HEIGHT = 64 };

typedef struct transfer {
    const rst_texture *texture;
    rsti_mip_image surface, previous_level;
    rst_rect rect;
    rst_image image;
    bool reading;
} transfer;

static rst_rect band_of(rst_rect rect, int32_t band)
{
    const int32_t top = band * BAND_HEIGHT, left = rect.height - top;
    return (rst_rect){rect.x, rect.y + top, rect.width, left < BAND_HEIGHT ? left : BAND_HEIGHT};
}

static void run_bands(rst_context *context, rst_job *job, transfer *work)
{
    rst_parallel_for(context, (work->rect.height + BAND_HEIGHT - 1) / BAND_HEIGHT, job, work);
}

static rst_pixel_format stored_format(const rst_texture *texture, rst_pixel_format image_format)
{
    if (texture->texels->info.format == RST_TEXTURE_DEPTH) return RST_FLOAT32;
    return texture->keep_straight && image_format == RST_RGBA8_STRAIGHT ? image_format : RST_RGBA8;
}

static void transfer_band(void *data, int32_t band)
{
    const transfer *work = data;
    const rst_rect rows = band_of((rst_rect){0, 0, work->rect.width, work->rect.height}, band);
    uint32_t words[BLOCK_WIDTH * BLOCK_HEIGHT];
    for (int32_t y = rows.y; y < rows.y + rows.height; y += BLOCK_HEIGHT) {
        for (int32_t x = 0; x < rows.width; x += BLOCK_WIDTH) {
            const rst_image part =
                rst_image_crop(work->image, (rst_rect){x, y, BLOCK_WIDTH, BLOCK_HEIGHT});
            const rst_image block = {words, part.width, part.height, BLOCK_WIDTH * sizeof *words,
                                     stored_format(work->texture, part.format)};
            const rst_rect place = {work->rect.x + x, work->rect.y + y, part.width, part.height};
            if (work->reading) {
                rsti_mip_image_read(work->surface, place, words, BLOCK_WIDTH);
                rst_image_copy(part, block, NULL);
            } else {
                rst_image_copy(block, part, NULL);
                rsti_mip_image_write(work->surface, place, words, BLOCK_WIDTH);
            }
        }
    }
}

static void halve_band(void *data, int32_t band)
{
    const transfer *work = data;
    rsti_mipmap_kernels[rst_isa_widest() - RST_ISA_BASELINE]->halve(
        work->previous_level, work->surface, band_of(work->rect, band),
        work->texture->texels->info.format);
}

static void write_levels(rst_context *context, const rst_texture *texture,
                         rst_texture_region region, rst_image image)
{
    const rsti_texels *texels = texture->texels;
    transfer work = {.texture = texture,
                     .surface = rsti_mip_image_at(texels, (int32_t)region.face, region.level),
                     .rect = {region.x, region.y, image.width, image.height},
                     .image = image};
    run_bands(context, transfer_band, &work);
    rsti_texels_fill_borders(texels, region.level, work.rect);
    for (int32_t level = region.level + 1; level < texels->info.levels; level++) {
        work.previous_level = work.surface;
        work.surface = rsti_mip_image_at(texels, (int32_t)region.face, level);
        work.rect = rsti_halved_rect(work.previous_level, work.surface, work.rect);
        run_bands(context, halve_band, &work);
        rsti_texels_fill_borders(texels, level, work.rect);
    }
}

static bool check_image(rst_image image, rst_texture_format format, rst_error *error)
{
    if (!rst_image_check(image, "texture image", error)) return false;
    if (format == RST_TEXTURE_DEPTH && image.format != RST_FLOAT32)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "texture image: a depth texture needs format RST_FLOAT32");
    if (format != RST_TEXTURE_DEPTH && image.format >= RST_FLOAT32)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "texture image: a colour texture needs a colour format");
    return true;
}

static bool check_desc(const rst_texture_desc *desc, rst_error *error)
{
    if (!desc) return rst_fail(error, RST_ERROR_ARGUMENT, "the texture's description is NULL");
    if ((uint32_t)desc->format > RST_TEXTURE_DEPTH)
        return rst_fail(error, RST_ERROR_ARGUMENT, "texture: unknown format %d", (int)desc->format);
    const int32_t width = desc->image.width, height = desc->image.height;
    if (desc->image.pixels ? !check_image(desc->image, desc->format, error)
                           : !rsti_image_check_shape(desc->image, "texture", error))
        return false;
    if (desc->cube && width != height)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "texture: a cube map's faces must be square, not %dx%d", width, height);
    if (desc->cube && width > RST_MAX_CUBE_SIZE)
        return rst_fail(error, RST_ERROR_LIMIT, "texture: cube size %d exceeds the limit of %d",
                        width, RST_MAX_CUBE_SIZE);
    return true;
}

rst_texture *rst_texture_create(const rst_texture_desc *desc, rst_error *error)
{
    if (!check_desc(desc, error)) return NULL;
    rst_texture_info info = {desc->image.width, desc->image.height, 1, desc->format, desc->cube};
    while (desc->mipmaps && (info.width | info.height) >> info.levels)
        info.levels++;

    const bool blank = !desc->image.pixels;
    rsti_texels *texels = rsti_texels_create(info, &desc->allocator, blank || info.cube, error);
    rst_texture *texture =
        texels ? rst_allocate(&desc->allocator, 1, sizeof *texture, error) : NULL;
    if (!texture) {
        rsti_texels_release(texels);
        return NULL;
    }
    *texture = (rst_texture){.texels = texels, .keep_straight = desc->keep_straight};
    atomic_init(&texture->references, 1);
    for (rst_cube_face face = 0; !blank && face < (info.cube ? 6u : 1u); face++)
        write_levels(NULL, texture, (rst_texture_region){.face = face}, desc->image);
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
    rsti_texels_release(texture->texels);
    rst_free(&allocator, texture);
}

rst_texture_info rst_texture_describe(const rst_texture *texture)
{
    return texture ? texture->texels->info : (rst_texture_info){0};
}

static bool check_region(const rst_texture *texture, rst_texture_region region, rst_image image,
                         rst_error *error)
{
    if (!texture) return rst_fail(error, RST_ERROR_ARGUMENT, "texture is NULL");
    const rst_texture_info info = texture->texels->info;
    if (!check_image(image, info.format, error)) return false;
    if (region.level < 0 || region.level >= info.levels)
        return rst_fail(error, RST_ERROR_ARGUMENT, "region: no level %d in a texture of %d",
                        region.level, info.levels);
    if ((uint32_t)region.face >= (info.cube ? 6u : 1u))
        return rst_fail(error, RST_ERROR_ARGUMENT, "region: the texture has no face %d",
                        (int)region.face);
    const rsti_mip_image surface = rsti_mip_image_at(texture->texels, 0, region.level);
    if (region.x < 0 || region.x > surface.width - image.width || region.y < 0 ||
        region.y > surface.height - image.height)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "region: %dx%d texels at (%d, %d) lie outside the level's %dx%d",
                        image.width, image.height, region.x, region.y, surface.width,
                        surface.height);
    return true;
}

bool rsti_texture_update(rst_context *context, rst_texture *texture,
                         const rst_texture_region *region, rst_image image, rst_error *error)
{
    const rst_texture_region place = region ? *region : (rst_texture_region){0};
    if (!check_region(texture, place, image, error)) return false;
    if (atomic_load(&texture->texels->references) > 1) {
        rsti_texels *copy = rsti_texels_copy(texture->texels, error);
        if (!copy) return false;
        rsti_texels_release(texture->texels);
        texture->texels = copy;
    }
    write_levels(context, texture, place, image);
    return true;
}

bool rst_texture_update(rst_texture *texture, const rst_texture_region *region, rst_image image,
                        rst_error *error)
{
    return rsti_texture_update(NULL, texture, region, image, error);
}

bool rst_texture_read(const rst_texture *texture, const rst_texture_region *region, rst_image image,
                      rst_error *error)
{
    const rst_texture_region place = region ? *region : (rst_texture_region){0};
    if (!check_region(texture, place, image, error)) return false;
    transfer work = {.texture = texture,
                     .surface =
                         rsti_mip_image_at(texture->texels, (int32_t)place.face, place.level),
                     .rect = {place.x, place.y, image.width, image.height},
                     .image = image,
                     .reading = true};
    run_bands(NULL, transfer_band, &work);
    return true;
}
