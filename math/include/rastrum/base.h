/// The version, and macros that every other header uses.
#ifndef RASTRUM_BASE_H
#define RASTRUM_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define RST_VERSION "0.2.0"

#if defined(__GNUC__) && !defined(_WIN32)
#define RST_API __attribute__((visibility("default")))
#elif defined(_WIN32) && defined(RST_BUILDING_DLL)
#define RST_API __declspec(dllexport)
#else
#define RST_API
#endif

/// Microsoft's linker must be told that data lies in a DLL. With static libraries, define
/// RST_STATIC, as the CMake targets and pkg-config do.
#if !defined(_WIN32) || defined(RST_BUILDING_CORE_DLL)
#define RST_API_DATA RST_API
#elif defined(_MSC_VER) && !defined(RST_STATIC)
#define RST_API_DATA __declspec(dllimport)
#else
#define RST_API_DATA
#endif

#if defined(__GNUC__) && !defined(_WIN32)
#define RST_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define RST_PRINTF(format_index)
#endif

// clang-format off
#ifdef __cplusplus
#define RST_BEGIN_DECLS extern "C" {
#define RST_END_DECLS }
/// A value of a struct type, in C and in C++. In C it cannot initialise a `static` object.
#define RST_LITERAL(type, ...) (type{__VA_ARGS__})
#else
#define RST_BEGIN_DECLS
#define RST_END_DECLS
#define RST_LITERAL(type, ...) ((type){__VA_ARGS__})
#endif
// clang-format on

RST_BEGIN_DECLS

/// The RST_VERSION of the library that is running, which for a shared one may not be the headers'.
RST_API const char *rst_version(void);

RST_END_DECLS

#endif
