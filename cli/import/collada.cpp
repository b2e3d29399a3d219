// This looks at tags one by one, and leaves their nesting to assimp. An XML parser would refuse the
// stray ampersands and wrong encodings that assimp lets pass.
#include "collada.h"
#include "nodes.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace
{

using std::string_view;

// Undoes XML's escapes and those of a URI.
std::string unescaped(string_view text)
{
    static const std::pair<string_view, char> entities[] = {
        {"&amp;", '&'}, {"&apos;", '\''}, {"&quot;", '"'}, {"&lt;", '<'}, {"&gt;", '>'}};
    const auto is_digit = [&](size_t at) {
        return at < text.size() && std::isxdigit(static_cast<unsigned char>(text[at]));
    };
    std::string plain;
    for (size_t taken = 1; !text.empty(); text.remove_prefix(std::exchange(taken, 1))) {
        char character = text.front();
        if (character == '%' && is_digit(1) && is_digit(2)) {
            character = static_cast<char>(std::stoi(std::string(text.substr(1, 2)), nullptr, 16));
            taken = 3;
        }
        for (const auto &[entity, meaning] : entities) {
            if (text.substr(0, entity.size()) != entity) continue;
            character = meaning;
            taken = entity.size();
        }
        plain += character;
    }
    return plain;
}

constexpr string_view spaces = " \t\r\n";

// A tag, and the text up to the next one.
struct piece {
    string_view tag, name, text;

    string_view attribute(const std::string &key) const
    {
        for (size_t at = tag.find(key); at != string_view::npos; at = tag.find(key, at + 1)) {
            const size_t quote = tag.find_first_not_of(" =", at + key.size());
            if (spaces.find(tag[at - 1]) != string_view::npos && quote != string_view::npos &&
                (tag[quote] == '"' || tag[quote] == '\''))
                return tag.substr(quote + 1, tag.find(tag[quote], quote + 1) - quote - 1);
        }
        return {};
    }
};

// `rest` starts at a tag.
piece take_piece(string_view &rest)
{
    const string_view whole = rest.substr(0, rest.find('<', 1));
    rest.remove_prefix(whole.size());
    const string_view tag = whole.substr(0, std::min(whole.find('>'), whole.size() - 1) + 1);
    const size_t start = std::min(whole.find_first_not_of(spaces, tag.size()), whole.size());
    return {tag, tag.substr(1, tag.find_first_of(" \t\r\n/>", 2) - 1), whole.substr(start)};
}

// The numbers of a <camera>, by the names of their elements.
using optics = std::map<string_view, double>;

// Any two of the width, the height and their ratio may be given, or either side alone.
camera_lens lens_of(optics numbers)
{
    const bool orthographic = numbers.count("orthographic");
    double width = orthographic ? numbers["xmag"] : half_extent_of(numbers["xfov"]);
    double height = orthographic ? numbers["ymag"] : half_extent_of(numbers["yfov"]);
    const double aspect = numbers["aspect_ratio"];
    if (height == 0) height = aspect > 0 ? width / aspect : width;
    if (width == 0) width = height * aspect;
    return {orthographic, width, height, numbers["znear"], numbers["zfar"]};
}

} // namespace

collada_facts prepare_collada(std::string &file)
{
    // UTF-16, or the ZIP archive of a .zae file.
    if (file.find('\0') < 8) return {};
    collada_facts facts;
    std::map<string_view, optics> declared;
    std::map<std::string, string_view> used;
    optics *camera = nullptr;
    std::string edited = file.substr(0, file.find('<'));
    edited.reserve(file.size());
    for (string_view rest = string_view(file).substr(edited.size()); !rest.empty();) {
        const piece next = take_piece(rest);
        if (next.name == "camera") {
            camera = &declared[next.attribute("id")];
        } else if (next.name == "/technique_common") {
            camera = nullptr;
        } else if (camera) {
            (*camera)[next.name] = std::strtod(std::string(next.text).c_str(), nullptr);
        } else if (next.name == "instance_camera" && !next.attribute("url").empty()) {
            const std::string holder = "$camera" + std::to_string(used.size());
            used[holder] = next.attribute("url").substr(1);
            edited += "<node id=\"" + holder + "\"/>";
        } else if (next.name == "input" && next.attribute("semantic") == "TEXCOORD") {
            facts.uv_sets.insert(
                std::strtol(std::string(next.attribute("set")).c_str(), nullptr, 10));
        }
        // Version 1.4 has an image's name in <init_from>, and 1.5 in a <ref> within that. Effects
        // use the same element for an image's id, which is then taken for one more file.
        if ((next.name == "init_from" || next.name == "ref") && !next.text.empty())
            facts.named_files.push_back(
                unescaped(next.text.substr(0, next.text.find_last_not_of(spaces) + 1)));
        edited.append(next.tag).append(next.text);
    }
    for (const auto &[holder, id] : used)
        if (declared.count(id)) facts.cameras[holder] = lens_of(declared[id]);
    file.swap(edited);
    return facts;
}

void renumber_sets(aiScene &scene, const collada_facts &facts)
{
    for (aiMesh *mesh : items(scene.mMeshes, scene.mNumMeshes)) {
        std::stable_partition(std::begin(mesh->mColors), std::end(mesh->mColors),
                              [](const aiColor4D *set) { return set != nullptr; });
        for (unsigned from = 0, to = 0; from < AI_MAX_NUMBER_OF_TEXTURECOORDS; from++) {
            if (!mesh->mTextureCoords[from]) continue;
            std::swap(mesh->mTextureCoords[to], mesh->mTextureCoords[from]);
            std::swap(mesh->mNumUVComponents[to++], mesh->mNumUVComponents[from]);
        }
    }
    if (facts.uv_sets.empty()) return;
    for (const aiMaterial *material : items(scene.mMaterials, scene.mNumMaterials)) {
        for (aiMaterialProperty *entry : items(material->mProperties, material->mNumProperties)) {
            int set;
            if (entry->mKey != aiString(_AI_MATKEY_UVWSRC_BASE) || entry->mDataLength != sizeof set)
                continue;
            std::memcpy(&set, entry->mData, sizeof set);
            set = static_cast<int>(
                std::distance(facts.uv_sets.begin(), facts.uv_sets.lower_bound(set)));
            std::memcpy(entry->mData, &set, sizeof set);
        }
    }
}
