// What stands behind a rastrum.Scene.
#ifndef PYTHON_SCENE_H
#define PYTHON_SCENE_H

#include "job.h"
#include "stage/stage.h"

typedef struct scene_handle {
    stage stage;
    bool busy;    ///< A job is at work on it.
    bool changed; ///< It needs an update.
    bool posed;   ///< A clip may have moved it from rest.
} scene_handle;

/// For "O&", to a `scene_handle *`. It refuses a busy one.
int to_scene(PyObject *object, void *handle);

/// Call it before reading or changing nodes, so that they do not depend on the last picture.
void return_to_rest(scene_handle *scene);

/// Within a job: updates the scene if it has changed.
bool update_scene(scene_handle *scene, rst_error *error);

/// job_prepare and job_start, for work on the scene.
bool scene_job_start(job *work, scene_handle *scene, int32_t threads);
bool scene_job_finish(job *work, scene_handle *scene, bool ok);

#endif
