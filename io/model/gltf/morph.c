// Hands morph targets to the scene, numbered as the mesh's vertices are. Sparse ones stay sparse.
#include "primitive.h"

// Room for one attribute of one target.
typedef struct room {
    rst_vec3 *deltas;
    uint32_t *vertices,
        *elements; // For each delta of a sparse target: whose it is, and its source.
} room;

static size_t first_from(const gltf_accessor *indices, size_t least)
{
    size_t low = 0;
    for (size_t high = indices->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (rsti_gltf_integer(indices, middle) < least)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Which of the sparse values belong to the selected vertices.
static gltf_selection select_sparse(const gltf_accessor *indices, gltf_selection selection, room r)
{
    if (!selection.list) {
        const size_t first = first_from(indices, selection.first);
        const size_t count = first_from(indices, selection.first + selection.count) - first;
        for (size_t i = 0; i < count; i++)
            r.vertices[i] = rsti_gltf_integer(indices, first + i) - (uint32_t)selection.first;
        return (gltf_selection){.first = first, .count = count};
    }
    size_t count = 0;
    for (size_t vertex = 0; indices->count && vertex < selection.count; vertex++) {
        const size_t element = first_from(indices, selection.list[vertex]);
        if (element == indices->count ||
            rsti_gltf_integer(indices, element) != selection.list[vertex])
            continue;
        r.vertices[count] = (uint32_t)vertex;
        r.elements[count++] = (uint32_t)element;
    }
    return (gltf_selection){.list = r.elements, .count = count};
}

// Returns the vertices that the deltas are for, or nothing if they are for all.
static rst_bytes read_deltas(const gltf_accessor *accessor, gltf_selection selection, room r)
{
    const gltf_sparse *sparse = accessor->sparse;
    if (sparse) selection = select_sparse(&sparse->indices, selection, r);
    gltf_accessor values = sparse ? sparse->values : *accessor;
    values.components = 3;
    rsti_gltf_read(&values, selection, r.deltas, sizeof *r.deltas);
    return sparse ? (rst_bytes){r.vertices, selection.count * sizeof *r.vertices} : (rst_bytes){0};
}

bool rsti_gltf_add_targets(rsti_loader *loader, const gltf_primitive *primitive, int32_t part)
{
    const size_t count = primitive->selection.count;
    rst_vec3 *deltas = rst_allocate(loader->allocator, count, 3 * sizeof *deltas, loader->error);
    uint32_t *numbers = rst_allocate(loader->allocator, count, 4 * sizeof *numbers, loader->error);
    bool ok = deltas && numbers;
    for (size_t i = 0; ok && i < primitive->target_count; i++) {
        const rst_vec3 *arrays[3] = {0};
        rst_bytes vertices[3] = {{0}};
        size_t sparse_count = 0;
        for (size_t j = 0; j < 3; j++) {
            if (!primitive->targets[i].deltas[j]) continue;
            const room r = {deltas + j * count, numbers + j * count, numbers + 3 * count};
            arrays[j] = r.deltas;
            vertices[j] = read_deltas(primitive->targets[i].deltas[j], primitive->selection, r);
            sparse_count += vertices[j].size / sizeof *numbers;
        }
        const rst_morph_target target = {arrays[0],   arrays[1],   arrays[2],
                                         vertices[0], vertices[1], vertices[2]};
        ok = rsti_poll_loader(loader) &&
             rsti_claim_geometry(loader, sparse_count, sizeof *deltas + sizeof *numbers);
        if (ok && rst_scene_add_morph_target(loader->scene, part, &target) == RST_NONE) break;
    }
    rst_free(loader->allocator, deltas);
    rst_free(loader->allocator, numbers);
    return ok;
}
