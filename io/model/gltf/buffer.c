// URIs, buffers and buffer views.
#include "gltf.h"
#include "io/model/paths.h"

bool rsti_gltf_is_data_uri(const char *uri)
{
    return rsti_starts_with(rsti_text_from(uri), "data:");
}

enum { NOT_BASE64 = 64 };

static void fill_base64_values(uint8_t values[256])
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    memset(values, NOT_BASE64, 256);
    for (uint8_t i = 0; i < 64; i++)
        values[(uint8_t)digits[i]] = i;
    values['-'] = 62;
    values['_'] = 63;
}

rst_bytes rsti_gltf_decode_data_uri(gltf *g, const char *uri)
{
    const char *text = strchr(uri, ',');
    if (!text || text - uri < 12 || !rsti_is((rsti_text){text - 7, text}, ";base64")) {
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "the data URI is not in base64");
        return (rst_bytes){0};
    }
    uint8_t *bytes = rsti_gltf_scratch(g, strlen(++text) / 4 + 1, 3), values[256];
    if (!bytes) return (rst_bytes){0};
    fill_base64_values(values);
    size_t size = 0;
    for (uint32_t bits = 0, digits = 0; *text;) {
        const uint8_t c = (uint8_t)rsti_take_uri_character(&text);
        if (values[c] != NOT_BASE64) {
            bits = bits << 6 | values[c];
            if (digits++ % 4) bytes[size++] = (uint8_t)(bits >> (3 - (digits - 1) % 4) * 2);
        } else if (c > ' ' && c != '=') {
            rsti_gltf_fail(g, RST_ERROR_FORMAT, "the data URI has a character that is not base64");
            return (rst_bytes){0};
        }
    }
    return (rst_bytes){bytes, size};
}

const char *rsti_gltf_file_name(gltf *g, rst_model_file_kind kind, const char *uri)
{
    if (!strchr(uri, '%')) return uri;
    char *name = rsti_gltf_scratch(g, strlen(uri) + 1, 1), path[RST_MAX_PATH];
    if (!name) return NULL;
    const char *rest = uri;
    for (char *next = name; *rest; next++) {
        if ((*next = rsti_take_uri_character(&rest))) continue;
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "the URI holds a zero byte");
        return NULL;
    }
    // Some exporters write a name as it is, even if it looks like an escape.
    rst_error error;
    if (rsti_find(g->loader, kind, NULL, name, path, &error)) return name;
    if (error.code != RST_ERROR_MEMORY && rsti_find(g->loader, kind, NULL, uri, path, &error))
        return uri;
    if (error.code != RST_ERROR_MEMORY) return name;
    rsti_gltf_fail(g, error.code, "%s", error.message);
    return NULL;
}

static void mention_uris(gltf *g, const cJSON *value, rst_model_file_kind kind)
{
    for (const cJSON *item = value ? value->child : NULL; item && !g->failed; item = item->next) {
        mention_uris(g, item, kind);
        const char *uri = cJSON_GetStringValue(item);
        if (!uri || !item->string || strcmp(item->string, "uri") != 0 ||
            rsti_gltf_is_data_uri(uri) || strstr(uri, "%00"))
            continue;
        const char *name = rsti_gltf_file_name(g, kind, uri);
        if (!gltf_try(g, rsti_mention(g->loader, kind, NULL, rsti_text_from(name)))) return;
    }
}

// It comes before every check, and minds nothing that is malformed.
void rsti_gltf_mention_files(gltf *g)
{
    if (!g->loader->options.named_file) return;
    mention_uris(g, rsti_gltf_member(g->root, "buffers"), RST_FILE_DATA);
    mention_uris(g, rsti_gltf_member(g->root, "images"), RST_FILE_IMAGE);
    mention_uris(g, rsti_gltf_member(g->root, "extensions"), RST_FILE_IMAGE);
}

static void read_buffer_file(gltf *g, const char *uri, size_t length, rsti_source *source)
{
    rsti_loader *loader = g->loader;
    const char *name = rsti_gltf_file_name(g, RST_FILE_DATA, uri);
    if (!name) return;
    char path[RST_MAX_PATH];
    rst_error error;
    if (!rsti_find(loader, RST_FILE_DATA, NULL, name, path, &error) ||
        !rsti_source_open(source, path, &error)) {
        if (error.code == RST_ERROR_ARGUMENT)
            rsti_gltf_fail(g, error.code, "%s", error.message);
        else
            rsti_gltf_fail(g, error.code, "cannot open \"%.200s\": %s", name, error.message);
        return;
    }
    source->size = rsti_min(source->size, length < 64 ? 64 : length);
    if (gltf_try(g, rsti_note_file(loader, path) && rsti_claim_geometry(loader, source->size, 1) &&
                        rsti_source_load(loader, source)) &&
        !rsti_check_not_placeholder((rst_bytes){source->bytes, source->size}, &error))
        rsti_gltf_fail(g, error.code, "\"%.200s\": %s", name, error.message);
}

static const rsti_source *load_buffer(gltf *g, int32_t index)
{
    if (index == RST_NONE) return NULL;
    rsti_source *source = &g->buffers[index];
    if (source->bytes) return source;
    const gltf_place caller = g->place;
    const cJSON *json = rsti_gltf_visit(g, GLTF_BUFFERS, index);
    const size_t length = rsti_gltf_size(g, json, "byteLength", GLTF_REQUIRED);
    const char *uri = rsti_gltf_string(g, json, "uri", NULL);
    if (!uri && !g->binary_chunk.data)
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "it has no \"uri\", and the file no binary chunk");
    else if (!uri)
        *source = rsti_source_in_memory(g->binary_chunk);
    else if (rsti_gltf_is_data_uri(uri))
        *source = rsti_source_in_memory(rsti_gltf_decode_data_uri(g, uri));
    else
        read_buffer_file(g, uri, length, source);
    if (source->size < length)
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "truncated: \"%.200s\" has %zu of its %zu bytes",
                       uri && !rsti_gltf_is_data_uri(uri) ? uri : "the data", source->size, length);
    source->size = length;
    g->data_size += length;
    g->place = caller;
    return g->failed ? NULL : source;
}

static rst_bytes read_range(gltf *g, const cJSON *json)
{
    const size_t offset = rsti_gltf_size(g, json, "byteOffset", 0);
    const size_t length = rsti_gltf_size(g, json, "byteLength", GLTF_REQUIRED);
    const rsti_source *buffer =
        load_buffer(g, rsti_gltf_required_index(g, json, "buffer", GLTF_BUFFERS));
    if (!buffer) return (rst_bytes){0};
    if (offset + length <= buffer->size) return (rst_bytes){buffer->bytes + offset, length};
    rsti_gltf_fail(g, RST_ERROR_FORMAT, "%zu bytes from offset %zu exceed the buffer's %zu", length,
                   offset, buffer->size);
    return (rst_bytes){0};
}

// A compressed view's own range is a plain copy, if its buffer has any data.
static rst_bytes read_view(gltf *g, const cJSON *json)
{
    const cJSON *compression = rsti_gltf_extension(json, "KHR_meshopt_compression");
    if (!compression) compression = rsti_gltf_extension(json, "EXT_meshopt_compression");
    const rst_bytes range = read_range(g, compression ? compression : json);
    if (!compression || g->failed) return range;
    if (!rsti_gltf_can_decompress(range)) {
        const int32_t plain = rsti_gltf_index(g, json, "buffer", GLTF_BUFFERS);
        if (plain != RST_NONE && rsti_gltf_member(g->tables[GLTF_BUFFERS].items[plain], "uri"))
            return read_range(g, json);
    }
    return rsti_gltf_decompress(g, compression, range);
}

const gltf_view *rsti_gltf_view(gltf *g, int32_t index)
{
    if (index == RST_NONE || g->failed) return NULL;
    gltf_view *view = &g->views[index];
    if (view->bytes.data) return view;
    const gltf_place caller = g->place;
    const cJSON *json = rsti_gltf_visit(g, GLTF_VIEWS, index);
    view->stride = rsti_gltf_size(g, json, "byteStride", 0);
    if (view->stride > 252) rsti_gltf_fail(g, RST_ERROR_FORMAT, "\"byteStride\" exceeds 252");
    view->bytes = read_view(g, json);
    g->place = caller;
    return g->failed ? NULL : view;
}
