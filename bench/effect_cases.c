// The other stock effects, and a user's shader, on the geometry of a scene.
#include "user_shader.h"
#include "workload.h"

#include <rastrum/dual_texture.h>
#include <rastrum/environment_map.h>
#include <rastrum/pbr.h>
#include <rastrum/skinned.h>

#define COPY_MATRICES(to, from) \
    ((to).world = (from).world, (to).view = (from).view, (to).projection = (from).projection)

typedef struct rigged_vertex {
    scn_vertex base;
    uint8_t bones[4];
    rst_vec4 weights;
} rigged_vertex;

/// Gives every mesh bones and a second set of texture coordinates.
static void rig_meshes(workload *work)
{
    rst_vertex_layout layout = scene_layout;
    layout.stride = sizeof(rigged_vertex);
    layout.attributes[RST_TEXCOORD1] = layout.attributes[RST_TEXCOORD];
    layout.attributes[RST_BONE_INDICES] =
        (rst_attribute){RST_UINT8X4, offsetof(rigged_vertex, bones)};
    layout.attributes[RST_BONE_WEIGHTS] =
        (rst_attribute){RST_FLOAT4, offsetof(rigged_vertex, weights)};

    for (int i = 0; i < work->scene.mesh_count; i++) {
        const scn_mesh *mesh = &work->scene.meshes[i];
        rigged_vertex *vertices =
            rst_allocate(NULL, mesh->vertex_count, sizeof *vertices, &work->error);
        workload_require(work, vertices);
        for (uint32_t j = 0; j < mesh->vertex_count; j++) {
            vertices[j] = (rigged_vertex){mesh->vertices[j], {0}, {0.5f, 0.25f, 0.125f, 0.125f}};
            for (uint32_t k = 0; k < 4; k++)
                vertices[j].bones[k] = (uint8_t)((j / 5 + 7 * k) % RST_SKINNED_MAX_BONES);
        }
        const rst_mesh_desc desc = {
            .layout = &layout,
            .vertices = {vertices, mesh->vertex_count * sizeof *vertices},
            .indices = {mesh->indices, mesh->index_count * sizeof *mesh->indices}};
        rst_mesh_release(work->drawing.meshes[i]);
        work->drawing.meshes[i] = rst_mesh_create(&desc, &work->error);
        workload_require(work, work->drawing.meshes[i]);
        rst_free(NULL, vertices);
    }
}

static void draw_dual_texture(workload *work, const drawing_material *material,
                              const scn_draw *draw)
{
    rst_dual_texture_effect effect = rst_dual_texture_effect_default();
    COPY_MATRICES(effect, material->effect);
    effect.fog = material->effect.fog;
    effect.texture = material->effect.texture;
    effect.texture2 = work->drawing.textures[(draw->material + 1) % work->scene.texture_count];
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_dual_texture(work->context, &effect, &geometry, &material->state);
}

static void create_cube_map(workload *work)
{
    const scn_texture *face = &work->scene.textures[work->scene.texture_count - 1];
    work->texture = workload_create_texture(
        work, &(rst_texture_desc){.image = scene_texels(face), .mipmaps = true, .cube = true});
}

static void draw_environment_map(workload *work, const drawing_material *material,
                                 const scn_draw *draw)
{
    rst_environment_map_effect effect = rst_environment_map_effect_default();
    COPY_MATRICES(effect, material->effect);
    effect.lighting = material->effect.lighting;
    effect.fog = material->effect.fog;
    effect.texture = material->effect.texture;
    effect.environment_map = work->texture;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_environment_map(work->context, &effect, &geometry, &material->state);
}

static void create_bones(workload *work)
{
    rig_meshes(work);
    rst_mat4 *bones = workload_allocate(work, RST_SKINNED_MAX_BONES, sizeof *bones);
    for (int i = 0; i < RST_SKINNED_MAX_BONES; i++) {
        const scn_matrix turn = scn_rotation(scn_xyz(0, 1, 0), 1e-4f * (float)i);
        memcpy(bones[i].m, turn.m, sizeof turn.m);
    }
}

static void draw_skinned(workload *work, const drawing_material *material, const scn_draw *draw)
{
    rst_skinned_effect effect = rst_skinned_effect_default();
    COPY_MATRICES(effect, material->effect);
    effect.bones = work->data;
    effect.bone_count = RST_SKINNED_MAX_BONES;
    effect.specular_color = material->effect.specular_color;
    effect.prefer_per_pixel_lighting = true;
    effect.lighting = material->effect.lighting;
    effect.fog = material->effect.fog;
    effect.texture = material->effect.texture;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_skinned(work->context, &effect, &geometry, &material->state);
}

static void convert_textures_to_srgb(workload *work)
{
    for (int i = 0; i < work->scene.material_count; i++) {
        const int index = work->scene.materials[i].texture;
        const rst_texture_desc desc = {.image = scene_texels(&work->scene.textures[index]),
                                       .format = RST_TEXTURE_SRGB8,
                                       .mipmaps =
                                           work->scene.materials[i].filter == SCN_FILTER_TRILINEAR};
        rst_texture_release(work->drawing.textures[index]);
        work->drawing.textures[index] = workload_create_texture(work, &desc);
        work->drawing.materials[i].effect.texture = work->drawing.textures[index];
    }
}

static void create_pbr_maps(workload *work)
{
    convert_textures_to_srgb(work);
    const rst_texture_desc desc = {.image = scene_texels(&work->scene.textures[0]),
                                   .mipmaps = true};
    work->texture = workload_create_texture(work, &desc);
}

static void create_pbr_panorama(workload *work)
{
    convert_textures_to_srgb(work);
    work->environment =
        rst_environment_create(work->context, scene_texels(&work->scene.textures[0]), &work->error);
    workload_require(work, work->environment != NULL);
}

/// The workload's own texture, if it has one, serves as each of the linear maps.
static void draw_pbr_with(workload *work, const drawing_material *material, const scn_draw *draw,
                          bool layers)
{
    rst_light light = rst_light_default(RST_LIGHT_DIRECTIONAL);
    light.direction = material->effect.lighting.lights[0].direction;
    rst_pbr_effect effect = rst_pbr_effect_default();
    COPY_MATRICES(effect, material->effect);
    effect.lights = &light;
    effect.light_count = 1;
    effect.clockwise = true;
    effect.panorama = work->environment;
    if (layers) {
        effect.material.clearcoat.strength = 1;
        effect.material.sheen = (rst_sheen){{0.3f, 0.3f, 0.3f}, 0.5f};
    }
    effect.material.maps[RST_MAP_BASE_COLOR].texture = material->effect.texture;
    effect.material.maps[RST_MAP_METALLIC_ROUGHNESS].texture = work->texture;
    effect.material.maps[RST_MAP_NORMAL].texture = work->texture;
    effect.material.maps[RST_MAP_OCCLUSION].texture = work->texture;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_pbr(work->context, &effect, &geometry, &material->state);
}

static void draw_pbr(workload *work, const drawing_material *material, const scn_draw *draw)
{
    draw_pbr_with(work, material, draw, false);
}

static void draw_pbr_layers(workload *work, const drawing_material *material, const scn_draw *draw)
{
    draw_pbr_with(work, material, draw, true);
}

// Under the scene's lights and no surroundings, so that a short shader in GLSL draws the same.
static void draw_pbr_lights(workload *work, const drawing_material *material, const scn_draw *draw)
{
    rst_light lights[SCN_LIGHT_COUNT];
    for (int i = 0; i < SCN_LIGHT_COUNT; i++) {
        lights[i] = rst_light_default(RST_LIGHT_DIRECTIONAL);
        lights[i].direction = material->effect.lighting.lights[i].direction;
        lights[i].color = material->effect.lighting.lights[i].diffuse_color;
    }
    rst_pbr_effect effect = rst_pbr_effect_default();
    COPY_MATRICES(effect, material->effect);
    effect.lights = lights;
    effect.light_count = SCN_LIGHT_COUNT;
    effect.environment = (rst_vec3){0, 0, 0};
    effect.clockwise = true;
    effect.material.metallic = effect.material.roughness = 1;
    effect.material.maps[RST_MAP_BASE_COLOR].texture = material->effect.texture;
    effect.material.maps[RST_MAP_METALLIC_ROUGHNESS].texture = work->texture;
    const rst_geometry geometry = scene_drawing_geometry(&work->drawing, draw);
    rst_draw_pbr(work->context, &effect, &geometry, &material->state);
}

static void draw_toon(workload *work, const drawing_material *material, const scn_draw *draw)
{
    toon_uniforms uniforms = {.light_direction = material->effect.lighting.lights[0].direction};
    COPY_MATRICES(uniforms, material->effect);
    rst_draw(work->context,
             &(rst_draw_desc){.shader = &toon,
                              .uniforms = RST_BYTES(uniforms),
                              .geometry = scene_drawing_geometry(&work->drawing, draw),
                              .state = &material->state,
                              .textures = &(rst_texture_slot){material->effect.texture},
                              .texture_count = 1});
}

const feature_case effect_cases[] = {
    {"dual_texture", "interior", "DualTextureEffect", .prepare = rig_meshes,
     .draw = draw_dual_texture},
    {"environment_map", "interior", "EnvironmentMapEffect", .prepare = create_cube_map,
     .draw = draw_environment_map},
    {"skinned", "interior", "SkinnedEffect, 4 of 72 bones a vertex", .prepare = create_bones,
     .draw = draw_skinned},
    {"pbr", "interior", "The PBR effect with one map", .prepare = convert_textures_to_srgb,
     .draw = draw_pbr},
    {"pbr_maps", "interior", "The PBR effect with four maps", .prepare = create_pbr_maps,
     .draw = draw_pbr},
    {"pbr_lights", "interior", "The PBR effect with two maps and three lights",
     .prepare = create_pbr_maps, .draw = draw_pbr_lights, .has_twin = true},
    {"pbr_panorama", "interior", "The PBR effect under a panorama", .prepare = create_pbr_panorama,
     .draw = draw_pbr},
    {"pbr_layers", "interior", "The PBR effect with clear coat and sheen",
     .prepare = convert_textures_to_srgb, .draw = draw_pbr_layers},
    {"pbr_cubes", "cubes", "The PBR effect in small draws", .draw = draw_pbr},
    {"user_shader", "interior", "A user's textured, lit shader", .draw = draw_toon},
    {"sample_srgb", "fill", "sRGB textures", .prepare = convert_textures_to_srgb},
    {0}};
