// Which extensions are read, which may be ignored, and which are a loss.
#include "gltf.h"

#include <rastrum/image_file.h>

#include <string.h>

// NULL unless the extension needs a library that this build lacks.
static const char *missing_library(const char *name)
{
#ifndef RASTRUM_HAS_DRACO
    if (strcmp(name, "KHR_draco_mesh_compression") == 0) return "Draco";
#endif
#ifndef RASTRUM_HAS_MESHOPT
    if (strstr(name, "_meshopt_compression")) return "meshoptimizer";
#endif
    return strcmp(name, "EXT_texture_webp") == 0 && !rst_image_reads_webp() ? "libwebp" : NULL;
}

bool rst_model_supports_extension(const char *name)
{
    static const char *const names[] = {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_animation_pointer",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_anisotropy",
        "KHR_materials_clearcoat",
        "KHR_materials_diffuse_transmission",
        "KHR_materials_dispersion",
        "KHR_materials_emissive_strength",
        "KHR_materials_ior",
        "KHR_materials_iridescence",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_sheen",
        "KHR_materials_specular",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_materials_variants",
        "KHR_materials_volume",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_visibility",
        "KHR_texture_basisu",
        "KHR_texture_transform",
        "KHR_xmp_json_ld",
        "MSFT_texture_dds",
        "RASTRUM_materials_loose_maps",
        "VRM",
    };
    for (size_t i = 0; i < RSTI_COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0) return !missing_library(name);
    return false;
}

// Metadata, sound, physics, behaviour and hints for engines, by the start of their names.
static bool changes_no_pixel(const char *name)
{
    static const char *const starts[] = {"AGI_",
                                         "ASOBO_asset_optimized",
                                         "ASOBO_unique_id",
                                         "CESIUM_primitive_outline",
                                         "EXT_feature_metadata",
                                         "EXT_instance_features",
                                         "EXT_mesh_features",
                                         "EXT_mesh_manifold",
                                         "EXT_structural_metadata",
                                         "FB_geometry_metadata",
                                         "FB_ngon_encoding",
                                         "GODOT_",
                                         "KHR_audio",
                                         "KHR_collision_shapes",
                                         "KHR_implicit_shapes",
                                         "KHR_interactivity",
                                         "KHR_node_hoverability",
                                         "KHR_node_selectability",
                                         "KHR_physics_",
                                         "KHR_xmp",
                                         "MOZ_hubs_components",
                                         "MSFT_audio_emitter",
                                         "MSFT_lod",
                                         "OMI_audio",
                                         "OMI_collider",
                                         "OMI_link",
                                         "OMI_physics_",
                                         "OMI_seat",
                                         "OMI_spawn_point",
                                         "VRMC_node_constraint",
                                         "VRMC_springBone",
                                         "VRMC_vrm"};
    for (size_t i = 0; i < RSTI_COUNT_OF(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0) return true;
    return false;
}

static const char *unsupported_name(const cJSON *item)
{
    const char *name = cJSON_GetStringValue(item);
    return name && !rst_model_supports_extension(name) && !changes_no_pixel(name) ? name : NULL;
}

// VRM 0 faces the other way than glTF. Its successor, VRMC_vrm, does not.
static void read_avatar(gltf *g)
{
    const cJSON *avatar = rsti_gltf_extension(g->root, "VRM"), *item;
    if (!avatar) return;
    g->loader->scene->front = (rst_vec3){0, 0, -1};
    const cJSON *materials = rsti_gltf_member(avatar, "materialProperties");
    cJSON_ArrayForEach (item, materials) {
        const char *shader = cJSON_GetStringValue(rsti_gltf_member(item, "shader"));
        if (!shader || strcmp(shader, "VRM/MToon") != 0) continue;
        rsti_warn(g->loader, "VRM's toon shading is ignored");
        return;
    }
}

void rsti_gltf_check_extensions(gltf *g)
{
    const cJSON *required = rsti_gltf_array(g, g->root, "extensionsRequired");
    const cJSON *used = rsti_gltf_array(g, g->root, "extensionsUsed"), *item;
    cJSON_ArrayForEach (item, required) {
        const char *name = unsupported_name(item);
        if (name && missing_library(name))
            rsti_gltf_fail(g, RST_ERROR_UNSUPPORTED,
                           "the required extension %.80s is not supported: this build lacks %s",
                           name, missing_library(name));
        else if (name)
            rsti_gltf_fail(g, RST_ERROR_UNSUPPORTED,
                           "the required extension %.80s is not supported; export without it",
                           name);
    }
    cJSON_ArrayForEach (item, used)
        if (!g->failed && unsupported_name(item))
            rsti_warn(g->loader, "the optional extension %.80s is ignored", item->valuestring);
    if (!g->failed) read_avatar(g);
}
