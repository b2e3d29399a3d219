// Compiled as C and as C++. It must build as it is, and must not with REFUSED set to one of the
// function's pointers or containers.
#include <rastrum/memory.h>

#ifdef __cplusplus
#include <array>
#include <initializer_list>
#include <string>
#include <vector>
#endif

typedef struct pair {
    float first, second;
} pair;

static const pair table[3] = {{1, 2}, {3, 4}, {5, 6}};
static const rst_bytes constant = RST_BYTES(table);

size_t measure(const pair *pointer, pair *const fixed_pointer, const pair parameter[3]);

size_t measure(const pair *pointer, pair *const fixed_pointer, const pair parameter[3])
{
    const pair *const addresses[] = {pointer, parameter};
    const rst_bytes plain[] = {RST_BYTES(*pointer), RST_BYTES(fixed_pointer->second),
                               RST_BYTES(addresses), constant};
    size_t size = plain[0].size;
#ifdef __cplusplus
    const std::array<pair, 2> in_place = {};
    const std::vector<pair> vector(2);
    const std::string string;
    const std::initializer_list<int> view = {1};
    const rst_bytes held = RST_BYTES(in_place);
    size += held.size + vector.size() + string.size() + view.size();
#endif
#ifdef REFUSED
    const rst_bytes refused = RST_BYTES(REFUSED);
    size += refused.size;
#endif
    return size;
}
