// The lens of an FBX camera.
#ifndef CLI_IMPORT_FBX_LENS_H
#define CLI_IMPORT_FBX_LENS_H

#include "cli/import/cameras.h"
#include "records.h"

/// `camera` is a node's attribute. An orthographic view is `zoom_unit` across at a zoom of 1.
camera_lens read_fbx_lens(const fbx_record &camera, double zoom_unit);

#endif
