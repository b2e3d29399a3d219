// DirectDraw Surface files, with or without the header that Direct3D 10 added. Each face or layer
// holds its whole chain of levels, but a volume holds all layers of one level before the next.
#include "container.h"
#include "io/image/bytes.h"
#include "io/image/decode/decoders.h"

// Offsets in the file.
enum { HEADER_SIZE = 4, HEIGHT = 12, WIDTH = 16, DEPTH = 24, LEVELS = 28 };
enum { PIXEL_FLAGS = 80, CODE = 84, BITS = 88, MASKS = 92, SHAPE = 112, END = 128 };
enum { FORMAT = END, DIMENSION = 132, FLAGS = 136, LAYERS = 140, ALPHA_MODE = 144, END_10 = 148 };

static uint32_t field(const rsti_container *dds, size_t offset)
{
    return rsti_little32((const uint8_t *)dds->file.data + offset);
}

static bool is_one_run_of_bits(uint64_t mask)
{
    const uint64_t lowest = mask & (~mask + 1);
    return ((mask + lowest) & mask) == 0;
}

static bool read_masks(rsti_container *dds)
{
    enum { HAS_ALPHA = 1, ONLY_ALPHA = 2, PALETTE = 0x28, RGB = 0x40, YUV = 0x200 };
    enum { GREY = 0x20000, SIGNED = 0x80000 };
    const uint32_t flags = field(dds, PIXEL_FLAGS), bits = field(dds, BITS);
    if (flags & (PALETTE | YUV))
        return rsti_container_unsupported(dds, flags & YUV ? "YUV texels" : "a palette");
    if (!(flags & (ONLY_ALPHA | RGB | GREY | SIGNED)) || bits % 8 != 0 || bits < 8 || bits > 32)
        return rsti_container_damaged(dds, "it states no format, or an impossible one");

    dds->coding = (rsti_coding){RSTI_CODING_MASKS, (uint8_t)(bits / 8), 0, flags & SIGNED};
    uint64_t *masks = dds->coding.masks;
    for (size_t i = 0; i < 4; i++)
        if (flags & (i < 3 ? RGB | GREY | SIGNED : HAS_ALPHA | ONLY_ALPHA | SIGNED))
            masks[i] = field(dds, MASKS + 4 * i);
    if (flags & GREY) {
        // Pillow writes the masks of 32 bits for grey of 8, and for grey and alpha of 16.
        if (masks[0] >> bits) masks[0] = 0xFF;
        if (masks[3] >> bits) masks[3] = bits == 16 ? 0xFF00 : 0;
        masks[1] = masks[2] = masks[0];
    }
    for (uint8_t i = 0; i < 4; i++) {
        if (masks[i] >> bits || !is_one_run_of_bits(masks[i]))
            return rsti_container_damaged(dds, "the mask of a channel does not fit its texels");
        if (masks[i]) dds->coding.channels = i + 1;
    }
    return dds->coding.channels > 0 || rsti_container_damaged(dds, "it has no channel");
}

static bool read_header_10(rsti_container *dds)
{
    enum { VOLUME = 4, CUBE = 4, PREMULTIPLIED = 2, OPAQUE = 3 };
    dds->start = END_10;
    if (dds->file.size < END_10) return rsti_truncated(dds->file, dds->error);
    dds->volume = field(dds, DIMENSION) == VOLUME;
    dds->cube = field(dds, FLAGS) & CUBE;
    dds->layers = field(dds, LAYERS) > 1 ? field(dds, LAYERS) : 0;
    if (dds->volume && dds->layers > 0)
        return rsti_container_damaged(dds, "it is both a volume and an array");
    const uint32_t alpha = field(dds, ALPHA_MODE) & 7;
    if (!rsti_container_take_coding(dds, RSTI_DXGI, field(dds, FORMAT))) return false;
    dds->premultiplied = alpha == PREMULTIPLIED;
    if (alpha == OPAQUE && dds->coding.channels == 4) memcpy(dds->swizzle, "rgb1", 4);
    return true;
}

static bool read_header_9(rsti_container *dds, bool has_code)
{
    enum { CUBE = 0x200, ALL_FACES = 0xFC00, VOLUME = 0x200000 };
    const uint32_t shape = field(dds, SHAPE);
    dds->start = END;
    dds->cube = shape & CUBE;
    dds->volume = shape & VOLUME;
    if (dds->cube && (shape & ALL_FACES) != ALL_FACES)
        return rst_fail(dds->error, RST_ERROR_UNSUPPORTED,
                        "a DDS cube that lacks some of its faces is not supported");
    if (!has_code) return read_masks(dds);
    dds->premultiplied = rsti_holds(dds->file, CODE, "DXT2") || rsti_holds(dds->file, CODE, "DXT4");
    return rsti_container_take_coding(dds, RSTI_DIRECT3D_9, field(dds, CODE));
}

// Many writers leave out the flags that say which fields count, so only the fields are read.
static bool measure(rsti_container *dds)
{
    enum { HAS_CODE = 4 };
    if (dds->file.size < END) return rsti_truncated(dds->file, dds->error);
    if (field(dds, HEADER_SIZE) != END - HEADER_SIZE)
        return rsti_container_damaged(dds, "its header has the wrong size");
    dds->width = field(dds, WIDTH);
    dds->height = field(dds, HEIGHT);
    dds->levels = field(dds, LEVELS);
    const bool has_code = field(dds, PIXEL_FLAGS) & HAS_CODE;
    if (!(has_code && rsti_holds(dds->file, CODE, "DX10") ? read_header_10(dds)
                                                          : read_header_9(dds, has_code)))
        return false;
    if (!dds->volume) return true;
    dds->layers = field(dds, DEPTH);
    return dds->layers > 0 || rsti_container_damaged(dds, "its depth is zero");
}

// The levels before `level`, of a volume or of one face or layer.
static uint64_t chain_size(const rsti_container *dds, int32_t level)
{
    uint64_t size = 0;
    for (int32_t i = 0; i < level; i++)
        size += rsti_surface_size(dds, i) *
                (uint64_t)(dds->volume ? rsti_container_surfaces(dds, i) : 1);
    return size;
}

static uint64_t whole_size(const rsti_container *dds)
{
    const int32_t chains = dds->volume ? 1 : rsti_container_surfaces(dds, 0);
    return dds->start + chain_size(dds, (int32_t)dds->levels) * (uint64_t)chains;
}

static bool open_file(rsti_container *dds)
{
    // Old writers pad rows to four bytes, and the pitch that they state cannot be trusted.
    dds->row_alignment = 4;
    if (whole_size(dds) != dds->file.size) dds->row_alignment = 1;
    const uint64_t needed =
        dds->first_only ? dds->start + rsti_surface_size(dds, 0) : whole_size(dds);
    return needed <= dds->file.size || rsti_truncated(dds->file, dds->error);
}

static bool read_surface(rsti_container *dds, int32_t level, int32_t surface, rst_image image)
{
    const uint64_t step =
        dds->volume ? rsti_surface_size(dds, level) : chain_size(dds, (int32_t)dds->levels);
    const uint64_t offset = dds->start + chain_size(dds, level) + step * (uint64_t)surface;
    return rsti_decode_surface(dds, (const uint8_t *)dds->file.data + offset, image);
}

const rsti_container_kind rsti_dds = {measure, open_file, read_surface};
