/// Reads glTF, GLB, OBJ, STL, PLY and 3MF files into a scene. Component: rastrum::model.
/// The result does not depend on the locale, the floating-point mode or the number of threads.
#ifndef RASTRUM_MODEL_H
#define RASTRUM_MODEL_H

#include <rastrum/context.h>
#include <rastrum/photo.h>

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

typedef enum rst_model_notice {
    RST_NOTICE_REMARK,  ///< The file is odd, but its picture is whole.
    RST_NOTICE_LOSS,    ///< The picture lacks something, or may.
    RST_NOTICE_OUTSIDE, ///< A loss too: a file is remote or outside the root, and was not read.
} rst_model_notice;

/// The pictures that an rst_photographer takes when it frames each shot's series at this size.
typedef struct rst_model_pictures {
    const rst_shot *shots;
    int32_t shot_count;
    rst_series series;
    int32_t width, height;
} rst_model_pictures;

/// Zero fields select the defaults.
typedef struct rst_model_options {
    /// Buffers, materials and textures must lie under this folder, after symbolic links are
    /// followed. Default: the model's folder, its real one if the model is a link, and for images
    /// "textures", "maps" and "materials/textures" one level up. A model in memory reads no file
    /// without `root`, `folder` or `path`.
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
    void *user; ///< Given to each callback.
    rst_model_limits limits;
    rst_allocator allocator; ///< For the scene and the work. Third-party decoders use malloc.
    /// Optional: told of all that `warn` is and of remarks too, each with its kind.
    void (*notify)(void *user, rst_model_notice kind, const char *message);
    /// Optional: told, perhaps repeatedly, of the absolute path of each existing file that the
    /// model names: used or not, inside the root or not, and even if loading fails.
    void (*named_file)(void *user, const char *path);
    const char *path; ///< Optional, for a model in memory: the file that it stands for.
    /// Reads only as much as `named_file` needs, and gives an empty scene.
    bool names_only;
    /// Optional, with a `context`: the only pictures that are wanted, of the scene as it is loaded.
    /// A glTF file's textures then keep only the levels that these sample, unless a shot has a
    /// clip. They come out the same, sooner and in less memory; a closer or larger one would be
    /// blurred.
    rst_model_pictures pictures;
} rst_model_options;

/// Reads a model and the files that it names into an updated scene, for rst_scene_destroy.
/// `options` and `error` may be NULL. Messages give the cause and the line or field; they leave it
/// to the caller to name the model. A file in none of the formats is RST_ERROR_UNSUPPORTED, and a
/// buffer that is remote or outside the root, RST_ERROR_ARGUMENT.
///
/// A model so far out that floats would lose its detail, as survey data is, is moved: see the
/// scene's `origin`. The scene's `up` is +Z for STL and 3MF, and +Y otherwise.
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

/// Finds the files that one model names, as the readers do. For one thread at a time.
typedef struct rst_model_finder rst_model_finder;

typedef enum rst_model_file_kind {
    RST_FILE_DATA,  ///< Found by its path.
    RST_FILE_IMAGE, ///< Or else by its name, beside the model and in the usual folders.
} rst_model_file_kind;

/// Of the options it takes `path`, `root`, `folder`, `named_file`, `user` and `allocator`.
RST_API rst_model_finder *rst_model_finder_create(const rst_model_options *options,
                                                  rst_error *error);
RST_API void rst_model_finder_destroy(rst_model_finder *finder);

/// Gives the real path of `name`, which starts in the folder `from` (may be NULL) or the model's.
/// Backslashes separate, letter case is ignored where no exact name exists, and an absolute path is
/// also looked up by its last components. A name that leaves the root or is remote is
/// RST_ERROR_ARGUMENT; an absent file, RST_ERROR_IO.
RST_API bool rst_model_finder_find(rst_model_finder *finder, rst_model_file_kind kind,
                                   const char *from, const char *name, char path[RST_MAX_PATH],
                                   rst_error *error);

/// Finds one RST_FILE_DATA for a model in `folder`, with a finder of its own.
RST_API bool rst_model_find_file(const char *root, const char *folder, const char *name,
                                 char path[RST_MAX_PATH], rst_error *error);

/// "glTF", "GLB", "OBJ", "STL", "PLY", "3MF", "unsupported" or "unknown".
RST_API const char *rst_model_format_name(rst_model_format format);

/// Whether this build reads a glTF extension, such as "KHR_draco_mesh_compression".
RST_API bool rst_model_supports_extension(const char *name);

RST_END_DECLS

#endif
