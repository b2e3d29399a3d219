// BC7 blocks (Khronos Data Format Specification, "BPTC"): a mode, a pair of endpoints for each
// subset of the texels, and one or two weights for each texel.
#include "blocks.h"

enum { MODE_COUNT = 8, MAX_ENDS = 6, PARTITIONS = 64 };

static const struct mode {
    uint8_t subsets, partition_bits, rotation_bits, swap_bits, color_bits, alpha_bits;
    uint8_t ends_per_low_bit; ///< So many endpoints share a last bit for all their channels.
    uint8_t weight_bits[2];
} modes[MODE_COUNT] = {
    {3, 4, 0, 0, 4, 0, 1, {3}}, {2, 6, 0, 0, 6, 0, 2, {3}},    {3, 6, 0, 0, 5, 0, 0, {2}},
    {2, 6, 0, 0, 7, 0, 1, {2}}, {1, 0, 2, 1, 5, 6, 0, {2, 3}}, {1, 0, 2, 0, 7, 8, 0, {2, 2}},
    {1, 0, 0, 0, 7, 7, 1, {4}}, {2, 6, 0, 0, 5, 5, 1, {2}},
};

/// The subset of each texel, in one bit and in two.
static const uint16_t halves[PARTITIONS] = {
    0xCCCC, 0x8888, 0xEEEE, 0xECC8, 0xC880, 0xFEEC, 0xFEC8, 0xEC80, 0xC800, 0xFFEC, 0xFE80,
    0xE800, 0xFFE8, 0xFF00, 0xFFF0, 0xF000, 0xF710, 0x008E, 0x7100, 0x08CE, 0x008C, 0x7310,
    0x3100, 0x8CCE, 0x088C, 0x3110, 0x6666, 0x366C, 0x17E8, 0x0FF0, 0x718E, 0x399C, 0xAAAA,
    0xF0F0, 0x5A5A, 0x33CC, 0x3C3C, 0x55AA, 0x9696, 0xA55A, 0x73CE, 0x13C8, 0x324C, 0x3BDC,
    0x6996, 0xC33C, 0x9966, 0x0660, 0x0272, 0x04E4, 0x4E40, 0x2720, 0xC936, 0x936C, 0x39C6,
    0x639C, 0x9336, 0x9CC6, 0x817E, 0xE718, 0xCCF0, 0x0FCC, 0x7744, 0xEE22};
static const uint32_t thirds[PARTITIONS] = {
    0xAA685050, 0x6A5A5040, 0x5A5A4200, 0x5450A0A8, 0xA5A50000, 0xA0A05050, 0x5555A0A0, 0x5A5A5050,
    0xAA550000, 0xAA555500, 0xAAAA5500, 0x90909090, 0x94949494, 0xA4A4A4A4, 0xA9A59450, 0x2A0A4250,
    0xA5945040, 0x0A425054, 0xA5A5A500, 0x55A0A0A0, 0xA8A85454, 0x6A6A4040, 0xA4A45000, 0x1A1A0500,
    0x0050A4A4, 0xAAA59090, 0x14696914, 0x69691400, 0xA08585A0, 0xAA821414, 0x50A4A450, 0x6A5A0200,
    0xA9A58000, 0x5090A0A8, 0xA8A09050, 0x24242424, 0x00AA5500, 0x24924924, 0x24499224, 0x50A50A50,
    0x500AA550, 0xAAAA4444, 0x66660000, 0xA5A0A5A0, 0x50A050A0, 0x69286928, 0x44AAAA44, 0x66666600,
    0xAA444444, 0x54A854A8, 0x95809580, 0x96969600, 0xA85454A8, 0x80959580, 0xAA141414, 0x96960000,
    0xAAAA1414, 0xA05050A0, 0xA0A5A5A0, 0x96000000, 0x40804080, 0xA9A8A9A8, 0xAAAAAA44, 0x2A4A5254};

/// The top bit of an anchor's weight is known to be zero. The first subset's anchor is texel 0;
/// these are the second of halves, and the second and third of thirds.
static const uint8_t anchors[3][PARTITIONS] = {
    {15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 2,  8, 2, 2, 8,
     8,  15, 2,  8,  2,  2,  8,  8,  2,  2,  15, 15, 6,  8,  2,  8,  15, 15, 2, 8, 2, 2,
     2,  15, 15, 6,  6,  2,  6,  8,  15, 15, 2,  2,  15, 15, 15, 15, 15, 2,  2, 15},
    {3,  3,  15, 15, 8, 3,  15, 15, 8,  8,  6, 6,  6, 5,  3, 3,  3,  3,  8,  15, 3,  3,
     6,  10, 5,  8,  8, 6,  8,  5,  15, 15, 8, 15, 3, 5,  6, 10, 8,  15, 15, 3,  15, 5,
     15, 15, 15, 15, 3, 15, 5,  5,  5,  8,  5, 10, 5, 10, 8, 13, 15, 12, 3,  3},
    {15, 8, 8, 3,  15, 15, 3,  8,  15, 15, 15, 15, 15, 15, 15, 8,  15, 8,  15, 3,  15, 8,
     15, 8, 3, 15, 6,  10, 15, 15, 10, 8,  15, 3,  15, 10, 10, 8,  9,  10, 6,  15, 8,  15,
     3,  6, 6, 8,  15, 3,  15, 15, 15, 15, 15, 15, 15, 15, 15, 15, 3,  15, 15, 8}};

static void read_endpoints(rsti_block_bits *bits, const struct mode *mode,
                           uint8_t ends[MAX_ENDS][4])
{
    // No mode has more ends, but GCC 14 cannot tell.
    const int count = 2 * mode->subsets < MAX_ENDS ? 2 * mode->subsets : MAX_ENDS;
    const int shared = mode->ends_per_low_bit;
    const uint8_t widths[] = {mode->color_bits, mode->color_bits, mode->color_bits,
                              mode->alpha_bits};
    for (int channel = 0; channel < 4; channel++)
        for (int end = 0; end < count; end++)
            ends[end][channel] = (uint8_t)rsti_take_bits(bits, widths[channel]);
    const uint32_t extra = shared > 0;
    uint32_t low_bit = 0;
    for (int end = 0; end < count; end++) {
        if (shared == 1 || (shared == 2 && end % 2 == 0)) low_bit = rsti_take_bits(bits, 1);
        for (int channel = 0; channel < 4; channel++) {
            const uint32_t value = (uint32_t)ends[end][channel] << extra | low_bit;
            ends[end][channel] =
                widths[channel] ? rsti_widen_to_byte(value, widths[channel] + extra) : 255;
        }
    }
}

static void read_weights(rsti_block_bits *bits, uint32_t width, uint32_t anchored,
                         uint8_t weights[RSTI_BLOCK_TEXELS])
{
    // The nearest of 64 steps: index * 64 / last, with 8 bits of fraction.
    const uint32_t step = 64 * 256 / ((1u << width) - 1);
    for (int i = 0; i < RSTI_BLOCK_TEXELS; i++)
        weights[i] =
            (uint8_t)((rsti_take_bits(bits, width - (anchored >> i & 1)) * step + 128) >> 8);
}

bool rsti_decode_bc7(const uint8_t *bytes, rsti_block *block)
{
    // The reserved mode is transparent black, and atlases do have unused blocks of zeros.
    if (bytes[0] == 0) {
        *block = (rsti_block){0};
        return true;
    }
    const uint32_t number = (uint32_t)__builtin_ctz(bytes[0]);
    const struct mode *mode = &modes[number];
    rsti_block_bits bits = rsti_bits_of_block(bytes);
    rsti_take_bits(&bits, number + 1);
    const uint32_t partition = rsti_take_bits(&bits, mode->partition_bits);
    const uint32_t rotation = rsti_take_bits(&bits, mode->rotation_bits);
    const uint32_t color_plane = rsti_take_bits(&bits, mode->swap_bits);
    const uint32_t alpha_plane = mode->weight_bits[1] ? !color_plane : 0;
    uint8_t ends[MAX_ENDS][4], weights[2][RSTI_BLOCK_TEXELS];
    read_endpoints(&bits, mode, ends);

    uint32_t anchored = 1;
    if (mode->subsets == 2) anchored |= 1u << anchors[0][partition];
    if (mode->subsets == 3) anchored |= 1u << anchors[1][partition] | 1u << anchors[2][partition];
    read_weights(&bits, mode->weight_bits[0], anchored, weights[0]);
    if (mode->weight_bits[1]) read_weights(&bits, mode->weight_bits[1], anchored, weights[1]);

    // A rotation exchanges alpha with a colour, which then has the weights of its own.
    const uint32_t apart = (rotation + 3) % 4;
    for (int end = 0; rotation && end < 2; end++) {
        const uint8_t alpha = ends[end][3];
        ends[end][3] = ends[end][apart];
        ends[end][apart] = alpha;
    }
    rsti_block_blend blend;
    for (int i = 0; i < RSTI_BLOCK_TEXELS; i++) {
        const size_t subset = mode->subsets == 3   ? thirds[partition] >> 2 * i & 3
                              : mode->subsets == 2 ? halves[partition] >> i & 1u
                                                   : 0;
        memcpy(blend.low.texels[i], ends[2 * subset], 4);
        memcpy(blend.high.texels[i], ends[2 * subset + 1], 4);
        memset(blend.weights.texels[i], weights[color_plane][i], 4);
        blend.weights.texels[i][apart] = weights[alpha_plane][i];
    }
    for (size_t i = 0; i < RSTI_BLOCK_BYTES; i++)
        ((uint8_t *)block)[i] = (uint8_t)((uint16_t)(rsti_blend_at(&blend, i) + 32) >> 6);
    return true;
}
