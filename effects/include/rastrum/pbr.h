/// The materials of glTF 2.0 and its extensions, shaded in linear light.
#ifndef RASTRUM_PBR_H
#define RASTRUM_PBR_H

#include <rastrum/draw.h>
#include <rastrum/environment.h>

RST_BEGIN_DECLS

/// A texture and its placement. Coordinates are scaled, rotated, then offset, as
/// KHR_texture_transform has it; (0, 0) is the image's top left corner.
typedef struct rst_material_map {
    rst_texture *texture; ///< NULL: no map.
    rst_sampler sampler;
    int32_t uv_set; ///< 0 for RST_TEXCOORD, 1 for RST_TEXCOORD1. A set the mesh lacks is (0, 0).
    rst_vec2 offset, scale;
    float rotation; ///< Radians.
} rst_material_map;

/// Create every texture with `keep_straight`, and the sRGB ones as RST_TEXTURE_SRGB8.
typedef enum rst_map_kind {
    RST_MAP_BASE_COLOR,         ///< sRGB, with alpha.
    RST_MAP_METALLIC_ROUGHNESS, ///< Roughness in green, metal in blue.
    RST_MAP_NORMAL,             ///< In tangent space, with green toward the image's top.
    RST_MAP_OCCLUSION,          ///< In red. It dims the environment only.
    RST_MAP_EMISSIVE,           ///< sRGB.

    RST_MAP_TRANSMISSION,               ///< In red.
    RST_MAP_THICKNESS,                  ///< In green.
    RST_MAP_SPECULAR,                   ///< In alpha.
    RST_MAP_SPECULAR_COLOR,             ///< sRGB.
    RST_MAP_CLEARCOAT,                  ///< In red.
    RST_MAP_CLEARCOAT_ROUGHNESS,        ///< In green.
    RST_MAP_CLEARCOAT_NORMAL,           ///< As RST_MAP_NORMAL.
    RST_MAP_SHEEN_COLOR,                ///< sRGB.
    RST_MAP_SHEEN_ROUGHNESS,            ///< In alpha.
    RST_MAP_IRIDESCENCE,                ///< In red.
    RST_MAP_IRIDESCENCE_THICKNESS,      ///< In green: from the thinnest to the thickest.
    RST_MAP_ANISOTROPY,                 ///< A direction in red and green, strength in blue.
    RST_MAP_DIFFUSE_TRANSMISSION,       ///< In alpha.
    RST_MAP_DIFFUSE_TRANSMISSION_COLOR, ///< sRGB.
    RST_MAP_SPECULAR_GLOSSINESS,        ///< sRGB specular colour, with glossiness in alpha.
    RST_MAP_COUNT
} rst_map_kind;

/// Such as "base-color"; NULL for a value that is no kind.
RST_API const char *rst_map_name(rst_map_kind kind);

/// Whether the map holds colours, and so belongs in an RST_TEXTURE_SRGB8 texture.
RST_API bool rst_map_is_srgb(rst_map_kind kind);

typedef enum rst_alpha_mode {
    RST_ALPHA_OPAQUE, ///< Alpha is ignored.
    RST_ALPHA_MASK,   ///< Opaque where alpha reaches `alpha_cutoff`, absent elsewhere.
    RST_ALPHA_BLEND,
} rst_alpha_mode;

/// KHR_materials_volume: what lies behind a surface that transmits light.
typedef struct rst_volume {
    float thickness; ///< In the mesh's own units. Zero: a thin wall, which does not bend light.
    /// White light has `attenuation_color` after this distance in the world. Zero: it never fades.
    float attenuation_distance;
    rst_vec3 attenuation_color;
} rst_volume;

/// KHR_materials_specular: scales and tints the reflection of what is not metal.
typedef struct rst_specular {
    bool enabled;
    float strength;
    rst_vec3 color; ///< May exceed 1.
} rst_specular;

/// KHR_materials_clearcoat: varnish over everything else.
typedef struct rst_clearcoat {
    float strength, roughness;
    float normal_scale; ///< Of RST_MAP_CLEARCOAT_NORMAL.
} rst_clearcoat;

/// KHR_materials_sheen: the fibres of cloth.
typedef struct rst_sheen {
    rst_vec3 color;
    float roughness;
} rst_sheen;

/// KHR_materials_iridescence: a thin film, as on a soap bubble.
typedef struct rst_iridescence {
    float strength;
    float ior;                ///< Of the film. Zero: 1.3.
    float thinnest, thickest; ///< Nanometres. Without a map the film is at its thickest.
} rst_iridescence;

/// KHR_materials_anisotropy: highlights stretched along the tangent, as on brushed metal.
typedef struct rst_anisotropy {
    float strength;
    float rotation; ///< Radians from the tangent toward the bitangent.
} rst_anisotropy;

/// KHR_materials_diffuse_transmission: light that scatters through, as in a leaf or a lampshade.
typedef struct rst_diffuse_transmission {
    float strength;
    rst_vec3 color;
} rst_diffuse_transmission;

/// KHR_materials_pbrSpecularGlossiness. When it is enabled the base colour and its map are the
/// diffuse colour, and `metallic`, `roughness`, their map, `ior` and `specular` are ignored.
typedef struct rst_specular_glossiness {
    bool enabled;
    rst_vec3 specular;
    float glossiness;
} rst_specular_glossiness;

/// Colours are linear, and maps multiply their factors. Factors are clamped to their range, which
/// is 0 to 1 unless a field says otherwise.
typedef struct rst_material {
    rst_vec4 base_color; ///< Not premultiplied. Vertex colours multiply it too.
    float metallic, roughness;
    rst_vec3 emissive; ///< May exceed 1.
    float normal_scale, occlusion_strength;
    rst_material_map maps[RST_MAP_COUNT];
    rst_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool two_sided;
    bool unlit; ///< Shows the base colour as it is, without lights, exposure or tone curve.

    // The layers. Each is absent, and costs nothing, while its first field is zero.
    float ior;          ///< The index of refraction, from 1 up. Zero: 1.5.
    float transmission; ///< How much of the diffuse light passes through instead, as in glass.
    rst_volume volume;
    float dispersion; ///< Of a volume: 20 over the Abbe number, from 0 up.
    rst_specular specular;
    rst_clearcoat clearcoat;
    rst_sheen sheen;
    rst_iridescence iridescence;
    rst_anisotropy anisotropy;
    rst_diffuse_transmission diffuse_transmission;
    rst_specular_glossiness specular_glossiness;
} rst_material;

/// White, opaque and one-sided, with roughness 0.5 and no metal. (A glTF file that leaves them
/// out means 1 for both.) No layer is present, and their other fields have glTF's defaults.
RST_API rst_material rst_material_default(void);

/// The default with an sRGB colour, such as RST_GOLD. Alpha below 255 makes it blend.
RST_API rst_material rst_material_from_color(rst_color color, float metallic, float roughness);

typedef enum rst_light_type {
    RST_LIGHT_DIRECTIONAL,
    RST_LIGHT_POINT,
    RST_LIGHT_SPOT,
} rst_light_type;

/// A light of KHR_lights_punctual.
typedef struct rst_light {
    rst_light_type type;
    rst_vec3 color; ///< Linear.
    /// A matt white surface that faces a directional light of pi, or a point light of pi from one
    /// unit away, has the value 1.
    float intensity;
    rst_vec3 position;  ///< Of a point or spot light.
    rst_vec3 direction; ///< Where a directional or spot light shines; of any length.
    float range;        ///< Where a point or spot light has faded out. Zero: nowhere.
    float inner_cone,
        outer_cone; ///< Radians from a spot's axis to where it starts and ends fading.
} rst_light;

/// White, of intensity pi, at the origin, shining along -Z; a spot's cones are 0 and pi / 4.
RST_API rst_light rst_light_default(rst_light_type type);

/// What a light sees, for deciding what it reaches.
typedef struct rst_shadow {
    rst_texture *depth;       ///< RST_TEXTURE_DEPTH, with 0 nearest. NULL: no shadow.
    rst_mat4 view_projection; ///< From the world to the light's clip space; orthographic.
    float softness;           ///< The half-width of a shadow's edge, in texels.
} rst_shadow;

typedef enum rst_tone_curve {
    RST_TONE_NEUTRAL, ///< Khronos PBR Neutral: keeps base colours, and rolls highlights off.
    RST_TONE_NONE,    ///< Values above 1 clip.
    RST_TONE_ACES,    ///< Stephen Hill's fit, as three.js has it: more contrast, paler highlights.
} rst_tone_curve;

enum { RST_MAX_PBR_LIGHTS = 16 };

/// It reads RST_POSITION and, where the geometry has them, RST_NORMAL, RST_TANGENT, RST_COLOR, both
/// sets of texture coordinates and RST_TRANSFORM0 to 2. Triangles without normals are flat; points
/// and lines without them are not lit. Missing tangents come from the texture coordinates.
typedef struct rst_pbr_effect {
    rst_mat4 world, view, projection;
    rst_material material;

    const rst_light *lights; ///< In world space. The draw copies them.
    uint32_t light_count;    ///< At most RST_MAX_PBR_LIGHTS.
    rst_shadow shadow;       ///< Of the first light.
    /// The linear colour and strength of the surroundings: `panorama`, or else a built-in
    /// photographic studio, which follows the camera.
    rst_vec3 environment;
    rst_vec3 ambient; ///< Light that comes evenly from all around.

    float exposure; ///< Stops.
    rst_tone_curve tone_curve;
    bool clockwise;   ///< Front faces are clockwise, as in XNA, rather than as in glTF.
    bool srgb_colors; ///< Vertex colours are sRGB rather than linear.

    const rst_environment *panorama; ///< Fixed to the world. Borrowed until rst_end.
    rst_quat panorama_rotation;      ///< Turns it in the world. Zero: not at all.
    /// What a material with `transmission` shows: this camera's picture of what lies behind it,
    /// drawn to a float texture with mipmaps. Where that is transparent or NULL, the surroundings.
    rst_texture *backdrop;
} rst_pbr_effect;

/// Identity matrices, the default material, the studio at full strength and no lights.
RST_API rst_pbr_effect rst_pbr_effect_default(void);

/// `state` may be NULL. The material settles what it leaves at the default: a blended material
/// blends and does not write depth, and back faces are culled unless the material is two-sided.
/// A `world` that mirrors keeps its front faces in front.
///
/// A pass with a float target or a store shader receives linear light, exposed but not through the
/// tone curve. Any other receives the finished picture.
RST_API void rst_draw_pbr(rst_context *context, const rst_pbr_effect *effect,
                          const rst_geometry *geometry, const rst_state *state);

/// Draws the effect's surroundings at the far plane, before or after what is opaque.
RST_API void rst_draw_pbr_background(rst_context *context, const rst_pbr_effect *effect,
                                     const rst_state *state);

typedef struct rst_tone_uniforms {
    rst_tone_curve curve;
    rst_color background; ///< Premultiplied. The finished picture is laid over it.
} rst_tone_uniforms;

/// A pass's `store_shader`, so that it blends in linear light and applies the tone curve last. The
/// first target is RST_RGBA8 or RST_BGRA8, cleared to transparent. For unlit materials to escape
/// the curve, add a second: transient, and RST_R8.
RST_API const rst_store_shader *rst_tone_shader(void);

RST_END_DECLS

#endif
