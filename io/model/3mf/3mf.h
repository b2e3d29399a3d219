// What the files of the 3MF reader share. They work in this order:
//
//   3mf.c         finds the model parts in the package, and unpacks them
//   model_part.c  lists each one's resources and items, and sets the meshes' text aside
//   mesh.c        parses that text on all threads
//   slicer.c      adds what a slicer's project says of the objects
//   build.c       turns the items into nodes, asking for
//   surface.c     each object's meshes, which asks for
//   properties.c  each triangle's colours and look, from the groups that resources.c parses
//   paint.c       and the pieces that a slicer's brush left of it
//   looks.c       turns the looks into materials, and layers.c blends their textures
#ifndef MODEL_3MF_H
#define MODEL_3MF_H

#include "xml.h"

#include "io/model/draft.h"
#include "io/model/packed/zip.h"

/// In place of an id or an index that the file leaves out.
#define RSTI_3MF_ABSENT UINT32_MAX

enum { RSTI_3MF_MAX_LAYERS = 8 };

/// For a colour that is missing. It and the finish are those of a part without a material.
#define RSTI_3MF_GREY ((rst_color){200, 200, 200, 255})
#define RSTI_3MF_PLASTIC ((rsti_3mf_finish){0, 140})

#define RSTI_3MF_IDENTITY ((rsti_3mf_transform){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

/// A part of the package that holds XML of the model.
typedef struct rsti_3mf_file {
    const rsti_zip_entry *entry;
    rsti_source contents;
    rsti_text text;
    double millimeters; ///< In its unit.
} rsti_3mf_file;

/// An id counts only within its file.
typedef struct rsti_3mf_id {
    uint32_t file, number;
} rsti_3mf_id;

typedef enum rsti_3mf_kind {
    RSTI_3MF_BASE_MATERIALS,
    RSTI_3MF_COMPOSITES,
    RSTI_3MF_COLORS,
    RSTI_3MF_COORDINATES,
    RSTI_3MF_LAYERS,
    RSTI_3MF_TEXTURE,
    RSTI_3MF_METALLIC,
    RSTI_3MF_SPECULAR,
    RSTI_3MF_TRANSLUCENT,
    RSTI_3MF_KIND_COUNT
} rsti_3mf_kind;

/// From 0 to 255.
typedef struct rsti_3mf_finish {
    uint8_t metallic, roughness;
} rsti_3mf_finish;

/// A child of a resource. Those of RSTI_3MF_LAYERS take an index for each layer.
typedef union rsti_3mf_item {
    rst_vec2 uv;
    rst_color color;
    uint32_t index;
    rsti_3mf_finish finish;
} rsti_3mf_item;

/// Any resource but an object. Its children are parsed when it is first used.
typedef struct rsti_3mf_resource {
    rsti_3mf_id id;
    rsti_3mf_kind kind;
    rsti_xml xml;
    rsti_xml_element element;
    bool is_parsed;
    rsti_array items;
    struct rsti_3mf_resource *display; ///< Or NULL.
    /// The bases of composites, the texture of coordinates, or each layer's group. Or NULLs.
    struct rsti_3mf_resource *sources[RSTI_3MF_MAX_LAYERS];
    uint32_t source_count;
    bool multiplies[RSTI_3MF_MAX_LAYERS];
    rsti_text constituents;

    // Of a texture.
    const char *path;
    rsti_source file;
    rst_image image; ///< Decoded only to be blended.
    bool is_decoded;
    rst_sampler sampler;
    bool ends[2]; ///< Along u and v, nothing lies beyond its edges.
} rsti_3mf_resource;

/// What a triangle has besides its corners.
typedef struct rsti_3mf_traits {
    uint32_t group, indices[3];
    const char *paint_end; ///< After the last digit of a slicer's painting, or NULL.
} rsti_3mf_traits;

extern const rsti_3mf_traits rsti_3mf_no_traits;

static inline bool rsti_3mf_same_properties(const rsti_3mf_traits *a, const rsti_3mf_traits *b)
{
    return a->group == b->group && memcmp(a->indices, b->indices, sizeof a->indices) == 0;
}

/// An affine matrix for row vectors, as the file lists it.
typedef struct rsti_3mf_transform {
    double rows[4][3];
} rsti_3mf_transform;

/// An item of the build, or a component.
typedef struct rsti_3mf_use {
    rsti_3mf_id object;
    rsti_3mf_transform transform; ///< Its translation is in millimeters.
    uint32_t filament;            ///< From 1. Zero, here and below: that of what holds it.
    enum { RSTI_3MF_UNSAID, RSTI_3MF_PRINTED, RSTI_3MF_UNPRINTED } role;
} rsti_3mf_use;

/// A run of an object's triangles that a slicer prints.
typedef struct rsti_3mf_volume {
    size_t first, end;
    uint32_t filament;
} rsti_3mf_volume;

/// A part without a material takes its filament's.
typedef struct rsti_3mf_patch {
    rst_part part;
    uint32_t filament;
} rsti_3mf_patch;

/// A range of one of the reader's arrays.
typedef struct rsti_3mf_run {
    size_t first, count;
} rsti_3mf_run;

typedef struct rsti_3mf_object {
    rsti_3mf_id id;
    rsti_text name;
    uint32_t group, index; ///< The property of triangles that give none.
    uint32_t filament;
    bool is_helper;          ///< A modifier or the like, which is no part of the product.
    const char *unsupported; ///< What it holds that is not read, or NULL.
    rsti_3mf_run stretches, components, volumes, patches;
    bool has_volumes;

    rsti_draft draft;        ///< Positions, less `anchor`, and indices.
    rsti_3mf_traits *traits; ///< For each triangle, or NULL.
    double anchor[3];

    // For build.c.
    enum { RSTI_3MF_UNSEEN, RSTI_3MF_OPEN, RSTI_3MF_MEASURED } state;
    bool is_component;
    uint64_t nodes, triangles; ///< With its components'.
    uint32_t height;
    const char *node_name;
    int32_t first_part;
    uint32_t shown_filament; ///< That of the parts at `first_part`. Zero: there are none yet.
} rsti_3mf_object;

/// Some vertices or triangles, as text and then parsed.
typedef struct rsti_3mf_stretch {
    rsti_text text;
    bool holds_vertices;
    size_t object;
    rsti_array items, traits; ///< Three floats or indices an item. `traits` may stop short.
    uint32_t highest_index;
} rsti_3mf_stretch;

/// A flat colour or a texture.
typedef struct rsti_3mf_layer {
    rsti_3mf_resource *texture;
    rst_color color;
    uint32_t multiplies;
} rsti_3mf_layer;

/// All that sets one material apart from another. It has no padding, to be compared as bytes.
typedef struct rsti_3mf_look {
    rsti_3mf_layer layers[RSTI_3MF_MAX_LAYERS + 1];
    uint32_t layer_count;
    rsti_3mf_finish finish;
    bool on_material; ///< The first layer is the material, which the others coat.
    bool is_translucent;
} rsti_3mf_look;

/// A triangle's appearance. Its colours multiply the look's.
typedef struct rsti_3mf_shade {
    int32_t material;             ///< RST_NONE if it has no property.
    bool has_colors, is_textured; ///< They are the same for all shades of a material.
    rst_color colors[3];
    rst_vec2 uvs[3];
} rsti_3mf_shade;

typedef struct rsti_3mf {
    rsti_loader *loader;
    rsti_zip zip;
    uint32_t *file_of_entry; ///< Counting from 1; zero if no model refers to it.
    rsti_array files, resources, objects, stretches, items, components, volumes, patches;
    rsti_array filaments;    ///< Of rst_color.
    rsti_array looks;        ///< Each will be the material of its index.
    rsti_array batch_places; ///< For surface.c.
    int32_t *look_slots;
    size_t look_slot_count;
    uint32_t blend_count;
    bool warned_of_property, warned_of_layers;
} rsti_3mf;

/// Adds an item of zeros to one of the reader's arrays, and returns it or NULL. It counts as
/// geometry.
void *rsti_3mf_append(rsti_3mf *reader, rsti_array *array, size_t item_size);

/// Sets `entry` to the part that a value names, or NULL, and `path` to the name.
bool rsti_3mf_find_part(rsti_3mf *reader, rsti_text value, const char **path,
                        const rsti_zip_entry **entry);

/// The index in `files` of the part that a value names. It is read in its turn.
bool rsti_3mf_refer_to_file(rsti_3mf *reader, rsti_text value, uint32_t *file);

/// Unpacks a part other than a model's. Close `contents` whatever the result.
bool rsti_3mf_unpack_text(rsti_3mf *reader, const rsti_zip_entry *entry, rsti_source *contents,
                          rsti_text *text);

/// Reports damage by its file and line. Returns false. Jobs may call it.
bool rsti_3mf_refuse(const rsti_3mf *reader, uint32_t file, const char *place, const char *cause,
                     rst_error *error);

/// Reports that a feature, such as "a beam lattice", is not supported. Returns false.
bool rsti_3mf_decline(const rsti_3mf *reader, const char *feature);

/// In `resources` or `objects`, once they are sorted. NULL if there is none.
void *rsti_3mf_find(const rsti_array *array, size_t item_size, rsti_3mf_id id);

/// RSTI_3MF_ABSENT unless the value is a whole number that is not negative.
static inline uint32_t rsti_3mf_index(rsti_text value)
{
    int64_t number;
    if (!value.at) return RSTI_3MF_ABSENT;
    value.at = rsti_xml_skip_spaces(value.at, value.end);
    const bool ok = rsti_take_integer(&value, &number) && number >= 0 && number < UINT32_MAX &&
                    rsti_xml_skip_spaces(value.at, value.end) == value.end;
    return ok ? (uint32_t)number : RSTI_3MF_ABSENT;
}

static inline uint32_t rsti_3mf_index_in(const rsti_xml_element *element, const char *name)
{
    return rsti_3mf_index(rsti_xml_attribute(element, name));
}

/// "#RRGGBB" or "#RRGGBBAA", whatever follows.
bool rsti_3mf_color(rsti_text value, rst_color *color);

bool rsti_3mf_read_model_part(rsti_3mf *reader, uint32_t file);
bool rsti_3mf_read_meshes(rsti_3mf *reader);
bool rsti_3mf_read_slicer_project(rsti_3mf *reader);
bool rsti_3mf_build(rsti_3mf *reader);

/// Sets the object's patches, and frees its draft.
bool rsti_3mf_make_surface(rsti_3mf *reader, rsti_3mf_object *object);

/// Finds a resource of a kind from `lowest` to `highest`, or gives NULL, and parses it.
bool rsti_3mf_use_resource(rsti_3mf *reader, rsti_3mf_id id, rsti_3mf_kind lowest,
                           rsti_3mf_kind highest, rsti_3mf_resource **found);

/// With `is_flat`, all triangles are alike and the colour goes to the material if it can.
bool rsti_3mf_shade_triangle(rsti_3mf *reader, const rsti_3mf_object *object,
                             const rsti_3mf_traits *traits, bool is_flat, rsti_3mf_shade *shade);

typedef bool rsti_3mf_paint_sink(void *user, const rst_vec3 corners[3], uint32_t filament);

/// Gives `sink` each piece of a painted triangle. Its filament is zero where it is unpainted.
bool rsti_3mf_split_painted(const char *paint_end, const rst_vec3 corners[3],
                            rsti_3mf_paint_sink *sink, void *user);

/// Plastic in one layer, whose colour is left to the vertices.
rsti_3mf_look rsti_3mf_plain_look(void);

/// Its material, or RST_NONE.
int32_t rsti_3mf_find_look(const rsti_3mf *reader, const rsti_3mf_look *look);

/// Finds or adds the look.
bool rsti_3mf_material_of(rsti_3mf *reader, const rsti_3mf_look *look, int32_t *material);

/// Gives RST_NONE unless a slicer's project names colours.
bool rsti_3mf_filament_material(rsti_3mf *reader, uint32_t filament, int32_t *material);

bool rsti_3mf_add_materials(rsti_3mf *reader);

/// The colour of a look's layers, given that of each. All are linear, with straight alpha.
rst_vec4 rsti_3mf_blend_colors(const rsti_3mf_look *look, const rst_vec4 *colors);

/// Sets `map` to a new texture of the look's layers, whose files are unpacked.
bool rsti_3mf_blend_textures(rsti_3mf *reader, const rsti_3mf_look *look, rst_material_map *map);

rst_vec4 rsti_3mf_to_linear(rst_color color);
rst_color rsti_3mf_to_srgb(rst_vec4 color);

#endif
