// Expected values are those written in files/layers.gltf, and the specifications' defaults.
#include "ledger.h"
#include "square.h"

#include <meshoptimizer.h>

#include <stdlib.h>

#define assert_float(actual, expected) assert_near(actual, expected, 1e-6)
#define assert_floats(actual, x, y, z) assert_xyz(actual, x, y, z, 1e-6)

static rst_scene *load_layers(void)
{
    rst_scene *scene = load_path(FILES "layers.gltf");
    assert_string_equal(warnings, "");
    return scene;
}

static void every_factor_reaches_its_field(void **state)
{
    (void)state;
    const rst_material *m = load_layers()->materials;
    assert_floats(m->base_color, 0.01, 0.02, 0.03);
    assert_float(m->base_color.w, 0.04);
    assert_float(m->metallic, 0.05);
    assert_float(m->roughness, 0.06);
    assert_float(m->normal_scale, 0.07);
    assert_float(m->occlusion_strength, 0.08);
    assert_floats(m->emissive, 2 * 0.09, 2 * 0.1, 2 * 0.11);
    assert_int_equal(m->alpha_mode, RST_ALPHA_MASK);
    assert_float(m->alpha_cutoff, 0.12);
    assert_true(m->two_sided && !m->unlit);
    assert_float(m->ior, 1.13);
    assert_float(m->transmission, 0.14);
    assert_float(m->volume.thickness, 0.15);
    assert_float(m->volume.attenuation_distance, 0.16);
    assert_floats(m->volume.attenuation_color, 0.17, 0.18, 0.19);
    assert_float(m->dispersion, 0.2);
    assert_true(m->specular.enabled && !m->specular_glossiness.enabled);
    assert_float(m->specular.strength, 0.21);
    assert_floats(m->specular.color, 0.22, 0.23, 0.24);
    assert_float(m->clearcoat.strength, 0.25);
    assert_float(m->clearcoat.roughness, 0.26);
    assert_float(m->clearcoat.normal_scale, 0.27);
    assert_floats(m->sheen.color, 0.28, 0.29, 0.3);
    assert_float(m->sheen.roughness, 0.31);
    assert_float(m->iridescence.strength, 0.32);
    assert_float(m->iridescence.ior, 1.33);
    assert_float(m->iridescence.thinnest, 34);
    assert_float(m->iridescence.thickest, 35);
    assert_float(m->anisotropy.strength, 0.36);
    assert_float(m->anisotropy.rotation, 0.37);
    assert_float(m->diffuse_transmission.strength, 0.38);
    assert_floats(m->diffuse_transmission.color, 0.39, 0.4, 0.41);
}

static void absent_factors_have_their_defaults(void **state)
{
    (void)state;
    const rst_material *m = &load_layers()->materials[2];
    assert_floats(m->base_color, 1, 1, 1);
    assert_true(m->metallic == 1 && m->roughness == 1 && m->alpha_cutoff == 0.5f && !m->two_sided);
    assert_true(m->ior > 1000); // The file says 0, for infinity.
    assert_true(m->transmission == 0 && m->volume.thickness == 0 && m->dispersion == 0);
    assert_true(m->volume.attenuation_distance == 0 && m->specular.strength == 1);
    assert_floats(m->volume.attenuation_color, 1, 1, 1);
    assert_floats(m->specular.color, 1, 1, 1);
    assert_true(m->clearcoat.strength == 0 && m->clearcoat.roughness == 0);
    assert_floats(m->sheen.color, 0, 0, 0);
    assert_true(m->iridescence.strength == 0 && m->iridescence.ior == 1.3f);
    assert_true(m->iridescence.thinnest == 100 && m->iridescence.thickest == 400);
    assert_true(m->anisotropy.strength == 0 && m->diffuse_transmission.strength == 0);
    assert_floats(m->diffuse_transmission.color, 1, 1, 1);
}

// In the file, each map is offset by the number of its kind.
static void every_map_reaches_its_place_in_its_colour_space(void **state)
{
    (void)state;
    const rst_material *materials = load_layers()->materials;
    for (rst_map_kind kind = RST_MAP_BASE_COLOR; kind < RST_MAP_COUNT; kind++) {
        const rst_material_map *map = &materials[kind == RST_MAP_SPECULAR_GLOSSINESS].maps[kind];
        const bool is_colour = kind == RST_MAP_BASE_COLOR || kind == RST_MAP_EMISSIVE ||
                               kind == RST_MAP_SPECULAR_COLOR || kind == RST_MAP_SHEEN_COLOR ||
                               kind == RST_MAP_DIFFUSE_TRANSMISSION_COLOR ||
                               kind == RST_MAP_SPECULAR_GLOSSINESS;
        assert_non_null(map->texture);
        assert_near(map->offset.x, kind, 0);
        assert_int_equal(rst_texture_describe(map->texture).format,
                         is_colour ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8);
    }
}

static void specular_glossiness_replaces_its_fallback(void **state)
{
    (void)state;
    const rst_material *m = &load_layers()->materials[1];
    assert_true(m->specular_glossiness.enabled);
    assert_floats(m->specular_glossiness.specular, 0.42, 0.43, 0.44);
    assert_float(m->specular_glossiness.glossiness, 0.45);
    assert_floats(m->base_color, 1, 1, 1);
    assert_near(m->maps[RST_MAP_BASE_COLOR].offset.x, RST_MAP_COUNT, 0);
    assert_null(m->maps[RST_MAP_METALLIC_ROUGHNESS].texture);
}

static void lights_and_lenses_have_every_field(void **state)
{
    (void)state;
    const rst_scene *scene = load_layers();
    const rst_light *light = &scene->lights[1].light;
    assert_int_equal(light->type, RST_LIGHT_SPOT);
    assert_floats(light->color, 0.46, 0.47, 0.48);
    assert_float(light->intensity, 49);
    assert_float(light->range, 50);
    assert_float(light->inner_cone, 0.51);
    assert_float(light->outer_cone, 0.52);
    const rst_lens *eye = &scene->cameras[0].lens, *plan = &scene->cameras[1].lens;
    assert_float(eye->field_of_view, 0.53);
    assert_float(eye->aspect_ratio, 0.54);
    assert_float(eye->near_plane, 0.55);
    assert_float(eye->far_plane, 56);
    assert_float(plan->height, 4);
    assert_float(plan->aspect_ratio, 1.5);
    assert_float(plan->near_plane, 0.57);
    assert_float(plan->far_plane, 58);
}

static int32_t material_in(rst_scene *scene, const char *variant)
{
    rst_scene_select_variant(scene, rst_scene_find_variant(scene, variant));
    assert_true(rst_scene_update(scene, NULL, NULL));
    return scene->parts[0].material;
}

static void a_variant_changes_only_the_parts_that_it_names(void **state)
{
    (void)state;
    rst_scene *scene = load_layers();
    assert_int_equal(scene->variant_count, 3);
    assert_int_equal(scene->parts[0].material, 0);
    assert_int_equal(material_in(scene, "glossy"), 1);
    assert_int_equal(material_in(scene, "bare"), 2);
    assert_int_equal(material_in(scene, "as it is"), 0);
    assert_int_equal(material_in(scene, "bare"), 2);
    assert_int_equal(material_in(scene, NULL), 0);
    rst_error error;
    rst_scene_select_variant(scene, 3);
    assert_false(rst_scene_update(scene, NULL, &error));
    assert_contains(error.message, "variant 3 does not exist");
    refuse("",
           MESH("'attributes':{'POSITION':0},'extensions':{'KHR_materials_variants':"
                "{'mappings':[{'material':0,'variants':[1]}]}}") NODE
           ",'materials':[{}],'extensions':{'KHR_materials_variants':{'variants':[{}]}}",
           "meshes[0]: \"variants\" has index 1, out of range");
}

// Each clip's keys are at 0 and 2 seconds: from 1 to 3, from (0, 0) to (2, 4), from (0, 0, 0) to
// (1, 0.5, 0.25), or from true to false.
static void pointers_drive_materials_lights_lenses_and_nodes(void **state)
{
    (void)state;
    rst_scene *scene = load_layers();
    const rst_material rest = scene->materials[0], *m = scene->materials;
    rst_scene_animate(scene, rst_scene_find_clip(scene, "all"), 1);
    assert_true(rst_scene_update(scene, NULL, NULL));
    assert_float(m->volume.thickness, 2);
    assert_float(m->maps[RST_MAP_NORMAL].offset.x, 1);
    assert_float(m->maps[RST_MAP_NORMAL].offset.y, 2);
    assert_floats(m->emissive, 1, 0.5, 0.25);
    assert_floats(scene->lights[0].light.color, 0.5, 0.25, 0.125);
    assert_floats(scene->lights[1].light.color, 0.5, 0.25, 0.125);
    assert_float(scene->cameras[0].lens.field_of_view, 2);
    assert_float(scene->cameras[1].lens.height, 4);
    assert_floats(scene->nodes[1].translation, 0.5, 0.25, 0.125);
    assert_float(scene->nodes[0].weights[0], 0.25);
    assert_float(scene->nodes[0].weights[1], 2);
    assert_false(scene->nodes[2].hidden);

    rst_scene_animate(scene, rst_scene_find_clip(scene, "all"), 2);
    assert_true(scene->nodes[2].hidden);
    assert_float(scene->cameras[1].lens.height, 6);
    assert_floats(m->emissive, 3, 1.5, 0.75);
    rst_scene_animate(scene, rst_scene_find_clip(scene, "strength"), 2);
    assert_floats(m->emissive, 3 * 0.09, 3 * 0.1, 3 * 0.11);
    assert_false(scene->nodes[2].hidden);
    rst_scene_animate(scene, rst_scene_find_clip(scene, "factor"), 2);
    assert_floats(m->emissive, 2, 1, 0.5);
    rst_scene_animate(scene, RST_NONE, 0);
    assert_memory_equal(m, &rest, sizeof rest);
}

#define POINTER(pointer)                                                                \
    SQUARE NODE ",'materials':[{}],'animations':[{'samplers':[{'input':3,'output':3}]," \
                "'channels':[{'sampler':0,'target':{'path':'pointer','extensions':{"    \
                "'KHR_animation_pointer':{'pointer':'" pointer "'}}}}]}]"

static void a_pointer_to_nothing_is_left_out(void **state)
{
    (void)state;
    const char *const lost[] = {POINTER("/materials/1/alphaCutoff"),  POINTER("/materials/0/name"),
                                POINTER("/materials/-1/alphaCutoff"), POINTER("/nodes/0"),
                                POINTER("/meshes/0/scale"),           POINTER("")};
    for (size_t i = 0; i < COUNT_OF(lost); i++) {
        assert_int_equal(load("", lost[i])->clips[0].channel_count, 0);
        assert_contains(warnings, "is left out");
    }
    assert_int_equal(load("", POINTER("/nodes/0/weights/7"))->clips[0].channel_count, 0);
    load("", POINTER("/nodes/0/extras/health"));
    assert_string_equal(warnings, "");
    refuse("", POINTER("/materials/0/emissiveFactor"), "has 1 components, where 3 are needed");
}

static void the_asset_and_its_packet_become_tags(void **state)
{
    (void)state;
    const rst_scene_tag tags[] = {{"generator", "a text editor"},
                                  {"copyright", "none"},
                                  {"dc:creator", "Ann, Bo"},
                                  {"dc:title", "Layers"}};
    const rst_scene *scene = load_layers();
    assert_int_equal(scene->tag_count, COUNT_OF(tags));
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        assert_string_equal(scene->tags[i].name, tags[i].name);
        assert_string_equal(scene->tags[i].value, tags[i].value);
    }
}

static void an_invisible_node_hides_its_descendants(void **state)
{
    (void)state;
    const rst_scene *scene =
        load("", SQUARE "'nodes':[{'mesh':0},{'children':[2],'extensions':{'KHR_node_visibility':"
                        "{'visible':false}}},{'mesh':0,'extensions':{'KHR_node_visibility':{}}}]");
    assert_int_equal(rst_scene_count(scene).triangles, 2);
}

static void only_the_first_vrm_faces_backward(void **state)
{
    (void)state;
    assert_xyz(load("", SQUARE NODE ",'extensionsUsed':['VRM'],'extensions':{'VRM':{}}")->front, 0,
               0, -1, 0);
    assert_string_equal(warnings, "");
    assert_xyz(
        load("", SQUARE NODE ",'extensionsUsed':['VRMC_vrm'],'extensions':{'VRMC_vrm':{}}")->front,
        0, 0, 0, 0);
    assert_string_equal(warnings, "");
}

#define TEXTURED(extension, image)                                                   \
    MESH("'attributes':{'POSITION':0},'material':0")                                 \
    NODE ",'materials':[{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}]," \
         "'images':[{'uri':'plain.png'},{'uri':'" image "'}],"                       \
         "'textures':[{'source':0,'extensions':{'" extension "':{'source':1}}}]"

static uint8_t red_of(const char *members)
{
    const rst_scene *scene = load("", members);
    assert_string_equal(warnings, "");
    return texel(scene->materials->maps[RST_MAP_BASE_COLOR].texture, 0, 0).r;
}

static void an_extension_s_image_is_preferred_if_it_can_be_read(void **state)
{
    (void)state;
    // One pixel of 32 bits, with masks for red, green, blue and alpha.
    const uint32_t dds[33] = {
        0x20534444, 124, 0x100F, 1,      1,        4,          [19] = 32, 0x41,
        0,          32,  0xFF,   0xFF00, 0xFF0000, 0xFF000000, 0x1000,    [32] = 0xFF000014};
    write_bytes("packed.dds", (rst_bytes)RST_BYTES(dds));
    write_png("plain.png", (rst_color[]){{10, 0, 0, 255}}, 1, 1);
    write_text("damaged.ktx2", "not an image");
    assert_int_equal(red_of(TEXTURED("MSFT_texture_dds", "packed.dds")), 20);
    assert_int_equal(red_of(TEXTURED("MSFT_texture_dds", "absent.dds")), 10);
    assert_int_equal(red_of(TEXTURED("KHR_texture_basisu", "damaged.ktx2")), 10);
}

// Of a million elements, 0 is (1, 0, 0) and 3 is (1, 1, 0); or, out of order, 1 and 0 are.
#define SPARSE(offset)                                                          \
    "{'componentType':5126,'type':'VEC3','count':1000000,'sparse':{'count':2,"  \
    "'indices':{'bufferView':2,'byteOffset':" #offset ",'componentType':5121}," \
    "'values':{'bufferView':0,'byteOffset':12}}}"
#define MORPHED(members)                                                            \
    MESH("'attributes':{'POSITION':0},'mode':0,'targets':[{'POSITION':4}]" members) \
    "'nodes':[{'mesh':0,'weights':[2]}]"

static rst_vec4 posed_corner(const rst_scene *scene, uint32_t corner)
{
    rst_scene_item item = {0};
    assert_true(rst_scene_next_item(scene, &item));
    return corner_attribute(&(rst_part){.mesh = (rst_mesh *)item.geometry.mesh}, corner,
                            RST_POSITION);
}

static void sparse_targets_move_their_own_vertices_in_little_memory(void **state)
{
    (void)state;
    static ledger memory;
    rst_model_options options = collecting();
    options.allocator = allocator_for(&memory);
    const rst_scene *scene = load_bytes(document(SPARSE(4), MORPHED("")), options);
    assert_in_range(memory.bytes, 1, 100000);
    assert_xyz(posed_corner(scene, 0), 2, 0, 0, 0);
    assert_xyz(posed_corner(scene, 1), 1, 0, 0, 0);
    assert_xyz(posed_corner(scene, 3), 2, 3, 0, 0);

    // The corners 0 and 3, and then 3, 2 and 1.
    scene = load(SPARSE(4), MORPHED(",'indices':3"));
    assert_xyz(posed_corner(scene, 0), 2, 0, 0, 0);
    assert_xyz(posed_corner(scene, 1), 2, 3, 0, 0);
    scene = load(SPARSE(4) ",{'bufferView':2,'componentType':5121,'type':'SCALAR','count':3}",
                 MORPHED(",'indices':5"));
    assert_xyz(posed_corner(scene, 0), 2, 3, 0, 0);
    assert_xyz(posed_corner(scene, 2), 1, 0, 0, 0);

    scene = load(SPARSE(2), MORPHED(""));
    assert_xyz(posed_corner(scene, 0), 2, 2, 0, 0);
    assert_xyz(posed_corner(scene, 1), 3, 0, 0, 0);
}

static void targets_of_zeros_take_no_memory(void **state)
{
    (void)state;
    ledger memory = {0};
    rst_scene *scene =
        rst_model_load(SOURCE_DIR "/tests/reported/heavy/morphs.gltf",
                       &(rst_model_options){.allocator = allocator_for(&memory)}, NULL);
    assert_non_null(scene);
    // A million vertices have 12 MB of positions, and each of the hundreds of targets would too.
    assert_in_range(memory.bytes, 12000000, 100000000);
    rst_scene_destroy(scene);
}

static void the_later_meshopt_codec_is_read_or_named(void **state)
{
    (void)state;
    rst_error error;
    rst_scene *scene =
        rst_model_load(SOURCE_DIR "/tests/reported/gltf/gltfpack-cz.glb", NULL, &error);
    if (MESHOPTIMIZER_VERSION < 230) {
        assert_null(scene);
        assert_int_equal(error.code, RST_ERROR_UNSUPPORTED);
        assert_contains(error.message, "export with EXT_meshopt_compression");
        return;
    }
    assert_non_null(scene);
    assert_int_equal(rst_scene_count(scene).triangles, 2);
    assert_xyz(bounds_of(scene).min, -1, -1, 0, 1e-3);
    assert_xyz(bounds_of(scene).max, 1, 1, 0, 1e-3);
    rst_scene_destroy(scene);
}

static void meshopt_s_colour_filter_restores_colours(void **state)
{
    (void)state;
    // Six bits: luma, orange, green, and five of alpha under the bit that marks the precision.
    const int8_t filtered[4][4] = {
        {32, 20, -5, 32 | 31}, {63, 0, 0, 32}, {21, -21, 0, 32 | 10}, {0, 0, 0, 63}};
    const double expected[4][4] = {
        {57, 27, 17, 63}, {63, 63, 63, 0}, {0, 21, 42, 20}, {0, 0, 0, 63}};
    uint8_t packed[256] = {0};
    meshopt_encodeVertexVersion(0);
    const size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 4);
    const float corners[12] = {0};
    text_buffer file = {0}, json = {0};
    append_bytes(&file, corners, sizeof corners);
    append_bytes(&file, packed, sizeof packed);
    write_bytes("packed.bin", (rst_bytes){file.text, file.size});
    append_text(
        &json,
        "{\"asset\":{\"version\":\"2.0\"},\"extensionsRequired\":[\"KHR_meshopt_compression\"],"
        "\"buffers\":[{\"uri\":\"packed.bin\",\"byteLength\":304},{\"byteLength\":16}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48},{\"buffer\":1,\"byteLength\":16,"
        "\"extensions\":{\"KHR_meshopt_compression\":{\"buffer\":0,\"byteOffset\":48,"
        "\"byteLength\":%zu,\"byteStride\":4,\"count\":4,\"filter\":\"COLOR\"}}}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"VEC3\",\"count\":4},"
        "{\"bufferView\":1,\"componentType\":5121,\"normalized\":true,\"type\":\"VEC4\",\"count\":"
        "4}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0,\"COLOR_0\":1},\"mode\":0}]}]"
        ","
        "\"nodes\":[{\"mesh\":0}]}",
        size);
    const rst_part *part = load_text(json.text)->parts;
    for (uint32_t i = 0; i < 4; i++) {
        const rst_vec4 color = corner_attribute(part, i, RST_COLOR);
        assert_xyz(color, expected[i][0] / 63, expected[i][1] / 63, expected[i][2] / 63, 0.5 / 255);
        assert_near(color.w, expected[i][3] / 63, 0.5 / 255);
    }
    free(file.text);
    free(json.text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_factor_reaches_its_field),
        cmocka_unit_test(absent_factors_have_their_defaults),
        cmocka_unit_test(every_map_reaches_its_place_in_its_colour_space),
        cmocka_unit_test(specular_glossiness_replaces_its_fallback),
        cmocka_unit_test(lights_and_lenses_have_every_field),
        cmocka_unit_test(a_variant_changes_only_the_parts_that_it_names),
        cmocka_unit_test(pointers_drive_materials_lights_lenses_and_nodes),
        cmocka_unit_test(a_pointer_to_nothing_is_left_out),
        cmocka_unit_test(the_asset_and_its_packet_become_tags),
        cmocka_unit_test(an_invisible_node_hides_its_descendants),
        cmocka_unit_test(only_the_first_vrm_faces_backward),
        cmocka_unit_test(an_extension_s_image_is_preferred_if_it_can_be_read),
        cmocka_unit_test(sparse_targets_move_their_own_vertices_in_little_memory),
        cmocka_unit_test(targets_of_zeros_take_no_memory),
        cmocka_unit_test(the_later_meshopt_codec_is_read_or_named),
        cmocka_unit_test(meshopt_s_colour_filter_restores_colours),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
