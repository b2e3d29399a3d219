// What a file says of itself: the asset's fields, and its packet of KHR_xmp_json_ld. None of it is
// drawn, so whatever is malformed is passed over.
#include "gltf.h"

#include <stdio.h>
#include <string.h>

static void append_item(gltf *g, rsti_array *text, const char *item)
{
    const char *separator = text->count ? ", " : "";
    const size_t size = strlen(separator) + strlen(item) + 1;
    char *end = NULL;
    if (!gltf_try(g,
                  end = rsti_array_extend(g->loader->allocator, text, size, 1, g->loader->error)))
        return;
    snprintf(end, size, "%s%s", separator, item);
    text->count--;
}

// A value may be a list, or hold one text in several languages, of which the first is the default.
// NOLINTNEXTLINE(misc-no-recursion): cJSON bounds the depth.
static void append_value(gltf *g, rsti_array *text, const cJSON *value)
{
    const cJSON *inner = rsti_gltf_member(value, "rdf:_1"), *item;
    if (!inner) inner = rsti_gltf_member(value, "@value");
    if (inner) {
        append_value(g, text, inner);
    } else if (cJSON_IsString(value)) {
        append_item(g, text, value->valuestring);
    } else if (cJSON_IsBool(value)) {
        append_item(g, text, cJSON_IsTrue(value) ? "true" : "false");
    } else if (cJSON_IsNumber(value)) {
        // Unlike printf, it writes a point under any locale.
        char number[64];
        if (cJSON_PrintPreallocated((cJSON *)value, number, sizeof number, false))
            append_item(g, text, number);
    } else {
        cJSON_ArrayForEach (item, value)
            if (!item->string || strcmp(item->string, "@type") != 0) append_value(g, text, item);
    }
}

static void add_tag(gltf *g, const cJSON *member)
{
    if (!member || *member->string == '@') return;
    rsti_array text = {0};
    append_value(g, &text, member);
    if (text.count && !g->failed) rst_scene_add_tag(g->loader->scene, member->string, text.items);
    rst_free(g->loader->allocator, text.items);
}

void rsti_gltf_add_tags(gltf *g)
{
    add_tag(g, rsti_gltf_follow(g->root, "asset/generator"));
    add_tag(g, rsti_gltf_follow(g->root, "asset/copyright"));
    const cJSON *index = rsti_gltf_follow(g->root, "asset/extensions/KHR_xmp_json_ld/packet");
    const cJSON *packets = rsti_gltf_follow(g->root, "extensions/KHR_xmp_json_ld/packets"), *member;
    const cJSON *packet =
        cJSON_IsNumber(index) ? cJSON_GetArrayItem(packets, index->valueint) : NULL;
    if (!cJSON_IsObject(packet)) return;
    cJSON_ArrayForEach (member, packet)
        add_tag(g, member);
}
