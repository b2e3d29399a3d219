// Converting images among the formats. Each instruction set's kernel must give rst_image_copy's
// bytes.
#include "guarded.h"
#include "raster/format.h"
#include "srgb.h"
#include "texel_probe.h"

static const rst_pixel_format plain_formats[] = {RST_RGBA8, RST_BGRA8,   RST_RGBA8_STRAIGHT,
                                                 RST_R32F,  RST_RGBA16F, RST_RGBA32F,
                                                 RST_R8,    RST_SRGB8};

static rst_image guarded_image(int32_t width, int32_t height, rst_pixel_format format)
{
    rst_image image = {NULL, width, height, 0, format};
    image.pixels = guarded_allocate((size_t)rst_image_packed_size(image), GUARD_AFTER);
    return image;
}

static rst_image converted(const canvas *c, rst_image source, rst_pixel_format format)
{
    const rst_image result = guarded_image(source.width, source.height, format),
                    again = guarded_image(source.width, source.height, format);
    assert_true(rst_image_copy(result, source, NULL));
    const rst_isa isa = rst_context_describe(c->context)->isa;
    rsti_convert_kernels[isa - RST_ISA_BASELINE]->convert(again, source, false);
    assert_memory_equal(result.pixels, again.pixels, (size_t)rst_image_packed_size(result));
    guarded_free(again.pixels);
    return result;
}

static rst_image noise(canvas *c, int32_t width, int32_t height, rst_pixel_format format)
{
    const rst_image image = guarded_image(width, height, format);
    for (size_t i = 0; i < rst_image_packed_size(image); i++)
        ((uint8_t *)image.pixels)[i] = (uint8_t)random_bits(&c->random);
    return image;
}

// ---- Halves -----------------------------------------------------------------------------------

/// IEEE 754's binary16.
static double half_value(uint32_t bits)
{
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = bits & 1023;
    const double size = exponent == 31 ? (fraction > 0 ? NAN : INFINITY)
                        : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                       : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static void every_half_widens_exactly(void **state)
{
    const rst_image halves = guarded_image(16384, 1, RST_RGBA16F);
    for (uint32_t i = 0; i < 65536; i++)
        ((uint16_t *)halves.pixels)[i] = (uint16_t)i;
    float *floats = converted(*state, halves, RST_RGBA32F).pixels;
    for (uint32_t i = 0; i < 65536; i++) {
        const float single = rst_half_to_float((uint16_t)i);
        assert_true(isnan(half_value(i)) ? isnan(floats[i]) && isnan(single)
                                         : floats[i] == half_value(i) && single == floats[i]);
    }
    guarded_free(halves.pixels), guarded_free(floats);
}

static void floats_narrow_to_the_nearest_half_and_ties_to_the_even_one(void **state)
{
    enum { FINITE = 0x7C00 };
    const rst_image floats = guarded_image(FINITE / 2, 2, RST_RGBA32F);
    for (uint32_t i = 0; i < FINITE; i++) {
        const float tie = (float)((half_value(i) + fmin(half_value(i + 1), 65536)) / 2);
        ((rst_vec4 *)floats.pixels)[i] =
            (rst_vec4){nextafterf(tie, 0), tie, nextafterf(tie, INFINITY), -tie};
    }
    uint16_t(*halves)[4] = converted(*state, floats, RST_RGBA16F).pixels;
    for (uint32_t i = 0; i < FINITE; i++) {
        const uint32_t even = i + i % 2;
        assert_true(halves[i][0] == i && halves[i][1] == even && halves[i][2] == i + 1 &&
                    halves[i][3] == (even | 0x8000));
        assert_int_equal(rst_half_from_float(((rst_vec4 *)floats.pixels)[i].y), even);
    }
    guarded_free(floats.pixels), guarded_free(halves);
}

// ---- Each pair of formats ---------------------------------------------------------------------

/// With no curve, and alpha as it is.
static texel stored_at(rst_image image, int32_t index)
{
    const rst_format_info *format = rst_format_describe(image.format);
    texel t = {{0, 0, 0, 1}};
    for (int32_t i = 0; i < format->channels; i++) {
        const int32_t n = index * format->channels + (format->blue_first && i < 3 ? 2 - i : i);
        t.channels[i] = format->type == RST_CHANNELS_BYTE ? ((uint8_t *)image.pixels)[n] / 255.0
                        : format->type == RST_CHANNELS_HALF
                            ? half_value(((uint16_t *)image.pixels)[n])
                            : ((float *)image.pixels)[n];
    }
    return t;
}

static double expected_channel(texel t, int i, const rst_format_info *from,
                               const rst_format_info *to)
{
    const double alpha = fmin(fmax(t.channels[3], 0), 1);
    const bool bytes = from->type == RST_CHANNELS_BYTE && to->type == RST_CHANNELS_BYTE;
    // Alpha multiplies light, so between bytes the curve comes off and goes on again.
    const bool around = bytes && (from->srgb || to->srgb) && from->straight != to->straight;
    double value = t.channels[i];
    if (i < 3 && (around || (!bytes && from->srgb))) value = linear_value(255 * value);
    if (i < 3 && from->straight) value *= alpha;
    if (i < 3 && to->straight) value = alpha > 0 ? value / alpha : 0;
    if (i < 3 && (around || (!bytes && to->srgb))) value = srgb_level(value) / 255;
    return to->type == RST_CHANNELS_BYTE ? fmin(fmax(value, 0), 1) : value;
}

static void fill_with_numbers(canvas *c, rst_image image)
{
    const rst_format_info *format = rst_format_describe(image.format);
    for (int32_t i = 0; i < image.width * image.height * format->channels; i++) {
        const float value = random_float(&c->random, -0.25f, 1.5f);
        if (format->type == RST_CHANNELS_FLOAT) ((float *)image.pixels)[i] = value;
        if (format->type == RST_CHANNELS_HALF)
            ((uint16_t *)image.pixels)[i] = rst_half_from_float(value);
    }
}

static void every_format_converts_to_the_nearest_value_of_every_other(void **state)
{
    canvas *c = *state;
    for (size_t trial = 0; trial < COUNT_OF(plain_formats) * COUNT_OF(plain_formats); trial++) {
        const rst_pixel_format formats[] = {plain_formats[trial / COUNT_OF(plain_formats)],
                                            plain_formats[trial % COUNT_OF(plain_formats)]};
        if (formats[0] == formats[1]) continue;
        const rst_format_info *from = rst_format_describe(formats[0]),
                              *to = rst_format_describe(formats[1]);
        note(c, "%s to %s", from->name, to->name);
        const rst_image source = noise(c, random_int(&c->random, 17, 70), 9, formats[0]);
        // Any bits at all give the same on every instruction set.
        guarded_free(converted(c, source, formats[1]).pixels);
        fill_with_numbers(c, source);
        const rst_image result = converted(c, source, formats[1]);
        const double tolerance = to->type == RST_CHANNELS_BYTE   ? 0.51 / 255
                                 : to->type == RST_CHANNELS_HALF ? 1.0 / 2048
                                                                 : 1e-5;
        for (int32_t i = 0; i < source.width * source.height; i++)
            for (int k = 0; k < to->channels; k++)
                expect(c, fabs(stored_at(result, i).channels[k] -
                               expected_channel(stored_at(source, i), k, from, to)) <= tolerance);
        guarded_free(source.pixels), guarded_free(result.pixels);
    }
}

// ---- DXT, by Direct3D 11.3, 19.5 --------------------------------------------------------------

static uint32_t bits_at(const uint8_t *bytes, int32_t first, int32_t count)
{
    uint32_t bits = 0;
    for (int32_t i = 0; i < count; i++)
        bits |= (uint32_t)(bytes[(first + i) / 8] >> (first + i) % 8 & 1) << i;
    return bits;
}

static double dxt5_alpha(const uint8_t *block, int32_t pixel)
{
    const double first = block[0], second = block[1], code = bits_at(block, 16 + 3 * pixel, 3);
    if (code < 2) return block[(int)code];
    if (first > second) return ((8 - code) * first + (code - 1) * second) / 7;
    return code < 6 ? ((6 - code) * first + (code - 1) * second) / 5 : 255 * (code - 6);
}

static texel dxt_texel(const uint8_t *block, int32_t pixel, rst_pixel_format format)
{
    const uint8_t *colors = format == RST_DXT1 ? block : block + 8;
    const uint32_t code = bits_at(colors, 32 + 2 * pixel, 2);
    const bool three = format == RST_DXT1 && bits_at(colors, 0, 16) <= bits_at(colors, 16, 16);
    if (three && code == 3) return (texel){{0}};
    const double toward = code < 2 ? code : three ? 0.5 : (code - 1) / 3.0;
    texel t = {{[3] = format == RST_DXT1   ? 1
                      : format == RST_DXT3 ? bits_at(block, 4 * pixel, 4) / 15.0
                                           : dxt5_alpha(block, pixel) / 255}};
    for (int i = 0; i < 3; i++) {
        const int32_t first = (int32_t[]){11, 5, 0}[i], count = i == 1 ? 6 : 5;
        t.channels[i] = (bits_at(colors, first, count) * (1 - toward) +
                         bits_at(colors, 16 + first, count) * toward) /
                        ((1 << count) - 1);
    }
    return t;
}

static void compressed_blocks_decode_at_any_size(void **state)
{
    canvas *c = *state;
    const rst_point sizes[] = {{1, 1}, {4, 4}, {7, 3}, {66, 10}, {150, 41}};
    for (size_t trial = 0; trial < 3 * COUNT_OF(sizes); trial++) {
        const rst_point size = sizes[trial / 3];
        const rst_image blocks = noise(c, size.x, size.y, RST_DXT1 + trial % 3);
        const rst_image decoded = converted(c, blocks, RST_RGBA8_STRAIGHT);
        for (int32_t i = 0; i < size.x * size.y; i++) {
            const int32_t x = i % size.x, y = i / size.x;
            const int32_t block = y / 4 * ((size.x + 3) / 4) + x / 4;
            const texel expected =
                dxt_texel((uint8_t *)blocks.pixels + block * (trial % 3 ? 16 : 8),
                          y % 4 * 4 + x % 4, blocks.format);
            // The ends are widened to bytes first, by up to 0.7 of a level, and the mix is rounded.
            for (int k = 0; k < 4; k++)
                assert_near(stored_at(decoded, i).channels[k], expected.channels[k],
                            (k < 3 ? 1.2 : 0.5) / 255);
        }

        const rst_image premultiplied = converted(c, decoded, RST_RGBA8);
        rst_texture *texture = make_texture((rst_texture_desc){blocks});
        resize(c, size.x, size.y);
        assert_true(rst_texture_read(texture, NULL, color_image(c), NULL));
        assert_memory_equal(c->colors, premultiplied.pixels,
                            (size_t)rst_image_packed_size(premultiplied));
        rst_error error;
        assert_false(rst_texture_read(texture, NULL, blocks, &error));
        assert_contains(error.message, "RST_DXT");
        assert_false(rst_image_copy(blocks, decoded, &error));
        assert_contains(error.message, "RST_DXT");
        rst_texture_release(texture);
        guarded_free(blocks.pixels), guarded_free(decoded.pixels),
            guarded_free(premultiplied.pixels);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(every_half_widens_exactly),
        CANVAS_TEST(floats_narrow_to_the_nearest_half_and_ties_to_the_even_one),
        CANVAS_TEST(every_format_converts_to_the_nearest_value_of_every_other),
        CANVAS_TEST(compressed_blocks_decode_at_any_size),
    };
    return RUN_ON_EVERY_ISA(tests);
}
