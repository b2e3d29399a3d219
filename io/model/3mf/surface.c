// An object's triangles as meshes. Where all are alike, they keep their shared vertices. Otherwise
// each material gets a mesh of loose triangles, whose corners carry colours and coordinates.
#include "3mf.h"

enum { TRIANGLES_PER_REPORT = 1 << 16 };

// The triangles of one material, or those without one.
typedef struct batch {
    int32_t material;
    rsti_draft draft; // Only its layout, until the end.
    rsti_array triangles;
} batch;

typedef struct sorter {
    rsti_3mf *reader;
    rsti_array batches;
    rsti_3mf_shade shade; // Of the triangle in hand.
} sorter;

static bool add_patch(rsti_3mf *reader, rst_mesh *mesh, const rsti_3mf_volume *volume,
                      int32_t material)
{
    rsti_3mf_patch *patch = rsti_3mf_append(reader, &reader->patches, sizeof *patch);
    if (!patch) return false;
    patch->part = (rst_part){.mesh = rst_mesh_retain(mesh),
                             .material = material,
                             .primitive = RST_TRIANGLES,
                             .first = (uint32_t)(3 * volume->first),
                             .count = (uint32_t)(3 * (volume->end - volume->first)),
                             .srgb_colors = true};
    patch->filament = volume->filament;
    return true;
}

static bool add_patches(rsti_3mf *reader, rsti_draft *draft, const rsti_3mf_volume *volumes,
                        size_t count, int32_t material)
{
    rst_mesh *mesh = rsti_draft_finish(reader->loader->allocator, draft, reader->loader->error);
    bool ok = mesh != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_patch(reader, mesh, &volumes[i], material);
    rst_mesh_release(mesh);
    return ok;
}

static batch *batch_for(sorter *s, const rsti_3mf_shade *shade)
{
    rsti_3mf *reader = s->reader;
    // The place of each material's batch is kept between objects, and believed only if it fits.
    const size_t key = shade->material == RST_NONE ? 0 : (size_t)shade->material + 1;
    while (reader->batch_places.count <= key)
        if (!rsti_3mf_append(reader, &reader->batch_places, sizeof(size_t))) return NULL;
    size_t *place = (size_t *)reader->batch_places.items + key;
    batch *batches = s->batches.items;
    if (*place < s->batches.count && batches[*place].material == shade->material)
        return &batches[*place];

    *place = s->batches.count;
    batch *added = rsti_3mf_append(reader, &s->batches, sizeof *added);
    if (!added) return NULL;
    added->material = shade->material;
    rsti_draft_add_floats(&added->draft, RST_POSITION, 3);
    if (shade->has_colors) rsti_draft_add_color(&added->draft);
    if (shade->is_textured) rsti_draft_add_floats(&added->draft, RST_TEXCOORD, 2);
    return added;
}

static bool add_triangle(sorter *s, const rst_vec3 corners[3], const rsti_3mf_shade *shade)
{
    rsti_loader *loader = s->reader->loader;
    batch *into = batch_for(s, shade);
    if (!into) return false;
    const size_t size = 3 * (size_t)into->draft.layout.stride;
    if (!rsti_claim_geometry(loader, 1, size)) return false;
    rsti_draft added = into->draft;
    added.vertices = rsti_array_extend(loader->allocator, &into->triangles, 1, size, loader->error);
    for (size_t i = 0; added.vertices && i < 3; i++) {
        *(rst_vec3 *)rsti_draft_at(&added, i, RST_POSITION) = corners[i];
        if (shade->has_colors) *(rst_color *)rsti_draft_at(&added, i, RST_COLOR) = shade->colors[i];
        if (shade->is_textured) *(rst_vec2 *)rsti_draft_at(&added, i, RST_TEXCOORD) = shade->uvs[i];
    }
    return added.vertices != NULL;
}

static bool add_painted(void *user, const rst_vec3 corners[3], uint32_t filament)
{
    sorter *s = user;
    rsti_3mf_shade shade = s->shade;
    if (filament) shade = (rsti_3mf_shade){0};
    return (!filament || rsti_3mf_filament_material(s->reader, filament, &shade.material)) &&
           add_triangle(s, corners, &shade);
}

static bool sort_volume(sorter *s, const rsti_3mf_object *object, const rsti_3mf_volume *volume)
{
    rsti_3mf *reader = s->reader;
    const rsti_draft *draft = &object->draft;
    const rsti_3mf_traits *shaded = NULL;
    for (size_t i = volume->first; i < volume->end; i++) {
        if (i % TRIANGLES_PER_REPORT == TRIANGLES_PER_REPORT - 1 &&
            !rst_report_progress(reader->loader->options.context, "colouring",
                                 (float)(3 * i) / (float)draft->index_count, reader->loader->error))
            return false;
        const rsti_3mf_traits *traits = object->traits ? &object->traits[i] : &rsti_3mf_no_traits;
        if (!shaded || !rsti_3mf_same_properties(shaded, traits)) {
            if (!rsti_3mf_shade_triangle(reader, object, traits, false, &s->shade) ||
                (s->shade.material == RST_NONE && volume->filament &&
                 !rsti_3mf_filament_material(reader, volume->filament, &s->shade.material)))
                return false;
            shaded = traits;
        }
        rst_vec3 corners[3];
        for (size_t j = 0; j < 3; j++)
            corners[j] = *(rst_vec3 *)rsti_draft_at(draft, draft->indices[3 * i + j], RST_POSITION);
        if (!(traits->paint_end && reader->filaments.count
                  ? rsti_3mf_split_painted(traits->paint_end, corners, add_painted, s)
                  : add_triangle(s, corners, &s->shade)))
            return false;
    }
    return true;
}

static bool finish_batch(rsti_3mf *reader, batch *full)
{
    const rsti_3mf_volume all = {0, full->triangles.count};
    rsti_draft *draft = &full->draft;
    if (!rsti_draft_allocate_vertices(reader->loader->allocator, draft, 3 * all.end,
                                      reader->loader->error))
        return false;
    memcpy(draft->vertices, full->triangles.items, draft->vertex_count * draft->layout.stride);
    return add_patches(reader, draft, &all, 1, full->material);
}

static bool sort_triangles(rsti_3mf *reader, const rsti_3mf_object *object,
                           const rsti_3mf_volume *volumes, size_t count)
{
    sorter s = {reader};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = sort_volume(&s, object, &volumes[i]);
    for (size_t i = 0; i < s.batches.count; i++) {
        batch *full = (batch *)s.batches.items + i;
        ok = ok && finish_batch(reader, full);
        rst_free(reader->loader->allocator, full->triangles.items);
    }
    rst_free(reader->loader->allocator, s.batches.items);
    return ok;
}

// Many writers repeat the object's one property on every triangle.
static bool are_all_alike(const rsti_3mf_object *object)
{
    for (size_t i = 0; object->traits && i < object->draft.index_count / 3; i++)
        if (object->traits[i].paint_end ||
            !rsti_3mf_same_properties(&object->traits[i], object->traits))
            return false;
    return true;
}

bool rsti_3mf_make_surface(rsti_3mf *reader, rsti_3mf_object *object)
{
    const rsti_3mf_volume whole = {0, object->draft.index_count / 3};
    const size_t count = object->has_volumes ? object->volumes.count : whole.end > 0;
    if (!count) return true;
    const rsti_3mf_volume *volumes =
        object->has_volumes ? (rsti_3mf_volume *)reader->volumes.items + object->volumes.first
                            : &whole;
    object->patches.first = reader->patches.count;
    rsti_3mf_shade shade = {.has_colors = true};
    const rsti_3mf_traits *first = object->traits ? object->traits : &rsti_3mf_no_traits;
    const bool ok =
        (!are_all_alike(object) || rsti_3mf_shade_triangle(reader, object, first, true, &shade)) &&
        (shade.has_colors || shade.is_textured
             ? sort_triangles(reader, object, volumes, count)
             : add_patches(reader, &object->draft, volumes, count, shade.material));
    object->patches.count = reader->patches.count - object->patches.first;
    rsti_draft_free(reader->loader->allocator, &object->draft);
    return ok;
}
