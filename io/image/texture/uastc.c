// UASTC blocks (Khronos Data Format Specification, "Universal ASTC"). A block is a mode, hints for
// transcoders that are of no use here, a pair of endpoints for each subset of its texels, and a
// weight for each texel.
#include "blocks.h"

enum { SOLID_MODE = 8, MODE_COUNT = 19, MAX_SUBSETS = 3, MAX_VALUES = 18 };

/// The subset of each texel.
typedef char partition[RSTI_BLOCK_TEXELS + 1];

static const partition whole[] = {"0000000000000000"};
static const partition halves[] = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111",
    "1111111011101100", "0011011101111111", "1110110010000000", "1111111011001000",
    "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
    "1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000",
    "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
    "1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010",
    "1111000011110000", "1001001101101100"};
static const partition other_halves[] = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
    "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
    "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
    "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
    "1111111110001000", "0011011011001000", "1111011100000000"};
static const partition thirds[] = {"0000000011221122", "1111111100002222", "1111000000002222",
                                   "1111222200000000", "1120112011201120", "0112011201120112",
                                   "0211021102110211", "2000200021112111", "2012201220122012",
                                   "1111000022221111", "0022001100110022"};

static const struct subdivision {
    const partition *partitions;
    uint8_t count, bits, subsets;
} subdivisions[] = {
    {whole, 1, 0, 1}, {halves, 30, 5, 2}, {other_halves, 19, 5, 2}, {thirds, 11, 4, 3}};

enum { WHOLE, HALVES, OTHER_HALVES, THIRDS };

static const struct mode {
    uint8_t code, code_bits, hint_bits;
    uint8_t channels; ///< Two are grey and alpha.
    /// An endpoint's value is one digit in this base, above `value_bits` plain bits.
    uint8_t base, value_bits;
    uint8_t weight_bits, subdivision;
    bool two_planes; ///< One channel has weights of its own.
} modes[MODE_COUNT] = {
    {0x01, 4, 15, 3, 3, 6, 4},
    {0x35, 6, 15, 3, 1, 8, 2},
    {0x1D, 5, 15, 3, 1, 4, 3, HALVES},
    {0x03, 5, 15, 3, 3, 2, 2, THIRDS},
    {0x13, 5, 15, 3, 5, 3, 2, HALVES},
    {0x0B, 5, 15, 3, 1, 8, 3},
    {0x1B, 5, 15, 3, 5, 5, 2, WHOLE, true},
    {0x07, 5, 15, 3, 5, 3, 2, OTHER_HALVES},
    [SOLID_MODE] = {0x17, 5},
    {0x0F, 5, 23, 4, 1, 4, 2, HALVES},
    {0x02, 3, 17, 4, 3, 4, 4},
    {0x00, 2, 17, 4, 3, 4, 2, WHOLE, true},
    {0x06, 3, 17, 4, 3, 6, 3},
    {0x1F, 5, 23, 4, 1, 8, 1, WHOLE, true},
    {0x0D, 5, 23, 4, 1, 8, 2},
    {0x05, 7, 23, 2, 1, 8, 4},
    {0x15, 6, 23, 2, 1, 8, 2, HALVES},
    {0x25, 6, 23, 2, 1, 8, 2, WHOLE, true},
    {0x09, 4, 15, 3, 1, 5, 5},
};

// Five digits of base 3 are packed in 8 bits, and three of base 5 in 7. A last group of fewer
// digits takes that share of the bits, rounded up.
static inline void read_digits(rsti_block_bits *bits, uint32_t base, uint32_t count,
                               uint8_t *digits)
{
    const uint32_t group = base == 3 ? 5 : 3, group_bits = base == 3 ? 8 : 7;
    for (uint32_t first = 0; first < count; first += group) {
        const uint32_t length = count - first < group ? count - first : group;
        uint32_t packed = rsti_take_bits(bits, (length * group_bits + group - 1) / group);
        for (uint32_t i = 0; i < length; i++, packed /= base)
            digits[first + i] = (uint8_t)(packed % base);
    }
}

// ASTC's "Endpoint Unquantization". The lowest bit mirrors the value about the middle. The other
// bits, repeated, are the coarse steps of a 9-bit distance from the end, and the digit the fine.
static inline uint8_t unquantize(const struct mode *mode, uint32_t digit, uint32_t value)
{
    if (mode->base == 1) return rsti_widen_to_byte(value, mode->value_bits);
    const uint32_t coarse = value >> 1, mirror = value & 1 ? 0x1FF : 0;
    uint32_t distance;
    switch (mode->value_bits) {
    case 2: distance = digit * 93 + coarse * 0x116; break;
    case 3: distance = digit * 26 + (coarse << 7 | coarse << 1 | coarse >> 1); break;
    case 4: distance = digit * 22 + (coarse << 6 | coarse); break;
    case 5: distance = digit * 6 + (coarse << 5 | coarse >> 3); break;
    default: distance = digit * 5 + (coarse << 4 | coarse >> 4); break;
    }
    return (uint8_t)((mirror & 0x80) | (distance ^ mirror) >> 2);
}

static inline void read_endpoints(rsti_block_bits *bits, const struct mode *mode,
                                  rst_color ends[MAX_SUBSETS][2])
{
    const uint32_t subsets = subdivisions[mode->subdivision].subsets;
    const uint32_t count = subsets * mode->channels * 2;
    uint8_t values[MAX_VALUES] = {0};
    if (mode->base > 1) read_digits(bits, mode->base, count, values);
    for (uint32_t i = 0; i < count; i++)
        values[i] = unquantize(mode, values[i], rsti_take_bits(bits, mode->value_bits));
    for (uint32_t i = 0; i < subsets * 2; i++) {
        const uint8_t *value = &values[i / 2 * mode->channels * 2 + i % 2];
        ends[i / 2][i % 2] =
            mode->channels == 2
                ? (rst_color){value[0], value[0], value[0], value[2]}
                : (rst_color){value[0], value[2], value[4], mode->channels == 4 ? value[6] : 255};
    }
}

// The bits are repeated to six, and the upper half moves up by one so that the last weight is 64.
static inline uint8_t read_weight(rsti_block_bits *bits, uint32_t width, bool is_anchor)
{
    static const uint16_t repeated[] = {0, 0xFFF, 0x555, 0x249, 0x111, 0x84};
    const uint32_t weight = rsti_take_bits(bits, width - is_anchor) * repeated[width] >> 6;
    return (uint8_t)(weight + (weight > 32));
}

// Inlined for each mode, whose widths then are constants.
__attribute__((always_inline)) static inline bool
read_blend_as(const struct mode *mode, rsti_block_bits bits, rsti_block_blend *blend)
{
    const struct subdivision *division = &subdivisions[mode->subdivision];
    rsti_take_bits(&bits, mode->code_bits + mode->hint_bits);
    const uint32_t pattern = rsti_take_bits(&bits, division->bits);
    if (pattern >= division->count) return false;
    const uint32_t apart = mode->two_planes && mode->channels > 2 ? rsti_take_bits(&bits, 2) : 3;
    rst_color ends[MAX_SUBSETS][2];
    read_endpoints(&bits, mode, ends);
    // The first texel of a subset is its anchor, whose top bit is known to be zero.
#pragma GCC unroll 16
    for (uint32_t i = 0, seen = 0; i < RSTI_BLOCK_TEXELS; i++) {
        const int subset = division->subsets > 1 ? division->partitions[pattern][i] - '0' : 0;
        const bool is_anchor = !(seen >> subset & 1);
        seen |= 1u << subset;
        memcpy(blend->low.texels[i], &ends[subset][0], 4);
        memcpy(blend->high.texels[i], &ends[subset][1], 4);
        memset(blend->weights.texels[i], read_weight(&bits, mode->weight_bits, is_anchor), 4);
        if (mode->two_planes)
            blend->weights.texels[i][apart] = read_weight(&bits, mode->weight_bits, is_anchor);
    }
    return true;
}

static inline bool has_mode(rsti_block_bits bits, const struct mode *mode)
{
    return rsti_take_bits(&bits, mode->code_bits) == mode->code;
}

static bool read_blend(rsti_block_bits bits, rsti_block_blend *blend)
{
#pragma GCC unroll MODE_COUNT
    for (int i = 0; i < MODE_COUNT; i++)
        if (i != SOLID_MODE && has_mode(bits, &modes[i]) && read_blend_as(&modes[i], bits, blend))
            return true;
    return false;
}

bool rsti_decode_uastc(const uint8_t *bytes, rsti_block *block)
{
    const rsti_block_bits bits = rsti_bits_of_block(bytes);
    if (has_mode(bits, &modes[SOLID_MODE])) {
        const uint32_t color = (uint32_t)(bits.low >> modes[SOLID_MODE].code_bits);
        for (int i = 0; i < RSTI_BLOCK_TEXELS; i++)
            memcpy(block->texels[i], &color, sizeof color);
        return true;
    }
    rsti_block_blend blend;
    if (!read_blend(bits, &blend)) return false;
    // ASTC blends endpoints of 16 bits, which are 257 times these: (257 * sum + 32) >> 14. Written
    // so, it fits lanes of 16 bits. Like Basis Universal, this takes no other rounding for sRGB.
    for (size_t i = 0; i < RSTI_BLOCK_BYTES; i++) {
        const uint16_t sum = rsti_blend_at(&blend, i);
        ((uint8_t *)block)[i] = (uint8_t)((uint16_t)(sum + ((uint16_t)(sum + 32) >> 8)) >> 6);
    }
    return true;
}
