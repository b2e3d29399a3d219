// An OBJ file's material libraries, turned into metallic-roughness materials.
#include "io/model/paths.h"
#include "io/model/textures.h"
#include "library.h"

#include <rastrum/color.h>

#include <math.h>

// The text from after a "newmtl" line to the next.
typedef struct definition {
    rsti_text text;
    const obj_library *library;
} definition;

typedef struct library_reader {
    rsti_loader *loader;
    obj_material *used;
    size_t used_count;
    definition *definitions; // One for each of `used`; the last of a name holds.
    rsti_textures textures;
} library_reader;

// A material's statements that count only once all are known. Numbers start as NaN.
typedef struct surface {
    rst_vec3 diffuse, specular, emissive;
    float dissolve, transparency, shininess, roughness, metallic, illumination;
    rsti_text diffuse_map, opacity_map, emissive_map, normal_map, bump_map;
} surface;

static void index_library(library_reader *r, const obj_library *library)
{
    definition *open = NULL;
    for (rsti_text text = library->text; rsti_length(text);) {
        rsti_text line = rsti_obj_next_statement(&text);
        if (rsti_is(rsti_next_word(&line), "newmtl")) {
            const obj_material *used =
                rsti_obj_find_material(r->used, r->used_count, rsti_trim(line));
            open = used ? &r->definitions[used - r->used] : NULL;
            if (open) *open = (definition){text, library};
        }
        if (open) open->text.end = text.at;
    }
}

static bool take_color(rsti_text *line, rst_vec3 *color)
{
    float channels[3];
    const int count = rsti_obj_take_floats(line, channels, 3);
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
        if (targets[i].number) return rsti_obj_take_floats(&line, targets[i].number, 1);
        if (rsti_skip_blanks(&line)) *targets[i].map = line;
    }
    return true;
}

static bool find_map(library_reader *r, const definition *d, rsti_text line, rst_material *material,
                     rst_map_kind kind, rsti_picture *picture)
{
    if (!line.at) return true;
    const obj_map given = rsti_obj_read_map(line);
    rst_material_map *map = &material->maps[kind];
    if (given.clamped) map->sampler.address_u = map->sampler.address_v = RST_ADDRESS_CLAMP;
    // Images here start at the top, and OBJ's at the bottom.
    map->scale = (rst_vec2){given.scale[0], given.scale[1]};
    map->offset = (rst_vec2){given.offset[0], 1 - given.scale[1] - given.offset[1]};
    if (kind == RST_MAP_NORMAL) material->normal_scale = given.bump_scale;
    const char *name = rsti_copy_text(r->loader, given.name);
    return name && rsti_textures_find(r->loader, d->library->folder, name, picture);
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
        rsti_warn(r->loader, "%.200s: cannot read \"%.*s\"; it is left out", d->library->name,
                  RSTI_QUOTE(statement));
        warned = true;
    }
    *material = convert(&s);
    return request_maps(r, d, &s, material, index);
}

// Blender has two ways to say that there is no material.
static bool is_undefined(const library_reader *r, size_t index)
{
    const rsti_text name = r->used[index].name;
    return !r->definitions[index].library && rsti_length(name) && !rsti_is(name, "(null)") &&
           !rsti_is(name, "None");
}

// A lost library matters only if a material is left without a definition, and then explains that.
static bool report_losses(const library_reader *r, const rsti_array *libraries)
{
    bool needed = false, explained = !libraries->count;
    for (size_t i = 0; i < r->used_count; i++)
        needed |= is_undefined(r, i);
    for (size_t i = 0; i < libraries->count; i++) {
        const obj_library *library = (const obj_library *)libraries->items + i;
        if (!library->failure) continue;
        explained = true;
        if (library->found)
            rsti_notify(r->loader, needed ? RST_NOTICE_LOSS : RST_NOTICE_REMARK,
                        "cannot read material library \"%.200s\": %s; drawn without it",
                        library->name, library->failure->message);
        else if (!rsti_do_without(r->loader, needed, "material library", library->name,
                                  library->failure))
            return false;
    }
    for (size_t i = 0; !explained && i < r->used_count; i++)
        if (is_undefined(r, i))
            rsti_warn(r->loader, "no library defines material \"%.*s\"; drawn without it",
                      RSTI_QUOTE(r->used[i].name));
    return true;
}

bool rsti_obj_read_materials(const obj_file *file, obj_material *materials, size_t count)
{
    rsti_loader *loader = file->loader;
    library_reader r = {.loader = loader, .used = materials, .used_count = count};
    r.definitions = rsti_scratch(loader, count, sizeof *r.definitions);
    rst_material *defined = rsti_scratch(loader, count, sizeof *defined);
    if (!r.definitions || !defined) return false;
    for (size_t i = 0; i < file->libraries.count; i++)
        index_library(&r, (const obj_library *)file->libraries.items + i);
    bool ok = report_losses(&r, &file->libraries);
    int32_t defined_count = 0;
    for (size_t i = 0; ok && i < count; i++) {
        if (!r.definitions[i].library) continue;
        materials[i].index = defined_count;
        ok = read_definition(&r, &r.definitions[i], &defined[defined_count], defined_count);
        defined_count++;
    }
    ok = ok && rsti_textures_load(loader, &r.textures, defined, (size_t)defined_count);
    rsti_textures_free(loader, &r.textures);
    return ok;
}
