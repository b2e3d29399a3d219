// Brings what assimp read to glTF's conventions, which its exporter takes for granted.
#ifndef CLI_ADAPT_SCENE_H
#define CLI_ADAPT_SCENE_H

#include <assimp/scene.h>

#include <string>

/// `root` is the folder that textures must lie under; the working folder is the model's.
void adapt_scene(aiScene &scene, const std::string &root);

#endif
