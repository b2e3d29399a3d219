// A draw's geometry, checked and safe from the caller, and its division into pieces.
#ifndef RASTER_GEOMETRY_H
#define RASTER_GEOMETRY_H

#include "attribute.h"
#include "contents.h"
#include "indices.h"

#include <rastrum/draw.h>

// A piece has no more primitives than this, and shades no more than RSTI_PIECE_INDICES vertices.
enum { RSTI_PIECE_PRIMITIVES = RSTI_PIECE_INDICES / 2 };

// Only the `vertex_count` vertices that the draw's indices span are kept, and numbered from 0.
typedef struct rsti_geometry {
    const rst_vertex_layout *layout, *instance_layout;
    const uint8_t *vertices, *instances;
    const rst_attribute_array *arrays; // Each with a stride.
    // Bits of the attributes that the draw has, and of those that the arrays and instances supply.
    uint32_t semantics, array_semantics, instance_semantics;
    const struct rsti_mesh_data *mesh_data; // NULL where the vertices are a copy.
    uint32_t vertex_count;
    const uint32_t *indices; // NULL: vertices are taken in order.
    const uint32_t *roster;  // See rsti_mesh_data.
    uint32_t first;          // The position of the first index, or else the first vertex.
    uint32_t lowest;         // The index of vertex 0.
    uint32_t first_vertex;   // Of the caller's, the one that is vertex 0.
    bool last_leads;         // Each primitive's last vertex becomes its first corner.
    uint32_t corner_count;   // Of a primitive.
    uint32_t step;           // Indices from one primitive to the next.
    uint32_t primitive_count, instance_count;
    uint32_t vertex_estimate; // About how many vertices an instance shades.
    rst_vec4 highest_bones;
} rsti_geometry;

// Primitives of one draw that are shaded and binned together. Several instances are always whole.
typedef struct rsti_piece {
    uint32_t first_instance, instance_count;
    uint32_t first_primitive, primitive_count;
} rsti_piece;

// Loose data is copied into the arena, and a mesh's is added to the loans. `highest_bones` is
// found only if `skinned`.
bool rsti_geometry_record(rsti_geometry *geometry, const rst_geometry *given, bool skinned,
                          rsti_loans *loans, rsti_arena *arena, rsti_stretch *stretch,
                          rst_error *error);

// Where the draw's values of an attribute lie. It must have the attribute.
static inline rst_attribute_array rsti_geometry_array(const rsti_geometry *geometry,
                                                      rst_semantic semantic)
{
    if (geometry->instance_semantics >> semantic & 1)
        return rsti_array_within(geometry->instance_layout, geometry->instances, semantic);
    if (!(geometry->array_semantics >> semantic & 1))
        return rsti_array_within(geometry->layout, geometry->vertices, semantic);
    const rst_attribute_array *array = geometry->arrays;
    while (array->semantic != semantic)
        array++;
    return *array;
}

static inline uint32_t rsti_indices_used(const rsti_geometry *geometry, uint32_t primitives)
{
    return (primitives - 1) * geometry->step + geometry->corner_count;
}

static inline bool rsti_piece_is_whole(const rsti_geometry *geometry, rsti_piece piece)
{
    return piece.primitive_count == geometry->primitive_count &&
           piece.instance_count == geometry->instance_count;
}

// The piece that starts at this instance and primitive.
static inline rsti_piece rsti_piece_at(const rsti_geometry *geometry, uint32_t instance,
                                       uint32_t primitive)
{
    rsti_piece piece = {instance, 1, primitive, geometry->primitive_count - primitive};
    enum { SMALL = RSTI_PIECE_PRIMITIVES / 3 };
    if (geometry->primitive_count <= SMALL) {
        const uint32_t left = geometry->instance_count - instance;
        if (left == 1) return piece;
        const uint32_t fit = 2 * SMALL / geometry->primitive_count;
        piece.instance_count = left < fit ? left : fit;
        return piece;
    }
    const uint32_t position = geometry->first + primitive * geometry->step;
    const uint32_t room = RSTI_PIECE_INDICES - position % RSTI_PIECE_INDICES;
    uint32_t most = (room + geometry->step - 1) / geometry->step;
    if (most > RSTI_PIECE_PRIMITIVES) most = RSTI_PIECE_PRIMITIVES;
    if (piece.primitive_count > most) piece.primitive_count = most;
    return piece;
}

#endif
