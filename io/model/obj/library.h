// An OBJ file's material libraries: finding them, and the syntax of their statements.
#ifndef MODEL_OBJ_LIBRARY_H
#define MODEL_OBJ_LIBRARY_H

#include "io/model/loose_maps.h"
#include "obj.h"

/// In the loader's scratch memory.
typedef struct obj_library {
    const char *name, *folder;
    rsti_text text;
    const rst_error *failure; ///< Why there is no text, or NULL.
    bool found;
} obj_library;

/// A map's statement, taken apart.
typedef struct obj_map {
    rsti_text name; ///< NULL if there is no map.
    float offset[3], scale[3], bump_scale;
    bool clamped;
    rsti_channel channel;
} obj_map;

/// Takes up to `most` finite numbers, and returns how many.
int rsti_obj_take_floats(rsti_text *text, float *values, int most);

/// Reads what follows a map's keyword.
obj_map rsti_obj_read_map(rsti_text line);

#endif
