// What a mesh holds.
#ifndef RASTER_MESH_STORAGE_H
#define RASTER_MESH_STORAGE_H

#include "indices.h"

#include <rastrum/mesh.h>
#include <stdatomic.h>

struct rst_mesh {
    atomic_size_t references;
    rst_allocator allocator;
    rst_vertex_layout layout;
    bool clockwise;
    uint8_t *vertices;
    uint32_t vertex_count, index_count;
    uint32_t *indices; // NULL for a mesh without any.
    // Optional. Where the indices of a piece lie far apart, they are replaced by positions in this
    // list, which names each piece's vertices together. A piece then shades one short run.
    uint32_t *slots;
    uint32_t slot_count;
    rsti_span span; // Of the indices as given.
    rst_vec4 highest_bones;
};

#endif
