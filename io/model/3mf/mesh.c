// The vertices and triangles of all objects. Their text is most of a package.
#include "3mf.h"

#include <math.h>

// Farther out, a float no longer resolves a hundredth of a unit.
static const double far_out = 1e5;

const rsti_3mf_traits rsti_3mf_no_traits = {RSTI_3MF_ABSENT,
                                            {RSTI_3MF_ABSENT, RSTI_3MF_ABSENT, RSTI_3MF_ABSENT}};

static rsti_3mf_object *object_of(const rsti_3mf *reader, const rsti_3mf_stretch *stretch)
{
    return (rsti_3mf_object *)reader->objects.items + stretch->object;
}

static inline bool next_named(rsti_text *text, const char *wanted)
{
    for (rsti_text name; rsti_xml_next_start(text, &name);)
        if (rsti_xml_is(name, wanted)) return true;
    return false;
}

// What is missing stays NaN.
static inline void take_coordinates(rsti_text *text, double position[3])
{
    position[0] = position[1] = position[2] = NAN;
    for (rsti_text name, value; rsti_xml_next_attribute(text, &name, &value);)
        if (rsti_length(name) == 1 && *name.at >= 'x' && *name.at <= 'z')
            rsti_next_number(&value, &position[*name.at - 'x']);
}

static bool read_vertices(const rsti_3mf *reader, rsti_3mf_stretch *stretch, rst_error *error)
{
    const rsti_3mf_object *object = object_of(reader, stretch);
    for (rsti_text text = stretch->text; next_named(&text, "vertex");) {
        float *position = rsti_array_extend(reader->loader->allocator, &stretch->items, 1,
                                            3 * sizeof *position, error);
        if (!position) return false;
        double written[3];
        take_coordinates(&text, written);
        for (int axis = 0; axis < 3; axis++) {
            position[axis] = (float)(written[axis] - object->anchor[axis]);
            if (!isfinite(position[axis]))
                return rsti_3mf_refuse(reader, object->id.file, text.at,
                                       "a vertex needs finite numbers for x, y and z", error);
        }
    }
    return true;
}

// Nearly every writer spells the corners just so.
static inline void take_usual_corners(rsti_text *text, uint32_t corners[3])
{
    static const char starts[3][6] = {" v1=\"", " v2=\"", " v3=\""};
    enum { START = 5, MAX_DIGITS = 9 };
    for (int i = 0; i < 3 && rsti_length(*text) > START + MAX_DIGITS; i++) {
        if (memcmp(text->at, starts[i], START) != 0) return;
        const char *digits = text->at + START;
        uint64_t index = 0;
        const char *end = rsti_add_digits(digits, digits + MAX_DIGITS, &index);
        if (end == digits || *end != '"') return;
        corners[i] = (uint32_t)index;
        text->at = end + 1;
    }
}

// Returns whether there are traits.
static inline bool take_triangle(rsti_text *text, uint32_t corners[3], rsti_3mf_traits *traits)
{
    corners[0] = corners[1] = corners[2] = RSTI_3MF_ABSENT;
    take_usual_corners(text, corners);
    *traits = rsti_3mf_no_traits;
    for (rsti_text name, value; rsti_xml_next_attribute(text, &name, &value);) {
        const bool is_numbered = rsti_length(name) == 2 && name.at[1] >= '1' && name.at[1] <= '3';
        if (is_numbered && *name.at == 'v')
            corners[name.at[1] - '1'] = rsti_3mf_index(value);
        else if (is_numbered && *name.at == 'p')
            traits->indices[name.at[1] - '1'] = rsti_3mf_index(value);
        else if (rsti_xml_is(name, "pid"))
            traits->group = rsti_3mf_index(value);
        else if (rsti_xml_is(name, "paint_color") ||
                 rsti_xml_is(rsti_xml_take_name(&name), "mmu_segmentation"))
            traits->paint_end = value.end;
    }
    return (traits->group & traits->indices[0]) != RSTI_3MF_ABSENT || traits->paint_end;
}

static bool read_triangles(const rsti_3mf *reader, rsti_3mf_stretch *stretch, rst_error *error)
{
    const rst_allocator *allocator = reader->loader->allocator;
    uint32_t highest = 0;
    for (rsti_text text = stretch->text; next_named(&text, "triangle");) {
        uint32_t *corners =
            rsti_array_extend(allocator, &stretch->items, 1, 3 * sizeof *corners, error);
        if (!corners) return false;
        rsti_3mf_traits traits;
        const bool has_traits = take_triangle(&text, corners, &traits);
        for (int i = 0; i < 3; i++)
            highest = corners[i] > highest ? corners[i] : highest;
        if (highest == RSTI_3MF_ABSENT)
            return rsti_3mf_refuse(reader, object_of(reader, stretch)->id.file, text.at,
                                   "a triangle needs indices for v1, v2 and v3", error);
        while (has_traits && stretch->traits.count < stretch->items.count) {
            rsti_3mf_traits *added =
                rsti_array_extend(allocator, &stretch->traits, 1, sizeof *added, error);
            if (!added) return false;
            *added = stretch->traits.count == stretch->items.count ? traits : rsti_3mf_no_traits;
        }
    }
    stretch->highest_index = highest;
    return true;
}

static bool read_stretch(void *data, size_t index, rst_error *error)
{
    const rsti_3mf *reader = data;
    // Apart, so that threads do not share the counts' cache lines.
    rsti_3mf_stretch *shared = (rsti_3mf_stretch *)reader->stretches.items + index, own = *shared;
    const size_t usual_item_length = 40;
    own.items.items =
        rst_reserve(reader->loader->allocator, NULL, &own.items.capacity,
                    rsti_length(own.text) / usual_item_length + 1, sizeof(rst_vec3), error);
    const bool ok = own.items.items && (own.holds_vertices ? read_vertices(reader, &own, error)
                                                           : read_triangles(reader, &own, error));
    *shared = own;
    return ok;
}

static void choose_anchor(rsti_3mf_object *object, const rsti_3mf_stretch *first)
{
    rsti_text text = first->text;
    double position[3];
    if (!first->holds_vertices || !next_named(&text, "vertex")) return;
    take_coordinates(&text, position);
    if (fabs(position[0]) + fabs(position[1]) + fabs(position[2]) > far_out)
        memcpy(object->anchor, position, sizeof position);
}

static bool allocate_mesh(rsti_loader *loader, rsti_3mf_object *object,
                          const rsti_3mf_stretch *stretches)
{
    size_t vertices = 0, triangles = 0, traits = 0;
    uint32_t highest = 0;
    for (const rsti_3mf_stretch *s = stretches; s < stretches + object->stretches.count; s++) {
        *(s->holds_vertices ? &vertices : &triangles) += s->items.count;
        traits += s->traits.count;
        highest = s->highest_index > highest ? s->highest_index : highest;
    }
    if (!triangles) return true;
    if (highest >= vertices)
        return rsti_refuse(loader->error, "object %u: a triangle uses vertex %u, but there are %zu",
                           (unsigned)object->id.number, (unsigned)highest, vertices);
    rsti_draft *draft = &object->draft;
    rsti_draft_add_floats(draft, RST_POSITION, 3);
    if (!rsti_claim_geometry(loader, vertices + triangles, sizeof(rst_vec3)) ||
        !rsti_draft_allocate_vertices(loader->allocator, draft, vertices, loader->error) ||
        !rsti_draft_allocate_indices(loader->allocator, draft, 3 * triangles, loader->error))
        return false;
    if (traits)
        object->traits =
            rst_allocate(loader->allocator, triangles, sizeof *object->traits, loader->error);
    return !traits || object->traits;
}

static void gather_mesh(rsti_3mf_object *object, const rsti_3mf_stretch *stretches)
{
    size_t vertices = 0, triangles = 0;
    for (const rsti_3mf_stretch *s = stretches; s < stretches + object->stretches.count; s++) {
        void *place = s->holds_vertices ? rsti_draft_at(&object->draft, vertices, RST_POSITION)
                                        : &object->draft.indices[3 * triangles];
        memcpy(place, s->items.items, s->items.count * sizeof(rst_vec3));
        for (size_t i = 0; object->traits && !s->holds_vertices && i < s->items.count; i++)
            object->traits[triangles + i] = i < s->traits.count
                                                ? ((const rsti_3mf_traits *)s->traits.items)[i]
                                                : rsti_3mf_no_traits;
        *(s->holds_vertices ? &vertices : &triangles) += s->items.count;
    }
}

// Starting a thread takes longer than parsing a small model.
static bool read_stretches(rsti_3mf *reader)
{
    enum { SMALL = 64 << 10 };
    if (reader->zip.claimed > SMALL)
        return rsti_run_jobs(reader->loader, reader->stretches.count, read_stretch, reader);
    for (size_t i = 0; i < reader->stretches.count; i++)
        if (!read_stretch(reader, i, reader->loader->error)) return false;
    return true;
}

bool rsti_3mf_read_meshes(rsti_3mf *reader)
{
    rsti_loader *loader = reader->loader;
    rsti_3mf_object *objects = reader->objects.items;
    rsti_3mf_stretch *stretches = reader->stretches.items;
    for (size_t i = 0; i < reader->objects.count; i++)
        if (objects[i].stretches.count)
            choose_anchor(&objects[i], &stretches[objects[i].stretches.first]);
    bool ok = read_stretches(reader);
    for (size_t i = 0; i < reader->objects.count; i++) {
        if (!objects[i].stretches.count) continue;
        const rsti_3mf_stretch *own = &stretches[objects[i].stretches.first];
        ok = ok && allocate_mesh(loader, &objects[i], own);
        if (ok && objects[i].draft.index_count) gather_mesh(&objects[i], own);
        for (size_t j = 0; j < objects[i].stretches.count; j++) {
            rst_free(loader->allocator, own[j].items.items);
            rst_free(loader->allocator, own[j].traits.items);
        }
    }
    return ok;
}
