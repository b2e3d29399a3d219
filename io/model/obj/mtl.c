// An OBJ file's material libraries, turned into metallic-roughness materials.
#include "io/model/textures.h"
#include "obj.h"

#include <rastrum/color.h>

#include <math.h>
#include <stdlib.h>

// The text from after a "newmtl" line to the next.
typedef struct definition {
    rsti_text text;
    const char *library, *folder;
    const char *file_start;
} definition;

typedef struct library_reader {
    rsti_loader *loader;
    obj_material *used;
    size_t used_count;
    definition *definitions; // One for each of `used`; the last of a name holds.
    bool all_found;
    rsti_textures textures;
} library_reader;

// A material's statements that count only once all are known. Numbers start as NaN.
typedef struct surface {
    rst_vec3 diffuse, specular, emissive;
    float dissolve, transparency, shininess, roughness, metallic, illumination;
    rsti_text diffuse_map, opacity_map, emissive_map, normal_map, bump_map;
} surface;

static bool index_library(library_reader *r, const char *name, const char *path)
{
    rsti_loader *loader = r->loader;
    char folder[RST_MAX_PATH];
    rsti_folder_of(path, folder);
    definition current = {.library = name,
                          .folder = rsti_copy_text(loader, rsti_text_from(folder))};
    if (!current.folder || !rsti_note_file(loader, path)) return false;

    rsti_source source;
    rsti_text text;
    if (rsti_source_open(&source, path, loader->error) && rsti_load_text(loader, &source, &text) &&
        rsti_check_not_placeholder((rst_bytes){text.at, rsti_length(text)}, loader->error))
        current.file_start = rsti_copy_text(loader, text);
    rsti_source_close(loader->allocator, &source);
    if (!current.file_start) {
        if (loader->error->code == RST_ERROR_MEMORY) return false;
        rsti_warn(loader, "cannot read material library \"%.200s\": %s; drawn without it", name,
                  loader->error->message);
        r->all_found = false;
        return true;
    }

    definition *open = NULL;
    for (text = (rsti_text){current.file_start, current.file_start + rsti_length(text)};
         rsti_length(text);) {
        rsti_text line = rsti_obj_next_statement(&text);
        if (rsti_is(rsti_next_word(&line), "newmtl")) {
            const obj_material *used =
                rsti_obj_find_material(r->used, r->used_count, rsti_trim(line));
            open = used ? &r->definitions[used - r->used] : NULL;
            current.text.at = text.at;
            if (open) *open = current;
        }
        if (open) open->text.end = text.at;
    }
    return true;
}

static rsti_text without_quotes(rsti_text name)
{
    const bool quoted = rsti_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"';
    return quoted ? (rsti_text){name.at + 1, name.end - 1} : name;
}

// A name may hold a "#", but one that stands alone starts a comment.
static rsti_text without_comment(rsti_text text)
{
    rsti_text rest = text;
    for (rsti_text word; rsti_length(word = rsti_next_word(&rest));)
        if (rsti_is(word, "#")) return rsti_trim((rsti_text){text.at, word.at});
    return rsti_trim(text);
}

// An absent library is no failure, but leaves `found` alone.
static bool try_library(library_reader *r, rsti_text written, bool *found)
{
    const char *name = rsti_copy_text(r->loader, without_quotes(written));
    if (!name) return false;
    char path[RST_MAX_PATH];
    rst_error error;
    if (!rsti_find_file(r->loader, NULL, name, path, &error))
        return error.code == RST_ERROR_IO ||
               rst_fail(r->loader->error, error.code, "material library %s", error.message);
    *found = true;
    return index_library(r, name, path);
}

static bool ends_in_mtl(rsti_text word)
{
    word = without_quotes(word);
    return rsti_length(word) > 4 && rsti_is((rsti_text){word.end - 4, word.end}, ".mtl");
}

// Blanks may be part of a name or separate several, so a name runs to the next ".mtl".
static bool read_libraries(library_reader *r, rsti_text names)
{
    bool found = false;
    if (!try_library(r, names, &found)) return false;
    if (found) return true;
    for (rsti_text rest = without_comment(names); rsti_skip_blanks(&rest);) {
        rsti_text name = {rest.at, rest.at};
        while (rsti_length(rest) && !ends_in_mtl(name))
            name.end = rsti_next_word(&rest).end;
        found = false;
        if (!try_library(r, name, &found)) return false;
        if (found) continue;
        rsti_warn(r->loader, "cannot open material library \"%.*s\"; drawn without it",
                  (int)rsti_min(rsti_length(name), 200), name.at);
        r->all_found = false;
    }
    return true;
}

// Takes up to `most` finite numbers, and returns how many.
static int take_floats(rsti_text *text, float *values, int most)
{
    int count = 0;
    double number;
    for (rsti_text rest = *text;
         count < most && rsti_next_number(&rest, &number) && isfinite((float)number); *text = rest)
        values[count++] = (float)number;
    return count;
}

static bool take_color(rsti_text *line, rst_vec3 *color)
{
    float channels[3];
    const int count = take_floats(line, channels, 3);
    if (count == 1) channels[1] = channels[2] = channels[0];
    if (count == 1 || count == 3) *color = (rst_vec3){channels[0], channels[1], channels[2]};
    return count == 1 || count == 3;
}

// False for a statement that is known but cannot be read.
static bool read_statement(surface *s, rsti_text keyword, rsti_text line)
{
    const struct {
        const char *keyword;
        rst_vec3 *color;
        float *number;
        rsti_text *map;
    } targets[] = {
        {"Kd", .color = &s->diffuse},          {"Ks", .color = &s->specular},
        {"Ke", .color = &s->emissive},         {"d", .number = &s->dissolve},
        {"Tr", .number = &s->transparency},    {"Ns", .number = &s->shininess},
        {"Pr", .number = &s->roughness},       {"Pm", .number = &s->metallic},
        {"illum", .number = &s->illumination}, {"map_Kd", .map = &s->diffuse_map},
        {"map_d", .map = &s->opacity_map},     {"map_Ke", .map = &s->emissive_map},
        {"norm", .map = &s->normal_map},       {"map_Kn", .map = &s->normal_map},
        {"bump", .map = &s->bump_map},         {"map_bump", .map = &s->bump_map},
    };
    for (size_t i = 0; i < RSTI_COUNT_OF(targets); i++) {
        if (!rsti_is(keyword, targets[i].keyword)) continue;
        if (targets[i].color) return take_color(&line, targets[i].color);
        if (targets[i].number) return take_floats(&line, targets[i].number, 1);
        if (rsti_skip_blanks(&line)) *targets[i].map = line;
    }
    return true;
}

// Takes the options before a map's file name. Images here start at the top, and OBJ's at the
// bottom.
static void take_map_options(rsti_text *line, rst_material_map *map, float *bump_scale)
{
    static const char *const ignored[] = {"-blendu", "-blendv",  "-boost", "-cc",
                                          "-texres", "-imfchan", "-type",  "-colorspace"};
    float offset[3] = {0, 0, 0}, scale[3] = {1, 1, 1}, unused[3];
    for (rsti_text rest = *line;; *line = rest) {
        const rsti_text option = rsti_next_word(&rest);
        bool has_one_argument = false;
        for (size_t i = 0; i < RSTI_COUNT_OF(ignored); i++)
            has_one_argument |= rsti_is(option, ignored[i]);
        if (has_one_argument) {
            rsti_next_word(&rest);
        } else if (rsti_is(option, "-clamp")) {
            if (rsti_is(rsti_next_word(&rest), "on"))
                map->sampler.address_u = map->sampler.address_v = RST_ADDRESS_CLAMP;
        } else if (rsti_is(option, "-o") || rsti_is(option, "-s")) {
            take_floats(&rest, rsti_is(option, "-o") ? offset : scale, 3);
        } else if (rsti_is(option, "-bm")) {
            take_floats(&rest, bump_scale, 1);
        } else if (rsti_is(option, "-t") || rsti_is(option, "-mm")) {
            take_floats(&rest, unused, rsti_is(option, "-t") ? 3 : 2);
        } else {
            break;
        }
    }
    map->scale = (rst_vec2){scale[0], scale[1]};
    map->offset = (rst_vec2){offset[0], 1 - scale[1] - offset[1]};
}

static bool find_map(library_reader *r, const definition *d, rsti_text line, rst_material *material,
                     rst_map_kind kind, rsti_picture *picture)
{
    if (!line.at) return true;
    float bump_scale = 1;
    take_map_options(&line, &material->maps[kind], &bump_scale);
    if (kind == RST_MAP_NORMAL) material->normal_scale = bump_scale;
    const char *name = rsti_copy_text(r->loader, without_quotes(without_comment(line)));
    return name && rsti_textures_find(r->loader, d->folder, name, picture);
}

static bool request_maps(library_reader *r, const definition *d, const surface *s,
                         rst_material *material, int32_t index)
{
    const rsti_text normals = s->normal_map.at ? s->normal_map : s->bump_map;
    const struct {
        rst_map_kind kind;
        rsti_text picture, opacity;
    } maps[] = {{RST_MAP_BASE_COLOR, s->diffuse_map, s->opacity_map},
                {RST_MAP_EMISSIVE, s->emissive_map, {0}},
                {RST_MAP_NORMAL, normals, {0}}};
    for (size_t i = 0; i < RSTI_COUNT_OF(maps); i++) {
        const rst_map_kind kind = maps[i].kind;
        rsti_texture_request request = {.material = index,
                                        .map = kind,
                                        .may_be_heights =
                                            kind == RST_MAP_NORMAL && !s->normal_map.at};
        if ((maps[i].picture.at || maps[i].opacity.at) &&
            !(find_map(r, d, maps[i].opacity, material, kind, &request.opacity) &&
              find_map(r, d, maps[i].picture, material, kind, &request.picture) &&
              rsti_textures_request(r->loader, &r->textures, &request)))
            return false;
    }
    return true;
}

static float unit(float value)
{
    return value > 1 ? 1 : value > 0 ? value : 0;
}

// Exporters write black beside a map to mean that the map is all there is.
static rst_vec3 linear_factor(rst_vec3 color, bool has_map, float fallback)
{
    if (isnan(color.x) || (has_map && color.x + color.y + color.z == 0)) {
        const float grey = has_map ? 1 : fallback;
        color = (rst_vec3){grey, grey, grey};
    }
    return (rst_vec3){rst_srgb_to_linear(unit(color.x)), rst_srgb_to_linear(unit(color.y)),
                      rst_srgb_to_linear(unit(color.z))};
}

static rst_material convert(const surface *s)
{
    rst_material material = rst_material_default();
    const rst_vec3 diffuse = linear_factor(s->diffuse, s->diffuse_map.at != NULL, 0.8f);
    // Some exporters write Tr as opacity, and none means a surface to be invisible by it.
    const float alpha = !isnan(s->dissolve)   ? s->dissolve
                        : s->transparency < 1 ? 1 - s->transparency
                                              : 1;
    material.base_color = (rst_vec4){diffuse.x, diffuse.y, diffuse.z, unit(alpha)};
    material.alpha_mode = alpha < 1 ? RST_ALPHA_BLEND : RST_ALPHA_OPAQUE;
    material.emissive = linear_factor(s->emissive, s->emissive_map.at != NULL, 0);
    material.metallic = unit(s->metallic);
    material.two_sided = true;
    // The exponent's curve is the reverse of the one that Blender exports with.
    if (!isnan(s->roughness))
        material.roughness = unit(s->roughness);
    else if (s->illumination < 2 || s->specular.x + s->specular.y + s->specular.z == 0)
        material.roughness = 1;
    else if (!isnan(s->shininess))
        material.roughness = 1 - sqrtf(unit(s->shininess / 1000));
    return material;
}

static bool read_definition(library_reader *r, const definition *d, rst_material *material,
                            int32_t index)
{
    const rst_vec3 unset = {NAN, NAN, NAN};
    surface s = {unset, unset, unset, NAN, NAN, NAN, NAN, NAN, NAN};
    bool warned = false;
    for (rsti_text text = d->text; rsti_length(text);) {
        rsti_text line = rsti_obj_next_statement(&text);
        const rsti_text keyword = rsti_next_word(&line);
        if (read_statement(&s, keyword, line) || warned) continue;
        const rsti_text statement = {keyword.at, line.end};
        rsti_warn(r->loader, "%.200s: cannot read \"%.*s\"; it is left out", d->library,
                  RSTI_QUOTE(statement));
        warned = true;
    }
    *material = convert(&s);
    return request_maps(r, d, &s, material, index);
}

static int by_place(const void *first, const void *second)
{
    const rsti_text *a = first, *b = second;
    return (a->at > b->at) - (a->at < b->at);
}

static int by_text(const void *a, const void *b)
{
    const int order = rsti_compare(*(const rsti_text *)a, *(const rsti_text *)b);
    return order ? order : by_place(a, b);
}

// Some exporters repeat the library before every object, so only its last mention counts.
static bool index_libraries(library_reader *r, const obj_file *file, size_t *count)
{
    for (size_t i = 0; i < file->piece_count; i++)
        *count += file->pieces[i].libraries.count;
    rsti_text *names = rsti_scratch(r->loader, *count, sizeof *names);
    if (!names) return false;
    for (size_t i = 0, added = 0; i < file->piece_count; i++)
        for (size_t j = 0; j < file->pieces[i].libraries.count; j++)
            names[added++] = ((const rsti_text *)file->pieces[i].libraries.items)[j];
    qsort(names, *count, sizeof *names, by_text);
    size_t distinct = 0;
    for (size_t i = 0; i < *count; i++)
        if (i + 1 == *count || rsti_compare(names[i], names[i + 1]) != 0)
            names[distinct++] = names[i];
    qsort(names, distinct, sizeof *names, by_place);
    for (size_t i = 0; i < distinct; i++)
        if (!read_libraries(r, names[i])) return false;
    return true;
}

bool rsti_obj_read_materials(const obj_file *file, obj_material *materials, size_t count)
{
    rsti_loader *loader = file->loader;
    library_reader r = {
        .loader = loader, .used = materials, .used_count = count, .all_found = true};
    r.definitions = rsti_scratch(loader, count, sizeof *r.definitions);
    rst_material *defined = rsti_scratch(loader, count, sizeof *defined);
    size_t library_count = 0;
    bool ok = r.definitions && defined && index_libraries(&r, file, &library_count);
    int32_t defined_count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        const rsti_text name = materials[i].name;
        if (r.definitions[i].library) {
            materials[i].index = defined_count;
            ok = read_definition(&r, &r.definitions[i], &defined[defined_count], defined_count);
            defined_count++;
        } else if (library_count && r.all_found && rsti_length(name) && !rsti_is(name, "(null)") &&
                   !rsti_is(name, "None")) { // Blender's two ways to say that there is none.
            rsti_warn(loader, "no library defines material \"%.*s\"; drawn without it",
                      RSTI_QUOTE(name));
        }
    }
    ok = ok && rsti_textures_load(loader, &r.textures, defined, (size_t)defined_count);
    rsti_textures_free(loader, &r.textures);
    return ok;
}
