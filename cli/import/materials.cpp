#include "materials.h"
#include "messages.h"

#include <rastrum/color.h>
#include <rastrum/image_file.h>

#include <assimp/commonMetaData.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

namespace
{

// What glTF cannot say without new images: see docs/importing.md.
const char loose_maps[] = "RASTRUM_materials_loose_maps";

// NaN gives 0.
float unit(float value)
{
    return value > 1 ? 1 : value > 0 ? value : 0;
}

std::string to_uri(const std::string &name)
{
    std::string uri;
    for (const char character : name) {
        const auto byte = static_cast<unsigned char>(character);
        char escape[4];
        snprintf(escape, sizeof escape, "%%%02X", byte);
        uri += byte <= ' ' || byte > '~' || std::strchr("%#?", byte) ? std::string(escape)
                                                                     : std::string(1, character);
    }
    return uri;
}

int gltf_wrap(aiTextureMapMode mode)
{
    enum { REPEAT = 10497, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
    return mode == aiTextureMapMode_Mirror                                    ? MIRRORED_REPEAT
           : mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? CLAMP_TO_EDGE
                                                                              : REPEAT;
}

// Some formats hold an image file, and others bare texels.
json_object embed(const aiTexture &texture, glb_builder &glb)
{
    if (!texture.mHeight) {
        const std::string hint = texture.CheckFormat("jpg") ? "jpeg" : texture.achFormatHint;
        return {{"bufferView", glb.add_view(texture.pcData, texture.mWidth)},
                {"mimeType", "image/" + hint}};
    }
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
    if (!png.data) throw import_failure(RST_ERROR_FORMAT, error.message);
    const size_t view = glb.add_view(png.data, png.size);
    rst_bytes_free(png);
    return {{"bufferView", view}, {"mimeType", "image/png"}};
}

bool was_made_by_blender(const aiScene &scene)
{
    aiString generator;
    return scene.mMetaData && scene.mMetaData->Get(AI_METADATA_SOURCE_GENERATOR, generator) &&
           std::string_view(generator.C_Str()).substr(0, 7) == "Blender";
}

} // namespace

material_writer::material_writer(const aiScene &source, model_files &model, glb_builder &target)
    : scene(source), files(model), glb(target),
      from_blender(model.format == "blend" || was_made_by_blender(source)),
      is_fbx(model.format == "fbx"), is_collada(model.format == "dae" || model.format == "zae")
{
}

size_t material_writer::image_for(const std::string &name)
{
    const aiTexture *texture = scene.GetEmbeddedTexture(name.c_str());
    if (texture && texture->mWidth) {
        const auto [entry, is_new] = embedded_images.try_emplace(texture);
        if (is_new) entry->second = glb.add("images", embed(*texture, glb));
        return entry->second;
    }
    const auto [entry, is_new] = file_images.try_emplace(name);
    if (is_new)
        entry->second = glb.add("images", json_object{{"uri", to_uri(files.locate_texture(name))}});
    return entry->second;
}

std::optional<json> material_writer::map_of(const aiMaterial &source,
                                            std::initializer_list<aiTextureType> types,
                                            unsigned uv_sets)
{
    for (const aiTextureType type : types) {
        aiString name;
        unsigned uv_set = 0;
        aiTextureMapMode modes[3] = {aiTextureMapMode_Wrap, aiTextureMapMode_Wrap};
        if (source.GetTexture(type, 0, &name, nullptr, &uv_set, nullptr, nullptr, modes) !=
                aiReturn_SUCCESS ||
            name.length == 0)
            continue;
        const size_t sampler = glb.add("samplers", json_object{{"wrapS", gltf_wrap(modes[0])},
                                                               {"wrapT", gltf_wrap(modes[1])}});
        const json_object texture = {{"source", image_for(name.C_Str())}, {"sampler", sampler}};
        return json_object{{"index", glb.add("textures", texture)},
                           {"texCoord", uv_set < uv_sets ? uv_set : 0}};
    }
    return std::nullopt;
}

// Blender writes the linear values that it renders with, and others what their colour picker shows.
json_array material_writer::linear(const aiColor4D &color) const
{
    json_array channels;
    for (const float channel : {color.r, color.g, color.b})
        channels.emplace_back(from_blender ? unit(channel) : rst_srgb_to_linear(unit(channel)));
    return channels;
}

// Exporters disagree on which end is clear, so only Blender is believed that a surface is
// invisible.
float material_writer::opacity_of(const aiMaterial &source) const
{
    float opacity = 1, transparency = 0;
    if (source.Get(AI_MATKEY_OPACITY, opacity) != aiReturn_SUCCESS &&
        source.Get(AI_MATKEY_TRANSPARENCYFACTOR, transparency) == aiReturn_SUCCESS)
        opacity = 1 - transparency;
    if (opacity > 0 && opacity < 1) return opacity;
    if (opacity == 0 && from_blender && is_fbx) return 0;
    aiColor4D color(1, 1, 1, 1);
    source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    return color.a > 0 ? unit(color.a) : 1;
}

json_object material_writer::convert(const aiMaterial &source, unsigned uv_sets)
{
    json_object material = {{"name", source.GetName().C_Str()}}, surface, loose;
    const auto add_map = [&](json_object &owner, const char *name,
                             std::initializer_list<aiTextureType> types) {
        const std::optional<json> map = map_of(source, types, uv_sets);
        if (map) owner[name] = *map;
        return map.has_value();
    };

    aiColor4D color(0.8f, 0.8f, 0.8f, 1), emissive(0, 0, 0, 1);
    float shininess = 250, metallic = 0;
    source.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    source.Get(AI_MATKEY_COLOR_EMISSIVE, emissive);
    source.Get(AI_MATKEY_SHININESS, shininess);
    source.Get(AI_MATKEY_METALLIC_FACTOR, metallic);
    float roughness = 1 - std::sqrt(unit(shininess / 1000)), opacity = opacity_of(source);
    source.Get(AI_MATKEY_ROUGHNESS_FACTOR, roughness);

    // In these formats a map takes the place of its colour or number.
    const aiColor4D white(1, 1, 1, 1);
    if (add_map(surface, "baseColorTexture", {aiTextureType_BASE_COLOR, aiTextureType_DIFFUSE}))
        color = white;
    if (add_map(material, "emissiveTexture",
                {aiTextureType_EMISSION_COLOR, aiTextureType_EMISSIVE}))
        emissive = white;
    // COLLADA's constant shading, usual in scans, is emission alone. assimp adds a grey of its own.
    int shading = 0;
    source.Get(AI_MATKEY_SHADING_MODEL, shading);
    const bool is_unlit = is_collada && shading == aiShadingMode_NoShading && !emissive.IsBlack() &&
                          !surface.count("baseColorTexture");
    if (is_unlit) {
        color = std::exchange(emissive, aiColor4D(0, 0, 0, 1));
        material.erase("emissiveTexture");
        add_map(surface, "baseColorTexture", {aiTextureType_EMISSIVE});
    }
    // A bump map may hold normals or heights, and COLLADA has no other slot for either.
    if (is_collada ||
        !add_map(material, "normalTexture", {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA}))
        add_map(loose, "bumpTexture", {aiTextureType_NORMALS, aiTextureType_HEIGHT});
    const bool cut_out = add_map(loose, "opacityTexture", {aiTextureType_OPACITY});
    if (cut_out && (is_fbx || opacity == 0)) opacity = 1;
    // Blender keeps its metal and roughness in FBX's slots for reflection and shininess.
    if (from_blender && is_fbx) {
        source.Get(AI_MATKEY_REFLECTIVITY, metallic);
        add_map(loose, "metallicTexture", {aiTextureType_METALNESS});
        add_map(loose, "roughnessTexture", {aiTextureType_SHININESS});
    }

    json_array base_color = linear(color);
    base_color.emplace_back(opacity);
    surface["baseColorFactor"] = base_color;
    surface["metallicFactor"] = unit(metallic);
    surface["roughnessFactor"] = unit(roughness);
    material["pbrMetallicRoughness"] = surface;
    material["emissiveFactor"] = linear(emissive);
    material["alphaMode"] = opacity < 1 ? "BLEND" : cut_out ? "MASK" : "OPAQUE";
    json_object extensions = {{loose_maps, loose}};
    if (is_unlit) extensions["KHR_materials_unlit"] = json_object{};
    for (const auto &extension : extensions)
        if (declared_extensions.insert(extension.first).second)
            glb.add("extensionsUsed", extension.first);
    material["extensions"] = extensions;
    return material;
}

std::optional<size_t> material_writer::material_for(const aiMesh &mesh, bool two_sided)
{
    if (mesh.mMaterialIndex >= scene.mNumMaterials) return std::nullopt;
    const aiMaterial &source = *scene.mMaterials[mesh.mMaterialIndex];
    const std::string name = source.GetName().C_Str();
    if (name == AI_DEFAULT_MATERIAL_NAME || name == "%%%DEFAULT") return std::nullopt;
    const unsigned uv_sets = mesh.GetNumUVChannels();
    const auto [entry, is_new] = materials.try_emplace({mesh.mMaterialIndex, uv_sets, two_sided});
    if (is_new) {
        json_object material = convert(source, uv_sets);
        material["doubleSided"] = two_sided;
        entry->second = glb.add("materials", material);
    }
    return entry->second;
}

// Beside a colour map, a scan's vertex colours repeat the map and a game asset's are masks. Older
// formats keep baked light in them.
bool material_writer::uses_vertex_colors(const aiMesh &mesh) const
{
    const bool mapped =
        mesh.HasTextureCoords(0) && mesh.mMaterialIndex < scene.mNumMaterials &&
        scene.mMaterials[mesh.mMaterialIndex]->GetTextureCount(aiTextureType_DIFFUSE);
    return mesh.HasVertexColors(0) && !(mapped && (is_fbx || is_collada));
}
