// Vertices and indices on their way to becoming a mesh.
#ifndef MODEL_DRAFT_H
#define MODEL_DRAFT_H

#include "polygon.h"

#include <math.h>

/// It starts as all zeros. Positions come first, and every attribute is aligned to four bytes.
typedef struct rsti_draft {
    rst_vertex_layout layout;
    uint8_t *vertices;
    uint32_t *indices; ///< Optional.
    size_t vertex_count, index_count;
} rsti_draft;

/// Adds `components` floats to the layout.
void rsti_draft_add_floats(rsti_draft *draft, rst_semantic semantic, uint32_t components);

/// Adds an rst_color to the layout.
void rsti_draft_add_color(rsti_draft *draft);

bool rsti_draft_allocate_vertices(const rst_allocator *allocator, rsti_draft *draft, size_t count,
                                  rst_error *error);
bool rsti_draft_allocate_indices(const rst_allocator *allocator, rsti_draft *draft, size_t count,
                                 rst_error *error);

static inline bool rsti_draft_has(const rsti_draft *draft, rst_semantic semantic)
{
    return draft->layout.attributes[semantic].format != RST_ABSENT;
}

static inline void *rsti_draft_at(const rsti_draft *draft, size_t vertex, rst_semantic semantic)
{
    return draft->vertices + vertex * draft->layout.stride +
           draft->layout.attributes[semantic].offset;
}

static inline rsti_positions rsti_draft_positions(const rsti_draft *draft)
{
    return (rsti_positions){draft->vertices, draft->layout.stride, draft->vertex_count};
}

/// Whether a normal has a direction.
static inline bool rsti_is_direction(const float normal[3])
{
    const float size = fabsf(normal[0]) + fabsf(normal[1]) + fabsf(normal[2]);
    return size > 0 && isfinite(size);
}

/// Gives normals without a direction that of their triangles; if none has one, drops them all.
void rsti_draft_repair_normals(rsti_draft *draft, rst_primitive primitive);

/// Takes out of a point cloud the points that are not finite, with which scanners mark the rays
/// that met nothing.
void rsti_draft_drop_holes(rsti_loader *loader, rsti_draft *draft);

/// Hands the arrays to a new mesh. The draft is empty afterward, even on failure.
rst_mesh *rsti_draft_finish(const rst_allocator *allocator, rsti_draft *draft, rst_error *error);

/// Finishes the draft, and adds it to the scene as a part whose colours are sRGB.
bool rsti_draft_add_part(rsti_loader *loader, rsti_draft *draft, rst_primitive primitive,
                         int32_t material);

void rsti_draft_free(const rst_allocator *allocator, rsti_draft *draft);

static inline size_t rsti_corners_each(rst_primitive primitive)
{
    return primitive == RST_POINTS ? 1 : primitive == RST_LINES ? 2 : 3;
}

/// From coordinates that start at an image's bottom, as in OBJ and PLY. Zero unless finite.
static inline rst_vec2 rsti_to_uv(double u, double v)
{
    const rst_vec2 uv = {(float)u, (float)(1 - v)};
    return isfinite(uv.x + uv.y) ? uv : (rst_vec2){0, 0};
}

/// Rounds a colour channel that runs from 0 to 255.
static inline uint8_t rsti_to_level(double value)
{
    return value >= 255 ? 255 : value > 0 ? (uint8_t)(((uint32_t)(2 * value) + 1) / 2) : 0;
}

#endif
