#include "confined_files.h"

#include <rastrum/model.h>

#include <utility>

confined_files::confined_files(std::string model_name, std::string root_folder)
    : model(std::move(model_name)), root(std::move(root_folder))
{
}

std::string confined_files::find(const std::string &name) const
{
    if (name == model) return "./" + model;
    char path[RST_MAX_PATH];
    rst_error error;
    if (rst_model_find_file(root.c_str(), ".", name.c_str(), path, &error)) return path;
    if (error.code == RST_ERROR_ARGUMENT && first_refusal.empty()) first_refusal = error.message;
    return "";
}

const std::string &confined_files::refusal() const
{
    return first_refusal;
}

bool confined_files::Exists(const char *name) const
{
    return !find(name).empty();
}

Assimp::IOStream *confined_files::Open(const char *name, const char * /*mode*/)
{
    const std::string path = find(name);
    return path.empty() ? nullptr : DefaultIOSystem::Open(path.c_str(), "rb");
}
