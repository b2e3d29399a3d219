// Tells image files' formats, by name and by contents.
#include "bytes.h"
#include "io/file/file_system.h"
#include "io/file/path.h"

#include <rastrum/image_file.h>

enum { SIGNATURE_ROOM = 32, TGA_HEADER_SIZE = 18, BMP_INFO_OFFSET = 14 };

static bool is_bmp(rst_bytes file)
{
    if (file.size < BMP_INFO_OFFSET + 4 || !rsti_holds(file, 0, "BM")) return false;
    const uint32_t info_size = rsti_little32((const uint8_t *)file.data + BMP_INFO_OFFSET);
    return info_size >= 12 && info_size <= 124;
}

// TGA has no signature, but few values of these fields make sense together.
static bool is_tga(rst_bytes file)
{
    const uint8_t *header = file.data;
    if (file.size < TGA_HEADER_SIZE || header[1] > 1) return false;
    const int type = header[2] & ~8, bits = header[16];
    return (header[1] ? type == 1 : type == 2 || type == 3) && rsti_little16(header + 12) > 0 &&
           rsti_little16(header + 14) > 0 &&
           (bits == 8 || bits == 15 || bits == 16 || bits == 24 || bits == 32);
}

static bool is_webp(rst_bytes file)
{
    return rsti_holds(file, 0, "RIFF") && rsti_holds(file, 8, "WEBP");
}

static bool is_tiff(rst_bytes file)
{
    return file.size >= 4 && (!memcmp(file.data, "II*\0", 4) || !memcmp(file.data, "MM\0*", 4));
}

static bool is_avif(rst_bytes file)
{
    return rsti_holds(file, 4, "ftypavi");
}

static bool is_netpbm(rst_bytes file)
{
    const char *text = file.data;
    return file.size >= 3 && text[0] == 'P' && text[1] >= '1' && text[1] <= '7' &&
           (text[2] == '\n' || text[2] == '\r' || text[2] == ' ');
}

static const struct file_format {
    const char *name;
    const char *extensions[4];
    const char *signatures[2];
    bool (*matches)(rst_bytes file); ///< Where a signature at the start does not tell.
} formats[] = {
    [RST_IMAGE_UNKNOWN] = {"unknown"},
    [RST_IMAGE_PNG] = {"PNG", {".png", ".apng"}, {"\x89PNG"}},
    [RST_IMAGE_JPEG] = {"JPEG", {".jpg", ".jpeg", ".jpe", ".jfif"}, {"\xFF\xD8"}},
    [RST_IMAGE_BMP] = {"BMP", {".bmp"}, {0}, is_bmp},
    [RST_IMAGE_TGA] = {"TGA", {".tga"}, {0}, is_tga},
    [RST_IMAGE_HDR] = {"Radiance HDR", {".hdr"}, {"#?RADIANCE", "#?RGBE"}},
    [RST_IMAGE_WEBP] = {"WebP", {".webp"}, {0}, is_webp},
    [RST_IMAGE_DDS] = {"DDS", {".dds"}, {"DDS "}},
    [RST_IMAGE_KTX2] = {"KTX2", {".ktx2"}, {"\xABKTX 20\xBB"}},
    [RST_IMAGE_PFM] = {"PFM", {".pfm"}, {"Pf\n", "PF\n"}},
    [RST_IMAGE_GIF] = {"GIF", {".gif"}, {"GIF87a", "GIF89a"}},
    [RST_IMAGE_TIFF] = {"TIFF", {".tif", ".tiff"}, {0}, is_tiff},
    [RST_IMAGE_EXR] = {"OpenEXR", {".exr"}, {"v/1\x01"}},
    [RST_IMAGE_PSD] = {"Photoshop", {".psd"}, {"8BPS"}},
    [RST_IMAGE_AVIF] = {"AVIF", {".avif"}, {0}, is_avif},
    [RST_IMAGE_JPEG_XL] = {"JPEG XL", {".jxl"}, {"\xFF\x0A"}},
    [RST_IMAGE_NETPBM] = {"Netpbm", {".ppm", ".pgm", ".pbm", ".pam"}, {0}, is_netpbm},
    [RST_IMAGE_KTX1] = {"KTX 1", {".ktx"}, {"\xABKTX 11\xBB"}},
};

enum { FORMAT_COUNT = sizeof formats / sizeof *formats };

rst_image_format rst_image_format_of_name(const char *path)
{
    for (int format = 0; path && format < FORMAT_COUNT; format++)
        for (int i = 0; i < 4 && formats[format].extensions[i]; i++)
            if (rsti_has_extension(path, formats[format].extensions[i]))
                return (rst_image_format)format;
    return RST_IMAGE_UNKNOWN;
}

rst_image_format rst_image_format_of_bytes(rst_bytes file)
{
    for (int format = 0; file.data && format < FORMAT_COUNT; format++) {
        const struct file_format *known = &formats[format];
        if (known->matches && known->matches(file)) return (rst_image_format)format;
        for (int i = 0; i < 2 && known->signatures[i]; i++)
            if (rsti_holds(file, 0, known->signatures[i])) return (rst_image_format)format;
    }
    return RST_IMAGE_UNKNOWN;
}

const char *rst_image_format_name(rst_image_format format)
{
    return formats[(unsigned)format < FORMAT_COUNT ? format : RST_IMAGE_UNKNOWN].name;
}

bool rst_image_may_replace(const char *path, rst_image_format format, rst_error *error)
{
    uint8_t buffer[SIGNATURE_ROOM];
    rst_bytes start;
    if (!rsti_file_peek(path ? path : "", buffer, sizeof buffer, &start, error)) return false;
    if (start.size == 0) return true;
    const rst_image_format found = rst_image_format_of_bytes(start);
    if (found == RST_IMAGE_UNKNOWN)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "%.400s exists and is not a %s file; it would be overwritten", path,
                        rst_image_format_name(format));
    return found == format ||
           rst_fail(error, RST_ERROR_ARGUMENT, "%.400s holds %s, not %s; it would be overwritten",
                    path, rst_image_format_name(found), rst_image_format_name(format));
}
