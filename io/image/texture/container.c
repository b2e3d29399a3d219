// What DDS and KTX2 files share: limits, the sizes of surfaces, and reading one as an image.
#include "container.h"
#include "io/image/decode/decoders.h"

#include <math.h>
#include <rastrum/cpu.h>
#include <stdio.h>
#include <string.h>

static const char *name_of(const rsti_container *container)
{
    return rst_image_format_name(rst_image_format_of_bytes(container->file));
}

bool rsti_container_damaged(const rsti_container *container, const char *cause)
{
    return rst_fail(container->error, RST_ERROR_FORMAT, "damaged %s: %s", name_of(container),
                    cause);
}

bool rsti_container_unsupported(const rsti_container *container, const char *what)
{
    return rst_fail(container->error, RST_ERROR_UNSUPPORTED,
                    "%s with %s is not supported; save it uncompressed or as %s",
                    name_of(container), what,
                    container->kind == &rsti_dds ? "BC1 to BC5 or BC7" : "UASTC or ETC1S");
}

bool rsti_container_take_coding(rsti_container *container, rsti_numbering numbering,
                                uint32_t number)
{
    const rsti_coding *coding = rsti_coding_find(numbering, number);
    if (coding) {
        container->coding = *coding;
        return true;
    }
    static const char *const lists[] = {"DXGI_FORMAT", "D3DFORMAT", "VkFormat"};
    const char *family = rsti_coding_family(numbering, number);
    char letters[5] = "", what[40];
    memcpy(letters, &number, sizeof number);
    if (family || strspn(letters, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 ") == sizeof number)
        snprintf(what, sizeof what, "%s texels", family ? family : letters);
    else
        snprintf(what, sizeof what, "%s %u", lists[numbering], number);
    return rsti_container_unsupported(container, what);
}

static int32_t halved(uint32_t size, int32_t times)
{
    return size >> times ? (int32_t)(size >> times) : 1;
}

rst_image rsti_container_image(const rsti_container *container, int32_t level)
{
    const rst_pixel_format bytes = container->premultiplied ? RST_RGBA8 : RST_RGBA8_STRAIGHT;
    return (rst_image){.width = halved(container->width, level),
                       .height = halved(container->height, level),
                       .format = rsti_coding_has_floats(&container->coding) ? RST_RGBA32F : bytes};
}

int32_t rsti_container_surfaces(const rsti_container *container, int32_t level)
{
    return halved(container->layers, container->volume ? level : 0) * (container->cube ? 6 : 1);
}

static size_t blocks_in(const rsti_container *container, int32_t texels)
{
    const int32_t side = rsti_coding_side(&container->coding);
    return (size_t)((texels + side - 1) / side);
}

static size_t row_size(const rsti_container *container, int32_t width)
{
    const size_t size = blocks_in(container, width) * container->coding.size;
    return (size + container->row_alignment - 1) & ~(container->row_alignment - 1);
}

uint64_t rsti_surface_size(const rsti_container *container, int32_t level)
{
    const rst_image image = rsti_container_image(container, level);
    return (uint64_t)row_size(container, image.width) * blocks_in(container, image.height);
}

bool rsti_decode_surface(const rsti_container *container, const uint8_t *bytes, rst_image image)
{
    return rsti_decode_texels(&container->coding, bytes, row_size(container, image.width), image) ||
           rsti_container_damaged(container, image.format == RST_RGBA32F
                                                 ? "it holds a value that is not finite"
                                                 : "it holds an invalid block");
}

static bool check_shape(const rsti_container *container)
{
    const uint32_t width = container->width, height = container->height;
    const uint32_t layers = container->layers;
    if (width == 0 || height == 0) return rsti_container_damaged(container, "its size is zero");
    if (width > RST_MAX_IMAGE_SIZE || height > RST_MAX_IMAGE_SIZE)
        return rst_fail(container->error, RST_ERROR_LIMIT,
                        "the %s's size %ux%u exceeds the limit of %d a side", name_of(container),
                        width, height, RST_MAX_IMAGE_SIZE);
    if (layers > RST_MAX_LAYERS)
        return rst_fail(container->error, RST_ERROR_LIMIT,
                        "the %s's %u layers exceed the limit of %d", name_of(container), layers,
                        RST_MAX_LAYERS);
    if (container->cube && (container->volume || width != height))
        return rsti_container_damaged(container, "the faces of its cube are not squares");
    const uint32_t sides = width | height | (container->volume ? layers : 0);
    if (container->levels > 32 || sides >> (container->levels - 1) == 0)
        return rsti_container_damaged(container, "it has more levels than its size allows");
    const int32_t most =
        rsti_coding_has_floats(&container->coding) ? RST_MAX_FLOAT_PIXELS : RST_MAX_FILE_PIXELS;
    return (int64_t)width * height * rsti_container_surfaces(container, 0) <= most ||
           rst_fail(container->error, RST_ERROR_LIMIT,
                    "the %s's largest level exceeds the limit of %d pixels", name_of(container),
                    most);
}

static bool read_header(rsti_container *container, rst_bytes file, rst_error *error)
{
    const bool is_dds = rst_image_format_of_bytes(file) == RST_IMAGE_DDS;
    *container = (rsti_container){file, is_dds ? &rsti_dds : &rsti_ktx2, error, .row_alignment = 1};
    if (!container->kind->measure(container)) return false;
    if (container->levels == 0) container->levels = 1;
    return check_shape(container);
}

bool rsti_container_open(rsti_container *container, rst_bytes file, bool first_only,
                         rst_error *error)
{
    if (!read_header(container, file, error)) return false;
    container->first_only = first_only;
    if (!container->kind->open(container)) return false;
    // One channel is grey, as in a PNG file.
    if (!container->swizzle[0] && container->coding.channels == 1)
        memcpy(container->swizzle, "rrr1", 4);
    if (!container->swizzle[0] && container->coding.kind == RSTI_CODING_BC1 &&
        container->coding.channels == 3)
        memcpy(container->swizzle, "rgb1", 4);
    return true;
}

void rsti_container_close(rsti_container *container)
{
    rst_free(NULL, container->inflated);
    rst_free(NULL, container->codebooks);
}

static inline void swizzle_as(size_t size, const void *one, const char *letters, rst_image image)
{
    static const char names[] = "rgba01";
    size_t sources[4];
    for (int i = 0; i < 4; i++)
        sources[i] = (size_t)(strchr(names, letters[i]) - names) * size;
    uint8_t choices[6 * sizeof(float)] = {0}, *texel = image.pixels;
    memcpy(choices + 5 * size, one, size);
    for (int32_t i = 0; i < image.width * image.height; i++, texel += 4 * size) {
        memcpy(choices, texel, 4 * size);
        for (size_t channel = 0; channel < 4; channel++)
            memcpy(texel + channel * size, choices + sources[channel], size);
    }
}

static void turn_upside_down(rst_image image)
{
    const size_t size = (size_t)image.width * rst_pixel_size(image.format);
    for (int32_t y = 0; y < image.height / 2; y++) {
        uint8_t *restrict upper = rst_image_row(image, y);
        uint8_t *restrict lower = rst_image_row(image, image.height - 1 - y);
        for (size_t i = 0; i < size; i++) {
            const uint8_t byte = upper[i];
            upper[i] = lower[i];
            lower[i] = byte;
        }
    }
}

bool rsti_container_read(rsti_container *container, int32_t level, int32_t surface, rst_image image)
{
    if (!container->kind->read(container, level, surface, image)) return false;
    if (container->swizzle[0] && image.format == RST_RGBA32F)
        swizzle_as(sizeof(float), &(float){1}, container->swizzle, image);
    else if (container->swizzle[0])
        swizzle_as(1, &(uint8_t){255}, container->swizzle, image);
    if (container->bottom_up) turn_upside_down(image);
    return true;
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    rsti_container container;
    if (!read_header(&container, file, error)) return false;
    *image = rsti_container_image(&container, 0);
    if (image->format == RST_RGBA8) image->format = RST_RGBA8_STRAIGHT;
    return true;
}

// A unit vector's z from its x and y. A correctly rounded root is the same everywhere.
static void restore_normals(rst_image image)
{
    const rst_float_mode mode = rst_float_mode_enter();
    rst_color *texels = image.pixels;
    for (int32_t i = 0; i < image.width * image.height; i++) {
        const int32_t x = 2 * texels[i].r - 255, y = 2 * texels[i].g - 255;
        const int32_t squared = 255 * 255 - x * x - y * y;
        texels[i].b = (uint8_t)((256 + (int32_t)sqrtf((float)(squared > 0 ? squared : 0))) / 2);
    }
    rst_float_mode_leave(mode);
}

static bool read_first_surface(rsti_container *container, bool normal_map, rst_image *image)
{
    *image = rst_image_create(image->width, image->height, image->format, container->error);
    rst_image stored = rsti_container_image(container, 0);
    stored.pixels = image->pixels;
    if (!stored.pixels || !rsti_container_read(container, 0, 0, stored)) return false;
    if (stored.format == RST_RGBA8) rst_image_copy(*image, stored, NULL);
    if (normal_map && container->coding.channels == 2 && stored.format != RST_RGBA32F)
        restore_normals(*image);
    return true;
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    rsti_container container;
    const bool decoded = rsti_container_open(&container, file, options->lenient, error) &&
                         read_first_surface(&container, options->normal_map, image);
    rsti_container_close(&container);
    return decoded;
}

const rsti_decoder rsti_container_decoder = {measure, decode};
