/// Reads glTF, GLB, OBJ, STL and PLY files into a scene. Component: rastrum::model.
/// The result does not depend on the locale, the floating-point mode or the number of threads.
#ifndef RASTRUM_MODEL_H
#define RASTRUM_MODEL_H

#include <rastrum/context.h>
#include <rastrum/scene.h>

RST_BEGIN_DECLS

typedef enum rst_model_format {
    RST_MODEL_UNKNOWN,
    RST_MODEL_GLTF,
    RST_MODEL_GLB,
    RST_MODEL_OBJ,
    RST_MODEL_STL,
    RST_MODEL_PLY,
} rst_model_format;

/// A model past any of these is refused before the memory is taken. Zero selects the default.
typedef struct rst_model_limits {
    /// Triangles, lines and points drawn, counting every instance. Default: 2^30.
    uint64_t primitives;
    /// Bytes of vertices, indices and keys after decoding. Default: 8 GiB.
    uint64_t geometry_bytes;
    /// Texels in all textures together. Default: 2^31, which is 32 images of 8192x8192.
    uint64_t texels;
    /// Nodes in the scene, counting every instance. Default: 2^22.
    uint32_t nodes;
    /// Nodes from a root to a leaf. Default: 10,000.
    uint32_t node_depth;
} rst_model_limits;

/// Told of each thing that the scene lacks, such as a missing texture. It is called on the thread
/// that loads, in the same order every time. `message` is one line, valid during the call.
typedef void rst_model_warning(void *user, const char *message);

/// Zero fields select the defaults.
typedef struct rst_model_options {
    /// Buffers, materials and textures must lie under this folder, after symbolic links are
    /// followed. Default: the model's folder; for a model in memory, no file is read.
    const char *root;
    /// Default: told from the contents, and from the name where they do not say.
    rst_model_format format;
    /// Optional: its threads parse large files and decode textures. Not to be in use elsewhere.
    rst_context *context;
    rst_model_warning *warn;
    void *user; ///< Given to `warn`.
    rst_model_limits limits;
    rst_allocator allocator; ///< For the scene and the work. Third-party decoders use malloc.
} rst_model_options;

/// What a scene does not record about its file.
typedef struct rst_model_info {
    rst_model_format format;
    /// The point of the file that is the scene's origin. It is zero unless the model lies so far
    /// out, as survey data does, that floats could not hold its detail.
    double origin[3];
} rst_model_info;

/// Reads a model and the files that it names. Destroy the result with rst_scene_destroy.
/// `options`, `info` and `error` may be NULL. Messages give the cause and the line or field; they
/// leave it to the caller to name the model.
RST_API rst_scene *rst_model_load(const char *path, const rst_model_options *options,
                                  rst_model_info *info, rst_error *error);

/// The same for a file's bytes, which are not kept. Files that it names are read from `root`.
RST_API rst_scene *rst_model_load_memory(rst_bytes file, const rst_model_options *options,
                                         rst_model_info *info, rst_error *error);

/// The format that a name's extension stands for, in any letter case.
RST_API rst_model_format rst_model_format_from_path(const char *path);

/// "glTF", "GLB", "OBJ", "STL", "PLY" or "unknown".
RST_API const char *rst_model_format_name(rst_model_format format);

/// Whether this build reads a glTF extension, such as "KHR_draco_mesh_compression".
RST_API bool rst_model_supports_extension(const char *name);

RST_END_DECLS

#endif
