// What the PBR shaders read, in eye space. Draws whose shared part has the same bytes share pixel
// batches, so that part has no padding.
#ifndef EFFECTS_PBR_UNIFORMS_H
#define EFFECTS_PBR_UNIFORMS_H

#include "eye.h"

#include <rastrum/pbr.h>

/// In place of a varying's, a slot's or a placement's index.
enum { RSTI_NONE = -1 };

// ---- Lighting ---------------------------------------------------------------------------------

typedef struct rsti_pbr_light {
    rst_light_type type;
    rst_vec3 color; ///< Times the intensity, over pi.
    rst_vec3 position;
    rst_vec3 backward; ///< Unit, against the way it shines.
    float inverse_range_squared;
    float cone_scale, cone_offset;
} rsti_pbr_light;

/// Along each side of the square that filters a shadow.
enum { RSTI_SHADOW_TAPS = 4 };

/// One depth map of a light.
typedef struct rsti_shadow_view {
    rst_mat4 to_map; ///< To texture coordinates and depth, all times w.
    float lift;      ///< Times w, along the normal, to keep a surface from shading itself.
    float reach;     ///< How far from the map's middle it serves, in texture coordinates.
    rst_vec2 step;   ///< Between taps.
} rsti_shadow_view;

/// A light's maps. Of those that hold a point, the last counts.
typedef struct rsti_shadow_run {
    int32_t first, count;
} rsti_shadow_run;

enum { RSTI_MOST_SHADOW_VIEWS = 64 };

/// The layers of one texture, whose views start from view space divided by `unit`.
typedef struct rsti_shadow_set {
    double unit;
    rsti_shadow_run runs[RST_MAX_PBR_LIGHTS];
    rsti_pbr_light sun; ///< One that the surroundings hold, if it has a run.
    rsti_shadow_run sun_run;
    rsti_shadow_view views[RSTI_MOST_SHADOW_VIEWS];
} rsti_shadow_set;

/// The light from far away.
typedef struct rsti_surroundings {
    const rst_environment *panorama; ///< NULL: the studio.
    rst_vec3 axes[3];                ///< The panorama's x, y and z.
    rst_vec3 tint, ambient;
    int32_t shines; ///< Whether `tint` is not black.
} rsti_surroundings;

/// How light becomes what the pass stores.
typedef enum rsti_encoding {
    RSTI_ENCODE_SRGB,   ///< Through the tone curve and the sRGB curve.
    RSTI_ENCODE_TONED,  ///< Through the tone curve.
    RSTI_ENCODE_LINEAR, ///< As it is. A second target receives the share that is unlit.
} rsti_encoding;

typedef struct rsti_exposure {
    float gain;
    float brightest; ///< What the target holds without overflow.
    rst_tone_curve curve;
    rsti_encoding encoding;
} rsti_exposure;

/// See occluder.h.
typedef struct rsti_occluder_code rsti_occluder_code;

// ---- The surface ------------------------------------------------------------------------------

/// What a draw writes.
typedef enum rsti_pbr_output {
    RSTI_PBR_LIGHT,
    RSTI_PBR_COVERAGE, ///< No colour: only which pixels are covered matters.
    /// The reversed depth at the pixel's centre, as red. All its samples take that as their depth,
    /// and a second target gets 1.
    RSTI_PBR_DEPTH,
    /// The normal of the side in view, in view space and without its map, as (n + 1) / 2; alpha 1.
    RSTI_PBR_NORMALS,
    /// The same with its map.
    RSTI_PBR_SURFACE,
} rsti_pbr_output;

/// Keeps only the pixels that lie between two pictures of reversed depths, which are stretched over
/// the pass. One at the depth of `nearer` is left out, and one at that of `farther` is kept.
typedef struct rsti_slab {
    const float *nearer, *farther; ///< NULL: no limit. Borrowed until rst_end.
    int32_t width, height;
} rsti_slab;

/// Bits of `features`.
enum {
    RSTI_LIT = 1 << 0, ///< It has normals, given or flat, and they matter.
    RSTI_INSTANCED = 1 << 1,
    RSTI_SRGB_COLORS = 1 << 2,
    RSTI_CUT_OUT = 1 << 3,     ///< Absent where the finest texels' alpha is below the cutoff.
    RSTI_CUT_BLENDED = 1 << 4, ///< Absent where the filtered alpha is.
    RSTI_BLENDED = 1 << 5,
    RSTI_MULTISAMPLED = 1 << 6,
    RSTI_PLACED_PER_PIXEL = 1 << 7, ///< Too many placements for varyings: those hold both raw sets.

    RSTI_SPECULAR = 1 << 8,
    RSTI_SPECULAR_GLOSSINESS = 1 << 9,
    RSTI_TRANSMISSION = 1 << 10,
    RSTI_DIFFUSE_TRANSMISSION = 1 << 11,
    RSTI_VOLUME = 1 << 12,
    RSTI_CLEARCOAT = 1 << 13,
    RSTI_SHEEN = 1 << 14,
    RSTI_IRIDESCENCE = 1 << 15,
    RSTI_ANISOTROPY = 1 << 16,
    RSTI_LAYERS = 2 * RSTI_ANISOTROPY - RSTI_SPECULAR,
};

/// When a normal is turned round.
typedef enum rsti_flip {
    RSTI_FLIP_NEVER,
    RSTI_FLIP_CLOCKWISE,
    RSTI_FLIP_COUNTER_CLOCKWISE,
    RSTI_FLIP_AWAY, ///< For points and lines, which have no sides: when it points away.
} rsti_flip;

/// Texture coordinates that one or more maps share.
typedef struct rsti_placement {
    int32_t set; ///< 0 or 1.
    rst_vec2 u_axis, v_axis, offset;
} rsti_placement;

/// Where things are, or RSTI_NONE.
typedef struct rsti_pbr_layout {
    /// Varyings. Texture coordinates come last, and only they are not interpolated at once.
    int16_t position, normal, tangent, color, thickness, first_uv;
    int16_t uv_sets; ///< Bit i: the geometry has set i, and it is used.
    int16_t placement_count;
    int16_t shadow_slot, backdrop_slot;
    int32_t tangent_map;
    int16_t slots[RST_MAP_COUNT], placements[RST_MAP_COUNT];
    int32_t map_slots;           ///< Maps take this many of the first slots. Equal ones share.
    uint8_t maps[RST_MAP_COUNT]; ///< The first in each of those.
} rsti_pbr_layout;

/// A material's factors, each within its range. Those of absent layers are zero.
typedef struct rsti_pbr_factors {
    rst_vec4 base_color;
    rst_vec3 emissive;
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff;
    float ior, reflectance; ///< The latter head-on, of what is not metal.

    float specular;
    rst_vec3 specular_color;
    float transmission, dispersion, thickness;
    rst_vec3 absorption; ///< Halvings over a unit of eye space.
    rst_diffuse_transmission diffuse_transmission;
    rst_clearcoat clearcoat;
    rst_sheen sheen;
    rst_iridescence iridescence;
    float anisotropy;
    rst_vec2 anisotropy_turn; ///< The cosine and the sine.
} rsti_pbr_factors;

// ---- Together ---------------------------------------------------------------------------------

typedef union rsti_pbr_entry {
    rsti_pbr_light light;
    rsti_placement placement;
} rsti_pbr_entry;

typedef struct rsti_pbr_shared {
    rsti_eye eye;
    rsti_surroundings surroundings;
    const rsti_occluder_code *const *occluder; ///< By instruction set. May be NULL.
    const void *occluder_data;
    const rsti_shadow_set *shadow_set; ///< May be NULL.
    rsti_slab slab;
    rst_vec2 pass_size;
    float depth_sign, depth_start; ///< They turn the pass's depths into reversed ones.
    rsti_exposure exposure;
    rsti_shadow_view shadow; ///< The first light's, from eye space, unless there is a set.
    int32_t reflection_taps;
    int32_t light_count;

    rsti_pbr_output output;
    uint32_t features;
    rsti_flip flip;
    rsti_pbr_layout layout;
    rsti_pbr_factors factors;
    /// The lights, and after them the placements. A draw copies only those in use.
    rsti_pbr_entry entries[RST_MAX_PBR_LIGHTS + RST_MAP_COUNT];
} rsti_pbr_shared;

static inline const rsti_placement *rsti_placement_at(const rsti_pbr_shared *shared, int32_t index)
{
    return &shared->entries[shared->light_count + index].placement;
}

static inline bool rsti_needs_normals(rsti_pbr_output output)
{
    return output != RSTI_PBR_COVERAGE && output != RSTI_PBR_DEPTH;
}

static inline bool rsti_has_slab(const rsti_pbr_shared *shared)
{
    return shared->slab.nearer || shared->slab.farther;
}

/// Whether a cut-out's edge is drawn by alpha to coverage.
static inline bool rsti_cuts_samples(const rsti_pbr_shared *shared)
{
    return shared->features & RSTI_CUT_OUT && shared->features & RSTI_MULTISAMPLED &&
           shared->layout.slots[RST_MAP_BASE_COLOR] != RSTI_NONE;
}

typedef struct rsti_pbr_uniforms {
    const rsti_pbr_shared *shared; ///< All that the pixel stage reads.
    rst_mat4 to_clip, to_eye, normals_to_eye, tangents_to_eye;
    float handedness; ///< -1 if `to_eye` mirrors, otherwise 1.
} rsti_pbr_uniforms;

RST_DECLARE_SHADER(rsti_pbr_shader);

/// For a rectangle given in clip space.
typedef struct rsti_background_uniforms {
    rst_mat4 to_direction; ///< From (x, y, 1) in clip space to eye space.
    rsti_surroundings surroundings;
    rsti_exposure exposure;
} rsti_background_uniforms;

RST_DECLARE_SHADER(rsti_background_shader);

RST_DECLARE_STORE_SHADER(rsti_tone_shader);

#endif
