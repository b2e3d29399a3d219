#include "draco.h"

#include <draco/compression/decode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include <exception>
#include <map>
#include <memory>
#include <vector>

struct rsti_draco {
    struct attribute {
        std::vector<uint8_t> bytes;
        rsti_draco_array array;
    };
    std::map<uint32_t, attribute> attributes;
    std::vector<uint32_t> indices;
};

namespace
{

uint32_t component_type(draco::DataType type)
{
    switch (type) {
    case draco::DT_INT8: return 5120;
    case draco::DT_UINT8: return 5121;
    case draco::DT_INT16: return 5122;
    case draco::DT_UINT16: return 5123;
    case draco::DT_UINT32: return 5125;
    case draco::DT_FLOAT32: return 5126;
    default: return 0;
    }
}

// Draco stores each distinct value once; glTF wants one for each vertex.
bool spread(const draco::PointAttribute &source, uint32_t count, rsti_draco &result)
{
    const uint32_t type = component_type(source.data_type());
    if (!type) return true;
    const auto stride = static_cast<size_t>(source.byte_stride());
    if (!source.buffer() || source.buffer()->data_size() < source.size() * stride ||
        (!source.is_mapping_identity() && source.indices_map_size() < count))
        return false;
    rsti_draco::attribute &target = result.attributes[source.unique_id()];
    target.bytes.resize(count * stride);
    for (uint32_t i = 0; i < count; i++) {
        const draco::AttributeValueIndex value = source.mapped_index(draco::PointIndex(i));
        if (value.value() >= source.size()) return false;
        source.GetValue(value, &target.bytes[i * stride]);
    }
    target.array = {target.bytes.data(), count, stride,
                    static_cast<uint32_t>(source.num_components()), type};
    return true;
}

// Draco allocates by the counts that follow the header, so they are checked first.
bool counts_fit(draco::DecoderBuffer buffer, size_t most)
{
    draco::DracoHeader header{};
    draco::GeometryMetadata metadata;
    if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
        ((header.flags & METADATA_FLAG_MASK) &&
         !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)))
        return false;
    uint32_t first = 0, second = 0;
    if (header.encoder_type != draco::TRIANGULAR_MESH)
        return buffer.Decode(&first) && first <= most;
    // glTF asks for version 2.2, before which the counts lay elsewhere.
    uint8_t traversal = 0;
    return header.version_major == 2 && header.version_minor >= 2 &&
           (header.encoder_method != draco::MESH_EDGEBREAKER_ENCODING ||
            buffer.Decode(&traversal)) &&
           draco::DecodeVarint(&first, &buffer) && draco::DecodeVarint(&second, &buffer) &&
           first <= most && second <= most;
}

bool decode(rst_bytes packed, size_t most, rsti_draco &result, rst_error *error)
{
    draco::DecoderBuffer buffer;
    buffer.Init(static_cast<const char *>(packed.data), packed.size);
    if (!counts_fit(buffer, most))
        return rst_fail(error, RST_ERROR_FORMAT,
                        "the Draco data has a damaged header, or more in it than the accessors");
    const auto type = draco::Decoder::GetEncodedGeometryType(&buffer);
    const bool has_faces = type.ok() && type.value() == draco::TRIANGULAR_MESH;
    draco::Decoder decoder;
    draco::Mesh mesh;
    const draco::Status status =
        has_faces
            ? decoder.DecodeBufferToGeometry(&buffer, &mesh)
            : decoder.DecodeBufferToGeometry(&buffer, static_cast<draco::PointCloud *>(&mesh));
    if (!status.ok())
        return rst_fail(error, RST_ERROR_FORMAT, "the Draco data is damaged: %s",
                        status.error_msg());
    for (int32_t i = 0; i < mesh.num_attributes(); i++)
        if (!spread(*mesh.attribute(i), mesh.num_points(), result))
            return rst_fail(error, RST_ERROR_FORMAT, "the Draco data has a damaged attribute");
    result.indices.reserve(size_t{3} * mesh.num_faces());
    for (uint32_t i = 0; i < mesh.num_faces(); i++)
        for (const draco::PointIndex &corner : mesh.face(draco::FaceIndex(i)))
            result.indices.push_back(corner.value());
    return true;
}

} // namespace

rsti_draco *rsti_draco_decode(rst_bytes packed, size_t most, rst_error *error)
{
    try {
        auto result = std::make_unique<rsti_draco>();
        return decode(packed, most, *result, error) ? result.release() : nullptr;
    } catch (const std::exception &) {
        rst_fail(error, RST_ERROR_MEMORY, "the Draco data is damaged, or too large for memory");
        return nullptr;
    }
}

void rsti_draco_free(rsti_draco *draco)
{
    delete draco;
}

rsti_draco_array rsti_draco_attribute(const rsti_draco *draco, uint32_t id)
{
    const auto found = draco->attributes.find(id);
    return found == draco->attributes.end() ? rsti_draco_array{} : found->second.array;
}

rsti_draco_array rsti_draco_indices(const rsti_draco *draco)
{
    return {reinterpret_cast<const uint8_t *>(draco->indices.data()), draco->indices.size(),
            sizeof(uint32_t), 1, component_type(draco::DT_UINT32)};
}
