// KTX 2.0 files. Each level holds all of its surfaces, and may be packed as a whole.
#include "container.h"
#include "io/image/bytes.h"
#include "io/image/decode/decoders.h"
#include "io/image/deflate/deflate.h"

#ifdef RSTI_HAS_ZSTD
#include <zstd.h>
#endif

// Offsets in the file.
enum { FORMAT = 12, WIDTH = 20, HEIGHT = 24, DEPTH = 28, LAYERS = 32, FACES = 36, LEVELS = 40 };
enum { SCHEME = 44, DESCRIPTOR = 48, METADATA = 56, GLOBAL_DATA = 64, LEVEL_INDEX = 80 };
enum { LEVEL_ENTRY_SIZE = 24, GLOBAL_HEADER_SIZE = 20, SLICE_ENTRY_SIZE = 20 };

enum { UNPACKED, BASIS_LZ, ZSTANDARD, ZLIB };

static const uint8_t *byte_at(rst_bytes bytes, size_t offset)
{
    return (const uint8_t *)bytes.data + offset;
}

static uint32_t field(rst_bytes bytes, size_t offset)
{
    return rsti_little32(byte_at(bytes, offset));
}

// `data` is NULL if the part does not lie inside.
static rst_bytes part_of(rst_bytes whole, uint64_t offset, uint64_t size)
{
    if (!whole.data || offset > whole.size || size > whole.size - offset) return (rst_bytes){0};
    return (rst_bytes){byte_at(whole, (size_t)offset), (size_t)size};
}

// The part whose offset and size stand at `entry`, in 32 bits each or in 64.
static rst_bytes short_part(rst_bytes whole, const uint8_t *entry)
{
    return part_of(whole, rsti_little32(entry), rsti_little32(entry + 4));
}

static rst_bytes long_part(rst_bytes whole, const uint8_t *entry)
{
    return part_of(whole, rsti_little64(entry), rsti_little64(entry + 8));
}

static bool measure(rsti_container *ktx)
{
    const rst_bytes file = ktx->file;
    if (file.size < LEVEL_INDEX) return rsti_truncated(file, ktx->error);
    if (!rsti_holds(file, 8, "\r\n\x1A\n"))
        return rsti_container_damaged(ktx, "its line endings were converted; mark it as binary");
    if (field(file, FACES) != 1 && field(file, FACES) != 6)
        return rsti_container_damaged(ktx, "it has neither one face nor six");
    if (field(file, DEPTH) > 0 && field(file, LAYERS) > 0)
        return rst_fail(ktx->error, RST_ERROR_UNSUPPORTED,
                        "a KTX2 array of volumes is not supported");
    ktx->width = field(file, WIDTH);
    ktx->height = field(file, HEIGHT) ? field(file, HEIGHT) : 1;
    ktx->levels = field(file, LEVELS);
    ktx->volume = field(file, DEPTH) > 0;
    ktx->layers = field(file, ktx->volume ? DEPTH : LAYERS);
    ktx->cube = field(file, FACES) == 6;
    // Without a format it is one of Basis Universal's, which the descriptor names.
    return field(file, FORMAT) == 0 ||
           rsti_container_take_coding(ktx, RSTI_VULKAN, field(file, FORMAT));
}

// Offsets in the data format descriptor. Each sample says what a slice or a block holds.
enum { COLOR_MODEL = 12, DESCRIPTOR_FLAGS = 15, SAMPLES = 28, SAMPLE_SIZE = 16, CHANNELS = 3 };

static bool read_basis_coding(rsti_container *ktx, rst_bytes descriptor)
{
    enum { ETC1S = 163, UASTC = 166, UASTC_HDR = 167, UASTC_HDR_6X6 = 168, XUASTC = 169 };
    enum { ETC1S_GGG = 4, UASTC_RRRG = 5, UASTC_RG = 6 };
    const uint8_t model = *byte_at(descriptor, COLOR_MODEL);
    if (model >= UASTC_HDR && model <= XUASTC)
        return rsti_container_unsupported(ktx, model == XUASTC ? "XUASTC" : "UASTC HDR");
    const size_t samples = (descriptor.size - SAMPLES) / SAMPLE_SIZE;
    if ((model != ETC1S && model != UASTC) || samples == 0)
        return rsti_container_damaged(ktx, "it states no format");

    const int last = *byte_at(descriptor, SAMPLES + (samples > 1) * SAMPLE_SIZE + CHANNELS) & 15;
    const bool green_as_alpha = last == (model == ETC1S ? ETC1S_GGG : UASTC_RRRG);
    if (green_as_alpha) memcpy(ktx->swizzle, "ra01", 4);
    ktx->coding = (rsti_coding){model == ETC1S ? RSTI_CODING_ETC1S : RSTI_CODING_UASTC, 16,
                                green_as_alpha || last == UASTC_RG ? 2 : 4};
    return true;
}

static bool read_descriptor(rsti_container *ktx)
{
    enum { PREMULTIPLIED = 1 };
    const rst_bytes descriptor = short_part(ktx->file, byte_at(ktx->file, DESCRIPTOR));
    if (!descriptor.data) return rsti_truncated(ktx->file, ktx->error);
    if (descriptor.size < SAMPLES) return rsti_container_damaged(ktx, "it has no descriptor");
    ktx->premultiplied = *byte_at(descriptor, DESCRIPTOR_FLAGS) & PREMULTIPLIED;
    return field(ktx->file, FORMAT) != 0 || read_basis_coding(ktx, descriptor);
}

// The file's swizzle reads the channels that the coding's own has put in place.
static void add_swizzle(rsti_container *ktx, const uint8_t letters[4])
{
    static const char names[6] = {'r', 'g', 'b', 'a', '0', '1'};
    char combined[4];
    for (int i = 0; i < 4; i++) {
        const char *name = memchr(names, letters[i], sizeof names);
        if (!name) return;
        combined[i] = *(ktx->swizzle[0] && name < names + 4 ? &ktx->swizzle[name - names] : name);
    }
    memcpy(ktx->swizzle, combined, sizeof combined);
}

// NULL unless the entry has this key and a value of at least `size` bytes.
static const uint8_t *value_of(rst_bytes entry, const char *key, size_t size)
{
    const size_t length = strlen(key) + 1;
    return entry.size >= length + size && !memcmp(entry.data, key, length) ? byte_at(entry, length)
                                                                           : NULL;
}

static bool read_metadata(rsti_container *ktx)
{
    const rst_bytes list = short_part(ktx->file, byte_at(ktx->file, METADATA));
    if (!list.data) return rsti_truncated(ktx->file, ktx->error);
    for (size_t at = 0; at + 4 <= list.size;) {
        const rst_bytes entry = part_of(list, at + 4, field(list, at));
        if (!entry.data) return rsti_container_damaged(ktx, "its metadata is corrupt");
        const uint8_t *swizzle = value_of(entry, "KTXswizzle", 4);
        const uint8_t *orientation = value_of(entry, "KTXorientation", 2);
        if (swizzle) add_swizzle(ktx, swizzle);
        if (orientation) ktx->bottom_up = orientation[1] == 'u' && !ktx->cube;
        at += 4 + (entry.size + 3) / 4 * 4;
    }
    return true;
}

static const uint8_t *level_entry(const rsti_container *ktx, int32_t level)
{
    return byte_at(ktx->file, LEVEL_INDEX + (size_t)level * LEVEL_ENTRY_SIZE);
}

static uint64_t level_size(const rsti_container *ktx, int32_t level)
{
    return rsti_surface_size(ktx, level) * (uint64_t)rsti_container_surfaces(ktx, level);
}

static bool check_levels(const rsti_container *ktx)
{
    const uint32_t scheme = field(ktx->file, SCHEME);
    if (scheme > ZLIB) return rsti_container_unsupported(ktx, "an unknown supercompression");
    if ((scheme == BASIS_LZ) != (ktx->coding.kind == RSTI_CODING_ETC1S))
        return rsti_container_damaged(ktx, "its supercompression does not fit its format");
    if (ktx->file.size < LEVEL_INDEX + ktx->levels * LEVEL_ENTRY_SIZE)
        return rsti_truncated(ktx->file, ktx->error);
    for (int32_t level = 0; level < (ktx->first_only ? 1 : (int32_t)ktx->levels); level++) {
        const uint8_t *entry = level_entry(ktx, level);
        const rst_bytes stored = long_part(ktx->file, entry);
        if (!stored.data) return rsti_truncated(ktx->file, ktx->error);
        const uint64_t size = scheme == UNPACKED ? stored.size : rsti_little64(entry + 16);
        if (scheme != BASIS_LZ && size != level_size(ktx, level))
            return rsti_container_damaged(ktx, "a level does not have the size of its texels");
    }
    return true;
}

// The surfaces of all levels before `level`.
static size_t surfaces_before(const rsti_container *ktx, int32_t level)
{
    size_t count = 0;
    for (int32_t i = 0; i < level; i++)
        count += (size_t)rsti_container_surfaces(ktx, i);
    return count;
}

static rst_bytes global_data(const rsti_container *ktx)
{
    return long_part(ktx->file, byte_at(ktx->file, GLOBAL_DATA));
}

// A header, an entry for each surface, and three sections.
static bool read_codebooks(rsti_container *ktx)
{
    const rst_bytes data = global_data(ktx);
    if (!data.data) return rsti_truncated(ktx->file, ktx->error);
    if (data.size < GLOBAL_HEADER_SIZE) return rsti_container_damaged(ktx, "it has no codebooks");
    rsti_etc1s_sections books = {field(data, 0) & 0xFFFF, field(data, 0) >> 16};
    rst_bytes *const sections[] = {&books.endpoints, &books.selectors, &books.codes};
    size_t at = GLOBAL_HEADER_SIZE + surfaces_before(ktx, (int32_t)ktx->levels) * SLICE_ENTRY_SIZE;
    for (size_t i = 0; i < 3; at += sections[i++]->size) {
        *sections[i] = part_of(data, at, field(data, 4 + 4 * i));
        if (!sections[i]->data) return rsti_container_damaged(ktx, "its codebooks are cut short");
    }
    ktx->codebooks = rsti_etc1s_create(&books, ktx->error);
    return ktx->codebooks != NULL;
}

static bool open_file(rsti_container *ktx)
{
    return read_descriptor(ktx) && read_metadata(ktx) && check_levels(ktx) &&
           (ktx->coding.kind != RSTI_CODING_ETC1S || read_codebooks(ktx));
}

static bool read_slices(rsti_container *ktx, int32_t level, int32_t surface, rst_image image)
{
    enum { FOLLOWS_ANOTHER_FRAME = 2 };
    const size_t index = surfaces_before(ktx, level) + (size_t)surface;
    const uint8_t *entry = byte_at(global_data(ktx), GLOBAL_HEADER_SIZE + index * SLICE_ENTRY_SIZE);
    if (entry[0] & FOLLOWS_ANOTHER_FRAME)
        return rst_fail(ktx->error, RST_ERROR_UNSUPPORTED, "KTX2 video is not supported");
    const rst_bytes stored = long_part(ktx->file, level_entry(ktx, level));
    const rst_bytes colors = short_part(stored, entry + 4), alpha = short_part(stored, entry + 12);
    return (colors.data && alpha.data && rsti_etc1s_decode(ktx->codebooks, colors, false, image) &&
            (alpha.size == 0 || rsti_etc1s_decode(ktx->codebooks, alpha, true, image))) ||
           rsti_container_damaged(ktx, "its ETC1S blocks are corrupt");
}

static bool unpack(const rsti_container *ktx, rst_bytes packed, size_t size)
{
    bool whole;
    if (field(ktx->file, SCHEME) == ZLIB) {
        const rsti_inflate_status status = rsti_zlib_inflate(packed, ktx->inflated, size, false);
        if (status == RSTI_INFLATE_NO_MEMORY)
            return rst_fail(ktx->error, RST_ERROR_MEMORY, "out of memory for a KTX2");
        whole = status == RSTI_INFLATED;
    } else {
#ifdef RSTI_HAS_ZSTD
        whole = ZSTD_decompress(ktx->inflated, size, packed.data, packed.size) == size;
#else
        return rst_fail(ktx->error, RST_ERROR_UNSUPPORTED,
                        "this build reads no KTX2 with Zstandard: it lacks libzstd");
#endif
    }
    return whole || rsti_container_damaged(ktx, "a packed level is corrupt or of the wrong length");
}

// NULL on failure. A packed level is kept until another is asked for.
static const uint8_t *level_texels(rsti_container *ktx, int32_t level)
{
    const rst_bytes stored = long_part(ktx->file, level_entry(ktx, level));
    if (field(ktx->file, SCHEME) == UNPACKED) return stored.data;
    if (ktx->inflated && ktx->inflated_level == level) return ktx->inflated;
    const size_t size = (size_t)level_size(ktx, level);
    rst_free(NULL, ktx->inflated);
    ktx->inflated = rst_allocate(NULL, size, 1, ktx->error);
    ktx->inflated_level = level;
    return ktx->inflated && unpack(ktx, stored, size) ? ktx->inflated : NULL;
}

static bool read_surface(rsti_container *ktx, int32_t level, int32_t surface, rst_image image)
{
    if (ktx->codebooks) return read_slices(ktx, level, surface, image);
    const uint8_t *texels = level_texels(ktx, level);
    return texels && rsti_decode_surface(
                         ktx, texels + rsti_surface_size(ktx, level) * (size_t)surface, image);
}

const rsti_container_kind rsti_ktx2 = {measure, open_file, read_surface};
