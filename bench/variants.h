// More scenes in the form of scenes.h, so that the peers can draw them too. No rastrum in here.
#ifndef BENCH_VARIANTS_H
#define BENCH_VARIANTS_H

#include "scenes.h"

/// After a name, this selects a sixteenth of the pixels and of the primitives.
#define SMALL_SUFFIX ".small"

typedef struct variant {
    const char *name;
    void (*build)(scn_scene *scene, float scale);
    const char *description;
    int samples;       ///< Default: 1.
    int width, height; ///< Default: 1920x1080.
    bool bgra;         ///< The target's byte order. llvmpipe has a fast path for BGRA rectangles.
} variant;

/// Ends with a NULL name.
extern const variant variants[];

/// The entry for a scene or variant, with or without SMALL_SUFFIX; all zeros if there is none.
variant variant_find(const char *name);

/// Whether `name` is `base`, with or without SMALL_SUFFIX.
bool variant_names(const char *name, const char *base);

/// Builds the scene or variant called `name`, which has no suffix.
bool variant_build(scn_scene *scene, const char *name, bool small, uint32_t seed, float scale);

/// As scn_create, for the ten scenes and the variants, with or without SMALL_SUFFIX.
bool variant_create(scn_scene *scene, const char *name, uint32_t seed, float scale);

#endif
