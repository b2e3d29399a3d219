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

// A shader is a global object, so it must not be named like a function of the C library either.
static const char library_functions[] =
    " abs acos asin atan bind ceil clock close connect cos div erf exit exp floor free gamma index"
    " j0 j1 link log main nan open pause pipe poll pow printf raise rand random read remove rename"
    " rewind round select send signal sin sleep sqrt std sync system tan time times trunc wait"
    " write y0 y1 ";

static bool is_listed(const char *list, const char *name)
{
    return strstr(list, formatted(" %s ", name)) != NULL;
}

bool is_reserved(const char *name)
{
    const bool ours = starts_with(name, "rst_") || starts_with(name, "RST_");
    return is_listed(keywords_and_macros, name) || (ours && name[strlen(name) - 1] != '_');
}

const char *shader_identifier(const char *file_name)
{
    char *name = formatted("%s%s", isdigit((unsigned char)*file_name) ? "shader_" : "", file_name);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c)) *c = '_';
    return is_reserved(name) || is_listed(library_functions, name) ? formatted("%s_shader", name)
                                                                   : name;
}
