// The objects of an FBX file, their properties, and the links between them.
#ifndef CLI_IMPORT_FBX_OBJECTS_H
#define CLI_IMPORT_FBX_OBJECTS_H

#include "records.h"

#include <assimp/types.h>

#include <map>

using fbx_vector = aiVector3t<double>;

struct fbx_object {
    /// It goes from a part, such as a child, a geometry or a curve, to its owner.
    struct link {
        const fbx_object *part;
        std::string_view kind;     ///< "OO", or "OP" for a link to one of the owner's properties.
        std::string_view property; ///< For "OP".
    };

    const fbx_record *record;
    std::string name; ///< Without its class.
    std::vector<link> links;
    const fbx_object *owner; ///< The first, or NULL. A node's is its parent node.

    bool is(std::string_view kind) const
    {
        return record->name == kind;
    }

    std::vector<const fbx_object *> parts(std::string_view kind) const;

    /// What is linked to a property, or NULL.
    const fbx_object *part_at(std::string_view property) const;
};

/// By id. Under 0 is the root node, whose record is the file's top one.
using fbx_objects = std::map<int64_t, fbx_object>;

fbx_objects link_fbx_objects(const fbx_record &top);

/// Where the class stands in an object's stored name, as in "Model::arm". Empty if nowhere.
std::string_view fbx_class_in_name(const fbx_record &object);

double fbx_property(const fbx_record &object, std::string_view name, double usual);
fbx_vector fbx_property(const fbx_record &object, std::string_view name, const fbx_vector &usual);

#endif
