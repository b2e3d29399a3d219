#include "scene.h"

static uint32_t random_between(random_state *random, uint32_t first, uint32_t last)
{
    return first + random_bits(random) % (last - first + 1);
}

static rst_rect random_rect(random_state *random, const scene_desc *desc)
{
    rst_rect rect;
    rect.x = random_int(random, -20, desc->width), rect.y = random_int(random, -20, desc->height);
    rect.width = random_int(random, 0, desc->width),
    rect.height = random_int(random, 0, desc->height);
    return rect;
}

/// Few values, so that many are equal.
static float random_depth(random_state *random)
{
    return (float)random_step(random, 0, 1, 8);
}

static rst_stencil random_stencil(random_state *random)
{
    const uint32_t bits = random_bits(random);
    return (rst_stencil){{(bits >> 20) % 9, bits & 7, bits >> 3 & 7, bits >> 6 & 7},
                         {(bits >> 24) % 9, bits >> 9 & 7, bits >> 12 & 7, bits >> 15 & 7},
                         .two_sided = bits >> 18 & 1,
                         .reference = (uint8_t)(bits >> 19 & 1),
                         .ignore_bits = bits >> 31 ? 0xFE : 0};
}

/// `odds` sets how rare each departure from a plain opaque draw is.
static rst_state random_state_of(random_state *random, const scene_desc *desc, int32_t odds)
{
    rst_state state = {0};
    if (one_in(random, odds)) {
        state.blend = random_between(random, RST_BLEND_ALPHA, RST_BLEND_STRAIGHT_ALPHA);
        state.color_blend = state.alpha_blend =
            (rst_blend_equation){RST_FACTOR_ONE, RST_FACTOR_ONE,
                                 random_between(random, RST_FUNCTION_ADD, RST_FUNCTION_MAX)};
    }
    if (one_in(random, odds)) state.depth = random_between(random, RST_DEPTH_READ, RST_DEPTH_NONE);
    if (one_in(random, odds))
        state.depth_compare = random_between(random, 0, RST_COMPARE_NOT_EQUAL);
    if (one_in(random, 2 * odds))
        state.keep_channels = one_in(random, 2) ? 15 : random_bits(random) % 16;
    if (one_in(random, odds)) state.stencil = random_stencil(random);
    state.cull = one_in(random, 4) ? random_between(random, 0, 1) : RST_CULL_NONE;
    state.scissor_enabled = one_in(random, 8), state.scissor = random_rect(random, desc);
    if (one_in(random, 12))
        state.viewport = (rst_viewport){0, 0, desc->width, desc->height, 0.25f, 0.75f};
    state.wireframe = one_in(random, 20);
    state.no_antialiasing = one_in(random, 10);
    state.point_size = (float)random_int(random, 0, 9);
    state.line_width = one_in(random, 2) ? 0 : (float)random_step(random, 0.5, 7, 4);
    state.alpha_to_coverage = one_in(random, 2 * odds);
    for (int i = 0; i < RST_MAX_COLOR_TARGETS - 1 && desc->for_any_targets; i++) {
        if (one_in(random, 2 * odds))
            state.more_targets[i].blend = random_between(random, 0, RST_BLEND_STRAIGHT_ALPHA);
        if (one_in(random, 2 * odds))
            state.more_targets[i].keep_channels = random_bits(random) % 16;
    }
    state.depth_clamp = one_in(random, 6);
    state.id = random_bits(random) % 1000;
    return state;
}

static vertex *random_vertices(random_state *random, const scene_desc *desc, const drawing *d,
                               double size)
{
    const canvas frame = {.width = desc->width, .height = desc->height};
    const bool lists = d->primitive == RST_TRIANGLES || d->primitive == RST_LINES;
    const uint32_t run = d->primitive == RST_LINES ? 2 : d->primitive == RST_POINTS ? 1 : 3;
    const bool sloping = desc->rich && !one_in(random, 3), level = one_in(random, 2);
    const int32_t steps = one_in(random, 3) ? 2 : 256;
    vertex *vertices = allocate(d->count, sizeof *vertices);
    double x = 0, y = 0, z = random_depth(random);
    rst_color color = {0};
    float written_depth = random_depth(random);
    for (uint32_t i = 0; i < d->count; i++) {
        if (i % run == 0 && (lists || run == 1 || i == 0)) {
            x = random_int(random, 1, desc->width - 1), y = random_int(random, 1, desc->height - 1);
            if (!level) z = random_depth(random), written_depth = random_depth(random);
            color = random_color(random);
        }
        if (d->flat || desc->rich) color = random_color(random);
        const double reach = run == 1 ? 0.5 : size;
        const double dx = random_step(random, -reach, reach, steps);
        const double dy = random_step(random, -reach, reach, steps);
        vertex v = at(&frame, x + dx, y + dy, d->state.depth_clamp ? 2 * z - 0.5 : z, color);
        if (sloping) {
            v.position.z += random_float(random, -0.2f, 0.2f);
            v = with_w(v, random_float(random, 0.2f, 3));
            if (size > 50 && one_in(random, 8)) v.position.w -= 2;
        }
        v.uv.x = random_float(random, -1, 2), v.uv.y = random_float(random, -1, 2);
        v.uv.z = written_depth;
        vertices[i] = v;
    }
    return vertices;
}

static drawing random_drawing(random_state *random, const scene *s, int32_t odds, int32_t hole_odds)
{
    drawing d = {.state = random_state_of(random, &s->desc, odds)};
    d.flat = one_in(random, 4);
    if (one_in(random, 4)) d.primitive = random_between(random, RST_TRIANGLE_STRIP, RST_POINTS);
    if (one_in(random, hole_odds)) d.paint.holes = random_int(random, 1, (1 << HOLE_PERIOD) - 1);
    if (one_in(random, 3)) d.paint.glow.x = (float)random_int(random, 1, 99) / 255;
    d.paint.writes_depth = one_in(random, 2 * odds);
    if (s->desc.rich) {
        const uint32_t bits = random_bits(random);
        d.paint.textured = bits >> 31;
        d.slot = (rst_texture_slot){s->textures[bits & 1],
                                    {bits >> 1 & 1, bits >> 2 & 1, (bits >> 3) % 3, (bits >> 7) % 3,
                                     (bits >> 11) % 3, bits >> 15 & 3 ? 1 : 8}};
        if (one_in(random, 8)) d.state.depth_bias = -0.01f, d.state.slope_depth_bias = 1;
    } else if (one_in(random, 8)) {
        d.state.depth_bias = (float)random_step(random, -0.25, 0.25, 8);
    }
    if (s->desc.for_any_targets) {
        d.paint.writes_all_targets = !one_in(random, 4);
        if (one_in(random, 3)) d.paint.glow.y = random_float(random, -2, 20);
    }

    const double sizes[] = {1, 2.5, 6, 6, 20, 20, 70, 70, 1500};
    const double size = sizes[random_int(random, 0, COUNT_OF(sizes) - 1)];
    const int32_t most = size > 50           ? 2
                         : size > 10         ? 12
                         : one_in(random, 8) ? (int32_t)s->desc.largest_draw
                                             : 60;
    d.count = 3 * (uint32_t)random_int(random, 1, most);
    d.vertices = random_vertices(random, &s->desc, &d, size);
    return d;
}

/// Stores the vertices in an order that jumps about, and fills in the indices that undo it.
static vertex *scatter(const drawing *d, uint32_t *indices)
{
    const uint64_t prime = 1000003;
    vertex *stored = allocate(d->count, sizeof *stored);
    for (uint32_t i = 0; i < d->count; i++) {
        indices[i] = (uint32_t)(i * prime % d->count);
        stored[indices[i]] = d->vertices[i];
    }
    return stored;
}

static rst_mesh *mesh_of(const drawing *d)
{
    uint32_t *indices = allocate(d->count, sizeof *indices);
    vertex *stored = scatter(d, indices);
    rst_mesh *mesh = make_mesh((rst_mesh_desc){&vertex_layout,
                                               {stored, d->count * sizeof *stored},
                                               {indices, d->count * sizeof *indices}});
    free(stored), free(indices);
    return mesh;
}

static void make_clear(random_state *random, const scene_desc *desc, scene_step *step)
{
    const uint32_t bits = random_bits(random);
    step->clear_rect = random_rect(random, desc);
    step->clear_depth = random_depth(random);
    step->clear = (rst_clear_desc){.rect = bits & 3 ? &step->clear_rect : NULL,
                                   .color = random_color(random),
                                   .depth = bits & 4 ? &step->clear_depth : NULL,
                                   .stencil = bits >> 3 & 1,
                                   .keep_channels = bits & 2 ? bits >> 4 & 15 : 15 * !(bits & 1),
                                   .keep_depth = (bits >> 8 & 3) == 0,
                                   .keep_stencil = bits >> 10 & 1};
}

scene scene_create(scene_desc desc)
{
    random_state random = {desc.seed};
    scene s = {desc, .steps = allocate((size_t)desc.steps, sizeof *s.steps)};
    s.pass = (rst_pass_desc){.clear = random_color(&random),
                             .reverse_z = desc.seed % 2,
                             .samples = desc.seed % 3 == 2 && !desc.resumable ? 4 : 1};
    rst_color texels[64 * 32];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = random_color(&random);
    s.textures[0] = make_texture((rst_texture_desc){{texels, 64, 32}, .mipmaps = true});
    s.textures[1] = make_texture((rst_texture_desc){{texels, 37, 11}, RST_TEXTURE_SRGB8, true});

    // Spells of one sort of draw give the rasterizer runs to defer and reorder.
    int32_t odds = 0, hole_odds = 0;
    for (int32_t i = 0; i < desc.steps; i++) {
        if (i == 0 || one_in(&random, 12)) {
            odds = one_in(&random, 2) ? 3 : 60;
            hole_odds = one_in(&random, 2) ? 1 : 6;
        }
        scene_step *step = &s.steps[i];
        if (one_in(&random, 20)) {
            make_clear(&random, &desc, step);
        } else {
            step->drawing = random_drawing(&random, &s, odds, hole_odds);
            step->mesh = mesh_of(&step->drawing);
        }
    }
    return s;
}

void scene_destroy(scene s)
{
    for (int32_t i = 0; i < s.desc.steps; i++) {
        free((void *)s.steps[i].drawing.vertices);
        rst_mesh_release(s.steps[i].mesh);
    }
    rst_texture_release(s.textures[0]), rst_texture_release(s.textures[1]);
    free(s.steps);
}

static void submit_singly(canvas *c, const drawing *d, rst_draw_desc desc)
{
    static const uint32_t corners[] = {3, 3, 2, 2, 1}, advances[] = {3, 1, 2, 1, 1};
    const uint32_t count = corners[d->primitive];
    for (uint32_t i = 0; i + count <= d->count; i += advances[d->primitive]) {
        vertex single[3];
        memcpy(single, d->vertices + i, count * sizeof *single);
        if (d->primitive == RST_TRIANGLE_STRIP && i % 2)
            single[1] = d->vertices[i + 2], single[2] = d->vertices[i + 1];
        desc.geometry = loose(single, count, d->primitive);
        rst_draw(c->context, &desc);
    }
}

static void submit_indexed(canvas *c, const drawing *d, rst_draw_desc desc)
{
    uint32_t *indices = allocate(d->count, sizeof *indices);
    vertex *stored = scatter(d, indices);
    desc.geometry.vertices.data = stored;
    desc.geometry.indices = (rst_bytes){indices, d->count * sizeof *indices};
    rst_draw(c->context, &desc);
    free(stored), free(indices);
}

/// Positions and coordinates stay within the vertices, and the colours get an array of their own.
/// `with_mesh` moves the first two, and the indices, to a mesh.
static void submit_arrays(canvas *c, const drawing *d, rst_draw_desc desc, bool with_mesh)
{
    uint32_t *indices = allocate(d->count, sizeof *indices);
    vertex *stored = scatter(d, indices);
    rst_vec4 *colors = allocate(d->count, sizeof *colors);
    for (uint32_t i = 0; i < d->count; i++)
        colors[i] = stored[i].color;
    const size_t reach = (d->count - 1) * sizeof *stored + sizeof(rst_vec4);
    const rst_attribute_array arrays[] = {
        {RST_COLOR, RST_FLOAT4, {colors, d->count * sizeof *colors}},
        {RST_TEXCOORD, RST_FLOAT4, {&stored->uv, reach}, sizeof *stored},
        {RST_POSITION, RST_FLOAT4, {&stored->position, reach}, sizeof *stored}};
    const rst_bytes order = {indices, d->count * sizeof *indices};
    desc.geometry = (rst_geometry){.primitive = d->primitive, .arrays = arrays, with_mesh ? 1 : 3};
    if (with_mesh)
        desc.geometry.mesh =
            rst_mesh_create(&(rst_mesh_desc){.indices = order, .arrays = arrays + 1, 2}, NULL);
    else
        desc.geometry.indices = order;
    rst_draw(c->context, &desc);
    rst_mesh_release(desc.geometry.mesh);
    free(stored), free(indices), free(colors);
}

/// Draws a mesh of zeros, which shows nothing, fills its end, draws that, and blanks it again.
static void submit_updated(canvas *c, const drawing *d, rst_draw_desc desc)
{
    const uint32_t skipped = d->count % 2 ? 5 * d->count : 1, total = skipped + d->count;
    uint32_t *indices = allocate(d->count, sizeof *indices);
    vertex *stored = scatter(d, indices), *zeros = allocate(total, sizeof *zeros);
    const rst_mesh_desc blank = {
        &vertex_layout, {zeros, total * sizeof *zeros}, {zeros, total * sizeof *indices}};
    rst_mesh *mesh = rst_mesh_create(&blank, NULL);
    desc.geometry = (rst_geometry){mesh, .primitive = d->primitive, .count = 3};
    rst_draw(c->context, &desc);
    rst_mesh_update(mesh,
                    &(rst_mesh_change){skipped,
                                       {stored, d->count * sizeof *stored},
                                       .first_index = skipped,
                                       {indices, d->count * sizeof *indices}},
                    NULL);
    desc.geometry = (rst_geometry){mesh, .primitive = d->primitive, .first = skipped,
                                   .base_vertex = (int32_t)skipped};
    rst_draw(c->context, &desc);
    rst_mesh_update(mesh, &(rst_mesh_change){.vertices = blank.vertices}, NULL);
    rst_mesh_release(mesh);
    free(stored), free(indices), free(zeros);
}

void scene_submit(canvas *c, const scene_step *step, submission how)
{
    const drawing *d = &step->drawing;
    if (!d->vertices) {
        clear(c, step->clear);
        return;
    }
    rst_shader shader;
    rst_draw_desc desc = describe(d, &shader);
    if (how == AS_MESHES) desc.geometry = (rst_geometry){step->mesh, .primitive = d->primitive};
    if (how == AS_SINGLE_PRIMITIVES)
        submit_singly(c, d, desc);
    else if (how == AS_INDEXED_VERTICES)
        submit_indexed(c, d, desc);
    else if (how == AS_ARRAYS || how == AS_MESHES_AND_ARRAYS)
        submit_arrays(c, d, desc, how == AS_MESHES_AND_ARRAYS);
    else if (how == AS_UPDATED_MESHES)
        submit_updated(c, d, desc);
    else
        rst_draw(c->context, &desc);
    if (c->reference) reference_draw(c->reference, d);
}

bool scene_render(const scene *s, canvas *c, submission how, rst_error *error)
{
    resize(c, s->desc.width, s->desc.height);
    const rst_pass_desc pass = with_all_images(c, s->pass);
    rst_begin(c->context, &pass);
    for (int32_t i = 0; i < s->desc.steps; i++)
        scene_submit(c, &s->steps[i], how);
    return rst_end(c->context, error);
}

canvas *scene_picture(const scene *s)
{
    canvas *c = canvas_create(&(rst_context_desc){1, RST_ISA_BASELINE}, 1, 1);
    rst_error error = {0};
    if (!scene_render(s, c, AS_LOOSE_VERTICES, &error)) fail_msg("%s", error.message);
    // Two blank pictures would be equal too.
    int32_t changes = 0;
    for (int32_t i = 1; i < c->width * c->height; i++)
        changes += !same_color(c->colors[i], c->colors[i - 1], 0);
    assert_true(changes > c->width * c->height / 50);
    return c;
}
