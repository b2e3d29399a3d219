// The public entry points.
#include "packed/unpack.h"
#include "readers.h"

static const struct {
    const char *name;
    bool (*read)(rsti_loader *loader, rsti_source *source);
} formats[] = {
    [RST_MODEL_UNKNOWN] = {"unknown", NULL},  [RST_MODEL_GLTF] = {"glTF", rsti_read_gltf},
    [RST_MODEL_GLB] = {"GLB", rsti_read_glb}, [RST_MODEL_OBJ] = {"OBJ", rsti_read_obj},
    [RST_MODEL_STL] = {"STL", rsti_read_stl}, [RST_MODEL_PLY] = {"PLY", rsti_read_ply},
    [RST_MODEL_3MF] = {"3MF", rsti_read_3mf}, [RST_MODEL_UNSUPPORTED] = {"unsupported", NULL},
};

const char *rst_model_format_name(rst_model_format format)
{
    return formats[(size_t)format < RSTI_COUNT_OF(formats) ? format : RST_MODEL_UNKNOWN].name;
}

static bool read_model(rsti_loader *loader, rsti_source *source, const char *path)
{
    rst_error *error = loader->error;
    if ((size_t)loader->options.format >= RST_MODEL_UNSUPPORTED)
        return rst_fail(error, RST_ERROR_ARGUMENT, "format %d is not a model format",
                        (int)loader->options.format);
    rsti_identity identity = {0};
    const bool ok = rsti_unpack(loader, source, path, &identity);
    if (loader->options.found_format) *loader->options.found_format = identity.format;
    if (!ok) return false;
    if (!formats[identity.format].read)
        return rst_fail(error, RST_ERROR_UNSUPPORTED, "not glTF, GLB, OBJ, STL, PLY or 3MF");

    loader->scene = rst_scene_create(loader->allocator, error);
    const bool names_no_file = identity.format == RST_MODEL_STL || identity.format == RST_MODEL_3MF;
    return loader->scene && ((loader->options.names_only && names_no_file) ||
                             formats[identity.format].read(loader, source));
}

static rst_model_options with_defaults(const rst_model_options *given)
{
    rst_model_options options = given ? *given : (rst_model_options){0};
    rst_model_limits *limits = &options.limits;
    if (!limits->primitives) limits->primitives = UINT64_C(1) << 30;
    if (!limits->geometry_bytes) limits->geometry_bytes = UINT64_C(8) << 30;
    if (!limits->texels) limits->texels = UINT64_C(1) << 31;
    if (!limits->nodes) limits->nodes = UINT32_C(1) << 24;
    if (!limits->node_depth) limits->node_depth = 10000;
    if (options.found_format) *options.found_format = RST_MODEL_UNKNOWN;
    return options;
}

static rst_scene *load(rsti_source *source, const char *path, rst_model_options options,
                       rst_error *error)
{
    rst_error failure = {0};
    rsti_loader loader = {.options = options, .allocator = &options.allocator, .error = &failure};
    const rst_float_mode host_mode = rst_float_mode_enter();
    const bool built = read_model(&loader, source, path) && rsti_review_cut_outs(&loader);
    rsti_source_close(loader.allocator, source);
    rsti_finish(&loader);
    const bool ok = built && rst_scene_update(loader.scene, options.context, &failure) &&
                    (loader.primitives || options.names_only ||
                     rsti_refuse(&failure, "no geometry: there is nothing to draw"));
    rst_float_mode_leave(host_mode);
    // The scene blames its caller for what it refuses, but here the fault is the file's.
    if (built && failure.code == RST_ERROR_ARGUMENT) failure.code = RST_ERROR_FORMAT;
    if (ok) return loader.scene;
    rst_scene_destroy(loader.scene);
    rsti_make_printable(failure.message);
    if (error) *error = failure;
    return NULL;
}

static bool open_file(rsti_source *source, const char *path, const rst_model_options *options,
                      rst_error *error)
{
    if (!path) return rst_fail(error, RST_ERROR_ARGUMENT, "the path is NULL");
    rst_error cause;
    return rsti_source_open_model(source, path, options, &cause) ||
           rst_fail(error, cause.code, "cannot open: %s", cause.message);
}

rst_scene *rst_model_load(const char *path, const rst_model_options *options, rst_error *error)
{
    rst_model_options filled = with_defaults(options);
    filled.path = path;
    rsti_source source;
    if (!open_file(&source, path, &filled, error)) return NULL;
    return load(&source, path, filled, error);
}

rst_scene *rst_model_load_memory(rst_bytes file, const rst_model_options *options, rst_error *error)
{
    const rst_model_options filled = with_defaults(options);
    if (!file.data && file.size) {
        rst_fail(error, RST_ERROR_ARGUMENT, "the file's data is NULL");
        return NULL;
    }
    rsti_source source = rsti_source_in_memory(file);
    return load(&source, "", filled, error);
}

bool rst_model_unpack(const char *path, const rst_model_limits *limits,
                      rst_model_contents *contents, rst_error *error)
{
    *contents = (rst_model_contents){0};
    rsti_source source;
    if (!open_file(&source, path, &(rst_model_options){0}, error)) return false;
    rst_error failure = {0};
    rsti_loader loader = {.allocator = &loader.options.allocator, .error = &failure};
    if (limits) loader.options.limits = *limits;
    rsti_identity identity = {0};
    const bool ok = rsti_unpack(&loader, &source, path, &identity);
    memcpy(contents->extension, identity.extension, sizeof contents->extension);
    if (ok && identity.packed) {
        contents->unpacked = (rst_bytes){source.loaded, source.size};
        source.loaded = NULL;
    }
    rsti_source_close(loader.allocator, &source);
    rsti_finish(&loader);
    rsti_make_printable(failure.message);
    if (!ok && error) *error = failure;
    return ok;
}
