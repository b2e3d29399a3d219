// A view and a lens, for a picture of some size.
#ifndef SCENE_CAMERA_H
#define SCENE_CAMERA_H

#include "effects/affine.h"

#include <rastrum/scene.h>

typedef struct rsti_camera {
    rsti_affine view;
    bool perspective;
    double half_width, half_height; ///< For a perspective, at a distance of 1.
    double near_plane, far_plane;   ///< Infinite while they remain to be fitted.
    int32_t width, height;
    double centre_x, centre_y; ///< Of the picture, from the view axis; in `half_width`'s units.
} rsti_camera;

/// Distances along the view axis.
typedef struct rsti_depth_range {
    double nearest, farthest;
} rsti_depth_range;

bool rsti_camera_init(rsti_camera *camera, const rst_mat4 *view, rst_lens lens, int32_t width,
                      int32_t height, rst_error *error);

/// Whether a box in view space comes within `margin` pixels of the picture.
bool rsti_camera_sees(const rsti_camera *camera, const rsti_affine *box, double margin);

/// Widens `range` to take in a box in view space.
void rsti_include_box(rsti_depth_range *range, const rsti_affine *box);

/// Narrows `range` to a box in the world (may be NULL), if the camera sees that.
void rsti_narrow_to_subject(rsti_depth_range *range, const rsti_camera *camera,
                            const rst_box *subject);

/// Settles the planes that the lens left open.
void rsti_camera_fit(rsti_camera *camera, rsti_depth_range range);

rst_mat4 rsti_camera_projection(const rsti_camera *camera, bool reverse_z);

/// The camera whose picture is a rectangle of this one's, or reaches beyond it.
rsti_camera rsti_camera_crop(const rsti_camera *camera, rst_rect rect);

/// Moving as far along the view axis as a pixel is wide changes a reversed depth d by `d * x + y`.
rst_vec2 rsti_camera_depth_step(const rsti_camera *camera);

/// Turns an image of reversed depths into distances along the view axis. Zero stays zero.
void rsti_camera_distances(const rsti_camera *camera, rst_image depth);

#endif
