// The starting values of the metallic-roughness effect and its parts.
#include <rastrum/color.h>
#include <rastrum/matrix.h>
#include <rastrum/pbr.h>
#include <rastrum/scalar.h>

static const struct {
    const char *name;
    bool srgb;
} map_kinds[RST_MAP_COUNT] = {
    [RST_MAP_BASE_COLOR] = {"base-color", true},
    [RST_MAP_METALLIC_ROUGHNESS] = {"metallic-roughness", false},
    [RST_MAP_NORMAL] = {"normal", false},
    [RST_MAP_OCCLUSION] = {"occlusion", false},
    [RST_MAP_EMISSIVE] = {"emissive", true},
    [RST_MAP_TRANSMISSION] = {"transmission", false},
    [RST_MAP_THICKNESS] = {"thickness", false},
    [RST_MAP_SPECULAR] = {"specular", false},
    [RST_MAP_SPECULAR_COLOR] = {"specular-color", true},
    [RST_MAP_CLEARCOAT] = {"clearcoat", false},
    [RST_MAP_CLEARCOAT_ROUGHNESS] = {"clearcoat-roughness", false},
    [RST_MAP_CLEARCOAT_NORMAL] = {"clearcoat-normal", false},
    [RST_MAP_SHEEN_COLOR] = {"sheen-color", true},
    [RST_MAP_SHEEN_ROUGHNESS] = {"sheen-roughness", false},
    [RST_MAP_IRIDESCENCE] = {"iridescence", false},
    [RST_MAP_IRIDESCENCE_THICKNESS] = {"iridescence-thickness", false},
    [RST_MAP_ANISOTROPY] = {"anisotropy", false},
    [RST_MAP_DIFFUSE_TRANSMISSION] = {"diffuse-transmission", false},
    [RST_MAP_DIFFUSE_TRANSMISSION_COLOR] = {"diffuse-transmission-color", true},
    [RST_MAP_SPECULAR_GLOSSINESS] = {"specular-glossiness", true},
};

const char *rst_map_name(rst_map_kind kind)
{
    return (uint32_t)kind < RST_MAP_COUNT ? map_kinds[kind].name : NULL;
}

bool rst_map_is_srgb(rst_map_kind kind)
{
    return (uint32_t)kind < RST_MAP_COUNT && map_kinds[kind].srgb;
}

rst_material rst_material_default(void)
{
    rst_material material = {.base_color = {1, 1, 1, 1},
                             .roughness = 0.5f,
                             .normal_scale = 1,
                             .occlusion_strength = 1,
                             .alpha_cutoff = 0.5f,
                             .ior = 1.5f,
                             .volume.attenuation_color = {1, 1, 1},
                             .specular = {.strength = 1, .color = {1, 1, 1}},
                             .clearcoat.normal_scale = 1,
                             .iridescence = {.ior = 1.3f, .thinnest = 100, .thickest = 400},
                             .diffuse_transmission.color = {1, 1, 1},
                             .specular_glossiness = {.specular = {1, 1, 1}, .glossiness = 1}};
    for (int map = 0; map < RST_MAP_COUNT; map++)
        material.maps[map].scale = (rst_vec2){1, 1};
    return material;
}

static float linear_channel(uint8_t premultiplied, uint8_t alpha)
{
    return alpha ? rst_srgb_to_linear(rst_min((float)premultiplied / (float)alpha, 1)) : 0;
}

rst_material rst_material_from_color(rst_color color, float metallic, float roughness)
{
    const rst_float_mode mode = rst_float_mode_enter();
    rst_material material = rst_material_default();
    material.base_color =
        (rst_vec4){linear_channel(color.r, color.a), linear_channel(color.g, color.a),
                   linear_channel(color.b, color.a), rst_color_to_vec4(color).w};
    material.metallic = metallic;
    material.roughness = roughness;
    material.alpha_mode = color.a < 255 ? RST_ALPHA_BLEND : RST_ALPHA_OPAQUE;
    rst_float_mode_leave(mode);
    return material;
}

rst_light rst_light_default(rst_light_type type)
{
    return (rst_light){.type = type,
                       .color = {1, 1, 1},
                       .intensity = RST_PI,
                       .direction = {0, 0, -1},
                       .outer_cone = RST_PI_OVER_4};
}

rst_pbr_effect rst_pbr_effect_default(void)
{
    return (rst_pbr_effect){.world = RST_MAT4_IDENTITY,
                            .view = RST_MAT4_IDENTITY,
                            .projection = RST_MAT4_IDENTITY,
                            .material = rst_material_default(),
                            .environment = {1, 1, 1}};
}
