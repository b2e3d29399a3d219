// Turns assimp's materials, of whatever shading model, into glTF's.
#ifndef CLI_IMPORT_MATERIALS_H
#define CLI_IMPORT_MATERIALS_H

#include "glb.h"
#include "model_files.h"

#include <assimp/scene.h>

#include <optional>
#include <set>
#include <tuple>

class material_writer
{
  public:
    material_writer(const aiScene &source, model_files &model, glb_builder &target);

    /// The glTF material for a mesh's faces. None where the file gives none, so that --color holds.
    std::optional<size_t> material_for(const aiMesh &mesh, bool two_sided);

    /// Whether a mesh's vertex colours tint its material.
    bool uses_vertex_colors(const aiMesh &mesh) const;

  private:
    json_object convert(const aiMaterial &source, unsigned uv_sets);
    json_array linear(const aiColor4D &color) const;
    float opacity_of(const aiMaterial &source) const;
    std::optional<json> map_of(const aiMaterial &source, std::initializer_list<aiTextureType> types,
                               unsigned uv_sets);
    size_t image_for(const std::string &name);

    const aiScene &scene;
    model_files &files;
    glb_builder &glb;
    bool from_blender, is_fbx, is_collada;
    std::set<std::string> declared_extensions;
    std::map<std::tuple<unsigned, unsigned, bool>, size_t> materials;
    std::map<std::string, size_t> file_images;
    std::map<const aiTexture *, size_t> embedded_images;
};

#endif
