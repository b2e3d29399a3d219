// Upright 2D work in premultiplied BGRA, as plain data that either rastrum or pixman can draw.
#ifndef BENCH_TOOLS_FLAT_H
#define BENCH_TOOLS_FLAT_H

#include "contestant.h"

enum { SHEET = 512, MAX_ITEMS = 20000 };

#define FLAT_CLEAR ((rst_color){0x28, 0x3C, 0x5A, 255})
#define FLAT_CLEAR_WORD 0xFF283C5Au
#define FLAT_INK ((rst_color){0xE0, 0xE0, 0xC0, 255})

typedef enum flat_kind {
    FLAT_COPY,  ///< From the photo, onto a target that need not be cleared.
    FLAT_OVER,  ///< From the sheet of discs.
    FLAT_GLYPH, ///< Ink through the sheet of coverage.
    FLAT_FILL,
    FLAT_FILL_OVER,
} flat_kind;

typedef struct flat_job {
    const char *name, *description;
    flat_kind kind;
    int32_t count, width, height; ///< Of its items.
} flat_job;

typedef struct flat_item {
    int32_t x, y; ///< In the target.
    int32_t u, v; ///< In the source.
    rst_color color;
} flat_item;

typedef struct flat_work {
    _Alignas(64) uint32_t target[WIDTH * HEIGHT], photo[WIDTH * HEIGHT], discs[SHEET * SHEET];
    _Alignas(64) uint8_t coverage[SHEET * SHEET];
    flat_item items[MAX_ITEMS];
    const flat_job *job;
} flat_work;

/// Ends with a NULL name.
extern const flat_job flat_jobs[];

/// NULL if there is none.
const flat_job *flat_find(const char *name);

/// It lasts as long as the process.
flat_work *flat_create(const flat_job *job, uint32_t seed);

/// Its target.
rst_image flat_picture(void);

#endif
