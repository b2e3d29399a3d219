// The outline of a model part: its unit and extensions, its resources, and its build.
#include "3mf.h"

#include <math.h>

enum { STRETCH_SIZE = 128 << 10, MAX_RESOURCES = 1 << 20 };

typedef struct part_reader {
    rsti_3mf *reader;
    uint32_t file;
    double millimeters;
    rsti_xml xml;
} part_reader;

typedef struct extension {
    const char *word;        // In the address of its namespace.
    const char *element;     // What shows that an object uses it.
    const char *unsupported; // NULL if the picture is right, whether or not it is read.
} extension;

static const extension extensions[] = {
    {"/core/"},
    {"/material/"},
    {"/production/"},
    {"/slice/"},
    {"/trianglesets/"},
    {"/beamlattice/", "beamlattice", "a beam lattice"},
    {"/displacement/", "displacementmesh", "a displacement map"},
    {"/booleanoperations/", "booleanshape", "a Boolean shape"},
    {"/mirroring/", "mirrormesh", "a mirrored mesh"},
    {"/volumetric/", "levelset", "volumetric data"},
    {"/implicit/", NULL, "an implicit shape"},
    {"/securecontent/", NULL, "encrypted content"},
};

static bool refuse(const part_reader *p, const char *place, const char *cause)
{
    return rsti_3mf_refuse(p->reader, p->file, place, cause, p->reader->loader->error);
}

static const extension *extension_at(rsti_text address)
{
    for (; address.at != address.end; address.at++)
        for (size_t i = 0; i < RSTI_COUNT_OF(extensions); i++)
            if (rsti_starts_with(address, extensions[i].word)) return &extensions[i];
    return NULL;
}

static bool check_extension(const part_reader *p, const rsti_xml_element *model, rsti_text prefix)
{
    rsti_text address = prefix, name, value;
    for (rsti_text rest = model->attributes; rsti_xml_next_attribute(&rest, &name, &value);)
        if (rsti_starts_with(name, "xmlns:") && !rsti_compare(rsti_xml_take_name(&name), prefix))
            address = value;
    const extension *known = extension_at(address);
    if (known) return !known->unsupported || rsti_3mf_decline(p->reader, known->unsupported);
    return rst_fail(p->reader->loader->error, RST_ERROR_UNSUPPORTED,
                    "the required extension \"%.*s\" is not supported; export a plain mesh",
                    RSTI_QUOTE(address));
}

static bool check_extensions(const part_reader *p, const rsti_xml_element *model)
{
    enum { MAX_REQUIRED = 32 };
    rsti_text required = rsti_xml_attribute(model, "requiredextensions");
    for (int count = 0; required.at && rsti_skip_blanks(&required); count++) {
        if (count == MAX_REQUIRED) return refuse(p, required.at, "too many required extensions");
        if (!check_extension(p, model, rsti_next_word(&required))) return false;
    }
    return true;
}

static double millimeters_in(rsti_text unit, double otherwise)
{
    static const struct {
        const char *name;
        double millimeters;
    } units[] = {{"micron", 0.001}, {"millimeter", 1}, {"centimeter", 10},
                 {"inch", 25.4},    {"foot", 304.8},   {"meter", 1000}};
    for (size_t i = 0; i < RSTI_COUNT_OF(units); i++)
        if (rsti_is(unit, units[i].name)) return units[i].millimeters;
    return otherwise;
}

static bool read_transform(const part_reader *p, rsti_text value, rsti_3mf_transform *transform)
{
    *transform = RSTI_3MF_IDENTITY;
    if (!value.at || !rsti_skip_blanks(&value)) return true;
    for (int i = 0; i < 12; i++) {
        double *number = &transform->rows[i / 3][i % 3];
        if (!rsti_next_number(&value, number) || !isfinite(*number))
            return refuse(p, value.at, "a transform needs twelve finite numbers");
        if (i >= 9) *number *= p->millimeters;
    }
    return !rsti_skip_blanks(&value) || refuse(p, value.at, "a transform has over twelve numbers");
}

static bool read_uses(part_reader *p, const rsti_xml_element *list, const char *name,
                      rsti_array *uses)
{
    for (rsti_xml_element element; rsti_xml_next_child(&p->xml, list, &element);) {
        if (!rsti_xml_is(element.name, name)) continue;
        rsti_3mf_use *use = rsti_3mf_append(p->reader, uses, sizeof *use);
        if (!use) return false;
        use->object = (rsti_3mf_id){p->file, rsti_3mf_index_in(&element, "objectid")};
        if (use->object.number == RSTI_3MF_ABSENT)
            return refuse(p, element.name.at, "\"objectid\" is missing or no number");
        if (rsti_3mf_index_in(&element, "printable") == 0) use->role = RSTI_3MF_UNPRINTED;
        const rsti_text path = rsti_xml_attribute(&element, ":path");
        if (!read_transform(p, rsti_xml_attribute(&element, "transform"), &use->transform) ||
            (rsti_length(path) && !rsti_3mf_refer_to_file(p->reader, path, &use->object.file)))
            return false;
    }
    return true;
}

static void note_unsupported(const rsti_xml_element *element, rsti_3mf_object *object)
{
    for (size_t i = 0; i < RSTI_COUNT_OF(extensions); i++)
        if (extensions[i].element && rsti_xml_is(element->name, extensions[i].element))
            object->unsupported = extensions[i].unsupported;
}

static bool read_mesh(part_reader *p, const rsti_xml_element *mesh, rsti_3mf_object *object)
{
    for (rsti_xml_element list; rsti_xml_next_child(&p->xml, mesh, &list);) {
        const bool holds_vertices = rsti_xml_is(list.name, "vertices");
        note_unsupported(&list, object);
        if (!holds_vertices && !rsti_xml_is(list.name, "triangles")) continue;
        for (rsti_text text; rsti_xml_next_stretch(&p->xml, &list, STRETCH_SIZE, &text);) {
            rsti_3mf_stretch *stretch =
                rsti_3mf_append(p->reader, &p->reader->stretches, sizeof *stretch);
            if (!stretch) return false;
            *stretch = (rsti_3mf_stretch){text, holds_vertices, p->reader->objects.count - 1};
        }
    }
    return true;
}

// Cura marks its modifiers and support blockers by settings of the object.
static void read_cura_setting(const part_reader *p, const rsti_xml_element *setting,
                              rsti_3mf_object *object)
{
    rsti_text name = rsti_xml_attribute(setting, "name"), value = p->xml.rest;
    if (!name.at || p->xml.depth < setting->depth) return;
    name = rsti_xml_take_name(&name);
    rsti_skip_blanks(&value);
    if (rsti_is(name, "anti_overhang_mesh") || rsti_is(name, "cutting_mesh") ||
        rsti_is(name, "infill_mesh"))
        object->is_helper |= rsti_starts_with(value, "true");
}

static bool read_object(part_reader *p, const rsti_xml_element *element, rsti_3mf_id id)
{
    rsti_3mf *reader = p->reader;
    rsti_3mf_object *object = rsti_3mf_append(reader, &reader->objects, sizeof *object);
    if (!object) return false;
    *object = (rsti_3mf_object){.id = id,
                                .name = rsti_xml_attribute(element, "name"),
                                .group = rsti_3mf_index_in(element, "pid"),
                                .index = rsti_3mf_index_in(element, "pindex"),
                                .is_helper = rsti_is(rsti_xml_attribute(element, "type"), "other"),
                                .stretches.first = reader->stretches.count,
                                .components.first = reader->components.count};
    bool ok = true;
    for (rsti_xml_element child; ok && rsti_xml_next_child(&p->xml, element, &child);) {
        note_unsupported(&child, object);
        if (rsti_xml_is(child.name, "mesh") || rsti_xml_is(child.name, "displacementmesh"))
            ok = read_mesh(p, &child, object);
        else if (rsti_xml_is(child.name, "components"))
            ok = read_uses(p, &child, "component", &reader->components);
        else if (rsti_xml_is(child.name, "metadatagroup"))
            for (rsti_xml_element setting; rsti_xml_next_child(&p->xml, &child, &setting);)
                read_cura_setting(p, &setting, object);
    }
    object->stretches.count = reader->stretches.count - object->stretches.first;
    object->components.count = reader->components.count - object->components.first;
    return ok;
}

static bool read_resource(part_reader *p, const rsti_xml_element *element)
{
    static const char *const names[RSTI_3MF_KIND_COUNT] = {
        [RSTI_3MF_BASE_MATERIALS] = "basematerials",
        [RSTI_3MF_COMPOSITES] = "compositematerials",
        [RSTI_3MF_COLORS] = "colorgroup",
        [RSTI_3MF_COORDINATES] = "texture2dgroup",
        [RSTI_3MF_LAYERS] = "multiproperties",
        [RSTI_3MF_TEXTURE] = "texture2d",
        [RSTI_3MF_METALLIC] = "pbmetallicdisplayproperties",
        [RSTI_3MF_SPECULAR] = "pbspeculardisplayproperties",
        [RSTI_3MF_TRANSLUCENT] = "translucentdisplayproperties"};
    const rsti_3mf_id id = {p->file, rsti_3mf_index_in(element, "id")};
    if (id.number == RSTI_3MF_ABSENT) return true;
    if (p->reader->objects.count + p->reader->resources.count == MAX_RESOURCES)
        return rst_fail(p->reader->loader->error, RST_ERROR_LIMIT,
                        "too large: more than the limit of %d objects and other resources",
                        MAX_RESOURCES);
    if (rsti_xml_is(element->name, "object")) return read_object(p, element, id);
    for (rsti_3mf_kind kind = 0; kind < RSTI_3MF_KIND_COUNT; kind++) {
        if (!rsti_xml_is(element->name, names[kind])) continue;
        rsti_3mf_resource *resource =
            rsti_3mf_append(p->reader, &p->reader->resources, sizeof *resource);
        if (!resource) return false;
        *resource = (rsti_3mf_resource){id, kind, p->xml, *element,
                                        .file = rsti_source_in_memory((rst_bytes){0})};
    }
    rsti_text skipped;
    rsti_xml_next_stretch(&p->xml, element, SIZE_MAX, &skipped);
    return true;
}

bool rsti_3mf_read_model_part(rsti_3mf *reader, uint32_t file)
{
    rsti_3mf_file *files = reader->files.items;
    part_reader p = {reader, file, .xml.rest = files[file].text};
    rsti_xml_element model;
    if (!rsti_xml_next_child(&p.xml, &(rsti_xml_element){0}, &model) ||
        !rsti_xml_is(model.name, "model"))
        return refuse(&p, p.xml.rest.at, "expected the element \"model\"");
    p.millimeters = files[file].millimeters =
        millimeters_in(rsti_xml_attribute(&model, "unit"), file ? files[0].millimeters : 1);
    bool ok = check_extensions(&p, &model);
    for (rsti_xml_element list; ok && rsti_xml_next_child(&p.xml, &model, &list);) {
        if (rsti_xml_is(list.name, "resources"))
            for (rsti_xml_element element; ok && rsti_xml_next_child(&p.xml, &list, &element);)
                ok = read_resource(&p, &element);
        else if (rsti_xml_is(list.name, "build") && file == 0)
            ok = read_uses(&p, &list, "item", &reader->items);
    }
    return ok && (!p.xml.broken || refuse(&p, p.xml.broken, "the XML is malformed or cut short"));
}
