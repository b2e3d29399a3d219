// KHR_materials_variants. The file lists the variants of each primitive, and the scene the parts of
// each variant.
#include "primitive.h"

#include <string.h>

typedef void choice_visitor(gltf *g, void *data, int32_t variant, rst_variant_choice choice);

static void visit_choices(gltf *g, choice_visitor *visit, void *data)
{
    for (size_t i = 0; i < g->primitives.count && g->tables[GLTF_VARIANTS].count; i++) {
        const gltf_primitive *primitive = (const gltf_primitive *)g->primitives.items + i;
        rsti_gltf_visit(g, GLTF_MESHES, primitive->mesh_index);
        const cJSON *extension = rsti_gltf_extension(primitive->json, "KHR_materials_variants");
        const cJSON *mappings = rsti_gltf_array(g, extension, "mappings"), *mapping, *item;
        cJSON_ArrayForEach (mapping, mappings) {
            const int32_t material =
                rsti_gltf_required_index(g, mapping, "material", GLTF_MATERIALS);
            const cJSON *variants = rsti_gltf_array(g, mapping, "variants");
            cJSON_ArrayForEach (item, variants) {
                const int32_t variant =
                    rsti_gltf_index_of(g, item, "variants", &g->tables[GLTF_VARIANTS]);
                if (variant == RST_NONE) return;
                visit(g, data, variant, (rst_variant_choice){(int32_t)i, material});
            }
        }
    }
}

// A part has only the two sets of texture coordinates that its first material chose.
static void plan_choice(gltf *g, void *data, int32_t variant, rst_variant_choice choice)
{
    (void)data;
    const int32_t first = ((const gltf_primitive *)g->primitives.items)[choice.part].material;
    const gltf_uv_sets held = first == RST_NONE ? (gltf_uv_sets){{0, 1}} : g->uv_sets[first];
    if (memcmp(&held, &g->uv_sets[choice.material], sizeof held) != 0)
        rsti_warn(
            g->loader,
            "variants[%d] needs a third set of texture coordinates; its maps may be misplaced",
            variant);
    g->material_used[choice.material] = true;
}

void rsti_gltf_plan_variants(gltf *g)
{
    visit_choices(g, plan_choice, NULL);
}

static void list_choice(gltf *g, void *data, int32_t variant, rst_variant_choice choice)
{
    rst_variant_choice *added = NULL;
    if (gltf_try(g, added = rsti_array_extend(g->loader->allocator, (rsti_array *)data + variant, 1,
                                              sizeof *added, g->loader->error)))
        *added = choice;
}

void rsti_gltf_add_variants(gltf *g)
{
    const gltf_table *table = &g->tables[GLTF_VARIANTS];
    rsti_array *choices = rsti_gltf_scratch(g, (size_t)table->count, sizeof *choices);
    if (!choices) return;
    visit_choices(g, list_choice, choices);
    for (int32_t i = 0; i < table->count; i++) {
        const rst_variant variant = {rsti_gltf_name(table->items[i]), choices[i].items,
                                     (int32_t)choices[i].count};
        rst_scene_add_variant(g->loader->scene, &variant);
        rst_free(g->loader->allocator, choices[i].items);
    }
}
