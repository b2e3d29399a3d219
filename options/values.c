// The parsers of option values. They expect the C locale, in which a point is a point.
#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <rastrum/color.h>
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

bool parse_between(const char *text, double low, double high, double *value, rst_error *error)
{
    return (parse_number(text, value, NULL) && *value >= low && *value <= high) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "expected a number from %g to %g", low, high);
}

bool parse_numbers(const char *text, double *values, size_t count)
{
    bool valid = scan_number(&text, &values[0]);
    for (size_t i = 1; valid && i < count; i++)
        valid = scan_separator(&text, ",") && scan_number(&text, &values[i]);
    return valid && !*text;
}

bool parse_point(const char *text, void *value, rst_error *error)
{
    return parse_numbers(text, value, 3) || expected("three numbers such as 0,1.5,-2", error);
}

bool parse_bytes(const char *text, void *value, rst_error *error)
{
    static const char units[] = "KMGT";
    double number;
    const bool scanned = scan_number(&text, &number);
    const char *unit = *text ? strchr(units, toupper((unsigned char)*text)) : NULL;
    if (unit) {
        number = ldexp(number, 10 * (int)(unit - units + 1));
        text += strcasecmp(text + 1, "iB") == 0 ? 2 : 1;
    }
    if (!scanned || (*text && strcasecmp(text, "B") != 0) || number < 1 || number > 0x1p62)
        return expected("a size such as 500M or 1.5G", error);
    *(uint64_t *)value = (uint64_t)number;
    return true;
}

static bool parse_channels(const char *text, rst_color *color, rst_error *error)
{
    int64_t channels[4] = {0, 0, 0, UINT8_MAX};
    size_t count = 1;
    bool valid = scan_integer(&text, 0, UINT8_MAX, &channels[0]);
    for (; valid && *text && count < 4; count++)
        valid = scan_separator(&text, ",") && scan_integer(&text, 0, UINT8_MAX, &channels[count]);
    if (!valid || *text || count < 3)
        return expected("R,G,B or R,G,B,A as whole numbers from 0 to 255", error);
    *color = (rst_color){(uint8_t)channels[0], (uint8_t)channels[1], (uint8_t)channels[2],
                         (uint8_t)channels[3]};
    return true;
}

bool parse_color(const char *text, void *value, rst_error *error)
{
    if (strchr(text, ',')) return parse_channels(text, value, error);
    const char *digits = text + (*text == '#');
    const size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (!digits[length] && (length == 6 || length == 8)) {
        const unsigned long number = strtoul(digits, NULL, 16);
        const unsigned long rgba = length == 6 ? number << 8 | 0xFF : number;
        *(rst_color *)value = (rst_color){(uint8_t)(rgba >> 24), (uint8_t)(rgba >> 16),
                                          (uint8_t)(rgba >> 8), (uint8_t)rgba};
        return true;
    }
    // XNA spells it "gray"; CSS takes both.
    char name[32];
    snprintf(name, sizeof name, "%s", text);
    for (char *at = name; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    char *grey = strstr(name, "grey");
    if (grey) grey[2] = 'a';
    if (rst_color_from_name(name, value)) return true;

    const char *names[RST_NAMED_COLOR_COUNT];
    for (size_t i = 0; i < RST_NAMED_COLOR_COUNT; i++)
        names[i] = rst_color_name(i);
    const char *nearest = nearest_name(text, names, RST_NAMED_COLOR_COUNT);
    rst_fail(error, RST_ERROR_ARGUMENT, "expected a colour's name, RRGGBB or RRGGBBAA");
    return nearest &&
           rst_fail(error, RST_ERROR_ARGUMENT, "%s; did you mean %s?", error->message, nearest);
}
