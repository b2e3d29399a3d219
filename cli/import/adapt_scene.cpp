#include "adapt_scene.h"

#include <rastrum/color.h>
#include <rastrum/image_file.h>
#include <rastrum/model.h>

#include <assimp/GltfMaterial.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <set>
#include <stdexcept>
#include <vector>

namespace
{

aiColor4D to_linear(aiColor4D color)
{
    for (unsigned channel = 0; channel < 3; channel++)
        color[channel] = rst_srgb_to_linear(std::clamp(color[channel], 0.0f, 1.0f));
    return color;
}

std::string to_uri(const std::string &name)
{
    std::string uri;
    for (const char c : name)
        uri += c == '%' ? std::string("%25") : std::string(1, c);
    return uri;
}

// These formats store the path from the artist's own copy of the model, which seldom holds any
// more, so a texture beside the model is taken for it. The command reports what is not found.
std::string locate_texture(const std::string &name, const std::string &root)
{
    char path[RST_MAX_PATH];
    const auto exists = [&](const std::string &candidate) {
        return rst_model_find_file(root.c_str(), ".", candidate.c_str(), path, nullptr);
    };
    const std::string last = name.substr(name.find_last_of("/\\") + 1);
    return !exists(name) && exists(last) ? last : name;
}

bool copy_texture(const aiScene &scene, const aiMaterial &source,
                  std::initializer_list<aiTextureType> candidates, aiTextureType type,
                  const std::string &root, aiMaterial &target)
{
    for (const aiTextureType candidate : candidates) {
        aiString name;
        unsigned uv_set = 0;
        aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        if (source.GetTexture(candidate, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes) !=
                aiReturn_SUCCESS ||
            name.length == 0)
            continue;
        if (!scene.GetEmbeddedTexture(name.C_Str()))
            name.Set(to_uri(locate_texture(name.C_Str(), root)));
        const int set = static_cast<int>(uv_set), across = modes[0], down = modes[1];
        target.AddProperty(&name, AI_MATKEY_TEXTURE(type, 0));
        target.AddProperty(&set, 1, AI_MATKEY_UVWSRC(type, 0));
        target.AddProperty(&across, 1, AI_MATKEY_MAPPINGMODE_U(type, 0));
        target.AddProperty(&down, 1, AI_MATKEY_MAPPINGMODE_V(type, 0));
        return true;
    }
    return false;
}

// Only what rastrum draws is kept: the exporter would guess at extensions from the rest.
aiMaterial *convert_material(const aiScene &scene, const aiMaterial &source,
                             const std::string &root)
{
    auto *material = new aiMaterial;
    const auto copy = [&](std::initializer_list<aiTextureType> candidates, aiTextureType type) {
        return copy_texture(scene, source, candidates, type, root, *material);
    };
    const bool textured =
        copy({aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}, aiTextureType_BASE_COLOR);
    const bool glows =
        copy({aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}, aiTextureType_EMISSIVE);
    copy({aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}, aiTextureType_NORMALS);

    // In these formats a map takes the place of its colour.
    const aiColor4D white(1, 1, 1, 1);
    aiColor4D color(0.8f, 0.8f, 0.8f, 1), emissive(0, 0, 0, 1);
    float opacity = 1, shininess = 250, metallic = 0;
    source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    source.Get(AI_MATKEY_COLOR_EMISSIVE, emissive);
    source.Get(AI_MATKEY_OPACITY, opacity);
    source.Get(AI_MATKEY_SHININESS, shininess);
    source.Get(AI_MATKEY_METALLIC_FACTOR, metallic);
    float roughness = 1 - std::sqrt(std::clamp(shininess / 1000, 0.0f, 1.0f));
    source.Get(AI_MATKEY_ROUGHNESS_FACTOR, roughness);
    color = textured ? white : to_linear(color);
    emissive = glows ? white : to_linear(emissive);
    // Exporters disagree on which end is clear, and none means a surface to be invisible.
    color.a = opacity > 0 && opacity < 1 ? opacity : color.a > 0 ? color.a : 1;
    metallic = std::clamp(metallic, 0.0f, 1.0f);
    roughness = std::clamp(roughness, 0.0f, 1.0f);

    const bool cut_out = textured && source.GetTextureCount(aiTextureType_OPACITY) > 0;
    const aiString alpha_mode(color.a < 1 ? "BLEND" : cut_out ? "MASK" : "OPAQUE");
    const int two_sided = 1;
    material->AddProperty(&color, 1, AI_MATKEY_BASE_COLOR);
    material->AddProperty(&emissive, 1, AI_MATKEY_COLOR_EMISSIVE);
    material->AddProperty(&metallic, 1, AI_MATKEY_METALLIC_FACTOR);
    material->AddProperty(&roughness, 1, AI_MATKEY_ROUGHNESS_FACTOR);
    material->AddProperty(&alpha_mode, AI_MATKEY_GLTF_ALPHAMODE);
    material->AddProperty(&two_sided, 1, AI_MATKEY_TWOSIDED);
    return material;
}

// The exporter embeds image files only, and some formats hold bare texels.
void encode_texels(aiTexture &texture)
{
    std::vector<rst_color> pixels(size_t{texture.mWidth} * texture.mHeight);
    std::transform(texture.pcData, texture.pcData + pixels.size(), pixels.begin(),
                   [](aiTexel texel) {
                       return rst_color{texel.r, texel.g, texel.b, texel.a};
                   });
    rst_error error;
    const rst_bytes png =
        rst_png_encode({pixels.data(), static_cast<int32_t>(texture.mWidth),
                        static_cast<int32_t>(texture.mHeight), 0, RST_RGBA8_STRAIGHT},
                       &error);
    if (!png.data) throw std::runtime_error(error.message);
    delete[] texture.pcData;
    texture.pcData = new aiTexel[png.size / sizeof(aiTexel) + 1];
    std::memcpy(static_cast<void *>(texture.pcData), png.data, png.size);
    texture.mWidth = static_cast<unsigned>(png.size);
    texture.mHeight = 0;
    std::memcpy(texture.achFormatHint, "png", sizeof "png");
    rst_bytes_free(png);
}

// The exporter fails or crashes on names that match no node, and divides by the tick rate.
void repair_clip(const aiNode &root, aiAnimation &clip)
{
    if (!(clip.mTicksPerSecond > 0)) clip.mTicksPerSecond = 25;
    aiNodeAnim **end = clip.mChannels + clip.mNumChannels;
    aiNodeAnim **orphans =
        std::stable_partition(clip.mChannels, end, [&](const aiNodeAnim *channel) {
            return root.FindNode(channel->mNodeName) != nullptr;
        });
    std::for_each(orphans, end, std::default_delete<aiNodeAnim>());
    clip.mNumChannels = static_cast<unsigned>(orphans - clip.mChannels);
}

// The exporter also fails if a clip shares its name with a node, a mesh or another clip.
void name_clips_apart(const aiScene &scene)
{
    std::set<std::string> taken;
    for (unsigned i = 0; i < scene.mNumMeshes; i++)
        taken.insert(scene.mMeshes[i]->mName.C_Str());
    for (unsigned i = 0; i < scene.mNumAnimations; i++) {
        aiString &name = scene.mAnimations[i]->mName;
        std::string unique = name.C_Str();
        while (unique.empty() || scene.mRootNode->FindNode(unique.c_str()) ||
               !taken.insert(unique).second)
            unique += "_" + std::to_string(i);
        name.Set(unique);
    }
}

void repair_mesh(const aiNode &root, aiMesh &mesh)
{
    for (unsigned &components : mesh.mNumUVComponents)
        components = components ? 2 : 0;
    aiBone **end = mesh.mBones + mesh.mNumBones;
    if (std::all_of(mesh.mBones, end,
                    [&](const aiBone *bone) { return root.FindNode(bone->mName); }))
        return;
    std::for_each(mesh.mBones, end, std::default_delete<aiBone>());
    delete[] mesh.mBones;
    mesh.mBones = nullptr;
    mesh.mNumBones = 0;
}

// assimp applies the up axis of other formats itself, but only reports that of FBX.
void turn_upright(aiScene &scene)
{
    int32_t axis = 1, sign = 1;
    if (!scene.mMetaData || !scene.mMetaData->Get("UpAxis", axis) || axis < 0 || axis > 2) return;
    scene.mMetaData->Get("UpAxisSign", sign);
    aiVector3D up;
    up[static_cast<unsigned>(axis)] = sign < 0 ? -1 : 1;
    aiMatrix4x4 turn;
    aiMatrix4x4::FromToMatrix(up, aiVector3D(0, 1, 0), turn);
    scene.mRootNode->mTransformation = turn * scene.mRootNode->mTransformation;
}

} // namespace

void adapt_scene(aiScene &scene, const std::string &root)
{
    for (unsigned i = 0; i < scene.mNumMeshes; i++) {
        aiMesh &mesh = *scene.mMeshes[i];
        repair_mesh(*scene.mRootNode, mesh);
        if (mesh.HasVertexColors(0))
            std::transform(mesh.mColors[0], mesh.mColors[0] + mesh.mNumVertices, mesh.mColors[0],
                           to_linear);
        // An index past the end makes the exporter write no material, so that --color applies.
        const std::string material = scene.mMaterials[mesh.mMaterialIndex]->GetName().C_Str();
        if (material == AI_DEFAULT_MATERIAL_NAME || material == "%%%DEFAULT")
            mesh.mMaterialIndex = scene.mNumMaterials;
    }
    for (unsigned i = 0; i < scene.mNumMaterials; i++) {
        const aiMaterial *original = scene.mMaterials[i];
        scene.mMaterials[i] = convert_material(scene, *original, root);
        delete original;
    }
    for (unsigned i = 0; i < scene.mNumTextures; i++)
        if (scene.mTextures[i]->mHeight) encode_texels(*scene.mTextures[i]);
    for (unsigned i = 0; i < scene.mNumAnimations; i++)
        repair_clip(*scene.mRootNode, *scene.mAnimations[i]);
    name_clips_apart(scene);
    turn_upright(scene);
}
