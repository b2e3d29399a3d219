#include "precision.h"
#include "messages.h"
#include "nodes.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>

namespace
{

using point = aiVector3t<double>;

// About a pixel of a large picture.
constexpr double visible_share = 1.0 / 4096;

struct box {
    point low = point(HUGE_VAL), high = point(-HUGE_VAL);

    void add(const point &p)
    {
        low = point(std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z));
        high = point(std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z));
    }
};

// The distance between neighbouring floats at `position`, as it measures in the scene.
double float_step(const point &position, const aiMatrix4x4t<double> &world)
{
    double step = 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        const double scale = point(world[0][axis], world[1][axis], world[2][axis]).Length();
        const double power = std::exp2(std::logb(position[axis]));
        step = std::max(step, power * std::numeric_limits<float>::epsilon() * scale);
    }
    return step;
}

} // namespace

void check_precision(const aiScene &scene)
{
    std::vector<box> mesh_bounds(scene.mNumMeshes);
    for (unsigned i = 0; i < scene.mNumMeshes; i++)
        for (const aiVector3D &p :
             items(scene.mMeshes[i]->mVertices, scene.mMeshes[i]->mNumVertices))
            mesh_bounds[i].add(point(p.x, p.y, p.z));

    const node_index nodes(scene);
    const auto worlds = nodes.world_matrices();
    std::vector<size_t> meshes_below(worlds.size());
    box bounds;
    double step = 0;
    for (size_t i = worlds.size(); i--;) {
        for (const unsigned mesh : items(nodes.all[i]->mMeshes, nodes.all[i]->mNumMeshes)) {
            if (!scene.mMeshes[mesh]->mNumVertices) continue;
            const box &local = mesh_bounds[mesh];
            for (const point &corner : {local.low, local.high}) {
                bounds.add(worlds[i] * corner);
                step = std::max(step, float_step(corner, worlds[i]));
            }
            meshes_below[i]++;
        }
        if (i) meshes_below[nodes.parents[i]] += meshes_below[i];
    }
    // A node that moves all of the meshes does no harm, however it is rounded.
    for (size_t i = 1; i < worlds.size(); i++) {
        const aiMatrix4x4 &local = nodes.all[i]->mTransformation;
        if (meshes_below[i] && meshes_below[i] < meshes_below[0])
            step = std::max(
                step, float_step(point(local.a4, local.b4, local.c4), worlds[nodes.parents[i]]));
    }

    const double size = (bounds.high - bounds.low).Length();
    if (!(step > size * visible_share)) return;
    char message[256];
    snprintf(message, sizeof message,
             "the model lies so far from the origin that assimp rounds its coordinates to steps of "
             "%.2g, and it is %.3g across; move it, or export OBJ, PLY or glTF",
             step, size);
    tell(REPORT_NOTICE, message, RST_NOTICE_LOSS);
}
