// BMP files with a palette, plain or in runs. stb_image reads no runs, and takes the colour of an
// index past the palette from its stack.
#include "decoders.h"
#include "io/image/bytes.h"

// Offsets in the file. The oldest header, of OS/2, has a width and a height of 16 bits, and no
// more.
enum { DATA_START = 10, INFO = 14, WIDTH = 18, HEIGHT = 22, BITS = 28, CODING = 30, COLORS = 46 };
enum { OLD_HEIGHT = 20, OLD_BITS = 24, OLD_INFO_SIZE = 12, INFO_SIZE = 40 };
enum { PLAIN, RLE8, RLE4 };
/// What follows a count of zero. Any larger value is the length of a list of indices.
enum { END_OF_ROW, END_OF_IMAGE, MOVE };

typedef struct header {
    int32_t width, height; ///< A negative height puts the top row first.
    uint32_t bits, coding, colors;
    bool is_old;
} header;

typedef struct painter {
    rst_image image;
    bool top_down;
    uint32_t bits;
    rst_color palette[256];
    int32_t x, y; ///< `y` counts rows in the file's order.
} painter;

// All zeros for a header that is cut short or of another kind.
static header read_header(rst_bytes file)
{
    const uint8_t *bytes = file.data;
    const uint32_t size = rsti_little32(bytes + INFO);
    if (size > file.size - INFO) return (header){0};
    if (size == OLD_INFO_SIZE)
        return (header){(int32_t)rsti_little16(bytes + WIDTH),
                        (int32_t)rsti_little16(bytes + OLD_HEIGHT), rsti_little16(bytes + OLD_BITS),
                        .is_old = true};
    if (size < INFO_SIZE) return (header){0};
    return (header){(int32_t)rsti_little32(bytes + WIDTH), (int32_t)rsti_little32(bytes + HEIGHT),
                    rsti_little16(bytes + BITS), rsti_little32(bytes + CODING),
                    rsti_little32(bytes + COLORS)};
}

bool rsti_bmp_is_indexed(rst_bytes file)
{
    const uint32_t bits = read_header(file).bits;
    return bits == 1 || bits == 2 || bits == 4 || bits == 8;
}

static bool measure(rst_bytes file, rst_image *image, rst_error *error)
{
    const header info = read_header(file);
    image->width = info.width;
    image->height = info.height < 0 && info.height > INT32_MIN ? -info.height : info.height;
    return info.coding == PLAIN || (info.coding == RLE8 && info.bits == 8) ||
           (info.coding == RLE4 && info.bits == 4) ||
           rst_fail(error, RST_ERROR_FORMAT, "damaged BMP: its coding does not fit its bit depth");
}

// Indices past its end are black.
static bool read_palette(rst_bytes file, const header *info, painter *brush)
{
    const uint8_t *bytes = file.data;
    const size_t start = INFO + rsti_little32(bytes + INFO),
                 end = rsti_little32(bytes + DATA_START);
    if (end < start || end > file.size) return false;
    const size_t color_size = info->is_old ? 3 : 4, room = (end - start) / color_size;
    const size_t count = info->colors > 0 && info->colors < room ? info->colors : room;
    for (size_t i = 0; i < 256; i++) {
        const uint8_t *blue_first =
            i < count ? bytes + start + color_size * i : (const uint8_t[3]){0};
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
        const size_t bit = i * brush->bits;
        const uint8_t from_top = (uint8_t)(indices[step * bit / 8] << bit % 8);
        row[brush->x++] = brush->palette[from_top >> (8 - brush->bits)];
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

static bool paint_runs(painter *brush, const uint8_t *at, const uint8_t *end)
{
    const rst_image image = brush->image;
    while (brush->y < image.height - 1 || (brush->y < image.height && brush->x < image.width)) {
        if (end - at < 2) return false;
        const uint8_t count = at[0], code = at[1];
        at += 2;
        if (count > 0) {
            paint(brush, &code, 0, count);
        } else if (code == END_OF_ROW || code == END_OF_IMAGE) {
            skip_to(brush, 0, code == END_OF_ROW ? brush->y + 1 : image.height);
        } else {
            const ptrdiff_t size = code == MOVE ? 2 : (ptrdiff_t)(code * brush->bits + 15) / 16 * 2;
            if (end - at < size) return false;
            if (code == MOVE)
                skip_to(brush, brush->x + at[0], brush->y + at[1]);
            else
                paint(brush, at, 1, code);
            at += size;
        }
    }
    return true;
}

// Rows are padded to four bytes, though some files end without the last one's padding.
static bool paint_rows(painter *brush, const uint8_t *at, const uint8_t *end)
{
    const size_t size = ((size_t)brush->image.width * brush->bits + 7) / 8,
                 stride = (size + 3) / 4 * 4;
    if ((size_t)(end - at) < stride * (size_t)(brush->image.height - 1) + size) return false;
    for (; brush->y < brush->image.height; brush->y++, brush->x = 0)
        paint(brush, at + stride * (size_t)brush->y, 1, brush->image.width);
    return true;
}

static bool decode(rst_bytes file, const rst_decode_options *options, rst_image *image,
                   rst_error *error)
{
    (void)options;
    const header info = read_header(file);
    painter brush = {.top_down = info.height < 0, .bits = info.bits};
    if (!read_palette(file, &info, &brush)) return rsti_truncated(file, error);
    *image = brush.image = rst_image_create(image->width, image->height, image->format, error);
    if (!image->pixels) return false;
    const uint8_t *bytes = file.data, *start = bytes + rsti_little32(bytes + DATA_START);
    return (info.coding == PLAIN ? paint_rows : paint_runs)(&brush, start, bytes + file.size) ||
           rsti_truncated(file, error);
}

const rsti_decoder rsti_indexed_bmp_decoder = {measure, decode};
