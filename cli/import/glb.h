// Puts a GLB file together from JSON objects and binary data.
#ifndef CLI_IMPORT_GLB_H
#define CLI_IMPORT_GLB_H

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

/// The text of a JSON value.
class json
{
  public:
    json(const std::string &string);
    json(const char *string);
    json(double number); ///< With a float's precision. It must be finite.
    json(bool flag);
    template <typename whole, std::enable_if_t<std::is_integral_v<whole>, int> = 0>
    json(whole number) : written(std::to_string(number))
    {
    }
    json(const std::vector<json> &elements);
    json(const std::map<std::string, json> &members);
    json() = default;

    const std::string &text() const
    {
        return written;
    }

  private:
    std::string written = "null";
};

using json_array = std::vector<json>;
using json_object = std::map<std::string, json>;

/// glTF's numbers for an accessor's components.
enum class component { u16 = 5123, u32 = 5125, f32 = 5126 };

class glb_builder
{
  public:
    /// Appends to one of the top-level arrays, such as "nodes", and returns the index there.
    size_t add(const std::string &table, const json &entry);

    /// Copies data into the file. `stride` is for vertices only.
    size_t add_view(const void *data, size_t size, size_t stride = 0);

    /// An accessor's members, for the caller to complete and add.
    static json_object accessor(size_t view, component type, size_t width, size_t count);

    /// A view and an accessor of `width` numbers an element.
    template <typename number>
    json_object add_array(const std::vector<number> &numbers, component type, size_t width)
    {
        return accessor(add_view(numbers.data(), numbers.size() * sizeof(number)), type, width,
                        numbers.size() / width);
    }

    /// Completes the file, which is the result followed by binary().
    std::string finish();

    std::string_view binary() const
    {
        return buffer;
    }

  private:
    std::map<std::string, json_array> tables;
    std::string buffer;
};

#endif
