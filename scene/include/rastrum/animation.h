/// Skins, morph targets and clips, as glTF defines them. The rst_scene_add_ functions here copy
/// and fail like those of <rastrum/scene.h>.
#ifndef RASTRUM_ANIMATION_H
#define RASTRUM_ANIMATION_H

#include <rastrum/scene.h>

RST_BEGIN_DECLS

/// A vertex goes to the weighted mean of `vertex * inverse bind matrix * joint's world`.
/// Weights need not sum to 1; a weighted joint that the skin lacks fails rst_scene_update.
struct rst_skin {
    const int32_t *joints;                 ///< Nodes, perhaps yet to be added. Any number.
    const rst_mat4 *inverse_bind_matrices; ///< One for each joint. NULL: identities.
    int32_t joint_count;
};

RST_API int32_t rst_scene_add_skin(rst_scene *scene, const rst_skin *skin);

/// What a weight of 1 adds to each vertex of a part's mesh. Each array may be NULL.
typedef struct rst_morph_target {
    const rst_vec3 *positions, *normals, *tangents;
    /// Optional: the vertices that an array is for, as increasing uint32_t. Others do not move.
    rst_bytes position_vertices, normal_vertices, tangent_vertices;
} rst_morph_target;

/// Returns the target's index within the part, which is that of its weight in a node.
/// Weights that a node lacks count as 0.
RST_API int32_t rst_scene_add_morph_target(rst_scene *scene, int32_t part,
                                           const rst_morph_target *target);

typedef enum rst_property {
    RST_PROPERTY_TRANSLATION, ///< 3 floats a value.
    RST_PROPERTY_ROTATION,    ///< 4: x, y, z, w.
    RST_PROPERTY_SCALE,       ///< 3.
    RST_PROPERTY_WEIGHTS,     ///< The node's `weight_count`, or those that `field` picks.
    RST_PROPERTY_VISIBLE,     ///< 1: zero makes the node `hidden`.
    // These are no node's, and the channel's `field` says what they drive.
    RST_PROPERTY_MATERIAL,          ///< Floats of an rst_material.
    RST_PROPERTY_LIGHT,             ///< Floats of an rst_light.
    RST_PROPERTY_LENS,              ///< Floats of a camera's rst_lens.
    RST_PROPERTY_EMISSIVE_STRENGTH, ///< 1: multiplies `emissive`, as earlier channels leave it.
} rst_property;

typedef enum rst_interpolation {
    RST_INTERPOLATE_LINEAR, ///< Rotations take the shorter arc, at an even speed.
    RST_INTERPOLATE_STEP,
    RST_INTERPOLATE_CUBIC, ///< Three values a key: in-tangent, value, out-tangent; per second.
} rst_interpolation;

/// Such as `{2, offsetof(rst_material, base_color), 4}`.
typedef struct rst_channel_field {
    int32_t index;   ///< Of the material, light or camera, which must exist already.
    uint32_t offset; ///< In bytes.
    uint32_t count;  ///< Of floats.
} rst_channel_field;

/// The keys of one property. The first and last hold before and after them.
typedef struct rst_channel {
    int32_t node; ///< Must exist already. The property's present value becomes its rest value.
    rst_property property;
    rst_interpolation interpolation;
    rst_bytes times;  ///< Floats: seconds, never decreasing.
    rst_bytes values; ///< Floats.
    rst_channel_field field;
} rst_channel;

struct rst_clip {
    const char *name;
    const rst_channel *channels;
    int32_t channel_count;
    float duration; ///< The time of the last key. Set by rst_scene_add_clip.
};

RST_API int32_t rst_scene_add_clip(rst_scene *scene, const rst_clip *clip);

/// The first clip of that name, or RST_NONE.
RST_API int32_t rst_scene_find_clip(const rst_scene *scene, const char *name);

/// Returns all that any clip drives to rest, then applies `clip` (RST_NONE: none) at `seconds`.
/// Follow it with rst_scene_update, which also reports a clip that does not exist.
RST_API void rst_scene_animate(rst_scene *scene, int32_t clip, float seconds);

/// Moves what `clip` drives from where it is toward its pose at `seconds`, by `amount` from 0 to 1.
/// After rst_scene_animate, this fades between two clips or lays one over another.
RST_API void rst_scene_blend(rst_scene *scene, int32_t clip, float seconds, float amount);

RST_END_DECLS

#endif
