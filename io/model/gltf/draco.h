// A C face on the Draco library.
#ifndef MODEL_DRACO_H
#define MODEL_DRACO_H

#include <rastrum/memory.h>

RST_BEGIN_DECLS

typedef struct rsti_draco rsti_draco;

/// It lasts as long as the decoded mesh. `data` is NULL if there is none.
typedef struct rsti_draco_array {
    const uint8_t *data;
    size_t count, stride;
    uint32_t components;
    uint32_t component_type; ///< As glTF numbers them.
} rsti_draco_array;

/// Data that declares more than `most` triangles or vertices is refused without decoding.
rsti_draco *rsti_draco_decode(rst_bytes packed, size_t most, rst_error *error);
void rsti_draco_free(rsti_draco *draco);

/// A value for each vertex, of the attribute with that unique id.
rsti_draco_array rsti_draco_attribute(const rsti_draco *draco, uint32_t id);

/// Three for each triangle.
rsti_draco_array rsti_draco_indices(const rsti_draco *draco);

RST_END_DECLS

#endif
