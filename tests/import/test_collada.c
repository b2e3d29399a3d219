// COLLADA files, each a change to sign.dae.
#include "importing.h"

#include <math.h>

#define SIGN IMPORT_FILES "sign.dae"
#define TEXTURED "<texture texture=\"sampler\" texcoord=\"uv\"/>"
#define PLAIN TEXTURED, "<color>0.5 0.5 0.5 1</color>"
#define UV_INPUT "<input semantic=\"TEXCOORD\" source=\"#uvs\" offset=\"0\" set=\"0\"/>"
#define ONE_FACE "<vcount>4</vcount><p>0 1 2 3</p>"
#define CORNERS "0 0 0  2 0 0  2 0 3  0 0 3"

static const rst_material *material_of(const rst_scene *scene)
{
    return &scene->materials[scene->parts->material];
}

// The top of the board shows the top of the image.
static void assert_mapped(const rst_scene *scene)
{
    assert_non_null(material_of(scene)->maps[RST_MAP_BASE_COLOR].texture);
    assert_int_equal(material_of(scene)->maps[RST_MAP_BASE_COLOR].uv_set, 0);
    for (uint32_t i = 0; i < 6; i++)
        assert_near(corner_attribute(scene->parts, i, RST_TEXCOORD).y,
                    1 - corner_attribute(scene->parts, i, RST_POSITION).z / 3, 0);
}

static void collada_arrives_upright_with_its_texture(void **state)
{
    (void)state;
    write_variant(SIGN, "shop/-sign.dae", "face.png", "../../artist/Face.png", NULL);
    write_png("shop/face.png", (rst_color[]){{9, 8, 7, 255}}, 1, 1);
    const rst_scene *scene = import("shop/-sign.dae");
    assert_string_equal(warnings, "");
    assert_string_equal(remarks, "");
    assert_contains(noted_files, "shop/face.png");
    assert_xyz(bounds_of(scene).max, 2, 3, 0, 1e-6);
    assert_int_equal(texel(material_of(scene)->maps[RST_MAP_BASE_COLOR].texture, 0, 0).r, 9);
    assert_near(material_of(scene)->metallic, 0, 0);
    assert_int_equal(material_of(scene)->alpha_mode, RST_ALPHA_OPAQUE);
    assert_mapped(scene);
}

static void textures_are_found_in_the_usual_folders_and_all_are_named(void **state)
{
    (void)state;
    write_variant(
        SIGN, "robot/meshes/sign.dae", "face.png", "old%20paint.png", "</library_images>",
        "<image id=\"spare\"><init_from>\n a&amp;b.png </init_from></image></library_images>",
        NULL);
    write_png("robot/materials/textures/old paint.png", (rst_color[]){{9, 8, 7, 255}}, 1, 1);
    write_png("robot/meshes/a&b.png", (rst_color[]){{1, 2, 3, 255}}, 1, 1);
    assert_mapped(import("robot/meshes/sign.dae"));
    assert_string_equal(warnings, "");
    assert_contains(named_files, "textures/old paint.png");
    assert_contains(named_files, "meshes/a&b.png");
}

static void constant_shading_is_its_emission_unlit(void **state)
{
    (void)state;
    write_variant(SIGN, "scan/scan.dae", "<lambert>", "<constant>", "</lambert>", "</constant>",
                  "<diffuse>", "<emission>", "</diffuse>", "</emission>", NULL);
    write_png("scan/face.png", (rst_color[]){{9, 8, 7, 255}}, 1, 1);
    const rst_scene *scene = import("scan/scan.dae");
    assert_mapped(scene);
    assert_true(material_of(scene)->unlit);
    assert_xyz(material_of(scene)->base_color, 1, 1, 1, 0);
    assert_xyz(material_of(scene)->emissive, 0, 0, 0, 0);
}

static void a_colour_map_may_hold_cut_outs(void **state)
{
    (void)state;
    write_variant(SIGN, "leaf/sign.dae", NULL);
    write_png("leaf/face.png", (rst_color[]){{9, 8, 7, 255}, {0, 0, 0, 0}}, 2, 1);
    assert_int_equal(material_of(import("leaf/sign.dae"))->alpha_mode, RST_ALPHA_MASK);
}

// As 3ds Max writes them. The second set holds the positions, which would map it otherwise.
static void sets_of_coordinates_may_count_from_one(void **state)
{
    (void)state;
    write_png("max/face.png", (rst_color[]){{9, 8, 7, 255}}, 1, 1);
    write_variant(SIGN, "max/sign.dae", UV_INPUT,
                  "<input semantic=\"TEXCOORD\" source=\"#uvs\" offset=\"0\" set=\"1\"/>"
                  "<input semantic=\"TEXCOORD\" source=\"#positions\" offset=\"0\" set=\"2\"/>",
                  "target=\"#paint\"/>",
                  "target=\"#paint\"><bind_vertex_input semantic=\"uv\" "
                  "input_semantic=\"TEXCOORD\" input_set=\"1\"/></instance_material>",
                  NULL);
    assert_mapped(import("max/sign.dae"));
}

// Blender names a clip after the node that it moves.
static void a_clip_may_share_the_name_of_a_node(void **state)
{
    (void)state;
    rst_scene *scene = import(SIGN);
    pose_at(scene, 1);
    assert_near(bounds_of(scene).min.x, 2, 1e-5);
}

// Half of sRGB's range is 0.214 of the light.
static void only_blenders_colours_are_linear(void **state)
{
    (void)state;
    write_variant(SIGN, "grey.dae", TEXTURED, "<color>\n  0.5 0.5 0.5 1\n</color>", NULL);
    assert_near(material_of(import("grey.dae"))->base_color.x, 0.214, 1e-3);
    write_variant("grey.dae", "blender.dae", "<asset>",
                  "<asset><contributor><authoring_tool>Blender 3.4.1 commit</authoring_tool>"
                  "</contributor>",
                  NULL);
    assert_near(material_of(import("blender.dae"))->base_color.x, 0.5, 1e-6);
}

static void only_faces_with_a_reversed_twin_are_one_sided(void **state)
{
    (void)state;
    write_variant(SIGN, "twins.dae", PLAIN, "\"front\" count=\"1\"", "\"front\" count=\"3\"",
                  ONE_FACE, "<vcount>4 3 4</vcount><p>0 1 2 3  0 1 3  2 1 0 3</p>", NULL);
    const rst_scene *scene = import("twins.dae");
    assert_int_equal(scene->part_count, 2);
    for (const rst_part *part = scene->parts; part < scene->parts + 2; part++)
        assert_int_equal(corner_count(part), scene->materials[part->material].two_sided ? 3 : 12);
}

// A frame of 4 by 4 around a hole of 2 by 2, as one polygon with a bridge between the two.
static void a_concave_polygon_keeps_its_area(void **state)
{
    (void)state;
    write_variant(SIGN, "frame.dae", PLAIN, UV_INPUT, "", "count=\"12\">" CORNERS,
                  "count=\"24\">0 0 0  4 0 0  4 0 4  0 0 4  1 0 1  1 0 3  3 0 3  3 0 1",
                  "#xyz\" count=\"4\"", "#xyz\" count=\"8\"", ONE_FACE,
                  "<vcount>10</vcount><p>0 1 2 3 0 4 5 6 7 4</p>", NULL);
    const rst_part *part = import("frame.dae")->parts;
    float area = 0;
    for (uint32_t i = 0; i < corner_count(part); i += 3) {
        const rst_vec4 a = corner_attribute(part, i, RST_POSITION);
        const rst_vec4 b = corner_attribute(part, i + 1, RST_POSITION);
        const rst_vec4 c = corner_attribute(part, i + 2, RST_POSITION);
        area += fabsf((b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)) / 2;
    }
    assert_near(area, 12, 0);
}

// Floats are half a metre apart at five million.
static void crushed_coordinates_are_a_loss(void **state)
{
    (void)state;
    write_variant(SIGN, "survey.dae", PLAIN, CORNERS,
                  "5000000.1 0 0  5000002.1 0 0  5000002.1 0 3  5000000.1 0 3", NULL);
    import("survey.dae");
    assert_contains(warnings, "steps of 0.5");
    write_variant(SIGN, "placed.dae", PLAIN, "\"place\">0 0 0", "\"place\">5000000 0 0", NULL);
    import("placed.dae");
    assert_string_equal(warnings, "");
}

#define CAMERA(id, kind, numbers)                                                   \
    "<camera name='other' id='" id "'><optics><technique_common><" kind ">" numbers \
    "<znear>1</znear><zfar>50</zfar></" kind "></technique_common></optics></camera>"
#define VIEW(place, id) \
    "<node id=\"eye\"><translate>" place "</translate><instance_camera url=\"#" id "\"/></node>"

static void cameras_keep_their_lenses_and_places_even_under_one_name(void **state)
{
    (void)state;
    write_variant(SIGN, "views.dae", PLAIN, "meter=\"1\"", "meter=\"2\"", "<library_images>",
                  "<library_cameras>"                                                           //
                  CAMERA("a", "perspective", "<xfov>90</xfov><aspect_ratio>2</aspect_ratio>")   //
                  CAMERA("b", "perspective", "<xfov>90</xfov><yfov>60</yfov>")                  //
                  CAMERA("c", "orthographic", "<xmag>6</xmag><aspect_ratio>1.5</aspect_ratio>") //
                  "</library_cameras><library_images>",
                  "</visual_scene>",
                  VIEW("0 0 1", "a") VIEW("0 0 2", "b") VIEW("0 0 3", "c") "</visual_scene>", NULL);
    const rst_scene *scene = import("views.dae");
    assert_int_equal(scene->camera_count, 3);
    const rst_lens a = scene->cameras[0].lens, b = scene->cameras[1].lens,
                   c = scene->cameras[2].lens;
    assert_near(tanf(a.field_of_view / 2), 0.5, 1e-6);
    assert_near(a.aspect_ratio, 2, 1e-6);
    assert_near(a.near_plane, 2, 1e-5);
    assert_near(a.far_plane, 100, 1e-4);
    assert_near(b.aspect_ratio, sqrt(3), 1e-6);
    assert_near(c.height, 16, 1e-5);
    assert_near(c.aspect_ratio, 1.5, 1e-6);
    for (int32_t i = 0; i < 3; i++) { // Each looks down at the origin.
        assert_string_equal(scene->cameras[i].name, "eye");
        const rst_vec3 origin = rst_vec3_transform((rst_vec3){0}, rst_scene_camera_view(scene, i));
        assert_xyz(origin, 0, 0, -2 * (i + 1), 1e-5);
    }
}

int run_collada_tests(void)
{
    const struct CMUnitTest tests[] = {
        IMPORT_TEST(collada_arrives_upright_with_its_texture),
        IMPORT_TEST(textures_are_found_in_the_usual_folders_and_all_are_named),
        IMPORT_TEST(constant_shading_is_its_emission_unlit),
        IMPORT_TEST(a_colour_map_may_hold_cut_outs),
        IMPORT_TEST(sets_of_coordinates_may_count_from_one),
        IMPORT_TEST(a_clip_may_share_the_name_of_a_node),
        IMPORT_TEST(only_blenders_colours_are_linear),
        IMPORT_TEST(only_faces_with_a_reversed_twin_are_one_sided),
        IMPORT_TEST(a_concave_polygon_keeps_its_area),
        IMPORT_TEST(crushed_coordinates_are_a_loss),
        IMPORT_TEST(cameras_keep_their_lenses_and_places_even_under_one_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
