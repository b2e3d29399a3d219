#include "meshes.h"
#include "messages.h"
#include "nodes.h"
#include "polygons.h"

#include <rastrum/color.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <iterator>

namespace
{

// The four heaviest bones of a vertex.
struct influences {
    std::array<uint16_t, 4> joints;
    std::array<float, 4> weights;
};

std::vector<influences> influences_of(const aiMesh &mesh)
{
    if (mesh.mNumBones > UINT16_MAX)
        throw import_failure(RST_ERROR_LIMIT, "too large: a mesh has more than 65,535 bones");
    std::vector<influences> all(mesh.mNumVertices);
    for (unsigned joint = 0; joint < mesh.mNumBones; joint++) {
        const aiBone &bone = *mesh.mBones[joint];
        for (const aiVertexWeight &held : items(bone.mWeights, bone.mNumWeights)) {
            if (held.mVertexId >= all.size() || !std::isfinite(held.mWeight)) continue;
            influences &vertex = all[held.mVertexId];
            float *lightest = std::min_element(vertex.weights.data(), vertex.weights.data() + 4);
            if (held.mWeight <= *lightest) continue;
            *lightest = held.mWeight;
            vertex.joints[static_cast<size_t>(lightest - vertex.weights.data())] =
                static_cast<uint16_t>(joint);
        }
    }
    for (influences &vertex : all) {
        const auto [a, b, c, d] = vertex.weights;
        const float sum = a + b + c + d;
        for (float &weight : vertex.weights)
            weight /= sum;
        if (sum == 0) vertex = {{static_cast<uint16_t>(mesh.mNumBones)}, {1}};
    }
    return all;
}

// Every vertex of a mesh as a record of its attributes, the position first.
class vertex_table
{
  public:
    struct attribute {
        std::string name;
        component type;
        size_t width, offset;
    };
    std::vector<attribute> attributes;
    size_t stride = 0;

    vertex_table(const aiMesh &mesh, bool with_colors);

    std::string_view record(unsigned vertex) const
    {
        return std::string_view(records).substr(vertex * stride, stride);
    }

  private:
    template <typename number, size_t width>
    void put(const char *name, int set, const std::array<number, width> &values)
    {
        // The first vertex lays the record out.
        if (!stride)
            attributes.push_back({name + (set < 0 ? "" : "_" + std::to_string(set)),
                                  std::is_same_v<number, float> ? component::f32 : component::u16,
                                  width, records.size()});
        records.append(reinterpret_cast<const char *>(values.data()), sizeof values);
    }

    std::string records;
};

float finite_or_zero(float value)
{
    return std::isfinite(value) ? value : 0;
}

// assimp gives lines and points NaN for a normal, and some files give all their faces zero.
std::array<float, 3> unit_normal(aiVector3D normal)
{
    normal /= normal.Length();
    return {finite_or_zero(normal.x), finite_or_zero(normal.y), finite_or_zero(normal.z)};
}

vertex_table::vertex_table(const aiMesh &mesh, bool with_colors)
{
    const items normals(mesh.mNormals, mesh.mNumVertices);
    const bool with_normals = std::any_of(normals.begin(), normals.end(),
                                          [](const aiVector3D &n) { return n.SquareLength() > 0; });
    const auto bones = mesh.HasBones() ? influences_of(mesh) : std::vector<influences>();
    for (unsigned i = 0; i < mesh.mNumVertices; i++) {
        const aiVector3D &position = mesh.mVertices[i];
        put("POSITION", -1, std::array{position.x, position.y, position.z});
        if (with_normals) put("NORMAL", -1, unit_normal(mesh.mNormals[i]));
        // glTF's images start at the top, and assimp's at the bottom.
        for (unsigned set = 0; mesh.HasTextureCoords(set); set++) {
            const aiVector3D &uv = mesh.mTextureCoords[set][i];
            put("TEXCOORD", static_cast<int>(set),
                std::array{finite_or_zero(uv.x), 1 - finite_or_zero(uv.y)});
        }
        if (with_colors) {
            const aiColor4D &color = mesh.mColors[0][i];
            const auto unit = [](float value) {
                return std::clamp(finite_or_zero(value), 0.0f, 1.0f);
            };
            put("COLOR", 0,
                std::array{rst_srgb_to_linear(unit(color.r)), rst_srgb_to_linear(unit(color.g)),
                           rst_srgb_to_linear(unit(color.b)), unit(color.a)});
        }
        if (mesh.HasBones()) {
            put("JOINTS", 0, bones[i].joints);
            put("WEIGHTS", 0, bones[i].weights);
        }
        if (!stride) {
            stride = records.size();
            records.reserve(stride * mesh.mNumVertices);
        }
    }
}

// Most readers give each corner a vertex of its own. Returns the distinct records that `corners`
// use, and renumbers those to match.
std::string weld(const vertex_table &table, std::vector<uint32_t> &corners)
{
    constexpr uint32_t empty = UINT32_MAX;
    std::vector<uint32_t> slots(2 * corners.size(), empty);
    std::string welded;
    for (uint32_t &corner : corners) {
        const std::string_view record = table.record(corner);
        size_t slot = std::hash<std::string_view>()(record) % slots.size();
        while (slots[slot] != empty &&
               welded.compare(slots[slot] * table.stride, table.stride, record) != 0)
            slot = (slot + 1) % slots.size();
        if (slots[slot] == empty) {
            slots[slot] = static_cast<uint32_t>(welded.size() / table.stride);
            welded += record;
        }
        corner = slots[slot];
    }
    return welded;
}

void add_bounds(const std::string &records, size_t stride, json_object &accessor)
{
    std::array<float, 3> low = {HUGE_VALF, HUGE_VALF, HUGE_VALF};
    std::array<float, 3> high = {-HUGE_VALF, -HUGE_VALF, -HUGE_VALF};
    for (size_t offset = 0; offset < records.size(); offset += stride) {
        std::array<float, 3> position;
        std::memcpy(position.data(), &records[offset], sizeof position);
        for (size_t axis = 0; axis < 3; axis++) {
            if (!std::isfinite(position[axis]))
                throw import_failure(RST_ERROR_FORMAT, "a vertex's position is not finite");
            low[axis] = std::min(low[axis], position[axis]);
            high[axis] = std::max(high[axis], position[axis]);
        }
    }
    accessor["min"] = json_array(low.begin(), low.end());
    accessor["max"] = json_array(high.begin(), high.end());
}

json_object write_primitive(const vertex_table &table, std::vector<uint32_t> &corners,
                            glb_builder &glb)
{
    const std::string records = weld(table, corners);
    const size_t view = glb.add_view(records.data(), records.size(), table.stride);
    json_object attributes;
    for (const vertex_table::attribute &attribute : table.attributes) {
        json_object accessor = glb_builder::accessor(view, attribute.type, attribute.width,
                                                     records.size() / table.stride);
        accessor["byteOffset"] = attribute.offset;
        if (attribute.offset == 0) add_bounds(records, table.stride, accessor);
        attributes[attribute.name] = glb.add("accessors", accessor);
    }
    return {{"attributes", attributes},
            {"indices", glb.add("accessors", glb.add_array(corners, component::u32, 1))}};
}

} // namespace

std::optional<size_t> write_mesh(const aiMesh &mesh, const std::vector<bool> &twinned,
                                 material_writer &materials, glb_builder &glb)
{
    enum { POINTS, LINES, TRIANGLES, TWINS, KIND_COUNT };
    static const int gltf_modes[KIND_COUNT] = {0, 1, 4, 4};
    std::vector<uint32_t> corners[KIND_COUNT];
    polygon_cutter cutter(mesh);
    for (unsigned i = 0; i < mesh.mNumFaces; i++) {
        const aiFace &face = mesh.mFaces[i];
        if (face.mNumIndices >= 3)
            cutter.append(face, corners[twinned[i] ? TWINS : TRIANGLES]);
        else
            std::copy_n(face.mIndices, face.mNumIndices,
                        std::back_inserter(corners[face.mNumIndices == 2 ? LINES : POINTS]));
    }

    const vertex_table table(mesh, materials.uses_vertex_colors(mesh));
    json_array primitives;
    for (int kind = POINTS; kind < KIND_COUNT; kind++) {
        if (corners[kind].empty()) continue;
        json_object primitive = write_primitive(table, corners[kind], glb);
        primitive["mode"] = gltf_modes[kind];
        if (const auto material = materials.material_for(mesh, kind != TWINS))
            primitive["material"] = *material;
        primitives.emplace_back(primitive);
    }
    if (primitives.empty()) return std::nullopt;
    return glb.add("meshes", json_object{{"name", mesh.mName.C_Str()}, {"primitives", primitives}});
}
