// Makes an FBX file come out of every version of assimp as its author meant it. assimp gives the
// meshes and materials; where they stand and how they move is read here.
#ifndef CLI_IMPORT_FBX_FBX_H
#define CLI_IMPORT_FBX_FBX_H

#include "cli/import/cameras.h"

#include <assimp/scene.h>

#include <memory>
#include <optional>
#include <vector>

struct fbx_node {
    aiMatrix4x4 transform, geometric_transform;
    /// From the node's space to a bone's, by the bone's name.
    std::map<std::string, aiMatrix4x4> bind_matrices;
    std::optional<camera_lens> lens;
    std::string target; ///< The node that its camera faces, if any.
};

struct fbx_facts {
    std::vector<std::string> named_files;
    bool hides_geometry = false;
    std::map<std::string, fbx_node> nodes;
    std::vector<std::unique_ptr<aiAnimation>> clips;
};

/// Edits the file in place, before assimp reads it: hidden nodes lose their geometry, clips their
/// contents, and no two nodes share a name, as assimp ties bones to nodes by name alone.
fbx_facts prepare_fbx(std::string &file);

/// Puts the facts into a scene that was read without nodes for the pivots. It takes the clips.
camera_table repair_fbx(aiScene &scene, fbx_facts &facts);

#endif
