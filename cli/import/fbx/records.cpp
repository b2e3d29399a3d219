#include "records.h"

#include <libdeflate.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>
#include <memory>

namespace
{

using std::string_view;

constexpr int deepest = 32;
constexpr size_t array_header = 12; // The count, whether it is deflated, and the stored size.

// Takes up to `size` bytes from the front.
string_view take(string_view &bytes, uint64_t size)
{
    const string_view front = bytes.substr(0, std::min<uint64_t>(size, bytes.size()));
    bytes.remove_prefix(front.size());
    return front;
}

uint64_t little_endian(string_view bytes)
{
    uint64_t value = 0;
    for (size_t i = bytes.size(); i--;)
        value = value << 8 | static_cast<uint8_t>(bytes[i]);
    return value;
}

template <typename real, typename word> real real_from(string_view bytes)
{
    const auto bits = static_cast<word>(little_endian(bytes));
    real value;
    std::memcpy(&value, &bits, sizeof value);
    return value;
}

fbx_value take_binary_value(string_view &bytes)
{
    const char type = take(bytes, 1).front();
    switch (type) {
    case 'C': return {type, take(bytes, 1)};
    case 'Y': return {type, take(bytes, 2)};
    case 'I':
    case 'F': return {type, take(bytes, 4)};
    case 'L':
    case 'D': return {type, take(bytes, 8)};
    case 'S':
    case 'R': return {type, take(bytes, little_endian(take(bytes, 4)))};
    default:
        string_view header = bytes;
        take(header, array_header - 4);
        return {type, take(bytes, array_header + little_endian(take(header, 4)))};
    }
}

// A record starts with the offset of its end, the count of its values and their size, each of
// `word` bytes. A record of zeros ends a list.
void read_binary(string_view list, const char *file, size_t word, int depth, fbx_record &parent)
{
    while (depth < deepest && list.size() > 3 * word) {
        const uint64_t end = little_endian(take(list, word));
        const auto offset = static_cast<uint64_t>(list.data() - file);
        if (end <= offset) return;
        string_view body = take(list, end - offset);
        take(body, word);
        const uint64_t values_size = little_endian(take(body, word));
        fbx_record &record = parent.children.emplace_back();
        record.name = take(body, little_endian(take(body, 1)));
        for (string_view values = take(body, values_size); !values.empty();)
            record.values.push_back(take_binary_value(values));
        read_binary(body, file, word, depth + 1, record);
    }
}

// Reads up to the brace that closes `parent`. A record is "Name: value, value { records }".
void read_text(string_view &text, int depth, fbx_record &parent)
{
    const auto add = [&](string_view bytes) {
        if (!parent.children.empty()) parent.children.back().values.push_back({0, bytes});
    };
    while (take(text, text.find_first_not_of(" \t\r\n,:")), !text.empty()) {
        const char first = text.front();
        if (first == ';') {
            take(text, text.find_first_of("\r\n"));
        } else if (first == '*') { // An array: "*3 { a: 1,2,3 }".
            string_view array = take(text, text.find('}'));
            take(text, 1);
            take(array, array.find(':') + 1);
            add(array);
        } else if (first == '"' || first == '{' || first == '}') {
            take(text, 1);
            if (first == '"') {
                add(take(text, text.find('"')));
                take(text, 1);
            } else if (first == '}' || depth == deepest || parent.children.empty()) {
                return;
            } else {
                read_text(text, depth + 1, parent.children.back());
            }
        } else {
            const string_view word = take(text, text.find_first_of(" \t\r\n,:;{}\""));
            take(text, text.find_first_not_of(" \t"));
            if (text.substr(0, 1) == ":")
                parent.children.emplace_back().name = word;
            else
                add(word);
        }
    }
}

// Empty unless the result has this size.
std::string inflated(string_view packed, size_t size)
{
    constexpr size_t best_ratio = 1032;
    if (size / best_ratio > packed.size()) return "";
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    std::string bytes(size, '\0');
    const bool whole =
        state && libdeflate_zlib_decompress(state.get(), packed.data(), packed.size(), bytes.data(),
                                            size, nullptr) == LIBDEFLATE_SUCCESS;
    return whole ? bytes : "";
}

} // namespace

int64_t fbx_value::id() const
{
    return static_cast<int64_t>(type ? little_endian(bytes)
                                     : std::strtoull(std::string(bytes).c_str(), nullptr, 10));
}

double fbx_value::number() const
{
    switch (type) {
    case 0: return std::strtod(std::string(bytes).c_str(), nullptr);
    case 'F': return real_from<float, uint32_t>(bytes);
    case 'D': return real_from<double, uint64_t>(bytes);
    case 'I': return static_cast<int32_t>(id());
    default: return static_cast<double>(id());
    }
}

// An array's letter is that of its elements, in lower case.
std::vector<double> fbx_value::numbers() const
{
    std::vector<double> elements;
    string_view rest = bytes;
    if (!type) {
        for (; rest.find_first_not_of(" \t\r\n") != string_view::npos; take(rest, 1))
            elements.push_back(fbx_value{0, take(rest, rest.find(','))}.number());
    } else if (string_view("fidl").find(type) != string_view::npos) {
        const size_t size = type == 'f' || type == 'i' ? 4 : 8;
        const uint64_t count = little_endian(take(rest, 4));
        const bool deflated = little_endian(take(rest, 4)) != 0;
        take(rest, 4);
        const std::string plain = deflated ? inflated(rest, count * size) : std::string(rest);
        const auto letter = static_cast<char>(std::toupper(type));
        for (rest = plain; !rest.empty();)
            elements.push_back(fbx_value{letter, take(rest, size)}.number());
    }
    return elements;
}

fbx_value fbx_record::value(size_t index) const
{
    return index < values.size() ? values[index] : fbx_value{};
}

const fbx_record &fbx_record::child(string_view wanted) const
{
    static const fbx_record none;
    for (const fbx_record &record : children)
        if (record.name == wanted) return record;
    return none;
}

fbx_record read_fbx_records(string_view file)
{
    constexpr string_view signature = "Kaydara FBX Binary";
    constexpr size_t version_offset = 23;
    constexpr uint64_t first_wide_version = 7500;
    fbx_record top;
    string_view rest = file;
    if (take(rest, version_offset).substr(0, signature.size()) == signature) {
        const size_t word = little_endian(take(rest, 4)) >= first_wide_version ? 8 : 4;
        read_binary(rest, file.data(), word, 0, top);
    } else {
        read_text(file, 0, top);
    }
    return top;
}
