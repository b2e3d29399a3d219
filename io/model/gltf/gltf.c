// The glTF and GLB containers, and the order of loading.
#define _XOPEN_SOURCE 700
#include "gltf.h"
#include "io/model/readers.h"
#include "io/model/text.h"
#include "io/model/textures.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

static void check_version(gltf *g)
{
    const cJSON *asset = rsti_gltf_member(g->root, "asset");
    const char *version = rsti_gltf_string(g, asset, "version", NULL);
    const char *least = rsti_gltf_string(g, asset, "minVersion", "2.0");
    if (!version)
        rsti_gltf_fail(g, RST_ERROR_FORMAT, "not glTF: the JSON has no asset.version");
    else if (strncmp(version, "2.", 2) != 0 && strcmp(version, "2") != 0)
        rsti_gltf_fail(g, RST_ERROR_UNSUPPORTED, "glTF %.20s is not supported; convert it to 2.0",
                       version);
    else if (strcmp(least, "2.0") > 0)
        rsti_gltf_fail(g, RST_ERROR_UNSUPPORTED, "the file needs glTF %.20s; 2.0 is supported",
                       least);
}

static void *make_states(gltf *g, gltf_table_id table, size_t size)
{
    return rsti_gltf_scratch(g, (size_t)g->tables[table].count, size);
}

static void index_tables(gltf *g)
{
    static const char *const names[GLTF_TABLE_COUNT] = {
        "accessors", "animations", "buffers",  "bufferViews", "cameras",
        "images",    "materials",  "meshes",   "nodes",       "samplers",
        "scenes",    "skins",      "textures", "lights",      "variants"};
    const cJSON *const holders[GLTF_TABLE_COUNT] = {
        [GLTF_LIGHTS] = rsti_gltf_extension(g->root, "KHR_lights_punctual"),
        [GLTF_VARIANTS] = rsti_gltf_extension(g->root, "KHR_materials_variants")};
    for (size_t id = 0; id < GLTF_TABLE_COUNT; id++)
        g->tables[id] = rsti_gltf_table(g, id >= GLTF_LIGHTS ? holders[id] : g->root, names[id]);
    const gltf_table_id used[] = {GLTF_MESHES, GLTF_LIGHTS, GLTF_CAMERAS};
    for (size_t i = 0; i < RSTI_COUNT_OF(used); i++) {
        g->uses[used[i]].first = make_states(g, used[i], sizeof(int32_t));
        g->uses[used[i]].next = make_states(g, GLTF_NODES, sizeof(int32_t));
    }
    g->buffers = make_states(g, GLTF_BUFFERS, sizeof *g->buffers);
    for (int32_t i = 0; g->buffers && i < g->tables[GLTF_BUFFERS].count; i++)
        g->buffers[i].descriptor = -1;
    g->views = make_states(g, GLTF_VIEWS, sizeof *g->views);
    g->accessors = make_states(g, GLTF_ACCESSORS, sizeof *g->accessors);
    g->meshes = make_states(g, GLTF_MESHES, sizeof *g->meshes);
    g->nodes = make_states(g, GLTF_NODES, sizeof *g->nodes);
    g->node_order = make_states(g, GLTF_NODES, sizeof *g->node_order);
    g->uv_sets = make_states(g, GLTF_MATERIALS, sizeof *g->uv_sets);
    g->material_used = make_states(g, GLTF_MATERIALS, sizeof *g->material_used);
}

// cJSON reads numbers by the thread's locale. It allows for a decimal comma, which suffices on
// Windows, but not for the separators of two bytes that other systems have.
static cJSON *parse_in_plain_locale(const char *text, size_t size, const char **end)
{
    errno = 0;
#ifdef _WIN32
    return cJSON_ParseWithLengthOpts(text, size, end, false);
#else
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    errno = plain ? 0 : ENOMEM;
    if (!plain) return NULL;
    const locale_t previous = uselocale(plain);
    cJSON *root = cJSON_ParseWithLengthOpts(text, size, end, false);
    const int failure = errno;
    uselocale(previous);
    freelocale(plain);
    errno = failure;
    return root;
#endif
}

// cJSON may look a byte past an unterminated text.
static cJSON *parse_json(rsti_loader *loader, rsti_text text)
{
    const size_t length = rsti_length(text);
    char *copy = rst_allocate(loader->allocator, length + 1, 1, loader->error);
    if (!copy) return NULL;
    memcpy(copy, text.at, length);
    copy[length] = '\0';

    const char *end = copy;
    cJSON *root = parse_in_plain_locale(copy, length + 1, &end);
    const bool out_of_memory = !root && errno == ENOMEM;
    rsti_text rest = {text.at + rsti_min((size_t)(end - copy), length), text.end};
    rst_free(loader->allocator, copy);

    const bool has_rest = rsti_skip_blanks(&rest);
    if (root && !has_rest) return root;
    const rsti_text line = rsti_next_line(&(rsti_text){rest.at, rest.end});
    const rsti_text trimmed = rsti_trim(text);
    if (out_of_memory)
        rst_fail(loader->error, RST_ERROR_MEMORY, "out of memory for the JSON");
    else if (!root && (!rsti_length(trimmed) || trimmed.end[-1] != '}' || !has_rest))
        rsti_refuse_at(loader->error, text.at, rest.at, "the JSON is truncated or not valid");
    else if (!root && (*rest.at == '[' || *rest.at == '{'))
        rsti_refuse_at(loader->error, text.at, rest.at,
                       "the JSON is not valid, or nests past the limit of %d levels",
                       CJSON_NESTING_LIMIT);
    else
        rsti_refuse_at(loader->error, text.at, rest.at, "the JSON is not valid at \"%.*s\"",
                       RSTI_QUOTE(line));
    cJSON_Delete(root);
    return NULL;
}

// cJSON makes an item for each value, and copies the strings.
static uint64_t parsed_size(rsti_text json)
{
    uint64_t values = 0;
    for (const char *at = json.at; at < json.end; at++)
        values += (uint64_t)((*at == ',') | (*at == '[') | (*at == '{'));
    return rsti_length(json) + values * (sizeof(cJSON) + 32);
}

static void finish_textures(gltf *g)
{
    g->failed = !rsti_textures_finish(g->loader);
}

// Checks that are quick come before decoding, so that a broken file is refused at once.
static bool read_document(rsti_loader *loader, rsti_text json, rst_bytes binary_chunk)
{
    static void (*const steps[])(gltf *) = {rsti_gltf_mention_files,    check_version,
                                            rsti_gltf_check_extensions, index_tables,
                                            rsti_gltf_read_hierarchy,   rsti_gltf_choose_uv_sets,
                                            rsti_gltf_plan_meshes,      rsti_gltf_plan_variants,
                                            rsti_gltf_add_nodes,        rsti_gltf_add_skins,
                                            rsti_gltf_read_clips,       rsti_gltf_add_parts,
                                            rsti_gltf_add_materials,    rsti_gltf_add_variants,
                                            rsti_gltf_add_clips,        rsti_gltf_add_tags,
                                            rsti_gltf_move_origin,      finish_textures};
    void *stand_in = rsti_stand_in(loader->allocator, parsed_size(json), loader->error);
    cJSON *root = stand_in ? parse_json(loader, json) : NULL;
    gltf g = {.loader = loader,
              .root = root,
              .failed = !root,
              .binary_chunk = binary_chunk,
              .data_size = rsti_length(json)};
    const size_t step_count = loader->options.names_only ? 1 : RSTI_COUNT_OF(steps);
    for (size_t i = 0; i < step_count && gltf_try(&g, rsti_poll_loader(loader)); i++) {
        g.place = (gltf_place){0};
        steps[i](&g);
    }
    for (int32_t i = 0; g.buffers && i < g.tables[GLTF_BUFFERS].count; i++)
        rsti_source_close(loader->allocator, &g.buffers[i]);
    rst_free(loader->allocator, g.primitives.items);
    cJSON_Delete(root);
    rst_free(loader->allocator, stand_in);
    return !g.failed;
}

bool rsti_read_gltf(rsti_loader *loader, rsti_source *source)
{
    rsti_text json;
    return rsti_load_text(loader, source, &json) && read_document(loader, json, (rst_bytes){0});
}

bool rsti_read_glb(rsti_loader *loader, rsti_source *source)
{
    rst_error *error = loader->error;
    if (source->size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE)
        return rsti_refuse(error, "truncated: too short for the header of a GLB");
    if (!rsti_source_load(loader, source)) return false;
    const uint8_t *bytes = source->bytes;
    const uint32_t version = rsti_load32(bytes + 4), length = rsti_load32(bytes + 8);
    if (memcmp(bytes, "glTF", 4) != 0)
        return rsti_refuse(error, "not a GLB: it does not start with \"glTF\"");
    if (version != 2)
        return rst_fail(error, RST_ERROR_UNSUPPORTED,
                        "GLB version %" PRIu32 " is not supported; convert it to 2", version);
    if (length > source->size)
        return rsti_refuse(error, "truncated: the file has %zu of its %" PRIu32 " bytes",
                           source->size, length);

    rst_bytes json = {0}, binary = {0};
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= length;) {
        const uint8_t *type = bytes + at + 4;
        const rst_bytes chunk = {type + 4, rsti_load32(bytes + at)};
        if (chunk.size > length - at - CHUNK_HEADER_SIZE)
            return rsti_refuse(error, "truncated: the chunk at byte %zu exceeds the file", at);
        if (!json.data && memcmp(type, "JSON", 4) == 0) json = chunk;
        if (!binary.data && memcmp(type, "BIN", 4) == 0) binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    if (!json.data) return rsti_refuse(error, "the GLB has no JSON chunk");
    return read_document(loader, rsti_text_of(json), binary);
}
