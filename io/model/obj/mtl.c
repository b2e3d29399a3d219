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
    rst_vec3 diffuse, specular, emissive, ambient;
    float dissolve, transparency, shininess, roughness, metallic, illumination;
    rsti_text diffuse_map, opacity_map, emissive_map, normal_map, bump_map;
    rsti_text roughness_map, metal_map, shininess_map, reflection_map;
    bool by_blender;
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
        {"map_Pr", .map = &s->roughness_map},  {"map_Pm", .map = &s->metal_map},
        {"map_Ns", .map = &s->shininess_map},  {"map_refl", .map = &s->reflection_map},
        {"refl", .map = &s->reflection_map},   {"Ka", .color = &s->ambient},
    };
    for (size_t i = 0; i < RSTI_COUNT_OF(targets); i++) {
        if (!rsti_is(keyword, targets[i].keyword)) continue;
        if (targets[i].color)
            return take_color(&line, targets[i].color) || targets[i].color == &s->ambient;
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
    if (!name || !rsti_textures_find(r->loader, d->library->folder, name, picture)) return false;
    picture->channel = given.channel;
    return true;
}

static bool request_maps(library_reader *r, const definition *d, const surface *s,
                         rst_material *material, obj_material *use)
{
    const int32_t index = use->index;
    rsti_texture_request color = {index, RST_MAP_BASE_COLOR, .may_have_cut_outs = true};
    rsti_texture_request finish = {index, RST_MAP_METALLIC_ROUGHNESS};
    rsti_texture_request glow = {index, RST_MAP_EMISSIVE};
    rsti_texture_request relief = {index, RST_MAP_NORMAL, .may_be_heights = !s->normal_map.at};
    // A map is made of up to two statements, of which the later has the say on its placement.
    const struct {
        const rsti_texture_request *request;
        rsti_text lines[2];
        rsti_picture *pictures[2];
    } maps[] = {{&color, {s->opacity_map, s->diffuse_map}, {&color.opacity, &color.picture}},
                {&finish, {s->metal_map, s->roughness_map}, {&finish.metal, &finish.roughness}},
                {&glow, {s->emissive_map}, {&glow.picture}},
                {&relief, {s->normal_map.at ? s->normal_map : s->bump_map}, {&relief.picture}}};
    for (size_t i = 0; i < RSTI_COUNT_OF(maps); i++) {
        if (!maps[i].lines[0].at && !maps[i].lines[1].at) continue;
        for (size_t j = 0; j < 2; j++)
            if (!find_map(r, d, maps[i].lines[j], material, maps[i].request->map,
                          maps[i].pictures[j]))
                return false;
        if (!rsti_textures_request(r->loader, &r->textures, maps[i].request)) return false;
    }
    use->has_color_map = color.picture.path != NULL;
    return true;
}

static float unit(float value)
{
    return value > 1 ? 1 : value > 0 ? value : 0;
}

// Exporters write black beside a map to mean that the map is all there is. Blender's colours are
// linear already, and one beside a map is only what the map replaced.
static rst_vec3 linear_factor(const surface *s, rst_vec3 color, bool has_map, float fallback)
{
    if (has_map && (isnan(color.x) || s->by_blender || color.x + color.y + color.z == 0))
        color = (rst_vec3){1, 1, 1};
    if (isnan(color.x)) color = (rst_vec3){fallback, fallback, fallback};
    if (s->by_blender) return color;
    return (rst_vec3){rst_srgb_to_linear(unit(color.x)), rst_srgb_to_linear(unit(color.y)),
                      rst_srgb_to_linear(unit(color.z))};
}

// Without its PBR option, Blender keeps metal and roughness in statements meant for other things.
static void translate_from_blender(surface *s)
{
    const bool reflects = s->illumination == 3 || s->illumination == 6;
    if (isnan(s->metallic) && reflects) s->metallic = s->ambient.x;
    if (!s->metal_map.at) s->metal_map = s->reflection_map;
    if (!s->roughness_map.at) s->roughness_map = s->shininess_map;
}

static bool is_by_blender(const obj_library *library)
{
    rsti_text text = library->text;
    return rsti_is(rsti_next_word(&text), "#") &&
           rsti_starts_with(rsti_next_word(&text), "Blender");
}

static rst_material convert(const surface *s)
{
    rst_material material = rst_material_default();
    const rst_vec3 diffuse = linear_factor(s, s->diffuse, s->diffuse_map.at != NULL, 0.8f);
    // Some exporters write Tr as opacity, and none means a surface to be invisible by it.
    const float alpha = !isnan(s->dissolve)   ? s->dissolve
                        : s->transparency < 1 ? 1 - s->transparency
                                              : 1;
    material.base_color = (rst_vec4){diffuse.x, diffuse.y, diffuse.z, unit(alpha)};
    material.alpha_mode = alpha < 1 ? RST_ALPHA_BLEND : RST_ALPHA_OPAQUE;
    material.emissive = linear_factor(s, s->emissive, s->emissive_map.at != NULL, 0);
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
                            obj_material *use)
{
    const rst_vec3 unset = {NAN, NAN, NAN};
    surface s = {unset,
                 unset,
                 unset,
                 unset,
                 NAN,
                 NAN,
                 NAN,
                 NAN,
                 NAN,
                 NAN,
                 .by_blender = is_by_blender(d->library)};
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
    if (s.by_blender) translate_from_blender(&s);
    *material = convert(&s);
    return request_maps(r, d, &s, material, use);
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
        ok = rsti_poll_loader(loader) &&
             read_definition(&r, &r.definitions[i], &defined[defined_count++], &materials[i]);
    }
    ok = ok && rsti_textures_load(loader, &r.textures, defined, (size_t)defined_count);
    for (size_t i = 0; i < count; i++)
        if (materials[i].has_color_map &&
            !defined[materials[i].index].maps[RST_MAP_BASE_COLOR].texture)
            materials[i].has_color_map = false;
    rsti_textures_free(loader, &r.textures);
    return ok;
}
