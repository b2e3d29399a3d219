/// Ready-made meshes of rst_vertex_pnt, centred on the origin, with their fronts outward.
#ifndef RASTRUM_SHAPES_H
#define RASTRUM_SHAPES_H

#include <rastrum/mesh.h>

RST_BEGIN_DECLS

typedef enum rst_shape {
    RST_SHAPE_CUBE,     ///< Each face shows the whole texture.
    RST_SHAPE_SPHERE,   ///< Poles on the y axis.
    RST_SHAPE_TORUS,    ///< Around the y axis. Its height is the thickness of its tube.
    RST_SHAPE_CYLINDER, ///< Along the y axis, with both ends closed.
    RST_SHAPE_PLANE,    ///< Facing up.
} rst_shape;

enum { RST_MAX_SHAPE_SEGMENTS = 1024 };

/// Zero fields select the defaults.
typedef struct rst_shape_desc {
    /// Of the bounding box. Each side defaults to 1, and a torus's height to a quarter of `x`.
    rst_vec3 size;
    /// Steps around a round shape (at least 3; default 32), or along each side of a flat face
    /// (default 1).
    int32_t segments;
    rst_allocator allocator;
} rst_shape_desc;

/// `desc` may be NULL. Release the result with rst_mesh_release.
RST_API rst_mesh *rst_shape_create(rst_shape shape, const rst_shape_desc *desc, rst_error *error);

RST_END_DECLS

#endif
