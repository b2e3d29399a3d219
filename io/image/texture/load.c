// Textures from image files.
#include "container.h"

#include <rastrum/image_file.h>

static rst_texture_desc describe_texture(rst_image image, const rst_texture_load_options *options)
{
    const rst_texture_format bytes = options->srgb ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8;
    return (rst_texture_desc){.image = image,
                              .format = image.format == RST_RGBA32F ? RST_TEXTURE_RGBA32F : bytes,
                              .mipmaps = options->mipmaps,
                              .keep_straight = options->keep_straight,
                              .allocator = options->allocator};
}

static rst_texture *from_picture(rst_bytes file, const rst_texture_load_options *options,
                                 rst_error *error)
{
    const rst_image image = rst_image_decode(file, error);
    if (!image.pixels) return NULL;
    const rst_texture_desc desc = describe_texture(image, options);
    rst_texture *texture = rst_texture_create(&desc, error);
    rst_image_destroy(image);
    return texture;
}

static rst_texture *create_for(const rsti_container *container,
                               const rst_texture_load_options *options)
{
    if (container->cube && container->layers > 1) {
        rst_fail(container->error, RST_ERROR_UNSUPPORTED, "an array of cubes is not supported");
        return NULL;
    }
    rst_texture_desc desc = describe_texture(rsti_container_image(container, 0), options);
    if (container->coding.kind == RSTI_CODING_HALVES) desc.format = RST_TEXTURE_RGBA16F;
    desc.mipmaps |= container->levels > 1;
    desc.cube = container->cube;
    desc.volume = container->volume;
    desc.layers = container->cube ? 0 : (int32_t)container->layers;
    return rst_texture_create(&desc, container->error);
}

// From the largest level down, since each update remakes the smaller ones.
static bool fill(rst_texture *texture, rsti_container *container, void *room)
{
    for (int32_t level = 0; level < (int32_t)container->levels; level++) {
        rst_image image = rsti_container_image(container, level);
        image.pixels = room;
        for (int32_t surface = 0; surface < rsti_container_surfaces(container, level); surface++) {
            const rst_texture_region place = {.level = level,
                                              .face =
                                                  (rst_cube_face)(container->cube ? surface : 0),
                                              .layer = container->cube ? 0 : surface};
            if (!rsti_container_read(container, level, surface, image) ||
                !rst_texture_update(texture, &place, image, container->error))
                return false;
        }
    }
    return true;
}

static rst_texture *from_container(rsti_container *container,
                                   const rst_texture_load_options *options)
{
    rst_texture *texture = create_for(container, options);
    if (!texture) return NULL;
    const uint64_t size = rst_image_packed_size(rsti_container_image(container, 0));
    void *room = rst_allocate(NULL, (size_t)size, 1, container->error);
    const bool filled = room && fill(texture, container, room);
    rst_free(NULL, room);
    if (filled) return texture;
    rst_texture_release(texture);
    return NULL;
}

rst_texture *rst_texture_decode(rst_bytes file, const rst_texture_load_options *options,
                                rst_error *error)
{
    const rst_texture_load_options chosen = options ? *options : (rst_texture_load_options){0};
    const rst_image_format format = rst_image_format_of_bytes(file);
    if (format != RST_IMAGE_DDS && format != RST_IMAGE_KTX2)
        return from_picture(file, &chosen, error);
    rsti_container container;
    rst_texture *texture = rsti_container_open(&container, file, false, error)
                               ? from_container(&container, &chosen)
                               : NULL;
    rsti_container_close(&container);
    return texture;
}

rst_texture *rst_texture_load(const char *path, const rst_texture_load_options *options,
                              rst_error *error)
{
    const rst_bytes file = rst_file_read(path, error);
    rst_texture *texture = file.data ? rst_texture_decode(file, options, error) : NULL;
    rst_bytes_free(file);
    return texture;
}
