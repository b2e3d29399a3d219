#include "flat_scene.h"

#include "plain_shader.h"
#include "raster/context_state.h"

#include <float.h>
#include <math.h>
#include <rastrum/sprite.h>
#include <stdlib.h>

enum { MOST_SIDE = 150, TEXTURES = 3, MOST_DRAWS = 8, MOST_QUADS = 40, MOST_POINTS = 300 };

/// Past the end of the bytes come zeros, which choose the ordinary.
typedef struct scene {
    const uint8_t *next, *end;
    rst_context *context;
    int32_t width, height;
    rst_texture *textures[TEXTURES];
    uint64_t *samples_passed;
} scene;

static int32_t below(scene *s, int32_t count)
{
    return s->next < s->end && count > 0 ? *s->next++ % count : 0;
}

static bool one_in(scene *s, int32_t count)
{
    return below(s, count) == count - 1;
}

static float wild(scene *s)
{
    static const float values[] = {-0.0f, 1e-40f, 4000,    -4100,    5000,      1e9f,
                                   -1e9f, 1e30f,  FLT_MAX, INFINITY, -INFINITY, NAN};
    return values[below(s, sizeof values / sizeof *values)];
}

/// A whole pixel, a centre, or any subpixel.
static float place(scene *s, int32_t size)
{
    const float whole = (float)(below(s, size + 40) - 30);
    if (!one_in(s, 6)) return whole;
    if (one_in(s, 8)) return wild(s);
    return whole + (one_in(s, 2) ? 0.5f : (float)below(s, 256) / 256);
}

static rst_color any_color(scene *s)
{
    rst_color color = {255, 255, 255, 255};
    if (!one_in(s, 3))
        color.r = (uint8_t)below(s, 256), color.g = (uint8_t)below(s, 256),
        color.b = (uint8_t)below(s, 256);
    if (one_in(s, 2)) color.a = (uint8_t)below(s, 256);
    return color;
}

static rst_vec4 any_tint(scene *s)
{
    const rst_color c = any_color(s);
    const float red = one_in(s, 32) ? wild(s) : (float)c.r / 250;
    return (rst_vec4){red, (float)c.g / 255, (float)c.b / 255, (float)c.a / 255};
}

static void scramble(uint8_t *bytes, size_t size, uint32_t seed)
{
    for (size_t i = 0; i < size; i++)
        seed = seed * 1664525 + 1013904223, bytes[i] = (uint8_t)(seed >> 24);
}

static rst_texture *any_texture(scene *s)
{
    static rst_color texels[MOST_SIDE * MOST_SIDE];
    rst_texture_desc desc = {{texels, 1, 1}, .keep_straight = true};
    if (!one_in(s, 5))
        desc.image.width = 1 + below(s, MOST_SIDE), desc.image.height = 1 + below(s, MOST_SIDE);
    desc.mipmaps = one_in(s, 3);
    if (one_in(s, 16)) desc.format = RST_TEXTURE_SRGB8;
    scramble((uint8_t *)texels, (size_t)rst_image_packed_size(desc.image), (uint32_t)below(s, 256));
    return rst_texture_create(&desc, NULL);
}

static rst_sampler any_sampler(scene *s)
{
    rst_sampler sampler = {0};
    sampler.min_filter = sampler.mag_filter = (rst_filter)below(s, 2);
    sampler.address_u = (rst_address)below(s, 4), sampler.address_v = (rst_address)below(s, 4);
    sampler.mip_filter = (rst_mip_filter)below(s, 3);
    switch (below(s, 32)) {
    case 1: sampler.min_filter = (rst_filter)below(s, 2); break;
    case 2: sampler.anisotropy = 4; break;
    case 3: sampler.finest_level = 1; break;
    case 4: sampler.level_bias = 0.75f; break;
    case 5: sampler.level_bias = -0.75f; break;
    default: break;
    }
    return sampler;
}

static rst_rect any_rect(scene *s)
{
    rst_rect rect;
    rect.x = below(s, s->width) - 9, rect.y = below(s, s->height) - 9;
    rect.width = below(s, s->width + 20), rect.height = below(s, s->height + 20);
    return rect;
}

static rst_state any_state(scene *s)
{
    rst_state state = {.depth = RST_DEPTH_NONE, .cull = RST_CULL_NONE, .id = 7};
    state.blend = (rst_blend)below(s, RST_BLEND_STRAIGHT_ALPHA + 1);
    state.color_blend = state.alpha_blend =
        (rst_blend_equation){RST_FACTOR_DESTINATION_COLOR, RST_FACTOR_ONE};
    if (one_in(s, 3)) state.scissor_enabled = true, state.scissor = any_rect(s);
    switch (below(s, 48)) {
    case 1: state.depth = RST_DEPTH_DEFAULT; break;
    case 2: state.depth = RST_DEPTH_READ; break;
    case 3: state.stencil.front.pass = RST_STENCIL_INCREMENT; break;
    case 4: state.stencil.front.compare = RST_COMPARE_EQUAL; break;
    case 5: state.keep_channels = RST_CHANNEL_GREEN; break;
    case 6: state.samples_passed = s->samples_passed; break;
    case 7: state.alpha_to_coverage = true; break;
    case 8: state.wireframe = true; break;
    case 9: state.depth_clamp = true; break;
    case 10: state.depth_bias = 0.25f; break;
    case 11: state.depth_compare = RST_COMPARE_GREATER; break;
    case 12:
    case 13: state.cull = RST_CULL_CLOCKWISE; break;
    case 14:
    case 15: state.cull = RST_CULL_COUNTER_CLOCKWISE; break;
    case 16: state.viewport = (rst_viewport){5, -3, s->width, s->height, 0.25f, 0.5f}; break;
    default: break;
    }
    return state;
}

static rst_vec4 clip_position(const scene *s, float x, float y, float z)
{
    return (rst_vec4){2 * x / (float)s->width - 1, 1 - 2 * y / (float)s->height, z, 1};
}

/// The two ends of a rectangle along one axis, on the target and in the texture.
typedef struct extent {
    float at[2], uv[2];
} extent;

static extent any_extent(scene *s, int32_t target_size, int32_t texture_size)
{
    const int32_t length = 1 + below(s, texture_size);
    const float start = place(s, target_size);
    float texel = (float)below(s, texture_size - length + 1), step = 1;
    switch (below(s, 16)) {
    case 1: texel += (float)(below(s, 256) - 128) / 0x1p15f; break; // Around a weight's rounding.
    case 2: texel += (float)(below(s, 256) - 128) / 256; break;
    case 3: texel += (float)texture_size * 0.5f; break;
    case 4: step += (float)(below(s, 256) - 128) / 0x1p13f; break;
    default: break;
    }
    const int flip = one_in(s, 4);
    extent e = {{start, start + (float)length}};
    e.uv[flip] = texel / (float)texture_size;
    e.uv[!flip] = (texel + step * (float)length) / (float)texture_size;
    return e;
}

static void spoil(scene *s, vertex *v)
{
    float *fields[] = {&v->position.x, &v->position.y, &v->position.z, &v->position.w, &v->color.x,
                       &v->color.w,    &v->uv.x,       &v->uv.y,       &v->uv.z};
    float *field = fields[below(s, sizeof fields / sizeof *fields)];
    *field = one_in(s, 4) ? wild(s) : *field + 0.0625f;
}

/// The corners go round clockwise.
static void any_quad(scene *s, vertex corners[4], int32_t slot_count)
{
    const int32_t slot = below(s, slot_count);
    const rst_texture_info info = rst_texture_describe(s->textures[slot]);
    extent x = any_extent(s, s->width, info.width), y = any_extent(s, s->height, info.height);
    if (one_in(s, 4)) {
        x.uv[1] = x.uv[0], y.uv[1] = y.uv[0];
        x.at[1] = place(s, 2 * s->width), y.at[1] = place(s, 2 * s->height);
    }
    const rst_vec4 tint = any_tint(s);
    const float z = (float)below(s, 4) / 4, w = one_in(s, 8) ? 3 : 1;
    for (int i = 0; i < 4; i++) {
        const int column = (i + 1) / 2 % 2, row = i / 2;
        const rst_vec4 p = clip_position(s, x.at[column], y.at[row], z);
        corners[i] =
            (vertex){{p.x * w, p.y * w, p.z * w, w}, tint, {x.uv[column], y.uv[row], (float)slot}};
    }
    if (one_in(s, 12)) spoil(s, &corners[below(s, 4)]);
}

/// Mostly two, on either diagonal. A third covers the first again.
static uint32_t add_halves(scene *s, uint16_t *indices, uint32_t first_vertex)
{
    const int32_t count = one_in(s, 8) ? 1 + below(s, 3) : 2, diagonal = below(s, 4);
    for (int32_t half = 0; half < count; half++) {
        const int32_t start = below(s, 3), step = one_in(s, 8) ? 2 : 1;
        const int32_t turn = one_in(s, 32) ? half : 2 * half;
        for (int32_t k = 0; k < 3; k++)
            *indices++ =
                (uint16_t)(first_vertex + (uint32_t)(diagonal + turn + (start + k * step) % 3) % 4);
    }
    return 3 * (uint32_t)count;
}

static void draw_plain(scene *s, uint32_t plain, rst_geometry geometry, rst_state state)
{
    static const rst_vertex_layout layout = {
        sizeof(vertex), {{RST_FLOAT4, 0}, [RST_COLOR] = {RST_FLOAT4, 16}, {RST_FLOAT4, 32}}};
    rst_texture_slot slots[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        slots[i] = (rst_texture_slot){s->textures[i], any_sampler(s)};
    rst_shader shader = plain_shader_for(plain);
    if (one_in(s, 32)) shader.flat_varyings |= 1;
    const plain_uniforms uniforms = {plain};
    geometry.layout = &layout;
    rst_draw(s->context,
             &(rst_draw_desc){&shader, RST_BYTES(uniforms), geometry, &state, slots, TEXTURES});
}

static void draw_quads(scene *s)
{
    static const uint32_t forms[] = {RST_PLAIN_TEXTURE | RST_PLAIN_COLOR, RST_PLAIN_TEXTURE,
                                     RST_PLAIN_COLOR, RST_PLAIN_TEXTURE | RST_PLAIN_SLOT,
                                     RST_PLAIN_TEXTURE | RST_PLAIN_COLOR | RST_PLAIN_SLOT};
    static vertex corners[4 * MOST_QUADS], unshared[9 * MOST_QUADS];
    uint16_t indices[9 * MOST_QUADS];
    const uint32_t plain = forms[below(s, sizeof forms / sizeof *forms)];
    const uint32_t quads = 1 + (uint32_t)below(s, one_in(s, 4) ? MOST_QUADS : 4);
    uint32_t count = 0;
    for (uint32_t i = 0; i < quads; i++) {
        any_quad(s, corners + 4 * i, plain & RST_PLAIN_SLOT ? TEXTURES : 1);
        count += add_halves(s, indices + count, 4 * i);
    }
    rst_geometry geometry = {.vertices = RST_BYTES(corners),
                             .indices16 = {indices, count * sizeof *indices}};
    if (one_in(s, 3)) {
        for (uint32_t i = 0; i < count; i++)
            unshared[i] = corners[indices[i]];
        if (one_in(s, 2)) spoil(s, &unshared[below(s, (int32_t)count)]);
        geometry = (rst_geometry){.vertices = {unshared, count * sizeof *unshared}};
    }
    if (one_in(s, 16)) geometry.primitive = RST_TRIANGLE_STRIP;
    draw_plain(s, plain, geometry, any_state(s));
}

static void draw_sprites(scene *s)
{
    rst_sprite_batch *batch = rst_sprite_batch_create(s->context, NULL);
    const rst_state state = any_state(s);
    const rst_sampler sampler = any_sampler(s);
    rst_sprite_batch_begin(batch, &(rst_sprite_batch_desc){.state = &state, .sampler = &sampler});
    for (int32_t left = below(s, MOST_QUADS), textures = 1 + below(s, TEXTURES); left; left--) {
        rst_sprite sprite = rst_sprite_at(s->textures[below(s, textures)], (rst_vec2){0});
        sprite.position.x = place(s, s->width), sprite.position.y = place(s, s->height);
        const rst_rect all = sprite.source;
        sprite.source.x = below(s, all.width), sprite.source.y = below(s, all.height);
        sprite.source.width = 1 + below(s, all.width - sprite.source.x + 1);
        sprite.source.height = 1 + below(s, all.height - sprite.source.y + 1);
        sprite.tint = any_color(s);
        sprite.flip_horizontally = one_in(s, 4), sprite.flip_vertically = one_in(s, 4);
        if (one_in(s, 8)) sprite.origin.x = place(s, 1), sprite.origin.y = place(s, 1);
        if (one_in(s, 8)) sprite.scale = (rst_vec2){(float)below(s, 30) - 9, -1};
        if (one_in(s, 8)) sprite.stretched = true, sprite.size = (rst_vec2){place(s, 99), 70};
        if (one_in(s, 12)) sprite.rotation = (float)below(s, 8) * 0.78539816f;
        if (one_in(s, 12)) sprite.layer_depth = (float)below(s, 6) / 2 - 1;
        rst_sprite_batch_draw(batch, sprite);
    }
    rst_sprite_batch_end(batch);
    rst_sprite_batch_destroy(batch);
}

/// They crowd round a corner of four tiles, at few depths.
static void draw_points(scene *s)
{
    static vertex points[MOST_POINTS];
    const int32_t count = MOST_POINTS - below(s, 256);
    for (int32_t i = 0; i < count; i++) {
        const float x = 58 + (float)below(s, 48) / 4, y = 58 + (float)below(s, 48) / 4;
        points[i].position = clip_position(s, x, y, (float)(below(s, 7) - 1) / 4);
        if (one_in(s, 4)) points[i].position.x = clip_position(s, place(s, s->width), 0, 0).x;
        points[i].color = any_tint(s);
        if (one_in(s, 32)) spoil(s, &points[i]);
    }
    rst_state state = any_state(s);
    if (!one_in(s, 4)) state.blend = RST_BLEND_OPAQUE;
    if (!one_in(s, 4)) state.depth = RST_DEPTH_DEFAULT;
    if (one_in(s, 2)) state.point_size = (float)below(s, 40) / 16;
    rst_geometry geometry = {.vertices = {points, (size_t)count * sizeof *points},
                             .primitive = RST_POINTS};
    uint16_t indices[MOST_POINTS];
    for (int32_t i = 0, step = below(s, 8); i < MOST_POINTS; i++)
        indices[i] = (uint16_t)(i * step % count);
    if (one_in(s, 4)) geometry.indices16 = (rst_bytes){indices, sizeof indices};
    if (one_in(s, 8)) geometry.instance_count = 3;
    draw_plain(s, RST_PLAIN_COLOR, geometry, state);
}

typedef struct outcome {
    uint8_t colors[4 * MOST_SIDE * MOST_SIDE], stencil[MOST_SIDE * MOST_SIDE];
    uint32_t depths[MOST_SIDE * MOST_SIDE], ids[MOST_SIDE * MOST_SIDE];
    uint64_t samples_passed;
    bool drawn;
} outcome;

static void draw_scene(scene s, outcome *result)
{
    memset(result, 0, sizeof *result);
    s.samples_passed = &result->samples_passed;
    s.width = MOST_SIDE - below(&s, 100), s.height = MOST_SIDE - below(&s, 100);
    scramble(result->colors, 4 * (size_t)(s.width * s.height), 1);
    const rst_image colors = {result->colors, s.width, s.height, 0,
                              one_in(&s, 16)  ? RST_SRGB8
                              : one_in(&s, 2) ? RST_BGRA8
                                              : RST_RGBA8};
    rst_pass_desc pass = {.color = colors, .clear = any_color(&s)};
    pass.keep_color = one_in(&s, 3), pass.reverse_z = one_in(&s, 4);
    if (one_in(&s, 16)) pass.samples = 4;
    if (one_in(&s, 2)) pass.depth = (rst_image){result->depths, s.width, s.height, 0, RST_FLOAT32};
    if (one_in(&s, 4)) pass.stencil = (rst_image){result->stencil, s.width, s.height, 0, RST_R8};
    if (one_in(&s, 16)) pass.ids = (rst_image){result->ids, s.width, s.height, 0, RST_UINT32};
    if (one_in(&s, 4))
        pass.texture = rst_texture_create(&(rst_texture_desc){colors}, NULL),
        pass.color = (rst_image){0};
    for (int i = 0; i < TEXTURES; i++)
        s.textures[i] = any_texture(&s);

    rst_begin(s.context, &pass);
    for (int i = 0; i < MOST_DRAWS && s.next < s.end; i++) {
        const int32_t kind = below(&s, 8);
        (kind < 5 ? draw_quads : kind < 7 ? draw_sprites : draw_points)(&s);
    }
    result->drawn = rst_end(s.context, NULL) &&
                    (!pass.texture || rst_texture_read(pass.texture, NULL, colors, NULL));
    rst_texture_release(pass.texture);
    for (int i = 0; i < TEXTURES; i++)
        rst_texture_release(s.textures[i]);
}

const char *flat_scene_difference(rst_context *context, const uint8_t *bytes, size_t size)
{
    static outcome general, direct;
    const scene s = {bytes, bytes + size, context};
    context->general_path = true;
    draw_scene(s, &general);
    context->general_path = false;
    draw_scene(s, &direct);
#define DIFFER(field) (memcmp(&general.field, &direct.field, sizeof direct.field) != 0)
    return !general.drawn || !direct.drawn ? "a pass failed"
           : DIFFER(colors)                ? "the colours differ"
           : DIFFER(depths)                ? "the depths differ"
           : DIFFER(stencil)               ? "the stencils differ"
           : DIFFER(ids)                   ? "the ids differ"
           : DIFFER(samples_passed)        ? "the queries differ"
                                           : NULL;
#undef DIFFER
}
