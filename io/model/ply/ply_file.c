#include "io/model/paths.h"
#include "ply.h"

#include <inttypes.h>

static ply_type find_type(rsti_text name)
{
    static const char *const names[][2] = {
        [PLY_INT8] = {"char", "int8"},        [PLY_UINT8] = {"uchar", "uint8"},
        [PLY_INT16] = {"short", "int16"},     [PLY_UINT16] = {"ushort", "uint16"},
        [PLY_INT32] = {"int", "int32"},       [PLY_UINT32] = {"uint", "uint32"},
        [PLY_FLOAT32] = {"float", "float32"}, [PLY_INT64] = {"int64", "int64"},
        [PLY_UINT64] = {"uint64", "uint64"},  [PLY_FLOAT64] = {"double", "float64"}};
    for (size_t type = PLY_INT8; type < RSTI_COUNT_OF(names); type++)
        if (rsti_is(name, names[type][0]) || rsti_is(name, names[type][1])) return (ply_type)type;
    return PLY_NO_TYPE;
}

static ply_role find_role(rsti_text name, bool is_list)
{
    static const char *const names[PLY_ROLE_COUNT][4] = {
        [PLY_X] = {"x"},
        [PLY_Y] = {"y"},
        [PLY_Z] = {"z"},
        [PLY_NX] = {"nx", "normal_x"},
        [PLY_NY] = {"ny", "normal_y"},
        [PLY_NZ] = {"nz", "normal_z"},
        [PLY_RED] = {"red", "r", "diffuse_red"},
        [PLY_GREEN] = {"green", "g", "diffuse_green"},
        [PLY_BLUE] = {"blue", "b", "diffuse_blue"},
        [PLY_HARMONIC_RED] = {"f_dc_0"},
        [PLY_HARMONIC_GREEN] = {"f_dc_1"},
        [PLY_HARMONIC_BLUE] = {"f_dc_2"},
        [PLY_U] = {"s", "u", "texture_u", "texture_s"},
        [PLY_V] = {"t", "v", "texture_v", "texture_t"},
        [PLY_EDGE_START] = {"vertex1"},
        [PLY_EDGE_END] = {"vertex2"},
        [PLY_TEXTURE_NUMBER] = {"texnumber"},
        [PLY_PACKED_POSITION] = {"packed_position"},
        [PLY_INDICES] = {"vertex_indices", "vertex_index"},
        [PLY_CORNER_UVS] = {"texcoord"}};
    for (size_t role = PLY_X; role < PLY_ROLE_COUNT; role++)
        for (size_t i = 0; i < 4 && names[role][i]; i++)
            if (is_list == (role >= PLY_INDICES) && rsti_is(name, names[role][i]))
                return (ply_role)role;
    return PLY_UNUSED;
}

static bool take_type(const ply_file *file, rsti_text *line, ply_type *type, rst_error *error)
{
    const rsti_text before = *line;
    *type = find_type(rsti_next_word(line));
    return *type || rsti_refuse_word(error, file->text.at, before, "a type");
}

static bool read_property(ply_file *file, rsti_text line, ply_property *property, rst_error *error)
{
    if (!file->element_count)
        return rsti_refuse_at(error, file->text.at, line.at, "a property before any element");
    ply_element *element = &file->elements[file->element_count - 1];
    if (++element->property_count > PLY_MAX_PROPERTIES)
        return rst_fail(error, RST_ERROR_LIMIT,
                        "an element has more than the limit of %d properties", PLY_MAX_PROPERTIES);
    rsti_text rest = line;
    if (rsti_is(rsti_next_word(&rest), "list")) {
        line = rest;
        if (!take_type(file, &line, &property->length_type, error)) return false;
    }
    if (!take_type(file, &line, &property->type, error)) return false;
    const ply_role role = find_role(rsti_next_word(&line), property->length_type != PLY_NO_TYPE);
    if (role && !element->role_types[role]) {
        property->role = role;
        element->role_types[role] = property->type;
    }
    return true;
}

static bool read_element(ply_file *file, rsti_text line, const ply_property *properties,
                         rst_error *error)
{
    const rsti_text name = rsti_next_word(&line);
    rsti_skip_blanks(&line);
    rsti_text rest = line;
    int64_t count;
    if (!rsti_take_integer(&rest, &count) || count < 0 || !rsti_at_boundary(rest))
        return rsti_refuse_word(error, file->text.at, line, "a count");
    if ((uint64_t)count > rsti_length(file->text))
        return rsti_refuse_at(error, file->text.at, line.at,
                              "truncated: %" PRId64 " \"%.*s\" records are more than a file of "
                              "%zu bytes can hold",
                              count, RSTI_QUOTE(name), rsti_length(file->text));
    file->elements[file->element_count++] =
        (ply_element){.name = name, .count = (size_t)count, .properties = properties};
    return true;
}

static bool read_format(ply_file *file, rsti_text line, rst_error *error)
{
    static const char *const names[] = {"ascii", "binary_little_endian", "binary_big_endian"};
    rsti_text rest = line;
    const rsti_text name = rsti_next_word(&rest);
    for (size_t encoding = 0; encoding < RSTI_COUNT_OF(names); encoding++) {
        file->encoding = (ply_encoding)encoding;
        if (rsti_is(name, names[encoding])) return true;
    }
    return rsti_refuse_word(error, file->text.at, line, "ascii or a binary format");
}

typedef struct header_counts {
    size_t elements, properties, textures;
} header_counts;

// Finds the header's end, and counts what to make room for.
static bool survey_header(rsti_text *text, header_counts *counts, rst_error *error)
{
    rsti_skip_blanks(text);
    rsti_text first = rsti_next_line(text);
    const bool one_byte_endings = text->at - first.end == 1;
    if (!rsti_is(rsti_next_word(&first), "ply"))
        return rsti_refuse(error, "not a PLY file: it does not start with \"ply\"");
    while (rsti_length(*text)) {
        rsti_text line = rsti_next_line(text);
        const rsti_text keyword = rsti_next_word(&line);
        counts->elements += rsti_is(keyword, "element");
        counts->properties += rsti_is(keyword, "property");
        counts->textures += rsti_is(rsti_next_word(&line), "TextureFile");
        if (!rsti_is(keyword, "end_header")) continue;
        // After a header whose lines end in CR alone, a LF is data.
        if (one_byte_endings && *first.end == '\r' && line.end < text->end) text->at = line.end + 1;
        return true;
    }
    return rsti_refuse(error, "truncated: the file ends before end_header");
}

// Exporters leave stray remarks in the header, but to skip a misspelt declaration would shift all
// the data after it.
static bool looks_like_declaration(rsti_text rest)
{
    const rsti_text first = rsti_next_word(&rest);
    double count;
    return find_type(first) || rsti_is(first, "list") ||
           ((rsti_is(first, "vertex") || rsti_is(first, "face")) &&
            rsti_next_number(&rest, &count));
}

static bool read_header(rsti_loader *loader, ply_file *file, rsti_text *body)
{
    rst_error *error = loader->error;
    header_counts counts = {0};
    if (!survey_header(body, &counts, error)) return false;
    file->textures = rsti_scratch(loader, counts.textures, sizeof *file->textures);
    file->elements = rsti_scratch(loader, counts.elements, sizeof *file->elements);
    ply_property *properties = rsti_scratch(loader, counts.properties, sizeof *properties);
    bool ok = file->textures && file->elements && properties, has_format = false;
    for (rsti_text header = {file->text.at, body->at}; ok && rsti_length(header);) {
        rsti_text line = rsti_next_line(&header);
        const rsti_text keyword = rsti_next_word(&line);
        if (rsti_is(keyword, "format"))
            ok = has_format = read_format(file, line, error);
        else if (rsti_is(keyword, "element"))
            ok = read_element(file, line, properties, error);
        else if (rsti_is(keyword, "property"))
            ok = read_property(file, line, properties++, error);
        else if (!rsti_is(keyword, "comment") && !rsti_is(keyword, "obj_info"))
            ok = !looks_like_declaration(line) ||
                 rsti_refuse_word(error, file->text.at, keyword, "\"element\" or \"property\"");
        else if (rsti_is(rsti_next_word(&line), "TextureFile"))
            ok = rsti_mention(loader, RST_FILE_IMAGE, NULL,
                              file->textures[file->texture_count++] = rsti_trim(line));
    }
    return ok && (has_format || rsti_refuse(error, "the header has no format line"));
}

enum { SPAN = 240 };

// Moves from inside one record to inside a later one, at most `most` on, and returns how far. No
// other thread can start until the records are counted, so tidy lines are counted in vectors.
static size_t skip_tidy_lines(rsti_text *body, size_t most)
{
    size_t passed = 0;
    for (; rsti_length(*body) > SPAN; body->at += SPAN) {
        const uint8_t *bytes = (const uint8_t *)body->at;
        uint8_t endings = 0, untidy = 0;
        for (size_t i = 0; i < SPAN; i++) {
            const uint8_t is_ending = bytes[i] == '\n', next = bytes[i + 1];
            endings = (uint8_t)(endings + is_ending);
            untidy |= (uint8_t)((is_ending & ((next < '+') | (next > '9'))) |
                                ((bytes[i] == '\r') & (next != '\n')));
        }
        if (untidy || passed + endings > most) break;
        passed += endings;
    }
    return passed;
}

// These return how many of `count` records they could pass.
static size_t skip_text_records(rsti_text *body, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!rsti_skip_blanks(body)) return i;
        if (i == 0) i = skip_tidy_lines(body, count - 1);
        rsti_next_line(body);
    }
    return count;
}

static size_t skip_binary_records(const ply_file *file, const ply_element *element, rsti_text *body,
                                  size_t count)
{
    rsti_text rest = *body;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < element->property_count; j++) {
            const ply_property *property = &element->properties[j];
            uint64_t size = ply_size(property->type);
            if (property->length_type) {
                if (rsti_length(rest) < ply_size(property->length_type)) return i;
                const double length = ply_binary_value(rest.at, property->length_type,
                                                       file->encoding == PLY_BIG_ENDIAN);
                rest.at += ply_size(property->length_type);
                // Most faces are triangles. Branching on that lets the processor run ahead, where
                // arithmetic would wait for each length in turn.
                if (__builtin_expect(length == 3, 1))
                    size *= 3;
                else
                    size =
                        length >= 0 && length <= UINT32_MAX ? size * (uint64_t)length : UINT64_MAX;
            }
            if (size > rsti_length(rest)) return i;
            rest.at += size;
        }
    }
    *body = rest;
    return count;
}

// Most blocks have no lists, or only triangles. Skips such a block, and returns its stride; or 0.
static size_t skip_even_records(const ply_file *file, const ply_element *element, rsti_text *body,
                                size_t count)
{
    rsti_text rest = *body;
    if (!skip_binary_records(file, element, &rest, 1)) return 0;
    const size_t stride = (size_t)(rest.at - body->at);
    if (stride == 0 || rsti_length(*body) / stride < count) return 0;
    const char *first = body->at;
    for (size_t i = 0; i < element->property_count; i++) {
        const ply_property *property = &element->properties[i];
        const size_t length_size = property->length_type ? ply_size(property->length_type) : 0;
        for (const char *byte = first; byte < first + length_size; byte++)
            for (size_t record = 1; record < count; record++)
                if (byte[record * stride] != *byte) return 0;
        first += ply_span(file, property, first);
    }
    body->at += count * stride;
    return stride;
}

static bool find_blocks(rsti_loader *loader, const ply_file *file, ply_element *element,
                        rsti_text *body)
{
    if (!element->property_count) element->count = 0;
    element->block_count = (element->count + PLY_RECORDS_PER_BLOCK - 1) / PLY_RECORDS_PER_BLOCK;
    element->blocks = rsti_scratch(loader, element->block_count, sizeof *element->blocks);
    if (!element->blocks) return false;
    for (size_t block = 0; block < element->block_count; block++) {
        const size_t first = block * PLY_RECORDS_PER_BLOCK;
        const size_t count = rsti_min(element->count - first, PLY_RECORDS_PER_BLOCK);
        if (!rsti_poll_loader(loader)) return false;
        ply_block *found = &element->blocks[block];
        found->start = body->at;
        if (file->encoding != PLY_ASCII)
            found->stride = skip_even_records(file, element, body, count);
        if (found->stride) continue;
        const size_t present = file->encoding == PLY_ASCII
                                   ? skip_text_records(body, count)
                                   : skip_binary_records(file, element, body, count);
        if (present < count)
            return rsti_refuse(loader->error,
                               "truncated: the file ends after %zu of %zu \"%.*s\" records",
                               first + present, element->count, RSTI_QUOTE(element->name));
    }
    return true;
}

bool rsti_ply_open(rsti_loader *loader, ply_file *file)
{
    rsti_text body = file->text;
    if (!read_header(loader, file, &body)) return false;
    if (loader->options.names_only) return true;
    for (size_t i = 0; i < file->element_count; i++)
        if (!find_blocks(loader, file, &file->elements[i], &body)) return false;
    double number;
    if (file->encoding == PLY_ASCII && rsti_next_number(&body, &number))
        rsti_warn(loader, "the file has more records than its header counts; they are left out");
    return true;
}
