/// A panorama that lights materials from all around, and can be their background.
#ifndef RASTRUM_ENVIRONMENT_H
#define RASTRUM_ENVIRONMENT_H

#include <rastrum/context.h>
#include <rastrum/image.h>

RST_BEGIN_DECLS

/// It never changes, so any thread or context may draw with it. It must outlive their passes.
typedef struct rst_environment rst_environment;

/// Filters an equirectangular image of any size for every roughness: floats as linear light, and
/// bytes as sRGB. Its top is +Y, its middle +X, and -Z lies a quarter of the way from the left.
/// Negative values count as zero, and non-finite ones are an error.
///
/// `context` lends its threads, allocator and progress hook. It may be NULL, and may be destroyed
/// first.
RST_API rst_environment *rst_environment_create(rst_context *context, rst_image panorama,
                                                rst_error *error);

/// `environment` may be NULL.
RST_API void rst_environment_destroy(rst_environment *environment);

RST_END_DECLS

#endif
