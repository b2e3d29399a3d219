// Variants: named sets of other materials for a scene's parts.
#include "store.h"

#include <string.h>

static bool note_first_material(rsti_store *store, int32_t part)
{
    const rst_scene *scene = &store->scene;
    if (!rsti_require(store, rsti_is_index(part, scene->part_count),
                      "variant %d: part %d does not exist", scene->variant_count, part) ||
        !rsti_grow(store, &store->first_materials, &store->capacity.first_materials,
                   store->first_material_count, sizeof(rst_variant_choice)))
        return false;
    store->first_materials[store->first_material_count++] =
        (rst_variant_choice){part, scene->parts[part].material};
    return true;
}

int32_t rst_scene_add_variant(rst_scene *scene, const rst_variant *variant)
{
    rsti_store *store = rsti_store_of(scene);
    rst_variant copy = *variant;
    if (!rsti_require(store, copy.choice_count == 0 || (copy.choice_count > 0 && copy.choices),
                      "variant %d: the choices do not match their count", scene->variant_count))
        return RST_NONE;
    copy.name = rsti_keep_name(store, copy.name);
    copy.choices =
        rsti_keep(store, copy.choices, (size_t)copy.choice_count, 0, sizeof *copy.choices);
    const size_t noted = store->first_material_count;
    bool ok = rsti_grow(store, &scene->variants, &store->capacity.variants,
                        (size_t)scene->variant_count, sizeof copy);
    for (int32_t i = 0; ok && i < copy.choice_count; i++)
        ok = note_first_material(store, copy.choices[i].part);
    if (!ok) {
        store->first_material_count = noted;
        return RST_NONE;
    }
    scene->variants[scene->variant_count] = copy;
    return scene->variant_count++;
}

int32_t rst_scene_find_variant(const rst_scene *scene, const char *name)
{
    for (int32_t i = 0; name && i < scene->variant_count; i++)
        if (strcmp(scene->variants[i].name, name) == 0) return i;
    return RST_NONE;
}

void rst_scene_select_variant(rst_scene *scene, int32_t variant)
{
    rsti_store *store = rsti_store_of(scene);
    if (!rsti_require(store, variant == RST_NONE || rsti_is_index(variant, scene->variant_count),
                      "variant %d does not exist", variant))
        return;
    // Backward, so that the earliest record wins over one taken while a variant was selected.
    for (size_t i = store->first_material_count; i-- > 0;)
        scene->parts[store->first_materials[i].part].material = store->first_materials[i].material;
    for (int32_t i = 0; variant != RST_NONE && i < scene->variants[variant].choice_count; i++) {
        const rst_variant_choice choice = scene->variants[variant].choices[i];
        scene->parts[choice.part].material = choice.material;
    }
}
