// FBX files: text ones that the tests put together, and binary ones beside glTF's of the same
// scene.
#include "importing.h"

#include <math.h>
#include <stdlib.h>

#define P(name, values) "P: \"" name "\", \"Number\", \"\", \"A\"," values "\n"
#define P3(name, values) "P: \"" name "\", \"Vector3D\", \"\", \"A\"," values "\n"
#define OBJECT(kind, id, name, type, contents) \
    kind ": " #id ", \"" kind "::" name "\", \"" type "\" {\n" contents "}\n"
#define PROPERTIES(list) "Properties70: {\n" list "}\n"
#define NODE(id, name, list) OBJECT("Model", id, name, "Mesh", "Version: 232\n" PROPERTIES(list))
#define ARRAY(name, count, values) name ": *" #count " {\na: " values "\n}\n"
#define LINK(part, owner) "C: \"OO\"," #part "," #owner "\n"
#define LINK_TO(part, owner, property) "C: \"OP\"," #part "," #owner ",\"" property "\"\n"
#define SHOWS_TRIANGLE(node) LINK(1, node)

// The geometry 1 is a triangle with a corner 1 along X, 2 along Y and 3 along Z. The clip 2 has the
// layer 3.
static const char *write_fbx(const char *creator, const char *objects, const char *links)
{
    text_buffer text = {0};
    append_text(
        &text,
        "; FBX 7.4.0 project file\n"
        "FBXHeaderExtension: {\nFBXHeaderVersion: 1003\nFBXVersion: 7400\nCreator: \"%s\"\n}\n"
        "GlobalSettings: {\n" PROPERTIES("") "}\nObjects: {\n%s%s}\nConnections: {\n%s%s}\n",
        creator,
        OBJECT("Geometry", 1, "", "Mesh",
               ARRAY("Vertices", 9, "1,0,0,0,2,0,0,0,3") ARRAY("PolygonVertexIndex", 3, "0,1,-3"))
            OBJECT("AnimationStack", 2, "walk", "", "") OBJECT("AnimationLayer", 3, "", "", ""),
        objects, LINK(3, 2), links);
    write_text("made.fbx", text.text);
    free(text.text);
    return "made.fbx";
}

static rst_scene *import_fbx(const char *objects, const char *links)
{
    return import(write_fbx("test", objects, links));
}

static void assert_triangle(const rst_scene *scene, rst_vec3 min, rst_vec3 max)
{
    assert_box(bounds_of(scene), min, max, 1e-4f);
}

static void a_file_with_z_up_is_turned_once(void **state)
{
    (void)state;
    const rst_box box = bounds_of(import(REPORTED "fbx/z-up.fbx"));
    assert_near(box.max.y - box.min.y, 5, 1e-5);
    assert_true(box.max.y > 4);
}

// FBX files are in centimetres. The glTF file's clip starts `delay` seconds later.
static void assert_same_motion(rst_scene *fbx, rst_scene *gltf, float delay)
{
    for (int quarter = -1; quarter <= 4; quarter++) {
        if (quarter >= 0)
            pose_at(fbx, (float)quarter / 4), pose_at(gltf, (float)quarter / 4 + delay);
        const rst_box box = bounds_of(gltf);
        assert_box(bounds_of(fbx), rst_vec3_multiply_scalar(box.min, 100),
                   rst_vec3_multiply_scalar(box.max, 100), 0.1f);
    }
}

static void a_skin_bends_as_in_gltf(void **state)
{
    (void)state;
    assert_same_motion(import(REPORTED "fbx/column.fbx"), load_path(REPORTED "fbx/column.glb"),
                       1.0f / 24);
}

static void show_only(rst_scene *scene, const char *name)
{
    const int32_t shown = rst_scene_find_node(scene, name);
    assert_int_not_equal(shown, RST_NONE);
    for (int32_t i = 0; i < scene->node_count; i++)
        scene->nodes[i].hidden =
            scene->nodes[i].part_count && i != shown && i != scene->nodes[shown].parent;
    assert_true(rst_scene_update(scene, NULL, NULL));
}

static const rst_material *material_of(const rst_scene *scene, const char *node)
{
    const int32_t part = scene->nodes[rst_scene_find_node(scene, node)].first_part;
    return &scene->materials[scene->parts[part].material];
}

static void blenders_scene_is_the_same_as_in_gltf(void **state)
{
    (void)state;
    rst_scene *gltf = load_path(IMPORT_FILES "studio.glb"),
              *fbx = import(IMPORT_FILES "studio.fbx");
    assert_string_equal(warnings, "");
    static const char *const names[] = {"cone", "child", "glass", "skin"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const rst_material *ours = material_of(fbx, names[i]),
                           *wanted = material_of(gltf, names[i]);
        const rst_vec4 color = wanted->base_color;
        assert_xyz(ours->base_color, color.x, color.y, color.z, 1e-5);
        assert_near(ours->base_color.w, color.w, 1e-5);
        assert_near(ours->metallic, wanted->metallic, 1e-5);
        assert_near(ours->roughness, wanted->roughness, 1e-5);
        assert_int_equal(ours->alpha_mode, wanted->alpha_mode);
        show_only(fbx, names[i]);
        show_only(gltf, names[i]);
        assert_same_motion(fbx, gltf, 0);
    }

    assert_int_equal(fbx->camera_count, 2);
    for (int32_t i = 0; i < 2; i++) {
        assert_string_equal(fbx->cameras[i].name, gltf->cameras[i].name);
        const rst_lens ours = fbx->cameras[i].lens, wanted = gltf->cameras[i].lens;
        assert_near(ours.field_of_view, wanted.field_of_view, 1e-5);
        assert_near(ours.height, 100 * wanted.height, 1e-2);
        assert_near(ours.near_plane, 100 * wanted.near_plane, 1e-3);
        assert_near(ours.aspect_ratio, 16.0 / 9, 1e-5);
        const rst_vec3 seen =
            rst_vec3_transform((rst_vec3){1, 2, 3}, rst_scene_camera_view(gltf, i));
        assert_xyz(rst_vec3_transform((rst_vec3){100, 200, 300}, rst_scene_camera_view(fbx, i)),
                   100 * seen.x, 100 * seen.y, 100 * seen.z, 0.01);
    }
}

// The tables below keep one object or link to a line.
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are strings to be joined

#define ONE_SECOND "46186158000"
#define CURVE(values, more) \
    OBJECT("AnimationCurveNode", 4, "", "", PROPERTIES("")) \
    OBJECT("AnimationCurve", 5, "", "", \
           ARRAY("KeyTime", 2, "0," ONE_SECOND) ARRAY("KeyValueFloat", 2, values) more)
#define DRIVES(node, property, axis) LINK(4, 3) LINK_TO(4, node, property) LINK_TO(5, 4, "d|" axis)
#define SHAPED(flags, slopes) \
    ARRAY("KeyAttrFlags", 1, flags) \
    ARRAY("KeyAttrDataFloat", 4, slopes ",218434821,0") \
    ARRAY("KeyAttrRefCount", 1, "2")

// The post-rotation takes (x, y, z) to (-z, y, x). Turns of 90 degrees about X, which has no curve,
// and then about Z take that to (x, -z, y), and the pre-rotation to (x, -y, -z).
static void a_curve_joins_the_other_angles_and_the_fixed_rotations(void **state)
{
    (void)state;
    rst_scene *scene = import_fbx(
        NODE(10, "a", P3("PreRotation", "90,0,0")
                      P3("PostRotation", "0,90,0")
                      P3("Lcl Rotation", "90,0,0")
                      P3("Lcl Translation", "10,0,0"))
        CURVE("0,90", ""),
        LINK(10, 0) SHOWS_TRIANGLE(10) DRIVES(10, "Lcl Rotation", "Z"));
    assert_string_equal(scene->clips->name, "walk");
    pose_at(scene, 1);
    assert_triangle(scene, (rst_vec3){10, -2, -3}, (rst_vec3){11, 0, 0});
}

// Halfway through a whole turn, X is mirrored about the pivot. Z is doubled away from its own.
static void a_node_turns_and_scales_about_its_pivots(void **state)
{
    (void)state;
    rst_scene *scene = import_fbx(
        NODE(10, "a", P3("RotationPivot", "5,0,0")
                      P3("RotationOffset", "0,7,0")
                      P3("ScalingPivot", "0,0,1")
                      P3("Lcl Scaling", "1,1,2"))
        CURVE("0,360", ""),
        LINK(10, 0) SHOWS_TRIANGLE(10) DRIVES(10, "Lcl Rotation", "Z"));
    assert_triangle(scene, (rst_vec3){0, 7, -1}, (rst_vec3){1, 9, 5});
    pose_at(scene, 0.5f);
    assert_triangle(scene, (rst_vec3){9, 5, -1}, (rst_vec3){10, 7, 5});
}

// The order 5 turns about Z first, which makes (x, y, z) into (-y, x, z), and then (-y, -z, x).
static void scale_comes_before_rotation_in_any_order(void **state)
{
    (void)state;
    assert_triangle(import_fbx(NODE(10, "a", P("RotationOrder", "5")
                                             P3("Lcl Rotation", "90,0,90")
                                             P3("Lcl Scaling", "4,1,1")),
                               LINK(10, 0) SHOWS_TRIANGLE(10)),
                    (rst_vec3){-2, -3, 0}, (rst_vec3){0, 0, 4});
}

static void a_geometric_transform_does_not_reach_children(void **state)
{
    (void)state;
    assert_triangle(import_fbx(NODE(10, "a", P3("GeometricTranslation", "10,0,0")) NODE(11, "b", ""),
                               LINK(10, 0) LINK(11, 10) SHOWS_TRIANGLE(10) SHOWS_TRIANGLE(11)),
                    (rst_vec3){0, 0, 0}, (rst_vec3){11, 2, 3});
}

static void a_joint_may_undo_its_parents_scale(void **state)
{
    (void)state;
    rst_scene *scene = import_fbx(
        NODE(10, "a", P3("Lcl Scaling", "2,2,2"))
        NODE(11, "b", P("InheritType", "2") P3("Lcl Translation", "5,0,0"))
        CURVE("2,4", ""),
        LINK(10, 0) LINK(11, 10) SHOWS_TRIANGLE(11) DRIVES(10, "Lcl Scaling", "X"));
    assert_triangle(scene, (rst_vec3){10, 0, 0}, (rst_vec3){11, 2, 3});
    pose_at(scene, 1);
    assert_triangle(scene, (rst_vec3){20, 0, 0}, (rst_vec3){21, 2, 3});
}

// From 0 to 1 with slopes of 2 (as a float's bits) and 0, the cubic is 2t - t^2.
static void keys_may_be_linear_steps_or_cubic(void **state)
{
    (void)state;
    static const struct {
        const char *objects;
        float halfway;
    } cases[] = {
        {NODE(10, "a", "") CURVE("0,1", SHAPED("260", "0,0")), 0.5f},
        {NODE(10, "a", "") CURVE("0,1", SHAPED("2", "0,0")), 0},
        {NODE(10, "a", "") CURVE("0,1", SHAPED("258", "0,0")), 1},
        {NODE(10, "a", "") CURVE("0,1", SHAPED("1032", "1073741824,0")), 0.75f},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rst_scene *scene = import_fbx(
            cases[i].objects, LINK(10, 0) SHOWS_TRIANGLE(10) DRIVES(10, "Lcl Translation", "X"));
        pose_at(scene, 0.5f);
        assert_near(bounds_of(scene).min.x, cases[i].halfway, 1e-3);
    }
}

static void nodes_of_one_name_move_apart(void **state)
{
    (void)state;
    rst_scene *scene = import_fbx(
        NODE(10, "a", "") NODE(11, "a", P3("Lcl Translation", "0,5,0")) CURVE("0,10", ""),
        LINK(10, 0) LINK(11, 0) SHOWS_TRIANGLE(10) SHOWS_TRIANGLE(11)
        DRIVES(11, "Lcl Translation", "X"));
    pose_at(scene, 1);
    assert_triangle(scene, (rst_vec3){0, 0, 0}, (rst_vec3){11, 7, 3});
}

#define FAMILY(parent_type, parent, child) \
    OBJECT("Model", 10, "parent", parent_type, "Version: 232\n" PROPERTIES(parent)) \
    NODE(11, "first", P3("Lcl Translation", "10,0,0")) \
    NODE(12, "second", P3("Lcl Translation", "20,0,0") child) \
    NODE(13, "other", P3("Lcl Translation", "-10,0,0"))
#define OFF(name) P(name, "0")

// How far the picture reaches along X tells the last node that it shows.
static void hidden_nodes_are_not_drawn(void **state)
{
    (void)state;
    static const struct {
        const char *creator, *objects;
        float reach;
    } cases[] = {
        {"test", FAMILY("Null", "", ""), 21},
        {"test", FAMILY("Null", "", OFF("Visibility")), 11},
        {"test", FAMILY("Null", "", OFF("Show")), 11},
        {"test", FAMILY("Null", OFF("Show"), ""), 21},
        {"test", FAMILY("Null", OFF("Visibility"), ""), -9},
        {"test", FAMILY("Null", OFF("Visibility"), OFF("Visibility Inheritance")), 21},
        {"Blender (stable FBX IO)", FAMILY("Null", OFF("Visibility"), ""), 21},
        {"test", FAMILY("LodGroup", "", ""), 11},
        {"test", FAMILY("Null", "", "")
                 OBJECT("CollectionExclusive", 14, "", "DisplayLayer", PROPERTIES(OFF("Show"))), 11},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const rst_scene *scene = import(write_fbx(
            cases[i].creator, cases[i].objects,
            LINK(10, 0) LINK(11, 10) LINK(12, 14) LINK(12, 10) LINK(13, 0)
            SHOWS_TRIANGLE(11) SHOWS_TRIANGLE(12) SHOWS_TRIANGLE(13)));
        assert_near(bounds_of(scene).max.x, cases[i].reach, 0);
        assert_string_equal(warnings, "");
    }
    refuse_import(write_fbx("test", NODE(10, "a", OFF("Visibility")), LINK(10, 0) SHOWS_TRIANGLE(10)),
                  (import_limits){0}, "hidden");
}

static void a_camera_faces_its_target(void **state)
{
    (void)state;
    const rst_scene *scene = import_fbx(
        NODE(10, "a", P3("Lcl Translation", "1,4,0"))
        NODE(11, "eye", P3("Lcl Translation", "1,0,3") P3("Lcl Rotation", "10,20,30"))
        OBJECT("NodeAttribute", 12, "", "Camera",
               PROPERTIES(P("ApertureMode", "1") P("FieldOfView", "90")
                          P("FilmWidth", "2") P("FilmHeight", "1"))),
        LINK(10, 0) LINK(11, 0) LINK(12, 11) LINK_TO(10, 11, "LookAtProperty") SHOWS_TRIANGLE(10));
    assert_int_equal(scene->camera_count, 1);
    assert_near(tanf(scene->cameras->lens.field_of_view / 2), 0.5, 1e-6);
    assert_near(scene->cameras->lens.aspect_ratio, 2, 1e-6);
    assert_xyz(rst_vec3_transform((rst_vec3){2, 4, 0}, rst_scene_camera_view(scene, 0)),
               1, 0, -5, 1e-5);
}

#define BLEND_SHAPE(percent) \
    NODE(10, "face", "") \
    OBJECT("Deformer", 11, "", "BlendShape", "") \
    OBJECT("Deformer", 12, "smile", "BlendShapeChannel", "DeformPercent: " percent "\n")

static void a_blend_shape_is_a_loss_only_if_it_shows(void **state)
{
    (void)state;
    const char *links = LINK(10, 0) SHOWS_TRIANGLE(10) LINK(11, 1) LINK(12, 11);
    import_fbx(BLEND_SHAPE("0"), links);
    assert_string_equal(warnings, "");
    import_fbx(BLEND_SHAPE("40"), links);
    assert_contains(warnings, "\"face\" is drawn without its blend shapes");
}

static void a_file_that_no_material_uses_is_named(void **state)
{
    (void)state;
    write_text("spare.png", "unread");
    import_fbx(NODE(10, "a", "")
               OBJECT("Video", 11, "", "Clip", "Type: \"Clip\"\nRelativeFilename: \"spare.png\"\n"),
               LINK(10, 0) SHOWS_TRIANGLE(10));
    assert_contains(named_files, "/spare.png");
    assert_string_equal(warnings, "");
}

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

static void opacity_comes_from_a_factor_or_a_map(void **state)
{
    (void)state;
    const rst_material *material = import(REPORTED "fbx/see-through.fbx")->materials;
    assert_near(material->base_color.w, 0.5, 1e-6);
    assert_int_equal(material->alpha_mode, RST_ALPHA_BLEND);

    // Maya writes this for an opaque surface.
    write_variant(REPORTED "fbx/see-through.fbx", "solid.fbx", "\"A\",0.5", "\"A\",1", NULL);
    assert_int_equal(import("solid.fbx")->materials->alpha_mode, RST_ALPHA_OPAQUE);

    material = import(REPORTED "fbx/opacity-map.fbx")->materials;
    assert_int_equal(material->alpha_mode, RST_ALPHA_MASK);
    assert_contains(noted_files, "holes.png");
}

int run_fbx_tests(void)
{
    const struct CMUnitTest tests[] = {
        IMPORT_TEST(a_file_with_z_up_is_turned_once),
        IMPORT_TEST(a_skin_bends_as_in_gltf),
        IMPORT_TEST(blenders_scene_is_the_same_as_in_gltf),
        IMPORT_TEST(a_curve_joins_the_other_angles_and_the_fixed_rotations),
        IMPORT_TEST(a_node_turns_and_scales_about_its_pivots),
        IMPORT_TEST(scale_comes_before_rotation_in_any_order),
        IMPORT_TEST(a_geometric_transform_does_not_reach_children),
        IMPORT_TEST(a_joint_may_undo_its_parents_scale),
        IMPORT_TEST(keys_may_be_linear_steps_or_cubic),
        IMPORT_TEST(nodes_of_one_name_move_apart),
        IMPORT_TEST(hidden_nodes_are_not_drawn),
        IMPORT_TEST(a_camera_faces_its_target),
        IMPORT_TEST(a_blend_shape_is_a_loss_only_if_it_shows),
        IMPORT_TEST(a_file_that_no_material_uses_is_named),
        IMPORT_TEST(opacity_comes_from_a_factor_or_a_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
