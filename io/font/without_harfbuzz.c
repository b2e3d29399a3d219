// Stands in for truetype.c, so that programs still link and learn what is missing.
#include <rastrum/truetype.h>

rst_font *rst_truetype_decode(rst_bytes file, const rst_font_desc *desc, rst_error *error)
{
    (void)file, (void)desc;
    rst_fail(error, RST_ERROR_UNSUPPORTED, "this build reads no font files: it lacks HarfBuzz");
    return NULL;
}

rst_font *rst_truetype_load(const char *path, const rst_font_desc *desc, rst_error *error)
{
    (void)path;
    return rst_truetype_decode((rst_bytes){0}, desc, error);
}
