// Lines, words and numbers, read the same way under every locale.
#ifndef MODEL_TEXT_H
#define MODEL_TEXT_H

#include "source.h"

#include <string.h>

/// The bytes from `at` up to `end`. Reading moves `at`.
typedef struct rsti_text {
    const char *at, *end;
} rsti_text;

/// Arguments for "%.*s" that quote the start of a text.
#define RSTI_QUOTE(text) (int)rsti_min(rsti_length(text), 80), (text).at

static inline rsti_text rsti_text_of(rst_bytes bytes)
{
    return (rsti_text){bytes.data, (const char *)bytes.data + bytes.size};
}

static inline rsti_text rsti_text_from(const char *string)
{
    return (rsti_text){string, string + strlen(string)};
}

static inline size_t rsti_length(rsti_text text)
{
    return (size_t)(text.end - text.at);
}

static inline char rsti_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c);
}

static inline bool rsti_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/// From 0 to 15, or -1.
static inline int rsti_hex_digit(char c)
{
    const char lower = rsti_lower(c);
    return rsti_is_digit(c) ? c - '0' : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

/// Takes one character or escape. A "%" that starts no escape stands for itself.
static inline char rsti_take_uri_character(const char **text)
{
    const char *at = (*text)++;
    if (*at != '%' || rsti_hex_digit(at[1]) < 0 || rsti_hex_digit(at[2]) < 0) return *at;
    *text += 2;
    return (char)(rsti_hex_digit(at[1]) * 16 + rsti_hex_digit(at[2]));
}

/// Ignores the case of ASCII letters, as rsti_is does.
static inline bool rsti_starts_with(rsti_text text, const char *prefix)
{
    for (; *prefix; prefix++, text.at++)
        if (text.at == text.end || rsti_lower(*text.at) != rsti_lower(*prefix)) return false;
    return true;
}

/// Moves past the first `mark`, in either case, or else to the end.
static inline bool rsti_skip_past(rsti_text *text, const char *mark)
{
    for (; text->at < text->end; text->at++)
        if (rsti_starts_with(*text, mark)) {
            text->at += strlen(mark);
            return true;
        }
    return false;
}

static inline bool rsti_is(rsti_text text, const char *word)
{
    return rsti_length(text) == strlen(word) && rsti_starts_with(text, word);
}

/// The length of a no-break space, a byte-order mark or a backslash that continues a line; or 0.
size_t rsti_rare_blank_length(rsti_text text);

/// The length of the blank that a text starts with, or 0. The text is not empty.
static inline size_t rsti_blank_length(rsti_text text)
{
    const uint8_t c = (uint8_t)*text.at;
    if (c <= ' ') return 1;
    return c < 0xC2 && c != '\\' ? 0 : rsti_rare_blank_length(text);
}

/// Line endings are blanks too. Returns whether anything is left.
static inline bool rsti_skip_blanks(rsti_text *text)
{
    for (size_t length; text->at < text->end; text->at += length)
        if (!(length = rsti_blank_length(*text))) return true;
    return false;
}

/// Whether a word ends here. A comment ends one.
static inline bool rsti_at_boundary(rsti_text text)
{
    return text.at == text.end || rsti_blank_length(text) || *text.at == '#';
}

/// Empty at the end of the text.
static inline rsti_text rsti_next_word(rsti_text *text)
{
    rsti_skip_blanks(text);
    const char *start = text->at;
    while (text->at < text->end && !rsti_blank_length(*text))
        text->at++;
    return (rsti_text){start, text->at};
}

/// Takes a line with its one ending (LF, CRLF or CR), and returns it without.
rsti_text rsti_next_line(rsti_text *text);

/// Without blanks at either end.
rsti_text rsti_trim(rsti_text text);

/// Orders texts by their bytes.
int rsti_compare(rsti_text a, rsti_text b);

/// A copy that ends in a zero, in the loader's scratch memory.
char *rsti_copy_text(rsti_loader *loader, rsti_text text);

/// Takes a word that is a number, to within two units of a double's last place. Infinities and
/// NaNs count in every C library's spelling. Otherwise it takes only the blanks before the word.
bool rsti_next_number(rsti_text *text, double *number);

/// Those that a double holds exactly.
extern const double rsti_powers_of_ten[23];

/// So many digits always fit in an int64_t.
enum { RSTI_MAX_DIGITS = 18 };

/// Appends the digits from `at` on to `value`, which wraps, and returns their end.
static inline const char *rsti_add_digits(const char *at, const char *end, uint64_t *value)
{
    uint64_t sum = *value;
    for (unsigned digit; at < end && (digit = (uint8_t)*at - (unsigned)'0') <= 9; at++)
        sum = sum * 10 + digit;
    *value = sum;
    return at;
}

/// Takes an optional sign and digits, whatever follows. Too many digits give 10^18.
static inline bool rsti_take_integer(rsti_text *text, int64_t *number)
{
    const char *first = text->at;
    const bool negative = first < text->end && *first == '-';
    if (negative || (first < text->end && *first == '+')) first++;
    uint64_t value = 0;
    const char *at = rsti_add_digits(first, text->end, &value);
    if (at == first) return false;
    if (at - first > RSTI_MAX_DIGITS) value = 1000000000000000000u;
    *number = negative ? -(int64_t)value : (int64_t)value;
    text->at = at;
    return true;
}

/// Whether the file starts with the byte-order mark of UTF-16.
bool rsti_is_utf16(rst_bytes start);

/// Loads the source and gives its text, as UTF-8 if it was UTF-16, without a byte-order mark.
bool rsti_load_text(rsti_loader *loader, rsti_source *source, rsti_text *text);

/// Reports damage at `place`, in the file that begins at `start`, by its line. Returns false.
bool rsti_refuse_at(rst_error *error, const char *start, const char *place, const char *format, ...)
    RST_PRINTF(4);

/// Reports that `what` was expected where `rest` starts. Returns false.
bool rsti_refuse_word(rst_error *error, const char *start, rsti_text rest, const char *what);

/// Takes three finite numbers, less `origin`.
bool rsti_next_position(rsti_text *text, const char *start, const double origin[3],
                        rst_vec3 *position, rst_error *error);

#endif
