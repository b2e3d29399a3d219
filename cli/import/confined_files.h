// The only files that assimp gets to see: the model, and those under the root.
#ifndef CLI_CONFINED_FILES_H
#define CLI_CONFINED_FILES_H

#include <assimp/DefaultIOSystem.h>

#include <string>

/// Relative names start in the working folder, which is the model's.
class confined_files : public Assimp::DefaultIOSystem
{
  public:
    confined_files(std::string model_name, std::string root_folder);

    bool Exists(const char *name) const override;
    Assimp::IOStream *Open(const char *name, const char *mode) override;

    /// The path of a file under the root, or "".
    std::string find(const std::string &name) const;

    /// Why a name was refused for leaving the root, or "" if none was.
    const std::string &refusal() const;

  private:
    std::string model, root;
    mutable std::string first_refusal;
};

#endif
