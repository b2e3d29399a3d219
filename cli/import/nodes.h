// Ways to walk an assimp scene.
#ifndef CLI_IMPORT_NODES_H
#define CLI_IMPORT_NODES_H

#include <assimp/scene.h>

#include <string>
#include <unordered_map>
#include <vector>

/// One of assimp's arrays, for a range-based loop.
template <typename item> struct items {
    item *first, *last;

    items(item *array, unsigned count) : first(array), last(array ? array + count : array)
    {
    }
    item *begin() const
    {
        return first;
    }
    item *end() const
    {
        return last;
    }
};

inline std::string name_of(const aiNode &node)
{
    return node.mName.C_Str();
}

/// Numbers a scene's nodes, parents before their children.
struct node_index {
    std::vector<aiNode *> all;
    std::vector<size_t> parents; ///< The root, which is first, is its own.
    /// Where nodes share a name, the first holds it.
    std::unordered_map<std::string, size_t> by_name;

    explicit node_index(const aiScene &scene) : all{scene.mRootNode}, parents{0}
    {
        for (size_t i = 0; i < all.size(); i++) {
            const aiNode &node = *all[i];
            by_name.emplace(name_of(node), i);
            for (aiNode *child : items(node.mChildren, node.mNumChildren)) {
                all.push_back(child);
                parents.push_back(i);
            }
        }
    }

    /// Each node's place in the scene.
    std::vector<aiMatrix4x4t<double>> world_matrices() const
    {
        std::vector<aiMatrix4x4t<double>> worlds(all.size());
        for (size_t i = 0; i < all.size(); i++)
            worlds[i] = worlds[parents[i]] * aiMatrix4x4t<double>(all[i]->mTransformation);
        return worlds;
    }
};

#endif
