// Lists the vertices that a piece shades, and which of them are the corners of each primitive.
#include "binner.h"

// A corner is `indices[...] - low` among the piece's vertices; without indices they go in order.
static void list_corners(rsti_open_piece *open, const rsti_geometry *geometry, rsti_piece piece,
                         const uint32_t *indices, uint32_t low)
{
    const uint32_t step = geometry->step, corner_count = geometry->corner_count;
    const rst_mask odd = -((rst_lane_index() + (int32_t)(piece.first_primitive & 1)) & 1);
    const rst_lane_int steps = rst_lane_index() * (int32_t)step;
    for (uint32_t i = 0; i < piece.primitive_count; i += RST_LANES) {
        rst_lane_int corners[4];
        if (indices) rsti_load4_strided(corners, indices + i * step, step * sizeof *indices);
        RSTI_UNROLL
        for (int32_t k = 0; k < 3; k++)
            corners[k] = indices ? (rst_lane_int)((rst_lane_uint)corners[k] - low)
                                 : steps + ((int32_t)(i * step) + k);
        if (geometry->last_leads) {
            const rst_lane_int last = corner_count == 3 ? corners[2] : corners[corner_count > 1];
            corners[2] = corners[1], corners[1] = corners[0], corners[0] = last;
        }
        if (corner_count < 3) corners[2] = corners[0];
        if (corner_count < 2) corners[1] = corners[0];
        // Every other triangle of a strip is turned round, so that all have the first's winding.
        if (corner_count == 3 && step == 1) {
            const rst_lane_int second = corners[1];
            corners[1] = rst_lane_int_select(odd, corners[2], second);
            corners[2] = rst_lane_int_select(odd, second, corners[2]);
        }
        RSTI_UNROLL
        for (int k = 0; k < 3; k++)
            rst_lane_int_store(open->corners[k] + i, corners[k]);
    }
}

// Lists the vertices that `indices[0...]` name, or `first...` without them.
static void list_vertices(rsti_open_piece *open, const rsti_geometry *geometry,
                          const uint32_t *indices, uint32_t first)
{
    const uint32_t lowest = geometry->lowest, count = geometry->vertex_count;
    for (uint32_t i = 0; i < open->vertex_count; i += RST_LANES) {
        const rst_lane_uint index = indices ? (rst_lane_uint)rst_lane_int_load(indices + i)
                                            : (rst_lane_uint)rst_lane_index() + (first + i);
        // A run of the roster also names vertices that only indices outside the draw's range use.
        // No corner refers to those, so vertex 0 can stand in.
        const rst_lane_uint vertex = index - lowest;
        rst_lane_int_store(open->vertices + i, (rst_lane_int)vertex & (vertex < count));
    }
}

// Each copy starts where the last ended, and overwrites what that one's last vector spoiled.
static void repeat_for_instances(rsti_open_piece *open, rsti_piece piece)
{
    const uint32_t vertices = open->vertex_count, primitives = open->primitive_count;
    for (uint32_t copy = 0; copy < piece.instance_count; copy++) {
        for (uint32_t i = 0; i < vertices; i += RST_LANES) {
            rst_lane_int_store(open->instances + copy * vertices + i,
                               rst_lane_int_splat((int32_t)(piece.first_instance + copy)));
            if (copy)
                rst_lane_int_store(open->vertices + copy * vertices + i,
                                   rst_lane_int_load(open->vertices + i));
        }
        for (uint32_t i = 0; copy && i < primitives; i += RST_LANES) {
            RSTI_UNROLL
            for (int k = 0; k < 3; k++)
                rst_lane_int_store(
                    open->corners[k] + copy * primitives + i,
                    (rst_lane_int)((rst_lane_uint)rst_lane_int_load(open->corners[k] + i) +
                                   copy * vertices));
        }
    }
    open->vertex_count *= piece.instance_count;
    open->primitive_count *= piece.instance_count;
}

void rsti_assemble(rsti_open_piece *open, const rsti_geometry *geometry, rsti_piece piece)
{
    const uint32_t position = geometry->first + piece.first_primitive * geometry->step;
    const uint32_t used = rsti_indices_used(geometry, piece.primitive_count);
    const uint32_t *indices = geometry->indices ? geometry->indices + position : NULL;
    const rsti_span span =
        indices ? rsti_index_span(indices, used) : (rsti_span){position, position + used - 1};
    // Points are always their own vertices, in order.
    const bool compact = span.high - span.low < used && (!indices || geometry->corner_count > 1);
    open->primitive_count = piece.primitive_count;
    open->all_fetched = false;
    const bool goes_on =
        indices && piece.first_primitive + piece.primitive_count < geometry->primitive_count;
    open->next_indices = goes_on ? (uintptr_t)(indices + used) : 0;
    open->vertex_count = compact ? span.high - span.low + 1 : used;
    RSTI_ASSERT((uint64_t)open->vertex_count * piece.instance_count <= RSTI_PIECE_VERTICES);
    RSTI_ASSERT((uint64_t)piece.primitive_count * piece.instance_count <= RSTI_PIECE_PRIMITIVES);
    list_corners(open, geometry, piece, compact ? indices : NULL, span.low);

    // Where shading the whole span would be more work, each index gets a vertex of its own.
    if (compact) {
        list_vertices(open, geometry, geometry->roster ? geometry->roster + span.low : NULL,
                      span.low);
    } else {
        for (uint32_t i = 0; geometry->roster && i < used; i++)
            // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a roster comes with indices.
            open->vertices[i] = geometry->roster[indices[i]];
        list_vertices(open, geometry, geometry->roster ? open->vertices : indices, 0);
    }
    repeat_for_instances(open, piece);

    // Spare lanes repeat the last vertex, so that they read nothing out of bounds.
    const uint32_t last = open->vertex_count - 1;
    rst_lane_int_store(open->vertices + last, rst_lane_int_splat((int32_t)open->vertices[last]));
    rst_lane_int_store(open->instances + last, rst_lane_int_splat((int32_t)open->instances[last]));
    for (int k = 0; k < 3; k++)
        rst_lane_int_store(open->corners[k] + open->primitive_count, rst_lane_int_splat(0));
}
