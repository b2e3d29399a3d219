/// Reads glTF, GLB, OBJ, STL, PLY and 3MF files into a scene. Component: rastrum::model.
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
    RST_MODEL_3MF,
    RST_MODEL_UNSUPPORTED, ///< Only ever found: a format known by name but not read, such as USD.
} rst_model_format;

/// A model past any of these is refused before the memory is taken. Zero selects the default.
typedef struct rst_model_limits {
    /// Triangles, lines and points drawn, counting every instance. Default: 2^30.
    uint64_t primitives;
    /// Bytes of vertices, indices and keys after decoding. Default: 8 GiB.
    uint64_t geometry_bytes;
    /// Texels in all textures together. Default: 2^31, which is 32 images of 8192x8192.
    uint64_t texels;
    /// Nodes, counting one for each instance of each part that they show. Default: 2^24.
    uint32_t nodes;
    /// Nodes from a root to a leaf. Default: 10,000.
    uint32_t node_depth;
    /// Bytes inflated from a gzip or ZIP file. Default: 256 MiB and 100 times the file's size.
    uint64_t unpacked_bytes;
} rst_model_limits;

/// Told of each thing that the scene lacks, such as a missing texture. It is called on the thread
/// that loads, in the same order every time. `message` is one line, valid during the call.
typedef void rst_model_warning(void *user, const char *message);

/// Zero fields select the defaults.
typedef struct rst_model_options {
    /// Buffers, materials and textures must lie under this folder, after symbolic links are
    /// followed. Default: the model's folder; for a model in memory, no file is read.
    const char *root;
    /// Where relative names start. Default: the model's folder; for a model in memory, `root`.
    const char *folder;
    /// Default: told from the contents, and from the name where they do not say.
    rst_model_format format;
    rst_model_format *found_format; ///< Optional: receives the format, even if loading fails.
    /// Optional: its threads parse large files and decode textures. Not to be in use elsewhere.
    rst_context *context;
    rst_model_warning *warn;
    /// Optional: told once of each buffer, library and texture file found, by its absolute path.
    void (*note_file)(void *user, const char *path);
    void *user; ///< Given to `warn` and `note_file`.
    rst_model_limits limits;
    rst_allocator allocator; ///< For the scene and the work. Third-party decoders use malloc.
} rst_model_options;

/// Reads a model and the files that it names into an updated scene, for rst_scene_destroy.
/// `options` and `error` may be NULL. Messages give the cause and the line or field; they leave it
/// to the caller to name the model. A file in none of the formats is RST_ERROR_UNSUPPORTED.
///
/// A model so far out that floats would lose its detail, as survey data is, is moved: see the
/// scene's `origin`. The scene's `up` is +Z for STL and +Y otherwise.
RST_API rst_scene *rst_model_load(const char *path, const rst_model_options *options,
                                  rst_error *error);

/// The same for a file's bytes, which are not kept.
RST_API rst_scene *rst_model_load_memory(rst_bytes file, const rst_model_options *options,
                                         rst_error *error);

/// A model file, as a reader of other formats needs it.
typedef struct rst_model_contents {
    /// The format's usual extension, such as "fbx": by the signature, or else by the name. Or "".
    char extension[16];
    rst_bytes unpacked; ///< For rst_bytes_free. Empty unless the file is gzipped or zipped.
} rst_model_contents;

/// Tells a file's format as rst_model_load does, and unpacks it if it is packed. It fails for a
/// format that is known not to be read anywhere. `limits` and `error` may be NULL.
RST_API bool rst_model_unpack(const char *path, const rst_model_limits *limits,
                              rst_model_contents *contents, rst_error *error);

enum { RST_MAX_PATH = 4096 };

/// Finds a file that a model in `folder` names, as the readers do. Backslashes separate, letter
/// case is ignored where no exact name exists, and an absolute path is looked up by its last
/// components. A path that leaves `root` or names a network is RST_ERROR_ARGUMENT; an absent file,
/// RST_ERROR_IO.
RST_API bool rst_model_find_file(const char *root, const char *folder, const char *name,
                                 char path[RST_MAX_PATH], rst_error *error);

/// "glTF", "GLB", "OBJ", "STL", "PLY", "3MF", "unsupported" or "unknown".
RST_API const char *rst_model_format_name(rst_model_format format);

/// Whether this build reads a glTF extension, such as "KHR_draco_mesh_compression".
RST_API bool rst_model_supports_extension(const char *name);

RST_END_DECLS

#endif
