// The parsers of option values. The programs never call setlocale, so a point is always a point.
#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <rastrum/image.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Each scanner moves `text` past what it read.
static bool scan_integer(const char **text, int64_t low, int64_t high, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(*text, &end, 10);
    const bool valid = end != *text && errno == 0 && *value >= low && *value <= high;
    *text = end;
    return valid;
}

static bool scan_number(const char **text, double *value)
{
    char *end;
    *value = strtod(*text, &end);
    const bool valid = end != *text && isfinite(*value);
    *text = end;
    return valid;
}

static bool scan_separator(const char **text, const char *separators)
{
    while (isspace((unsigned char)**text))
        ++*text;
    return **text && strchr(separators, *(*text)++);
}

static bool expected(const char *what, rst_error *error)
{
    return rst_fail(error, RST_ERROR_ARGUMENT, "expected %s", what);
}

bool parse_integer(const char *text, int64_t low, int64_t high, int64_t *value, rst_error *error)
{
    if (scan_integer(&text, low, high, value) && !*text) return true;
    return rst_fail(error, RST_ERROR_ARGUMENT,
                    "expected a whole number from %" PRId64 " to %" PRId64, low, high);
}

bool parse_int32(const char *text, int32_t low, int32_t high, int32_t *value, rst_error *error)
{
    int64_t number;
    if (!parse_integer(text, low, high, &number, error)) return false;
    *value = (int32_t)number;
    return true;
}

bool parse_choice(const char *text, const char *const *names, size_t count, size_t *index,
                  rst_error *error)
{
    for (*index = 0; *index < count; ++*index)
        if (!strcasecmp(text, names[*index])) return true;
    rst_fail(error, RST_ERROR_ARGUMENT, "expected");
    for (size_t i = 0; i < count; i++)
        append_choice(error, names[i], i, count);
    return false;
}

bool parse_text(const char *text, void *value, rst_error *error)
{
    *(const char **)value = text;
    return *text || expected("a name", error);
}

bool parse_size(const char *text, void *value, rst_error *error)
{
    int64_t width;
    bool valid = scan_integer(&text, 1, RST_MAX_IMAGE_SIZE, &width);
    int64_t height = width;
    if (valid && *text)
        valid = scan_separator(&text, "xX,") && scan_integer(&text, 1, RST_MAX_IMAGE_SIZE, &height);
    if (!valid || *text)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "expected a size such as 640x480 or 512, from 1 to %d a side",
                        RST_MAX_IMAGE_SIZE);
    *(image_size *)value = (image_size){(int32_t)width, (int32_t)height};
    return true;
}

bool parse_number(const char *text, void *value, rst_error *error)
{
    return (scan_number(&text, value) && !*text) || expected("a number such as 1.5", error);
}

bool parse_positive(const char *text, void *value, rst_error *error)
{
    return (parse_number(text, value, NULL) && *(double *)value > 0) ||
           expected("a number above 0, such as 1.5", error);
}

bool parse_unsigned(const char *text, void *value, rst_error *error)
{
    int64_t number;
    if (!parse_integer(text, 0, UINT32_MAX, &number, error)) return false;
    *(uint32_t *)value = (uint32_t)number;
    return true;
}

bool parse_point(const char *text, void *value, rst_error *error)
{
    double *point = value;
    bool valid = scan_number(&text, &point[0]);
    for (int axis = 1; valid && axis < 3; axis++)
        valid = scan_separator(&text, ",") && scan_number(&text, &point[axis]);
    return (valid && !*text) || expected("three numbers such as 0,1.5,-2", error);
}
