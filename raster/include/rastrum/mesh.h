/// Vertex layouts, and meshes: vertices and indices that any thread or context may draw.
#ifndef RASTRUM_MESH_H
#define RASTRUM_MESH_H

#include <rastrum/memory.h>
#include <rastrum/types.h>

RST_BEGIN_DECLS

/// What an attribute is for. Shaders ask for attributes by these names.
typedef enum rst_semantic {
    RST_POSITION,
    RST_NORMAL,
    RST_COLOR,
    RST_TEXCOORD,
    RST_TEXCOORD1,
    RST_TANGENT,
    RST_BONE_INDICES,
    RST_BONE_WEIGHTS,
    /// The three columns of an affine matrix, usually per instance. The stock effects apply it
    /// before their world matrix.
    RST_TRANSFORM0,
    RST_TRANSFORM1,
    RST_TRANSFORM2,
    RST_CUSTOM0,
    RST_CUSTOM1,
    RST_CUSTOM2,
    RST_CUSTOM3,
    RST_CUSTOM4,
    RST_SEMANTIC_COUNT
} rst_semantic;

/// Shaders read every format as floats: UNORM as 0..1, SNORM as -1..1, integers as their value.
/// Components that a format lacks read as (0, 0, 0, 1).
typedef enum rst_attribute_format {
    RST_ABSENT,
    RST_FLOAT1,
    RST_FLOAT2,
    RST_FLOAT3,
    RST_FLOAT4,
    RST_HALF2,
    RST_HALF4,
    RST_UNORM8X4,
    RST_SNORM8X4,
    RST_UINT8X4,
    RST_SINT8X4,
    RST_UNORM16X2,
    RST_UNORM16X4,
    RST_SNORM16X2,
    RST_SNORM16X4,
    RST_UINT16X2,
    RST_UINT16X4,
    RST_SINT16X2,
    RST_SINT16X4,
    RST_SINT32X1,
    RST_SINT32X4,
    RST_ATTRIBUTE_FORMAT_COUNT
} rst_attribute_format;

typedef struct rst_attribute {
    rst_attribute_format format;
    uint32_t offset; ///< Bytes from the start of the vertex; needs no alignment.
} rst_attribute;

enum { RST_MAX_VERTEX_STRIDE = 4096 };

/// `{sizeof(vertex), {[RST_POSITION] = {RST_FLOAT3, offsetof(vertex, position)}, ...}}`
typedef struct rst_vertex_layout {
    uint32_t stride;
    rst_attribute attributes[RST_SEMANTIC_COUNT];
} rst_vertex_layout;

/// One attribute of all vertices, in an array of its own: `{RST_NORMAL, RST_FLOAT3, RST_BYTES(n)}`.
/// Arrays that are given together must be of one length.
typedef struct rst_attribute_array {
    rst_semantic semantic;
    rst_attribute_format format;
    rst_bytes values; ///< From the start of the first to at least the end of the last.
    uint32_t stride;  ///< Bytes from one value to the next. Default: the size of one.
} rst_attribute_array;

/// XNA's vertex types, by their initials, each with its layout.
typedef struct rst_vertex_pc {
    rst_vec3 position;
    rst_color color;
} rst_vertex_pc;

typedef struct rst_vertex_pt {
    rst_vec3 position;
    rst_vec2 uv;
} rst_vertex_pt;

typedef struct rst_vertex_pct {
    rst_vec3 position;
    rst_color color;
    rst_vec2 uv;
} rst_vertex_pct;

typedef struct rst_vertex_pnt {
    rst_vec3 position;
    rst_vec3 normal;
    rst_vec2 uv;
} rst_vertex_pnt;

RST_API_DATA extern const rst_vertex_layout rst_layout_p; ///< A bare rst_vec3.
RST_API_DATA extern const rst_vertex_layout rst_layout_pc;
RST_API_DATA extern const rst_vertex_layout rst_layout_pt;
RST_API_DATA extern const rst_vertex_layout rst_layout_pct;
RST_API_DATA extern const rst_vertex_layout rst_layout_pnt;

typedef struct rst_mesh rst_mesh;

enum { RST_MESH_SLACK = 256 };

typedef struct rst_mesh_desc {
    const rst_vertex_layout *layout;
    rst_bytes vertices;  ///< A whole number of vertices.
    rst_bytes indices;   ///< Optional: uint32_t.
    rst_bytes indices16; ///< Optional: uint16_t, in place of `indices`.
    rst_allocator allocator;
    /// The mesh takes over `vertices` and `indices` instead of copying them, even if it fails. They
    /// must come from rst_allocate with `allocator`, with RST_MESH_SLACK bytes to spare at the end.
    bool adopt;
    /// Tells the PBR effect and scenes, which otherwise expect glTF's winding, that the front faces
    /// are clockwise. The meshes of rst_shape_create say so.
    bool clockwise;
    /// In place of `layout` and `vertices`. The mesh interleaves them in this order.
    const rst_attribute_array *arrays;
    uint32_t array_count;
} rst_mesh_desc;

/// Indices are checked when drawn, since a draw may add a base vertex.
RST_API rst_mesh *rst_mesh_create(const rst_mesh_desc *desc, rst_error *error);

/// New values for a run of a mesh's vertices, of its indices, or of both. Its sizes stay.
typedef struct rst_mesh_change {
    uint32_t first_vertex;
    rst_bytes vertices; ///< Whole vertices, in the mesh's layout.
    /// Single attributes, in the formats that the mesh has them in. The others stay.
    const rst_attribute_array *arrays;
    uint32_t array_count;
    uint32_t first_index;
    rst_bytes indices, indices16; ///< Either will do, whichever the mesh was made from.
} rst_mesh_change;

/// Draws that are already recorded keep what they saw. No other thread may use the mesh during the
/// call. A failure changes nothing.
RST_API bool rst_mesh_update(rst_mesh *mesh, const rst_mesh_change *change, rst_error *error);

/// Counts the updates, for those who keep what they have worked out from a mesh. 0 for NULL.
RST_API uint64_t rst_mesh_revision(const rst_mesh *mesh);

/// Meshes are counted: creation gives one reference, and the last release frees. NULL is fine.
RST_API rst_mesh *rst_mesh_retain(rst_mesh *mesh);
RST_API void rst_mesh_release(rst_mesh *mesh);

RST_API const rst_vertex_layout *rst_mesh_layout(const rst_mesh *mesh);
/// What its description said. False for NULL.
RST_API bool rst_mesh_is_clockwise(const rst_mesh *mesh);
RST_API uint32_t rst_mesh_vertex_count(const rst_mesh *mesh);
/// Zero for a mesh without indices.
RST_API uint32_t rst_mesh_index_count(const rst_mesh *mesh);
/// The vertices as rst_mesh_layout describes them; valid until the mesh is updated or freed.
RST_API rst_bytes rst_mesh_vertices(const rst_mesh *mesh);
/// The index at `position`, or `position` itself for a mesh without indices.
/// UINT32_MAX past the end.
RST_API uint32_t rst_mesh_index(const rst_mesh *mesh, uint32_t position);
/// rst_mesh_index for `count` positions from `first` on.
RST_API void rst_mesh_read_indices(const rst_mesh *mesh, uint32_t first, uint32_t count,
                                   uint32_t *indices);
/// An attribute as a shader reads it. (0, 0, 0, 1) if it is absent or `vertex` is past the end.
RST_API rst_vec4 rst_mesh_attribute(const rst_mesh *mesh, uint32_t vertex, rst_semantic semantic);

RST_END_DECLS

#endif
