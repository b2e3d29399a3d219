// What a mesh holds.
#ifndef RASTER_MESH_DATA_H
#define RASTER_MESH_DATA_H

#include "contents.h"
#include "indices.h"
#include "piece_bounds.h"

#include <rastrum/mesh.h>

typedef struct rsti_mesh_data {
    rsti_contents contents;
    uint8_t *vertices;
    uint32_t vertex_count, index_count;
    uint32_t *indices; // NULL for a mesh without any.
    // Optional. Where the indices of a piece lie far apart, they are replaced by positions in this
    // list, which names each piece's vertices together. A piece then shades one short run.
    uint32_t *roster;
    uint32_t roster_length;
    rsti_span span; // No index, as it was given, lies outside.
    // One for each piece. Draws fill them in, on any thread, and an update zeroes the stages.
    rsti_piece_bounds *piece_bounds;
    atomic_uchar *piece_stages;
    int32_t *facets; // One for each triangle, filled in with its piece's bounds.
    rst_vec4 highest_bones;
    rst_allocator allocator;
    rst_vertex_layout layout;
} rsti_mesh_data;

struct rst_mesh {
    atomic_size_t references;
    rsti_mesh_data *data;
    uint64_t revision;
    uint32_t semantics; // Bits of the layout's attributes.
    bool clockwise;
    bool streams;             // It has been updated while draws relied on it.
    rst_vertex_layout layout; // For rst_mesh_layout, whose result outlasts `data`.
};

rsti_mesh_data *rsti_mesh_data_create(const rst_mesh_desc *desc, rst_error *error);
rsti_mesh_data *rsti_mesh_data_copy(const rsti_mesh_data *data, rst_error *error);

// These take what has been checked to fit.
void rsti_mesh_data_write_vertices(rsti_mesh_data *data, const rst_mesh_change *change,
                                   uint32_t array_length);
void rsti_mesh_data_write_indices(rsti_mesh_data *data, uint32_t first, rsti_index_array indices);

// After any change.
void rsti_mesh_data_forget_bounds(rsti_mesh_data *data);

// The indices or, without any, the vertices.
static inline uint32_t rsti_mesh_data_length(const rsti_mesh_data *data)
{
    return data->indices ? data->index_count : data->vertex_count;
}

// An index as it was given.
static inline uint32_t rsti_mesh_data_index(const rsti_mesh_data *data, uint32_t position)
{
    return data->roster ? data->roster[data->indices[position]] : data->indices[position];
}

#endif
