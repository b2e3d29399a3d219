// Samples an FBX file's animation. No version of assimp gets it all right: 5 applies pre-rotations
// twice and post-rotations backwards, and 6 zeroes the angles that have no curve.
#ifndef CLI_IMPORT_FBX_CLIPS_H
#define CLI_IMPORT_FBX_CLIPS_H

#include "objects.h"

#include <assimp/anim.h>

#include <memory>

/// In the file's order, with times in seconds.
std::vector<std::unique_ptr<aiAnimation>> read_fbx_clips(const fbx_objects &objects);

#endif
