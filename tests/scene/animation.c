// Clips, skins and morph targets. Expected values follow the glTF 2.0 specification by hand.
#include "ledger.h"
#include "stage.h"

#include <math.h>

static int32_t add_bare_node(stage *s, int32_t parent)
{
    return rst_scene_add_object(s->scene, parent, NULL, NULL, RST_MAT4_IDENTITY);
}

static int32_t add_clip(stage *s, rst_channel channel)
{
    return rst_scene_add_clip(s->scene, &(rst_clip){"clip", &channel, 1});
}

static const rst_node *node_at(stage *s, int32_t clip, float seconds)
{
    rst_scene_animate(s->scene, clip, seconds);
    update(s);
    return &s->scene->nodes[0];
}

static void step_and_linear_keys_hold_at_both_ends(void **state)
{
    stage *s = *state;
    const float times[] = {1, 2, 4}, values[] = {1, 0, 0, 3, 2, 0, 11, 2, 4};
    rst_channel channel = {add_bare_node(s, RST_NONE), RST_PROPERTY_TRANSLATION,
                           RST_INTERPOLATE_LINEAR, RST_BYTES(times), RST_BYTES(values)};
    const int32_t linear = add_clip(s, channel);
    channel.interpolation = RST_INTERPOLATE_STEP;
    const int32_t step = add_clip(s, channel);

    assert_near(s->scene->clips[linear].duration, 4, 0);
    assert_int_equal(rst_scene_find_clip(s->scene, "clip"), linear);
    assert_int_equal(rst_scene_find_clip(s->scene, "Clip"), RST_NONE);
    assert_vec3_near(node_at(s, linear, -5)->translation, 1, 0, 0, 0);
    assert_vec3_near(node_at(s, linear, NAN)->translation, 1, 0, 0, 0);
    assert_vec3_near(node_at(s, linear, 1.5f)->translation, 2, 1, 0, 0);
    assert_vec3_near(node_at(s, linear, 2.5f)->translation, 5, 2, 1, 0);
    assert_vec3_near(node_at(s, linear, INFINITY)->translation, 11, 2, 4, 0);
    assert_vec3_near(node_at(s, step, 2)->translation, 3, 2, 0, 0);
    assert_vec3_near(node_at(s, step, 3.99f)->translation, 3, 2, 0, 0);
    assert_vec3_near(node_at(s, step, 4)->translation, 11, 2, 4, 0);
}

// A Hermite spline through a cubic's values and slopes is that cubic: here t^3, 2t and 5.
static void cubic_keys_reproduce_a_cubic(void **state)
{
    stage *s = *state;
    const float times[] = {1, 3};
    const float values[2][3][3] = {{{99, 99, 99}, {1, 2, 5}, {3, 2, 0}},
                                   {{27, 2, 0}, {27, 6, 5}, {99, 99, 99}}};
    add_clip(s, (rst_channel){add_bare_node(s, RST_NONE), RST_PROPERTY_SCALE, RST_INTERPOLATE_CUBIC,
                              RST_BYTES(times), RST_BYTES(values)});
    for (int i = 0; i <= 8; i++) {
        const double t = 1 + i / 4.0;
        assert_vec3_near(node_at(s, 0, (float)t)->scale, t * t * t, 2 * t, 5, 1e-5);
    }
}

static void rotations_take_the_short_way_at_an_even_speed(void **state)
{
    stage *s = *state;
    // 120 degrees about Z, written as the opposite quaternion and twice too long.
    const float times[] = {0, 1}, values[] = {0, 0, 0, 1, 0, 0, -1.7320508f, -1};
    add_clip(s, (rst_channel){add_bare_node(s, RST_NONE), RST_PROPERTY_ROTATION,
                              RST_INTERPOLATE_LINEAR, RST_BYTES(times), RST_BYTES(values)});
    const rst_vec3 turned = rst_vec3_transform(RST_VEC3_UNIT_X, node_at(s, 0, 0.25f)->world);
    assert_vec3_near(turned, sqrt(0.75), 0.5, 0, 1e-6);
}

static void a_clip_starts_from_rest_and_blends_over_another(void **state)
{
    stage *s = *state;
    const float times[] = {0}, values[] = {8, 8, 8};
    rst_channel channel = {add_bare_node(s, RST_NONE), RST_PROPERTY_TRANSLATION,
                           RST_INTERPOLATE_LINEAR, RST_BYTES(times), RST_BYTES(values)};
    s->scene->nodes[0].translation.x = 4;
    const int32_t move = add_clip(s, channel);
    channel.property = RST_PROPERTY_SCALE;
    const int32_t grow = add_clip(s, channel);

    assert_vec3_near(node_at(s, move, 0)->translation, 8, 8, 8, 0);
    assert_vec3_near(node_at(s, grow, 0)->translation, 4, 0, 0, 0);
    rst_scene_blend(s->scene, move, 0, 0.25f);
    assert_vec3_near(s->scene->nodes[0].translation, 5, 2, 2, 0);
    assert_vec3_near(s->scene->nodes[0].scale, 8, 8, 8, 0);
    assert_vec3_near(node_at(s, RST_NONE, 0)->scale, 1, 1, 1, 0);
    rst_scene_animate(s->scene, 2, 0);
    assert_update_fails(s, "clip 2 does not exist");
}

static void bad_channels_are_refused_by_name(void **state)
{
    stage *s = *state;
    float times[] = {0, 1}, values[6] = {0};
    const rst_channel sound = {add_bare_node(s, RST_NONE), RST_PROPERTY_SCALE,
                               RST_INTERPOLATE_LINEAR, RST_BYTES(times), RST_BYTES(values)};
    rst_channel channel = sound;
    channel.node = 1;
    assert_int_equal(add_clip(s, channel), RST_NONE);
    assert_update_fails(s, "clip 0, channel 0: its node does not exist");
    channel = sound, channel.interpolation = RST_INTERPOLATE_CUBIC;
    add_clip(s, channel);
    assert_update_fails(s, "number of values");
    channel = sound, channel.property = RST_PROPERTY_WEIGHTS;
    add_clip(s, channel);
    assert_update_fails(s, "no weights");
    values[5] = NAN;
    add_clip(s, sound);
    assert_update_fails(s, "a value is not finite");
    times[1] = -1;
    add_clip(s, sound);
    assert_update_fails(s, "the times decrease");
    assert_int_equal(s->scene->clip_count, 0);
}

typedef struct rigged_vertex {
    rst_vec3 position, normal;
    uint16_t joints[8];
    float weights[8];
} rigged_vertex;

static const rst_vertex_layout rigged_layout = {
    sizeof(rigged_vertex),
    {[RST_POSITION] = {RST_FLOAT3, offsetof(rigged_vertex, position)},
     [RST_NORMAL] = {RST_FLOAT3, offsetof(rigged_vertex, normal)},
     [RST_BONE_INDICES] = {RST_UINT16X4, offsetof(rigged_vertex, joints)},
     [RST_CUSTOM0] = {RST_UINT16X4, offsetof(rigged_vertex, joints[4])},
     [RST_BONE_WEIGHTS] = {RST_FLOAT4, offsetof(rigged_vertex, weights)},
     [RST_CUSTOM1] = {RST_FLOAT4, offsetof(rigged_vertex, weights[4])}}};

static rst_mesh *rigged_mesh(const rigged_vertex *vertices, size_t count)
{
    return rst_mesh_create(&(rst_mesh_desc){.layout = &rigged_layout,
                                            .vertices = {vertices, count * sizeof *vertices}},
                           NULL);
}

enum { JOINTS = 300, VERTICES = 4096 + 21 };

typedef struct random_rig {
    rigged_vertex vertices[VERTICES];
    rst_vec3 deltas[VERTICES];
    int32_t joints[JOINTS];
    rst_mat4 binds[JOINTS];
} random_rig;

static void fill_rig(stage *s, random_rig *rig, random_state *random)
{
    for (int32_t j = 0; j < JOINTS; j++) {
        const rst_vec3 angles = random_vec3(random, -1, 1);
        rig->joints[j] = add_bare_node(s, j == 0 ? RST_NONE : j / 8);
        s->scene->nodes[j].rotation = rst_quat_from_yaw_pitch_roll(angles.x, angles.y, angles.z);
        s->scene->nodes[j].translation = random_vec3(random, -1, 1);
        rig->binds[j] = rst_mat4_translation(random_vec3(random, -1, 1));
    }
    for (int i = 0; i < VERTICES; i++) {
        rig->vertices[i].position = random_vec3(random, -1, 1);
        rig->deltas[i] = random_vec3(random, -1, 1);
        for (int k = 0; k < 8; k++) {
            rig->vertices[i].joints[k] = (uint16_t)random_int(random, 0, JOINTS - 1);
            rig->vertices[i].weights[k] = (float)random_int(random, k == 0, 3);
        }
    }
}

static rst_vec3 expected_position(const stage *s, const random_rig *rig, uint32_t vertex,
                                  float morph_weight)
{
    const rigged_vertex *v = &rig->vertices[vertex];
    const rst_vec3 morphed =
        rst_vec3_add(v->position, rst_vec3_multiply_scalar(rig->deltas[vertex], morph_weight));
    rst_vec3 sum = {0, 0, 0};
    float total = 0;
    for (int k = 0; k < 8; k++) {
        const rst_vec3 bound = rst_vec3_transform(morphed, rig->binds[v->joints[k]]);
        const rst_vec3 moved = rst_vec3_transform(bound, s->scene->nodes[v->joints[k]].world);
        sum = rst_vec3_add(sum, rst_vec3_multiply_scalar(moved, v->weights[k]));
        total += v->weights[k];
    }
    return rst_vec3_divide_scalar(sum, total);
}

// A part of one point makes the bounds tell where that vertex went.
static void vertices_are_morphed_and_then_skinned_by_eight_of_many_joints(void **state)
{
    static const uint32_t probes[] = {0, 7, 4095, 4096, VERTICES - 1};
    stage *s = *state;
    random_state random = {5};
    random_rig *rig = test_calloc(1, sizeof *rig);
    fill_rig(s, rig, &random);
    rst_mesh *mesh = rigged_mesh(rig->vertices, VERTICES);
    float weights[] = {9, 0.75f};
    rst_node node = rst_node_default();
    node.skin = rst_scene_add_skin(s->scene, &(rst_skin){rig->joints, rig->binds, JOINTS});
    node.translation.x = 100;
    node.part_count = 1;
    node.weights = weights;
    node.weight_count = 2;
    const int32_t index = rst_scene_add_node(s->scene, &node);

    for (size_t i = 0; i < COUNT_OF(probes); i++) {
        const int32_t part =
            rst_scene_add_part(s->scene, &(rst_part){mesh, RST_NONE, RST_POINTS, probes[i], 1});
        rst_scene_add_morph_target(s->scene, part, &(rst_morph_target){.normals = rig->deltas});
        rst_scene_add_morph_target(s->scene, part, &(rst_morph_target){.positions = rig->deltas});
        s->scene->nodes[index].first_part = part;
        update(s);
        rst_box box;
        const rst_vec3 expected = expected_position(s, rig, probes[i], weights[1]);
        assert_true(rst_scene_bounds(s->scene, NULL, &box));
        assert_vec3_near(box.min, expected.x, expected.y, expected.z, 1e-5);
    }
    rst_mesh_release(mesh);
    test_free(rig);
}

enum { INDICES = 6000 };

// Indices that jump about and repeat, so that a part's vertices are neither a run nor all of them.
static rst_mesh *tangled_mesh(const random_rig *rig, random_state *random)
{
    uint16_t indices[INDICES];
    for (int i = 0; i < INDICES; i++)
        indices[i] =
            i % 3 == 1 && i > 1 ? indices[i - 2] : (uint16_t)random_int(random, 0, VERTICES - 1);
    return rst_mesh_create(&(rst_mesh_desc){.layout = &rigged_layout,
                                            .vertices = RST_BYTES(rig->vertices),
                                            .indices16 = RST_BYTES(indices)},
                           NULL);
}

// Poses the mesh in equal parts, checks every corner, and returns the bytes that the scene took.
static size_t pose_in_parts(stage *s, int32_t part_count)
{
    ledger memory = {0};
    const rst_allocator allocator = allocator_for(&memory);
    stage counted = {s->context, .scene = rst_scene_create(&allocator, NULL)};
    random_state random = {6};
    random_rig *rig = test_calloc(1, sizeof *rig);
    fill_rig(&counted, rig, &random);
    rst_mesh *mesh = tangled_mesh(rig, &random);
    const uint32_t each = INDICES / (uint32_t)part_count;
    for (int32_t i = 0; i < part_count; i++) {
        rst_scene_add_part(counted.scene,
                           &(rst_part){mesh, RST_NONE, RST_TRIANGLES, (uint32_t)i * each, each});
        rst_scene_add_morph_target(counted.scene, i, &(rst_morph_target){rig->deltas});
    }
    float weight = 0.75f;
    rst_node node = rst_node_default();
    node.skin = rst_scene_add_skin(counted.scene, &(rst_skin){rig->joints, rig->binds, JOINTS});
    node.first_part = 0, node.part_count = part_count;
    node.weights = &weight, node.weight_count = 1;
    rst_scene_add_node(counted.scene, &node);
    update(&counted);

    uint32_t corner = 0;
    for (rst_scene_item item = {0}; rst_scene_next_item(counted.scene, &item);)
        for (uint32_t i = 0; i < item.geometry.count; i++, corner++) {
            const rst_mesh *posed = item.geometry.mesh;
            const rst_vec4 p = rst_mesh_attribute(
                posed, rst_mesh_index(posed, item.geometry.first + i), RST_POSITION);
            const rst_vec3 expected =
                expected_position(&counted, rig, rst_mesh_index(mesh, corner), weight);
            assert_vec3_near(rst_vec3_transform((rst_vec3){p.x, p.y, p.z}, item.world), expected.x,
                             expected.y, expected.z, 1e-5);
        }
    assert_int_equal(corner, INDICES);
    rst_mesh_release(mesh);
    rst_scene_destroy(counted.scene);
    test_free(rig);
    assert_int_equal(memory.live, 0);
    return memory.bytes;
}

static void parts_of_a_shared_mesh_pose_only_their_own_vertices(void **state)
{
    assert_in_range(pose_in_parts(*state, 50), 1, 2 * pose_in_parts(*state, 1));
}

// A triangle with slanted normals, wholly on `joint`. Returns its node, which has no skin yet.
static int32_t show_rigged_triangle(stage *s, uint16_t joint, float weight)
{
    const rigged_vertex vertices[] = {{{-2, -2, 0}, {0.6f, 0, 0.8f}, {joint}, {weight}},
                                      {{2, -2, 0}, {0.6f, 0, 0.8f}, {joint}, {weight}},
                                      {{0, 3, 0}, {0.6f, 0, 0.8f}, {joint}, {weight}}};
    const rst_material material = rst_material_from_color(RST_GRAY, 0, 0.5f);
    rst_mesh *mesh = rigged_mesh(vertices, 3);
    const int32_t node = show(s, mesh, &material, RST_MAT4_IDENTITY);
    rst_mesh_release(mesh);
    return node;
}

static void one_joint_lights_a_mesh_as_a_node_would(void **state)
{
    stage *s = *state;
    const int32_t node = show_rigged_triangle(s, 0, 1);
    const int32_t skin = rst_scene_add_skin(s->scene, &(rst_skin){&node, NULL, 1});
    s->scene->nodes[node].rotation = rst_quat_from_yaw_pitch_roll(0.3f, 0.2f, 0.5f);
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        s->scene->nodes[node].scale = (rst_vec3){mirrored ? -0.5f : 0.5f, 1, 3};
        s->scene->nodes[node].skin = RST_NONE;
        render(s);
        const rst_color rigid = color_at(s, 0, 0);
        s->scene->nodes[node].skin = skin;
        render(s);
        assert_color_near(color_at(s, 0, 0), rigid.r, rigid.g, rigid.b, 255, 1);
    }
}

static void instances_move_a_skinned_part_in_the_world(void **state)
{
    stage *s = *state;
    const int32_t joint = show_rigged_triangle(s, 0, 1);
    rst_mat4 instances[] = {rst_mat4_translation((rst_vec3){0, 2, 0}),
                            rst_mat4_scale((rst_vec3){-1, 1, 1})};
    rst_node node = s->scene->nodes[joint];
    node.skin = rst_scene_add_skin(s->scene, &(rst_skin){&joint, NULL, 1});
    node.instances = instances;
    node.instance_count = 2;
    const uint32_t id = (uint32_t)rst_scene_add_node(s->scene, &node) + 1;
    // The joint leaves the triangle from 1.5 to 2.5 in x, and from -0.5 to 0.75 in y.
    s->scene->nodes[joint].part_count = 0;
    s->scene->nodes[joint].scale = (rst_vec3){0.25f, 0.25f, 0.25f};
    s->scene->nodes[joint].translation.x = 2;
    render(s);

    rst_box box;
    assert_true(rst_scene_bounds(s->scene, NULL, &box));
    assert_vec3_near(box.min, -2.5, -0.5, 0, 0);
    assert_vec3_near(box.max, 2.5, 2.75, 0, 0);
    assert_int_equal(s->ids[MIDDLE - 8][MIDDLE + 8], id);
    assert_int_equal(s->ids[MIDDLE][MIDDLE - 8], id);
    assert_int_equal(s->ids[MIDDLE][MIDDLE + 8], 0);
}

static void only_a_weighted_joint_must_exist(void **state)
{
    stage *s = *state;
    const int32_t unweighted = show_rigged_triangle(s, 1, 0);
    const int32_t skin = rst_scene_add_skin(s->scene, &(rst_skin){&unweighted, NULL, 1});
    s->scene->nodes[unweighted].skin = skin;
    s->scene->nodes[unweighted].translation.z = 2;
    update(s);
    rst_hit hit;
    assert_true(rst_scene_pick(s->scene, (rst_ray){{0, 0, 5}, {0, 0, -1}}, &hit));
    assert_near(hit.distance, 3, 1e-6);

    const int32_t weighted = show_rigged_triangle(s, 1, 1);
    s->scene->nodes[weighted].skin = skin;
    assert_update_fails(s, "a vertex names a joint beyond the 1 of skin 0");
}

static void nodes_morph_a_shared_part_each_by_their_own_weights(void **state)
{
    stage *s = *state;
    const rst_vec3 rightward[] = {{4, 0, 0}, {4, 0, 0}, {4, 0, 0}, {4, 0, 0}};
    const float times[] = {0, 2}, values[] = {0, -1};
    float weight = 0.5f;
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &(rst_part){s->square, RST_NONE});
    node.part_count = node.weight_count = 1;
    node.weights = &weight;
    rst_scene_add_morph_target(s->scene, 0, &(rst_morph_target){rightward});
    rst_scene_add_node(s->scene, &node);
    add_clip(s, (rst_channel){rst_scene_add_node(s->scene, &node), RST_PROPERTY_WEIGHTS,
                              RST_INTERPOLATE_LINEAR, RST_BYTES(times), RST_BYTES(values)});
    rst_scene_animate(s->scene, 0, 1);
    render(s);
    assert_int_equal(s->ids[MIDDLE][MIDDLE + 8], 1);
    assert_int_equal(s->ids[MIDDLE][MIDDLE - 8], 2);
    assert_int_equal(covered_pixels(s), 2 * 64);
}

static void a_field_must_lie_in_what_it_drives(void **state)
{
    stage *s = *state;
    const float time = 0, value = 0.25f;
    const rst_material material = rst_material_default();
    rst_scene_add_material(s->scene, &material);
    rst_channel channel = {RST_NONE, RST_PROPERTY_MATERIAL, .times = {&time, 4},
                           .values = {&value, 4}};
    const rst_channel_field strays[] = {{0, sizeof material, 1},
                                        {0, 2, 1},
                                        {0, 0, 0},
                                        {0, 0, UINT32_MAX},
                                        {0, offsetof(rst_material, maps[3].texture), 1}};
    for (size_t i = 0; i < COUNT_OF(strays); i++) {
        channel.field = strays[i];
        add_clip(s, channel);
        assert_update_fails(s, "its field does not lie in what it drives");
    }
    channel.field = (rst_channel_field){0, offsetof(rst_material, roughness), 1};
    rst_scene_blend(s->scene, add_clip(s, channel), 0, 0.5f);
    assert_near(s->scene->materials[0].roughness, 0.375, 0);
    channel.property = RST_PROPERTY_LIGHT;
    add_clip(s, channel);
    assert_update_fails(s, "its light does not exist");
}

// Vertex i rests at (i, 0, 0). The part draws those from the last down, but for every seventh.
static void sparse_and_dense_targets_add_up_on_every_instruction_set(void **state)
{
    stage *s = *state;
    enum { COUNT = 5003, FEW = COUNT / 10 };
    static rst_vec3 rest[COUNT], all[COUNT], mostly_zero[COUNT], few[FEW];
    static uint32_t indices[COUNT], listed[FEW];
    uint32_t used = 0;
    for (uint32_t i = COUNT; i--;) {
        rest[i].x = all[i].y = (float)i;
        mostly_zero[i].z = i % 9 ? 0 : (float)i;
        if (i % 7) indices[used++] = i;
    }
    for (uint32_t i = 0; i < FEW; i++)
        few[i].y = -(float)(listed[i] = 10 * i + 2);
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){.layout = &rst_layout_p,
                                                      .vertices = RST_BYTES(rest),
                                                      .indices = {indices, used * sizeof *indices}},
                                     NULL);
    rst_node node = rst_node_default();
    node.first_part = rst_scene_add_part(s->scene, &(rst_part){mesh, RST_NONE, RST_POINTS});
    rst_mesh_release(mesh);
    node.part_count = 1;
    node.weights = (float[]){2, 0.5f, 3};
    node.weight_count = 3;
    rst_scene_add_node(s->scene, &node);
    rst_scene_add_morph_target(s->scene, 0, &(rst_morph_target){all});
    rst_scene_add_morph_target(s->scene, 0,
                               &(rst_morph_target){few, .position_vertices = RST_BYTES(listed)});
    rst_scene_add_morph_target(s->scene, 0, &(rst_morph_target){mostly_zero});
    for (rst_isa isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        rst_context *context = rst_context_create(&(rst_context_desc){.isa = isa}, NULL);
        rst_scene_item item = {0};
        assert_true(context && rst_scene_update(s->scene, context, NULL) &&
                    rst_scene_next_item(s->scene, &item));
        for (uint32_t corner = 0; corner < used; corner++) {
            const uint32_t i = indices[corner], vertex = rst_mesh_index(item.geometry.mesh, corner);
            const rst_vec4 posed = rst_mesh_attribute(item.geometry.mesh, vertex, RST_POSITION);
            const bool is_listed = i % 10 == 2 && i / 10 < FEW;
            assert_vec3_near(((rst_vec3){posed.x, posed.y, posed.z}), i, (is_listed ? 1.5 : 2) * i,
                             i % 9 ? 0 : 3 * i, 0);
        }
        rst_context_destroy(context);
    }
    listed[1] = listed[0];
    rst_scene_add_morph_target(s->scene, 0,
                               &(rst_morph_target){few, .position_vertices = RST_BYTES(listed)});
    assert_update_fails(s, "must increase");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(step_and_linear_keys_hold_at_both_ends),
        STAGE_TEST(cubic_keys_reproduce_a_cubic),
        STAGE_TEST(rotations_take_the_short_way_at_an_even_speed),
        STAGE_TEST(a_clip_starts_from_rest_and_blends_over_another),
        STAGE_TEST(bad_channels_are_refused_by_name),
        STAGE_TEST(vertices_are_morphed_and_then_skinned_by_eight_of_many_joints),
        STAGE_TEST(parts_of_a_shared_mesh_pose_only_their_own_vertices),
        STAGE_TEST(one_joint_lights_a_mesh_as_a_node_would),
        STAGE_TEST(instances_move_a_skinned_part_in_the_world),
        STAGE_TEST(only_a_weighted_joint_must_exist),
        STAGE_TEST(nodes_morph_a_shared_part_each_by_their_own_weights),
        STAGE_TEST(a_field_must_lie_in_what_it_drives),
        STAGE_TEST(sparse_and_dense_targets_add_up_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
