// Targets of other formats, several at once, queries, coverage and lines. Each has a twin.
#include "target_shaders.h"
#include "workload.h"

#include <rastrum/color.h>
#include <rastrum/matrix.h>

/// Points an image of the frame's size at memory, and returns what follows it.
static uint8_t *place_image(const workload *work, rst_image *image, rst_pixel_format format,
                            uint8_t *memory)
{
    *image = (rst_image){memory, work->image.width, work->image.height, 0, format};
    return memory + rst_image_packed_size(*image);
}

static uint8_t *allocate_pixels(workload *work, size_t size)
{
    return workload_allocate(work, (size_t)work->image.width * (size_t)work->image.height, size);
}

static void target_format(workload *work, rst_pixel_format format)
{
    rst_color_target *target = &work->pass.targets[0];
    place_image(work, &target->image, format, allocate_pixels(work, rst_pixel_size(format)));
    target->clear = rst_color_to_vec4(work->pass.clear);
    work->pass.color = (rst_image){0};
}

static void target_halves(workload *work)
{
    target_format(work, RST_RGBA16F);
}

static void target_floats(workload *work)
{
    target_format(work, RST_RGBA32F);
}

static void target_one_float(workload *work)
{
    target_format(work, RST_R32F);
}

static void target_one_byte(workload *work)
{
    target_format(work, RST_R8);
}

static void target_srgb(workload *work)
{
    target_format(work, RST_SRGB8);
}

static void target_layer(workload *work)
{
    const rst_texture_desc desc = {{NULL, work->image.width, work->image.height}, .layers = 3};
    work->pass.color = (rst_image){0};
    work->pass.texture = work->texture = workload_create_texture(work, &desc);
    work->pass.layer = 1;
}

static void target_surfaces(workload *work)
{
    const rst_pixel_format formats[] = {RST_RGBA16F, RST_RGBA16F, RST_RGBA8};
    uint8_t *memory = allocate_pixels(work, 8 + 8 + 4);
    for (int i = 0; i < 3; i++)
        memory = place_image(work, &work->pass.targets[1 + i].image, formats[i], memory);
}

static void draw_surface(workload *work, const drawing_material *material, const scn_draw *draw)
{
    const rst_basic_effect *effect = &material->effect;
    const rst_vec3 specular = effect->specular_color;
    const surface_uniforms uniforms = {
        effect->world,
        rst_mat4_multiply(effect->view, effect->projection),
        {specular.x, specular.y, specular.z, effect->specular_power}};
    rst_draw(work->context,
             &(rst_draw_desc){&gbuffer_shader, RST_BYTES(uniforms),
                              scene_drawing_geometry(&work->drawing, draw), &material->state,
                              &(rst_texture_slot){effect->texture, effect->sampler}, 1});
}

static void store_with_tone_curve(workload *work)
{
    work->pass.store_shader = &reinhard_shader;
}

static void keep_stencil(workload *work)
{
    place_image(work, &work->pass.stencil, RST_R8, allocate_pixels(work, 1));
    memset(work->data, 0, (size_t)rst_image_packed_size(work->pass.stencil));
    work->pass.keep_stencil = true;
}

static void allocate_counters(workload *work)
{
    workload_allocate(work, (size_t)work->scene.draw_count, sizeof(uint64_t));
}

static void draw_queried(workload *work, const drawing_material *material, const scn_draw *draw)
{
    rst_state state = material->state;
    state.samples_passed = (uint64_t *)work->data + (draw - work->scene.draws);
    *state.samples_passed = 0;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_basic(work->context, &material->effect, &geometry, &state);
}

static void draw_covering(workload *work, const drawing_material *material, const scn_draw *draw)
{
    rst_basic_effect effect = rst_basic_effect_default();
    effect.world = material->effect.world, effect.view = material->effect.view;
    effect.projection = material->effect.projection;
    effect.texture_enabled = true;
    effect.texture = material->effect.texture;
    effect.sampler = material->effect.sampler;
    rst_state state = material->state;
    state.alpha_to_coverage = true;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_basic(work->context, &effect, &geometry, &state);
}

const feature_case target_cases[] = {
    {"target_half", "interior", "`interior` into RGBA16F", .prepare = target_halves,
     .has_twin = true},
    {"blend_half", "fill", "`fill` into RGBA16F", .prepare = target_halves, .has_twin = true},
    {"target_float", "interior", "`interior` into RGBA32F", .prepare = target_floats,
     .has_twin = true},
    {"target_r32f", "interior", "`interior` into R32F", .prepare = target_one_float,
     .has_twin = true},
    {"target_r8", "interior", "`interior` into R8", .prepare = target_one_byte, .has_twin = true},
    {"target_srgb", "interior", "`interior` into sRGB", .prepare = target_srgb, .has_twin = true},
    {"blend_srgb", "fill", "`fill` into sRGB", .prepare = target_srgb, .has_twin = true},
    {"target_layer", "interior", "`interior` into a layer of an array", .prepare = target_layer,
     .has_twin = true},
    {"four_targets", "interior", "`interior`'s surfaces into four targets",
     .prepare = target_surfaces, .draw = draw_surface, .has_twin = true},
    {"tone_curve", "interior", "`interior` through a store shader; the peer takes a second pass",
     .prepare = store_with_tone_curve, .has_twin = true},
    {"kept_stencil", "interior", "`interior` counting in a stencil that is kept",
     &(const rst_state){.stencil.front.pass = RST_STENCIL_INCREMENT}, .prepare = keep_stencil,
     .has_twin = true},
    {"queries", "interior", "`interior` with an occlusion query for each draw",
     .prepare = allocate_counters, .draw = draw_queried, .has_twin = true},
    {"alpha_coverage", "foliage_msaa", "`foliage_msaa`, unlit, with alpha to coverage",
     .draw = draw_covering, .has_twin = true},
    {"wide_lines", "lines", "`lines`, 4 pixels wide; the peer's are sheared",
     &(const rst_state){.line_width = 4}, .has_twin = true},
    {"biased_lines", "lines", "`lines` with depth bias", &(const rst_state){.depth_bias = -1e-4f},
     .has_twin = true},
    {0}};
