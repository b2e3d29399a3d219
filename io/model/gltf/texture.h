// From a material's textureInfo to a sampler and a picture.
#ifndef MODEL_GLTF_TEXTURE_H
#define MODEL_GLTF_TEXTURE_H

#include "gltf.h"
#include "io/model/textures.h"

/// `pictures` has an entry for each image, all zeros at first. The result is empty, after a warning
/// or a failure, if there is no picture.
rsti_picture rsti_gltf_read_texture(gltf *g, rsti_picture *pictures, const cJSON *info,
                                    rst_sampler *sampler);

#endif
