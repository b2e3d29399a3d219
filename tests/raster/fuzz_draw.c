// Turns bytes into a pass with wild vertices, states, sizes and textures. Besides running clean, it
// must give the same result by the general path on one baseline thread as with every shortcut and
// the settings that the bytes choose.
// Half of all inputs also make a scene for the direct paths, to compare with the general one.
#include "flat_scene.h"
#include "placed_shader.h"
#include "raster/context_state.h"
#include "shaders.h"
#include "texel_shader.h"

#include <float.h>
#include <math.h>
#include <rastrum/matrix.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DRAWS = 12, TEXTURES = 2, IMAGES = 7 };

/// Past its end it gives zeros, which mostly choose the ordinary.
typedef struct input {
    const uint8_t *next, *end;
} input;

static void require(bool condition, const char *what)
{
    if (condition) return;
    fprintf(stderr, "fuzz-draw: %s\n", what);
    abort();
}

static uint8_t byte(input *in)
{
    return in->next < in->end ? *in->next++ : 0;
}

static uint32_t word(input *in)
{
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++)
        bits = bits << 8 | byte(in);
    return bits;
}

static bool rarely(input *in)
{
    return byte(in) >= 224;
}

/// Below `count`, but for the odd wild value.
static uint32_t choice(input *in, uint32_t count)
{
    const uint8_t b = byte(in);
    return b == 251 ? word(in) : b % count;
}

static int32_t coordinate(input *in)
{
    const uint8_t b = byte(in);
    return b >= 250 ? (int32_t)word(in) : b - (b >= 200 ? 250 : 0);
}

static float number(input *in)
{
    static const float special[] = {1,      -1,     0.5f,     -0.0f,     1e-9f, -1e-9f,
                                    1e30f,  -1e30f, INFINITY, -INFINITY, NAN,   300,
                                    1e-40f, -300,   FLT_MAX,  1e5f};
    const uint8_t b = byte(in);
    if (b < 224) return (float)(b < 128 ? b : 127 - b) / 64;
    if (b < 240) return special[b - 224];
    const uint32_t bits = word(in);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static rst_color color(input *in)
{
    const uint32_t bits = word(in);
    return (rst_color){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16),
                       (uint8_t)(bits >> 24)};
}

static rst_rect rect(input *in)
{
    rst_rect r;
    r.x = coordinate(in), r.y = coordinate(in), r.width = coordinate(in), r.height = coordinate(in);
    return r;
}

/// A block of exactly this size, so that AddressSanitizer sees any access past it.
__attribute__((no_sanitize("coverage"))) static void *noise(size_t size, uint32_t seed)
{
    uint8_t *bytes = malloc(size + !size);
    require(bytes, "out of memory");
    for (size_t i = 0; i < size; i++)
        seed = seed * 1664525 + 1013904223, bytes[i] = (uint8_t)(seed >> 24);
    return bytes;
}

static rst_blend_equation equation(input *in)
{
    rst_blend_equation e;
    e.source = choice(in, 13), e.destination = choice(in, 13), e.function = choice(in, 5);
    return e;
}

static rst_stencil_face stencil_face(input *in)
{
    rst_stencil_face f;
    f.compare = choice(in, 9), f.pass = choice(in, 8), f.fail = choice(in, 8),
    f.depth_fail = choice(in, 8);
    return f;
}

static rst_state state(input *in)
{
    const uint32_t parts = word(in);
    rst_state s = {
        .cull = RST_CULL_NONE, .wireframe = parts & 1, .no_antialiasing = parts & 2, .id = parts};
    if (parts & 4)
        s.blend = choice(in, 7), s.color_blend = equation(in), s.alpha_blend = equation(in);
    if (parts & 8) s.blend_constant = color(in), s.keep_channels = choice(in, 16);
    if (parts & 16)
        s.depth = choice(in, 4), s.depth_compare = choice(in, 9), s.cull = choice(in, 4);
    if (parts & 32) s.depth_bias = number(in), s.slope_depth_bias = number(in);
    if (parts & 64) {
        const rst_color bytes = color(in);
        s.stencil =
            (rst_stencil){stencil_face(in), .two_sided = bytes.r & 1, bytes.g, bytes.b, bytes.a};
        s.stencil.back = stencil_face(in);
    }
    if (parts & 128) s.scissor_enabled = true, s.scissor = rect(in);
    if (parts & 256) {
        const rst_rect r = rect(in);
        s.viewport = (rst_viewport){r.x, r.y, r.width, r.height};
    }
    if (parts & 512) s.viewport.min_depth = number(in), s.viewport.max_depth = number(in);
    if (parts & 1024) s.point_size = number(in) * 16;
    if (parts & 2048) s.line_width = number(in) * 16;
    s.alpha_to_coverage = parts & 4096;
    s.depth_clamp = parts & 16384;
    for (int i = 0; parts & 8192 && i < RST_MAX_COLOR_TARGETS - 1; i++)
        s.more_targets[i].blend = choice(in, 7), s.more_targets[i].keep_channels = choice(in, 16);
    return s;
}

static rst_sampler sampler(input *in)
{
    rst_sampler s = {0};
    s.min_filter = choice(in, 2), s.mag_filter = choice(in, 2), s.mip_filter = choice(in, 3);
    s.address_u = choice(in, 4), s.address_v = choice(in, 4), s.address_w = choice(in, 4);
    s.compare = choice(in, 9), s.border_color.x = number(in), s.border_color.w = number(in);
    if (rarely(in)) s.anisotropy = (int32_t)choice(in, 17);
    if (rarely(in)) s.finest_level = (int32_t)choice(in, 9), s.level_bias = number(in);
    return s;
}

static rst_image texels(input *in, rst_texture_format format)
{
    rst_image image = {.format =
                           format == RST_TEXTURE_DEPTH ? RST_FLOAT32 : byte(in) % (RST_DXT5 + 1u)};
    image.width = 1 + byte(in) % 40;
    image.height = byte(in) & 1 ? 1 + byte(in) % 40 : image.width;
    image.pixels = noise((size_t)rst_image_packed_size(image), byte(in));
    return image;
}

static rst_texture *texture(input *in)
{
    const uint8_t bits = byte(in);
    rst_texture_desc desc = {.format = choice(in, RST_TEXTURE_R8 + 1),
                             .mipmaps = bits & 1,
                             .cube = (bits & 10) == 2,
                             .keep_straight = bits & 4,
                             .volume = (bits & 24) == 24};
    if (bits & 8) desc.layers = byte(in) % 12;
    desc.image = texels(in, desc.format);
    rst_texture *made = rst_texture_create(&desc, NULL);
    free(desc.image.pixels);
    return made;
}

static void update(input *in, rst_texture *target)
{
    if (!target) return;
    const rst_image image = texels(in, rst_texture_describe(target).format);
    rst_texture_region region;
    region.x = coordinate(in), region.y = coordinate(in);
    region.level = (int32_t)choice(in, 3), region.face = choice(in, 6);
    region.layer = (int32_t)choice(in, 4);
    rst_texture_update(target, &region, image, NULL);
    rst_texture_read(target, &region, image, NULL);
    free(image.pixels);
}

/// Vertices of chosen numbers, or noise in a layout that the bytes describe.
static rst_bytes vertices(input *in, rst_vertex_layout *layout, size_t count)
{
    *layout = (rst_vertex_layout){
        sizeof(vertex), {{RST_FLOAT4, 0}, [RST_COLOR] = {RST_FLOAT4, 16}, {RST_FLOAT4, 32}}};
    if (rarely(in)) {
        *layout = (rst_vertex_layout){1 + byte(in) % 70u};
        for (int i = byte(in) % 4; i >= 0; i--) {
            rst_attribute *attribute = &layout->attributes[byte(in) % RST_SEMANTIC_COUNT];
            attribute->format = choice(in, RST_ATTRIBUTE_FORMAT_COUNT);
            attribute->offset = choice(in, layout->stride);
        }
        count *= 1 + byte(in) % 64u;
        return (rst_bytes){noise(count * layout->stride, byte(in)), count * layout->stride};
    }
    vertex *v = noise(count * sizeof *v, 0);
    for (size_t i = 0; i < count; i++) {
        rst_vec4 *fields[] = {&v[i].position, &v[i].uv, &v[i].color};
        for (int k = 0; k < 3; k++) {
            rst_vec4 *f = fields[k];
            if (k == 2 && !rarely(in))
                *f = (rst_vec4){v[i].uv.y, 0.5f, v[i].uv.x, 0.75f};
            else
                f->x = number(in), f->y = number(in), f->z = number(in), f->w = 1 - number(in);
        }
    }
    return (rst_bytes){v, count * sizeof *v};
}

static rst_bytes indices(input *in, size_t size, size_t vertex_count)
{
    const size_t count = byte(in) * (rarely(in) ? 8u : 1u);
    const uint32_t step = byte(in), wild_place = byte(in);
    uint8_t *bytes = noise(count * size, 0);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index =
            i == wild_place ? choice(in, 256)
                            : (uint32_t)((i * step + i / 7) % (vertex_count + !vertex_count));
        memcpy(bytes + i * size, &index, size);
    }
    return (rst_bytes){bytes, count * size};
}

/// Noise, mostly of `count` values.
static rst_attribute_array array(input *in, size_t count)
{
    static const uint8_t sizes[] = {4, 4, 8, 12, 16, 4, 8, 4, 4, 4, 4,
                                    4, 8, 4, 8,  4,  8, 4, 8, 4, 16};
    rst_attribute_array a = {0};
    a.semantic = choice(in, 8), a.format = choice(in, RST_ATTRIBUTE_FORMAT_COUNT);
    const uint32_t size = sizes[(uint32_t)a.format % sizeof sizes];
    if (byte(in) & 1) a.stride = size + choice(in, 9);
    a.values.size =
        rarely(in) || !count ? byte(in) : (count - 1) * (a.stride ? a.stride % 64 : size) + size;
    a.values.data = noise(a.values.size, byte(in));
    return a;
}

static void change(input *in, rst_mesh *mesh, const rst_geometry *g)
{
    const uint8_t parts = byte(in);
    rst_mesh_change c = {.arrays = g->arrays, .array_count = parts & 1 ? g->array_count : 0};
    c.first_vertex = choice(in, 2), c.first_index = choice(in, 4);
    const size_t size = byte(in) % 4u * rst_mesh_layout(mesh)->stride;
    if (size <= g->vertices.size)
        c.vertices =
            (rst_bytes){(const uint8_t *)g->vertices.data + (g->vertices.size - size), size};
    if (parts & 2) c.indices16 = indices(in, 2, rst_mesh_vertex_count(mesh));
    rst_mesh_update(mesh, &c, NULL);
    free((void *)c.indices16.data);
}

static void submit(input *in, rst_context *context, rst_draw_desc desc)
{
    const uint8_t parts = byte(in);
    rst_vertex_layout layout, instance_layout;
    rst_geometry g = {.layout = &layout, .primitive = choice(in, 5)};
    g.vertices = vertices(in, &layout, (3 + byte(in)) % 13u);
    if (parts & 1) g.indices = indices(in, 4, g.vertices.size / layout.stride);
    if ((parts & 3) == 2) g.indices16 = indices(in, 2, g.vertices.size / layout.stride);
    if (parts & 4)
        g.first = choice(in, 4), g.count = choice(in, 12), g.base_vertex = coordinate(in);
    if (parts & 8) g.instance_count = byte(in) % 5u;
    if (parts & 16) {
        g.instances = vertices(in, &instance_layout, byte(in) % 3u);
        g.instance_layout = &instance_layout;
        instance_layout.attributes[RST_CUSTOM0] = instance_layout.attributes[RST_POSITION];
        if (parts & 32) instance_layout.attributes[RST_POSITION].format = RST_ABSENT;
    }
    if (parts & 64) desc.bones_per_vertex = choice(in, 5), desc.bone_count = choice(in, 256);
    rst_attribute_array arrays[2];
    g.arrays = arrays, g.array_count = byte(in) >= 160 ? 1 + byte(in) % 2u : 0;
    for (uint32_t i = 0; i < g.array_count; i++)
        arrays[i] = array(in, g.vertices.size / layout.stride);

    desc.geometry = g;
    rst_mesh_desc contents = {g.layout, g.vertices, g.indices, g.indices16};
    if (g.array_count && rarely(in)) {
        contents = (rst_mesh_desc){.indices = g.indices, .arrays = arrays, g.array_count};
        desc.geometry.layout = NULL, desc.geometry.vertices = (rst_bytes){0};
    }
    rst_mesh *mesh = parts & 128 ? rst_mesh_create(&contents, NULL) : NULL;
    if (mesh) {
        desc.geometry.mesh = mesh;
        desc.geometry.vertices = desc.geometry.indices = desc.geometry.indices16 = (rst_bytes){0};
    }
    rst_draw(context, &desc);
    // A second draw shares the first's records, unless pass_memory has ended the round.
    rst_draw(context, &desc);
    for (int i = mesh ? byte(in) % 3 : 0; i > 0; i--) {
        change(in, mesh, &g);
        rst_draw(context, &desc);
    }
    rst_mesh_release(mesh);
    for (uint32_t i = 0; i < g.array_count; i++)
        free((void *)arrays[i].values.data);
    free((void *)g.vertices.data), free((void *)g.instances.data);
    free((void *)g.indices.data), free((void *)g.indices16.data);
}

static void draw(input *in, rst_context *context, rst_texture *const textures[TEXTURES],
                 uint64_t *passed)
{
    const uint8_t bits = byte(in), which = byte(in);
    const paint_uniforms paint = {.holes = bits & 4 ? 0x493 : 0,
                                  .writes_depth = bits & 8,
                                  .textured = bits & 16,
                                  .writes_all_targets = bits & 64};
    // Float bits as colours would expose NaN payloads, which may differ.
    const lookup_uniforms lookup = {which % LOOKUP_DEPTH};
    const lookup_uniforms depth_lookup = {LOOKUP_DEPTH + which % 2u};
    const probe_uniforms probe = {which % 7u, byte(in) % RST_MAX_VARYINGS, which % 16u};
    const rst_vec4 tint = {0.5f, (float)which / 255, 0, 1}, glow = {(float)(which & 3) / 4};
    const texel_uniforms texel = {which % (uint32_t)CALL_ALL_SLOTS, which & 128};
    const struct {
        const rst_shader *shader;
        rst_bytes uniforms;
        bool writes_bits;
    } kinds[] = {
        {&paint_shader, RST_BYTES(paint)},       {&color_shader, RST_BYTES(paint)},
        {&lookup_shader, RST_BYTES(lookup)},     {&lookup_shader, RST_BYTES(depth_lookup), true},
        {&probe_shader, RST_BYTES(probe), true}, {&split_shader, RST_BYTES(tint)},
        {&texel_shader, RST_BYTES(texel)}};
    const size_t kind = byte(in) % (sizeof kinds / sizeof *kinds);

    rst_shader shader = *kinds[kind].shader;
    shader.discards = bits & 4 || kinds[kind].writes_bits, shader.writes_depth = bits & 8;
    shader.flat_varyings = bits & 2 ? word(in) * UINT64_C(0x100000001) : 0;
    shader.pixel_reads_only_shared = shader.shared_size && bits & 32;
    rst_state s = state(in);
    if (kinds[kind].writes_bits) s.keep_channels = RST_CHANNEL_ALL, s.alpha_to_coverage = false;
    if (bits & 128) s.samples_passed = passed;
    const rst_texture_slot slot = {textures[bits & 1], sampler(in)};
    submit(in, context,
           (rst_draw_desc){&shader, kinds[kind].uniforms, .state = &s, &slot, 1,
                           .shared_uniforms = {&glow, shader.shared_size}});
}

/// A fine sheet, as far as the bytes leave it so, of enough triangles for pieces to be skipped.
static rst_mesh *sheet(input *in)
{
    enum { SIDE = 28, ACROSS = SIDE + 1 };
    static const rst_vertex_layout layout = {sizeof(rst_vec3), {{RST_FLOAT3, 0}}};
    rst_vec3 corners[ACROSS * ACROSS];
    uint16_t order[6 * SIDE * SIDE];
    const float height = 1 - number(in), slant = number(in), bend = number(in);
    for (int i = 0; i < ACROSS * ACROSS; i++) {
        const int column = i % ACROSS, row = i / ACROSS;
        const float x = (float)column / SIDE - 0.5f, y = (float)row / SIDE - 0.5f;
        corners[i] = (rst_vec3){x + slant * y, height * y, 0.5f + bend * (x * x + y * y)};
    }
    for (int i = byte(in) % 3; i > 0; i--) {
        rst_vec3 *corner = &corners[byte(in) * 3];
        corner->x = number(in), corner->y = number(in), corner->z = number(in);
    }
    for (int i = 0; i < 6 * SIDE * SIDE; i++) {
        static const int steps[] = {0, ACROSS, 1, 1, ACROSS, ACROSS + 1};
        order[i] = (uint16_t)(i / 6 + i / 6 / SIDE + steps[i % 6]);
    }
    return rst_mesh_create(
        &(rst_mesh_desc){&layout, RST_BYTES(corners), .indices16 = RST_BYTES(order)}, NULL);
}

/// Several draws, each with its matrix changed a little more. Pieces are measured by the second.
static void draw_placed(input *in, rst_context *context, uint64_t *passed)
{
    const uint8_t bits = byte(in);
    rst_shader shader = placed_shader;
    placed_uniforms u = {.color = {1, (float)bits / 255, 0, 0.75f},
                         .holes = shader.discards = bits == 1,
                         .to_clip = RST_MAT4_IDENTITY};
    rst_state s = bits & 2 ? state(in) : (rst_state){.id = bits};
    if (bits == 4) s.samples_passed = passed;
    rst_geometry g = {sheet(in)};
    if (bits & 8) g.first = byte(in) * 5u, g.count = byte(in) * 12u;
    for (int i = 0; i < 5; i++) {
        for (int k = byte(in) % 4; k > 0; k--) {
            const uint8_t place = byte(in);
            u.to_clip.m[place / 4 % 4][place % 4] = number(in);
        }
        s.id++;
        rst_draw(context, &(rst_draw_desc){&shader, RST_BYTES(u), g, &s});
    }
    rst_mesh_release(g.mesh);
}

static void clear(input *in, rst_context *context)
{
    const uint8_t bits = byte(in);
    const rst_rect r = rect(in);
    const float depth = number(in);
    rst_clear(context, &(rst_clear_desc){bits & 1 ? &r : NULL, color(in), bits & 2 ? &depth : NULL,
                                         bits, (uint32_t)bits >> 4, bits & 4, bits & 8});
}

typedef struct outcome {
    rst_error error;
    uint8_t *images[IMAGES];
    size_t sizes[IMAGES];
    uint64_t samples_passed;
    bool wild_depths; ///< Those outside 0 to 1 may or may not come back clamped.
} outcome;

/// A kept pixel that is NaN or subnormal keeps its very bits only where the pass leaves its tile
/// alone, which depends on `pass_memory`. An exponent whose two highest bits differ is neither.
static void make_normal(uint8_t *floats, size_t size)
{
    for (size_t i = 0; i < size; i++)
        floats[i] = (uint8_t)(floats[i] & 0x40 ? floats[i] & ~0x20 : floats[i] | 0x20);
}

static outcome run(input in, rst_context_desc settings, bool general_path)
{
    const uint32_t bits = word(&in);
    const int32_t width = 1 + (69 + byte(&in)) % 140, height = 1 + (19 + byte(&in)) % 70;
    const ptrdiff_t padding = byte(&in) % 9;
    outcome result = {0};
    rst_pass_desc pass = {.clear = color(&in),
                          .keep_color = bits & 8,
                          .keep_depth = (bits & 48) == 48,
                          .reverse_z = bits & 64,
                          .samples = bits & 128 ? 4 : 1,
                          .keep_stencil = (bits >> 24 & 3) == 3};
    const squash_uniforms squashing = {0.5f};
    if ((bits >> 26 & 3) == 3) pass.store_shader = &squash_shader, pass.store_uniforms = &squashing;
    result.wild_depths = pass.keep_depth;
    rst_image *images[] = {&pass.color,
                           &pass.depth,
                           &pass.ids,
                           &pass.stencil,
                           &pass.targets[1].image,
                           &pass.targets[2].image,
                           &pass.targets[3].image};
    const rst_pixel_format fixed[] = {[1] = RST_FLOAT32, RST_UINT32, RST_R8};
    for (uint32_t i = 0; i < IMAGES; i++) {
        const rst_pixel_format format = i > 0 && i < 4 ? fixed[i] : byte(&in) % (RST_SRGB8 + 1u);
        const ptrdiff_t row = (ptrdiff_t)rst_pixel_size(format) * width, pitch = row + padding;
        const ptrdiff_t last_row = pitch * (height - 1);
        const bool upward = bits >> (9 + i % 3) & 1;
        result.sizes[i] = (size_t)(last_row + row);
        result.images[i] = noise(result.sizes[i], bits);
        if (i != 1 && (format == RST_R32F || format == RST_RGBA16F || format == RST_RGBA32F))
            make_normal(result.images[i], result.sizes[i]);
        if (i < 3 ? !(bits >> i & 1) : i == 3 ? bits >> 24 & 1 : i - 4 < (bits >> 28 & 3))
            *images[i] = (rst_image){result.images[i] + (upward ? last_row : 0), width, height,
                                     upward ? -pitch : pitch, format};
    }
    rst_texture *textures[TEXTURES];
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = texture(&in);
    if (bits & 1 && bits & 4096) pass.texture = textures[0], pass.face = choice(&in, 6);
    if (bits & 2 && bits & 8192) pass.depth_texture = textures[1];
    if (bits & 16384) pass.level = (int32_t)choice(&in, 3), pass.layer = (int32_t)choice(&in, 3);

    rst_context *context = rst_context_create(&settings, NULL);
    require(context, "no context");
    context->general_path = general_path;
    rst_begin(context, &pass);
    for (int i = 0; i < MOST_DRAWS && in.next < in.end; i++) {
        const uint8_t action = byte(&in);
        if (action < 208)
            draw(&in, context, textures, &result.samples_passed);
        else if (action < 224)
            draw_placed(&in, context, &result.samples_passed);
        else if (action < 240)
            clear(&in, context);
        else
            update(&in, textures[action % TEXTURES]);
    }
    const bool drawn = rst_end(context, &result.error);
    require(drawn == (result.error.code == RST_OK) && drawn == !result.error.message[0],
            "a failure came without its cause");
    rst_context_destroy(context);
    for (int i = 0; i < TEXTURES; i++)
        rst_texture_release(textures[i]);
    return result;
}

static void check_direct_paths(input in, rst_context_desc settings)
{
    rst_context *context = rst_context_create(&settings, NULL);
    require(context, "no context");
    const char *difference = flat_scene_difference(context, in.next, (size_t)(in.end - in.next));
    require(!difference, difference);
    rst_context_destroy(context);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = {data, data + size};
    const uint8_t bits = byte(&in);
    const rst_isa isa = RST_ISA_AVX512 - bits % 3u;
    const outcome plain = run(in, (rst_context_desc){1, RST_ISA_BASELINE}, true);
    const rst_context_desc settings = {
        bits & 64 ? 3 : 1, isa > rst_isa_widest() ? RST_ISA_WIDEST : isa, bits & 128 ? 1 : 0};
    const outcome other = run(in, settings, false);
    if (bits & 32) check_direct_paths(in, settings);
    require(strcmp(plain.error.message, other.error.message) == 0, "the errors differ");
    require(plain.samples_passed == other.samples_passed, "the queries differ");
    for (int i = 0; i < IMAGES; i++) {
        require((i == 1 && plain.wild_depths) ||
                    memcmp(plain.images[i], other.images[i], plain.sizes[i]) == 0,
                i == 1   ? "the depths differ"
                : i == 2 ? "the ids differ"
                : i == 3 ? "the stencils differ"
                         : "the colours differ");
        free(plain.images[i]), free(other.images[i]);
    }
    return 0;
}
