// What the projects of PrusaSlicer and its descendants, such as Bambu Studio and OrcaSlicer, keep
// outside the model: which volumes are printed, and the colours of their filaments.
#include "3mf.h"

enum { MAX_FILAMENTS = 256 };

typedef struct settings {
    uint32_t filament;
    bool is_helper;
    rsti_text name;
} settings;

static void read_setting(const rsti_xml_element *element, settings *into)
{
    const rsti_text key = rsti_xml_attribute(element, "key");
    const rsti_text value = rsti_xml_attribute(element, "value");
    if (rsti_is(key, "name")) into->name = value;
    if (rsti_is(key, "extruder") && rsti_3mf_index(value) != RSTI_3MF_ABSENT)
        into->filament = rsti_3mf_index(value);
    if (rsti_is(key, "modifier")) into->is_helper |= rsti_is(value, "1");
    if (rsti_is(key, "volume_type")) into->is_helper |= !rsti_is(value, "ModelPart");
}

// PrusaSlicer joins an object's volumes into one mesh, in order.
static bool add_volume(rsti_3mf *reader, rsti_3mf_object *object, const rsti_xml_element *element,
                       const settings *own)
{
    rsti_3mf_volume volume = {
        rsti_3mf_index_in(element, "firstid"),
        rsti_min(rsti_3mf_index_in(element, "lastid"), object->draft.index_count / 3 - 1) + 1,
        own->filament};
    object->has_volumes = true;
    const rsti_3mf_volume *earlier = reader->volumes.items;
    if (object->volumes.count && volume.first < earlier[reader->volumes.count - 1].end)
        volume.first = earlier[reader->volumes.count - 1].end;
    if (own->is_helper || volume.first >= volume.end) return true;
    rsti_3mf_volume *added = rsti_3mf_append(reader, &reader->volumes, sizeof *added);
    if (!added) return false;
    *added = volume;
    object->volumes.count++;
    return true;
}

// Bambu Studio makes each volume a component, in order. Equal meshes share one object, so an id may
// come up several times. The search is for programs that keep another order.
static void mark_component(rsti_3mf *reader, const rsti_3mf_object *object, size_t position,
                           uint32_t number, const settings *own)
{
    enum { MAX_SEARCH = 256 };
    for (size_t i = 0; i < rsti_min(object->components.count, MAX_SEARCH); i++) {
        rsti_3mf_use *use = (rsti_3mf_use *)reader->components.items + object->components.first +
                            (position + i) % object->components.count;
        if (use->object.number != number || use->role != RSTI_3MF_UNSAID) continue;
        use->role = own->is_helper ? RSTI_3MF_UNPRINTED : RSTI_3MF_PRINTED;
        use->filament = own->filament;
        return;
    }
}

static bool read_object(rsti_3mf *reader, rsti_xml *xml, const rsti_xml_element *element,
                        rsti_3mf_object *object)
{
    settings whole = {0};
    size_t position = 0;
    object->volumes = (rsti_3mf_run){reader->volumes.count, 0};
    for (rsti_xml_element child; rsti_xml_next_child(xml, element, &child);) {
        if (rsti_xml_is(child.name, "metadata")) read_setting(&child, &whole);
        if (!rsti_xml_is(child.name, "volume") && !rsti_xml_is(child.name, "part")) continue;
        const rsti_text subtype = rsti_xml_attribute(&child, "subtype");
        settings own = {.is_helper = subtype.at && !rsti_is(subtype, "normal_part") &&
                                     !rsti_is(subtype, "ModelPart")};
        for (rsti_xml_element setting; rsti_xml_next_child(xml, &child, &setting);)
            read_setting(&setting, &own);
        if (!object->draft.index_count)
            mark_component(reader, object, position++, rsti_3mf_index_in(&child, "id"), &own);
        else if (rsti_3mf_index_in(&child, "firstid") == RSTI_3MF_ABSENT)
            whole.filament = own.filament ? own.filament : whole.filament;
        else if (!add_volume(reader, object, &child, &own))
            return false;
    }
    object->filament = whole.filament;
    if (!whole.name.at) return true;
    return (object->node_name = rsti_xml_copy_value(reader->loader, whole.name)) != NULL;
}

static bool read_objects(rsti_3mf *reader, rsti_text text)
{
    rsti_xml xml = {text};
    rsti_xml_element config;
    if (rsti_xml_next_child(&xml, &(rsti_xml_element){0}, &config))
        for (rsti_xml_element element; rsti_xml_next_child(&xml, &config, &element);) {
            const rsti_3mf_id id = {0, rsti_3mf_index_in(&element, "id")};
            rsti_3mf_object *object = rsti_3mf_find(&reader->objects, sizeof *object, id);
            if (object && rsti_xml_is(element.name, "object") &&
                !read_object(reader, &xml, &element, object))
                return false;
        }
    if (xml.broken)
        rsti_warn(reader->loader,
                  "the slicer's list of objects is malformed; its modifiers may be drawn");
    return true;
}

// A list in JSON or in PrusaSlicer's settings. An empty place keeps its colour.
static bool read_colors(rsti_3mf *reader, rsti_text list)
{
    for (size_t place = 0; list.at < list.end && *list.at != ']' && place < MAX_FILAMENTS;
         list.at++) {
        place += *list.at == ';' || *list.at == ',';
        rst_color color;
        if (!rsti_3mf_color(list, &color)) continue;
        while (reader->filaments.count <= place) {
            rst_color *added = rsti_3mf_append(reader, &reader->filaments, sizeof *added);
            if (!added) return false;
            *added = RSTI_3MF_GREY;
        }
        color.a = 255;
        ((rst_color *)reader->filaments.items)[place] = color;
    }
    return true;
}

static bool read_json_colors(rsti_3mf *reader, rsti_text text)
{
    return !rsti_skip_past(&text, "\"filament_colour\"") || read_colors(reader, text);
}

// An extruder's colour, where it has one, overrides its filament's.
static bool read_ini_colors(rsti_3mf *reader, rsti_text text)
{
    static const char *const keys[] = {"; filament_colour = ", "; extruder_colour = "};
    for (size_t i = 0; i < RSTI_COUNT_OF(keys); i++) {
        rsti_text rest = text;
        if (rsti_skip_past(&rest, keys[i]) && !read_colors(reader, rsti_next_line(&rest)))
            return false;
    }
    return true;
}

typedef bool config_reader(rsti_3mf *reader, rsti_text text);

typedef struct config {
    const char *name;
    config_reader *read;
} config;

static bool read_first_present(rsti_3mf *reader, const config *configs)
{
    for (; configs->name; configs++) {
        const rsti_zip_entry *entry = rsti_zip_find(&reader->zip, configs->name);
        if (!entry) continue;
        rsti_source contents;
        rsti_text text;
        const bool ok =
            rsti_3mf_unpack_text(reader, entry, &contents, &text) && configs->read(reader, text);
        rsti_source_close(reader->loader->allocator, &contents);
        return ok;
    }
    return true;
}

bool rsti_3mf_read_slicer_project(rsti_3mf *reader)
{
    static const config objects[] = {{"metadata/model_settings.config", read_objects},
                                     {"metadata/slic3r_pe_model.config", read_objects},
                                     {"metadata/superslicer_model.config", read_objects},
                                     {"metadata/slic3r_model.config", read_objects},
                                     {0}};
    static const config colors[] = {{"metadata/project_settings.config", read_json_colors},
                                    {"metadata/slic3r_pe.config", read_ini_colors},
                                    {"metadata/superslicer.config", read_ini_colors},
                                    {"metadata/slic3r.config", read_ini_colors},
                                    {0}};
    return read_first_present(reader, objects) && read_first_present(reader, colors);
}
