// Materials, textures, samplers and images.
#include "gltf.h"
#include "io/model/textures.h"

#include <rastrum/image_file.h>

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

typedef struct material_reader {
    gltf *g;
    rsti_textures textures;
    rsti_picture *pictures; // For each image; one with a name has been looked up.
} material_reader;

// Only for files that have nothing better: older ones from Sketchfab, mostly.
static const cJSON *glossy_model(const cJSON *material)
{
    return rsti_gltf_member(rsti_gltf_member(material, "pbrMetallicRoughness"), "baseColorTexture")
               ? NULL
               : rsti_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
}

static const cJSON *texture_info(const cJSON *material, rst_map_kind kind)
{
    const cJSON *pbr = rsti_gltf_member(material, "pbrMetallicRoughness");
    const cJSON *glossy = glossy_model(material);
    if (kind == RST_MAP_BASE_COLOR)
        return glossy ? rsti_gltf_member(glossy, "diffuseTexture")
                      : rsti_gltf_member(pbr, "baseColorTexture");
    if (rsti_gltf_extension(material, "KHR_materials_unlit")) return NULL;
    switch (kind) {
    case RST_MAP_NORMAL: return rsti_gltf_member(material, "normalTexture");
    case RST_MAP_OCCLUSION: return rsti_gltf_member(material, "occlusionTexture");
    case RST_MAP_EMISSIVE: return rsti_gltf_member(material, "emissiveTexture");
    default: return glossy ? NULL : rsti_gltf_member(pbr, "metallicRoughnessTexture");
    }
}

static uint32_t uv_set_of(gltf *g, const cJSON *info)
{
    const cJSON *transform = rsti_gltf_extension(info, "KHR_texture_transform");
    return (uint32_t)rsti_gltf_size(g, transform, "texCoord",
                                    rsti_gltf_size(g, info, "texCoord", 0));
}

// A mesh holds two sets. Sets 0 and 1 keep their places, and a higher one takes a place left free.
void rsti_gltf_choose_uv_sets(gltf *g)
{
    for (int32_t i = 0; i < g->tables[GLTF_MATERIALS].count; i++) {
        const cJSON *json = rsti_gltf_visit(g, GLTF_MATERIALS, i);
        uint32_t wanted[2], count = 0;
        for (rst_map_kind kind = RST_MAP_BASE_COLOR; kind <= RST_MAP_EMISSIVE && count < 2;
             kind++) {
            const cJSON *info = texture_info(json, kind);
            if (!info) continue;
            wanted[count] = uv_set_of(g, info);
            count += !count || wanted[1] != wanted[0];
        }
        uint32_t *sets = g->uv_sets[i].sets;
        sets[1] = 1;
        for (uint32_t j = 0; j < count; j++)
            if (wanted[j] > 1) sets[count == 2 && sets[0] == wanted[1 - j]] = wanted[j];
    }
}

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

static rsti_picture find_picture(material_reader *r, int32_t index)
{
    gltf *g = r->g;
    if (index == RST_NONE) return (rsti_picture){0};
    rsti_picture *picture = &r->pictures[index];
    if (picture->name) return *picture;
    const cJSON *json = rsti_gltf_visit(g, GLTF_IMAGES, index);
    const char *uri = rsti_gltf_string(g, json, "uri", NULL);
    if (uri && !rsti_gltf_is_data_uri(uri)) {
        const char *name = rsti_gltf_file_name(g, RST_FILE_IMAGE, uri);
        if (!g->failed) g->failed = !rsti_textures_find(g->loader, NULL, name, picture);
        return *picture;
    }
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

static void read_map(material_reader *r, int32_t index, rst_map_kind kind, rst_material *material)
{
    gltf *g = r->g;
    const cJSON *info = texture_info(rsti_gltf_visit(g, GLTF_MATERIALS, index), kind);
    if (!info) return;
    rst_material_map *map = &material->maps[kind];
    const cJSON *transform = rsti_gltf_extension(info, "KHR_texture_transform");
    rsti_gltf_floats(g, transform, "offset", &map->offset, 2);
    rsti_gltf_floats(g, transform, "scale", &map->scale, 2);
    map->rotation = rsti_gltf_float(g, transform, "rotation", 0);
    const uint32_t set = uv_set_of(g, info), *sets = g->uv_sets[index].sets;
    map->uv_set = set != sets[0];
    if (kind == RST_MAP_NORMAL) material->normal_scale = rsti_gltf_float(g, info, "scale", 1);
    if (kind == RST_MAP_OCCLUSION)
        material->occlusion_strength = rsti_gltf_float(g, info, "strength", 1);

    const int32_t texture = rsti_gltf_required_index(g, info, "index", GLTF_TEXTURES);
    if (texture == RST_NONE) return;
    const cJSON *json = rsti_gltf_visit(g, GLTF_TEXTURES, texture);
    const cJSON *webp =
        rst_image_reads_webp() ? rsti_gltf_extension(json, "EXT_texture_webp") : NULL;
    const int32_t image = rsti_gltf_index(g, webp ? webp : json, "source", GLTF_IMAGES);
    map->sampler = read_sampler(g, rsti_gltf_index(g, json, "sampler", GLTF_SAMPLERS));
    if (g->failed) return;

    rsti_texture_request request = {.material = index, .map = kind};
    if (set != sets[map->uv_set])
        rsti_warn(g->loader,
                  "materials[%d] uses a third set of texture coordinates; drawn without "
                  "that map",
                  index);
    else if (image == RST_NONE)
        rsti_warn(g->loader, "textures[%d] has no image in a known format; drawn without it",
                  texture);
    else
        request.picture = find_picture(r, image);
    if (!g->failed) g->failed = !rsti_textures_request(g->loader, &r->textures, &request);
}

static rst_material read_factors(gltf *g, const cJSON *json)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    rst_material material = rst_material_default();
    const cJSON *pbr = rsti_gltf_member(json, "pbrMetallicRoughness"), *glossy = glossy_model(json);
    if (glossy) {
        // Glossiness that comes from a map is unknown, and the default is a fair guess.
        rsti_gltf_floats(g, glossy, "diffuseFactor", &material.base_color, 4);
        if (!rsti_gltf_member(glossy, "specularGlossinessTexture"))
            material.roughness = 1 - rsti_gltf_float(g, glossy, "glossinessFactor", 1);
    } else {
        rsti_gltf_floats(g, pbr, "baseColorFactor", &material.base_color, 4);
        material.metallic = rsti_gltf_float(g, pbr, "metallicFactor", 1);
        material.roughness = rsti_gltf_float(g, pbr, "roughnessFactor", 1);
    }
    float emissive[3] = {0};
    rsti_gltf_floats(g, json, "emissiveFactor", emissive, 3);
    const float strength = rsti_gltf_float(
        g, rsti_gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    material.emissive =
        (rst_vec3){emissive[0] * strength, emissive[1] * strength, emissive[2] * strength};
    material.alpha_mode = (rst_alpha_mode)rsti_gltf_choice(g, json, "alphaMode", alpha_modes, 3);
    material.alpha_cutoff = rsti_gltf_float(g, json, "alphaCutoff", 0.5f);
    material.two_sided = rsti_gltf_flag(g, json, "doubleSided");
    material.unlit = rsti_gltf_extension(json, "KHR_materials_unlit") != NULL;
    return material;
}

// Every material keeps its index, but only those in use get their textures.
void rsti_gltf_add_materials(gltf *g)
{
    const int32_t count = g->tables[GLTF_MATERIALS].count;
    material_reader r = {.g = g};
    r.pictures = rsti_gltf_scratch(g, (size_t)g->tables[GLTF_IMAGES].count, sizeof *r.pictures);
    rst_material *materials = rsti_gltf_scratch(g, (size_t)count, sizeof *materials);
    for (int32_t i = 0; i < count && materials && !g->failed; i++) {
        materials[i] = read_factors(g, rsti_gltf_visit(g, GLTF_MATERIALS, i));
        for (rst_map_kind kind = RST_MAP_BASE_COLOR; kind <= RST_MAP_EMISSIVE; kind++)
            if (g->material_used[i]) read_map(&r, i, kind, &materials[i]);
    }
    if (!g->failed)
        g->failed = !rsti_textures_load(g->loader, &r.textures, materials, (size_t)count);
    rsti_textures_free(g->loader, &r.textures);
}
