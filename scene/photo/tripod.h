// Where a camera stands and how it is turned. In doubles, so that models of any scale and far from
// the origin frame alike, and by exactly rounded arithmetic, so that every machine agrees.
#ifndef SCENE_TRIPOD_H
#define SCENE_TRIPOD_H

#include <rastrum/dvec3.h>

/// Three unit vectors.
typedef struct rsti_axes {
    rst_dvec3 right, up, back;
} rsti_axes;

/// Those of a level camera in front of a model. Without a `front` across `up`, they are the
/// directions that the shortest rotation of `up` onto +Y turns onto +X, +Y and +Z.
rsti_axes rsti_upright_axes(rst_dvec3 up, rst_dvec3 front);

typedef struct rsti_bearing {
    double azimuth, elevation; ///< Degrees.
} rsti_bearing;

rsti_axes rsti_axes_from_bearing(rsti_axes upright, rsti_bearing angles);
rsti_bearing rsti_bearing_of_axes(rsti_axes upright, rsti_axes camera);

/// Of a level camera that looks against `back`, which has any length but zero.
rsti_axes rsti_axes_from_back(rsti_axes upright, rst_dvec3 back);

typedef struct rsti_tripod {
    rst_dvec3 focal_point;
    rsti_axes axes;
    double distance;
} rsti_tripod;

rst_dvec3 rsti_tripod_eye(rsti_tripod camera);
rst_mat4 rsti_tripod_view(rsti_tripod camera);

/// The reverse of rsti_tripod_view, with the focal point at the depth of `subject` if that is in
/// front.
rsti_tripod rsti_tripod_from_view(rst_mat4 view, rst_dvec3 subject);

#endif
