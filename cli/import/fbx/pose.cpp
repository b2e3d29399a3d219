#include "pose.h"
#include "cli/import/cameras.h"

namespace
{

using quaternion = aiQuaterniont<double>;

const fbx_vector zeros(0), ones(1);

// `order` is the file's number for the axes in the order of their turns: XYZ, XZY, YZX and so on.
quaternion from_degrees(const fbx_vector &degrees, double order = 0)
{
    static const unsigned orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 2, 0},
                                          {1, 0, 2}, {2, 0, 1}, {2, 1, 0}};
    quaternion whole;
    for (const unsigned index : orders[order >= 0 && order < 6 ? static_cast<int>(order) : 0]) {
        fbx_vector axis;
        axis[index] = 1;
        whole = quaternion(axis, degrees[index] * radians_per_degree) * whole;
    }
    return whole;
}

fbx_pose rounded(const fbx_vector &scale, const quaternion &turn, const fbx_vector &translation)
{
    return {scale,
            {static_cast<float>(turn.w), static_cast<float>(turn.x), static_cast<float>(turn.y),
             static_cast<float>(turn.z)},
            translation};
}

} // namespace

// assimp's own constructor scales after it rotates.
aiMatrix4x4 fbx_pose::matrix() const
{
    aiMatrix4x4 moved, scaled;
    return aiMatrix4x4::Translation(translation, moved) * aiMatrix4x4(rotation.GetMatrix()) *
           aiMatrix4x4::Scaling(scale, scaled);
}

fbx_joint::fbx_joint(const fbx_object &node)
{
    constexpr double inherits_no_scale = 2;
    const fbx_record &record = *node.record;
    for (size_t i = 0; i < rest.size(); i++)
        rest[i] = fbx_property(record, fbx_channel_names[i], i == FBX_SCALING ? ones : zeros);
    undoes_parent_scale = node.owner && fbx_property(record, "InheritType", 0) == inherits_no_scale;
    order = fbx_property(record, "RotationOrder", 0);
    before = from_degrees(fbx_property(record, "PreRotation", zeros));
    after = from_degrees(fbx_property(record, "PostRotation", zeros)).Conjugate();
    rotation_offset = fbx_property(record, "RotationOffset", zeros);
    rotation_pivot = fbx_property(record, "RotationPivot", zeros);
    scaling_offset = fbx_property(record, "ScalingOffset", zeros);
    scaling_pivot = fbx_property(record, "ScalingPivot", zeros);
}

// Autodesk defines the transform as T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1. The three
// rotations are neighbours, so the offsets and pivots all gather into one translation.
fbx_pose fbx_joint::pose(const fbx_channels &channels, const fbx_vector &parent_scaling) const
{
    const quaternion turn = before * from_degrees(channels[FBX_ROTATION], order) * after;
    fbx_vector scale = channels[FBX_SCALING];
    const fbx_vector scaled_origin = scaling_offset + scaling_pivot - scale.SymMul(scaling_pivot);
    const fbx_vector translation = channels[FBX_TRANSLATION] + rotation_offset + rotation_pivot +
                                   turn.GetMatrix() * (scaled_origin - rotation_pivot);
    for (unsigned axis = 0; undoes_parent_scale && axis < 3; axis++)
        if (parent_scaling[axis] != 0) scale[axis] /= parent_scaling[axis];
    return rounded(scale, turn, translation);
}

fbx_pose fbx_rest_pose(const fbx_object &node)
{
    const fbx_joint joint(node);
    return joint.pose(joint.rest,
                      joint.undoes_parent_scale ? fbx_joint(*node.owner).rest[FBX_SCALING] : ones);
}

fbx_pose fbx_geometric_pose(const fbx_object &node)
{
    return rounded(fbx_property(*node.record, "GeometricScaling", ones),
                   from_degrees(fbx_property(*node.record, "GeometricRotation", zeros)),
                   fbx_property(*node.record, "GeometricTranslation", zeros));
}
