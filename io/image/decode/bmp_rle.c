// BMP files whose palette indices are coded in runs: BI_RLE8 and BI_RLE4.
#include "decoders.h"
#include "io/image/bytes.h"

// Offsets in the file.
enum { DATA_START = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, CODING = 30, COLORS = 46 };
enum { LEAST_INFO_SIZE = 40, RLE8 = 1, RLE4 = 2 };
/// What follows a count of zero. Any larger value is the length of a list of indices.
enum { END_OF_ROW, END_OF_IMAGE, MOVE };

typedef struct painter {
    rst_image image;
    bool top_down;
    uint32_t bits;
    rst_color palette[256];
    int32_t x, y; ///< `y` counts rows in the file's order.
} painter;

bool rsti_bmp_has_runs(rst_bytes file)
{
    const uint8_t *bytes = file.data;
    if (file.size < INFO + LEAST_INFO_SIZE || rsti_little32(bytes + INFO) < LEAST_INFO_SIZE)
        return false;
    const uint32_t coding = rsti_little32(bytes + CODING);
    return coding == RLE8 || coding == RLE4;
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    const uint8_t *bytes = file.data;
    const int32_t height = (int32_t)rsti_little32(bytes + HEIGHT);
    image->width = (int32_t)rsti_little32(bytes + WIDTH);
    image->height = height < 0 && height > INT32_MIN ? -height : height;
    return rsti_little16(bytes + BITS) == (rsti_little32(bytes + CODING) == RLE8 ? 8u : 4u) ||
           rst_fail(error, RST_ERROR_FORMAT, "damaged BMP: its runs do not fit its bit depth");
}

static bool read_palette(rst_bytes file, painter *brush)
{
    const uint8_t *bytes = file.data;
    const size_t start = INFO + rsti_little32(bytes + INFO),
                 end = rsti_little32(bytes + DATA_START);
    if (end < start || end > file.size) return false;
    const size_t stated = rsti_little32(bytes + COLORS), room = (end - start) / 4;
    const size_t count = stated > 0 && stated < room ? stated : room;
    for (size_t i = 0; i < 256; i++) {
        const uint8_t *blue_first = i < count ? bytes + start + 4 * i : (const uint8_t[3]){0};
        brush->palette[i] = (rst_color){blue_first[2], blue_first[1], blue_first[0], 255};
    }
    return true;
}

// Takes indices from successive bytes, or with a `step` of 0 again and again from one. Encoders may
// run on into a row's padding.
static void paint(painter *brush, const uint8_t *indices, size_t step, int32_t count)
{
    const rst_image image = brush->image;
    rst_color *row = rst_image_row(image, brush->top_down ? brush->y : image.height - 1 - brush->y);
    for (size_t i = 0; i < (size_t)count && brush->x < image.width; i++) {
        const uint8_t byte = indices[step * i * brush->bits / 8];
        row[brush->x++] = brush->palette[brush->bits == 8 ? byte : i % 2 ? byte & 15 : byte >> 4];
    }
}

// Pixels that the file passes over take the palette's first colour.
static void skip_to(painter *brush, int32_t x, int32_t y)
{
    static const uint8_t first = 0;
    for (; brush->y < y && brush->y < brush->image.height; brush->y++, brush->x = 0)
        paint(brush, &first, 0, brush->image.width);
    if (brush->y < brush->image.height) paint(brush, &first, 0, x - brush->x);
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    (void)options;
    const uint8_t *bytes = file.data, *end = bytes + file.size;
    painter brush = {.top_down = (int32_t)rsti_little32(bytes + HEIGHT) < 0,
                     .bits = rsti_little16(bytes + BITS)};
    if (!read_palette(file, &brush)) return rsti_truncated(file, error);
    *image = brush.image = rst_image_create(image->width, image->height, image->format, error);
    if (!image->pixels) return false;

    const uint8_t *at = bytes + rsti_little32(bytes + DATA_START);
    while (brush.y < image->height - 1 || (brush.y < image->height && brush.x < image->width)) {
        if (end - at < 2) return rsti_truncated(file, error);
        const uint8_t count = at[0], code = at[1];
        at += 2;
        if (count > 0) {
            paint(&brush, &code, 0, count);
        } else if (code == END_OF_ROW || code == END_OF_IMAGE) {
            skip_to(&brush, 0, code == END_OF_ROW ? brush.y + 1 : image->height);
        } else {
            const ptrdiff_t size = code == MOVE ? 2 : (ptrdiff_t)(code * brush.bits + 15) / 16 * 2;
            if (end - at < size) return rsti_truncated(file, error);
            if (code == MOVE)
                skip_to(&brush, brush.x + at[0], brush.y + at[1]);
            else
                paint(&brush, at, 1, code);
            at += size;
        }
    }
    return true;
}

const rsti_decoder rsti_bmp_rle_decoder = {measure, decode};
