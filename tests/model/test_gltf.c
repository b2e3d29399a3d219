#include "square.h"

#include <math.h>
#include <stdlib.h>

static void every_mode_lists_its_corners_as_the_specification_does(void **state)
{
    (void)state;
    // The indices run 3, 2, 1, 0.
    const char *const corners[] = {"3210", "3210", "32211003", "322110", "321", "321201", "213103"};
    for (size_t mode = 0; mode < COUNT_OF(corners); mode++) {
        text_buffer members = {0};
        append_text(&members, MESH("'attributes':{'POSITION':0},'indices':2,'mode':%zu") NODE,
                    mode);
        const rst_part *part = load("", members.text)->parts;
        assert_int_equal(part->primitive, mode == 0  ? RST_POINTS
                                          : mode < 4 ? RST_LINES
                                                     : RST_TRIANGLES);
        assert_int_equal(corner_count(part), strlen(corners[mode]));
        for (uint32_t i = 0; corners[mode][i]; i++) {
            const char corner = corners[mode][i];
            assert_xyz(corner_attribute(part, i, RST_POSITION), corner == '1' || corner == '2',
                       corner >= '2', 0, 0);
        }
        free(members.text);
    }
}

static void accessors_may_be_quantized_sparse_or_shared(void **state)
{
    (void)state;
    const rst_part *part = load("", MESH("'attributes':{'POSITION':1},'mode':0") NODE)->parts;
    assert_xyz(corner_attribute(part, 2, RST_POSITION), 1, 1, 0, 0);
    assert_xyz(corner_attribute(part, 3, RST_POSITION), 0, -1, 0, 0);

    part = load("{'componentType':5126,'type':'VEC3','count':6,'sparse':{'count':2,"
                "'indices':{'bufferView':2,'byteOffset':4,'componentType':5121},"
                "'values':{'bufferView':0,'byteOffset':12}}}",
                FOURTH NODE)
               ->parts;
    assert_xyz(corner_attribute(part, 0, RST_POSITION), 1, 0, 0, 0);
    assert_xyz(corner_attribute(part, 1, RST_POSITION), 0, 0, 0, 0);
    assert_xyz(corner_attribute(part, 3, RST_POSITION), 1, 1, 0, 0);

    part = load("", MESH("'attributes':{'POSITION':0},'indices':3,'mode':1") NODE)->parts;
    assert_int_equal(rst_mesh_vertex_count(part->mesh), 2);
    assert_xyz(corner_attribute(part, 1, RST_POSITION), 0, 1, 0, 0);
}

static void only_the_default_scene_is_shown(void **state)
{
    (void)state;
#define TWO_SCENES SQUARE "'nodes':[{'mesh':0},{'children':[2],'translation':[5,0,0]},{'mesh':0}],"
    assert_near(bounds_of(load("", TWO_SCENES "'scenes':[{'nodes':[0]},{'nodes':[1]}]")).max.x, 1,
                0);
    const rst_scene *scene =
        load("", TWO_SCENES "'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}]");
    assert_near(bounds_of(scene).min.x, 5, 0);
    assert_int_equal(scene->node_count, 3);
    assert_int_equal(rst_scene_count(load("", TWO_SCENES "'scenes':[{'nodes':[2]}]")).triangles, 2);
}

static void instances_lights_and_cameras_are_read(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        "", SQUARE
        "'cameras':[{'type':'orthographic','orthographic':{'xmag':1,'ymag':2,'znear':0,'zfar':9}},"
        "{'type':'perspective','name':'eye','perspective':{'yfov':0.5,'znear':1}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','intensity':7,'spot':{'"
        "outerConeAngle':0.5}}]}},"
        "'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{"
        "'TRANSLATION':1}}}},"
        "{'camera':1,'extensions':{'KHR_lights_punctual':{'light':0}}},{'camera':0,'name':'plan'}"
        "]");
    assert_int_equal(rst_scene_count(scene).triangles, 8);
    assert_xyz(bounds_of(scene).min, 0, -2, 0, 0);
    assert_xyz(bounds_of(scene).max, 4, 4, 0, 0);
    assert_string_equal(scene->cameras[0].name, "plan");
    assert_near(scene->cameras[0].lens.height, 4, 0);
    assert_int_equal(scene->cameras[1].node, 1);
    assert_near(scene->cameras[1].lens.field_of_view, 0.5, 0);
    assert_int_equal(scene->lights[0].light.type, RST_LIGHT_SPOT);
    assert_near(scene->lights[0].light.intensity, 7, 0);
    assert_near(scene->lights[0].light.outer_cone, 0.5, 0);
}

static void materials_follow_the_defaults_and_the_extensions(void **state)
{
    (void)state;
    write_png("a b.png", (rst_color[]){{10, 20, 30, 255}}, 1, 1);
    const rst_scene *scene = load(
        "{'bufferView':0,'byteOffset':4,'componentType':5126,'type':'VEC2','count':4}",
        MESH("'attributes':{'POSITION':0,'TEXCOORD_3':4},'material':0") NODE
        ",'images':[{'uri':'a%20b.png'}],'textures':[{'source':0,'sampler':0}],"
        "'samplers':[{'minFilter':9728,'wrapS':33071,'wrapT':33648}],"
        "'materials':[{'emissiveFactor':[1,0.5,0],'occlusionTexture':{'index':0,'strength':0.5},"
        "'emissiveTexture':{'index':0,'extensions':{'KHR_texture_transform':{'texCoord':3,'scale':["
        "2,3]}}},"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}}},"
        "{'alphaMode':'MASK','extensions':{'KHR_materials_unlit':{}}},"
        "{'extensions':{'KHR_materials_pbrSpecularGlossiness':{'diffuseFactor':[0,1,0,1],'"
        "glossinessFactor':0.25}}}]");
    const rst_material *material = scene->materials;
    assert_near(material->metallic + material->roughness, 2, 0);
    assert_xyz(material->emissive, 4, 2, 0, 0);
    const rst_material_map *glow = &material->maps[RST_MAP_EMISSIVE],
                           *shade = &material->maps[RST_MAP_OCCLUSION];
    assert_int_equal(rst_texture_describe(glow->texture).format, RST_TEXTURE_SRGB8);
    assert_int_equal(rst_texture_describe(shade->texture).format, RST_TEXTURE_RGBA8);
    assert_near(glow->scale.y, 3, 0);
    assert_int_equal(glow->sampler.mip_filter, RST_MIP_NONE);
    assert_int_equal(glow->sampler.address_u, RST_ADDRESS_CLAMP);
    assert_int_equal(glow->sampler.address_v, RST_ADDRESS_MIRROR);
    assert_int_equal(shade->uv_set, 0);
    assert_int_equal(glow->uv_set, 1);
    assert_near(corner_attribute(scene->parts, 1, RST_TEXCOORD1).x, 1, 0);
    assert_true(material[1].unlit && material[1].alpha_mode == RST_ALPHA_MASK);
    assert_xyz(material[2].base_color, 0, 1, 0, 0);
    assert_near(material[2].roughness, 0.75, 0);
    assert_near(material[2].metallic, 0, 0);
    assert_string_equal(warnings, "");
}

static void nodes_far_out_keep_their_detail(void **state)
{
    (void)state;
    const rst_scene *scene = load(
        "", SQUARE
        "'nodes':[{'children':[1,2,3],'scale':[2,2,2]},{'mesh':0,'translation':[5000000.1,0,0]},"
        "{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,5000000.2,0,0,1]},{'translation':[5000003.3,0,"
        "0]}]");
    assert_near(bounds_of(scene).min.x + scene->origin[0], 10000000.2, 1e-5);
    assert_near(bounds_of(scene).max.x + scene->origin[0], 10000002.4, 1e-5);
    assert_near(scene->nodes[3].world.m[3][0] + scene->origin[0], 10000006.6, 1e-5);
}

// See files/README.md. The tolerance is that of the coarsest quantization.
static void check_pennant(const char *path)
{
    rst_scene *scene = load_path(path);
    assert_string_equal(warnings, "");
    assert_int_equal(rst_scene_count(scene).triangles, 12);
    const rst_texture *texture = scene->materials[0].maps[RST_MAP_BASE_COLOR].texture;
    assert_memory_equal((rst_color[]){texel(texture, 0, 1)}, (&(rst_color){0, 0, 255, 255}), 4);
    for (uint32_t corner = 0; corner < 36; corner++) {
        const rst_vec4 uv = corner_attribute(scene->parts, corner, RST_TEXCOORD);
        const double i = round(4.0 * uv.x), x = 0.4 * i - 0.6, y = uv.y - 0.5;
        const double length = sqrt(x * x + y * y + 1);
        assert_xyz(corner_attribute(scene->parts, corner, RST_NORMAL), x / length, y / length,
                   (i > 0 ? 1 : -1) / length, 0.02);
    }
    assert_xyz(bounds_of(scene).max, 3, 2, 0.25, 0.002);
    // The last column, from (3, 0) to (3, 2), turns to lie from (2, 1) to (0, 1).
    rst_scene_animate(scene, rst_scene_find_clip(scene, "wave"), 1);
    assert_true(rst_scene_update(scene, NULL, NULL));
    assert_xyz(bounds_of(scene).min, 0, 0, 0, 0.002);
    assert_xyz(bounds_of(scene).max, 2, 2.5, 1, 0.002);
}

static void skins_morphs_and_clips_pose_the_pennant(void **state)
{
    (void)state;
    check_pennant(FILES "pennant.gltf");
}

static void meshopt_gives_the_same_pennant(void **state)
{
    (void)state;
    check_pennant(FILES "pennant-meshopt.glb");
}

static void check_optional(const char *extension, const char *path)
{
    if (rst_model_supports_extension(extension)) {
        check_pennant(path);
        return;
    }
    rst_error error;
    assert_null(rst_model_load(path, NULL, &error));
    assert_contains(error.message, extension);
    skip();
}

static void draco_gives_the_same_pennant(void **state)
{
    (void)state;
    check_optional("KHR_draco_mesh_compression", FILES "pennant-draco.glb");
}

static void webp_gives_the_same_pennant(void **state)
{
    (void)state;
    check_optional("EXT_texture_webp", FILES "pennant-webp.glb");
}

static void damage_is_refused_by_its_field(void **state)
{
    (void)state;
    refuse("", SQUARE "'nodes':[{'mesh':1}]", "nodes[0]: \"mesh\" has index 1, out of range");
    refuse("", SQUARE "'nodes':[{'mesh':0,'children':[0]}]", "cycle");
    refuse("", SQUARE "'nodes':[{'mesh':0,'scale':[1e999,1,1]}]",
           "nodes[0]: \"scale\" must be 3 finite");
    refuse("", SQUARE "'nodes':[{}]", "no geometry");
    refuse("", SQUARE NODE "}\n{", "line 2: the JSON is not valid");
    refuse("", SQUARE NODE ",'extensionsRequired':['KHR_techniques_webgl']",
           "KHR_techniques_webgl");
    refuse("{'bufferView':0,'byteOffset':18446744073709551608,'componentType':5126,'type':'VEC3','"
           "count':3}",
           FOURTH NODE, "accessors[4]: \"byteOffset\"");
    refuse("{'componentType':5126,'type':'VEC3','count':2000000000}", FOURTH NODE,
           "more than the file can account for");
    refuse("{'bufferView':0,'componentType':5126,'type':'VEC2','count':3}", FOURTH NODE,
           "accessor 4 has 2 components");
    refuse("{'bufferView':0,'componentType':5126,'type':'VEC3','count':3}",
           MESH("'attributes':{'POSITION':0,'NORMAL':4}") NODE, "3 elements for 4 vertices");
    refuse("",
           SQUARE NODE ",'animations':[{'samplers':[{'input':2,'output':0}],'channels':[{'sampler':"
                       "0,'target':{'node':0,'path':'scale'}}]}]",
           "go backward");
    refuse_text("{\"asset\":{\"version\":\"1.0\"}}", "glTF 1.0");
    refuse_text("{\"asset\":{\"version\":\"2.0\"},\n\"nodes\":[", "line 2: the JSON is truncated");
    refuse_text("<!DOCTYPE html>", "HTML");
}

static void what_multiplies_past_a_limit_is_refused(void **state)
{
    (void)state;
    text_buffer chain = {0};
    append_text(&chain, SQUARE "'nodes':[");
    for (int i = 1; i < 10000; i++)
        append_text(&chain, "{'children':[%d]},", i);
    const size_t end = chain.size;
    append_text(&chain, "{'mesh':0}]");
    assert_int_equal(load("", chain.text)->node_count, 10000);
    chain.size = end;
    append_text(&chain, "{'children':[10000]},{'mesh':0}]");
    assert_int_equal(refuse("", chain.text, "depth limit of 10000"), RST_ERROR_LIMIT);
    free(chain.text);

    const char *const zeros = "{'componentType':5126,'type':'VEC3','count':999999}";
    assert_int_equal(refuse(zeros,
                            FOURTH "'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                                   "{'attributes':{'TRANSLATION':4}}}}]",
                            "counting instances"),
                     RST_ERROR_LIMIT);
    const rst_model_limits limits[] = {{.primitives = 11},
                                       {.geometry_bytes = 500},
                                       {.texels = 3},
                                       {.nodes = 2},
                                       {.node_depth = 1}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        rst_error error;
        assert_null(rst_model_load(FILES "pennant.gltf", &(rst_model_options){.limits = limits[i]},
                                   &error));
        assert_int_equal(error.code, RST_ERROR_LIMIT);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mode_lists_its_corners_as_the_specification_does),
        cmocka_unit_test(accessors_may_be_quantized_sparse_or_shared),
        cmocka_unit_test(only_the_default_scene_is_shown),
        cmocka_unit_test(instances_lights_and_cameras_are_read),
        cmocka_unit_test(materials_follow_the_defaults_and_the_extensions),
        cmocka_unit_test(nodes_far_out_keep_their_detail),
        cmocka_unit_test(skins_morphs_and_clips_pose_the_pennant),
        cmocka_unit_test(meshopt_gives_the_same_pennant),
        cmocka_unit_test(draco_gives_the_same_pennant),
        cmocka_unit_test(webp_gives_the_same_pennant),
        cmocka_unit_test(damage_is_refused_by_its_field),
        cmocka_unit_test(what_multiplies_past_a_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, forget_scene);
}
