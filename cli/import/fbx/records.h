// The tree of records in a binary or text FBX file, for the facts that assimp drops or alters.
#ifndef CLI_IMPORT_FBX_RECORDS_H
#define CLI_IMPORT_FBX_RECORDS_H

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

struct fbx_value {
    char type;              ///< The binary format's letter, or 0 for any value of a text file.
    std::string_view bytes; ///< Within the file. A string comes without its length or quotes.

    int64_t id() const;
    double number() const;
    /// The elements of an array. Empty for a damaged one, or a binary file's other values.
    std::vector<double> numbers() const;
};

struct fbx_record {
    std::string_view name;
    std::vector<fbx_value> values;
    std::vector<fbx_record> children;

    /// These give an empty one where there is none.
    fbx_value value(size_t index) const;
    const fbx_record &child(std::string_view wanted) const;
};

/// A record that holds those of the top level. It stops at damage, which is left to assimp to
/// describe. Arrays are not decoded, so this costs little beside assimp's own reading.
fbx_record read_fbx_records(std::string_view file);

#endif
