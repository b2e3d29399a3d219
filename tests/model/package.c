// The records are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "package.h"

#include <rastrum/image_file.h>

#include <libdeflate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ENTRIES = 16, MAX_NAME = 64 };

typedef struct written {
    uint64_t offset, packed_size;
} written;

static uint8_t *archive;
static size_t archive_size;

static void put(uint64_t number, int bytes)
{
    for (int i = 0; i < bytes; i++, number >>= 8)
        archive[archive_size++] = (uint8_t)number;
}

static void put_bytes(const void *bytes, size_t size)
{
    memcpy(archive + archive_size, bytes, size);
    archive_size += size;
}

// Its header leaves the checksum and the sizes zero, as writers that stream do.
static written put_entry(const package_entry *entry, package_style style)
{
    const rst_bytes contents = entry->contents;
    written result = {archive_size, contents.size};
    put_bytes("PK\3\4\24\0\10\0", 8);
    put(style == PACKAGE_STORED ? 0 : 8, 18);
    put(strlen(entry->name), 4);
    put_bytes(entry->name, strlen(entry->name));
    if (style == PACKAGE_STORED) {
        put_bytes(contents.data, contents.size);
        return result;
    }
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    result.packed_size = libdeflate_deflate_compress(
        compressor, contents.data, contents.size, archive + archive_size, 2 * contents.size + 64);
    archive_size += result.packed_size;
    libdeflate_free_compressor(compressor);
    return result;
}

static void put_record(const package_entry *entry, written place, package_style style)
{
    const uint64_t elsewhere = style == PACKAGE_ZIP64 ? UINT32_MAX : 0;
    put_bytes("PK\1\2\55\0\55\0\10\0", 10);
    put(style == PACKAGE_STORED ? 0 : 8, 6);
    put(libdeflate_crc32(0, entry->contents.data, entry->contents.size), 4);
    put(place.packed_size | elsewhere, 4);
    put(entry->contents.size | elsewhere, 4);
    put(strlen(entry->name), 2);
    put(elsewhere ? 28 : 0, 12);
    put(place.offset | elsewhere, 4);
    put_bytes(entry->name, strlen(entry->name));
    if (!elsewhere) return;
    put_bytes("\1\0\30\0", 4);
    put(entry->contents.size, 8);
    put(place.packed_size, 8);
    put(place.offset, 8);
}

static void put_end(size_t count, size_t directory, package_style style)
{
    const uint64_t elsewhere = style == PACKAGE_ZIP64 ? UINT32_MAX : 0, end = archive_size;
    if (elsewhere) {
        put_bytes("PK\6\6", 4);
        put(44, 8);
        put(45 << 16 | 45, 12);
        put(count, 8);
        put(count, 8);
        put(end - directory, 8);
        put(directory, 8);
        put_bytes("PK\6\7\0\0\0\0", 8);
        put(end, 8);
        put(1, 4);
    }
    put_bytes("PK\5\6\0\0\0\0", 8);
    put(count << 16 | count | elsewhere, 4);
    put((end - directory) | elsewhere, 4);
    put(directory | elsewhere, 6);
}

rst_bytes package_of(const package_entry *entries, size_t count, package_style style)
{
    size_t capacity = 256;
    for (size_t i = 0; i < count; i++)
        capacity += 2 * (entries[i].contents.size + strlen(entries[i].name)) + 256;
    free(archive);
    archive = malloc(capacity);
    archive_size = 0;
    if (!archive || count > MAX_ENTRIES) abort();
    written places[MAX_ENTRIES];
    for (size_t i = 0; i < count; i++)
        places[i] = put_entry(&entries[i], style);
    const size_t directory = archive_size;
    for (size_t i = 0; i < count; i++)
        put_record(&entries[i], places[i], style);
    put_end(count, directory, style);
    return (rst_bytes){archive, archive_size};
}

static const char *next(const char *at, const char *end, char wanted)
{
    const char *found = memchr(at, wanted, (size_t)(end - at));
    return found ? found : end;
}

rst_bytes package_from_text(rst_bytes text)
{
    static rst_color texels[] = {
        {255, 0, 0, 255}, {0, 0, 255, 0}, {255, 0, 0, 255}, {0, 0, 255, 0}};
    static rst_bytes picture;
    if (!picture.data)
        picture = rst_png_encode((rst_image){texels, 2, 2, 0, RST_RGBA8_STRAIGHT}, NULL);
    package_entry entries[MAX_ENTRIES] = {{"3D/t.png", picture}};
    char names[MAX_ENTRIES][MAX_NAME] = {[1] = "3D/3dmodel.model"};
    const char *at = text.data, *const end = at + text.size;
    for (size_t count = 2;; count++) {
        const char *feed = next(at, end, '\f');
        entries[count - 1] = (package_entry){names[count - 1], {at, (size_t)(feed - at)}};
        if (feed == end || count == MAX_ENTRIES) return package_of(entries, count, PACKAGE_STORED);
        at = next(feed, end, '\n');
        snprintf(names[count], MAX_NAME, "%.*s", (int)(at - feed - 1), feed + 1);
    }
}
