// The children of property groups, display properties and textures, parsed on first use.
#include "3mf.h"

#include <rastrum/color.h>
#include <rastrum/vector.h>

bool rsti_3mf_color(rsti_text value, rst_color *color)
{
    uint8_t levels[4] = {0, 0, 0, 255};
    size_t count = 0;
    if (!rsti_starts_with(value, "#")) return false;
    for (value.at++; count < 4 && rsti_length(value) >= 2; value.at += 2) {
        const int high = rsti_hex_digit(value.at[0]), low = rsti_hex_digit(value.at[1]);
        if (high < 0 || low < 0) break;
        levels[count++] = (uint8_t)(16 * high + low);
    }
    if (count >= 3) *color = (rst_color){levels[0], levels[1], levels[2], levels[3]};
    return count >= 3;
}

static rst_color color_in(const rsti_xml_element *element, const char *name, rst_color otherwise)
{
    rsti_3mf_color(rsti_xml_attribute(element, name), &otherwise);
    return otherwise;
}

static double number_in(const rsti_xml_element *element, const char *name, double otherwise)
{
    rsti_text value = rsti_xml_attribute(element, name);
    if (value.at) rsti_next_number(&value, &otherwise);
    return otherwise;
}

static uint32_t next_index(rsti_text *list)
{
    return list->at ? rsti_3mf_index(rsti_next_word(list)) : RSTI_3MF_ABSENT;
}

// Of a composite's constituents, in bytes. Each composite of a group goes through the list.
enum { MAX_LIST_LENGTH = 256 };

static rst_color mix_composite(const rsti_3mf_resource *group, const rsti_xml_element *element)
{
    const rsti_3mf_resource *bases = group->sources[0];
    rsti_text indices = group->constituents, shares = rsti_xml_attribute(element, "values");
    rst_vec4 weighted = {0}, even = {0};
    float total = 0, count = 0;
    for (uint32_t index; bases && (index = next_index(&indices)) < bases->items.count; count++) {
        double share = 0;
        if (shares.at) rsti_next_number(&shares, &share);
        const float weight = share > 0 ? (float)fmin(share, 1e6) : 0;
        const rst_vec4 color =
            rsti_3mf_to_linear(((const rsti_3mf_item *)bases->items.items)[index].color);
        weighted = rst_vec4_add(weighted, rst_vec4_multiply_scalar(color, weight));
        even = rst_vec4_add(even, color);
        total += weight;
    }
    if (count == 0) return RSTI_3MF_GREY;
    return rsti_3mf_to_srgb(total > 1e-6f ? rst_vec4_multiply_scalar(weighted, 1 / total)
                                          : rst_vec4_multiply_scalar(even, 1 / count));
}

static rsti_3mf_finish read_finish(rsti_3mf_kind kind, const rsti_xml_element *element)
{
    if (kind != RSTI_3MF_SPECULAR)
        return (rsti_3mf_finish){
            rsti_to_level(255 * number_in(element, "metallicness", 0)),
            rsti_to_level(255 * number_in(element, "roughness", kind == RSTI_3MF_METALLIC))};
    // Only a metal reflects much more than the default of #383838.
    const rst_color specular = color_in(element, "specularcolor", (rst_color){0});
    return (rsti_3mf_finish){rsti_to_level(2 * (specular.g - 100.0)),
                             rsti_to_level(255 * (1 - number_in(element, "glossiness", 0)))};
}

static rsti_3mf_item read_item(const rsti_3mf_resource *group, const rsti_xml_element *element)
{
    rsti_3mf_item item = {0};
    switch (group->kind) {
    case RSTI_3MF_BASE_MATERIALS:
        item.color = color_in(element, "displaycolor", RSTI_3MF_GREY);
        // SolidWorks gives its opaque colours an alpha of zero.
        if (!item.color.a) item.color.a = 255;
        break;
    case RSTI_3MF_COMPOSITES: item.color = mix_composite(group, element); break;
    case RSTI_3MF_COLORS: item.color = color_in(element, "color", RSTI_3MF_GREY); break;
    case RSTI_3MF_COORDINATES:
        item.uv = rsti_to_uv(number_in(element, "u", 0), number_in(element, "v", 0));
        break;
    default: item.finish = read_finish(group->kind, element);
    }
    return item;
}

static bool read_items(rsti_3mf *reader, rsti_3mf_resource *group)
{
    rsti_xml *xml = &group->xml;
    for (rsti_xml_element child; rsti_xml_next_child(xml, &group->element, &child);) {
        const bool is_layered = group->kind == RSTI_3MF_LAYERS;
        rsti_text indices = is_layered ? rsti_xml_attribute(&child, "pindices") : (rsti_text){0};
        for (uint32_t i = 0; i < (is_layered ? group->source_count : 1); i++) {
            rsti_3mf_item *item = rsti_3mf_append(reader, &group->items, sizeof *item);
            if (!item) return false;
            const uint32_t index = next_index(&indices);
            if (!is_layered)
                *item = read_item(group, &child);
            else if (index != RSTI_3MF_ABSENT)
                item->index = index;
        }
    }
    return !xml->broken || rsti_3mf_refuse(reader, group->id.file, xml->broken,
                                           "the XML is malformed", reader->loader->error);
}

static bool read_layer_list(rsti_3mf *reader, rsti_3mf_resource *group)
{
    rsti_text ids = rsti_xml_attribute(&group->element, "pids");
    rsti_text methods = rsti_xml_attribute(&group->element, "blendmethods");
    for (uint32_t number; (number = next_index(&ids)) != RSTI_3MF_ABSENT;) {
        if (group->source_count == RSTI_3MF_MAX_LAYERS)
            return rst_fail(reader->loader->error, RST_ERROR_LIMIT,
                            "multiproperties have more than the limit of %d layers",
                            RSTI_3MF_MAX_LAYERS);
        const uint32_t layer = group->source_count++;
        group->multiplies[layer] =
            layer && methods.at && rsti_is(rsti_next_word(&methods), "multiply");
        if (!rsti_3mf_use_resource(reader, (rsti_3mf_id){group->id.file, number},
                                   RSTI_3MF_BASE_MATERIALS, RSTI_3MF_COORDINATES,
                                   &group->sources[layer]))
            return false;
    }
    return true;
}

// A texture that is absent is a warning, and leaves `file` empty.
static bool read_texture(rsti_3mf *reader, rsti_3mf_resource *texture)
{
    rst_sampler *sampler = &texture->sampler;
    for (int axis = 0; axis < 2; axis++) {
        const rsti_text style =
            rsti_xml_attribute(&texture->element, axis ? "tilestylev" : "tilestyleu");
        texture->ends[axis] = rsti_is(style, "none");
        *(axis ? &sampler->address_v : &sampler->address_u) =
            texture->ends[axis] || rsti_is(style, "clamp") ? RST_ADDRESS_CLAMP
            : rsti_is(style, "mirror")                     ? RST_ADDRESS_MIRROR
                                                           : RST_ADDRESS_WRAP;
    }
    if (rsti_is(rsti_xml_attribute(&texture->element, "filter"), "nearest")) {
        sampler->min_filter = sampler->mag_filter = RST_FILTER_POINT;
        sampler->mip_filter = RST_MIP_NONE;
    }
    const rsti_zip_entry *entry;
    if (!rsti_3mf_find_part(reader, rsti_xml_attribute(&texture->element, "path"), &texture->path,
                            &entry))
        return false;
    if (!entry) {
        rsti_warn(reader->loader, "cannot open texture \"%.200s\"; drawn without it",
                  texture->path);
        return true;
    }
    return rsti_zip_claim(&reader->zip, entry) &&
           rsti_zip_extract(&reader->zip, entry, &texture->file, reader->loader->error);
}

static bool follow(rsti_3mf *reader, const rsti_3mf_resource *from, const char *attribute,
                   rsti_3mf_kind lowest, rsti_3mf_kind highest, rsti_3mf_resource **found)
{
    const rsti_3mf_id id = {from->id.file, rsti_3mf_index_in(&from->element, attribute)};
    return rsti_3mf_use_resource(reader, id, lowest, highest, found);
}

// No kind can refer to itself, even by way of another, so the calls end.
static bool parse(rsti_3mf *reader, rsti_3mf_resource *r)
{
    if (r->kind == RSTI_3MF_TEXTURE) return read_texture(reader, r);
    bool ok =
        r->kind > RSTI_3MF_LAYERS || follow(reader, r, "displaypropertiesid", RSTI_3MF_METALLIC,
                                            RSTI_3MF_TRANSLUCENT, &r->display);
    if (r->kind == RSTI_3MF_COMPOSITES) {
        r->constituents = rsti_xml_attribute(&r->element, "matindices");
        ok = ok && follow(reader, r, "matid", RSTI_3MF_BASE_MATERIALS, RSTI_3MF_BASE_MATERIALS,
                          r->sources);
        if (rsti_length(r->constituents) > MAX_LIST_LENGTH)
            r->constituents.end = r->constituents.at + MAX_LIST_LENGTH;
    }
    if (r->kind == RSTI_3MF_COORDINATES)
        ok = ok && follow(reader, r, "texid", RSTI_3MF_TEXTURE, RSTI_3MF_TEXTURE, r->sources);
    if (r->kind == RSTI_3MF_LAYERS) ok = ok && read_layer_list(reader, r);
    return ok && read_items(reader, r);
}

bool rsti_3mf_use_resource(rsti_3mf *reader, rsti_3mf_id id, rsti_3mf_kind lowest,
                           rsti_3mf_kind highest, rsti_3mf_resource **found)
{
    rsti_3mf_resource *resource = rsti_3mf_find(&reader->resources, sizeof *resource, id);
    *found = resource && resource->kind >= lowest && resource->kind <= highest ? resource : NULL;
    if (!*found || resource->is_parsed) return true;
    resource->is_parsed = true;
    return parse(reader, resource);
}
