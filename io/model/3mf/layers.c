// Blends layers in linear light, as chapter 5 of the Materials and Properties Extension lays down.
#include "3mf.h"

#include <rastrum/color.h>
#include <rastrum/image_file.h>
#include <rastrum/vector.h>

// With this many steps of linear light, no level of sRGB is skipped.
enum { LINEAR_STEPS = 4096, ROWS_PER_JOB = 32 };

rst_vec4 rsti_3mf_to_linear(rst_color color)
{
    const rst_vec4 c = rst_color_to_vec4(color);
    return (rst_vec4){rst_srgb_to_linear(c.x), rst_srgb_to_linear(c.y), rst_srgb_to_linear(c.z),
                      c.w};
}

rst_color rsti_3mf_to_srgb(rst_vec4 color)
{
    return rst_color_from_vec4((rst_vec4){rst_linear_to_srgb(color.x), rst_linear_to_srgb(color.y),
                                          rst_linear_to_srgb(color.z), color.w});
}

static rst_vec4 mix(rst_vec4 below, rst_vec4 above)
{
    const float hidden = above.w, seen = 1 - hidden;
    return (rst_vec4){seen * below.x + hidden * above.x, seen * below.y + hidden * above.y,
                      seen * below.z + hidden * above.z, seen * below.w + hidden};
}

rst_vec4 rsti_3mf_blend_colors(const rsti_3mf_look *look, const rst_vec4 *colors)
{
    const uint32_t first = look->on_material;
    rst_vec4 coat = colors[first];
    if (!look->on_material || look->layers[first].multiplies) coat.w = 1;
    for (uint32_t i = first + 1; i < look->layer_count; i++)
        coat =
            look->layers[i].multiplies ? rst_vec4_multiply(coat, colors[i]) : mix(coat, colors[i]);
    if (!look->on_material) return (rst_vec4){coat.x, coat.y, coat.z, 1};
    // The coat's share of the light that a translucent material does not let through.
    const float alpha = mix(colors[0], coat).w;
    coat.w /= alpha;
    coat = mix(colors[0], coat);
    coat.w = alpha;
    return coat;
}

typedef struct blending {
    const rsti_3mf_look *look;
    rst_image image;
    int32_t size[2], margin[2]; // The textures fill `size`, inside the margins.
    rst_vec4 flat[RSTI_3MF_MAX_LAYERS + 1];
    float linear[256];
    uint8_t levels[LINEAR_STEPS];
} blending;

static rst_vec4 sample(const blending *b, uint32_t layer, const int32_t place[2])
{
    const rsti_3mf_resource *texture = b->look->layers[layer].texture;
    if (!texture || !texture->image.pixels) return b->flat[layer];
    int32_t texel[2] = {texture->image.width, texture->image.height};
    for (int axis = 0; axis < 2; axis++) {
        const int32_t at = place[axis] - b->margin[axis], size = b->size[axis];
        if ((at < 0 || at >= size) && texture->ends[axis]) return b->flat[layer];
        texel[axis] = at < 0       ? 0
                      : at >= size ? texel[axis] - 1
                      : texel[axis] == size
                          ? at
                          : (int32_t)((2 * (int64_t)at + 1) * texel[axis] / size / 2);
    }
    const rst_color c =
        ((const rst_color *)texture->image
             .pixels)[(size_t)texel[1] * (size_t)texture->image.width + (size_t)texel[0]];
    return (rst_vec4){b->linear[c.r], b->linear[c.g], b->linear[c.b], (float)c.a / 255};
}

static uint8_t level_of(const blending *b, float linear)
{
    return b->levels[rsti_min((size_t)(linear * (LINEAR_STEPS - 1) + 0.5f), LINEAR_STEPS - 1)];
}

static bool blend_rows(void *data, size_t job, rst_error *error)
{
    (void)error;
    const blending *b = data;
    const int32_t first = (int32_t)job * ROWS_PER_JOB;
    for (int32_t y = first; y < first + ROWS_PER_JOB && y < b->image.height; y++) {
        rst_color *row = rst_image_row(b->image, y);
        for (int32_t x = 0; x < b->image.width; x++) {
            rst_vec4 colors[RSTI_3MF_MAX_LAYERS + 1];
            for (uint32_t layer = 0; layer < b->look->layer_count; layer++)
                colors[layer] = sample(b, layer, (int32_t[]){x, y});
            const rst_vec4 c = rsti_3mf_blend_colors(b->look, colors);
            row[x] = (rst_color){level_of(b, c.x), level_of(b, c.y), level_of(b, c.z),
                                 rsti_to_level(255 * (double)c.w)};
        }
    }
    return true;
}

// What is claimed here is no longer there for the textures that need no blending.
static bool claim_texels(rsti_loader *loader, int32_t width, int32_t height)
{
    const uint64_t texels = (uint64_t)width * (uint64_t)height;
    if (texels > loader->options.limits.texels)
        return rst_fail(loader->error, RST_ERROR_LIMIT,
                        "too large: the blended textures pass the limit on texels");
    loader->options.limits.texels -= texels;
    return true;
}

// A texture that is damaged is a warning, and its layer is left out.
static bool decode(rsti_loader *loader, rsti_3mf_resource *texture)
{
    if (texture->is_decoded) return true;
    texture->is_decoded = true;
    const rst_bytes file = {texture->file.bytes, texture->file.size};
    rst_error cause;
    const rst_image described = rst_image_describe(file, &cause);
    if (!claim_texels(loader, described.width, described.height)) return false;
    const rst_decode_options options = {.lenient = true, .floats = RST_FLOATS_AS_SRGB};
    if (described.width) texture->image = rst_image_decode_with(file, &options, &cause);
    if (texture->image.pixels) return true;
    if (cause.code == RST_ERROR_LIMIT || cause.code == RST_ERROR_MEMORY)
        return rst_fail(loader->error, cause.code, "texture \"%.200s\": %s", texture->path,
                        cause.message);
    rsti_warn(loader, "cannot read texture \"%.200s\": %s; drawn without it", texture->path,
              cause.message);
    return true;
}

// The result is as fine as the finest layer, and tiles as the topmost.
static bool plan(rsti_loader *loader, blending *b, rst_material_map *map)
{
    bool ends[2] = {false, false};
    for (uint32_t i = 0; i < b->look->layer_count; i++) {
        const rsti_3mf_layer *layer = &b->look->layers[i];
        const rst_vec4 neutral = {1, 1, 1, layer->multiplies ? 1 : 0};
        b->flat[i] = layer->texture ? neutral : rsti_3mf_to_linear(layer->color);
        if (!layer->texture) continue;
        if (!decode(loader, layer->texture)) return false;
        const rst_image image = layer->texture->image;
        b->size[0] = image.width > b->size[0] ? image.width : b->size[0];
        b->size[1] = image.height > b->size[1] ? image.height : b->size[1];
        map->sampler = layer->texture->sampler;
        memcpy(ends, layer->texture->ends, sizeof ends);
    }
    // A margin of one texel would take on the edge's colour in the smaller mipmap levels.
    for (int axis = 0; axis < 2; axis++)
        b->margin[axis] = ends[axis] ? b->size[axis] / 16 + 1 : 0;
    b->image = (rst_image){.width = b->size[0] + 2 * b->margin[0],
                           .height = b->size[1] + 2 * b->margin[1],
                           .format = RST_RGBA8_STRAIGHT};
    const float width = (float)b->image.width, height = (float)b->image.height;
    map->scale = (rst_vec2){(float)b->size[0] / width, (float)b->size[1] / height};
    map->offset = (rst_vec2){(float)b->margin[0] / width, (float)b->margin[1] / height};
    return claim_texels(loader, b->image.width, b->image.height);
}

bool rsti_3mf_blend_textures(rsti_3mf *reader, const rsti_3mf_look *look, rst_material_map *map)
{
    rsti_loader *loader = reader->loader;
    blending b = {look, .size = {1, 1}};
    if (!plan(loader, &b, map)) return false;
    for (int i = 0; i < 256; i++)
        b.linear[i] = rst_srgb_to_linear((float)i / 255);
    for (int i = 0; i < LINEAR_STEPS; i++)
        b.levels[i] =
            rsti_to_level(255 * (double)rst_linear_to_srgb((float)i / (LINEAR_STEPS - 1)));
    const size_t height = (size_t)b.image.height;
    b.image.pixels = rst_allocate(loader->allocator, height,
                                  (size_t)b.image.width * sizeof(rst_color), loader->error);
    if (b.image.pixels &&
        rsti_run_jobs(loader, (height + ROWS_PER_JOB - 1) / ROWS_PER_JOB, blend_rows, &b)) {
        const rst_texture_desc desc = {.image = b.image,
                                       .format = RST_TEXTURE_SRGB8,
                                       .mipmaps = map->sampler.mip_filter != RST_MIP_NONE,
                                       .keep_straight = true,
                                       .allocator = *loader->allocator};
        map->texture = rst_texture_create(&desc, loader->error);
    }
    rst_free(loader->allocator, b.image.pixels);
    return map->texture != NULL;
}
