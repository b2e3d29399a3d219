#include "convert.h"
#include "amf.h"
#include "collada.h"
#include "fbx/fbx.h"
#include "hierarchy.h"
#include "meshes.h"
#include "messages.h"
#include "nodes.h"
#include "precision.h"
#include "twins.h"

#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/version.h>

#include <algorithm>

namespace
{

// assimp's messages do not tell a fault of the file from one of its own, so neither does this.
import_failure unreadable(const std::string &cause)
{
    return {RST_ERROR_FORMAT, "assimp " + std::to_string(aiGetVersionMajor()) + "." +
                                  std::to_string(aiGetVersionMinor()) +
                                  " cannot read it: " + cause};
}

// assimp's own validation also refuses files for things that are not drawn, such as two cameras of
// one name.
void check_indices(const aiScene &scene)
{
    const auto check = [](items<unsigned> indices, unsigned count, const char *what) {
        if (std::any_of(indices.begin(), indices.end(), [&](unsigned i) { return i >= count; }))
            throw unreadable(what);
    };
    for (const aiMesh *mesh : items(scene.mMeshes, scene.mNumMeshes)) {
        if (!mesh || (mesh->mNumVertices && !mesh->mVertices))
            throw unreadable("a mesh is missing");
        for (const aiFace &face : items(mesh->mFaces, mesh->mNumFaces))
            check({face.mIndices, face.mNumIndices}, mesh->mNumVertices,
                  "a face has a vertex that does not exist");
    }
    const node_index nodes(scene);
    for (const aiNode *node : nodes.all)
        check({node->mMeshes, node->mNumMeshes}, scene.mNumMeshes,
              "a node has a mesh that does not exist");
}

aiScene &read_scene(Assimp::Importer &importer, model_files &model, bool hides_geometry)
{
    importer.SetIOHandler(model.new_file_system());
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
    const aiScene *scene = importer.ReadFile(model.name, 0);
    if (scene && scene->HasMeshes() && scene->mRootNode) {
        check_indices(*scene);
        return *const_cast<aiScene *>(scene);
    }
    if (model.refusal.code) throw import_failure(model.refusal.code, model.refusal.message);
    if (scene)
        throw import_failure(RST_ERROR_FORMAT, hides_geometry
                                                   ? "no geometry: all of its objects are hidden"
                                                   : "no geometry: there is nothing to draw");
    if (importer.IsExtensionSupported(model.format)) throw unreadable(importer.GetErrorString());
    throw import_failure(
        RST_ERROR_UNSUPPORTED,
        "unknown format: not glTF, GLB, OBJ, STL, PLY, 3MF or one that assimp reads");
}

void name_all_textures(const aiScene &scene, model_files &model)
{
    for (const aiMaterial *material : items(scene.mMaterials, scene.mNumMaterials)) {
        for (const aiMaterialProperty *entry :
             items(material->mProperties, material->mNumProperties)) {
            aiString name;
            if (entry->mKey == aiString(_AI_MATKEY_TEXTURE_BASE) &&
                material->Get(_AI_MATKEY_TEXTURE_BASE, entry->mSemantic, entry->mIndex, name) ==
                    aiReturn_SUCCESS)
                model.find(name.C_Str(), RST_FILE_IMAGE);
        }
    }
}

// At most one of the two is filled.
struct file_facts {
    fbx_facts fbx;
    collada_facts collada;

    const std::vector<std::string> &named_files() const
    {
        return fbx.named_files.empty() ? collada.named_files : fbx.named_files;
    }
};

file_facts prepare(model_files &model)
{
    file_facts facts;
    if (model.format == "fbx") facts.fbx = prepare_fbx(model.bytes);
    if (model.format == "amf") prepare_amf(model.bytes);
    if (model.format == "dae") facts.collada = prepare_collada(model.bytes);
    for (const std::string &name : facts.named_files())
        model.find(name, RST_FILE_IMAGE);
    return facts;
}

} // namespace

void name_files(model_files &model)
{
    if (!prepare(model).named_files().empty() || model.format == "fbx") return;
    Assimp::Importer importer;
    name_all_textures(read_scene(importer, model, false), model);
}

glb_builder convert(model_files &model)
{
    file_facts facts = prepare(model);
    Assimp::Importer importer;
    aiScene &scene = read_scene(importer, model, facts.fbx.hides_geometry);
    std::string().swap(model.bytes);
    if (model.refusal.code)
        tell(REPORT_NOTICE, (model.refusal.message + std::string("; drawn without it")).c_str(),
             RST_NOTICE_OUTSIDE);
    name_all_textures(scene, model);
    const camera_table cameras =
        model.format == "fbx" ? repair_fbx(scene, facts.fbx) : facts.collada.cameras;
    if (model.format == "dae" || model.format == "zae") renumber_sets(scene, facts.collada);
    if (model.format == "amf") drop_unset_colors(scene);
    check_precision(scene);
    if (!importer.ApplyPostProcessing(aiProcess_GenUVCoords | aiProcess_TransformUVCoords))
        throw unreadable(importer.GetErrorString());
    const std::vector<std::vector<bool>> twinned = find_twinned_faces(scene);

    glb_builder glb;
    material_writer materials(scene, model, glb);
    std::vector<std::optional<size_t>> meshes(scene.mNumMeshes);
    for (unsigned i = 0; i < scene.mNumMeshes; i++)
        meshes[i] = write_mesh(*scene.mMeshes[i], twinned.at(i), materials, glb);
    if (std::none_of(meshes.begin(), meshes.end(),
                     [](const auto &mesh) { return mesh.has_value(); }))
        throw import_failure(RST_ERROR_FORMAT, "no geometry: there is nothing to draw");
    write_hierarchy(scene, meshes, cameras, glb);
    return glb;
}
