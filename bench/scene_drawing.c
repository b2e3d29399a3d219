#include "scene_drawing.h"

#include <rastrum/alpha_test.h>

const rst_vertex_layout scene_layout = {
    sizeof(scn_vertex),
    {[RST_POSITION] = {RST_FLOAT3, offsetof(scn_vertex, position)},
     [RST_NORMAL] = {RST_FLOAT3, offsetof(scn_vertex, normal)},
     [RST_TEXCOORD] = {RST_FLOAT2, offsetof(scn_vertex, uv)},
     [RST_COLOR] = {RST_UNORM8X4, offsetof(scn_vertex, color)}}};

static rst_vec3 to_vec3(scn_vec3 v)
{
    return (rst_vec3){v.x, v.y, v.z};
}

static void set_matrix(rst_mat4 *matrix, const scn_matrix *source)
{
    memcpy(matrix->m, source->m, sizeof matrix->m);
}

static rst_lighting convert_lighting(const scn_scene *scene)
{
    rst_lighting lighting = {.ambient_color = to_vec3(scene->ambient)};
    for (int i = 0; i < SCN_LIGHT_COUNT; i++) {
        const scn_light *light = &scene->lights[i];
        lighting.lights[i] = (rst_directional_light){
            true, to_vec3(light->direction), to_vec3(light->diffuse), to_vec3(light->specular)};
    }
    return lighting;
}

static drawing_material convert_material(const scene_drawing *drawing, const scn_material *source)
{
    const scn_scene *scene = drawing->scene;
    rst_basic_effect effect = rst_basic_effect_default();
    effect.diffuse_color = to_vec3(source->diffuse);
    effect.specular_color = to_vec3(source->specular);
    effect.specular_power = source->specular_power;
    effect.vertex_color_enabled = source->vertex_color;
    effect.lighting_enabled = source->lighting != SCN_LIGHTING_NONE;
    effect.prefer_per_pixel_lighting = source->lighting == SCN_LIGHTING_PER_PIXEL;
    effect.lighting = convert_lighting(scene);
    effect.fog =
        (rst_fog){source->fog, to_vec3(scene->fog_color), scene->fog_start, scene->fog_end};
    if (source->texture >= 0) {
        effect.texture_enabled = true;
        effect.texture = drawing->textures[source->texture];
        effect.sampler = source->address == SCN_ADDRESS_WRAP ? RST_LINEAR_WRAP : RST_LINEAR_CLAMP;
        if (source->filter == SCN_FILTER_BILINEAR) effect.sampler.mip_filter = RST_MIP_NONE;
    }
    const rst_state state = {
        .blend = source->blend == SCN_BLEND_ALPHA ? RST_BLEND_ALPHA : RST_BLEND_OPAQUE,
        .depth = source->depth == SCN_DEPTH_NONE ? RST_DEPTH_NONE : RST_DEPTH_DEFAULT,
        .cull = source->cull == SCN_CULL_NONE ? RST_CULL_NONE : RST_CULL_COUNTER_CLOCKWISE};
    return (drawing_material){effect, state};
}

rst_image scene_texels(const scn_texture *texture)
{
    return (rst_image){texture->levels[0], texture->size, texture->size};
}

static bool upload(scene_drawing *drawing, rst_error *error)
{
    const scn_scene *scene = drawing->scene;
    for (int i = 0; i < scene->mesh_count; i++) {
        const scn_mesh *mesh = &scene->meshes[i];
        const rst_mesh_desc desc = {
            .layout = &scene_layout,
            .vertices = {mesh->vertices, mesh->vertex_count * sizeof *mesh->vertices},
            .indices = {mesh->indices, mesh->index_count * sizeof *mesh->indices}};
        drawing->meshes[i] = rst_mesh_create(&desc, error);
        if (!drawing->meshes[i]) return false;
    }
    for (int i = 0; i < scene->material_count; i++) {
        const scn_material *material = &scene->materials[i];
        // No two materials of a scene share a texture.
        if (material->texture >= 0) {
            const rst_texture_desc desc = {.image =
                                               scene_texels(&scene->textures[material->texture]),
                                           .mipmaps = material->filter == SCN_FILTER_TRILINEAR};
            drawing->textures[material->texture] = rst_texture_create(&desc, error);
            if (!drawing->textures[material->texture]) return false;
        }
        drawing->materials[i] = convert_material(drawing, material);
    }
    return true;
}

bool scene_drawing_create(scene_drawing *drawing, const scn_scene *scene, rst_error *error)
{
    *drawing = (scene_drawing){
        .scene = scene,
        .meshes = calloc((size_t)scene->mesh_count, sizeof(rst_mesh *)),
        .textures = calloc((size_t)scene->texture_count + 1, sizeof(rst_texture *)),
        .materials = calloc((size_t)scene->material_count, sizeof(drawing_material))};
    const bool ready = drawing->meshes && drawing->textures && drawing->materials
                           ? upload(drawing, error)
                           : rst_fail(error, RST_ERROR_MEMORY, "out of memory");
    if (!ready) scene_drawing_destroy(drawing);
    return ready;
}

void scene_drawing_destroy(scene_drawing *drawing)
{
    for (int i = 0; drawing->meshes && i < drawing->scene->mesh_count; i++)
        rst_mesh_release(drawing->meshes[i]);
    for (int i = 0; drawing->textures && i < drawing->scene->texture_count; i++)
        rst_texture_release(drawing->textures[i]);
    free(drawing->meshes);
    free(drawing->textures);
    free(drawing->materials);
    *drawing = (scene_drawing){0};
}

rst_pass_desc scene_pass(const scn_scene *scene)
{
    const scn_color clear = scene->clear_color;
    return (rst_pass_desc){.clear = {clear.r, clear.g, clear.b, clear.a},
                           .samples = scene->samples};
}

rst_geometry scene_drawing_geometry(const scene_drawing *drawing, const scn_draw *draw)
{
    return (rst_geometry){.mesh = drawing->meshes[draw->mesh],
                          .primitive = draw->primitive == SCN_LINES ? RST_LINES : RST_TRIANGLES,
                          .first = draw->first_index,
                          .count = draw->index_count};
}

void scene_drawing_aim(scene_drawing *drawing)
{
    for (int i = 0; i < drawing->scene->material_count; i++) {
        set_matrix(&drawing->materials[i].effect.view, &drawing->scene->view);
        set_matrix(&drawing->materials[i].effect.projection, &drawing->scene->projection);
    }
}

drawing_material *scene_drawing_place(scene_drawing *drawing, const scn_draw *draw)
{
    drawing_material *material = &drawing->materials[draw->material];
    set_matrix(&material->effect.world, &draw->world);
    return material;
}

static rst_alpha_test_effect to_alpha_test(const rst_basic_effect *basic, float reference)
{
    return (rst_alpha_test_effect){.world = basic->world,
                                   .view = basic->view,
                                   .projection = basic->projection,
                                   .diffuse_color = basic->diffuse_color,
                                   .alpha = basic->alpha,
                                   .alpha_function = RST_COMPARE_GREATER,
                                   .reference_alpha = (int32_t)(reference * 255),
                                   .vertex_color_enabled = basic->vertex_color_enabled,
                                   .fog = basic->fog,
                                   .texture = basic->texture,
                                   .sampler = basic->sampler};
}

void scene_drawing_record(scene_drawing *drawing, rst_context *context)
{
    const scn_scene *scene = drawing->scene;
    scene_drawing_aim(drawing);
    for (int i = 0; i < scene->draw_count; i++) {
        const scn_draw *draw = &scene->draws[i];
        const scn_material *source = &scene->materials[draw->material];
        const drawing_material *material = scene_drawing_place(drawing, draw);
        const rst_geometry geometry = scene_drawing_geometry(drawing, draw);
        if (source->alpha_test) {
            const rst_alpha_test_effect effect =
                to_alpha_test(&material->effect, source->alpha_reference);
            rst_draw_alpha_test(context, &effect, &geometry, &material->state);
        } else {
            rst_draw_basic(context, &material->effect, &geometry, &material->state);
        }
    }
}

bool scene_drawing_frame(scene_drawing *drawing, rst_context *context, rst_image image,
                         rst_error *error)
{
    rst_pass_desc pass = scene_pass(drawing->scene);
    pass.color = image;
    rst_begin(context, &pass);
    scene_drawing_record(drawing, context);
    return rst_end(context, error);
}
