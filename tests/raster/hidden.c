// Skipping hidden work changes nothing: each picture is compared with that of the general path.
#include "fixture.h"
#include "placed_picture.h"
#include "raster/context_state.h"

#include <math.h>
#include <rastrum/basic.h>
#include <rastrum/matrix.h>
#include <rastrum/pbr.h>
#include <rastrum/scalar.h>

// ---- Meshes -----------------------------------------------------------------------------------

enum { SIDE = 48, PATCH = 16, GRID_VERTICES = (SIDE + 1) * (SIDE + 1) };

static rst_mesh *mesh_of(const rst_vec3 *corners, size_t count)
{
    return make_mesh((rst_mesh_desc){&POSITIONS, {corners, count * sizeof *corners}});
}

/// Two pieces to a row of patches, and a half.
static rst_mesh *grid_of(const rst_vec3 vertices[GRID_VERTICES])
{
    uint32_t indices[6 * SIDE * SIDE], *next = indices;
    for (uint32_t cell = 0; cell < SIDE * SIDE; cell++, next += 6) {
        const uint32_t patch = cell / (PATCH * PATCH), within = cell % (PATCH * PATCH);
        const uint32_t x = patch % (SIDE / PATCH) * PATCH + within % PATCH,
                       y = patch / (SIDE / PATCH) * PATCH + within / PATCH, k = y * (SIDE + 1) + x;
        memcpy(next, (uint32_t[]){k, k + 1, k + SIDE + 2, k, k + SIDE + 2, k + SIDE + 1},
               6 * sizeof k);
    }
    return make_mesh((rst_mesh_desc){
        &POSITIONS, {vertices, GRID_VERTICES * sizeof *vertices}, RST_BYTES(indices)});
}

/// A part of the unit ball that spans this angle each way and faces +Z, clockwise.
static void make_cap(rst_vec3 vertices[GRID_VERTICES], float radians, float roughness,
                     random_state *random)
{
    for (int32_t i = 0; i < GRID_VERTICES; i++) {
        const int32_t column = i % (SIDE + 1), row = i / (SIDE + 1);
        const float a = ((float)column / SIDE - 0.5f) * radians,
                    b = (0.5f - (float)row / SIDE) * fminf(radians, RST_PI);
        const float r = 1 + random_float(random, -roughness, roughness);
        vertices[i] = (rst_vec3){r * sinf(a) * cosf(b), r * sinf(b), r * cosf(a) * cosf(b)};
    }
}

/// From -1 to 1 in x and y, clockwise from +Z.
static rst_mesh *square(void)
{
    const rst_vec3 corners[] = {{-1, 1, 0}, {1, 1, 0},  {1, -1, 0},
                                {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}};
    return mesh_of(corners, COUNT_OF(corners));
}

static rst_mat4 placed(rst_vec3 scale, rst_mat4 rotation, rst_vec3 position, rst_mat4 then)
{
    return rst_mat4_multiply(rst_mat4_multiply(rst_mat4_scale(scale), rotation),
                             rst_mat4_multiply(rst_mat4_translation(position), then));
}

static rst_mat4 moved_by(float x, float y, float z, rst_mat4 then)
{
    return rst_mat4_multiply(rst_mat4_translation((rst_vec3){x, y, z}), then);
}

// ---- Random pictures --------------------------------------------------------------------------

static void disturb(canvas *c, placed_draw *d)
{
    random_state *random = &c->random;
    rst_state *s = &d->state;
    switch (random_int(random, 0, 15)) {
    case 0: s->blend = RST_BLEND_ALPHA; break;
    case 1: s->blend = RST_BLEND_ALPHA, s->depth = RST_DEPTH_READ; break;
    case 2: s->depth = RST_DEPTH_NONE, s->blend = RST_BLEND_ADDITIVE; break;
    case 3: s->depth_compare = (rst_compare)random_int(random, 0, RST_COMPARE_NOT_EQUAL); break;
    case 4: s->depth_bias = random_float(random, -0.5f, 0.5f); break;
    case 5: s->slope_depth_bias = random_float(random, -300, 300); break;
    case 6: s->depth_clamp = true; break;
    case 7: s->stencil.front.pass = RST_STENCIL_INCREMENT; break;
    case 8: s->stencil.front.depth_fail = RST_STENCIL_INVERT; break;
    case 9: d->counts = true; break;
    case 10: d->uniforms.holes = true; break;
    case 11: s->keep_channels = (uint32_t)random_int(random, 1, RST_CHANNEL_ALL); break;
    case 12: s->no_antialiasing = true; break;
    case 13: s->wireframe = true; break;
    case 14:
        s->scissor_enabled = true;
        s->scissor = (rst_rect){random_int(random, -9, 40), 5, random_int(random, 1, 99), 60};
        break;
    default:
        s->viewport = (rst_viewport){random_int(random, -40, 40), -9, 150, 70, 0.2f, 0.9f};
        if (one_in(random, 2)) s->viewport.min_depth = 1;
    }
}

static picture *random_picture(canvas *c, int trial)
{
    picture *p = allocate(1, sizeof *p);
    p->pass = (rst_pass_desc){
        .reverse_z = trial & 1, .samples = trial % 3 ? 1 : 4, .keep_depth = trial % 7 == 6};
    p->depth_alone = trial % 11 == 10;
    note(c, "trial %d", trial);
    return p;
}

static void deep_tiles_match_the_general_path(void **state)
{
    canvas *c = *state;
    random_state *random = &c->random;
    for (int trial = 0; trial < 100; trial++) {
        resize(c, random_int(random, 66, 140), random_int(random, 40, 80));
        picture *p = random_picture(c, trial);
        rst_vec3 corners[MOST_DRAWS][9];
        for (int i = random_int(random, 12, 60); i >= 0; i--) {
            // Layers at a few equal depths, layers that cross, and slivers.
            const float level = (float)random_int(random, 1, 7) / 8;
            const float slope = one_in(random, 3) ? 0 : one_in(random, 2) ? 1e-7f : 0.2f;
            for (int k = 0; k < 9; k++) {
                rst_vec3 *corner = &corners[i][k];
                corner->x = random_float(random, -4, 4), corner->y = random_float(random, -4, 4);
                corner->z = level + random_float(random, -slope, slope);
            }
            corners[i][8].x = corners[i][7].x + 1e-3f, corners[i][8].y = corners[i][7].y;
            if (one_in(random, 30)) corners[i][0].z = NAN;
            const int source = p->count && one_in(random, 6) ? i + 1 : i;
            memmove(corners[i], corners[source], sizeof corners[i]);
            placed_draw *d = add(p, NULL, RST_MAT4_IDENTITY);
            d->geometry = (rst_geometry){.layout = &POSITIONS, .vertices = RST_BYTES(corners[i])};
            d->state.cull = RST_CULL_NONE;
            if (trial % 4 && one_in(random, 6)) disturb(c, d);
        }
        compare(c, p, 1);
        free(p);
    }
}

// The first draw is solid. Of the cut-outs after it, some lie exactly on it and some cross it.
static void deep_cut_outs_match_the_general_path(void **state)
{
    enum { DRAWS = 4, CORNERS = 3 * 100 };
    canvas *c = *state;
    random_state *random = &c->random;
    for (int trial = 0; trial < 30; trial++) {
        resize(c, random_int(random, 50, 100), random_int(random, 40, 80));
        picture *p = random_picture(c, trial);
        const float slope = trial % 5 == 0 ? 0 : trial % 5 == 1 ? 1e-7f : 0.3f;
        rst_vec3 corners[DRAWS][CORNERS];
        for (int i = 0; i < DRAWS; i++) {
            for (int k = 0; k < CORNERS; k++)
                corners[i][k] = (rst_vec3){random_float(random, -1, 1), random_float(random, -1, 1),
                                           0.5f + random_float(random, -slope, slope)};
            placed_draw *d = add(p, NULL, RST_MAT4_IDENTITY);
            const int source = i == 1 ? 0 : i;
            d->geometry =
                (rst_geometry){.layout = &POSITIONS, .vertices = RST_BYTES(corners[source])};
            d->state.cull = RST_CULL_NONE;
            d->uniforms.holes = i > 0;
            if (i == 2 && one_in(random, 2)) disturb(c, d);
        }
        compare(c, p, 1);
        free(p);
    }
}

static void a_slope_that_shows_in_one_sample_of_a_tile_is_drawn(void **state)
{
    canvas *c = *state;
    resize(c, 128, 64);
    picture *p = allocate(1, sizeof *p);
    p->pass.samples = 4;
    rst_mesh *wall = square();
    for (int i = 0; i < 8; i++)
        add(p, wall, moved_by(0, 0, 0.5f + (float)i / 32, RST_MAT4_IDENTITY));
    // It comes through the walls at x = 63.75, between the first tile's last centre and last
    // sample.
    rst_mat4 slope = moved_by(0, 0, 0.5f - 0.25f / 256, RST_MAT4_IDENTITY);
    slope.m[0][2] = -0.25f;
    add(p, wall, slope);
    compare(c, p, 1);
    assert_int_not_equal(pixel(c, 63, 9).b, pixel(c, 62, 9).b);
    rst_mesh_release(wall);
    free(p);
}

static void tiny_triangles_match_the_general_path(void **state)
{
    canvas *c = *state;
    enum { COUNT = 3 * 2000 };
    rst_vec3 *corners = allocate(COUNT, sizeof *corners);
    for (int trial = 0; trial < 12; trial++) {
        // Coarse steps put many centres exactly on edges and corners.
        const int32_t steps = trial % 2 ? 4 : 256;
        for (int i = 0; i < COUNT; i += 3) {
            const double x = random_int(&c->random, -1, 64), y = random_int(&c->random, -1, 64);
            for (int k = 0; k < 3; k++) {
                const double reach = k == 2 && i % 7 == 0 ? 30 : 1.25;
                const rst_vec4 clip =
                    at(c, x + random_step(&c->random, -reach, reach, steps),
                       y + random_step(&c->random, -1.25, 1.25, steps), 0.5, WHITE)
                        .position;
                corners[i + k] = (rst_vec3){clip.x, clip.y, clip.z};
            }
        }
        picture *p = random_picture(c, trial);
        placed_draw *d = add(p, NULL, RST_MAT4_IDENTITY);
        d->geometry =
            (rst_geometry){.layout = &POSITIONS, .vertices = {corners, COUNT * sizeof *corners}};
        d->state = (rst_state){.cull = (rst_cull)(1 + trial % 3),
                               .depth = RST_DEPTH_NONE,
                               .no_antialiasing = trial & 2};
        d->counts = true;
        compare(c, p, 1);
        free(p);
    }
    free(corners);
}

static rst_mat4 random_camera(random_state *random, bool reverse_z)
{
    if (one_in(random, 4))
        return rst_mat4_orthographic(12, 9, reverse_z ? 30 : 1, reverse_z ? 1 : 30);
    const float near_plane = one_in(random, 3) ? 2.5f : 0.1f,
                far_plane = one_in(random, 3) ? 14 : 99;
    return (reverse_z ? rst_mat4_perspective_reverse_z : rst_mat4_perspective_field_of_view)(
        random_float(random, 0.4f, 1.6f), 1.5f, near_plane, far_plane);
}

static rst_mat4 random_place(random_state *random, float size, float distance)
{
    rst_vec3 scale = {size, size, size}, position = {.z = -distance};
    if (one_in(random, 4)) scale.x = -size;
    if (one_in(random, 8)) scale.y *= one_in(random, 2) ? 1e-3f : 0;
    position.x = random_float(random, -0.8f, 0.8f) * distance;
    position.y = random_float(random, -0.5f, 0.5f) * distance;
    const rst_mat4 about_x = rst_mat4_rotation_x(random_float(random, -3.2f, 3.2f));
    return placed(
        scale, rst_mat4_multiply(about_x, rst_mat4_rotation_y(random_float(random, -3.2f, 3.2f))),
        position, RST_MAT4_IDENTITY);
}

static void add_random_object(canvas *c, picture *p, rst_mesh *mesh, rst_mat4 camera)
{
    random_state *random = &c->random;
    const float distance = one_in(random, 8) ? 2 : random_float(random, 5, 20);
    const rst_mat4 world = random_place(random, random_float(random, 0.5f, 2.5f), distance);
    placed_draw *d = add(p, mesh, rst_mat4_multiply(world, camera));
    d->state.cull = (rst_cull)random_int(random, 0, RST_CULL_COUNTER_CLOCKWISE);
    if (one_in(random, 6)) {
        d->uniforms.instanced = true, d->uniforms.to_clip = camera;
        for (int i = 0; i < MOST_INSTANCES; i++)
            rst_mat4_pack_3x4(random_place(random, 1.5f, distance), d->columns[i]);
    }
    if (one_in(random, 4)) {
        d->geometry.first = (uint32_t)random_int(random, 0, 1500) * (one_in(random, 4) ? 1 : 3);
        d->geometry.count = (uint32_t)random_int(random, 300, 6000);
        if (one_in(random, 3)) d->geometry.base_vertex = 2 * SIDE + 7;
    }
}

static void random_worlds_match_the_general_path(void **state)
{
    canvas *c = *state;
    random_state *random = &c->random;
    rst_vec3 *vertices = allocate(GRID_VERTICES, sizeof *vertices);
    rst_mesh *wall = square();
    canvas *cramped = canvas_create(
        &(rst_context_desc){2, rst_context_describe(c->context)->isa, .pass_memory = 600000}, 1, 1);
    effort total = {0, 0};
    for (int trial = 0; trial < 24; trial++) {
        rst_mesh *meshes[2];
        for (int i = 0; i < 2; i++) {
            make_cap(vertices, i ? 2 * RST_PI : random_float(random, 0.3f, 2),
                     trial % 2 ? 0.004f : 0, random);
            if (one_in(random, 6))
                vertices[random_int(random, 0, GRID_VERTICES - 1)].y = i ? NAN : INFINITY;
            meshes[i] = grid_of(vertices);
        }
        canvas *target = trial % 5 == 4 ? cramped : c;
        resize(target, random_int(random, 70, 128), random_int(random, 40, 64));
        picture *p = random_picture(target, trial);
        const rst_mat4 camera = random_camera(random, p->pass.reverse_z);
        for (int i = 0; i < 24; i++) {
            if (one_in(random, 5))
                add(p, wall, rst_mat4_multiply(random_place(random, 2.5f, 3.5f), camera))
                    ->state.cull = RST_CULL_NONE;
            else
                add_random_object(c, p, meshes[i % 2], camera);
            if (trial % 4 > 1 && one_in(random, 5)) disturb(c, &p->draws[i]);
        }
        const effort spent = compare(target, p, 2);
        total.general += spent.general, total.quick += spent.quick;
        rst_mesh_release(meshes[0]), rst_mesh_release(meshes[1]);
        free(p);
    }
    assert_true(total.quick < total.general * 3 / 4);
    canvas_destroy(cramped);
    rst_mesh_release(wall);
    free(vertices);
}

// ---- Chosen cases -----------------------------------------------------------------------------

/// A fine, nearly flat sheet about a unit across, and a camera that looks down -Z.
typedef struct sheet {
    rst_vec3 vertices[GRID_VERTICES];
    rst_mesh *mesh;
    rst_mat4 camera;
    picture picture;
} sheet;

static sheet *sheet_create(canvas *c)
{
    sheet *s = allocate(1, sizeof *s);
    make_cap(s->vertices, 1, 0, &c->random);
    s->mesh = grid_of(s->vertices);
    s->camera = rst_mat4_perspective_field_of_view(1, 1, 0.5f, 50);
    return s;
}

static void sheet_destroy(sheet *s)
{
    rst_mesh_release(s->mesh);
    free(s);
}

static void what_is_out_of_view_or_turned_away_is_not_shaded(void **state)
{
    canvas *c = *state;
    sheet *s = sheet_create(c);
    picture *p = &s->picture;
    const rst_vec3 places[] = {{9, 0, -4},  {-9, 0, -4}, {0, 9, -4},
                               {0, -9, -4}, {0, 0, 3},   {0, 0, -60}};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        add(p, s->mesh, moved_by(places[i].x, places[i].y, places[i].z, s->camera));
    const rst_vec3 ahead = {0, 0, -3};
    add(p, s->mesh, placed((rst_vec3){1, 1, 1}, rst_mat4_rotation_y(RST_PI), ahead, s->camera));
    add(p, s->mesh, placed((rst_vec3){-1, 1, 1}, RST_MAT4_IDENTITY, ahead, s->camera));
    add(p, s->mesh, moved_by(0, 0, -3, s->camera))->state.cull = RST_CULL_CLOCKWISE;
    const effort spent = compare(c, p, 2);
    assert_true(spent.general >= 9 * GRID_VERTICES);
    assert_int_equal(spent.quick, 0);
    sheet_destroy(s);
}

static void what_a_wall_hides_is_not_shaded_in_either_order(void **state)
{
    canvas *c = *state;
    sheet *s = sheet_create(c);
    rst_mesh *wall = square();
    picture *p = &s->picture;
    for (int trial = 0; trial < 8; trial++) {
        *p = (picture){.pass = {.reverse_z = trial & 2, .samples = trial & 4 ? 4 : 1}};
        const rst_mat4 camera =
            trial & 2 ? rst_mat4_perspective_reverse_z(1, 1, 0.5f, 50) : s->camera;
        for (int i = 0; i < 4; i++) {
            if (i == (trial & 1 ? 3 : 0))
                add(p, wall, moved_by(0, 0, -1, camera));
            else
                add(p, s->mesh, moved_by(0, 0, (float)(-6 - i), camera));
        }
        note(c, "trial %d", trial);
        expect(c, compare(c, p, 2).quick < 100);
    }
    rst_mesh_release(wall);
    sheet_destroy(s);
}

// A hidden draw still leaves its mark on a query or on the stencil, or under a wall that blends.
static void what_is_hidden_but_has_effects_is_drawn(void **state)
{
    canvas *c = *state;
    sheet *s = sheet_create(c);
    rst_mesh *wall = square();
    picture *p = &s->picture;
    for (int trial = 0; trial < 96; trial++) {
        *p = (picture){0};
        add(p, s->mesh, moved_by(0, 0, -5, s->camera));
        add(p, s->mesh, moved_by(0.4f, 0, -4, s->camera));
        add(p, wall, moved_by(0, 0, -0.8f, s->camera));
        add(p, wall, moved_by(0.3f, 0, -1, s->camera));
        add(p, s->mesh, moved_by(0, 0.4f, -4, s->camera));
        disturb(c, &p->draws[trial % p->count]);
        note(c, "trial %d", trial);
        compare(c, p, 1);
    }
    rst_mesh_release(wall);
    sheet_destroy(s);
}

static void an_updated_mesh_is_measured_again(void **state)
{
    canvas *c = *state;
    sheet *s = sheet_create(c);
    picture *p = &s->picture;
    add(p, s->mesh, moved_by(9, 0, -4, s->camera));
    assert_int_equal(compare(c, p, 2).quick, 0);
    for (int i = 0; i < GRID_VERTICES; i++)
        s->vertices[i].x -= 9;
    assert_true(
        rst_mesh_update(s->mesh, &(rst_mesh_change){.vertices = RST_BYTES(s->vertices)}, NULL));
    compare(c, p, 3);
    assert_true(count_id(c, 1) > 100);

    // Now it faces away, until one large triangle is put in that does not.
    p->draws[0].state.cull = RST_CULL_CLOCKWISE;
    assert_int_equal(compare(c, p, 1).quick, 0);
    const uint32_t turned[] = {0, GRID_VERTICES - 1, SIDE};
    assert_true(rst_mesh_update(
        s->mesh, &(rst_mesh_change){.indices = RST_BYTES(turned), .first_index = 4500}, NULL));
    compare(c, p, 3);
    assert_true(count_id(c, 1) > 50);
    sheet_destroy(s);
}

enum { SLIVERS = 512 };

static void slivers_that_snapping_turns_over_are_drawn(void **state)
{
    canvas *c = *state;
    rst_vec3 corners[3 * SLIVERS];
    picture *p = allocate(1, sizeof *p);
    int32_t drawn = 0;
    for (int trial = 0; trial < 12; trial++) {
        // All are counter-clockwise, and from a hundredth of a subpixel to a few thick. Each passes
        // through a pixel's centre.
        const float subpixel = 2.0f / 64 / 256,
                    thickness = 0.01f * powf(1.7f, (float)trial) * subpixel;
        for (int i = 0; i < 3 * SLIVERS; i += 3) {
            const rst_vec4 centre = at(c, random_int(&c->random, 0, 63) + 0.5,
                                       random_int(&c->random, 0, 63) + 0.5, 0, WHITE)
                                        .position;
            const float angle = random_float(&c->random, 0, 2 * RST_PI), x = cosf(angle),
                        y = sinf(angle);
            const float half = 200 * thickness;
            corners[i] = (rst_vec3){centre.x - half * x, centre.y - half * y, 0.5f};
            corners[i + 1] = (rst_vec3){centre.x + half * x, centre.y + half * y, 0.5f};
            corners[i + 2] = (rst_vec3){centre.x + 0.3f * half * x - thickness * y,
                                        centre.y + 0.3f * half * y + thickness * x, 0.5f};
        }
        rst_mesh *mesh = mesh_of(corners, COUNT_OF(corners));
        p->count = 0;
        add(p, mesh, RST_MAT4_IDENTITY);
        note(c, "trial %d", trial);
        compare(c, p, 3);
        drawn += count_id(c, 1);
        rst_mesh_release(mesh);
    }
    assert_true(drawn > 0);
    free(p);
}

// A steep sliver's plane is rounded so coarsely that it comes out nearer than any of its corners.
static void slivers_that_rounding_brings_through_a_wall_are_drawn(void **state)
{
    canvas *c = *state;
    rst_vec3 corners[3 * SLIVERS];
    for (int i = 0; i < 3 * SLIVERS; i += 3) {
        const double x = random_int(&c->random, 30, 60) + 0.5,
                     y = random_int(&c->random, 30, 60) + 0.5;
        const double length = random_int(&c->random, 100, 400) / 256.0, step = 1.0 / 256;
        // The nearest edge runs through a centre, and the third corner lies just beside it.
        const vertex v[] = {
            at(c, x - length - step, y - length, 0.5, WHITE),
            at(c, x + length + step, y + length, 0.5, WHITE),
            at(c, x + length, y + length - step, random_float(&c->random, 0.6f, 0.9f), WHITE)};
        for (int k = 0; k < 3; k++)
            corners[i + k] = (rst_vec3){v[k].position.x, v[k].position.y, v[k].position.z};
    }
    rst_mesh *mesh = mesh_of(corners, COUNT_OF(corners)), *wall = square();
    picture *p = allocate(1, sizeof *p);
    add(p, wall, moved_by(0, 0, 0.499f, RST_MAT4_IDENTITY));
    for (int i = 0; i < 4; i++)
        add(p, mesh, RST_MAT4_IDENTITY)->state.cull = RST_CULL_NONE;
    compare(c, p, 2);
    assert_true(count_id(c, 5) > 0);
    rst_mesh_release(mesh), rst_mesh_release(wall);
    free(p);
}

static void draw_with_effects(canvas *c, const rst_geometry *geometry, rst_mat4 world,
                              rst_mat4 camera, bool pbr)
{
    rst_basic_effect basic = rst_basic_effect_default();
    rst_pbr_effect physical = rst_pbr_effect_default();
    basic.world = physical.world = world;
    basic.projection = physical.projection = camera;
    const rst_pass_desc pass = with_all_images(c, (rst_pass_desc){0});
    rst_begin(c->context, &pass);
    if (pbr)
        rst_draw_pbr(c->context, &physical, geometry, NULL);
    else
        rst_draw_basic(c->context, &basic, geometry, NULL);
    assert_true(rst_end(c->context, NULL));
}

static void the_effects_keep_to_the_rules_that_they_declare(void **state)
{
    canvas *c = *state;
    sheet *s = sheet_create(c);
    canvas *general = canvas_for_test(c->width, c->height);
    general->context->general_path = true;
    for (int trial = 0; trial < 40; trial++) {
        const rst_mat4 place = random_place(&c->random, 2, 5);
        rst_vec4 columns[3];
        rst_mat4_pack_3x4(place, columns);
        const rst_geometry alone = {s->mesh},
                           instanced = {s->mesh, .instance_layout = &COLUMNS, RST_BYTES(columns)};
        for (int i = 0; i < 2; i++)
            draw_with_effects(i ? c : general, trial & 1 ? &instanced : &alone,
                              trial & 1 ? rst_mat4_rotation_z(2) : place, s->camera, trial & 2);
        note(c, "trial %d", trial);
        expect(c, same_picture(c, general, true));
    }
    canvas_destroy(general);
    sheet_destroy(s);
}

static void a_bad_rule_is_refused(void **state)
{
    canvas *c = *state;
    rst_mesh *wall = square();
    const placed_uniforms uniforms = {.to_clip = RST_MAT4_IDENTITY};
    rst_shader shaders[] = {placed_shader, placed_shader};
    shaders[0].matrix_offset = sizeof uniforms - sizeof(rst_mat4) + 1;
    shaders[1].position_rule = RST_POSITION_BY_INSTANCE_AND_MATRIX + 1;
    for (int i = 0; i < 2; i++) {
        rst_error error;
        begin(c, (rst_pass_desc){0});
        rst_draw(c->context, &(rst_draw_desc){&shaders[i], RST_BYTES(uniforms), {.mesh = wall}});
        assert_false(rst_end(c->context, &error));
        assert_contains(error.message, i ? "shader.position_rule" : "shader.matrix_offset");
    }
    rst_mesh_release(wall);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(deep_tiles_match_the_general_path),
        CANVAS_TEST(deep_cut_outs_match_the_general_path),
        CANVAS_TEST(a_slope_that_shows_in_one_sample_of_a_tile_is_drawn),
        CANVAS_TEST(tiny_triangles_match_the_general_path),
        CANVAS_TEST(random_worlds_match_the_general_path),
        CANVAS_TEST(what_is_out_of_view_or_turned_away_is_not_shaded),
        CANVAS_TEST(what_a_wall_hides_is_not_shaded_in_either_order),
        CANVAS_TEST(what_is_hidden_but_has_effects_is_drawn),
        CANVAS_TEST(an_updated_mesh_is_measured_again),
        CANVAS_TEST(slivers_that_snapping_turns_over_are_drawn),
        CANVAS_TEST(slivers_that_rounding_brings_through_a_wall_are_drawn),
        CANVAS_TEST(the_effects_keep_to_the_rules_that_they_declare),
        CANVAS_TEST(a_bad_rule_is_refused),
    };
    return RUN_ON_EVERY_ISA(tests);
}
