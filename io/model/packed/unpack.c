#include "unpack.h"
#include "gzip.h"
#include "zip.h"

#include "io/model/readers.h"

// Two wrappings happen, as in a 3MF that a server gzipped. An archive can also hold itself.
enum { START_SIZE = 4096, MAX_WRAPPINGS = 2 };

static bool is_zip(rst_bytes start)
{
    return start.size >= 4 && memcmp(start.data, "PK\3\4", 4) == 0;
}

// Either extracts the archive's one model, or names the format that the archive as a whole has.
static bool look_into_zip(rsti_loader *loader, const rsti_source *source, rsti_text *extension,
                          rsti_source *contents)
{
    rsti_zip zip;
    if (!rsti_zip_open(loader, source, &zip)) return false;
    const rsti_zip_entry *entry =
        zip.count == 1 ? zip.entries : rsti_zip_find_extension(&zip, "amf");
    if (rsti_zip_find_extension(&zip, "model")) {
        *extension = rsti_text_from("3mf");
    } else if (rsti_zip_find_extension(&zip, "usdc") || rsti_zip_find_extension(&zip, "usda")) {
        *extension = rsti_text_from("usdz");
    } else if (entry) {
        const rsti_text inner = rsti_text_extension(rsti_text_from(entry->name));
        if (rsti_length(inner)) *extension = inner;
        return rsti_zip_claim(&zip, entry) &&
               rsti_zip_extract(&zip, entry, contents, loader->error);
    } else {
        *extension = rsti_text_from("zip");
    }
    return true;
}

// Of "part.stl.gz" and "part.stlz" alike, it is "stl".
static rsti_text extension_under_gzip(rsti_text name)
{
    rsti_text extension = rsti_text_extension(name);
    if (rsti_is(extension, "gz") || rsti_is(extension, "gzip"))
        return rsti_text_extension((rsti_text){name.at, extension.at - 1});
    if (rsti_length(extension) > 3 && rsti_lower(extension.end[-1]) == 'z') extension.end--;
    return extension;
}

// Real models shrink to a fifth or a twentieth. Deflate allows a thousandth, again at each
// wrapping.
static void limit_by_size(uint64_t *limit, size_t file_size)
{
    if (!*limit) *limit = (UINT64_C(256) << 20) + 100 * (uint64_t)file_size;
    if (*limit > PTRDIFF_MAX) *limit = PTRDIFF_MAX;
}

bool rsti_unpack(rsti_loader *loader, rsti_source *source, const char *path,
                 rsti_identity *identity)
{
    rst_error *error = loader->error;
    limit_by_size(&loader->options.limits.unpacked_bytes, source->size);
    const rst_model_format given = loader->options.format;
    rsti_text extension = rsti_text_extension(rsti_text_from(path));
    for (int wrappings = 0; wrappings <= MAX_WRAPPINGS; wrappings++) {
        if (!source->size) return rsti_refuse(error, "the file is empty");
        uint8_t bytes[START_SIZE];
        const rst_bytes start = {bytes, rsti_min(source->size, sizeof bytes)};
        if (!rsti_source_read(source, 0, start.size, bytes, error) ||
            !rsti_check_not_placeholder(start, error))
            return false;

        const bool may_be_packed = !rsti_fits_binary_stl(start, source->size);
        rsti_source contents = rsti_source_in_memory((rst_bytes){0});
        bool ok = true;
        if (may_be_packed && rsti_is_gzip(start)) {
            extension = extension_under_gzip(rsti_text_from(path));
            ok = rsti_gzip_extract(loader, source, &contents);
        } else if (may_be_packed && is_zip(start) && given != RST_MODEL_3MF &&
                   !rsti_names_zip_format(extension)) {
            ok = look_into_zip(loader, source, &extension, &contents);
        }
        if (ok && !contents.bytes) {
            identity->format = given;
            return given || rsti_detect_format(start, source->size, extension, identity, error);
        }
        rsti_source_close(loader->allocator, source);
        *source = contents;
        identity->packed = true;
        if (!ok) {
            // Lest the caller take it for a file that another reader should try.
            if (error->code == RST_ERROR_UNSUPPORTED) identity->format = RST_MODEL_UNSUPPORTED;
            return false;
        }
    }
    return rst_fail(error, RST_ERROR_LIMIT, "packed more than the limit of %d times over",
                    MAX_WRAPPINGS);
}
