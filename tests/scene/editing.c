// Replacing meshes and textures, and removing nodes.
#include "stage.h"

#include <rastrum/photo.h>

#include <math.h>
#include <stdlib.h>

static rst_mesh *triangle_of(float size)
{
    const rst_vec3 corners[] = {{0, 0, 0}, {size, 0, 0}, {0, size, 0}};
    return rst_mesh_create(
        &(rst_mesh_desc){.layout = &rst_layout_p, .vertices = RST_BYTES(corners)}, NULL);
}

static void replace_with_triangle(stage *s, float size)
{
    rst_mesh *mesh = triangle_of(size);
    assert_true(rst_scene_replace_mesh(s->scene, 0, mesh, NULL));
    rst_mesh_release(mesh);
}

static rst_vec3 far_corner(stage *s)
{
    update(s);
    rst_box bounds;
    assert_true(rst_scene_bounds(s->scene, NULL, &bounds));
    return bounds.max;
}

static void a_replaced_mesh_is_drawn_and_measured(void **state)
{
    stage *s = *state;
    const rst_material one_sided = unlit_material(1, 1, 1, 1);
    rst_mesh *cube = rst_shape_create(RST_SHAPE_CUBE, NULL, NULL);
    rst_node node = rst_node_default();
    node.part_count = 1;
    rst_scene_add_part(s->scene, &(rst_part){cube, rst_scene_add_material(s->scene, &one_sided)});
    rst_scene_add_node(s->scene, &node);
    rst_mesh_release(cube);
    render(s);
    assert_int_equal(covered_pixels(s), 4 * 4);

    // The cube was clockwise, and the square is not.
    assert_true(rst_scene_replace_mesh(s->scene, 0, s->square, NULL));
    render(s);
    assert_int_equal(covered_pixels(s), 8 * 8);
    replace_with_triangle(s, 3);
    assert_vec3_near(far_corner(s), 3, 3, 0, 0);

    rst_mesh *broken = triangle_of(NAN);
    assert_false(rst_scene_replace_mesh(s->scene, 0, broken, &s->error));
    assert_contains(s->error.message, "part 0: a position is not finite");
    assert_false(rst_scene_replace_mesh(s->scene, 1, s->square, &s->error));
    assert_contains(s->error.message, "part 1 does not exist");
    rst_mesh_release(broken);
    assert_vec3_near(far_corner(s), 3, 3, 0, 0);

    assert_true(rst_scene_replace_mesh(s->scene, 0, NULL, NULL));
    render(s);
    assert_int_equal(covered_pixels(s), 0);
}

static void add_morphed_triangle(rst_scene *scene)
{
    const rst_part part = {triangle_of(1), RST_NONE};
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(scene, &part);
    node.part_count = node.weight_count = 1;
    node.weights = (float[]){0.5f};
    rst_scene_add_node(scene, &node);
    rst_scene_add_morph_target(scene, 0, &(rst_morph_target){(const rst_vec3[3]){{0, 0, 4}}});
    rst_mesh_release(part.mesh);
}

static void an_updated_mesh_is_noticed_and_keeps_its_morph_targets(void **state)
{
    stage *s = *state;
    add_morphed_triangle(s->scene);
    assert_vec3_near(far_corner(s), 1, 1, 2, 0);

    const rst_vec3 moved = {5, 0, 0};
    const rst_mesh_change change = {.first_vertex = 1, .vertices = RST_BYTES(moved)};
    assert_true(rst_mesh_update(s->scene->parts[0].mesh, &change, NULL));
    assert_false(
        rst_photograph(s->context, s->scene, NULL, (rst_image){s->colors, 8, 8}, &s->error));
    assert_contains(s->error.message, "rst_scene_update");
    assert_vec3_near(far_corner(s), 5, 1, 2, 0);

    replace_with_triangle(s, 3);
    assert_vec3_near(far_corner(s), 3, 3, 2, 0);
    assert_true(rst_scene_replace_mesh(s->scene, 0, s->square, NULL));
    assert_vec3_near(far_corner(s), 1, 1, 0, 0);
}

static void *count_allocation(void *live, size_t size)
{
    ++*(int *)live;
    return malloc(size);
}

static void count_free(void *live, void *memory)
{
    --*(int *)live;
    free(memory);
}

static void replacing_again_and_again_takes_no_more_memory(void **state)
{
    (void)state;
    int live = 0, after_first = 0;
    rst_scene *scene =
        rst_scene_create(&(rst_allocator){count_allocation, count_free, &live}, NULL);
    add_morphed_triangle(scene);
    for (int i = 1; i < 5; i++) {
        rst_mesh *mesh = triangle_of((float)i);
        assert_true(rst_scene_replace_mesh(scene, 0, mesh, NULL));
        rst_mesh_release(mesh);
        assert_true(rst_scene_update(scene, NULL, NULL));
        if (i == 1) after_first = live;
        assert_int_equal(live, after_first);
    }
    rst_scene_destroy(scene);
    assert_int_equal(live, 0);
}

static void a_replaced_texture_shows(void **state)
{
    stage *s = *state;
    const rst_material white = unlit_material(1, 1, 1, 1);
    show(s, s->square, &white, RST_MAT4_IDENTITY);
    static const rst_color colors[] = {{255, 0, 0, 255}, {0, 0, 255, 255}};
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        rst_texture *texture = make_texture(&colors[i], 1, 1, RST_TEXTURE_SRGB8);
        assert_true(rst_scene_replace_texture(s->scene, 0, RST_MAP_BASE_COLOR, texture, NULL));
        rst_texture_release(texture);
        assert_true(rst_scene_replace_texture(s->scene, 0, RST_MAP_BASE_COLOR, texture, NULL));
        render(s);
        assert_color_near(color_at(s, 0, 0), colors[i].r, 0, colors[i].b, 255, 0);
    }
    assert_true(rst_scene_replace_texture(s->scene, 0, RST_MAP_BASE_COLOR, NULL, NULL));
    render(s);
    assert_color_near(color_at(s, 0, 0), 255, 255, 255, 255, 0);
    assert_false(rst_scene_replace_texture(s->scene, 1, RST_MAP_NORMAL, NULL, &s->error));
    assert_contains(s->error.message, "material 1");
    assert_false(rst_scene_replace_texture(s->scene, 0, RST_MAP_COUNT, NULL, &s->error));
}

static void a_removed_node_takes_its_descendants_for_good(void **state)
{
    stage *s = *state;
    const int32_t child = show(s, s->square, NULL, rst_mat4_translation((rst_vec3){-3, 0, 0}));
    rst_node named = rst_node_default();
    named.name = "group";
    const int32_t group = s->scene->nodes[child].parent = rst_scene_add_node(s->scene, &named);
    const int32_t kept = show(s, s->square, NULL, RST_MAT4_IDENTITY);
    const float zero = 0, one = 1;
    const rst_channel reveal = {group, RST_PROPERTY_VISIBLE, RST_INTERPOLATE_STEP, RST_BYTES(zero),
                                RST_BYTES(one)};
    rst_scene_add_clip(s->scene, &(rst_clip){.channels = &reveal, .channel_count = 1});
    render(s);
    assert_int_equal(covered_pixels(s), 2 * 64);

    assert_true(rst_scene_remove_node(s->scene, group, NULL));
    rst_scene_animate(s->scene, 0, 0);
    render(s);
    assert_int_equal(covered_pixels(s), 64);
    assert_int_equal(s->ids[MIDDLE][MIDDLE], kept + 1);
    assert_int_equal(rst_scene_find_node(s->scene, "group"), RST_NONE);
    assert_int_equal(rst_scene_count(s->scene).triangles, 2);

    s->scene->nodes[child].parent = RST_NONE;
    render(s);
    assert_int_equal(covered_pixels(s), 64);
    assert_false(rst_scene_remove_node(s->scene, 3, &s->error));
    assert_contains(s->error.message, "node 3 does not exist");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(a_replaced_mesh_is_drawn_and_measured),
        STAGE_TEST(an_updated_mesh_is_noticed_and_keeps_its_morph_targets),
        cmocka_unit_test(replacing_again_and_again_takes_no_more_memory),
        STAGE_TEST(a_replaced_texture_shows),
        STAGE_TEST(a_removed_node_takes_its_descendants_for_good),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
