// The distinct looks of a model, and their materials.
#include "3mf.h"

#include "io/model/textures.h"

#include <rastrum/color.h>

_Static_assert(sizeof(rsti_3mf_look) == sizeof((rsti_3mf_look *)0)->layers + 8, "it has padding");

rsti_3mf_look rsti_3mf_plain_look(void)
{
    return (rsti_3mf_look){.layer_count = 1, .finish = RSTI_3MF_PLASTIC};
}

// The slot that holds the look's index plus one, or else the empty one where it belongs.
static int32_t *slot_of(const rsti_3mf *reader, const rsti_3mf_look *look)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15u;
    uint64_t hash = (uint64_t)look->finish.metallic << 40 | (uint64_t)look->finish.roughness << 32;
    for (uint32_t i = 0; i < look->layer_count; i++)
        hash = (hash + (uintptr_t)look->layers[i].texture +
                rst_color_to_packed(look->layers[i].color)) *
               golden_ratio;
    const rsti_3mf_look *looks = reader->looks.items;
    for (size_t place = hash >> 32;; place++) {
        int32_t *slot = &reader->look_slots[place & (reader->look_slot_count - 1)];
        if (!*slot || memcmp(&looks[*slot - 1], look, sizeof *look) == 0) return slot;
    }
}

int32_t rsti_3mf_find_look(const rsti_3mf *reader, const rsti_3mf_look *look)
{
    return reader->look_slots ? *slot_of(reader, look) - 1 : RST_NONE;
}

bool rsti_3mf_material_of(rsti_3mf *reader, const rsti_3mf_look *look, int32_t *material)
{
    *material = rsti_3mf_find_look(reader, look);
    if (*material != RST_NONE) return true;
    if (!rsti_claim_geometry(reader->loader, 1, sizeof(rst_material))) return false;
    rsti_3mf_look *added = rsti_3mf_append(reader, &reader->looks, sizeof *added);
    if (!added) return false;
    *added = *look;
    size_t unlisted = reader->looks.count - 1;
    *material = (int32_t)unlisted;
    if (2 * reader->looks.count > reader->look_slot_count) {
        reader->look_slot_count = reader->look_slot_count ? 4 * reader->look_slot_count : 16;
        reader->look_slots = rsti_scratch(reader->loader, reader->look_slot_count, sizeof(int32_t));
        if (!reader->look_slots) return false;
        unlisted = 0;
    }
    for (; unlisted < reader->looks.count; unlisted++)
        *slot_of(reader, (rsti_3mf_look *)reader->looks.items + unlisted) = (int32_t)unlisted + 1;
    return true;
}

bool rsti_3mf_filament_material(rsti_3mf *reader, uint32_t filament, int32_t *material)
{
    *material = RST_NONE;
    if (!reader->filaments.count) return true;
    // Slicers print with the first filament in place of one that the printer lacks.
    const rst_color *colors = reader->filaments.items;
    rsti_3mf_look look = rsti_3mf_plain_look();
    look.layers[0].color = colors[filament <= reader->filaments.count ? filament - 1 : 0];
    return rsti_3mf_material_of(reader, &look, material);
}

// Both sides are drawn, since meshes that are inside out or open are common and still print.
static rst_material material_for(const rsti_3mf_look *look)
{
    const rst_color color = look->layers[0].color;
    const bool is_flat = look->layer_count == 1 && color.a;
    rst_material material =
        rst_material_from_color(is_flat ? color : RST_WHITE, (float)look->finish.metallic / 255,
                                (float)look->finish.roughness / 255);
    material.two_sided = true;
    if (look->is_translucent) material.alpha_mode = RST_ALPHA_BLEND;
    return material;
}

static bool request_texture(rsti_3mf *reader, rsti_textures *textures, size_t index,
                            rst_material *material)
{
    const rsti_3mf_look *look = (rsti_3mf_look *)reader->looks.items + index;
    rst_material_map *map = &material->maps[RST_MAP_BASE_COLOR];
    if (look->layer_count > 1) return rsti_3mf_blend_textures(reader, look, map);
    const rsti_3mf_resource *texture = look->layers[0].texture;
    if (!texture) return true;
    map->sampler = texture->sampler;
    const rsti_texture_request request = {
        .material = (int32_t)index,
        .map = RST_MAP_BASE_COLOR,
        .picture = {.name = texture->path, .bytes = {texture->file.bytes, texture->file.size}}};
    return rsti_textures_request(reader->loader, textures, &request);
}

bool rsti_3mf_add_materials(rsti_3mf *reader)
{
    const rsti_3mf_look *looks = reader->looks.items;
    const size_t count = reader->looks.count;
    rst_material *materials = rsti_scratch(reader->loader, count, sizeof *materials);
    if (!materials) return false;
    rsti_textures textures = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        materials[i] = material_for(&looks[i]);
        ok = request_texture(reader, &textures, i, &materials[i]);
    }
    ok = ok && rsti_textures_load(reader->loader, &textures, materials, count);
    rsti_textures_free(reader->loader, &textures);
    for (size_t i = 0; i < count; i++)
        if (looks[i].layer_count > 1)
            rst_texture_release(materials[i].maps[RST_MAP_BASE_COLOR].texture);
    return ok;
}
