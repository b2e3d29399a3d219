// The images that measure a view: its depths, ids and normals.
#ifndef SCENE_MEASURES_H
#define SCENE_MEASURES_H

#include "view.h"

/// Fills those that the target has.
bool rsti_measures_render(const rsti_view *view, const rst_render_target *target, rst_error *error);

#endif
