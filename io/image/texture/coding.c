// The formats that are read, under their numbers in DXGI_FORMAT, D3DFORMAT and VkFormat.
#include "coding.h"

#define CODE(a, b, c, d) \
    ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)
#define MASKS(size, channels, ...)                \
    {                                             \
        RSTI_CODING_MASKS, size, channels, false, \
        {                                         \
            __VA_ARGS__                           \
        }                                         \
    }
#define SIGNED_MASKS(size, channels, ...)        \
    {                                            \
        RSTI_CODING_MASKS, size, channels, true, \
        {                                        \
            __VA_ARGS__                          \
        }                                        \
    }

enum { MAX_NUMBERS = 4 };

// A typeless or sRGB format shares the row of its plain one: the caller says what texels mean.
static const struct {
    rsti_coding coding;
    uint32_t numbers[RSTI_VULKAN + 1][MAX_NUMBERS];
} formats[] = {
    {MASKS(4, 4, 0xFF, 0xFF00, 0xFF0000, 0xFF000000), {{27, 28, 29}, {0}, {37, 43, 51, 57}}},
    {MASKS(4, 4, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), {{87, 90, 91}, {0}, {44, 50}}},
    {MASKS(4, 3, 0xFF0000, 0xFF00, 0xFF), {{88, 92, 93}}},
    {MASKS(3, 3, 0xFF, 0xFF00, 0xFF0000), {{0}, {0}, {23, 29}}},
    {MASKS(3, 3, 0xFF0000, 0xFF00, 0xFF), {{0}, {0}, {30, 36}}},
    {MASKS(2, 2, 0xFF, 0xFF00), {{48, 49}, {0}, {16, 22}}},
    {MASKS(1, 1, 0xFF), {{60, 61}, {0}, {9, 15}}},
    {MASKS(1, 4, 0, 0, 0, 0xFF), {{65}}},
    {SIGNED_MASKS(4, 4, 0xFF, 0xFF00, 0xFF0000, 0xFF000000), {{31}, {0}, {38}}},
    {SIGNED_MASKS(2, 2, 0xFF, 0xFF00), {{51}, {0}, {17}}},
    {MASKS(2, 3, 0xF800, 0x7E0, 0x1F), {{85}, {0}, {4}}},
    {MASKS(2, 4, 0x7C00, 0x3E0, 0x1F, 0x8000), {{86}, {0}, {8}}},
    {MASKS(2, 4, 0xF00, 0xF0, 0xF, 0xF000), {{115}}},
    {MASKS(4, 4, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000), {{24}, {0}, {64}}},
    {MASKS(8, 4, 0xFFFF, 0xFFFF0000, 0xFFFFull << 32, 0xFFFFull << 48), {{11}, {36}, {91}}},
    {MASKS(6, 3, 0xFFFF, 0xFFFF0000, 0xFFFFull << 32), {{0}, {0}, {84}}},
    {MASKS(4, 2, 0xFFFF, 0xFFFF0000), {{35}, {0}, {77}}},
    {MASKS(2, 1, 0xFFFF), {{56}, {0}, {70}}},
    {{RSTI_CODING_HALVES, 2, 1}, {{54}, {111}, {76}}},
    {{RSTI_CODING_HALVES, 4, 2}, {{34}, {112}, {83}}},
    {{RSTI_CODING_HALVES, 6, 3}, {{0}, {0}, {90}}},
    {{RSTI_CODING_HALVES, 8, 4}, {{10}, {113}, {97}}},
    {{RSTI_CODING_FLOATS, 4, 1}, {{41}, {114}, {100}}},
    {{RSTI_CODING_FLOATS, 8, 2}, {{16}, {115}, {103}}},
    {{RSTI_CODING_FLOATS, 12, 3}, {{6}, {0}, {106}}},
    {{RSTI_CODING_FLOATS, 16, 4}, {{2}, {116}, {109}}},
    {{RSTI_CODING_BC1, 8, 3}, {{0}, {0}, {131, 132}}},
    {{RSTI_CODING_BC1, 8, 4}, {{70, 71, 72}, {CODE('D', 'X', 'T', '1')}, {133, 134}}},
    {{RSTI_CODING_BC2, 16, 4},
     {{73, 74, 75}, {CODE('D', 'X', 'T', '2'), CODE('D', 'X', 'T', '3')}, {135, 136}}},
    {{RSTI_CODING_BC3, 16, 4},
     {{76, 77, 78}, {CODE('D', 'X', 'T', '4'), CODE('D', 'X', 'T', '5')}, {137, 138}}},
    {{RSTI_CODING_BC4, 8, 1},
     {{79, 80}, {CODE('A', 'T', 'I', '1'), CODE('B', 'C', '4', 'U')}, {139}}},
    {{RSTI_CODING_BC4, 8, 1, true}, {{81}, {CODE('B', 'C', '4', 'S')}, {140}}},
    {{RSTI_CODING_BC5, 16, 2},
     {{82, 83}, {CODE('A', 'T', 'I', '2'), CODE('B', 'C', '5', 'U')}, {141}}},
    {{RSTI_CODING_BC5, 16, 2, true}, {{84}, {CODE('B', 'C', '5', 'S')}, {142}}},
    {{RSTI_CODING_BC7, 16, 4}, {{97, 98, 99}, {0}, {145, 146}}},
};

const rsti_coding *rsti_coding_find(rsti_numbering numbering, uint32_t number)
{
    for (size_t row = 0; number != 0 && row < sizeof formats / sizeof *formats; row++)
        for (int i = 0; i < MAX_NUMBERS; i++)
            if (formats[row].numbers[numbering][i] == number) return &formats[row].coding;
    return NULL;
}

const char *rsti_coding_family(rsti_numbering numbering, uint32_t number)
{
    static const struct {
        const char *name;
        rsti_numbering numbering;
        uint32_t first, last;
    } families[] = {
        {"BC6H", RSTI_DXGI, 94, 96},
        {"R11G11B10", RSTI_DXGI, 26, 26},
        {"RGB9E5", RSTI_DXGI, 67, 67},
        {"BC6H", RSTI_VULKAN, 143, 144},
        {"R11G11B10", RSTI_VULKAN, 122, 122},
        {"RGB9E5", RSTI_VULKAN, 123, 123},
        {"ETC2", RSTI_VULKAN, 147, 156},
        {"ASTC", RSTI_VULKAN, 157, 184},
        {"HDR ASTC", RSTI_VULKAN, 1000066000, 1000066013},
    };
    for (size_t i = 0; i < sizeof families / sizeof *families; i++)
        if (families[i].numbering == numbering && number >= families[i].first &&
            number <= families[i].last)
            return families[i].name;
    return NULL;
}
