#include "hierarchy.h"
#include "nodes.h"

namespace
{

void append(std::vector<float> &numbers, const aiVector3D &v)
{
    numbers.insert(numbers.end(), {v.x, v.y, v.z});
}

void append(std::vector<float> &numbers, aiQuaternion q)
{
    q.Normalize();
    numbers.insert(numbers.end(), {q.x, q.y, q.z, q.w});
}

void append(std::vector<float> &numbers, const aiMatrix4x4 &matrix)
{
    for (unsigned i = 0; i < 16; i++)
        numbers.push_back(matrix[i % 4][i / 4]);
}

template <typename value> json_array to_json(const value &source)
{
    std::vector<float> numbers;
    append(numbers, source);
    return {numbers.begin(), numbers.end()};
}

class clip_writer
{
  public:
    clip_writer(const aiAnimation &source, glb_builder &target)
        : clip(source), glb(target),
          ticks_per_second(source.mTicksPerSecond > 0 ? source.mTicksPerSecond : 25)
    {
    }

    template <typename key> void add(size_t node, const char *property, items<key> keys)
    {
        std::vector<float> times, values;
        for (const key &entry : keys) {
            const auto time = static_cast<float>(entry.mTime / ticks_per_second);
            if (!times.empty() && time <= times.back()) continue;
            times.push_back(time);
            append(values, entry.mValue);
        }
        if (times.empty()) return;
        json_object input = glb.add_array(times, component::f32, 1);
        input["min"] = json_array(1, times.front());
        input["max"] = json_array(1, times.back());
        const json_object output =
            glb.add_array(values, component::f32, values.size() / times.size());
        channels.emplace_back(
            json_object{{"sampler", samplers.size()},
                        {"target", json_object{{"node", node}, {"path", property}}}});
        samplers.emplace_back(json_object{{"input", glb.add("accessors", input)},
                                          {"output", glb.add("accessors", output)}});
    }

    void finish()
    {
        if (channels.empty()) return;
        glb.add("animations", json_object{{"name", clip.mName.C_Str()},
                                          {"channels", channels},
                                          {"samplers", samplers}});
    }

  private:
    const aiAnimation &clip;
    glb_builder &glb;
    double ticks_per_second;
    json_array channels, samplers;
};

// Returns whether each node moves.
std::vector<bool> write_clips(const aiScene &scene, const node_index &nodes, glb_builder &glb)
{
    std::vector<bool> moving(nodes.all.size());
    for (const aiAnimation *clip : items(scene.mAnimations, scene.mNumAnimations)) {
        clip_writer writer(*clip, glb);
        for (const aiNodeAnim *channel : items(clip->mChannels, clip->mNumChannels)) {
            const auto found = nodes.by_name.find(channel->mNodeName.C_Str());
            if (found == nodes.by_name.end()) continue;
            const size_t node = found->second;
            moving[node] = true;
            writer.add(node, "translation",
                       items(channel->mPositionKeys, channel->mNumPositionKeys));
            writer.add(node, "rotation", items(channel->mRotationKeys, channel->mNumRotationKeys));
            writer.add(node, "scale", items(channel->mScalingKeys, channel->mNumScalingKeys));
        }
        writer.finish();
    }
    return moving;
}

// What no bone holds, or one without a node, moves with the node that shows the mesh.
size_t write_skin(const aiMesh &mesh, size_t owner, const node_index &nodes, glb_builder &glb)
{
    json_array joints;
    std::vector<float> matrices;
    for (const aiBone *bone : items(mesh.mBones, mesh.mNumBones)) {
        const auto found = nodes.by_name.find(bone->mName.C_Str());
        const bool has_node = found != nodes.by_name.end();
        joints.emplace_back(has_node ? found->second : owner);
        append(matrices, has_node ? bone->mOffsetMatrix : aiMatrix4x4());
    }
    joints.emplace_back(owner);
    append(matrices, aiMatrix4x4());
    const size_t accessor = glb.add("accessors", glb.add_array(matrices, component::f32, 16));
    return glb.add("skins", json_object{{"joints", joints}, {"inverseBindMatrices", accessor}});
}

// A clip sets the three parts of a transform, while a matrix can also shear.
void add_transform(const aiMatrix4x4 &matrix, bool moving, json_object &node)
{
    if (!moving) {
        if (matrix != aiMatrix4x4()) node["matrix"] = to_json(matrix);
        return;
    }
    aiVector3D scale, translation;
    aiQuaternion rotation;
    matrix.Decompose(scale, rotation, translation);
    node["scale"] = to_json(scale);
    node["rotation"] = to_json(rotation);
    node["translation"] = to_json(translation);
}

// glTF's lenses take no scale from their nodes, so they get that of the file's `unit` here.
void add_camera(const camera_lens &lens, const std::string &name, double unit, json_object &node,
                glb_builder &glb)
{
    if (!(lens.half_height > 0) ||
        !std::isfinite(lens.half_width / lens.half_height + lens.half_height + lens.near_plane +
                       lens.far_plane))
        return;
    json_object numbers = {{"znear", lens.near_plane * unit}};
    if (lens.far_plane > 0) numbers["zfar"] = lens.far_plane * unit;
    if (lens.orthographic) {
        numbers["xmag"] = (lens.half_width > 0 ? lens.half_width : lens.half_height) * unit;
        numbers["ymag"] = lens.half_height * unit;
    } else {
        numbers["yfov"] = 2 * std::atan(lens.half_height);
        if (lens.half_width > 0) numbers["aspectRatio"] = lens.half_width / lens.half_height;
    }
    const char *type = lens.orthographic ? "orthographic" : "perspective";
    node["camera"] =
        glb.add("cameras", json_object{{"name", name}, {"type", type}, {type, numbers}});
}

} // namespace

void write_hierarchy(const aiScene &scene, const std::vector<std::optional<size_t>> &meshes,
                     const camera_table &cameras, glb_builder &glb)
{
    const node_index nodes(scene);
    const double unit =
        (aiMatrix3x3(scene.mRootNode->mTransformation) * aiVector3D(1, 0, 0)).Length();
    const std::vector<bool> moving = write_clips(scene, nodes, glb);
    std::vector<json_array> children(nodes.all.size());
    for (size_t i = 1; i < nodes.all.size(); i++)
        children[nodes.parents[i]].emplace_back(i);

    // A glTF node has one mesh and one skin, so further ones get children, numbered after the rest.
    json_array extra_nodes;
    for (size_t i = 0; i < nodes.all.size(); i++) {
        const aiNode &source = *nodes.all[i];
        json_object node;
        for (const unsigned mesh : items(source.mMeshes, source.mNumMeshes)) {
            const std::optional<size_t> &written = meshes[mesh];
            if (!written) continue;
            json_object holder = {{"mesh", *written}};
            if (scene.mMeshes[mesh]->HasBones())
                holder["skin"] = write_skin(*scene.mMeshes[mesh], i, nodes, glb);
            if (node.empty()) {
                node = holder;
            } else {
                children[i].emplace_back(nodes.all.size() + extra_nodes.size());
                extra_nodes.emplace_back(holder);
            }
        }
        const auto camera = cameras.find(name_of(source));
        if (camera != cameras.end())
            add_camera(camera->second, name_of(*nodes.all[nodes.parents[i]]), unit, node, glb);
        node["name"] = name_of(source);
        add_transform(source.mTransformation, moving[i], node);
        if (!children[i].empty()) node["children"] = children[i];
        glb.add("nodes", node);
    }
    for (const json &node : extra_nodes)
        glb.add("nodes", node);
    glb.add("scenes", json_object{{"nodes", json_array(1, json(0))}});
}
