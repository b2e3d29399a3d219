// Materials: their factors, and which textures they ask for.
#include "material_fields.h"
#include "texture.h"

#include <rastrum/vector.h>

// rastrum-import's way to pass on the separate pictures of older formats.
#define LOOSE_MAPS "extensions/RASTRUM_materials_loose_maps"

typedef struct material_reader {
    gltf *g;
    rsti_textures textures;
    rsti_picture *pictures; // For each image.
} material_reader;

// The textureInfos that make one map. Each may be NULL.
typedef struct map_source {
    const cJSON *picture, *opacity, *roughness, *metal;
    const cJSON *leading; // The first of those, which places them all.
} map_source;

static const cJSON *glossy_model(const cJSON *material)
{
    return rsti_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
}

static bool is_unlit(const cJSON *material)
{
    return rsti_gltf_extension(material, "KHR_materials_unlit") != NULL;
}

static map_source source_of(const cJSON *material, rst_map_kind kind)
{
    const cJSON *glossy = glossy_model(material);
    map_source source = {.picture = rsti_gltf_follow(material, rsti_gltf_map_paths[kind])};
    if (kind == RST_MAP_BASE_COLOR) {
        if (glossy) source.picture = rsti_gltf_member(glossy, "diffuseTexture");
        source.opacity = rsti_gltf_follow(material, LOOSE_MAPS "/opacityTexture");
    } else if (is_unlit(material) || (glossy && kind == RST_MAP_METALLIC_ROUGHNESS)) {
        source.picture = NULL;
    } else if (kind == RST_MAP_METALLIC_ROUGHNESS && !source.picture) {
        source.roughness = rsti_gltf_follow(material, LOOSE_MAPS "/roughnessTexture");
        source.metal = rsti_gltf_follow(material, LOOSE_MAPS "/metallicTexture");
    } else if (kind == RST_MAP_NORMAL && !source.picture) {
        source.picture = rsti_gltf_follow(material, LOOSE_MAPS "/bumpTexture");
    }
    const cJSON *const infos[] = {source.picture, source.opacity, source.roughness, source.metal};
    for (size_t i = 0; i < RSTI_COUNT_OF(infos) && !source.leading; i++)
        source.leading = infos[i];
    return source;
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
        for (rst_map_kind kind = RST_MAP_BASE_COLOR; kind < RST_MAP_COUNT && count < 2; kind++) {
            const cJSON *info = source_of(json, kind).leading;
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

static void find_pictures(material_reader *r, const map_source *source, rst_material_map *map,
                          rsti_texture_request *request)
{
    const struct {
        const cJSON *info;
        rsti_picture *picture;
    } layers[] = {{source->metal, &request->metal},
                  {source->roughness, &request->roughness},
                  {source->opacity, &request->opacity},
                  {source->picture, &request->picture}};
    // The leading one comes last, and so has the say on the sampler.
    for (size_t i = 0; i < RSTI_COUNT_OF(layers); i++) {
        rsti_gltf_visit(r->g, GLTF_MATERIALS, request->material);
        if (layers[i].info)
            *layers[i].picture =
                rsti_gltf_read_texture(r->g, r->pictures, layers[i].info, &map->sampler);
    }
}

static void read_map(material_reader *r, int32_t index, rst_map_kind kind, rst_material_map *map)
{
    gltf *g = r->g;
    const cJSON *json = rsti_gltf_visit(g, GLTF_MATERIALS, index);
    const map_source source = source_of(json, kind);
    if (!source.leading) return;
    rsti_gltf_fields(g, source.leading, rsti_gltf_map_fields, map);
    const uint32_t set = uv_set_of(g, source.leading), *sets = g->uv_sets[index].sets;
    map->uv_set = set != sets[0];
    if (g->failed) return;

    rsti_texture_request request = {
        .material = index,
        .map = kind,
        .may_be_heights = kind == RST_MAP_NORMAL && !rsti_gltf_member(json, "normalTexture"),
        .may_have_cut_outs = kind == RST_MAP_BASE_COLOR && rsti_gltf_follow(json, LOOSE_MAPS)};
    if (set == sets[map->uv_set])
        find_pictures(r, &source, map, &request);
    else
        rsti_warn(g->loader,
                  "materials[%d] uses a third set of texture coordinates; drawn without that map",
                  index);
    if (!g->failed) g->failed = !rsti_textures_request(g->loader, &r->textures, &request);
}

static rst_material read_factors(gltf *g, const cJSON *json)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    rst_material material = rst_material_default();
    material.metallic = material.roughness = 1;
    rsti_gltf_fields(g, json, rsti_gltf_material_fields, &material);
    material.emissive =
        rst_vec3_multiply_scalar(material.emissive, rsti_gltf_emissive_strength(g, json));
    // To glTF, an index of zero is an infinite one.
    if (material.ior == 0) material.ior = 1e6f;
    material.specular.enabled = rsti_gltf_extension(json, "KHR_materials_specular") != NULL;
    const cJSON *glossy = glossy_model(json);
    if (glossy) {
        // What pbrMetallicRoughness holds is only a fallback.
        if (!rsti_gltf_member(glossy, "diffuseFactor"))
            material.base_color = (rst_vec4){1, 1, 1, 1};
        material.specular_glossiness.enabled = true;
        material.metallic = 0;
        material.roughness = 1 - material.specular_glossiness.glossiness;
    }
    material.alpha_mode = (rst_alpha_mode)rsti_gltf_choice(g, json, "alphaMode", alpha_modes, 3);
    material.two_sided = rsti_gltf_flag(g, json, "doubleSided");
    material.unlit = is_unlit(json);
    return material;
}

// Every material keeps its index, but only those in use get their textures.
void rsti_gltf_add_materials(gltf *g)
{
    const int32_t count = g->tables[GLTF_MATERIALS].count;
    if (!gltf_try(g, rsti_claim_geometry(g->loader, (uint64_t)count, 2 * sizeof(rst_material))))
        return;
    material_reader r = {.g = g, .textures.may_postpone = true};
    r.pictures = rsti_gltf_scratch(g, (size_t)g->tables[GLTF_IMAGES].count, sizeof *r.pictures);
    rst_material *materials = rsti_gltf_scratch(g, (size_t)count, sizeof *materials);
    for (int32_t i = 0; i < count && materials && gltf_try(g, rsti_poll_loader(g->loader)); i++) {
        materials[i] = read_factors(g, rsti_gltf_visit(g, GLTF_MATERIALS, i));
        for (rst_map_kind kind = RST_MAP_BASE_COLOR; kind < RST_MAP_COUNT; kind++)
            if (g->material_used[i]) read_map(&r, i, kind, &materials[i].maps[kind]);
    }
    if (!g->failed)
        g->failed = !rsti_textures_load(g->loader, &r.textures, materials, (size_t)count);
    rsti_textures_free(g->loader, &r.textures);
}
