#include <rastrum/error.h>

#include <stdarg.h>
#include <stdio.h>

bool rst_fail(rst_error *error, rst_error_code code, const char *format, ...)
{
    if (!error) return false;
    rst_error filled = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(filled.message, sizeof filled.message, format, arguments);
    va_end(arguments);
    *error = filled;
    return false;
}
