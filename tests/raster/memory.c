// What a pass keeps alive stays within its cap, and a context gives back what it no longer needs.
#include "fixture.h"
#include "ledger.h"

enum { SIDE = 512, SIZE = SIDE * SIDE * 4, CAP = 4 * SIZE, STEPS = 64 };

typedef enum habit {
    UPDATES_A_TEXTURE,
    RELEASES_TEXTURES,
    UPDATES_A_MESH,
    RELEASES_MESHES,
} habit;

typedef struct belongings {
    rst_texture *texture;
    rst_mesh *mesh;
} belongings;

static belongings create_belongings(ledger *textures, ledger *meshes)
{
    static const vertex blank[SIZE / sizeof(vertex) / 3 * 3];
    return (belongings){
        make_texture((rst_texture_desc){{NULL, SIDE, SIDE}, .allocator = allocator_for(textures)}),
        make_mesh(
            (rst_mesh_desc){&vertex_layout, RST_BYTES(blank), .allocator = allocator_for(meshes)})};
}

static void release_belongings(belongings b)
{
    rst_texture_release(b.texture), rst_mesh_release(b.mesh);
}

static void draw_belongings(canvas *c, belongings b, int32_t column)
{
    const drawing d = {.paint.textured = true,
                       .slot = {b.texture, RST_POINT_CLAMP},
                       .state = {.scissor_enabled = true, .scissor = {column, 0, 1, 64}}};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry = (rst_geometry){b.mesh};
    rst_draw(c->context, &desc);
}

static void paint_mesh(canvas *c, rst_mesh *mesh, rst_color color)
{
    vertex quad[6];
    make_quad(c, whole(c), 0, color, quad);
    for (int i = 0; i < 6; i++)
        quad[i].uv = (rst_vec4){0};
    assert_true(rst_mesh_update(mesh, &(rst_mesh_change){.vertices = RST_BYTES(quad)}, NULL));
}

static void paint_texture(rst_texture *texture, rst_color color)
{
    assert_true(rst_texture_update(texture, NULL, (rst_image){&color, 1, 1}, NULL));
}

static void copies_that_only_the_pass_keeps_count_against_its_cap(void **state)
{
    (void)state;
    for (habit way = UPDATES_A_TEXTURE; way <= RELEASES_MESHES; way++) {
        canvas *c = canvas_create(&(rst_context_desc){2, .pass_memory = CAP}, STEPS, 4);
        const bool textures = way <= RELEASES_TEXTURES;
        ledger watched = {0}, other = {0};
        ledger *of_textures = textures ? &watched : &other,
               *of_meshes = textures ? &other : &watched;
        const belongings first = create_belongings(of_textures, of_meshes);
        paint_mesh(c, first.mesh, WHITE), paint_texture(first.texture, WHITE);
        const long each = watched.live;
        begin(c, (rst_pass_desc){0});
        for (int32_t i = 0; i < STEPS; i++) {
            const bool releases = way == RELEASES_TEXTURES || way == RELEASES_MESHES;
            const belongings b = releases ? create_belongings(of_textures, of_meshes) : first;
            const rst_color color = {(uint8_t)i, 0, 0, 255};
            if (textures)
                paint_texture(b.texture, color);
            else
                paint_mesh(c, b.mesh, color);
            note(c, "habit %d, step %d: %ld blocks", way, i, (long)watched.live);
            expect(c, watched.live <= each * (CAP / SIZE + 2));
            draw_belongings(c,
                            textures ? (belongings){b.texture, first.mesh}
                                     : (belongings){first.texture, b.mesh},
                            i);
            if (releases) release_belongings(b);
        }
        end(c);
        for (int32_t i = 0; i < STEPS; i++)
            assert_pixel(c, i, 2, ((rst_color){(uint8_t)i, 0, 0, 255}), 0);
        release_belongings(first);
        assert_int_equal(watched.live + other.live, 0);
        canvas_destroy(c);
    }
}

static void what_the_caller_still_owns_does_not(void **state)
{
    (void)state;
    canvas *c = canvas_create(&(rst_context_desc){2, .pass_memory = CAP}, STEPS, 4);
    ledger l = {0};
    belongings all[8];
    for (size_t i = 0; i < COUNT_OF(all); i++)
        all[i] = create_belongings(&l, &l);
    begin(c, (rst_pass_desc){0});
    for (int32_t i = 0; i < 16; i++) {
        const drawing d = {.paint.textured = true, .slot = {all[i % 8].texture}};
        rst_shader shader;
        rst_draw_desc desc = describe(&d, &shader);
        desc.geometry = (rst_geometry){all[i % 8].mesh, .count = 3};
        rst_draw(c->context, &desc);
    }
    end(c);
    assert_int_equal(rst_context_statistics(c->context).rounds, 1);
    for (size_t i = 0; i < COUNT_OF(all); i++)
        release_belongings(all[i]);
    canvas_destroy(c);
}

/// Returns the memory that the context then keeps.
static size_t draw_specks(canvas *c, uint32_t count)
{
    const vertex v[] = {at(c, 0, 0, 0.5, RED), at(c, 2, 0, 0.5, RED), at(c, 0, 2, 0.5, RED)};
    const drawing d = {v, 3};
    rst_shader shader;
    rst_draw_desc desc = describe(&d, &shader);
    desc.geometry.instance_count = count;
    begin(c, (rst_pass_desc){0});
    rst_draw(c->context, &desc);
    end(c);
    assert_pixel(c, 0, 0, RED, 0);
    return rst_context_statistics(c->context).memory;
}

static void the_memory_of_a_large_pass_is_given_back_unless_such_passes_recur(void **state)
{
    (void)state;
    enum { MANY = 400000 };
    ledger l = {0};
    canvas *c = canvas_create(&(rst_context_desc){1, .allocator = allocator_for(&l)}, 8, 8);
    const size_t little = draw_specks(c, 1), much = draw_specks(c, MANY);
    assert_true(much > little + (32 << 20));

    const long calls = l.calls;
    for (int i = 1; i <= 2 * 64; i++)
        assert_int_equal(draw_specks(c, i % 64 ? 1 : MANY), much);
    assert_int_equal(l.calls, calls);

    for (int i = 0; i < 64; i++)
        draw_specks(c, 1);
    assert_int_equal(draw_specks(c, 1), little);

    begin(c, (rst_pass_desc){0});
    draw_rect(c, whole(c), 0, GREEN, (rst_state){0});
    rst_context_trim(c->context);
    end(c);
    assert_every_pixel(c, GREEN);
    rst_context_trim(c->context);
    assert_int_equal(rst_context_statistics(c->context).memory, 0);
    assert_int_equal(l.live, 1);
    canvas_destroy(c);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CANVAS_TEST(copies_that_only_the_pass_keeps_count_against_its_cap),
        CANVAS_TEST(what_the_caller_still_owns_does_not),
        CANVAS_TEST(the_memory_of_a_large_pass_is_given_back_unless_such_passes_recur),
    };
    return RUN_ON_WIDEST_ISA(tests);
}
