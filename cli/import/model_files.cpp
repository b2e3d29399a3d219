#include "model_files.h"
#include "messages.h"

#include <rastrum/image_file.h>

#include <assimp/DefaultIOSystem.h>
#include <assimp/MemoryIOWrapper.h>

namespace
{

class confined_system : public Assimp::IOSystem
{
  public:
    explicit confined_system(model_files &model_files) : files(model_files)
    {
    }

    bool Exists(const char *name) const override
    {
        return name == files.name || !files.find(name, RST_FILE_DATA).empty();
    }

    char getOsSeparator() const override
    {
        return '/';
    }

    Assimp::IOStream *Open(const char *name, const char * /*mode*/) override
    {
        if (name == files.name)
            return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t *>(files.bytes.data()),
                                              files.bytes.size());
        const std::string path = files.find(name, RST_FILE_DATA);
        return path.empty() ? nullptr : Assimp::DefaultIOSystem().Open(path.c_str(), "rb");
    }

    void Close(Assimp::IOStream *stream) override
    {
        delete stream;
    }

  private:
    model_files &files;
};

} // namespace

model_files::model_files(const char *path, const char *root)
    : folder(std::filesystem::absolute(path).parent_path()),
      finder(nullptr, rst_model_finder_destroy)
{
    rst_model_options options = {};
    options.path = path;
    options.root = root;
    options.named_file = [](void *, const char *found) { tell(REPORT_NAMED_FILE, found); };
    rst_error error;
    rst_model_contents contents;
    finder.reset(rst_model_finder_create(&options, &error));
    if (!finder || !rst_model_unpack(path, nullptr, &contents, &error))
        throw import_failure(error.code, error.message);
    const rst_bytes file = contents.unpacked.data ? contents.unpacked : rst_file_read(path, &error);
    if (!file.data) throw import_failure(error.code, error.message);
    bytes.assign(static_cast<const char *>(file.data), file.size);
    rst_bytes_free(file);

    // Some readers look for files that are named after the model.
    format = contents.extension;
    std::filesystem::path file_name = std::filesystem::path(path).filename();
    if (file_name.extension() == ".gz") file_name = file_name.stem();
    name = format.empty() ? file_name : file_name.replace_extension(format);
}

std::string model_files::find(const std::string &written, rst_model_file_kind kind)
{
    char path[RST_MAX_PATH];
    rst_error error;
    if (rst_model_finder_find(finder.get(), kind, nullptr, written.c_str(), path, &error))
        return path;
    // The reader of the GLB looks for the textures again, and warns of those itself.
    if (kind == RST_FILE_DATA && error.code == RST_ERROR_ARGUMENT && !refusal.code) refusal = error;
    return "";
}

std::string model_files::locate_texture(const std::string &written)
{
    const std::string path = find(written, RST_FILE_IMAGE);
    return path.empty() ? written : std::filesystem::relative(path, folder).string();
}

Assimp::IOSystem *model_files::new_file_system()
{
    return new confined_system(*this);
}
