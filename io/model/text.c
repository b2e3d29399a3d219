#include "text.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

static const char byte_order_mark[] = "\xEF\xBB\xBF";

size_t rsti_rare_blank_length(rsti_text text)
{
    if (*text.at == '\\') {
        const char *at = text.at + 1;
        while (at < text.end && (*at == ' ' || *at == '\t'))
            at++;
        return at < text.end && (*at == '\n' || *at == '\r');
    }
    if (rsti_starts_with(text, "\xC2\xA0")) return 2;
    return rsti_starts_with(text, byte_order_mark) ? 3 : 0;
}

typedef uint8_t byte_vector __attribute__((vector_size(16)));

static const char *line_end(const char *at, const char *end)
{
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    for (; end - at >= 16; at += 16) {
        byte_vector bytes;
        memcpy(&bytes, at, sizeof bytes);
        const byte_vector endings = (byte_vector)((bytes == '\n') | (bytes == '\r'));
        uint64_t halves[2];
        memcpy(halves, &endings, sizeof halves);
        if (halves[0]) return at + __builtin_ctzll(halves[0]) / 8;
        if (halves[1]) return at + 8 + __builtin_ctzll(halves[1]) / 8;
    }
#endif
    while (at < end && *at != '\n' && *at != '\r')
        at++;
    return at;
}

rsti_text rsti_next_line(rsti_text *text)
{
    const rsti_text line = {text->at, line_end(text->at, text->end)};
    const char *at = line.end;
    if (at < text->end && *at++ == '\r' && at < text->end && *at == '\n') at++;
    text->at = at;
    return line;
}

rsti_text rsti_trim(rsti_text text)
{
    rsti_skip_blanks(&text);
    rsti_text trimmed = {text.at, text.at};
    for (rsti_text word; rsti_length(word = rsti_next_word(&text));)
        trimmed.end = word.end;
    return trimmed;
}

int rsti_compare(rsti_text a, rsti_text b)
{
    const size_t a_length = rsti_length(a), b_length = rsti_length(b);
    const int order = memcmp(a.at, b.at, rsti_min(a_length, b_length));
    return order ? order : (a_length > b_length) - (a_length < b_length);
}

char *rsti_copy_text(rsti_loader *loader, rsti_text text)
{
    char *copy = rsti_scratch(loader, rsti_length(text) + 1, 1);
    return copy ? memcpy(copy, text.at, rsti_length(text)) : NULL;
}

const double rsti_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                     1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                     1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

// Powers up to 10^22 are exact, so ordinary numbers are rounded once (Clinger, "How to Read
// Floating Point Numbers Accurately", 1990).
static double scale_by_ten(double value, int64_t exponent)
{
    const double *powers = rsti_powers_of_ten;
    if (exponent <= 0 && exponent >= -22) return value / powers[-exponent];
    for (; exponent > 22 && value != 0 && value <= DBL_MAX; exponent -= 22)
        value *= 1e22;
    for (; exponent < -22 && value != 0; exponent += 22)
        value /= 1e22;
    if (exponent > 22 || exponent < -22) return value;
    return exponent < 0 ? value / powers[-exponent] : value * powers[exponent];
}

// "nan", "-nan(ind)", "Infinity" and Microsoft's "1.#INF00".
static bool take_special_number(rsti_text *text, double *number)
{
    rsti_text rest = *text, word = rsti_next_word(&rest);
    const bool negative = rsti_starts_with(word, "-");
    word.at += negative || rsti_starts_with(word, "+");
    if (rsti_is(word, "inf") || rsti_is(word, "infinity") || rsti_starts_with(word, "1.#inf"))
        *number = negative ? -INFINITY : INFINITY;
    else if (rsti_is(word, "nan") || rsti_starts_with(word, "nan(") ||
             rsti_starts_with(word, "1.#"))
        *number = NAN;
    else
        return false;
    *text = rest;
    return true;
}

// Of a run of digits that may hold a point, keeps the leading ones. Returns how many it dropped.
static int64_t shorten(rsti_text run, uint64_t *digits)
{
    int64_t dropped = 0;
    for (*digits = 0; run.at < run.end; run.at++) {
        if (!rsti_is_digit(*run.at)) continue;
        if (*digits < 100000000000000000u)
            *digits = *digits * 10 + (uint64_t)(*run.at - '0');
        else
            dropped++;
    }
    return dropped;
}

bool rsti_next_number(rsti_text *text, double *number)
{
    if (!rsti_skip_blanks(text)) return false;
    const char *first = text->at, *end = text->end;
    const bool negative = *first == '-';
    first += negative || *first == '+';

    uint64_t digits = 0;
    int64_t exponent = 0;
    const char *at = rsti_add_digits(first, end, &digits);
    bool has_digits = at != first;
    // Exporters that print by their locale write a decimal comma.
    if (at < end && (*at == '.' || (*at == ',' && end - at > 1 && rsti_is_digit(at[1])))) {
        const char *fraction = at + 1;
        at = rsti_add_digits(fraction, end, &digits);
        exponent = fraction - at;
        has_digits |= at != fraction;
    }
    if (at - first > RSTI_MAX_DIGITS) exponent += shorten((rsti_text){first, at}, &digits);
    rsti_text rest = {at, end};
    if (at < end && (*at == 'e' || *at == 'E')) {
        int64_t written = 0;
        rest.at++;
        has_digits &= rsti_take_integer(&rest, &written);
        exponent += written;
    }
    if (!has_digits || (rest.at < end && !rsti_blank_length(rest))) {
        if (take_special_number(text, number)) return true;
        if (!has_digits || !rsti_at_boundary(rest)) return false;
    }
    const double value = scale_by_ten((double)(int64_t)digits, exponent);
    *number = negative ? -value : value;
    *text = rest;
    return true;
}

bool rsti_is_utf16(rst_bytes start)
{
    const rsti_text text = rsti_text_of(start);
    return rsti_starts_with(text, "\xFF\xFE") || rsti_starts_with(text, "\xFE\xFF");
}

static char *put_utf8(char *to, uint32_t code)
{
    static const uint8_t marks[] = {0, 0xC0, 0xE0, 0xF0};
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *to++ = (char)(marks[following] | code >> 6 * following);
    while (following-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * following & 0x3F));
    return to;
}

static bool convert_utf16(rsti_loader *loader, rsti_text *text)
{
    enum { FIRST_HALF = 0xD800, SECOND_HALF = 0xDC00, HALF_MASK = 0xFC00 };
    const uint8_t *at = (const uint8_t *)text->at, *end = (const uint8_t *)text->end;
    char *output = rsti_scratch(loader, rsti_length(*text) / 2 * 3, 1);
    if (!output) return false;
    text->at = output;
    const size_t high = at[0] == 0xFF;
    uint32_t pending = 0;
    for (at += 2; end - at >= 2; at += 2) {
        const uint32_t unit = (uint32_t)at[high] << 8 | at[1 - high];
        if (((unit & HALF_MASK) == SECOND_HALF) != (pending != 0)) break;
        const uint32_t code = pending ? pending + unit - SECOND_HALF : unit;
        pending = (unit & HALF_MASK) == FIRST_HALF ? 0x10000 + ((unit - FIRST_HALF) << 10) : 0;
        if (!pending) output = put_utf8(output, code);
    }
    text->end = output;
    return (at == end && !pending) ||
           rsti_refuse(loader->error, "the UTF-16 text is damaged or truncated");
}

bool rsti_load_text(rsti_loader *loader, rsti_source *source, rsti_text *text)
{
    if (!rsti_source_load(loader, source)) return false;
    const rst_bytes bytes = {source->bytes, source->size};
    *text = rsti_text_of(bytes);
    if (rsti_is_utf16(bytes) && !convert_utf16(loader, text)) return false;
    if (rsti_starts_with(*text, byte_order_mark)) text->at += 3;
    return true;
}

bool rsti_refuse_at(rst_error *error, const char *start, const char *place, const char *format, ...)
{
    size_t line = 1;
    for (rsti_text before = {start, place}; rsti_next_line(&before).end < place;)
        line++;
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return rsti_refuse(error, "line %zu: %s", line, cause);
}

bool rsti_refuse_word(rst_error *error, const char *start, rsti_text rest, const char *what)
{
    const rsti_text word = rsti_next_word(&rest);
    if (!rsti_length(word))
        return rsti_refuse_at(error, start, word.at, "incomplete or truncated: expected %s", what);
    return rsti_refuse_at(error, start, word.at, "expected %s, not \"%.*s\"", what,
                          RSTI_QUOTE(word));
}

bool rsti_next_position(rsti_text *text, const char *start, const double origin[3],
                        rst_vec3 *position, rst_error *error)
{
    float coordinates[3];
    for (int axis = 0; axis < 3; axis++) {
        rsti_text before = *text;
        double number;
        if (!rsti_next_number(text, &number))
            return rsti_refuse_word(error, start, before, "a coordinate");
        coordinates[axis] = (float)(number - origin[axis]);
        if (!isfinite(coordinates[axis]))
            return rsti_refuse_word(error, start, before, "a finite coordinate");
    }
    *position = (rst_vec3){coordinates[0], coordinates[1], coordinates[2]};
    return true;
}
