// Takes back the guess that a colour map's alpha cuts out shapes, where it cannot: a material whose
// vertices all read one texel would vanish whole, or not at all.
#include "loader.h"

typedef struct coordinates_seen {
    bool any, varied;
    rst_vec4 first;
} coordinates_seen;

static void look_at_part(const rst_part *part, rst_semantic semantic, coordinates_seen *seen)
{
    const uint32_t indices = rst_mesh_index_count(part->mesh);
    const uint32_t total = indices ? indices : rst_mesh_vertex_count(part->mesh);
    const uint32_t end = part->count ? part->first + part->count : total;
    for (uint32_t i = part->first; i < end && !seen->varied; i++) {
        uint32_t vertex;
        rst_mesh_read_indices(part->mesh, i, 1, &vertex);
        const rst_vec4 uv = rst_mesh_attribute(part->mesh, vertex, semantic);
        if (!seen->any) *seen = (coordinates_seen){.any = true, .first = uv};
        seen->varied = uv.x != seen->first.x || uv.y != seen->first.y;
    }
}

bool rsti_review_cut_outs(rsti_loader *loader)
{
    rst_scene *scene = loader->scene;
    const bool *guessed = loader->guessed_cut_outs.items;
    const int32_t count = (int32_t)loader->guessed_cut_outs.count;
    if (count == 0 || count > scene->material_count) return true;
    coordinates_seen *seen = rsti_scratch(loader, (size_t)count, sizeof *seen);
    if (!seen) return false;
    for (int32_t i = 0; i < scene->part_count; i++) {
        const int32_t material = scene->parts[i].material;
        if (material < 0 || material >= count || !guessed[material]) continue;
        const bool second_set = scene->materials[material].maps[RST_MAP_BASE_COLOR].uv_set;
        look_at_part(&scene->parts[i], second_set ? RST_TEXCOORD1 : RST_TEXCOORD, &seen[material]);
    }
    for (int32_t i = 0; i < count; i++)
        if (guessed[i] && !seen[i].varied) scene->materials[i].alpha_mode = RST_ALPHA_OPAQUE;
    return true;
}
