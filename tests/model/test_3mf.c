// Expected values follow from the 3MF specifications, and from what the slicers write.
#include "ledger.h"
#include "loading.h"
#include "package.h"

#include <rastrum/color.h>
#include <rastrum/image_file.h>

#include <stdlib.h>

#define REPORTED SOURCE_DIR "/tests/reported/"
#define VERTICES                                                       \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/>" \
    "<vertex x='0' y='2' z='0'/></vertices>"
#define TRIANGLE(attributes) "<triangle v1='0' v2='1' v3='2' " attributes "/>"
#define MESH(triangles) "<mesh>" VERTICES "<triangles>" triangles "</triangles></mesh>"
#define OBJECT(attributes, contents) "<object " attributes ">" contents "</object>"
#define PLAIN(id) OBJECT("id='" id "'", MESH(TRIANGLE("")))
#define HOLDER(id, components) OBJECT("id='" id "'", "<components>" components "</components>")
#define MODEL_WITH(attributes, resources, items) \
    "<model " attributes "><resources>" resources "</resources><build>" items "</build></model>"
#define MODEL(resources) MODEL_WITH("", resources, "<item objectid='1'/>")
#define RED_AND_GREEN                                            \
    "<basematerials id='2'><base displaycolor='#FF0000'/><base " \
    "displaycolor='#00ff00'/></basematerials>"
#define TEXTURE(attributes)                                                                    \
    "<m:texture2d id='3' path='/3D/t.png' " attributes "/><m:texture2dgroup id='4' texid='3'>" \
    "<m:tex2coord u='0' v='0'/><m:tex2coord u='.75' v='.25'/></m:texture2dgroup>"

static const rst_color red = {255, 0, 0, 255}, green = {0, 255, 0, 255}, blue = {0, 0, 255, 255};

static rst_scene *load(const char *text)
{
    return load_bytes(package_from_text(text_bytes(text)), collecting());
}

static rst_error_code refuse(const char *text, const char *cause)
{
    return refuse_bytes(package_from_text(text_bytes(text)), collecting(), cause);
}

// Whether it comes from the material or from the vertex.
static rst_color color_at(const rst_scene *scene, int32_t part_index, uint32_t corner)
{
    const rst_part *part = &scene->parts[part_index];
    assert_int_not_equal(part->material, RST_NONE);
    const rst_vec4 c = scene->materials[part->material].base_color;
    if (!has_attribute(part, RST_COLOR))
        return rst_color_from_vec4((rst_vec4){rst_linear_to_srgb(c.x), rst_linear_to_srgb(c.y),
                                              rst_linear_to_srgb(c.z), c.w});
    assert_xyz(c, 1, 1, 1, 0);
    return rst_color_from_vec4(corner_attribute(part, corner, RST_COLOR));
}

static const rst_material_map *map_of(const rst_scene *scene)
{
    return &scene->materials[scene->parts[0].material].maps[RST_MAP_BASE_COLOR];
}

static void lengths_become_millimeters_and_up_is_z(void **state)
{
    (void)state;
    const rst_scene *scene = load(MODEL_WITH(
        "unit='inch'", PLAIN("1"), "<item objectid='1' transform='1 0 0 0 1 0 0 0 1 0 0 2'/>"));
    assert_xyz(scene->up, 0, 0, 1, 0);
    assert_xyz(bounds_of(scene).max, 25.4, 50.8, 50.8, 1e-4);
    assert_int_equal(scene->parts[0].material, RST_NONE);
}

static void a_component_is_placed_before_its_holder_and_shares_its_mesh(void **state)
{
    (void)state;
    const rst_scene *scene = load(MODEL_WITH(
        "",
        PLAIN("2") HOLDER("1", "<component objectid='2' transform='1 0 0 0 1 0 0 0 1 10 0 0'/>"
                               "<component objectid='2' transform='1 0 0 0 1 0 0 0 1 20 0 0'/>"),
        "<item objectid='1' transform='0 1 0 -1 0 0 0 0 1 0 0 3'/>"));
    assert_int_equal(scene->part_count, 1);
    assert_int_equal(rst_scene_count(scene).triangles, 2);
    assert_xyz(bounds_of(scene).min, -2, 10, 3, 0);
    assert_xyz(bounds_of(scene).max, 0, 21, 3, 0);
}

static void each_part_of_a_package_has_its_own_ids(void **state)
{
    (void)state;
    const rst_scene *scene = load(MODEL(RED_AND_GREEN HOLDER(
        "1", "<component p:path='/3D/a%20b.model' "
             "objectid='1'/>")) "\f3D/A B.model\n" MODEL("<colorgroup id='2'><color "
                                                         "color='#0000FF'/></"
                                                         "colorgroup>" OBJECT("id='1' pid='2' "
                                                                              "pindex='0'",
                                                                              MESH(TRIANGLE("")))));
    assert_int_equal(rst_scene_count(scene).triangles, 1);
    assert_color(color_at(scene, 0, 0), blue);
}

static void the_relationships_name_the_root(void **state)
{
    (void)state;
    const rst_scene *scene =
        load("<unused/>\f_rels/.rels\n<Relationships><Relationship Target='/3D/t.png' "
             "Type='x/thumbnail'/>"
             "<Relationship Type='x/3dmodel' Target='/z.model'/></Relationships>"
             "\fz.model\n" MODEL(PLAIN("1")));
    assert_int_equal(rst_scene_count(scene).triangles, 1);
}

static void xml_may_be_spelled_in_any_way(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        "\xEF\xBB\xBF<?xml version='1.0'?><!-- <model> "
        "--><c:model><c:metadata><![CDATA[</c:model>]]>"
        "</c:metadata><c:resources><c:object name='a&gt;b &#xE9;>' id = ' 1 '><c:mesh><c:vertices>"
        "<c:vertex z='3e0' y=' 0 '\r\nx=\"0\"></c:vertex><!-- </c:vertices><vertex/> -->"
        "<c:vertex x='+1' y='0' z='3'/><c:vertex x='0' y='.5' z='3'/></c:vertices >"
        "<c:triangles><c:triangle v3=\"2\" v1=\"0\" v2=\"1\"/></c:triangles></c:mesh></c:object>"
        "</c:resources><c:build><c:item objectid='1'/></c:build></c:model>");
    assert_string_equal(scene->nodes[0].name, "a>b \xC3\xA9>");
    assert_xyz(corner_attribute(scene->parts, 2, RST_POSITION), 0, 0.5, 3, 0);
}

static void a_far_model_keeps_its_detail(void **state)
{
    (void)state;
    const rst_scene *scene = load(MODEL(OBJECT(
        "id='1'",
        "<mesh><vertices><vertex x='5e8' y='0' z='0'/><vertex x='500000000.25' y='0' z='0'/>"
        "<vertex x='5e8' y='1' z='0'/></vertices><triangles>" TRIANGLE("") "</triangles></mesh>")));
    assert_near(scene->origin[0], 5e8, 0);
    assert_near(bounds_of(scene).max.x, 0.25, 0);
}

static void triangles_override_the_object_and_colours_vary_by_corner(void **state)
{
    (void)state;
    const rst_scene *scene =
        load(MODEL(RED_AND_GREEN "<m:colorgroup id='3'><m:color color='#0000FF'/><m:color "
                                 "color='#FF000000'/></m:colorgroup>" OBJECT(
                                     "id='1' pid='2' pindex='1'",
                                     MESH(TRIANGLE("") TRIANGLE("p1='0' p2='1' p3='1'")
                                              TRIANGLE("pid='3' p1='0' p2='1' p3='0'")))));
    const rst_color expected[] = {green, green, green, red, red, red, blue, red, blue};
    for (uint32_t i = 0; i < COUNT_OF(expected); i++)
        assert_color(color_at(scene, 0, i), expected[i]);
}

static void composites_and_layers_mix_in_linear_light(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        MODEL(RED_AND_GREEN
              "<compositematerials id='3' matid='2' matindices='0 1'><composite values='1 1'/>"
              "</compositematerials><colorgroup id='4'><color color='#0000FF33'/></colorgroup>"
              "<multiproperties id='5' pids='2 4'><multi pindices='1'/></multiproperties>" OBJECT(
                  "id='1'", MESH(TRIANGLE("pid='3' p1='0'") TRIANGLE("pid='5' p1='0'")))));
    // In sRGB, 0.5 is 188; 0.8 is 231; and 0.2 is 124.
    assert_color(color_at(scene, 0, 0), (rst_color){188, 188, 0, 255});
    assert_color(color_at(scene, 0, 3), (rst_color){0, 231, 124, 255});
}

static void display_properties_and_alpha_reach_the_material(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        MODEL("<pbmetallicdisplayproperties id='3'><pbmetallic metallicness='1' roughness='.2'/>"
              "</pbmetallicdisplayproperties><basematerials id='2' displaypropertiesid='3'>"
              "<base displaycolor='#FF000033'/></basematerials>" OBJECT("id='1' pid='2'",
                                                                        MESH(TRIANGLE("")))));
    assert_near(scene->materials[0].metallic, 1, 0);
    assert_near(scene->materials[0].roughness, 0.2, 1e-6);
    assert_near(scene->materials[0].base_color.w, 0.2, 1e-6);
    assert_int_equal(scene->materials[0].alpha_mode, RST_ALPHA_BLEND);
}

static void a_texture_starts_at_its_bottom_and_tiles_as_told(void **state)
{
    (void)state;
    const rst_scene *scene = load(MODEL(TEXTURE("tilestyleu='mirror' tilestylev='clamp'") OBJECT(
        "id='1'", MESH(TRIANGLE("pid='4' p1='0' p2='1' p3='0'")))));
    assert_xyz(corner_attribute(scene->parts, 1, RST_TEXCOORD), 0.75, 0.75, 0, 0);
    assert_color(texel(map_of(scene)->texture, 0, 0), red);
    assert_int_equal(map_of(scene)->sampler.address_u, RST_ADDRESS_MIRROR);
    assert_int_equal(map_of(scene)->sampler.address_v, RST_ADDRESS_CLAMP);
}

static void what_lies_beneath_a_texture_shows_through_and_around_it(void **state)
{
    (void)state;
    const rst_scene *scene =
        load(MODEL(RED_AND_GREEN TEXTURE("") "<multiproperties id='5' pids='2 4'><multi "
                                             "pindices='1 0'/></multiproperties>" OBJECT(
                                                 "id='1'", MESH(TRIANGLE("pid='5' p1='0'")))));
    assert_color(texel(map_of(scene)->texture, 0, 0), red);
    assert_color(texel(map_of(scene)->texture, 1, 0), green);

    scene = load(MODEL(RED_AND_GREEN TEXTURE("tilestyleu='none'")
                           OBJECT("id='1' pid='2' pindex='1'", MESH(TRIANGLE("pid='4' p1='0'")))));
    assert_near(map_of(scene)->offset.x, 0.25, 0);
    assert_color(texel(map_of(scene)->texture, 0, 0), green);
    assert_color(texel(map_of(scene)->texture, 1, 0), red);
}

static void a_missing_texture_or_property_is_a_warning(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        MODEL("<texture2d id='3' path='/gone.png'/><texture2dgroup id='4' texid='3'><tex2coord/>"
              "</texture2dgroup>" OBJECT("id='1'",
                                         MESH(TRIANGLE("pid='4' p1='0'") TRIANGLE("pid='9'")))));
    assert_int_equal(rst_scene_count(scene).triangles, 2);
    assert_contains(warnings, "/gone.png");
    assert_contains(warnings, "property that is not defined");
}

static void a_slicers_damaged_settings_do_not_cost_the_model(void **state)
{
    (void)state;
    const rst_scene *scene =
        load(MODEL(PLAIN("1")) "\fMetadata/Slic3r_PE_model.config\n<config><object id='1'><meta");
    assert_int_equal(rst_scene_count(scene).triangles, 1);
    assert_contains(warnings, "list of objects is malformed");
}

static void prusaslicer_prints_only_parts_in_their_extruders_colours(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        MODEL(OBJECT("id='1'", MESH(TRIANGLE("") TRIANGLE("") TRIANGLE(
                                   "")))) "\fMetadata/Slic3r_PE_model.config\n<config><object "
                                          "id='1'><volume firstid='0' lastid='0'/>"
                                          "<volume firstid='1' lastid='1'><metadata "
                                          "key='volume_type' value='SupportBlocker'/></volume>"
                                          "<volume firstid='2' lastid='2'><metadata key='extruder' "
                                          "value='2'/></volume></object></config>"
                                          "\fMetadata/Slic3r_PE.config\n; extruder_colour = "
                                          "\"\";#0000FF\n; filament_colour = #FF0000;#00FF00\n");
    assert_int_equal(rst_scene_count(scene).triangles, 2);
    assert_int_equal(scene->parts[1].first, 6);
    assert_color(color_at(scene, 0, 0), red);
    assert_color(color_at(scene, 1, 0), blue);
}

#define FILAMENTS                                                                           \
    "\fMetadata/project_settings.config\n{\"filament_colour\": [\"#FF0000\", \"#00FF00\", " \
    "\"#0000FF\"]}"

static void bambu_studio_and_cura_leave_out_their_modifiers(void **state)
{
    (void)state;
    const rst_scene *scene = load(MODEL(
        PLAIN("2") HOLDER("1", "<component objectid='2'/>"
                               "<component objectid='2' transform='1 0 0 0 1 0 0 0 1 0 0 "
                               "7'/>")) "\fMetadata/model_settings.config\n<config><object "
                                        "id='1'><metadata key='extruder' value='2'/>"
                                        "<part id='2' subtype='modifier_part'/><part id='2' "
                                        "subtype='normal_part'/></object></config>" FILAMENTS);
    assert_near(bounds_of(scene).min.z, 7, 0);
    assert_color(color_at(scene, 0, 0), green);

    scene = load(MODEL_WITH(
        "",
        PLAIN("1") OBJECT(
            "id='2'",
            "<metadatagroup><metadata "
            "name='cura:anti_overhang_mesh'>True</metadata></metadatagroup>" MESH(TRIANGLE(""))),
        "<item objectid='1'/><item objectid='2'/><item objectid='1' printable='0'/>"));
    assert_int_equal(rst_scene_count(scene).triangles, 1);
}

// From the end: 1 halves the side opposite the first corner, 8 is filament 2, and C0 filament 3.
static void a_painted_triangle_is_divided_among_its_filaments(void **state)
{
    (void)state;
    const rst_scene *scene =
        load(MODEL(OBJECT("id='1'", MESH(TRIANGLE("paint_color='0C81'")))) FILAMENTS);
    assert_int_equal(scene->part_count, 2);
    assert_color(color_at(scene, 0, 0), green);
    assert_xyz(corner_attribute(&scene->parts[0], 0, RST_POSITION), 0.5, 1, 0, 0);
    assert_xyz(corner_attribute(&scene->parts[0], 1, RST_POSITION), 0, 2, 0, 0);
    assert_color(color_at(scene, 1, 0), blue);
    assert_xyz(corner_attribute(&scene->parts[1], 1, RST_POSITION), 1, 0, 0, 0);
}

static void damage_is_named(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"<html/>", "expected the element \"model\""},
        {"<model><resources>\n<object id='1'><mesh><vertices><vertex", "3dmodel.model, line 2"},
        {MODEL(PLAIN("2")), "object 1 is used, but not defined"},
        {MODEL(PLAIN("1") PLAIN("1")), "two resources have the id 1"},
        {MODEL(HOLDER("1", "<component objectid='1'/>")), "among its own components"},
        {MODEL(HOLDER("1", "<component p:path='/a.model' objectid='1'/>")), "lacks its part"},
        {MODEL(HOLDER("1", "<component objectid='1' transform='1 2'/>")), "twelve"},
        {MODEL(
             HOLDER("1", "<component objectid='1' transform='1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1'/>")),
         "twelve"},
        {MODEL(OBJECT("id='1'", MESH("<triangle v1='0' v2='1' v3='3'/>"))), "uses vertex 3"},
        {MODEL(OBJECT("id='1'", MESH("<triangle v1='0' v2='-1' v3='2'/>"))), "needs indices"},
        {MODEL(OBJECT("id='1'", "<mesh><vertices><vertex x='1e99' y='0'/></vertices></mesh>")),
         "finite"},
        {"<model/>\fMetadata/plate_1.gcode\nG1", "only sliced G-code"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(refuse(rows[i][0], rows[i][1]), RST_ERROR_FORMAT);
}

static void extensions_that_are_not_read_are_named(void **state)
{
    (void)state;
    assert_int_equal(refuse(MODEL(OBJECT("id='1'", "<mesh>" VERTICES "<b:beamlattice/></mesh>")),
                            "a beam lattice is not supported in 3MF; export a plain mesh"),
                     RST_ERROR_UNSUPPORTED);
    assert_int_equal(refuse("<model requiredextensions='q' xmlns:q='urn:new'/>", "urn:new"),
                     RST_ERROR_UNSUPPORTED);
    load(MODEL(OBJECT("id='1'", "<mesh>" VERTICES
                                "<triangles>" TRIANGLE("") "</triangles><b:beamlattice/></mesh>")));
    assert_contains(warnings, "beam lattice");
}

// Each of 40 objects holds the next twice.
static void copies_without_bound_are_refused_before_they_are_made(void **state)
{
    (void)state;
    text_buffer text = {0};
    append_text(&text, "<model><resources>" PLAIN("41"));
    for (int i = 1; i <= 40; i++)
        append_text(&text, HOLDER("%d", "<component objectid='%d'/><component objectid='%d'/>"), i,
                    i + 1, i + 1);
    append_text(&text, "</resources></model>");
    assert_int_equal(refuse(text.text, "nodes"), RST_ERROR_LIMIT);
    free(text.text);
}

static bool stop_halfway(void *user, const char *activity, float done)
{
    (void)user, (void)activity;
    return done < 0.5f;
}

static void a_long_mesh_is_shared_among_threads_and_can_be_cancelled(void **state)
{
    (void)state;
    enum { COUNT = 20000 };
    text_buffer text = {0};
    append_text(&text,
                "<model><resources>" RED_AND_GREEN "<object id='1' pid='2'><mesh><vertices>");
    for (int i = 0; i < COUNT + 2; i++)
        append_text(&text, "<vertex x=\"%d\" y=\"%d\" z=\"0\"/><!-- <vertex/> -->", i, i % 2);
    append_text(&text, "</vertices><triangles>");
    for (int i = 0; i < COUNT; i++)
        append_text(&text, "<triangle v1=\"%d\" v2=\"%d\" v3=\"%d\"%s/>", i, i + 1, i + 2,
                    i == COUNT / 2 ? " p1='1'" : "");
    append_text(&text, "</triangles></mesh></object></resources></model>");
    const rst_bytes file = package_from_text(text_bytes(text.text));
    free(text.text);

    const rst_model_options options = {
        .context = rst_context_create(&(rst_context_desc){.threads = 3}, NULL)};
    const rst_scene *scene = load_bytes(file, options);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_near(corner_attribute(scene->parts, 3 * i + 2, RST_POSITION).x, i + 2, 0);
        assert_color(color_at(scene, 0, 3 * i), i == COUNT / 2 ? green : red);
    }
    rst_context_set_progress(options.context, (rst_progress){stop_halfway});
    assert_int_equal(refuse_bytes(file, options, "cancel"), RST_ERROR_CANCELLED);
    rst_context_destroy(options.context);
}

static const char *const samples[] = {SOURCE_DIR "/tests/corpus/3mf/materials.txt",
                                      SOURCE_DIR "/tests/corpus/3mf/project.txt"};

static void any_allocation_may_fail(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const rst_bytes text = rst_file_read(samples[i], NULL), file = package_from_text(text);
        rst_bytes_free(text);
        ledger all = {0};
        load_bytes(file, (rst_model_options){.allocator = allocator_for(&all)});
        forget_scene(NULL);
        assert_true(all.calls > 30);
        for (long call = 1; call <= all.calls; call++) {
            ledger memory = {.failing_call = call};
            assert_int_equal(refuse_bytes(file,
                                          (rst_model_options){.allocator = allocator_for(&memory)},
                                          "memory"),
                             RST_ERROR_MEMORY);
            assert_int_equal(memory.live, 0);
        }
    }
}

static void a_model_part_that_is_cut_short_is_refused(void **state)
{
    (void)state;
    const rst_bytes text = rst_file_read(samples[0], NULL);
    assert_non_null(text.data);
    for (size_t size = 0; size <= text.size - sizeof "</model>\n"; size++)
        assert_int_equal(refuse_bytes(package_from_text((rst_bytes){text.data, size}), collecting(),
                                      "3dmodel.model"),
                         RST_ERROR_FORMAT);
    rst_bytes_free(text);
}

static void packages_of_other_writers_hold_the_same_shape(void **state)
{
    (void)state;
    const rst_box box = bounds_of(load_path(REPORTED "3mf/clean.3mf"));
    const char *const paths[] = {REPORTED "3mf/parts.3mf", REPORTED "3mf/preview.3mf",
                                 REPORTED "3mf/zip64.3mf", REPORTED "3mf/residue.3mf",
                                 REPORTED "3mf/blocker.3mf"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const rst_box other = bounds_of(load_path(paths[i]));
        assert_xyz(other.min, box.min.x, box.min.y, box.min.z, 1e-5);
        assert_xyz(other.max, box.max.x, box.max.y, box.max.z, 1e-5);
        assert_string_equal(warnings, "");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_become_millimeters_and_up_is_z),
        cmocka_unit_test(a_component_is_placed_before_its_holder_and_shares_its_mesh),
        cmocka_unit_test(each_part_of_a_package_has_its_own_ids),
        cmocka_unit_test(the_relationships_name_the_root),
        cmocka_unit_test(xml_may_be_spelled_in_any_way),
        cmocka_unit_test(a_far_model_keeps_its_detail),
        cmocka_unit_test(triangles_override_the_object_and_colours_vary_by_corner),
        cmocka_unit_test(composites_and_layers_mix_in_linear_light),
        cmocka_unit_test(display_properties_and_alpha_reach_the_material),
        cmocka_unit_test(a_texture_starts_at_its_bottom_and_tiles_as_told),
        cmocka_unit_test(what_lies_beneath_a_texture_shows_through_and_around_it),
        cmocka_unit_test(a_missing_texture_or_property_is_a_warning),
        cmocka_unit_test(a_slicers_damaged_settings_do_not_cost_the_model),
        cmocka_unit_test(prusaslicer_prints_only_parts_in_their_extruders_colours),
        cmocka_unit_test(bambu_studio_and_cura_leave_out_their_modifiers),
        cmocka_unit_test(a_painted_triangle_is_divided_among_its_filaments),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(extensions_that_are_not_read_are_named),
        cmocka_unit_test(copies_without_bound_are_refused_before_they_are_made),
        cmocka_unit_test(a_long_mesh_is_shared_among_threads_and_can_be_cancelled),
        cmocka_unit_test(any_allocation_may_fail),
        cmocka_unit_test(a_model_part_that_is_cut_short_is_refused),
        cmocka_unit_test(packages_of_other_writers_hold_the_same_shape),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
