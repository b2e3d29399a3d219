// A PLY file's header, and the reading of the records that it describes.
#ifndef MODEL_PLY_H
#define MODEL_PLY_H

#include "io/model/text.h"

typedef enum ply_encoding { PLY_ASCII, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_encoding;

typedef enum ply_type {
    PLY_NO_TYPE,
    PLY_INT8,
    PLY_UINT8,
    PLY_INT16,
    PLY_UINT16,
    PLY_INT32,
    PLY_UINT32,
    PLY_FLOAT32,
    PLY_INT64,
    PLY_UINT64,
    PLY_FLOAT64,
} ply_type;

/// What a property is used for.
typedef enum ply_role {
    PLY_UNUSED,
    PLY_X,
    PLY_Y,
    PLY_Z,
    PLY_NX,
    PLY_NY,
    PLY_NZ,
    PLY_RED,
    PLY_GREEN,
    PLY_BLUE,
    PLY_HARMONIC_RED, ///< The constant term of a Gaussian splat's colour.
    PLY_HARMONIC_GREEN,
    PLY_HARMONIC_BLUE,
    PLY_U,
    PLY_V,
    PLY_EDGE_START,
    PLY_EDGE_END,
    PLY_TEXTURE_NUMBER,
    PLY_PACKED_POSITION, ///< Of a compressed splat.
    PLY_INDICES,         ///< This and the next are lists.
    PLY_CORNER_UVS,
    PLY_ROLE_COUNT
} ply_role;

typedef struct ply_property {
    ply_type type;
    ply_type length_type; ///< Of a list.
    ply_role role;
} ply_property;

enum { PLY_RECORDS_PER_BLOCK = 16384, PLY_MAX_PROPERTIES = 4096 };

/// PLY_RECORDS_PER_BLOCK records, or an element's last ones.
typedef struct ply_block {
    const char *start;
    size_t stride; ///< Of binary records whose lists are all as long as in the first; otherwise 0.
} ply_block;

typedef struct ply_element {
    rsti_text name;
    size_t count;
    const ply_property *properties;
    size_t property_count;
    ply_type role_types[PLY_ROLE_COUNT]; ///< PLY_NO_TYPE for a role that no property has.
    ply_block *blocks;
    size_t block_count;
} ply_element;

typedef struct ply_file {
    rsti_text text;
    ply_encoding encoding;
    ply_element *elements;
    size_t element_count;
    rsti_text *textures;
    size_t texture_count;
} ply_file;

/// Reads the header of `file->text`, and checks that all of its records are there.
bool rsti_ply_open(rsti_loader *loader, ply_file *file);

static inline size_t ply_size(ply_type type)
{
    return type <= PLY_UINT8 ? 1 : type <= PLY_UINT16 ? 2 : type <= PLY_FLOAT32 ? 4 : 8;
}

static inline uint64_t ply_bits(const char *at, size_t size, bool big_endian)
{
    uint64_t bits = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size; i++)
        bits |= (uint64_t)(uint8_t)at[i] << 8 * i;
    return big_endian ? __builtin_bswap64(bits) >> (64 - 8 * size) : bits;
}

static inline __attribute__((always_inline)) double ply_binary_value(const char *at, ply_type type,
                                                                     bool big_endian)
{
    union {
        uint32_t bits32;
        float single;
        uint64_t bits64;
        double wide;
    } number;
    switch (type) {
    case PLY_INT8: return (int8_t)*at;
    case PLY_UINT8: return (uint8_t)*at;
    case PLY_INT16: return (int16_t)ply_bits(at, 2, big_endian);
    case PLY_UINT16: return (uint16_t)ply_bits(at, 2, big_endian);
    case PLY_INT32: return (int32_t)ply_bits(at, 4, big_endian);
    case PLY_UINT32: return (uint32_t)ply_bits(at, 4, big_endian);
    case PLY_FLOAT32: number.bits32 = (uint32_t)ply_bits(at, 4, big_endian); return number.single;
    case PLY_FLOAT64: number.bits64 = ply_bits(at, 8, big_endian); return number.wide;
    default: return (double)(int64_t)ply_bits(at, 8, big_endian);
    }
}

/// The bytes that a property takes in a binary record, which is known to be whole.
static inline size_t ply_span(const ply_file *file, const ply_property *property, const char *at)
{
    if (!property->length_type) return ply_size(property->type);
    const double length =
        ply_binary_value(at, property->length_type, file->encoding == PLY_BIG_ENDIAN);
    return ply_size(property->length_type) + (size_t)length * ply_size(property->type);
}

/// Reads one block of an element. Each record sets `values` and the lists; roles that the element
/// lacks stay 0.
typedef struct ply_cursor {
    const ply_file *file;
    const ply_element *element;
    const rst_allocator *allocator;
    rst_error *error;
    rsti_text rest;
    size_t next, end;         ///< Numbers of records.
    size_t stride;            ///< The block's.
    const char *record_start; ///< Of the one last read.
    double values[PLY_ROLE_COUNT];
    rsti_array indices, corner_uvs; ///< Of doubles.
} ply_cursor;

ply_cursor rsti_ply_cursor(const rsti_loader *loader, const ply_file *file,
                           const ply_element *element, size_t block, rst_error *error);
bool rsti_ply_next(ply_cursor *cursor);
void rsti_ply_free_cursor(ply_cursor *cursor);

enum { PLY_RECORDS_PER_BATCH = 128 };

/// The values of several records, by role. Start with zeros, for the roles that the element lacks.
typedef struct ply_batch {
    size_t first, count;
    double values[PLY_EDGE_START][PLY_RECORDS_PER_BATCH];
} ply_batch;

/// Reads the next records of a block that has some left, without their lists.
bool rsti_ply_next_batch(ply_cursor *cursor, ply_batch *batch);

/// Whether the block has a stride, and three whole numbers for each record's indices.
bool rsti_ply_has_plain_triangles(const ply_cursor *cursor);

/// Reads the indices of all of such a block, and leaves the cursor. False if any is not below
/// `limit`, which is at most INT32_MAX.
bool rsti_ply_read_triangles(const ply_cursor *cursor, uint32_t *indices, size_t limit);

/// Puts the place of the record last read before the cursor's error. Returns false.
bool rsti_ply_locate_error(const ply_cursor *cursor);

#endif
