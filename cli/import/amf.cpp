#include "amf.h"
#include "nodes.h"

#include <algorithm>
#include <string_view>
#include <utility>

void prepare_amf(std::string &file)
{
    // assimp would turn a material of all zeros grey.
    constexpr std::string_view unset = "<color><r>0</r><g>0</g><b>0</b><a>-1</a></color>";
    constexpr std::string_view closing = "</material>";
    std::string edited;
    std::string_view rest = file;
    for (size_t start; (start = rest.find("<material")) != rest.npos;) {
        const size_t tag_end = rest.find('>', start);
        if (tag_end == rest.npos) break;
        const bool is_empty = rest[tag_end - 1] == '/';
        const size_t end = is_empty ? tag_end - 1 : rest.find(closing, tag_end);
        if (end == rest.npos) break;
        edited += rest.substr(0, end);
        if (is_empty)
            edited.append(">").append(unset).append(closing);
        else if (rest.substr(start, end - start).find("<color") == rest.npos)
            edited += unset;
        rest.remove_prefix(is_empty ? tag_end + 1 : end);
    }
    file = std::move(edited.append(rest));
}

void drop_unset_colors(aiScene &scene)
{
    const auto is_unset = [](const aiColor4D &color) {
        return color.r + color.g + color.b == 0 && color.a <= 0;
    };
    for (aiMesh *mesh : items(scene.mMeshes, scene.mNumMeshes)) {
        if (!mesh->HasVertexColors(0)) continue;
        aiColor4D *first = mesh->mColors[0], *last = first + mesh->mNumVertices;
        if (std::all_of(first, last, is_unset))
            delete[] std::exchange(mesh->mColors[0], nullptr);
        else
            std::replace_if(first, last, is_unset, aiColor4D(1, 1, 1, 1));
    }
}
