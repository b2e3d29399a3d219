/// Scenes: a tree of nodes that carry meshes, lights and cameras.
///
/// Build one with the rst_scene_add_ functions, change it through its arrays, and call
/// rst_scene_update before drawing or asking about it. Many threads may read a scene, or one write.
#ifndef RASTRUM_SCENE_H
#define RASTRUM_SCENE_H

#include <rastrum/bounds.h>
#include <rastrum/pbr.h>

RST_BEGIN_DECLS

/// In place of an index.
enum { RST_NONE = -1 };

/// A mesh, or a range of one, with a material. Any number of nodes may show it.
typedef struct rst_part {
    /// Needs RST_POSITION; see rst_pbr_effect for the rest. A skin reads RST_BONE_INDICES and
    /// RST_BONE_WEIGHTS, and four more of each from RST_CUSTOM0 and RST_CUSTOM1 if both are there.
    rst_mesh *mesh;
    int32_t material; ///< RST_NONE: two-sided, in its vertex colours or the renderer's default.
    rst_primitive primitive;
    uint32_t first, count; ///< As in rst_geometry: zeros mean the whole mesh.
    bool clockwise;        ///< Front faces are clockwise, as in XNA, rather than as in glTF.
    bool srgb_colors;      ///< Vertex colours are sRGB, as in PLY and OBJ, rather than linear.
} rst_part;

/// `local = scale * rotation * translation * matrix`, and `world = local * the parent's world`.
typedef struct rst_node {
    const char *name; ///< NULL becomes "", as every name in a scene does.
    int32_t parent;   ///< Any other node, even one added later, or RST_NONE.
    rst_vec3 scale;
    rst_quat rotation; ///< Of any length but zero.
    rst_vec3 translation;
    rst_mat4 matrix; ///< Affine. Clips leave it alone, and reparenting adjusts it.
    bool hidden;     ///< Hides its descendants too, and their lights.

    int32_t first_part, part_count; ///< The run of the scene's parts that it shows.
    int32_t skin;   ///< Or RST_NONE. Joints alone place skinned parts, whatever the node's `world`.
    float *weights; ///< Of its parts' morph targets. The scene's copy may be changed.
    int32_t weight_count;
    rst_mat4 *instances; ///< Optional: the parts appear at each `instance * world`. Likewise.
    int32_t instance_count;

    rst_mat4 world; ///< Set by rst_scene_update.
} rst_node;

/// A root with identity transforms that shows nothing.
RST_API rst_node rst_node_default(void);

RST_API rst_mat4 rst_node_local(const rst_node *node);

/// What a camera sees along its -Z, with +Y up. The image gives the aspect ratio.
typedef struct rst_lens {
    float field_of_view; ///< Vertical, in radians. Zero: orthographic.
    float height;        ///< Of an orthographic view, in the scene's units.
    /// Distances to the clipping planes. A zero `far_plane` fits it to the scene; if both are zero,
    /// both are fitted, and an orthographic view shows what is behind it too.
    float near_plane, far_plane;
    /// Optional: the width over the height that the lens was made for. A narrower picture then
    /// shows more above and below, rather than less at the sides.
    float aspect_ratio;
    /// Where the view axis meets the picture: right and down from its centre, in fractions of its
    /// width and height.
    rst_vec2 shift;
    float stretch; ///< Magnifies horizontally, for pixels that are not square. Zero: 1.
} rst_lens;

/// A calibrated camera's focal lengths and principal point, in pixels. The picture's top left
/// corner is (0, 0), as in COLMAP: add 0.5 to OpenCV's `cx` and `cy`.
typedef struct rst_intrinsics {
    double fx, fy, cx, cy;
} rst_intrinsics;

/// The lens that gives a picture of that size those intrinsics. Its planes are left to be fitted.
RST_API rst_lens rst_lens_from_intrinsics(rst_intrinsics intrinsics, int32_t width, int32_t height);

typedef struct rst_scene_camera {
    const char *name;
    int32_t node;
    rst_lens lens;
} rst_scene_camera;

typedef struct rst_scene_light {
    int32_t node;    ///< RST_NONE: the light is in world space.
    rst_light light; ///< In the node's space. Scale changes neither its intensity nor its range.
} rst_scene_light;

typedef struct rst_variant_choice {
    int32_t part, material;
} rst_variant_choice;

/// Another look for the scene, such as a product's colour: other materials for some of its parts.
typedef struct rst_variant {
    const char *name;
    const rst_variant_choice *choices;
    int32_t choice_count;
} rst_variant;

/// What a file says of itself, such as its "copyright".
typedef struct rst_scene_tag {
    const char *name, *value;
} rst_scene_tag;

typedef struct rst_skin rst_skin; ///< See <rastrum/animation.h>.
typedef struct rst_clip rst_clip; ///< Likewise.

/// The arrays move when something is added. Their items may be changed, except for pointers, the
/// counts that go with them, and a part's primitive and range.
typedef struct rst_scene {
    rst_node *nodes;
    rst_part *parts;
    rst_material *materials;
    rst_scene_light *lights;
    rst_scene_camera *cameras;
    rst_skin *skins;
    rst_clip *clips;
    int32_t node_count, part_count, material_count, light_count, camera_count;
    int32_t skin_count, clip_count;

    rst_vec3 up; ///< Which way is up: +Y at first. Shadows fall on a floor across it.
    /// For a model that was moved to keep its precision: add this to get the file's coordinates.
    double origin[3];
    /// The way that the model faces, from which an azimuth of 0 looks at it. Zero, as at first: +Z,
    /// or what becomes of that when +Y is turned onto `up`.
    rst_vec3 front;

    rst_variant *variants;
    rst_scene_tag *tags;
    int32_t variant_count, tag_count;
} rst_scene;

/// `allocator` may be NULL.
RST_API rst_scene *rst_scene_create(const rst_allocator *allocator, rst_error *error);

/// `scene` may be NULL.
RST_API void rst_scene_destroy(rst_scene *scene);

// ---- Building ---------------------------------------------------------------------------------
// These copy what they are given, names and arrays included, retain meshes and textures, and
// return the new item's index, counting from 0. One that fails adds nothing and returns RST_NONE,
// as do all later ones until rst_scene_update has reported it. So one check serves a whole scene.

RST_API int32_t rst_scene_add_material(rst_scene *scene, const rst_material *material);

/// An index past the vertices, or a position that is not finite, is an error.
RST_API int32_t rst_scene_add_part(rst_scene *scene, const rst_part *part);

RST_API int32_t rst_scene_add_node(rst_scene *scene, const rst_node *node);

/// The short way to show something: adds a part of triangles, a copy of `material` (may be NULL)
/// and a node with `matrix`, and returns the node. The triangles are clockwise, like those of
/// <rastrum/shapes.h>. A NULL mesh adds only the node, to group others.
RST_API int32_t rst_scene_add_object(rst_scene *scene, int32_t parent, rst_mesh *mesh,
                                     const rst_material *material, rst_mat4 matrix);

RST_API int32_t rst_scene_add_light(rst_scene *scene, int32_t node, const rst_light *light);

RST_API int32_t rst_scene_add_camera(rst_scene *scene, const rst_scene_camera *camera);

/// Its parts must exist already. Their present materials are those that no variant gives.
RST_API int32_t rst_scene_add_variant(rst_scene *scene, const rst_variant *variant);

RST_API int32_t rst_scene_add_tag(rst_scene *scene, const char *name, const char *value);

// ---- Changing ---------------------------------------------------------------------------------

/// Checks every index, works out world matrices, and skins and morphs the parts that need it on
/// the threads of `context` (may be NULL). It fails for a cycle, a transform that is not finite or
/// an earlier failed addition; the scene then shows nothing until an update succeeds. Nodes that
/// have not changed cost only a comparison.
RST_API bool rst_scene_update(rst_scene *scene, rst_context *context, rst_error *error);

/// Gives `node` another parent, or RST_NONE, and keeps its place in the world. A cycle or a
/// singular parent is an error that changes nothing. It needs no update beforehand.
RST_API bool rst_scene_reparent(rst_scene *scene, int32_t node, int32_t parent, rst_error *error);

/// Makes the part show the whole of `mesh`, or with NULL nothing. Its morph targets stay only if it
/// uses the same vertices as before. A failure changes nothing. Follow it with rst_scene_update, as
/// you must an rst_mesh_update of one of the scene's meshes.
RST_API bool rst_scene_replace_mesh(rst_scene *scene, int32_t part, rst_mesh *mesh,
                                    rst_error *error);

/// Retains `texture` (may be NULL), and releases the one that the map had.
RST_API bool rst_scene_replace_texture(rst_scene *scene, int32_t material, rst_map_kind map,
                                       rst_texture *texture, rst_error *error);

/// Removes the node and, at the next rst_scene_update, its descendants, with their lights. No index
/// changes: each stays as a nameless joint that never shows anything again. Their parts stay too,
/// for other nodes.
RST_API bool rst_scene_remove_node(rst_scene *scene, int32_t node, rst_error *error);

/// Gives the parts the materials of `variant`, or with RST_NONE their first ones. Follow it with
/// rst_scene_update, which also reports a variant that does not exist.
RST_API void rst_scene_select_variant(rst_scene *scene, int32_t variant);

// ---- Asking -----------------------------------------------------------------------------------
// Answers are as of the last update, and leave hidden nodes out. `context` lends its threads, and
// may be NULL.

/// The first node of that name, or RST_NONE.
RST_API int32_t rst_scene_find_node(const rst_scene *scene, const char *name);

/// The first variant of that name, or RST_NONE.
RST_API int32_t rst_scene_find_variant(const rst_scene *scene, const char *name);

/// One instance of one part of one node, as a draw of your own needs it.
typedef struct rst_scene_item {
    int32_t node, part;
    int32_t instance;             ///< 0 for a node without instances.
    rst_geometry geometry;        ///< Already skinned and morphed. Valid until the next update.
    rst_mat4 world;               ///< For that geometry, with the instance's transform.
    const rst_material *material; ///< NULL if the part has none.
    bool clockwise;               ///< Front faces are clockwise, after any mirroring by `world`.
    rst_cull cull;                ///< Culls the back faces, unless the part is two-sided.
} rst_scene_item;

/// Steps through what is shown, by node, part and instance. False after the last.
///
///     for (rst_scene_item item = {0}; rst_scene_next_item(scene, &item);)
RST_API bool rst_scene_next_item(const rst_scene *scene, rst_scene_item *item);

/// What is shown, counting each instance.
typedef struct rst_scene_totals {
    uint64_t triangles, lines, points, vertices;
} rst_scene_totals;

RST_API rst_scene_totals rst_scene_count(const rst_scene *scene);

/// The smallest box around the posed vertices in use. False if nothing is shown.
RST_API bool rst_scene_bounds(const rst_scene *scene, rst_context *context, rst_box *bounds);

/// Fits a camera closely to the posed vertices. `view` is that of a camera standing on the point to
/// aim at, and the scene is to take at most `fill` (such as 0.9) of the picture's width and height.
/// Returns how far the camera must back away or, for a zero `field_of_view`, the orthographic
/// height; 0 if the scene has no extent. For several poses or directions, take the greatest.
RST_API float rst_scene_fit(const rst_scene *scene, rst_context *context, rst_mat4 view,
                            float field_of_view, float aspect_ratio, float fill);

/// The view matrix of one of the scene's cameras, without its node's scale. The identity for an
/// index that names none.
RST_API rst_mat4 rst_scene_camera_view(const rst_scene *scene, int32_t camera);

typedef struct rst_hit {
    int32_t node, part;
    int32_t instance;  ///< 0 for a node without instances.
    uint32_t triangle; ///< Within the part.
    float distance;    ///< In lengths of the ray's direction.
    rst_vec3 position;
    rst_vec3 normal; ///< The triangle's own: of unit length, and facing the ray.
    /// The weights that the triangle's corners have at `position`. They sum to 1. In a strip's odd
    /// triangles, the last two corners change places.
    rst_vec3 barycentric;
} rst_hit;

/// The nearest posed triangle along `ray`, passing through the backs of one-sided ones. Alpha plays
/// no part; to pick exactly what is seen, use the renderer's ids. Of equally near triangles, the
/// first by node, part, instance and number wins. `hit` may be NULL, and a miss leaves it alone.
///
/// The first ray to reach a mesh builds a hierarchy for it, which the scene keeps: about 45 bytes a
/// triangle. Without that memory, answers are the same but slower.
RST_API bool rst_scene_pick(const rst_scene *scene, rst_ray ray, rst_hit *hit);

/// Picks with each of `count` rays, and returns how many hit. A miss gives RST_NONE for the node,
/// part and instance, an infinite distance, and zeros for the rest.
RST_API size_t rst_scene_pick_many(const rst_scene *scene, rst_context *context,
                                   const rst_ray *rays, size_t count, rst_hit *hits);

RST_END_DECLS

#endif
