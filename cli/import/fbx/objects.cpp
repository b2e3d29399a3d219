#include "objects.h"

namespace
{

using std::string_view;

// A property's name and three strings for its type come before its values.
constexpr size_t first_value = 4;

const fbx_record *find_property(const fbx_record &object, string_view name, size_t value_count)
{
    for (const fbx_record &entry : object.child("Properties70").children)
        if (entry.value(0).bytes == name && entry.values.size() >= first_value + value_count)
            return &entry;
    return nullptr;
}

std::string name_of(const fbx_record &object)
{
    const string_view stored = object.value(1).bytes, kind = fbx_class_in_name(object);
    return std::string(kind.data() == stored.data()
                           ? stored.substr(kind.size())
                           : stored.substr(0, stored.size() - kind.size()));
}

} // namespace

std::vector<const fbx_object *> fbx_object::parts(string_view kind) const
{
    std::vector<const fbx_object *> found;
    for (const link &entry : links)
        if (entry.kind == "OO" && entry.part->is(kind)) found.push_back(entry.part);
    return found;
}

const fbx_object *fbx_object::part_at(string_view property) const
{
    for (const link &entry : links)
        if (entry.property == property) return entry.part;
    return nullptr;
}

fbx_objects link_fbx_objects(const fbx_record &top)
{
    fbx_objects objects = {{0, {&top}}};
    for (const fbx_record &record : top.child("Objects").children)
        objects.insert({record.value(0).id(), {&record, name_of(record)}});
    for (const fbx_record &link : top.child("Connections").children) {
        const auto from = objects.find(link.value(1).id()), to = objects.find(link.value(2).id());
        if (from == objects.end() || to == objects.end()) continue;
        fbx_object &part = from->second, &owner = to->second;
        const string_view kind = link.value(0).bytes;
        owner.links.push_back({&part, kind, link.value(3).bytes});
        // A node is also a part of the skins that it moves, and of its display layer.
        if (kind == "OO" && !part.owner && (!part.is("Model") || owner.is("Model") || !to->first))
            part.owner = &owner;
    }
    return objects;
}

// A binary file puts the class last, after the bytes 0 and 1.
string_view fbx_class_in_name(const fbx_record &object)
{
    const fbx_value stored = object.value(1);
    const size_t at = stored.bytes.find(stored.type ? string_view("\0\1", 2) : "::");
    if (at == string_view::npos) return {};
    return stored.type ? stored.bytes.substr(at) : stored.bytes.substr(0, at + 2);
}

double fbx_property(const fbx_record &object, string_view name, double usual)
{
    const fbx_record *entry = find_property(object, name, 1);
    return entry ? entry->value(first_value).number() : usual;
}

fbx_vector fbx_property(const fbx_record &object, string_view name, const fbx_vector &usual)
{
    const fbx_record *entry = find_property(object, name, 3);
    if (!entry) return usual;
    return {entry->value(first_value).number(), entry->value(first_value + 1).number(),
            entry->value(first_value + 2).number()};
}
