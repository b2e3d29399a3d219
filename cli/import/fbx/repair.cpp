// What is changed in the scene that assimp made of an FBX file.
#include "cli/import/messages.h"
#include "cli/import/nodes.h"
#include "fbx.h"

#include <utility>

namespace
{

aiVector3D declared_axis(const aiScene &scene, const std::string &name, int32_t usual)
{
    int32_t axis = usual, sign = 1;
    if (scene.mMetaData) {
        scene.mMetaData->Get(name, axis);
        scene.mMetaData->Get(name + "Sign", sign);
    }
    aiVector3D direction;
    direction[static_cast<unsigned>(axis >= 0 && axis < 3 ? axis : usual)] = sign < 0 ? -1 : 1;
    return direction;
}

// The root has no transform in the file. assimp leaves it so up to 5.2, and later puts the axes
// and the unit there.
void turn_upright(aiScene &scene)
{
    const aiVector3D up = declared_axis(scene, "UpAxis", 1);
    const aiVector3D front = declared_axis(scene, "FrontAxis", 2);
    const aiVector3D right = declared_axis(scene, "CoordAxis", 0);
    aiMatrix4x4 &turn = scene.mRootNode->mTransformation;
    if ((up ^ front) == right)
        turn = aiMatrix4x4(
            aiMatrix3x3(right.x, right.y, right.z, up.x, up.y, up.z, front.x, front.y, front.z));
    else
        aiMatrix4x4::FromToMatrix(up, aiVector3D(0, 1, 0), turn);
}

aiNode &add_child(aiNode &parent, const char *suffix, const aiMatrix4x4 &transform)
{
    auto *child = new aiNode(name_of(parent) + suffix);
    child->mTransformation = transform;
    parent.addChildren(1, &child);
    return *child;
}

// Each version derives these matrices in a way of its own, and 5.4.3 leaves the mesh's place out.
void bind_skins(aiScene &scene, const aiNode &node, const fbx_node &facts)
{
    for (const unsigned index : items(node.mMeshes, node.mNumMeshes)) {
        const aiMesh &mesh = *scene.mMeshes[index];
        for (aiBone *bone : items(mesh.mBones, mesh.mNumBones)) {
            const auto bind = facts.bind_matrices.find(bone->mName.C_Str());
            if (bind == facts.bind_matrices.end())
                throw import_failure(RST_ERROR_UNSUPPORTED,
                                     "the skin of \"" + name_of(node) +
                                         "\" is not supported, as its bind pose cannot be found; "
                                         "export glTF instead");
            bone->mOffsetMatrix = bind->second * facts.geometric_transform;
        }
    }
}

void place(aiScene &scene, aiNode &node, const fbx_node &facts)
{
    bind_skins(scene, node, facts);
    node.mTransformation = facts.transform;
    if (!node.mNumMeshes || facts.geometric_transform == aiMatrix4x4()) return;
    aiNode &holder = add_child(node, "$geometry", facts.geometric_transform);
    std::swap(holder.mMeshes, node.mMeshes);
    std::swap(holder.mNumMeshes, node.mNumMeshes);
}

// The turn from -Z to where a camera looks: at its target if it has one, and else along +X.
aiMatrix4x4 aim(const aiMatrix4x4t<double> &world, const aiMatrix4x4t<double> *target)
{
    aiVector3t<double> back(-1, 0, 0), up(0, 1, 0);
    if (target) {
        const aiMatrix4x4t<double> to_local = aiMatrix4x4t<double>(world).Inverse();
        const aiVector3t<double> away = -(to_local * (*target * aiVector3t<double>()));
        const aiVector3t<double> sky = aiMatrix3x3t<double>(to_local) * up;
        if ((sky ^ away).SquareLength() > 0) back = away, up = sky;
    }
    const aiVector3D z = back.Normalize(), x = (up ^ back).Normalize(), y = z ^ x;
    return aiMatrix4x4(aiMatrix3x3(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z));
}

camera_table add_cameras(const aiScene &scene, const fbx_facts &facts)
{
    const node_index nodes(scene);
    const auto worlds = nodes.world_matrices();
    camera_table cameras;
    for (const auto &[name, node] : facts.nodes) {
        const auto camera = nodes.by_name.find(name), target = nodes.by_name.find(node.target);
        if (!node.lens || camera == nodes.by_name.end()) continue;
        const aiMatrix4x4 turn =
            aim(worlds[camera->second],
                target == nodes.by_name.end() ? nullptr : &worlds[target->second]);
        cameras[name_of(add_child(*nodes.all[camera->second], "$camera", turn))] = *node.lens;
    }
    return cameras;
}

void replace_clips(aiScene &scene, std::vector<std::unique_ptr<aiAnimation>> &clips)
{
    for (const aiAnimation *clip : items(scene.mAnimations, std::exchange(scene.mNumAnimations, 0)))
        delete clip;
    delete[] std::exchange(scene.mAnimations,
                           clips.empty() ? nullptr : new aiAnimation *[clips.size()]);
    for (std::unique_ptr<aiAnimation> &clip : clips)
        scene.mAnimations[scene.mNumAnimations++] = clip.release();
}

} // namespace

camera_table repair_fbx(aiScene &scene, fbx_facts &facts)
{
    turn_upright(scene);
    const node_index nodes(scene);
    for (aiNode *node : nodes.all) {
        const auto found = facts.nodes.find(name_of(*node));
        if (found != facts.nodes.end()) place(scene, *node, found->second);
    }
    replace_clips(scene, facts.clips);
    return add_cameras(scene, facts);
}
