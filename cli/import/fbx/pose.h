// An FBX node's transform, from the dozen properties that make it up.
#ifndef CLI_IMPORT_FBX_POSE_H
#define CLI_IMPORT_FBX_POSE_H

#include "objects.h"

#include <array>

/// The properties that clips animate, and their values.
enum { FBX_TRANSLATION, FBX_ROTATION, FBX_SCALING };
constexpr std::string_view fbx_channel_names[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling"};
using fbx_channels = std::array<fbx_vector, 3>;

/// A transform within the parent: the scale applies first and the translation last.
struct fbx_pose {
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;

    aiMatrix4x4 matrix() const;
};

class fbx_joint
{
  public:
    fbx_channels rest;
    /// Whether the parent's scale moves this node without resizing it, as with Maya's joints.
    bool undoes_parent_scale;

    explicit fbx_joint(const fbx_object &node);

    fbx_pose pose(const fbx_channels &channels, const fbx_vector &parent_scaling) const;

  private:
    double order;
    aiQuaterniont<double> before, after;
    fbx_vector rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
};

fbx_pose fbx_rest_pose(const fbx_object &node);

/// What applies to a node's geometry, and not to its children.
fbx_pose fbx_geometric_pose(const fbx_object &node);

#endif
