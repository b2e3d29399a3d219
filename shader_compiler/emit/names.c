#include "names.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

static const char keywords_and_macros[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl complex concept const const_cast consteval constexpr constinit"
    " continue decltype default delete do double dynamic_cast else enum explicit export extern"
    " false float for friend goto if imaginary inline int long mutable namespace new noexcept"
    " noreturn not not_eq nullptr operator or or_eq private protected public register"
    " reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast struct switch template this thread_local throw true try typedef typeid typename"
    " typeof typeof_unqual union unsigned using virtual void volatile while xor xor_eq"
    " errno i386 linux math_errhandling stderr stdin stdout unix"
    " BUFSIZ EDOM EOF ERANGE FLT_EPSILON FLT_MAX FLT_MIN HUGE_VAL INFINITY INT_MAX INT_MIN M_E M_PI"
    " M_PI_2 NAN NDEBUG NULL RAND_MAX SIZE_MAX INT32_MAX INT32_MIN UINT32_MAX"
    " int8_t int16_t int32_t int64_t size_t uint8_t uint16_t uint32_t uint64_t wchar_t ";

// A shader is a global object, so it must not be named like one of the C library's either.
static const char library_names[] =
    " abs accept acos acosh alarm asin asinh atan atan2 atanh bind cbrt ceil clock close connect"
    " cos cosh crypt daylight div erf err error exit exp exp2 fabs flock floor fma fmod fork free"
    " gamma glob hypot index j0 j1 kill link listen log log10 log2 main mount nan nice open pause"
    " pipe poll pow printf raise rand random read remainder remove rename rewind round select"
    " send shutdown signal sin sinh sleep splice sqrt stat std sync system tan tanh time times"
    " timezone trunc truncate wait warn write y0 y1 ";

// Those that rastrum's own headers bring in.
static const char needed_headers[] =
    " alloca endian features float limits math stdbool stddef stdint stdlib string strings ";

static bool is_listed(const char *list, const char *name)
{
    return strstr(list, formatted(" %s ", name)) != NULL;
}

bool is_reserved(const char *name)
{
    const bool ours = starts_with(name, "rst_") || starts_with(name, "RST_");
    return is_listed(keywords_and_macros, name) || (ours && name[strlen(name) - 1] != '_');
}

bool hides_needed_header(const char *file_name)
{
    return is_listed(needed_headers, file_name);
}

const char *shader_identifier(const char *file_name)
{
    char *name = formatted("%s%s", isdigit((unsigned char)*file_name) ? "shader_" : "", file_name);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c)) *c = '_';
    return is_reserved(name) || is_listed(library_names, name) ? formatted("%s_shader", name)
                                                               : name;
}
