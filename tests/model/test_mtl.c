#include "loading.h"

#include <stdlib.h>

#define POINTS "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
#define TRIANGLE POINTS "f 1 2 3\n"
#define MAPPED_TRIANGLE POINTS "vt 0 0\nvt 1 0\nf 1/1 2/2 3/2\n"

static const rst_material *load_material(const char *statements)
{
    text_buffer library = {0};
    append_text(&library, "newmtl other\nKd 0 0 1\nnewmtl paint\n%s\nnewmtl last\nd 0\n",
                statements);
    write_text("one.mtl", library.text);
    free(library.text);
    return load_text("mtllib one.mtl\nusemtl paint\n" MAPPED_TRIANGLE)->materials;
}

static void phong_factors_become_metallic_roughness(void **state)
{
    (void)state;
    const rst_material *material = load_material("Kd 1 0.5 0\nTr 0.25\nKs 1 1 1\nNs 250\nKe 0.5");
    assert_xyz(material->base_color, 1, 0.214041, 0, 1e-5); // sRGB 0.5
    assert_near(material->base_color.w, 0.75, 0);
    assert_int_equal(material->alpha_mode, RST_ALPHA_BLEND);
    assert_near(material->roughness, 0.5, 0);
    assert_near(material->emissive.z, 0.214041, 1e-5);
    material = load_material("d 1\nTr 1\nPm 1\nPr 0.125\nNs 0");
    assert_int_equal(material->alpha_mode, RST_ALPHA_OPAQUE);
    assert_near(material->metallic, 1, 0);
    assert_near(material->roughness, 0.125, 0);
    assert_string_equal(warnings, "");
    load_material("Kd red");
    assert_contains(warnings, "one.mtl: cannot read \"Kd red\"");
}

static void maps_are_found_placed_and_combined(void **state)
{
    (void)state;
    write_png("maps/old paint.png", (rst_color[]){{255, 0, 0, 255}, {255, 0, 0, 255}}, 2, 1);
    write_png("holes.png", (rst_color[]){{0, 0, 0, 255}, {255, 255, 255, 255}}, 2, 1);
    write_png("normals.png", (rst_color[]){{128, 128, 255, 255}}, 1, 1);
    const rst_material *material = load_material(
        "Kd 0 0 0\nmap_kd -s 2 4 -o 0.5 0.25 -clamp on Maps\\old paint.PNG\nmap_d holes.png\n"
        "bump holes.png");
    const rst_material_map *map = &material->maps[RST_MAP_BASE_COLOR];
    assert_xyz(material->base_color, 1, 1, 1, 1e-6);
    assert_int_equal(texel(map->texture, 1, 0).r, 255);
    assert_int_equal(texel(map->texture, 1, 0).g, 0);
    assert_int_equal(texel(map->texture, 0, 0).a, 0);
    assert_int_equal(material->alpha_mode, RST_ALPHA_MASK);
    assert_int_equal(map->sampler.address_v, RST_ADDRESS_CLAMP);
    // OBJ's v = 0 is the row 1, and must land at v = 0.25, the row 0.75.
    assert_near(1 * map->scale.y + map->offset.y, 0.75, 0);
    assert_null(material->maps[RST_MAP_NORMAL].texture);

    material = load_material("bump normals.png -bm 0.25 -clamp on # as Maya writes");
    assert_non_null(material->maps[RST_MAP_NORMAL].texture);
    assert_near(material->normal_scale, 0.25, 0);
    load_material("map_Kd left -s 2 right.png");
    assert_contains(warnings, "\"left -s 2 right.png\"");
    material = load_material("map_Bump -bm 0.5 normals.png");
    assert_non_null(material->maps[RST_MAP_NORMAL].texture);
    assert_near(material->normal_scale, 0.5, 0);

    material = load_material("Ke 1 1 1\nmap_Ke gone.png\nmap_Kd one.mtl");
    assert_contains(warnings, "cannot open texture \"gone.png\"");
    assert_contains(warnings, "cannot read texture \"one.mtl\"");
    assert_near(material->emissive.x, 0, 0);
}

static void a_statement_may_name_several_libraries(void **state)
{
    (void)state;
    write_text("first one.mtl", "newmtl a\nKd 1 0 0\n");
    write_text("second.mtl", "newmtl b\nKd 0 1 0\n");
    const rst_scene *scene = load_text("mtllib first one.mtl SECOND.MTL\n" POINTS
                                       "usemtl b\nf 1 2 3\nusemtl a\nf 1 2 3\nusemtl c\nf 1 2 3\n");
    assert_int_equal(scene->material_count, 2);
    assert_string_equal(warnings, "no library defines material \"c\"; drawn without it\n");
}

static void the_later_library_defines_a_name_that_two_share(void **state)
{
    (void)state;
    write_text("red.mtl", "newmtl a\nKd 1 0 0\n");
    write_text("green.mtl", "newmtl a\nKd 0 1 0\n");
#define USE "usemtl a\n" TRIANGLE
    assert_near(load_text("mtllib red.mtl\nmtllib green.mtl\n" USE)->materials->base_color.x, 0, 0);
    assert_near(load_text("mtllib red.mtl green.mtl\n" USE)->materials->base_color.x, 0, 0);
    assert_near(load_text("mtllib red.mtl\nmtllib green.mtl\nmtllib red.mtl\n" USE)
                    ->materials->base_color.x,
                1, 1e-6);
}

static rst_alpha_mode mode_for_alphas(const uint8_t alphas[4])
{
    rst_color texels[4];
    for (size_t i = 0; i < 4; i++)
        texels[i] = (rst_color){0, 200, 0, alphas[i]};
    write_png("leaf.png", texels, 4, 1);
    return load_material("map_Kd leaf.png")->alpha_mode;
}

static void a_colour_map_s_alpha_counts_if_it_outlines_shapes(void **state)
{
    (void)state;
    assert_int_equal(mode_for_alphas((uint8_t[]){0, 0, 255, 255}), RST_ALPHA_MASK);
    assert_int_equal(mode_for_alphas((uint8_t[]){0, 128, 255, 255}), RST_ALPHA_BLEND);
    assert_int_equal(mode_for_alphas((uint8_t[]){0, 0, 0, 0}), RST_ALPHA_OPAQUE);
    assert_int_equal(mode_for_alphas((uint8_t[]){30, 90, 128, 255}), RST_ALPHA_OPAQUE);
}

static void roughness_and_metal_maps_are_merged_and_replace_their_numbers(void **state)
{
    (void)state;
    write_png("rough.png", (rst_color[]){{10, 20, 30, 255}, {40, 50, 60, 255}}, 2, 1);
    write_png("metal.png", (rst_color[]){{70, 70, 70, 255}, {80, 80, 80, 255}}, 1, 2);
    const rst_material *material =
        load_material("Pr 0.25\nPm 0\nmap_Pr rough.png\nmap_Pm metal.png");
    const rst_texture *texture = material->maps[RST_MAP_METALLIC_ROUGHNESS].texture;
    assert_true(material->roughness == 1 && material->metallic == 1);
    assert_true(texel(texture, 1, 0).g == 50 && texel(texture, 1, 0).b == 70);
    assert_true(texel(texture, 0, 1).g == 20 && texel(texture, 0, 1).b == 80);

    material = load_material("Pm 0.5\nmap_Pr -imfchan r rough.png\nmap_Pm gone.png");
    texture = material->maps[RST_MAP_METALLIC_ROUGHNESS].texture;
    assert_true(texel(texture, 1, 0).g == 40 && texel(texture, 1, 0).b == 255);
    assert_near(material->metallic, 0.5, 0);

    texture = load_material("map_Pr rough.png\nmap_Pm rough.png")
                  ->maps[RST_MAP_METALLIC_ROUGHNESS]
                  .texture;
    assert_true(texel(texture, 0, 0).g == 20 && texel(texture, 0, 0).b == 30);
    assert_near(load_material("Pr 0.25\nmap_Pr gone.png")->roughness, 0.25, 0);
}

static void blender_s_statements_mean_what_blender_meant(void **state)
{
    (void)state;
    write_png("grey.png", (rst_color[]){{90, 90, 90, 255}}, 1, 1);
    write_text("blender.mtl", "# Blender 4.2.0 MTL File: 'None'\n"
                              "newmtl a\nKa 1 1 1\nKd 0.8 0.2 0.05\nKe 3 0 0\nillum 2\n"
                              "newmtl b\nKa 0.75 0.75 0.75\nKd 0.8 0.8 0.8\nillum 3\n"
                              "map_Kd grey.png\nmap_Ns grey.png\n");
    const rst_material *materials =
        load_text("mtllib blender.mtl\nusemtl a\n" TRIANGLE "usemtl b\nf 1 2 3\n")->materials;
    assert_xyz(materials[0].base_color, 0.8, 0.2, 0.05, 1e-6);
    assert_xyz(materials[0].emissive, 3, 0, 0, 0);
    assert_near(materials[0].metallic, 0, 0);
    assert_xyz(materials[1].base_color, 1, 1, 1, 0);
    assert_near(materials[1].metallic, 0.75, 0);
    assert_int_equal(texel(materials[1].maps[RST_MAP_METALLIC_ROUGHNESS].texture, 0, 0).g, 90);
    // Elsewhere that map holds an exponent.
    assert_null(load_material("map_Ns grey.png")->maps[RST_MAP_METALLIC_ROUGHNESS].texture);
}

static void a_scan_s_texture_replaces_its_vertex_colours(void **state)
{
    (void)state;
    write_png("photo.png", (rst_color[]){{90, 90, 90, 255}}, 1, 1);
    write_text(
        "scan.mtl",
        "newmtl a\nmap_Kd photo.png\nnewmtl b\nmap_Kd gone.png\nnewmtl c\nmap_d photo.png\n");
    const rst_part *parts =
        load_text("mtllib scan.mtl\nv 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nvt 0 0\n"
                  "usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1/1 2/1 3/1\nusemtl c\nf 1/1 2/1 3/1\n")
            ->parts;
    assert_false(has_attribute(&parts[0], RST_COLOR));
    assert_true(has_attribute(&parts[1], RST_COLOR) && has_attribute(&parts[2], RST_COLOR));
}

static bool are_two_sided(const char *faces)
{
    write_text("sides.mtl", "newmtl front\nnewmtl back\n");
    text_buffer file = {0};
    append_text(&file, "mtllib sides.mtl\n" POINTS "v 1 1 0\nv 0 0 1\nv 1 0 -0\n%s", faces);
    const rst_material *materials = load_text(file.text)->materials;
    free(file.text);
    assert_int_equal(materials[0].two_sided, materials[1].two_sided);
    return materials[0].two_sided;
}

static void faces_that_all_have_reversed_twins_are_one_sided(void **state)
{
    (void)state;
    assert_false(are_two_sided("usemtl front\nf 1 2 4 3\nusemtl back\nf 3 4 2 1\n"));
    assert_false(are_two_sided("usemtl front\nf 1 2 3\nusemtl back\nf 6 1 3\n"));
    assert_true(are_two_sided("usemtl front\nf 1 2 3\nusemtl back\nf 2 3 1\n"));
    assert_true(are_two_sided("usemtl front\nf 1 2 3\nf 1 2 5\nusemtl back\nf 3 2 1\n"));
    // A closed surface runs along each edge both ways too.
    assert_true(are_two_sided("usemtl front\nf 1 3 2\nf 1 2 5\nusemtl back\nf 2 3 5\nf 3 1 5\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(phong_factors_become_metallic_roughness),
        cmocka_unit_test(maps_are_found_placed_and_combined),
        cmocka_unit_test(a_statement_may_name_several_libraries),
        cmocka_unit_test(the_later_library_defines_a_name_that_two_share),
        cmocka_unit_test(a_colour_map_s_alpha_counts_if_it_outlines_shapes),
        cmocka_unit_test(roughness_and_metal_maps_are_merged_and_replace_their_numbers),
        cmocka_unit_test(blender_s_statements_mean_what_blender_meant),
        cmocka_unit_test(a_scan_s_texture_replaces_its_vertex_colours),
        cmocka_unit_test(faces_that_all_have_reversed_twins_are_one_sided),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
