// Reads the records of a PLY file: one by one or, where they are evenly spaced, by columns.
#include "ply.h"

ply_cursor rsti_ply_cursor(const rsti_loader *loader, const ply_file *file,
                           const ply_element *element, size_t block, rst_error *error)
{
    return (ply_cursor){.file = file,
                        .element = element,
                        .allocator = loader->allocator,
                        .error = error,
                        .rest = {element->blocks[block].start, file->text.end},
                        .stride = element->blocks[block].stride,
                        .next = block * PLY_RECORDS_PER_BLOCK,
                        .end = rsti_min(element->count, (block + 1) * PLY_RECORDS_PER_BLOCK)};
}

void rsti_ply_free_cursor(ply_cursor *cursor)
{
    rst_free(cursor->allocator, cursor->indices.items);
    rst_free(cursor->allocator, cursor->corner_uvs.items);
}

bool rsti_ply_locate_error(const ply_cursor *cursor)
{
    rst_error *error = cursor->error;
    if (cursor->file->encoding == PLY_ASCII)
        return rsti_refuse_at(error, cursor->file->text.at, cursor->record_start, "%s",
                              error->message);
    return rsti_refuse(error, "%.*s %zu: %s", RSTI_QUOTE(cursor->element->name), cursor->next - 1,
                       error->message);
}

// rsti_ply_open has checked the sizes of binary records.
static inline __attribute__((always_inline)) bool take_value(const ply_cursor *cursor,
                                                             ply_encoding encoding,
                                                             rsti_text *record, ply_type type,
                                                             double *value)
{
    if (encoding == PLY_ASCII) {
        rsti_text rest = *record;
        int64_t whole;
        if (type < PLY_FLOAT32 && rsti_skip_blanks(&rest) && rsti_take_integer(&rest, &whole) &&
            rsti_at_boundary(rest)) {
            *value = (double)whole;
            *record = rest;
            return true;
        }
        // Through a copy, so that the record can stay in registers.
        rsti_text copy = *record;
        const bool ok = rsti_next_number(&copy, value);
        *record = copy;
        return ok || rsti_refuse_word(cursor->error, cursor->file->text.at, copy, "a number");
    }
    *value = ply_binary_value(record->at, type, encoding == PLY_BIG_ENDIAN);
    record->at += ply_size(type);
    return true;
}

// It is compiled once for each encoding.
static inline __attribute__((always_inline)) bool read_record(ply_cursor *cursor,
                                                              ply_encoding encoding)
{
    rsti_text record = cursor->rest;
    if (encoding == PLY_ASCII) {
        rsti_skip_blanks(&cursor->rest);
        record = rsti_next_line(&cursor->rest);
    }
    cursor->record_start = record.at;
    cursor->next++;
    const ply_property *property = cursor->element->properties;
    for (size_t left = cursor->element->property_count; left; left--, property++) {
        double *value = &cursor->values[property->role];
        const ply_type first_type = property->length_type ? property->length_type : property->type;
        if (!take_value(cursor, encoding, &record, first_type, value)) return false;
        if (!property->length_type) continue;

        if (!(*value >= 0 && *value <= (double)(record.end - record.at))) {
            rst_fail(cursor->error, RST_ERROR_FORMAT, "a list is longer than its line");
            return rsti_ply_locate_error(cursor);
        }
        const size_t length = (size_t)(int64_t)*value;
        double unused, *items = &unused;
        if (property->role) {
            rsti_array *list =
                property->role == PLY_INDICES ? &cursor->indices : &cursor->corner_uvs;
            list->count = 0;
            items =
                rsti_array_extend(cursor->allocator, list, length, sizeof *items, cursor->error);
            if (!items) return false;
        }
        for (size_t i = 0; i < length; i++, items += property->role != PLY_UNUSED)
            if (!take_value(cursor, encoding, &record, property->type, items)) return false;
    }
    if (encoding != PLY_ASCII) cursor->rest = record;
    return true;
}

bool rsti_ply_next(ply_cursor *cursor)
{
    switch (cursor->file->encoding) {
    case PLY_ASCII: return read_record(cursor, PLY_ASCII);
    case PLY_LITTLE_ENDIAN: return read_record(cursor, PLY_LITTLE_ENDIAN);
    default: return read_record(cursor, PLY_BIG_ENDIAN);
    }
}

// ---- By columns -------------------------------------------------------------------------------

static inline __attribute__((always_inline)) void read_column_as(const char *at, size_t stride,
                                                                 ply_type type, bool big_endian,
                                                                 size_t count, double *values)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, at += stride)
        values[i] = ply_binary_value(at, type, big_endian);
}

// The usual types get loops of their own.
static void read_column(const ply_cursor *cursor, const char *at, ply_type type, size_t count,
                        double *values)
{
    const bool big_endian = cursor->file->encoding == PLY_BIG_ENDIAN;
    if (type == PLY_UINT8)
        read_column_as(at, cursor->stride, PLY_UINT8, false, count, values);
    else if (type == PLY_FLOAT32 && !big_endian)
        read_column_as(at, cursor->stride, PLY_FLOAT32, false, count, values);
    else if (type == PLY_FLOAT64 && !big_endian)
        read_column_as(at, cursor->stride, PLY_FLOAT64, false, count, values);
    else
        read_column_as(at, cursor->stride, type, big_endian, count, values);
}

static bool is_batched(ply_role role)
{
    return role != PLY_UNUSED && role < PLY_EDGE_START;
}

bool rsti_ply_next_batch(ply_cursor *cursor, ply_batch *batch)
{
    const ply_element *element = cursor->element;
    batch->first = cursor->next;
    batch->count = rsti_min(cursor->end - cursor->next, PLY_RECORDS_PER_BATCH);
    bool has_lists = false;
    for (size_t i = 0; i < element->property_count; i++)
        has_lists |= element->properties[i].length_type != PLY_NO_TYPE;
    if (!cursor->stride || has_lists) {
        for (size_t i = 0; i < batch->count; i++) {
            if (!rsti_ply_next(cursor)) return false;
            for (ply_role role = PLY_X; is_batched(role); role++)
                batch->values[role][i] = cursor->values[role];
        }
        return true;
    }
    const char *at = cursor->rest.at;
    for (size_t i = 0; i < element->property_count; i++) {
        const ply_property *property = &element->properties[i];
        if (is_batched(property->role))
            read_column(cursor, at, property->type, batch->count, batch->values[property->role]);
        at += ply_size(property->type);
    }
    cursor->rest.at += batch->count * cursor->stride;
    cursor->next += batch->count;
    return true;
}

// Those of the next record, or NULL unless they are three of four bytes each.
static const char *find_triangle(const ply_cursor *cursor)
{
    const ply_element *element = cursor->element;
    const ply_type type = element->role_types[PLY_INDICES];
    if (!cursor->stride || (type != PLY_INT32 && type != PLY_UINT32)) return NULL;
    const char *at = cursor->rest.at;
    const ply_property *property = element->properties;
    for (; property->role != PLY_INDICES; property++)
        at += ply_span(cursor->file, property, at);
    const bool big_endian = cursor->file->encoding == PLY_BIG_ENDIAN;
    if (ply_binary_value(at, property->length_type, big_endian) != 3) return NULL;
    return at + ply_size(property->length_type);
}

bool rsti_ply_has_plain_triangles(const ply_cursor *cursor)
{
    return find_triangle(cursor) != NULL;
}

static inline __attribute__((always_inline)) uint32_t
copy_triangles(const ply_cursor *cursor, bool big_endian, uint32_t *indices)
{
    const char *at = find_triangle(cursor);
    const size_t stride = cursor->stride;
    uint32_t greatest[3] = {0};
    for (size_t left = cursor->end - cursor->next; left; left--, at += stride) {
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            const uint32_t index = (uint32_t)ply_bits(at + 4 * i, 4, big_endian);
            greatest[i] = index > greatest[i] ? index : greatest[i];
            *indices++ = index;
        }
    }
    const uint32_t other = greatest[1] > greatest[2] ? greatest[1] : greatest[2];
    return greatest[0] > other ? greatest[0] : other;
}

bool rsti_ply_read_triangles(const ply_cursor *cursor, uint32_t *indices, size_t limit)
{
    return (cursor->file->encoding == PLY_BIG_ENDIAN
                ? copy_triangles(cursor, true, indices)
                : copy_triangles(cursor, false, indices)) < limit;
}
