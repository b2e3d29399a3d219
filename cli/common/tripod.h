// Where a camera stands and how it is turned. In doubles, so that models of any scale and far from
// the origin frame alike, and by exactly rounded arithmetic, so that every machine agrees.
#ifndef CLI_TRIPOD_H
#define CLI_TRIPOD_H

#include <rastrum/dvec3.h>

/// Three unit vectors.
typedef struct axes {
    rst_dvec3 right, up, back;
} axes;

/// The directions in a model that the shortest rotation of `up`, a signed axis, onto +Y turns onto
/// +X, +Y and +Z.
axes upright_axes(rst_dvec3 up);

typedef struct bearing {
    double azimuth, elevation; ///< Degrees.
} bearing;

axes axes_from_bearing(axes upright, bearing angles);
bearing bearing_of_axes(axes upright, axes camera);

/// Of a level camera that looks against `back`, which has any length but zero.
axes axes_from_back(axes upright, rst_dvec3 back);

typedef struct tripod {
    rst_dvec3 focal_point;
    axes axes;
    double distance;
} tripod;

rst_dvec3 tripod_eye(tripod camera);
rst_mat4 tripod_view(tripod camera);

/// The reverse of tripod_view, with the focal point at the depth of `subject` if that is in front.
tripod tripod_from_view(rst_mat4 view, rst_dvec3 subject);

#endif
