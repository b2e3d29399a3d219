// What the parts of the glTF reader share.
//
// Errors are sticky: the first one is kept, and later reads give their defaults. So a function
// reads all of its fields, and looks at `failed` before it relies on them.
#ifndef MODEL_GLTF_H
#define MODEL_GLTF_H

#include "io/model/source.h"

#include <rastrum/animation.h>

#include <cjson/cJSON.h>

typedef enum gltf_table_id {
    GLTF_ACCESSORS,
    GLTF_ANIMATIONS,
    GLTF_BUFFERS,
    GLTF_VIEWS,
    GLTF_CAMERAS,
    GLTF_IMAGES,
    GLTF_MATERIALS,
    GLTF_MESHES,
    GLTF_NODES,
    GLTF_SAMPLERS,
    GLTF_SCENES,
    GLTF_SKINS,
    GLTF_TEXTURES,
    GLTF_LIGHTS,
    GLTF_VARIANTS,
    GLTF_TABLE_COUNT
} gltf_table_id;

/// A JSON array of objects, which cJSON could only walk.
typedef struct gltf_table {
    const char *name;
    const cJSON **items;
    int32_t count;
} gltf_table;

/// What a message is about, such as accessors[3].
typedef struct gltf_place {
    const char *table;
    int32_t index;
} gltf_place;

/// Floats that the JSON has at `path`, and a struct at `offset`.
typedef struct gltf_field {
    const char *path; ///< Keys between slashes.
    uint32_t offset, count;
} gltf_field;

enum { GLTF_FLOAT_SIZE = sizeof(float) };

#define GLTF_FIELD(path, type, member)                                              \
    {                                                                               \
        path, offsetof(type, member), sizeof(((type *)0)->member) / GLTF_FLOAT_SIZE \
    }

/// Of an rst_light. The list ends with a NULL path.
extern const gltf_field rsti_gltf_light_fields[];

#define GLTF_VISIBLE "extensions/KHR_node_visibility/visible"

typedef enum gltf_component {
    GLTF_INT8 = 5120,
    GLTF_UINT8,
    GLTF_INT16,
    GLTF_UINT16,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT,
} gltf_component;

/// Checked, and with any sparse substitution made.
typedef struct gltf_accessor {
    int32_t index;
    const uint8_t *data; ///< NULL until it is resolved.
    size_t count, stride;
    uint32_t components;
    gltf_component type;
    bool normalized;
    const struct gltf_sparse *sparse; ///< Only from rsti_gltf_deltas.
} gltf_accessor;

/// Some elements, and where they go.
typedef struct gltf_sparse {
    gltf_accessor indices, values;
} gltf_sparse;

typedef struct gltf_view {
    rst_bytes bytes;
    size_t stride;
} gltf_view;

typedef struct gltf_mesh {
    bool planned;
    int32_t first_part, part_count, target_count;
    uint64_t primitives, vertex_bytes;
} gltf_mesh;

typedef struct gltf_node {
    int32_t parent, mesh;
    bool shown, leads_to_shown;
    bool pinned; ///< Something depends on its own frame: a clip, a skin or what it carries.
    bool moving; ///< A clip drives it.
    double translation[3], matrix_translation[3];
} gltf_node;

/// The sets of texture coordinates that a material reads as its first and second.
typedef struct gltf_uv_sets {
    uint32_t sets[2];
} gltf_uv_sets;

/// Lists, for each mesh, light or camera of the file, the scene's nodes, lights or cameras that are
/// made from it. An entry is one more than such an index, or 0 at the end.
typedef struct gltf_uses {
    int32_t *first, *next;
} gltf_uses;

typedef struct gltf {
    rsti_loader *loader;
    const cJSON *root;
    rst_bytes binary_chunk;
    bool failed;
    gltf_place place;
    size_t data_size; ///< Of the file, and of the buffers and views decoded so far.
    gltf_table tables[GLTF_TABLE_COUNT];
    rsti_source *buffers;
    gltf_view *views;
    gltf_accessor *accessors;
    gltf_mesh *meshes;
    gltf_node *nodes;
    int32_t *node_order; ///< Parents first.
    gltf_uv_sets *uv_sets;
    bool *material_used;
    gltf_uses uses[GLTF_TABLE_COUNT];
    rst_clip *clips;       ///< They are checked early, and added once all that they drive is there.
    rsti_array primitives; ///< To be decoded, in the order of their parts.
} gltf;

// ---- json.c. An object may be NULL, and a null member counts as absent. --------------------

/// Records the first error, with the place. Returns false.
bool rsti_gltf_fail(gltf *g, rst_error_code code, const char *format, ...) RST_PRINTF(3);
#define gltf_refuse(g, ...) (rsti_gltf_fail(g, RST_ERROR_FORMAT, __VA_ARGS__), false)

/// Notes the result of a call that reports to the loader's error, made while nothing had failed.
#define gltf_try(g, call) (!(g)->failed && !((g)->failed = !(call)))

/// The loader's scratch memory, or NULL after a failure.
void *rsti_gltf_scratch(gltf *g, size_t count, size_t item_size);

/// Makes an item the place that messages name, and returns it.
const cJSON *rsti_gltf_visit(gltf *g, gltf_table_id table, int32_t index);

gltf_table rsti_gltf_table(gltf *g, const cJSON *object, const char *key);
const cJSON *rsti_gltf_member(const cJSON *object, const char *key);
/// Follows keys between slashes.
const cJSON *rsti_gltf_follow(const cJSON *object, const char *path);
const cJSON *rsti_gltf_extension(const cJSON *object, const char *name);
const cJSON *rsti_gltf_array(gltf *g, const cJSON *object, const char *key);
const char *rsti_gltf_string(gltf *g, const cJSON *object, const char *key, const char *fallback);
/// An object's name, or NULL. One that is not a string does no harm, and is ignored.
const char *rsti_gltf_name(const cJSON *object);
bool rsti_gltf_flag(gltf *g, const cJSON *object, const char *key);
float rsti_gltf_float(gltf *g, const cJSON *object, const char *key, float fallback);

/// These leave `values` alone if the member is absent.
void rsti_gltf_doubles(gltf *g, const cJSON *object, const char *key, double *values, size_t count);
void rsti_gltf_floats(gltf *g, const cJSON *object, const char *key, void *values, size_t count);

/// Reads those that are present of `fields`, which end with a NULL path, into a struct.
void rsti_gltf_fields(gltf *g, const cJSON *object, const gltf_field *fields, void *into);

/// In place of a fallback: the member must be there.
#define GLTF_REQUIRED SIZE_MAX
size_t rsti_gltf_size(gltf *g, const cJSON *object, const char *key, size_t fallback);

/// The position of a string among `names`; the first if it is absent.
size_t rsti_gltf_choice(gltf *g, const cJSON *object, const char *key, const char *const *names,
                        size_t count);

/// These give RST_NONE for an absent value and after any failure.
int32_t rsti_gltf_index_of(gltf *g, const cJSON *value, const char *what, const gltf_table *table);
int32_t rsti_gltf_index(gltf *g, const cJSON *object, const char *key, gltf_table_id table);
int32_t rsti_gltf_required_index(gltf *g, const cJSON *object, const char *key,
                                 gltf_table_id table);

// ---- buffer.c ------------------------------------------------------------------------------

bool rsti_gltf_is_data_uri(const char *uri);

/// Decodes into scratch memory. `data` is NULL on failure.
rst_bytes rsti_gltf_decode_data_uri(gltf *g, const char *uri);

/// The file name that a URI stands for, in scratch memory or the URI itself. NULL on failure.
const char *rsti_gltf_file_name(gltf *g, rst_model_file_kind kind, const char *uri);

/// Reads and decompresses when first asked. NULL for RST_NONE and on failure.
const gltf_view *rsti_gltf_view(gltf *g, int32_t index);

// ---- meshopt.c -----------------------------------------------------------------------------

/// Whether this build has the codec that `packed` needs.
bool rsti_gltf_can_decompress(rst_bytes packed);

/// Decodes either meshopt extension into scratch memory. `data` is NULL on failure.
rst_bytes rsti_gltf_decompress(gltf *g, const cJSON *extension, rst_bytes packed);

// ---- accessor.c ----------------------------------------------------------------------------

/// The count and type alone, for data that is compressed with the mesh. NULL as below.
const gltf_accessor *rsti_gltf_describe(gltf *g, int32_t index, uint32_t least, uint32_t most);

/// An accessor with from `least` to `most` components. NULL for RST_NONE and on failure.
const gltf_accessor *rsti_gltf_accessor(gltf *g, int32_t index, uint32_t least, uint32_t most);

/// The same for a morph target. Where it is all zeros but for some elements, the result has those
/// in `sparse`, with increasing indices, and perhaps no `data`.
const gltf_accessor *rsti_gltf_deltas(gltf *g, int32_t index, uint32_t least, uint32_t most);

/// Some elements of an accessor: those in `list` or, without one, a run from `first`.
typedef struct gltf_selection {
    const uint32_t *list;
    size_t first, count;
} gltf_selection;

/// Writes each element's floats at steps of `stride` bytes.
void rsti_gltf_read(const gltf_accessor *accessor, gltf_selection selection, void *floats,
                    size_t stride);

/// All of an accessor as packed floats, in scratch memory. NULL for NULL and on failure.
float *rsti_gltf_read_all(gltf *g, const gltf_accessor *accessor);

/// An element of an accessor of unsigned integers.
static inline uint32_t rsti_gltf_integer(const gltf_accessor *accessor, size_t index)
{
    const uint8_t *at = accessor->data + index * accessor->stride;
    if (accessor->type == GLTF_UINT8) return at[0];
    return accessor->type == GLTF_UINT16 ? at[0] | (uint32_t)at[1] << 8 : rsti_load32(at);
}

// ---- The steps of loading, in their order -------------------------------------------------------

void rsti_gltf_mention_files(gltf *g);
void rsti_gltf_check_extensions(gltf *g);
void rsti_gltf_read_hierarchy(gltf *g);
void rsti_gltf_choose_uv_sets(gltf *g);
/// Checks the meshes that are shown against the limits, and decodes nothing.
void rsti_gltf_plan_meshes(gltf *g);
void rsti_gltf_plan_variants(gltf *g);
void rsti_gltf_add_nodes(gltf *g);
void rsti_gltf_add_skins(gltf *g);
void rsti_gltf_read_clips(gltf *g);
void rsti_gltf_add_parts(gltf *g);
void rsti_gltf_add_materials(gltf *g);
void rsti_gltf_add_variants(gltf *g);
void rsti_gltf_add_clips(gltf *g);
void rsti_gltf_add_tags(gltf *g);
void rsti_gltf_move_origin(gltf *g);

#endif
