// DDS and KTX2 files, which hold a whole texture. A surface is one face or layer of one level.
#ifndef RASTRUM_IMAGE_CONTAINER_H
#define RASTRUM_IMAGE_CONTAINER_H

#include "coding.h"
#include "etc1s.h"

#include <rastrum/texture.h>

typedef struct rsti_container {
    rst_bytes file;
    const struct rsti_container_kind *kind;
    rst_error *error;
    bool first_only; ///< Damage does not matter after the first surface.

    rsti_coding coding;
    uint32_t width, height, levels; ///< `measure` leaves these and `layers` unchecked.
    uint32_t layers;                ///< 0 unless it is an array or a volume.
    bool cube, volume;
    bool premultiplied, bottom_up;
    /// Where red, green, blue and alpha come from, as letters of "rgba01". Empty: as decoded.
    char swizzle[5];

    size_t start, row_alignment; ///< Of a DDS file's texels.
    uint8_t *inflated;           ///< One level of a supercompressed KTX2 file.
    int32_t inflated_level;
    rsti_etc1s *codebooks;
} rsti_container;

typedef struct rsti_container_kind {
    /// Sets the coding and the shape, from the header alone.
    bool (*measure)(rsti_container *container);
    /// Checks that the file holds what its header promises, and reads the rest of its description.
    bool (*open)(rsti_container *container);
    /// Decodes into a packed image of the level's size. Surfaces count faces first, then layers.
    bool (*read)(rsti_container *container, int32_t level, int32_t surface, rst_image image);
} rsti_container_kind;

extern const rsti_container_kind rsti_dds, rsti_ktx2;

/// `file` must be DDS or KTX2. Close the container even after a failure.
bool rsti_container_open(rsti_container *container, rst_bytes file, bool first_only,
                         rst_error *error);
void rsti_container_close(rsti_container *container);

/// The size and format of a level's surfaces, with NULL pixels.
rst_image rsti_container_image(const rsti_container *container, int32_t level);
int32_t rsti_container_surfaces(const rsti_container *container, int32_t level);

/// Fills such an image, top row first and with each channel in its place.
bool rsti_container_read(rsti_container *container, int32_t level, int32_t surface,
                         rst_image image);

// For the two kinds.

uint64_t rsti_surface_size(const rsti_container *container, int32_t level);
bool rsti_decode_surface(const rsti_container *container, const uint8_t *bytes, rst_image image);
bool rsti_container_damaged(const rsti_container *container, const char *cause);
/// Takes the coding that has this number, or refuses the file.
bool rsti_container_take_coding(rsti_container *container, rsti_numbering numbering,
                                uint32_t number);
bool rsti_container_unsupported(const rsti_container *container, const char *what);

#endif
