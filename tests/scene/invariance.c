// One scene that uses every feature, and the things that must not change its picture.
#include "ledger.h"
#include "stage.h"

#include <fenv.h>
#include <string.h>

enum { SIZE = 72 };

typedef struct picture {
    rst_color colors[SIZE * SIZE];
    uint32_t ids[SIZE * SIZE];
} picture;

typedef struct conditions {
    rst_context_desc context;
    float vertex_scale, node_scale; ///< Of the meshes' own coordinates, and of the root.
    bool orthographic;
    rst_quality quality;
} conditions;

typedef struct rigged_vertex {
    rst_vertex_pnt base;
    uint8_t joints[4];
    rst_vec4 weights;
} rigged_vertex;

enum { MAX_VERTICES = 256, MAX_INDICES = 1024 };

typedef struct props {
    rst_mesh *smooth, *faceted;
    rst_texture *pattern;
    rst_vec3 bulge[MAX_VERTICES];
} props;

// The props are made before any condition applies.
static void make_props(props *p, float scale)
{
    rst_mesh *sphere = rst_shape_create(RST_SHAPE_SPHERE, &(rst_shape_desc){.segments = 12}, NULL);
    const uint32_t count = rst_mesh_vertex_count(sphere),
                   index_count = rst_mesh_index_count(sphere);
    assert_true(count <= MAX_VERTICES && index_count <= MAX_INDICES);
    rigged_vertex vertices[MAX_VERTICES];
    uint32_t indices[MAX_INDICES];
    for (uint32_t i = 0; i < count; i++) {
        rst_vertex_pnt v = ((const rst_vertex_pnt *)rst_mesh_vertices(sphere).data)[i];
        const float height = v.position.y + 0.5f;
        v.position = rst_vec3_multiply_scalar(v.position, scale);
        vertices[i] = (rigged_vertex){v, {0, 1}, {1 - height, height}};
        p->bulge[i] = (rst_vec3){v.position.x * height, 0, 0};
    }
    for (uint32_t i = 0; i < index_count; i++)
        indices[i] = rst_mesh_index(sphere, i);
    rst_mesh_release(sphere);

    rst_vertex_layout layout = rst_layout_pnt;
    layout.stride = sizeof(rigged_vertex);
    layout.attributes[RST_BONE_INDICES] =
        (rst_attribute){RST_UINT8X4, offsetof(rigged_vertex, joints)};
    layout.attributes[RST_BONE_WEIGHTS] =
        (rst_attribute){RST_FLOAT4, offsetof(rigged_vertex, weights)};
    const rst_mesh_desc desc = {
        &layout, {vertices, count * sizeof *vertices}, {indices, index_count * sizeof *indices}};
    p->smooth = rst_mesh_create(&desc, NULL);
    layout.attributes[RST_NORMAL].format = RST_ABSENT;
    p->faceted = rst_mesh_create(&desc, NULL);
    const rst_color texels[] = {
        {200, 100, 240, 255}, {90, 140, 220, 0}, {128, 190, 230, 90}, {150, 60, 250, 255}};
    p->pattern = make_texture(texels, 2, 2, RST_TEXTURE_RGBA8);
}

static void add_actor(rst_scene *scene, const props *p, int32_t root, float scale)
{
    const rst_material gold = rst_material_from_color(RST_GOLD, 1, 0.3f);
    float weight = 0.7f;
    rst_node node = rst_node_default();
    node.name = "actor";
    node.parent = root;
    node.first_part = rst_scene_add_part(
        scene, &(rst_part){p->smooth, rst_scene_add_material(scene, &gold), .clockwise = true});
    rst_scene_add_morph_target(scene, node.first_part, &(rst_morph_target){p->bulge});
    node.part_count = node.weight_count = 1;
    node.weights = &weight;
    const int32_t joints[] = {
        root, rst_scene_add_object(scene, root, NULL, NULL,
                                   rst_mat4_translation((rst_vec3){0, scale / 2, 0}))};
    node.skin = rst_scene_add_skin(scene, &(rst_skin){joints, NULL, 2});
    rst_scene_add_node(scene, &node);

    const float times[] = {0, 1}, turns[] = {0, 0, 0, 1, 0, 0, 0.6f, 0.8f};
    const rst_channel channel = {joints[1], RST_PROPERTY_ROTATION, RST_INTERPOLATE_LINEAR,
                                 RST_BYTES(times), RST_BYTES(turns)};
    rst_scene_animate(scene, rst_scene_add_clip(scene, &(rst_clip){"bow", &channel, 1}), 0.3f);
}

// Only exact arithmetic happens out here, so the caller's rounding mode cannot show.
static void build(rst_scene *scene, const props *p, const conditions *c)
{
    const float scale = c->vertex_scale;
    const int32_t root =
        rst_scene_add_object(scene, RST_NONE, NULL, NULL, rst_mat4_scale_uniform(c->node_scale));
    add_actor(scene, p, root, scale);

    rst_material material = rst_material_from_color(RST_TEAL, 0.5f, 0.6f);
    for (int map = 0; map < RST_MAP_COUNT; map++)
        material.maps[map].texture = p->pattern;
    material.maps[RST_MAP_NORMAL].rotation = 0.4f;
    material.two_sided = true;
    for (int i = 0; i < 3; i++) {
        material.alpha_mode = (rst_alpha_mode)i;
        rst_scene_add_object(scene, root, i == 1 ? p->faceted : p->smooth, &material,
                             rst_mat4_translation((rst_vec3){(float)(i - 1) * scale, 0, scale}));
    }
    rst_material glass = rst_material_from_color(RST_PINK, 0, 0.2f);
    glass.transmission = 1;
    glass.two_sided = true;
    rst_scene_add_object(scene, root, p->smooth, &glass,
                         rst_mat4_translation((rst_vec3){scale / 2, scale / 2, 2 * scale}));
    rst_mat4 instances[] = {rst_mat4_translation((rst_vec3){scale, 0, 0}),
                            rst_mat4_translation((rst_vec3){-scale, scale, 0})};
    rst_node node = rst_node_default();
    node.parent = root;
    node.part_count = 1;
    node.instances = instances;
    node.instance_count = 2;
    rst_scene_add_node(scene, &node);

    rst_light lamp = rst_light_default(RST_LIGHT_POINT);
    lamp.position = (rst_vec3){scale, scale, 2 * scale};
    lamp.intensity = 32 * (scale * c->node_scale) * (scale * c->node_scale);
    rst_scene_add_light(scene, root, &lamp);
}

static bool draw(rst_context *context, rst_scene *scene, const conditions *c, picture *result,
                 rst_error *error)
{
    if (!rst_scene_update(scene, context, error)) return false;
    rst_render_settings settings = rst_render_settings_default();
    settings.view =
        (rst_mat4){{{1, 0, 0, 0}, {0, 0.8f, 0.6f, 0}, {0, -0.6f, 0.8f, 0}, {0, 0, 0, 1}}};
    settings.lens.field_of_view = c->orthographic ? 0 : 0.5f;
    settings.lens.height =
        rst_scene_fit(scene, context, settings.view, settings.lens.field_of_view, 1, 0.9f);
    settings.view.m[3][2] = -settings.lens.height;
    settings.shadows = settings.edges = true;
    settings.quality = c->quality;
    const rst_render_target target = {.color = {result->colors, SIZE, SIZE},
                                      .ids = {result->ids, SIZE, SIZE, 0, RST_UINT32}};
    rst_renderer *renderer = rst_renderer_create(context, error);
    const bool ok = renderer && rst_renderer_render(renderer, scene, &settings, &target, error);
    rst_renderer_destroy(renderer);
    return ok;
}

static bool try_picture(const conditions *c, int rounding, picture *result, rst_error *error)
{
    props p;
    make_props(&p, c->vertex_scale);
    fesetround(rounding);
    rst_context *context = rst_context_create(&c->context, error);
    rst_scene *scene = context ? rst_scene_create(&c->context.allocator, error) : NULL;
    if (scene) build(scene, &p, c);
    const bool ok = scene && draw(context, scene, c, result, error);
    const int rounding_after = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(rounding_after, rounding);
    rst_scene_destroy(scene);
    rst_context_destroy(context);
    rst_mesh_release(p.smooth);
    rst_mesh_release(p.faceted);
    rst_texture_release(p.pattern);
    return ok;
}

static const conditions usual = {{.threads = 1}, 1, 1};

static void make_reference(const conditions *like, picture *reference)
{
    memset(reference, 0, sizeof *reference);
    conditions c = usual;
    c.orthographic = like->orthographic;
    c.quality = like->quality;
    assert_true(try_picture(&c, FE_TONEAREST, reference, NULL));
    uint32_t seen = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        seen |= 1u << reference->ids[i];
    assert_int_equal(seen, 0x1F9); // The background, and each of the six nodes that have a part.
}

static void assert_same_picture(const conditions *c, int rounding)
{
    picture reference, other;
    rst_error error;
    make_reference(c, &reference);
    if (!try_picture(c, rounding, &other, &error)) fail_msg("%s", error.message);
    assert_int_equal(memcmp(&reference, &other, sizeof other), 0);
}

static void instruction_sets_and_threads_change_nothing(void **state)
{
    (void)state;
    conditions c = usual;
    for (c.context.isa = RST_ISA_BASELINE; c.context.isa <= rst_isa_widest(); c.context.isa++) {
        c.context.threads++;
        for (c.quality = RST_QUALITY_DRAFT; c.quality <= RST_QUALITY_BEST; c.quality++)
            assert_same_picture(&c, FE_TONEAREST);
    }
}

static void the_hosts_rounding_mode_changes_nothing(void **state)
{
    (void)state;
    assert_same_picture(&usual, FE_DOWNWARD);
}

static void a_scale_of_two_to_the_forty_either_way_changes_nothing(void **state)
{
    (void)state;
    for (int variant = 0; variant < 8; variant++) {
        conditions c = usual;
        *(variant & 1 ? &c.vertex_scale : &c.node_scale) = variant & 2 ? 0x1p40f : 0x1p-40f;
        c.orthographic = variant & 4;
        assert_same_picture(&c, FE_TONEAREST);
    }
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    picture reference, other;
    make_reference(&usual, &reference);
    long call = 1;
    for (bool reached = true; reached; call++) {
        ledger memory = {.failing_call = call};
        conditions c = usual;
        c.context.allocator = allocator_for(&memory);
        rst_error error;
        if (try_picture(&c, FE_TONEAREST, &other, &error))
            assert_int_equal(memcmp(&reference, &other, sizeof other), 0);
        else
            assert_int_equal(error.code, RST_ERROR_MEMORY);
        assert_int_equal(memory.live, 0);
        reached = memory.calls >= call;
    }
    assert_true(call > 42);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instruction_sets_and_threads_change_nothing),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing),
        cmocka_unit_test(a_scale_of_two_to_the_forty_either_way_changes_nothing),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
