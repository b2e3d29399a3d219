#include "lookup.h"

static void run(canvas *c, rst_texture_slot slot, lookup_kind kind, rst_geometry geometry)
{
    const lookup_uniforms uniforms = {kind, random_int(&c->random, 0, RST_MAX_TEXTURES - 1)};
    rst_texture_slot slots[RST_MAX_TEXTURES] = {0};
    slots[uniforms.slot] = slot;
    // Infinities and NaN reach the sampler only if nothing interpolates them.
    rst_shader shader = lookup_shader;
    if (kind != LOOKUP_VARYINGS) shader.flat_varyings = 0xFF;
    begin(c, (rst_pass_desc){.clear = {9, 9, 9, 9}});
    rst_draw(c->context, &(rst_draw_desc){&shader, RST_BYTES(uniforms), geometry, NULL, slots,
                                          slot.texture ? (uint32_t)uniforms.slot + 1 : 0});
    end(c);
}

void look_up(canvas *c, rst_texture_slot slot, lookup_kind kind, const lookup *lookups,
             int32_t count)
{
    resize(c, count, 1);
    vertex *points = allocate((size_t)count, sizeof *points);
    for (int32_t i = 0; i < count; i++)
        points[i] =
            (vertex){at(c, i + 0.5, 0.5, 0, RED).position, lookups[i].gradients, lookups[i].uv};
    run(c, slot, kind, loose(points, (uint32_t)count, RST_POINTS));
    free(points);
}

rst_color look_up_one(canvas *c, rst_texture_slot slot, lookup_kind kind, rst_vec4 uv)
{
    look_up(c, slot, kind, &(lookup){uv}, 1);
    return c->colors[0];
}

void draw_sampled(canvas *c, rst_texture_slot slot, const vertex *vertices, uint32_t count)
{
    run(c, slot, LOOKUP_VARYINGS, loose(vertices, count, RST_TRIANGLES));
}

rst_texture *make_level_texture(int32_t width, int32_t height, bool cube)
{
    rst_texture *texture =
        make_texture((rst_texture_desc){{NULL, width, height}, .mipmaps = true, .cube = cube});
    rst_color *texels = allocate((size_t)width * (size_t)height, sizeof *texels);
    for (int32_t level = 0; level < rst_texture_describe(texture).levels; level++) {
        for (int32_t i = 0; i < width * height; i++)
            texels[i] = (rst_color){(uint8_t)(level * RED_PER_LEVEL), 0, 0, 255};
        for (rst_cube_face face = 0; face < (cube ? 6u : 1u); face++)
            assert_true(rst_texture_update(texture, &(rst_texture_region){0, 0, level, face},
                                           (rst_image){texels, width, height}, NULL));
        width -= width > 1 ? (width + 1) / 2 : 0, height -= height > 1 ? (height + 1) / 2 : 0;
    }
    free(texels);
    return texture;
}
