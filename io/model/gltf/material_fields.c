#include "material_fields.h"

#define PBR "pbrMetallicRoughness/"
#define LAYER(name) "extensions/KHR_materials_" #name "/"
#define FIELD(path, member) GLTF_FIELD(path, rst_material, member)

const gltf_field rsti_gltf_material_fields[] = {
    FIELD(PBR "baseColorFactor", base_color),
    FIELD(PBR "metallicFactor", metallic),
    FIELD(PBR "roughnessFactor", roughness),
    FIELD("emissiveFactor", emissive),
    FIELD("normalTexture/scale", normal_scale),
    FIELD("occlusionTexture/strength", occlusion_strength),
    FIELD("alphaCutoff", alpha_cutoff),
    FIELD(LAYER(ior) "ior", ior),
    FIELD(LAYER(transmission) "transmissionFactor", transmission),
    FIELD(LAYER(volume) "thicknessFactor", volume.thickness),
    FIELD(LAYER(volume) "attenuationDistance", volume.attenuation_distance),
    FIELD(LAYER(volume) "attenuationColor", volume.attenuation_color),
    FIELD(LAYER(dispersion) "dispersion", dispersion),
    FIELD(LAYER(specular) "specularFactor", specular.strength),
    FIELD(LAYER(specular) "specularColorFactor", specular.color),
    FIELD(LAYER(clearcoat) "clearcoatFactor", clearcoat.strength),
    FIELD(LAYER(clearcoat) "clearcoatRoughnessFactor", clearcoat.roughness),
    FIELD(LAYER(clearcoat) "clearcoatNormalTexture/scale", clearcoat.normal_scale),
    FIELD(LAYER(sheen) "sheenColorFactor", sheen.color),
    FIELD(LAYER(sheen) "sheenRoughnessFactor", sheen.roughness),
    FIELD(LAYER(iridescence) "iridescenceFactor", iridescence.strength),
    FIELD(LAYER(iridescence) "iridescenceIor", iridescence.ior),
    FIELD(LAYER(iridescence) "iridescenceThicknessMinimum", iridescence.thinnest),
    FIELD(LAYER(iridescence) "iridescenceThicknessMaximum", iridescence.thickest),
    FIELD(LAYER(anisotropy) "anisotropyStrength", anisotropy.strength),
    FIELD(LAYER(anisotropy) "anisotropyRotation", anisotropy.rotation),
    FIELD(LAYER(diffuse_transmission) "diffuseTransmissionFactor", diffuse_transmission.strength),
    FIELD(LAYER(diffuse_transmission) "diffuseTransmissionColorFactor", diffuse_transmission.color),
    FIELD(LAYER(pbrSpecularGlossiness) "diffuseFactor", base_color),
    FIELD(LAYER(pbrSpecularGlossiness) "specularFactor", specular_glossiness.specular),
    FIELD(LAYER(pbrSpecularGlossiness) "glossinessFactor", specular_glossiness.glossiness),
    {NULL},
};

const char *const rsti_gltf_map_paths[RST_MAP_COUNT] = {
    [RST_MAP_BASE_COLOR] = PBR "baseColorTexture",
    [RST_MAP_METALLIC_ROUGHNESS] = PBR "metallicRoughnessTexture",
    [RST_MAP_NORMAL] = "normalTexture",
    [RST_MAP_OCCLUSION] = "occlusionTexture",
    [RST_MAP_EMISSIVE] = "emissiveTexture",
    [RST_MAP_TRANSMISSION] = LAYER(transmission) "transmissionTexture",
    [RST_MAP_THICKNESS] = LAYER(volume) "thicknessTexture",
    [RST_MAP_SPECULAR] = LAYER(specular) "specularTexture",
    [RST_MAP_SPECULAR_COLOR] = LAYER(specular) "specularColorTexture",
    [RST_MAP_CLEARCOAT] = LAYER(clearcoat) "clearcoatTexture",
    [RST_MAP_CLEARCOAT_ROUGHNESS] = LAYER(clearcoat) "clearcoatRoughnessTexture",
    [RST_MAP_CLEARCOAT_NORMAL] = LAYER(clearcoat) "clearcoatNormalTexture",
    [RST_MAP_SHEEN_COLOR] = LAYER(sheen) "sheenColorTexture",
    [RST_MAP_SHEEN_ROUGHNESS] = LAYER(sheen) "sheenRoughnessTexture",
    [RST_MAP_IRIDESCENCE] = LAYER(iridescence) "iridescenceTexture",
    [RST_MAP_IRIDESCENCE_THICKNESS] = LAYER(iridescence) "iridescenceThicknessTexture",
    [RST_MAP_ANISOTROPY] = LAYER(anisotropy) "anisotropyTexture",
    [RST_MAP_DIFFUSE_TRANSMISSION] = LAYER(diffuse_transmission) "diffuseTransmissionTexture",
    [RST_MAP_DIFFUSE_TRANSMISSION_COLOR] =
        LAYER(diffuse_transmission) "diffuseTransmissionColorTexture",
    [RST_MAP_SPECULAR_GLOSSINESS] = LAYER(pbrSpecularGlossiness) "specularGlossinessTexture",
};

const gltf_field rsti_gltf_map_fields[] = {
    GLTF_FIELD("extensions/KHR_texture_transform/offset", rst_material_map, offset),
    GLTF_FIELD("extensions/KHR_texture_transform/scale", rst_material_map, scale),
    GLTF_FIELD("extensions/KHR_texture_transform/rotation", rst_material_map, rotation),
    {NULL},
};

float rsti_gltf_emissive_strength(gltf *g, const cJSON *material)
{
    static const gltf_field fields[] = {{GLTF_EMISSIVE_STRENGTH, 0, 1}, {NULL}};
    float strength = 1;
    rsti_gltf_fields(g, material, fields, &strength);
    return strength;
}
