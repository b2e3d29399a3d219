// The header must suit C++, and a program with macros of its own.
#define PI 3.14
#define far
#include "wiring.h"

extern "C" float default_from_cpp();

float default_from_cpp()
{
    static_assert(PI > 3, "the macro is restored");
    return wiring_defaults.delete_ ? wiring_defaults.register_ : 0;
}
