// What a photographer remembers of its scene.
#ifndef SCENE_PHOTOGRAPHER_H
#define SCENE_PHOTOGRAPHER_H

#include "subject.h"
#include "tripod.h"

#include <rastrum/photo.h>

struct rst_photographer {
    rst_context *context;
    rst_scene *scene;
    rst_renderer *renderer;
    int32_t posed_clip;
    float posed_time;
    rsti_subject subject;    ///< The last that was found,
    uint64_t subject_update; ///< at this update of the scene. Zero: none.

    // From rst_photographer_frame.
    int32_t width, height; ///< Zero until then.
    rst_framing framing;
    bool partial; ///< Something may lie beyond the framing's bounds.
    rsti_axes upright;
    rst_dvec3 center;
    double distance, orthographic_height;
    float floor_height;
};

// ---- Calibrated cameras (calibration.c) -------------------------------------------------------

/// NULL if there is none.
const char *rsti_intrinsics_fault(rst_intrinsics k);
const char *rsti_calibration_fault(const rst_calibration *camera);

rst_mat4 rsti_calibration_view(const rst_calibration *camera, const rst_scene *scene);

// ---- Aiming (aim.c) ---------------------------------------------------------------------------

/// NULL if there is none.
const char *rsti_shot_fault(const rst_shot *shot, const rst_scene *scene);

/// For a shot with a perspective, the distance at which `subject` fits; otherwise the height.
bool rsti_fit_shot(const rst_photographer *self, const rst_shot *shot, rsti_subject *subject,
                   double *needed, rst_error *error);

/// Sets `distance` and `orthographic_height` from the greatest of such results.
void rsti_stand_back(rst_photographer *self, const rst_shot *shot, double needed);

rst_render_settings rsti_shot_settings(const rst_photographer *self, const rst_shot *shot);

#endif
