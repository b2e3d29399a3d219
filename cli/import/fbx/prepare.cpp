// What is read from an FBX file, and changed in it, before assimp sees it.
#include "cli/import/messages.h"
#include "clips.h"
#include "fbx.h"
#include "lens.h"
#include "pose.h"

#include <cstdio>
#include <set>

namespace
{

using std::string_view;

// The length stays, since a binary file holds offsets.
void overwrite(std::string &file, string_view place, string_view text)
{
    text.copy(file.data() + (place.data() - file.data()), place.size());
}

// assimp passes over links of this kind.
void cut(std::string &file, const fbx_object::link &link)
{
    overwrite(file, link.kind, "PP");
}

// A node's name is stored with its class, which assimp drops. That leaves room for a number.
void name_nodes_apart(std::string &file, fbx_objects &objects)
{
    std::set<std::string> taken = {"", "RootNode"};
    unsigned renamed = 0;
    for (auto &[id, object] : objects) {
        if (!object.is("Model") || taken.insert(object.name).second) continue;
        char number[16];
        snprintf(number, sizeof number, "#%06x", ++renamed);
        const string_view room = fbx_class_in_name(*object.record);
        if (!room.empty()) overwrite(file, room, number);
        object.name = object.record->value(1).bytes;
    }
}

bool is_off(const fbx_object &object, string_view property)
{
    return fbx_property(*object.record, property, 1) == 0;
}

// Blender hides an object alone: a character stays in view when its armature does not.
std::set<const fbx_object *> hidden_nodes(const fbx_objects &objects, bool from_blender)
{
    std::set<const fbx_object *> hidden;
    for (const auto &[id, object] : objects)
        if (object.is("CollectionExclusive") && is_off(object, "Show"))
            for (const fbx_object *member : object.parts("Model"))
                hidden.insert(member);

    std::set<const fbx_object *> seen;
    std::vector<std::pair<const fbx_object *, bool>> waiting = {{&objects.at(0), false}};
    while (!waiting.empty()) {
        const auto [node, inherits] = waiting.back();
        waiting.pop_back();
        if (!seen.insert(node).second) continue;
        const bool invisible = inherits || is_off(*node, "Visibility");
        if (invisible || is_off(*node, "Show")) hidden.insert(node);
        // The children of such a group are one object in ever less detail.
        const bool shows_one_child = node->record->value(2).bytes == "LodGroup";
        const std::vector<const fbx_object *> children = node->parts("Model");
        for (const fbx_object *child : children)
            waiting.emplace_back(child, (shows_one_child && child != children[0]) ||
                                            (invisible && (inherits || !from_blender) &&
                                             !is_off(*child, "Visibility Inheritance")));
    }
    return hidden;
}

// A deformer is a skin, with a cluster for each bone, or a set of blend shapes.
void read_deformer(const fbx_object &deformer, fbx_node &node, bool &is_morphed)
{
    for (const fbx_object *part : deformer.parts("Deformer")) {
        is_morphed |= fbx_property(*part->record, "DeformPercent",
                                   part->record->child("DeformPercent").value(0).number()) != 0;
        const std::vector<double> columns = part->record->child("Transform").value(0).numbers();
        if (columns.size() != 16) continue;
        for (const fbx_object *bone : part->parts("Model")) {
            aiMatrix4x4 &matrix = node.bind_matrices[bone->name];
            for (unsigned i = 0; i < 16; i++)
                matrix[i % 4][i / 4] = static_cast<float>(columns[i]);
        }
    }
}

fbx_node read_node(const fbx_object &object, double zoom_unit)
{
    fbx_node node = {fbx_rest_pose(object).matrix(), fbx_geometric_pose(object).matrix()};
    bool is_morphed = false;
    for (const fbx_object *geometry : object.parts("Geometry"))
        for (const fbx_object *deformer : geometry->parts("Deformer"))
            read_deformer(*deformer, node, is_morphed);
    if (is_morphed)
        tell(REPORT_NOTICE,
             ("\"" + object.name + "\" is drawn without its blend shapes; export glTF to keep them")
                 .c_str(),
             RST_NOTICE_LOSS);
    for (const fbx_object *attribute : object.parts("NodeAttribute"))
        if (attribute->record->value(2).bytes == "Camera")
            node.lens = read_fbx_lens(*attribute->record, zoom_unit);
    if (const fbx_object *target = object.part_at("LookAtProperty")) node.target = target->name;
    return node;
}

} // namespace

fbx_facts prepare_fbx(std::string &file)
{
    const fbx_record top = read_fbx_records(file);
    const bool from_blender =
        top.child("FBXHeaderExtension").child("Creator").value(0).bytes.substr(0, 7) == "Blender";
    // Blender gives an orthographic view's width in metres; the unit is in centimetres.
    const double zoom_unit =
        from_blender ? 100 / fbx_property(top.child("GlobalSettings"), "UnitScaleFactor", 1) : 30;
    fbx_objects objects = link_fbx_objects(top);
    name_nodes_apart(file, objects);

    fbx_facts facts;
    for (const fbx_object *node : hidden_nodes(objects, from_blender)) {
        for (const fbx_object::link &link : node->links) {
            if (!link.part->is("Geometry")) continue;
            cut(file, link);
            facts.hides_geometry = true;
        }
    }
    facts.clips = read_fbx_clips(objects);
    for (const auto &[id, object] : objects) {
        if (object.is("Model")) facts.nodes.emplace(object.name, read_node(object, zoom_unit));
        if (object.is("AnimationStack"))
            for (const fbx_object::link &link : object.links)
                cut(file, link);
        for (const fbx_record &entry : object.record->children)
            if (entry.name == "RelativeFilename" || entry.name == "FileName" ||
                entry.name == "Filename")
                facts.named_files.emplace_back(entry.value(0).bytes);
    }
    return facts;
}
