#include "glb.h"
#include "messages.h"

#include <rastrum/base.h>

#include <cmath>
#include <cstdio>

namespace
{

void pad(std::string &bytes, char filler)
{
    bytes.append((4 - bytes.size() % 4) % 4, filler);
}

std::string word(size_t value)
{
    if (value > UINT32_MAX)
        throw import_failure(RST_ERROR_LIMIT, "too large: it converts to more than 4 GiB");
    std::string bytes;
    for (int shift = 0; shift < 32; shift += 8)
        bytes += static_cast<char>(value >> shift);
    return bytes;
}

} // namespace

json::json(const std::string &string) : written("\"")
{
    for (const char character : string) {
        char escape[8];
        if (static_cast<unsigned char>(character) < ' ' || character == '"' || character == '\\') {
            snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned char>(character));
            written += escape;
        } else {
            written += character;
        }
    }
    written += '"';
}

json::json(const char *string) : json(std::string(string))
{
}

json::json(double number)
{
    if (!std::isfinite(number))
        throw import_failure(RST_ERROR_FORMAT, "a transform or a material's number is not finite");
    char digits[32];
    snprintf(digits, sizeof digits, "%.9g", number);
    written = digits;
}

json::json(bool flag) : written(flag ? "true" : "false")
{
}

json::json(const json_array &elements) : written("[")
{
    for (const json &element : elements)
        written.append(written.size() > 1 ? "," : "").append(element.written);
    written += ']';
}

json::json(const json_object &members) : written("{")
{
    for (const auto &[name, value] : members)
        written.append(written.size() > 1 ? ",\"" : "\"")
            .append(name + "\":")
            .append(value.written);
    written += '}';
}

size_t glb_builder::add(const std::string &table, const json &entry)
{
    tables[table].push_back(entry);
    return tables[table].size() - 1;
}

size_t glb_builder::add_view(const void *data, size_t size, size_t stride)
{
    json_object view = {{"buffer", 0}, {"byteOffset", buffer.size()}, {"byteLength", size}};
    if (stride) view["byteStride"] = stride;
    buffer.append(static_cast<const char *>(data), size);
    pad(buffer, '\0');
    return add("bufferViews", view);
}

json_object glb_builder::accessor(size_t view, component type, size_t width, size_t count)
{
    const std::string shape = width == 1    ? "SCALAR"
                              : width == 16 ? "MAT4"
                                            : "VEC" + std::to_string(width);
    return {{"bufferView", view},
            {"componentType", static_cast<int>(type)},
            {"type", shape},
            {"count", count}};
}

std::string glb_builder::finish()
{
    add("buffers", json_object{{"byteLength", buffer.size()}});
    json_object top(tables.begin(), tables.end());
    top["asset"] = json_object{{"version", "2.0"}, {"generator", "rastrum-import " RST_VERSION}};
    top["scene"] = 0;
    std::string text = json(top).text();
    pad(text, ' ');
    const std::string chunks =
        word(text.size()) + "JSON" + text + word(buffer.size()) + std::string("BIN\0", 4);
    return "glTF" + word(2) + word(12 + chunks.size() + buffer.size()) + chunks;
}
