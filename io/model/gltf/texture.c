#include "texture.h"
#include "io/model/paths.h"

#include <stdio.h>

// OpenGL's numbers.
enum {
    NEAREST = 9728,
    LINEAR,
    NEAREST_MIPMAP_NEAREST = 9984,
    LINEAR_MIPMAP_NEAREST,
    NEAREST_MIPMAP_LINEAR,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648,
};

static rst_address read_address(gltf *g, const cJSON *sampler, const char *key)
{
    const size_t mode = rsti_gltf_size(g, sampler, key, 0);
    return mode == CLAMP_TO_EDGE     ? RST_ADDRESS_CLAMP
           : mode == MIRRORED_REPEAT ? RST_ADDRESS_MIRROR
                                     : RST_ADDRESS_WRAP;
}

static rst_sampler read_sampler(gltf *g, int32_t index)
{
    if (index == RST_NONE) return (rst_sampler){0};
    const cJSON *json = rsti_gltf_visit(g, GLTF_SAMPLERS, index);
    const size_t min = rsti_gltf_size(g, json, "minFilter", 0);
    const size_t mag = rsti_gltf_size(g, json, "magFilter", 0);
    rst_sampler sampler = {.mag_filter = mag == NEAREST ? RST_FILTER_POINT : RST_FILTER_LINEAR};
    if (min == NEAREST || min == NEAREST_MIPMAP_NEAREST || min == NEAREST_MIPMAP_LINEAR)
        sampler.min_filter = RST_FILTER_POINT;
    if (min == NEAREST || min == LINEAR) sampler.mip_filter = RST_MIP_NONE;
    if (min == NEAREST_MIPMAP_NEAREST || min == LINEAR_MIPMAP_NEAREST)
        sampler.mip_filter = RST_MIP_POINT;
    sampler.address_u = read_address(g, json, "wrapS");
    sampler.address_v = read_address(g, json, "wrapT");
    return sampler;
}

// A file that is not `needed` is absent without a word.
static rsti_picture find_file(gltf *g, const char *uri, bool needed)
{
    rsti_picture picture = {0};
    const char *name = rsti_gltf_file_name(g, RST_FILE_IMAGE, uri);
    char path[RST_MAX_PATH];
    rst_error error = {0};
    if (g->failed || (!needed && !rsti_find(g->loader, RST_FILE_IMAGE, NULL, name, path, &error) &&
                      error.code != RST_ERROR_MEMORY))
        return picture;
    g->failed = !rsti_textures_find(g->loader, NULL, name, &picture);
    return picture;
}

// An entry of `pictures` that has a name has been looked up.
static rsti_picture find_picture(gltf *g, rsti_picture *pictures, int32_t index, bool needed)
{
    rsti_picture *picture = &pictures[index];
    if (picture->name) return *picture;
    const cJSON *json = rsti_gltf_visit(g, GLTF_IMAGES, index);
    const char *uri = rsti_gltf_string(g, json, "uri", NULL);
    if (uri && !rsti_gltf_is_data_uri(uri)) return *picture = find_file(g, uri, needed);
    enum { NAME_SIZE = sizeof "images[2147483647]" + 1 };
    char *name = rsti_gltf_scratch(g, NAME_SIZE, 1);
    if (name) snprintf(name, NAME_SIZE, "images[%d]", index);
    picture->name = name;
    const gltf_view *view =
        uri ? NULL : rsti_gltf_view(g, rsti_gltf_required_index(g, json, "bufferView", GLTF_VIEWS));
    if (view) picture->bytes = view->bytes;
    if (uri) picture->bytes = rsti_gltf_decode_data_uri(g, uri);
    return *picture;
}

rsti_picture rsti_gltf_read_texture(gltf *g, rsti_picture *pictures, const cJSON *info,
                                    rst_sampler *sampler)
{
    // In the order of preference. Each stands in for those before it that cannot be read.
    static const char *const sources[] = {"extensions/EXT_texture_webp/source",
                                          "extensions/KHR_texture_basisu/source",
                                          "extensions/MSFT_texture_dds/source", "source"};
    const int32_t texture = rsti_gltf_required_index(g, info, "index", GLTF_TEXTURES);
    if (texture == RST_NONE) return (rsti_picture){0};
    const cJSON *json = rsti_gltf_visit(g, GLTF_TEXTURES, texture);
    int32_t images[RSTI_COUNT_OF(sources)];
    size_t count = 0;
    for (size_t i = 0; i < RSTI_COUNT_OF(sources); i++) {
        images[count] = rsti_gltf_index_of(g, rsti_gltf_follow(json, sources[i]), "source",
                                           &g->tables[GLTF_IMAGES]);
        count += images[count] != RST_NONE;
    }
    *sampler = read_sampler(g, rsti_gltf_index(g, json, "sampler", GLTF_SAMPLERS));
    for (size_t i = 0; i < count && !g->failed; i++) {
        const bool is_last = i + 1 == count;
        const rsti_picture picture = find_picture(g, pictures, images[i], is_last);
        if (is_last || rsti_picture_is_readable(g->loader->allocator, &picture)) return picture;
    }
    if (!g->failed)
        rsti_warn(g->loader, "textures[%d] has no image in a known format; drawn without it",
                  texture);
    return (rsti_picture){0};
}
