/// Between the world and the screen: viewports, picking rays and an orbiting camera.
#ifndef RASTRUM_CAMERA_H
#define RASTRUM_CAMERA_H

#include <rastrum/bounds.h>

RST_BEGIN_DECLS

// ---- Viewports --------------------------------------------------------------------------------

/// Width over height, or 0 if the height is 0.
RST_API float rst_viewport_aspect_ratio(rst_viewport viewport);
RST_API bool rst_viewport_equals(rst_viewport a, rst_viewport b);

/// To pixels and depth. Y grows downward, and a pixel's centre is at +0.5.
/// A point level with the eye gives infinities or NaN.
RST_API rst_vec3 rst_viewport_project(rst_viewport viewport, rst_vec3 point, rst_mat4 projection,
                                      rst_mat4 view, rst_mat4 world);
/// The reverse. A singular matrix, or a viewport without area or range of depth, gives NaN.
RST_API rst_vec3 rst_viewport_unproject(rst_viewport viewport, rst_vec3 screen, rst_mat4 projection,
                                        rst_mat4 view, rst_mat4 world);

/// The ray into the scene through a position in pixels. It starts on the plane nearest the eye and
/// has a unit direction. Reverse-Z and infinite projections work, and an orthographic one is taken
/// to look along the view's -Z. The viewport's depths are not used.
RST_API rst_ray rst_camera_ray(rst_viewport viewport, rst_vec2 position, rst_mat4 projection,
                               rst_mat4 view);

// ---- Orbiting ---------------------------------------------------------------------------------

/// A camera that looks at a target, with +Y up. Looking straight down or up is fine.
typedef struct rst_orbit {
    rst_vec3 target;
    float azimuth;       ///< Radians. At 0 the eye is toward +Z; more moves it toward +X.
    float elevation;     ///< Radians above the target.
    float distance;      ///< From the eye to the target.
    float field_of_view; ///< Vertical, in radians.
    bool orthographic;   ///< Shows as much as perspective does at the target.
} rst_orbit;

/// On +Z, 5 from the origin, with a field of view of 30 degrees.
RST_API rst_orbit rst_orbit_default(void);

RST_API rst_vec3 rst_orbit_eye(rst_orbit orbit);
RST_API rst_mat4 rst_orbit_view(rst_orbit orbit);
/// The near and far planes are fitted around `bounds`, or around the target if that is empty.
RST_API rst_mat4 rst_orbit_projection(rst_orbit orbit, float aspect_ratio, rst_box bounds);

/// The least distance at which the points stay within `fill` (such as 0.9) of the picture's width
/// and height. It is 0 if no point is apart from the target; NaN points are passed over.
/// The greatest of several results fits all of their points, or all of their angles.
RST_API float rst_orbit_fit_distance(rst_orbit orbit, const rst_vec3 *points, size_t count,
                                     float aspect_ratio, float fill);
/// Aims at the box's centre, from the distance that fits its corners. A single point keeps the
/// distance, and an empty box changes nothing.
RST_API rst_orbit rst_orbit_frame(rst_orbit orbit, rst_box bounds, float aspect_ratio, float fill);

/// Adds to the angles. The elevation stops at the poles.
RST_API rst_orbit rst_orbit_rotate(rst_orbit orbit, float azimuth, float elevation);
/// Drags the scene right and down, by fractions of the picture's height.
RST_API rst_orbit rst_orbit_pan(rst_orbit orbit, float right, float down);
/// Divides the distance, unless the result would not be a positive, finite number.
RST_API rst_orbit rst_orbit_zoom(rst_orbit orbit, float factor);

RST_END_DECLS

#endif
