// rastrum-import turns any model that assimp reads into a GLB. It is a program of its own, so that
// assimp can neither slow the start of rastrum nor hang or kill it.
#include "adapt_scene.h"
#include "confined_files.h"

#include <rastrum/base.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <stdexcept>

#include <sys/resource.h>
#include <unistd.h>

namespace
{

const char usage[] =
    "usage: rastrum-import MODEL [ROOT] > OUT.glb\n\n"
    "Converts FBX, DAE, 3MF or another format that assimp reads to GLB. The files\n"
    "that MODEL names must lie under ROOT, by default its own folder. rastrum runs\n"
    "this program by itself when it needs to.\n";

// A damaged count then fails an allocation, rather than taking the machine's memory.
void limit_resources(uintmax_t file_size)
{
    const rlimit no_core = {0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    bool sanitized = false;
#ifdef __has_feature
    sanitized = __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#endif
    rlimit memory;
    if (sanitized || getrlimit(RLIMIT_DATA, &memory) != 0) return;
    memory.rlim_cur = std::min<rlim_t>(memory.rlim_cur, (rlim_t{1} << 30) + 500 * file_size);
    setrlimit(RLIMIT_DATA, &memory);
}

std::unique_ptr<aiScene> read_scene(const std::string &name, const std::string &root)
{
    Assimp::Importer importer;
    auto *files = new confined_files(name, root);
    importer.SetIOHandler(files);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    const aiScene *scene = importer.ReadFile(
        name, aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenUVCoords |
                  aiProcess_TransformUVCoords | aiProcess_LimitBoneWeights);
    if (!files->refusal().empty()) throw std::runtime_error(files->refusal());
    const std::string cause = importer.GetErrorString();
    if (!scene && cause.find("No suitable reader") != std::string::npos)
        throw std::runtime_error(
            "unknown format: not glTF, GLB, OBJ, STL, PLY or one that assimp reads");
    if (!scene) throw std::runtime_error("damaged or unsupported: assimp reports: " + cause);
    if (!scene->HasMeshes()) throw std::runtime_error("no geometry: there is nothing to draw");
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
}

void convert(const std::filesystem::path &given, const char *given_root)
{
    const std::filesystem::path model = std::filesystem::absolute(given);
    const std::string root =
        given_root ? std::filesystem::absolute(given_root) : model.parent_path();
    limit_resources(std::filesystem::file_size(model));
    std::filesystem::current_path(model.parent_path());
    // Some of assimp's readers print, which would spoil the GLB.
    FILE *output = fdopen(dup(STDOUT_FILENO), "wb");
    if (!output || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        throw std::runtime_error("cannot open standard output");

    const std::unique_ptr<aiScene> scene = read_scene(model.filename(), root);
    adapt_scene(*scene, root);
    Assimp::Exporter exporter;
    const aiExportDataBlob *glb = exporter.ExportToBlob(scene.get(), "glb2");
    if (!glb)
        throw std::runtime_error(std::string("cannot convert: assimp reports: ") +
                                 exporter.GetErrorString());
    if (fwrite(glb->data, 1, glb->size, output) != glb->size || fclose(output) != 0)
        throw std::runtime_error("cannot write to standard output");
}

} // namespace

int main(int count, char **words)
{
    const std::string first = count > 1 ? words[1] : "";
    if (first == "--version") return puts("rastrum-import " RST_VERSION) < 0;
    if (first == "--help" || first == "-h") return fputs(usage, stdout) < 0;
    const int skipped = first == "--" ? 2 : 1, given = count - skipped;
    if (given < 1 || given > 2 || (skipped == 1 && first[0] == '-') || isatty(STDOUT_FILENO)) {
        fputs(usage, stderr);
        return 2;
    }
    try {
        convert(words[skipped], words[skipped + 1]);
        return 0;
    } catch (const std::exception &failure) {
        std::string message = failure.what();
        std::replace_if(
            message.begin(), message.end(), [](unsigned char c) { return c < ' '; }, ' ');
        fprintf(stderr, "%s\n", message.c_str());
        return 1;
    }
}
