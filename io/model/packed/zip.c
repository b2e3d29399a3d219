// Only the central directory is believed: writers that stream leave the sizes out of the entries'
// own headers.
#include "zip.h"
#include "gzip.h"
#include "io/image/deflate/deflate.h"

#include "io/model/detect.h"

#include <stdlib.h>

enum {
    END_SIZE = 22,
    LOCATOR_SIZE = 20,
    END64_SIZE = 56,
    RECORD_SIZE = 46,
    HEADER_SIZE = 30,
    STORED = 0,
    DEFLATED = 8,
    ENCRYPTED = 1,
};

static uint32_t load16(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static uint64_t load64(const uint8_t *bytes)
{
    return rsti_load32(bytes) | (uint64_t)rsti_load32(bytes + 4) << 32;
}

static bool holds(const rsti_source *source, uint64_t offset, uint64_t size)
{
    return offset <= source->size && size <= source->size - offset;
}

static bool refuse_directory(rst_error *error)
{
    return rsti_refuse(error, "the ZIP archive is truncated, or its directory is damaged");
}

// The end record is followed by a comment of up to 65,535 bytes.
static bool find_directory(const rsti_zip *zip, uint64_t *offset, uint64_t *size)
{
    const rsti_source *source = zip->source;
    rst_error *error = zip->loader->error;
    const size_t length = rsti_min(source->size, LOCATOR_SIZE + END_SIZE + UINT16_MAX);
    uint8_t *tail = rsti_scratch(zip->loader, length, 1);
    if (!tail || !rsti_source_read(source, source->size - length, length, tail, error))
        return false;
    for (size_t after = length; after >= END_SIZE; after--) {
        const uint8_t *end = tail + after - END_SIZE;
        if (memcmp(end, "PK\5\6", 4) != 0) continue;
        *size = rsti_load32(end + 12);
        *offset = rsti_load32(end + 16);
        if (end - tail >= LOCATOR_SIZE && memcmp(end - LOCATOR_SIZE, "PK\6\7", 4) == 0) {
            const uint64_t place = load64(end - LOCATOR_SIZE + 8);
            uint8_t end64[END64_SIZE];
            if (!holds(source, place, sizeof end64)) continue;
            if (!rsti_source_read(source, (size_t)place, sizeof end64, end64, error)) return false;
            *size = load64(end64 + 40);
            *offset = load64(end64 + 48);
        }
        if (holds(source, *offset, *size)) return true;
    }
    return refuse_directory(error);
}

// The ZIP64 field holds, in this order, those of three numbers that are all ones in the record.
static void widen(rsti_zip_entry *entry, const uint8_t *fields, size_t size)
{
    uint64_t *const numbers[] = {&entry->size, &entry->packed_size, &entry->offset};
    for (size_t at = 0; at + 4 <= size; at += 4 + load16(fields + at + 2)) {
        if (load16(fields + at) != 1) continue;
        const size_t end = rsti_min(size, at + 4 + load16(fields + at + 2));
        for (size_t i = 0, next = at + 4; i < RSTI_COUNT_OF(numbers) && next + 8 <= end; i++) {
            if (*numbers[i] != UINT32_MAX) continue;
            *numbers[i] = load64(fields + next);
            next += 8;
        }
    }
}

void rsti_zip_normalize(char *name)
{
    char *out = name;
    for (const char *at = name; *at; at++) {
        char c = *at;
        if (c == '%' && rsti_hex_digit(at[1]) >= 0 && rsti_hex_digit(at[2]) >= 0) {
            c = (char)(16 * rsti_hex_digit(at[1]) + rsti_hex_digit(at[2]));
            at += 2;
        }
        if (c == '\\') c = '/';
        if (c == '/' && out - name == 1 && *name == '.') out = name;
        if (c != '/' || out != name) *out++ = rsti_lower(c);
    }
    *out = '\0';
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const rsti_zip_entry *)a)->name, ((const rsti_zip_entry *)b)->name);
}

static int by_name_then_newest(const void *first, const void *second)
{
    const rsti_zip_entry *a = first, *b = second;
    const int order = by_name(a, b);
    return order ? order : (a->offset < b->offset) - (a->offset > b->offset);
}

// A program that appends to an archive leaves the older entry of that name in it.
static void sort_entries(rsti_zip *zip)
{
    qsort(zip->entries, zip->count, sizeof *zip->entries, by_name_then_newest);
    size_t kept = 0;
    for (size_t i = 0; i < zip->count; i++)
        if (!kept || by_name(&zip->entries[kept - 1], &zip->entries[i]) != 0)
            zip->entries[kept++] = zip->entries[i];
    zip->count = kept;
}

bool rsti_zip_open(rsti_loader *loader, const rsti_source *source, rsti_zip *zip)
{
    *zip = (rsti_zip){.loader = loader, .source = source};
    uint64_t offset = 0, size = 0;
    if (!find_directory(zip, &offset, &size)) return false;
    uint8_t *record = rsti_scratch(loader, (size_t)size, 1);
    if (!record || !rsti_source_read(source, (size_t)offset, (size_t)size, record, loader->error))
        return false;
    zip->entries = rsti_scratch(loader, (size_t)size / RECORD_SIZE, sizeof *zip->entries);
    if (!zip->entries) return false;

    for (size_t length; size >= RECORD_SIZE; record += length, size -= length) {
        const size_t name_size = load16(record + 28), fields_size = load16(record + 30);
        length = RECORD_SIZE + name_size + fields_size + load16(record + 32);
        if (memcmp(record, "PK\1\2", 4) != 0 || length > size)
            return refuse_directory(loader->error);
        // The name moves to the record's start, which makes room for its final zero.
        char *name = (char *)record;
        rsti_zip_entry entry = {.name = name,
                                .flags = load16(record + 8),
                                .method = load16(record + 10),
                                .checksum = rsti_load32(record + 16),
                                .packed_size = rsti_load32(record + 20),
                                .size = rsti_load32(record + 24),
                                .offset = rsti_load32(record + 42)};
        widen(&entry, record + RECORD_SIZE + name_size, fields_size);
        memmove(name, record + RECORD_SIZE, name_size);
        name[name_size] = '\0';
        rsti_zip_normalize(name);
        const bool is_file = *name && name[strlen(name) - 1] != '/';
        if (is_file && !rsti_starts_with(rsti_text_from(name), "__macosx/"))
            zip->entries[zip->count++] = entry;
    }
    sort_entries(zip);
    return true;
}

const rsti_zip_entry *rsti_zip_find(const rsti_zip *zip, const char *name)
{
    const rsti_zip_entry key = {.name = name};
    return bsearch(&key, zip->entries, zip->count, sizeof key, by_name);
}

const rsti_zip_entry *rsti_zip_find_extension(const rsti_zip *zip, const char *extension)
{
    for (size_t i = 0; i < zip->count; i++)
        if (rsti_is(rsti_text_extension(rsti_text_from(zip->entries[i].name)), extension))
            return &zip->entries[i];
    return NULL;
}

static bool refuse_entry(const rsti_zip_entry *entry, rst_error *error)
{
    return rsti_refuse(error, "\"%.200s\" in the ZIP archive is damaged", entry->name);
}

bool rsti_zip_claim(rsti_zip *zip, const rsti_zip_entry *entry)
{
    const rsti_loader *loader = zip->loader;
    if (entry->flags & ENCRYPTED || (entry->method != STORED && entry->method != DEFLATED))
        return rst_fail(loader->error, RST_ERROR_UNSUPPORTED,
                        "%s is not supported; pack \"%.200s\" as an ordinary ZIP archive",
                        entry->flags & ENCRYPTED ? "encryption" : "compression other than deflate",
                        entry->name);
    if (entry->size > loader->options.limits.unpacked_bytes - zip->claimed)
        return rsti_refuse_unpacked_size(loader);
    zip->claimed += entry->size;
    return (entry->size / RSTI_BEST_DEFLATE_RATIO <= entry->packed_size &&
            (entry->method != STORED || entry->size == entry->packed_size)) ||
           refuse_entry(entry, loader->error);
}

static bool inflate_entry(const rsti_zip *zip, const rsti_zip_entry *entry, size_t offset,
                          void *destination, rst_error *error)
{
    const size_t size = (size_t)entry->packed_size;
    void *packed = rst_allocate(zip->loader->allocator, size, 1, error);
    bool ok = packed && rsti_source_read(zip->source, offset, size, packed, error);
    if (ok) {
        const rsti_inflation done =
            rsti_inflate((rst_bytes){packed, size}, destination, (size_t)entry->size);
        if (done.status == RSTI_INFLATE_NO_MEMORY)
            ok = rst_fail(error, RST_ERROR_MEMORY, "out of memory");
        else if (done.status != RSTI_INFLATED || done.made != entry->size)
            ok = refuse_entry(entry, error);
    }
    rst_free(zip->loader->allocator, packed);
    return ok;
}

bool rsti_zip_extract(const rsti_zip *zip, const rsti_zip_entry *entry, rsti_source *contents,
                      rst_error *error)
{
    *contents = rsti_source_in_memory((rst_bytes){0});
    uint8_t header[HEADER_SIZE];
    if (!holds(zip->source, entry->offset, sizeof header)) return refuse_entry(entry, error);
    if (!rsti_source_read(zip->source, (size_t)entry->offset, sizeof header, header, error))
        return false;
    const uint64_t offset = entry->offset + HEADER_SIZE + load16(header + 26) + load16(header + 28);
    if (memcmp(header, "PK\3\4", 4) != 0 || !holds(zip->source, offset, entry->packed_size))
        return refuse_entry(entry, error);

    const size_t size = contents->size = (size_t)entry->size;
    void *bytes = rst_allocate(zip->loader->allocator, size, 1, error);
    contents->bytes = contents->loaded = bytes;
    return bytes &&
           (entry->method == STORED
                ? rsti_source_read(zip->source, (size_t)offset, size, bytes, error)
                : inflate_entry(zip, entry, (size_t)offset, bytes, error)) &&
           (rsti_crc32(bytes, size) == entry->checksum || refuse_entry(entry, error));
}
