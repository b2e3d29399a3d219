#include "twins.h"
#include "nodes.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>

namespace
{

// The finaliser of Vigna's SplitMix64.
uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return bits ^ bits >> 31;
}

uint64_t hash_of(const aiVector3D &position)
{
    uint64_t hash = 1;
    for (const float coordinate : {position.x, position.y, position.z}) {
        const float without_minus_zero = coordinate + 0.0f;
        uint32_t bits;
        std::memcpy(&bits, &without_minus_zero, sizeof bits);
        hash = mix(hash + bits);
    }
    return hash;
}

// A sum over a face's directed edges is the same whichever corner comes first, and a twin has the
// sums of the two directions swapped.
struct outline {
    uint64_t key; // The smaller sum.
    bool reversed;
    unsigned mesh, face;
};

outline outline_of(const aiScene &scene, unsigned mesh_index, unsigned face_index)
{
    const aiMesh &mesh = *scene.mMeshes[mesh_index];
    const aiFace &face = mesh.mFaces[face_index];
    uint64_t forward = 0, backward = 0;
    uint64_t from = hash_of(mesh.mVertices[face.mIndices[face.mNumIndices - 1]]);
    for (const unsigned vertex : items(face.mIndices, face.mNumIndices)) {
        const uint64_t to = hash_of(mesh.mVertices[vertex]);
        forward += mix(from + 3 * to);
        backward += mix(to + 3 * from);
        from = to;
    }
    return {std::min(forward, backward), backward < forward, mesh_index, face_index};
}

// The sets of meshes that are shown in one place. Instances of a component give one set.
std::set<std::set<unsigned>> meshes_shown_together(const aiScene &scene)
{
    const node_index nodes(scene);
    const auto worlds = nodes.world_matrices();
    std::map<std::array<uint64_t, 16>, std::set<unsigned>> places;
    for (size_t i = 0; i < worlds.size(); i++) {
        std::array<uint64_t, 16> place;
        std::memcpy(place.data(), &worlds[i], sizeof place);
        for (const unsigned mesh : items(nodes.all[i]->mMeshes, nodes.all[i]->mNumMeshes))
            places[place].insert(mesh);
    }
    std::set<std::set<unsigned>> groups;
    for (auto &[place, meshes] : places)
        groups.insert(std::move(meshes));
    return groups;
}

void unmark_single_faces(const aiScene &scene, const std::set<unsigned> &meshes,
                         std::vector<std::vector<bool>> &twinned)
{
    std::vector<outline> outlines;
    for (const unsigned mesh : meshes)
        for (unsigned face = 0; face < scene.mMeshes[mesh]->mNumFaces; face++)
            if (scene.mMeshes[mesh]->mFaces[face].mNumIndices >= 3)
                outlines.push_back(outline_of(scene, mesh, face));
    std::sort(outlines.begin(), outlines.end(),
              [](const outline &a, const outline &b) { return a.key < b.key; });
    for (auto first = outlines.begin(), end = first; first != outlines.end(); first = end) {
        bool both_ways = false;
        for (; end != outlines.end() && end->key == first->key; ++end)
            both_ways |= end->reversed != first->reversed;
        for (auto single = first; single != end && !both_ways; ++single)
            twinned[single->mesh][single->face] = false;
    }
}

} // namespace

std::vector<std::vector<bool>> find_twinned_faces(const aiScene &scene)
{
    std::vector<std::vector<bool>> twinned;
    for (const aiMesh *mesh : items(scene.mMeshes, scene.mNumMeshes))
        twinned.emplace_back(mesh->mNumFaces, true);
    for (const std::set<unsigned> &meshes : meshes_shown_together(scene))
        unmark_single_faces(scene, meshes, twinned);
    return twinned;
}
