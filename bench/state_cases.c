// Blending, sampling, stencil, and the ways of giving geometry.
#include "workload.h"

/// The state of a layer in `fill`, with other blending.
#define LAYER_STATE(...) \
    (&(const rst_state){.depth = RST_DEPTH_NONE, .cull = RST_CULL_NONE, __VA_ARGS__})
#define CUSTOM_BLEND(...)                                                      \
    LAYER_STATE(.blend = RST_BLEND_CUSTOM, .blend_constant = {90, 90, 90, 90}, \
                .color_blend = {__VA_ARGS__}, .alpha_blend = {RST_FACTOR_ZERO, RST_FACTOR_ONE})
#define SAMPLER(...) (&(const rst_sampler){__VA_ARGS__})

static void draw_points(workload *work, const drawing_material *material, const scn_draw *draw)
{
    const rst_geometry points = {.mesh = work->drawing.meshes[draw->mesh], .primitive = RST_POINTS};
    rst_draw_basic(work->context, &material->effect, &points, &material->state);
}

static void replace_mesh_without_indices(workload *work)
{
    rst_mesh *indexed = work->drawing.meshes[0];
    const rst_mesh_desc desc = {.layout = &scene_layout, .vertices = rst_mesh_vertices(indexed)};
    work->drawing.meshes[0] = rst_mesh_create(&desc, &work->error);
    workload_require(work, work->drawing.meshes[0]);
    rst_mesh_release(indexed);
}

static void draw_loose(workload *work, const drawing_material *material, const scn_draw *draw)
{
    const scn_mesh *mesh = &work->scene.meshes[draw->mesh];
    const rst_geometry loose = {
        .layout = &scene_layout,
        .vertices = {mesh->vertices + draw->first_vertex, draw->vertex_count * sizeof(scn_vertex)},
        .indices = {mesh->indices + draw->first_index, draw->index_count * sizeof(uint32_t)},
        .base_vertex = -(int32_t)draw->first_vertex};
    rst_draw_basic(work->context, &material->effect, &loose, &material->state);
}

static void draw_tinted(workload *work, const drawing_material *material, const scn_draw *draw)
{
    rst_basic_effect effect = material->effect;
    effect.diffuse_color.x *= (float)((draw - work->scene.draws) % 64) / 64;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_basic(work->context, &effect, &geometry, &material->state);
}

typedef struct instance {
    rst_vec4 columns[3];
} instance;

static void allocate_instances(workload *work)
{
    workload_allocate(work, (size_t)work->scene.draw_count, sizeof(instance));
}

/// Each run of draws with one material becomes one draw.
static void record_instances(workload *work)
{
    static const rst_vertex_layout layout = {
        sizeof(instance),
        {[RST_TRANSFORM0] = {RST_FLOAT4, offsetof(instance, columns[0])},
         [RST_TRANSFORM1] = {RST_FLOAT4, offsetof(instance, columns[1])},
         [RST_TRANSFORM2] = {RST_FLOAT4, offsetof(instance, columns[2])}}};
    instance *instances = work->data;
    size_t count = 0;
    scene_drawing_aim(&work->drawing);
    for (int i = 0; i < work->scene.draw_count; i++) {
        const scn_draw *draw = &work->scene.draws[i];
        const float(*m)[4] = draw->world.m;
        for (int c = 0; c < 3; c++)
            instances[count].columns[c] = (rst_vec4){m[0][c], m[1][c], m[2][c], m[3][c]};
        count++;
        if (i + 1 < work->scene.draw_count && draw[1].material == draw->material) continue;

        const drawing_material *material = &work->drawing.materials[draw->material];
        rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
        geometry.instance_layout = &layout;
        geometry.instances = (rst_bytes){instances, count * sizeof *instances};
        rst_draw_basic(work->context, &material->effect, &geometry, &material->state);
        count = 0;
    }
}

const feature_case state_cases[] = {
    {"blend_additive", "fill", "Additive blending", LAYER_STATE(.blend = RST_BLEND_ADDITIVE)},
    {"blend_straight", "fill", "Non-premultiplied blending",
     LAYER_STATE(.blend = RST_BLEND_NON_PREMULTIPLIED)},
    {"blend_multiply", "fill", "Custom blending: multiply",
     CUSTOM_BLEND(RST_FACTOR_DESTINATION_COLOR, RST_FACTOR_INVERSE_SOURCE_ALPHA)},
    {"blend_subtract", "fill", "Custom blending: subtract, by a constant",
     CUSTOM_BLEND(RST_FACTOR_CONSTANT, RST_FACTOR_ONE, RST_FUNCTION_REVERSE_SUBTRACT)},
    {"blend_max", "fill", "Custom blending: maximum", CUSTOM_BLEND(.function = RST_FUNCTION_MAX)},
    {"channel_mask", "fill", "Blending that keeps alpha",
     LAYER_STATE(.blend = RST_BLEND_ALPHA, .keep_channels = RST_CHANNEL_ALPHA)},
    {"particles", "sprites", "Additive sprites", LAYER_STATE(.blend = RST_BLEND_ADDITIVE)},

    {"sample_point", "fill", "Point filter", NULL,
     SAMPLER(RST_FILTER_POINT, RST_FILTER_POINT, RST_MIP_NONE)},
    {"sample_point_clamp", "sprites", "Point filter, clamped", NULL,
     SAMPLER(RST_FILTER_POINT, RST_FILTER_POINT, RST_MIP_NONE, RST_ADDRESS_CLAMP,
             RST_ADDRESS_CLAMP)},
    {"sample_mirror", "fill", "Mirrored coordinates", NULL,
     SAMPLER(.address_u = RST_ADDRESS_MIRROR, .address_v = RST_ADDRESS_MIRROR)},
    {"sample_mip_point", "interior", "The nearest mip level", NULL,
     SAMPLER(.mip_filter = RST_MIP_POINT)},
    {"sample_mixed", "interior", "Point magnification, linear minification", NULL,
     SAMPLER(.mag_filter = RST_FILTER_POINT)},

    {"stencil_write", "interior", "Counting depth failures in the stencil",
     &(const rst_state){.stencil.front.depth_fail = RST_STENCIL_INCREMENT}},
    {"stencil_test", "fill", "A stencil test that passes",
     LAYER_STATE(.blend = RST_BLEND_ALPHA, .stencil.front.compare = RST_COMPARE_EQUAL)},
    {"wireframe", "interior", "Wireframe", &(const rst_state){.wireframe = true}},
    {"wireframe_dense", "dense", "Wireframe", &(const rst_state){.wireframe = true}},
    {"points", "lines", "A point for each line", .prepare = replace_mesh_without_indices,
     .draw = draw_points},
    {"points_4", "lines", "A 4-pixel point for each line", &(const rst_state){.point_size = 4},
     .prepare = replace_mesh_without_indices, .draw = draw_points},
    {"loose", "interior", "Loose vertices in place of meshes", .draw = draw_loose},
    {"loose_cubes", "cubes", "Loose vertices in small draws", .draw = draw_loose},
    {"tinted_cubes", "cubes", "A new colour for each draw", .draw = draw_tinted},
    {"instancing", "cubes", "16 instanced draws", .prepare = allocate_instances,
     .record = record_instances},
    {0}};
