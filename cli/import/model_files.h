// A model's own bytes, and the files that it names. assimp gets to see no others.
#ifndef CLI_IMPORT_MODEL_FILES_H
#define CLI_IMPORT_MODEL_FILES_H

#include <rastrum/model.h>

#include <assimp/IOSystem.hpp>

#include <filesystem>
#include <memory>

/// It finds files by the library's rules, and reports each one that exists as named.
class model_files
{
  public:
    std::string format;     ///< The usual extension of what `bytes` hold.
    std::string name;       ///< What assimp must ask for to get `bytes`.
    std::string bytes;      ///< Unpacked, if the file is gzipped or zipped.
    rst_error refusal = {}; ///< The first file that assimp was denied for leaving the root.

    /// `root` may be NULL.
    model_files(const char *path, const char *root);

    /// A file's real path, or "".
    std::string find(const std::string &written, rst_model_file_kind kind);

    /// A texture's path from the model's folder, or its name as written if it is not found.
    std::string locate_texture(const std::string &written);

    /// For Assimp::Importer to own. This object must outlast it.
    Assimp::IOSystem *new_file_system();

  private:
    std::filesystem::path folder;
    std::unique_ptr<rst_model_finder, decltype(&rst_model_finder_destroy)> finder;
};

#endif
