// The public entry points, and telling the formats apart.
#include "readers.h"
#include "text.h"

enum { START_SIZE = 4096 };

static const struct {
    const char *name;
    bool (*read)(rsti_loader *loader, rsti_source *source);
} formats[] = {
    [RST_MODEL_UNKNOWN] = {"unknown", NULL},  [RST_MODEL_GLTF] = {"glTF", rsti_read_gltf},
    [RST_MODEL_GLB] = {"GLB", rsti_read_glb}, [RST_MODEL_OBJ] = {"OBJ", rsti_read_obj},
    [RST_MODEL_STL] = {"STL", rsti_read_stl}, [RST_MODEL_PLY] = {"PLY", rsti_read_ply},
};

const char *rst_model_format_name(rst_model_format format)
{
    return formats[(size_t)format < RSTI_COUNT_OF(formats) ? format : RST_MODEL_UNKNOWN].name;
}

static rst_model_format format_from_name(const char *path)
{
    const char *dot = strrchr(path, '.');
    for (size_t format = RST_MODEL_GLTF; dot && format < RSTI_COUNT_OF(formats); format++)
        if (rsti_is(rsti_text_from(dot + 1), formats[format].name)) return (rst_model_format)format;
    return RST_MODEL_UNKNOWN;
}

static bool has_obj_statement(rsti_text text)
{
    while (rsti_skip_blanks(&text)) {
        rsti_text line = rsti_next_line(&text);
        const rsti_text keyword = rsti_next_word(&line);
        double number;
        if (rsti_is(keyword, "mtllib") ||
            (rsti_is(keyword, "v") && rsti_next_number(&line, &number)))
            return true;
    }
    return false;
}

// A binary STL may start with anything, so its length comes first. Signatures then overrule the
// name, since files get misnamed.
static rst_model_format detect_format(rst_bytes start, size_t file_size, rst_model_format named)
{
    if (rsti_fits_binary_stl(start, file_size) && (!named || named == RST_MODEL_STL))
        return RST_MODEL_STL;
    rsti_text text = rsti_text_of(start), rest = text;
    if (start.size >= 8 && memcmp(start.data, "glTF", 4) == 0 && !text.at[7]) return RST_MODEL_GLB;
    if (rsti_is(rsti_next_word(&rest), "ply") &&
        (rsti_is(rsti_next_word(&rest), "format") || !named))
        return RST_MODEL_PLY;
    rsti_skip_blanks(&text);
    if (rsti_starts_with(text, "{") && named != RST_MODEL_STL) return RST_MODEL_GLTF;
    if (rsti_starts_with(text, "solid") || rsti_fits_binary_stl(start, file_size))
        return RST_MODEL_STL;
    return !named && has_obj_statement(text) ? RST_MODEL_OBJ : named;
}

static bool read_model(rsti_loader *loader, rsti_source *source, rst_model_format named)
{
    rst_error *error = loader->error;
    if (!source->size) return rsti_refuse(error, "the file is empty");
    uint8_t bytes[START_SIZE];
    const rst_bytes start = {bytes, rsti_min(source->size, sizeof bytes)};
    if (!rsti_source_read(source, 0, start.size, bytes, error) ||
        !rsti_check_not_placeholder(start, error))
        return false;

    rst_model_format format = loader->options.format;
    if ((size_t)format >= RSTI_COUNT_OF(formats))
        return rst_fail(error, RST_ERROR_ARGUMENT, "format %d is not a model format", (int)format);
    if (!format) format = detect_format(start, source->size, named);
    if (loader->options.found_format) *loader->options.found_format = format;
    if (!format) return rst_fail(error, RST_ERROR_UNSUPPORTED, "not glTF, GLB, OBJ, STL or PLY");

    loader->scene = rst_scene_create(loader->allocator, error);
    return loader->scene && formats[format].read(loader, source);
}

static rst_model_options with_defaults(const rst_model_options *given, const char *folder)
{
    rst_model_options options = given ? *given : (rst_model_options){0};
    if (!options.folder) options.folder = folder;
    if (!options.root) options.root = options.folder;
    rst_model_limits *limits = &options.limits;
    if (!limits->primitives) limits->primitives = UINT64_C(1) << 30;
    if (!limits->geometry_bytes) limits->geometry_bytes = UINT64_C(8) << 30;
    if (!limits->texels) limits->texels = UINT64_C(1) << 31;
    if (!limits->nodes) limits->nodes = UINT32_C(1) << 24;
    if (!limits->node_depth) limits->node_depth = 10000;
    if (options.found_format) *options.found_format = RST_MODEL_UNKNOWN;
    return options;
}

static rst_scene *load(rsti_source *source, rst_model_format named, rst_model_options options,
                       rst_error *error)
{
    rst_error failure = {0};
    rsti_loader loader = {.options = options, .allocator = &options.allocator, .error = &failure};
    const rst_float_mode host_mode = rst_float_mode_enter();
    const bool built = read_model(&loader, source, named);
    rsti_source_close(loader.allocator, source);
    rsti_finish(&loader);
    const bool ok =
        built && rst_scene_update(loader.scene, options.context, &failure) &&
        (loader.primitives || rsti_refuse(&failure, "no geometry: there is nothing to draw"));
    rst_float_mode_leave(host_mode);
    // The scene blames its caller for what it refuses, but here the fault is the file's.
    if (built && failure.code == RST_ERROR_ARGUMENT) failure.code = RST_ERROR_FORMAT;
    if (ok) return loader.scene;
    rst_scene_destroy(loader.scene);
    rsti_make_printable(failure.message);
    if (error) *error = failure;
    return NULL;
}

rst_scene *rst_model_load(const char *path, const rst_model_options *options, rst_error *error)
{
    char folder[RST_MAX_PATH];
    const rst_model_options filled = with_defaults(options, folder);
    if (!path) {
        rst_fail(error, RST_ERROR_ARGUMENT, "the path is NULL");
        return NULL;
    }
    rsti_folder_of(path, folder);
    rsti_source source;
    rst_error cause;
    if (rsti_source_open(&source, path, &cause))
        return load(&source, format_from_name(path), filled, error);
    rst_fail(error, cause.code, "cannot open: %s", cause.message);
    return NULL;
}

rst_scene *rst_model_load_memory(rst_bytes file, const rst_model_options *options, rst_error *error)
{
    const rst_model_options filled = with_defaults(options, NULL);
    if (!file.data && file.size) {
        rst_fail(error, RST_ERROR_ARGUMENT, "the file's data is NULL");
        return NULL;
    }
    rsti_source source = rsti_source_in_memory(file);
    return load(&source, RST_MODEL_UNKNOWN, filled, error);
}
