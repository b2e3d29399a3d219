// The build's items and their components, as one root node for each mesh that is shown. The
// transforms are multiplied out in doubles, and lengths become millimeters.
#include "3mf.h"

#include <math.h>

enum { MAX_NESTING = 256, NODES_PER_REPORT = 4096 };

// A kilometer from the origin, a float's steps are a tenth of a millimeter.
static const double far_out = 1e6;

typedef struct builder {
    rsti_3mf *reader;
    uint64_t nodes, visited;
    const char *unsupported;
} builder;

static rsti_3mf_use *components_of(const rsti_3mf *reader, const rsti_3mf_object *object)
{
    return (rsti_3mf_use *)reader->components.items + object->components.first;
}

static rsti_3mf_object *object_of(const rsti_3mf *reader, const rsti_3mf_use *use)
{
    return rsti_3mf_find(&reader->objects, sizeof(rsti_3mf_object), use->object);
}

// A slicer's word on one use outweighs the type of the object, which other uses share.
static bool is_shown(const rsti_3mf_use *use, const rsti_3mf_object *object)
{
    return use->role == RSTI_3MF_UNSAID ? !object->is_helper : use->role == RSTI_3MF_PRINTED;
}

static bool measure_object(builder *b, rsti_3mf_object *object, uint32_t depth);

// Adds what the uses come to, each object being worked out once: a few lines can describe more
// copies than there is time to visit.
static bool measure_uses(builder *b, const rsti_3mf_use *uses, size_t count, uint32_t depth,
                         rsti_3mf_object *sum)
{
    rsti_loader *loader = b->reader->loader;
    for (size_t i = 0; i < count; i++) {
        rsti_3mf_object *object = object_of(b->reader, &uses[i]);
        if (!object)
            return rsti_refuse(loader->error, "object %u is used, but not defined",
                               (unsigned)uses[i].object.number);
        if (!is_shown(&uses[i], object)) {
            sum->nodes++; // It is still visited for each copy of its holder.
            continue;
        }
        if (object->state == RSTI_3MF_OPEN)
            return rsti_refuse(loader->error, "object %u is among its own components",
                               (unsigned)object->id.number);
        const uint32_t limit = (uint32_t)rsti_min(MAX_NESTING, loader->options.limits.node_depth);
        if (depth + object->height >= limit)
            return rst_fail(loader->error, RST_ERROR_LIMIT,
                            "components nest deeper than the limit of %u", (unsigned)limit);
        if (object->state == RSTI_3MF_UNSEEN && !measure_object(b, object, depth)) return false;
        sum->height = object->height >= sum->height ? object->height + 1 : sum->height;
        sum->nodes += object->nodes;
        if (__builtin_add_overflow(sum->triangles, object->triangles, &sum->triangles))
            sum->triangles = UINT64_MAX;
        if (!rsti_check_nodes(loader, sum->nodes)) return false;
    }
    return true;
}

static bool measure_object(builder *b, rsti_3mf_object *object, uint32_t depth)
{
    rsti_3mf *reader = b->reader;
    if (object->unsupported) {
        if (!object->draft.index_count) return rsti_3mf_decline(reader, object->unsupported);
        b->unsupported = object->unsupported;
    }
    if (!rsti_3mf_make_surface(reader, object)) return false;
    object->nodes = object->patches.count ? object->patches.count : 1;
    for (size_t i = 0; i < object->patches.count; i++)
        object->triangles +=
            ((rsti_3mf_patch *)reader->patches.items)[object->patches.first + i].part.count / 3;
    object->state = RSTI_3MF_OPEN;
    const bool ok =
        !object->components.count ||
        measure_uses(b, components_of(reader, object), object->components.count, depth + 1, object);
    object->state = RSTI_3MF_MEASURED;
    return ok;
}

static rsti_3mf_transform multiply(const rsti_3mf_transform *a, const rsti_3mf_transform *b)
{
    rsti_3mf_transform product;
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 3; column++) {
            double sum = row == 3 ? b->rows[3][column] : 0;
            for (int i = 0; i < 3; i++)
                sum += a->rows[row][i] * b->rows[i][column];
            product.rows[row][column] = sum;
        }
    return product;
}

static bool add_parts(rsti_3mf *reader, rsti_3mf_object *object, uint32_t filament)
{
    object->first_part = reader->loader->scene->part_count;
    object->shown_filament = filament;
    for (size_t i = 0; i < object->patches.count; i++) {
        rsti_3mf_patch patch = ((rsti_3mf_patch *)reader->patches.items)[object->patches.first + i];
        if (patch.part.material == RST_NONE &&
            !rsti_3mf_filament_material(reader, patch.filament ? patch.filament : filament,
                                        &patch.part.material))
            return false;
        rst_scene_add_part(reader->loader->scene, &patch.part);
    }
    return true;
}

static void add_node(const rsti_3mf *reader, const rsti_3mf_object *object, const char *name,
                     const rsti_3mf_transform *placement)
{
    rst_scene *scene = reader->loader->scene;
    const double unit = ((rsti_3mf_file *)reader->files.items)[object->id.file].millimeters;
    rsti_3mf_transform world = {0};
    for (int axis = 0; axis < 3; axis++) {
        world.rows[axis][axis] = unit;
        world.rows[3][axis] = object->anchor[axis] * unit;
    }
    world = multiply(&world, placement);
    const double *place = world.rows[3];
    if (!scene->node_count && fabs(place[0]) + fabs(place[1]) + fabs(place[2]) > far_out)
        memcpy(scene->origin, place, sizeof scene->origin);

    float matrix[4][4] = {[3][3] = 1};
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 3; column++)
            matrix[row][column] =
                (float)(world.rows[row][column] - (row == 3 ? scene->origin[column] : 0));
    rst_node node = rst_node_default();
    memcpy(&node.matrix, matrix, sizeof matrix);
    node.name = name;
    node.first_part = object->first_part;
    node.part_count = (int32_t)object->patches.count;
    rst_scene_add_node(scene, &node);
}

// What an object takes from the one that holds it.
typedef struct heritage {
    rsti_3mf_transform transform;
    uint32_t filament;
    const char *name;
} heritage;

static bool place(builder *b, const rsti_3mf_use *use, const heritage *holder)
{
    rsti_3mf *reader = b->reader;
    rsti_loader *loader = reader->loader;
    rsti_3mf_object *object = object_of(reader, use);
    if (!is_shown(use, object)) return true;
    if (++b->visited % NODES_PER_REPORT == 0 &&
        !rst_report_progress(loader->options.context, "placing objects",
                             (float)b->visited / (float)b->nodes, loader->error))
        return false;
    if (!object->node_name && rsti_length(object->name) &&
        !(object->node_name = rsti_xml_copy_value(loader, object->name)))
        return false;
    const heritage own = {multiply(&use->transform, &holder->transform),
                          use->filament      ? use->filament
                          : object->filament ? object->filament
                                             : holder->filament,
                          object->node_name ? object->node_name : holder->name};
    if (object->patches.count) {
        if (object->shown_filament != own.filament && !add_parts(reader, object, own.filament))
            return false;
        add_node(reader, object, own.name, &own.transform);
    }
    for (size_t i = 0; i < object->components.count; i++)
        if (!place(b, &components_of(reader, object)[i], &own)) return false;
    return true;
}

// A library of objects builds nothing. Those that are no other's component stand for it.
static bool list_loose_objects(rsti_3mf *reader)
{
    for (size_t i = 0; i < reader->components.count; i++) {
        rsti_3mf_object *object = object_of(reader, (rsti_3mf_use *)reader->components.items + i);
        if (object) object->is_component = true;
    }
    for (size_t i = 0; i < reader->objects.count; i++) {
        const rsti_3mf_object *object = (rsti_3mf_object *)reader->objects.items + i;
        if (object->is_component || object->id.file != 0) continue;
        rsti_3mf_use *use = rsti_3mf_append(reader, &reader->items, sizeof *use);
        if (!use) return false;
        *use = (rsti_3mf_use){object->id, RSTI_3MF_IDENTITY};
    }
    return true;
}

// Items that are not to be printed are left out, as in a slicer's preview, unless that is all.
static void show_some_item(const rsti_3mf *reader)
{
    rsti_3mf_use *items = reader->items.items;
    for (size_t i = 0; i < reader->items.count; i++) {
        const rsti_3mf_object *object = object_of(reader, &items[i]);
        if (object && is_shown(&items[i], object)) return;
    }
    for (size_t i = 0; i < reader->items.count; i++)
        items[i].role = RSTI_3MF_PRINTED;
}

bool rsti_3mf_build(rsti_3mf *reader)
{
    rsti_loader *loader = reader->loader;
    if (!reader->items.count && !list_loose_objects(reader)) return false;
    show_some_item(reader);
    const rsti_3mf_use *items = reader->items.items;
    builder b = {reader};
    rsti_3mf_object sum = {0};
    if (!measure_uses(&b, items, reader->items.count, 0, &sum) ||
        !rsti_claim_primitives(loader, sum.triangles, 1))
        return false;
    if (!sum.triangles && rsti_zip_find_extension(&reader->zip, "gcode"))
        return rsti_refuse(loader->error, "no geometry: the package holds only sliced G-code; "
                                          "save the project instead");
    if (b.unsupported)
        rsti_warn(loader, "%s is not supported in 3MF; drawn without it", b.unsupported);
    b.nodes = sum.nodes;
    for (size_t i = 0; i < reader->items.count; i++)
        if (!place(&b, &items[i], &(heritage){RSTI_3MF_IDENTITY, 1})) return false;
    return true;
}
