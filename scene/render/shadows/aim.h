// Aims the cameras that draw a light's shadow maps. Each is square, leaves a border for filtering,
// and still lacks its size in texels.
#ifndef SCENE_SHADOWS_AIM_H
#define SCENE_SHADOWS_AIM_H

#include "sight.h"

enum { RSTI_MOST_CASCADES = 5, RSTI_MOST_LAMP_VIEWS = 6 };

/// The box in `space` around what is shown and within `subject`, which may be NULL. False if that
/// is empty or not finite.
bool rsti_subject_box(const rsti_store *store, rst_context *context, const rst_box *subject,
                      const rsti_affine *space, rst_dvec3 *min, rst_dvec3 *max);

/// An orthographic camera that looks along `direction` at all of that. False if it has no extent.
bool rsti_aim_along(rsti_camera *light, const rsti_store *store, rst_context *context,
                    const rst_box *subject, rst_vec3 direction);

/// Ever smaller parts of `whole`, around what is seen ever nearer. Returns how many.
int32_t rsti_aim_cascades(rsti_camera cascades[RSTI_MOST_CASCADES], const rsti_camera *whole,
                          const rsti_sight *sight);

/// What a point or spot light needs to see all that it lights of a ball. Returns how many.
int32_t rsti_aim_lamp(rsti_camera views[RSTI_MOST_LAMP_VIEWS], const rst_light *lamp,
                      rst_dvec3 centre, double radius);

#endif
