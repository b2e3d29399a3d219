// A filtered pixel depends on its left, upper and upper left neighbours, so one row is a serial
// chain. But if each row runs a pixel behind the one above, a band of rows advances together: a
// vector holds one pixel from each of four rows, and masks choose each row's filter.
#include "decoders.h"
#include "io/image/png_format.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { GROUP_ROWS = 4, GROUPS = RSTI_UNFILTER_ROWS / GROUP_ROWS };

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));

// The last word of `before`, and then the first three of `after`.
#ifdef __clang__
#define NEXT_LANES(before, after) __builtin_shufflevector(before, after, 3, 4, 5, 6)
#else
#define NEXT_LANES(before, after) __builtin_shuffle(before, after, (words){3, 4, 5, 6})
#endif

typedef struct band {
    const uint8_t *scanlines; ///< After the first one's filter byte.
    uint8_t *pixels;
    ptrdiff_t width, rows, channels;
    bool has_row_above;
    words uses[GROUPS][FILTER_COUNT];
} band;

/// The last step's results, and the pixels above those.
typedef struct front {
    words left[GROUPS], upper_left[GROUPS];
} front;

INLINE bytes choose(bytes mask, bytes yes, bytes no)
{
    return (yes & mask) | (no & ~mask);
}

// Each is one instruction, which Clang finds in one spelling and GCC in the other.
#ifdef __clang__
INLINE bytes minimum(bytes a, bytes b)
{
    return choose((bytes)(a < b), a, b);
}

INLINE bytes maximum(bytes a, bytes b)
{
    return choose((bytes)(a > b), a, b);
}
#else
INLINE bytes minimum(bytes a, bytes b)
{
#pragma GCC unroll 1
    for (int i = 0; i < 16; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

INLINE bytes maximum(bytes a, bytes b)
{
#pragma GCC unroll 1
    for (int i = 0; i < 16; i++)
        a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}
#endif

// The specification's predictor, rearranged to stay within bytes: the corner wins only in the
// middle third between the other two, and otherwise the one farther from it does.
INLINE bytes paeth(bytes left, bytes upper, bytes corner)
{
    const bytes low = minimum(left, upper), high = maximum(left, upper);
    const bytes between = minimum(maximum(corner, low), high);
    const bytes to_low = between - low, to_high = high - between;
    const bytes near = minimum(to_low, to_high), far = maximum(to_low, to_high);
    const bytes outer = choose((bytes)(far == to_low), low, high);
    return choose((bytes)(minimum(near, far - near) == near), outer, corner);
}

INLINE bytes predict(const words *uses, bytes left, bytes upper, bytes corner)
{
    const bytes average = (left & upper) + (bytes)((words)((left ^ upper) & 0xFE) >> 1);
    return (left & (bytes)uses[FILTER_SUB]) | (upper & (bytes)uses[FILTER_UP]) |
           (average & (bytes)uses[FILTER_AVERAGE]) |
           (paeth(left, upper, corner) & (bytes)uses[FILTER_PAETH]);
}

INLINE bool is_inside(const band *rows, ptrdiff_t row, ptrdiff_t x)
{
    return x >= 0 && x < rows->width && row < rows->rows;
}

// An RGB pixel is read with the next one's first byte, which stays in its own lane.
INLINE uint32_t load(const band *rows, ptrdiff_t row, ptrdiff_t step, bool at_edge)
{
    const ptrdiff_t x = step - row, stride = rows->width * rows->channels + 1;
    uint32_t pixel = 0;
    if (!at_edge || is_inside(rows, row, x))
        memcpy(&pixel, rows->scanlines + row * stride + x * rows->channels, sizeof pixel);
    return pixel;
}

INLINE void store(const band *rows, ptrdiff_t row, ptrdiff_t step, bool at_edge, uint32_t pixel)
{
    const ptrdiff_t x = step - row;
    if (!at_edge || is_inside(rows, row, x))
        memcpy(rows->pixels + (row * rows->width + x) * 4, &pixel, sizeof pixel);
}

// Row r computes its pixel `step - r`. Outside the image all inputs are zero, as the filters ask.
INLINE void advance(const band *rows, front *state, ptrdiff_t step, bool at_edge)
{
    const words zero = {0};
    const words opaque = zero + (rows->channels == 3 ? 0xFF000000u : 0);
    uint32_t above_band = 0;
    if (!at_edge || (rows->has_row_above && step < rows->width))
        memcpy(&above_band, rows->pixels + (step - rows->width) * 4, sizeof above_band);

    words carried = {above_band};
#pragma GCC unroll 4
    for (ptrdiff_t group = 0; group < GROUPS; group++) {
        const ptrdiff_t row = group * GROUP_ROWS;
        const words left = state->left[group];
        const words upper = NEXT_LANES(zero, left) | carried;
        carried = NEXT_LANES(left, zero);
        const words filtered = {load(rows, row, step, at_edge), load(rows, row + 1, step, at_edge),
                                load(rows, row + 2, step, at_edge),
                                load(rows, row + 3, step, at_edge)};
        const words result =
            (words)((bytes)filtered + predict(rows->uses[group], (bytes)left, (bytes)upper,
                                              (bytes)state->upper_left[group]));
        state->left[group] = result;
        state->upper_left[group] = upper;
#pragma GCC unroll 4
        for (int lane = 0; lane < GROUP_ROWS; lane++)
            store(rows, row + lane, step, at_edge, (result | opaque)[lane]);
    }
}

static void unfilter_band(band rows)
{
    front state = {0};
    const bool whole = rows.has_row_above && rows.rows == RSTI_UNFILTER_ROWS;
    for (ptrdiff_t step = 0; step < rows.width + rows.rows - 1; step++) {
        if (whole && step == RSTI_UNFILTER_ROWS - 1)
            for (; step < rows.width; step++)
                advance(&rows, &state, step, false);
        advance(&rows, &state, step, true);
    }
}

bool rsti_png_unfilter(rst_image image, const uint8_t *scanlines, size_t channels)
{
    const ptrdiff_t stride = image.width * (ptrdiff_t)channels + 1;
    for (int32_t y = 0; y < image.height; y += RSTI_UNFILTER_ROWS) {
        const int32_t remaining = image.height - y;
        band rows = {.scanlines = scanlines + y * stride + 1,
                     .pixels = rst_image_row(image, y),
                     .width = image.width,
                     .rows = remaining < RSTI_UNFILTER_ROWS ? remaining : RSTI_UNFILTER_ROWS,
                     .channels = (ptrdiff_t)channels,
                     .has_row_above = y > 0};
        for (ptrdiff_t row = 0; row < rows.rows; row++) {
            const uint8_t filter = scanlines[(y + row) * stride];
            if (filter >= FILTER_COUNT) return false;
            rows.uses[row / GROUP_ROWS][filter][row % GROUP_ROWS] = UINT32_MAX;
        }
        unfilter_band(rows);
    }
    return true;
}
