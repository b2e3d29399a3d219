#include "variants.h"

enum { SMALL_DIVISOR = 4, LAYERS = 8 };

static const scn_color OPAQUE_WHITE = {255, 255, 255, 255};

/// Replaces a texture with `repeats` by `repeats` copies of it, which is quicker than painting.
static void repeat_texture(scn_texture *texture, int repeats)
{
    for (int level = 0; level < texture->level_count; level++) {
        const size_t side = (size_t)(texture->size >> level), wide = side * (size_t)repeats;
        scn_color *texels = scn_reallocate(NULL, wide * wide * sizeof *texels);
        for (size_t y = 0; y < wide; y++)
            for (size_t x = 0; x < wide; x += side)
                memcpy(&texels[y * wide + x], &texture->levels[level][y % side * side],
                       side * sizeof *texels);
        free(texture->levels[level]);
        texture->levels[level] = texels;
    }
    texture->size *= repeats;
}

static void scale_uv(scn_scene *scene, float factor)
{
    for (int i = 0; i < scene->mesh_count; i++) {
        for (uint32_t j = 0; j < scene->meshes[i].vertex_count; j++) {
            scene->meshes[i].vertices[j].uv.x *= factor;
            scene->meshes[i].vertices[j].uv.y *= factor;
        }
    }
}

static scn_vec3 image_corner(const scn_scene *scene)
{
    return scn_xyz((float)scene->width / 2, (float)scene->height / 2, 0);
}

// ---- Layers -----------------------------------------------------------------------------------

static void add_upright_layers(scn_scene *scene, float scale, float texels_per_pixel)
{
    enum { PAINTED_SIZE = 512 };
    const scn_vec3 corner = image_corner(scene);
    const int repeats = (scene->width + PAINTED_SIZE - 1) / PAINTED_SIZE;
    const float reach = texels_per_pixel / (float)(PAINTED_SIZE * repeats);
    scn_use_pixel_space(scene);
    scn_add_mesh(scene);
    scn_draw quad = scn_begin_range(scene, SCN_TRIANGLES);
    scn_add_quad(scene, scn_xyz(0, 0, 0), scn_xyz(corner.x, 0, 0), scn_xyz(0, corner.y, 0),
                 (scn_vec2){0, 0}, reach, OPAQUE_WHITE);
    quad = scn_end_range(scene, quad);
    for (int i = 0; i < 4; i++) {
        scn_open_mesh(scene)->vertices[i].uv.x *= (float)scene->width;
        scn_open_mesh(scene)->vertices[i].uv.y *= (float)scene->height;
    }
    for (int layer = 0; layer < scn_scaled(LAYERS, scale); layer++) {
        if (layer < LAYERS) {
            const int texture = scn_add_texture(scene, PAINTED_SIZE, scn_paint_cloud);
            repeat_texture(&scene->textures[texture], repeats);
            scn_add_material(scene, scn_overlay_material(texture, SCN_ADDRESS_CLAMP));
        }
        scn_add_draw(scene, quad, layer % LAYERS, scn_still(scn_xyz(0, 0, 0)));
    }
}

static void build_layers(scn_scene *scene, float scale)
{
    add_upright_layers(scene, scale, 1);
}

static void build_layers_stretched(scn_scene *scene, float scale)
{
    add_upright_layers(scene, scale, 0.3f);
}

static void build_blit(scn_scene *scene, float scale)
{
    add_upright_layers(scene, scale / LAYERS, 1);
    for (int i = 0; i < scene->material_count; i++)
        scene->materials[i].blend = SCN_BLEND_OPAQUE;
}

static void build_gradients(scn_scene *scene, float scale)
{
    scn_build_fill(scene, scale);
    for (uint32_t i = 0; i < scene->meshes[0].vertex_count; i++)
        scene->meshes[0].vertices[i].color = scn_premultiply(scn_random_rgb(scene, 0, 1), 0.4f);
    for (int i = 0; i < scene->material_count; i++) {
        scene->materials[i].texture = -1;
        scene->materials[i].vertex_color = true;
    }
}

// ---- Textures ---------------------------------------------------------------------------------

static void build_minified(scn_scene *scene, float scale)
{
    scn_build_fill(scene, scale);
    scale_uv(scene, 4);
}

static void build_trilinear(scn_scene *scene, float scale)
{
    build_minified(scene, scale);
    for (int i = 0; i < scene->material_count; i++)
        scene->materials[i].filter = SCN_FILTER_TRILINEAR;
}

static void build_texture_odd(scn_scene *scene, float scale)
{
    scn_build_fill(scene, scale);
    for (int i = 0; i < scene->material_count; i++)
        scene->materials[i].texture = scn_add_texture(scene, 499 + 2 * i, scn_paint_cloud);
}

static void build_texture_4096(scn_scene *scene, float scale)
{
    enum { REPEATS = 8 };
    scn_build_fill(scene, scale);
    repeat_texture(&scene->textures[0], REPEATS);
    scale_uv(scene, 1.0f / REPEATS);
    for (int i = 0; i < scene->draw_count; i++)
        scene->draws[i].material = 0;
}

// ---- Shading ----------------------------------------------------------------------------------

static void build_unlit(scn_scene *scene, float scale)
{
    scn_build_interior(scene, scale);
    for (int i = 0; i < scene->material_count; i++)
        scene->materials[i].lighting = SCN_LIGHTING_NONE;
}

static void build_vertex_lit(scn_scene *scene, float scale)
{
    scn_build_interior(scene, scale);
    for (int i = 0; i < scene->material_count; i++)
        scene->materials[i].lighting = SCN_LIGHTING_PER_VERTEX;
}

static void build_alpha_test(scn_scene *scene, float scale)
{
    build_unlit(scene, scale);
    for (int i = 0; i < scene->material_count; i++) {
        scene->materials[i].texture = scn_add_texture(scene, 256, scn_paint_leaves);
        scene->materials[i].alpha_test = true;
        scene->materials[i].alpha_reference = 0.5f;
    }
}

static void build_translucent(scn_scene *scene, float scale)
{
    scn_build_interior(scene, scale);
    for (int i = 0; i < scene->material_count; i++) {
        scene->materials[i].texture = scn_add_texture(scene, 512, scn_paint_cloud);
        scene->materials[i].blend = SCN_BLEND_ALPHA;
    }
}

// ---- Geometry ---------------------------------------------------------------------------------

static void add_colored_vertex(scn_scene *scene, scn_vec3 position)
{
    const scn_color color = scn_premultiply(scn_random_rgb(scene, 0.2f, 1), 1);
    scn_add_index(scene, scn_add_vertex(scene, (scn_vertex){position, {0, 0, 1}, {0, 0}, color}));
}

static void add_colored_draw(scn_scene *scene, scn_draw range)
{
    scn_material material = scn_plain_material(-1);
    material.vertex_color = true;
    scn_add_draw(scene, scn_end_range(scene, range), scn_add_material(scene, material),
                 scn_still(scn_xyz(0, 0, 0)));
}

/// Lines, or triangles about a pixel wide, between random points of the view.
static void add_needles(scn_scene *scene, int count, scn_primitive primitive)
{
    const scn_vec3 corner = {56, 31, 8};
    scn_use_perspective(scene, (scn_camera){.eye = {0, 0, 60}, .sway = {3, 2, 1}}, 1, 200);
    scn_add_mesh(scene);
    const scn_draw range = scn_begin_range(scene, primitive);
    for (int i = 0; i < count; i++) {
        add_colored_vertex(scene, scn_random_in_box(scene, scn_times(corner, -1), corner));
        const scn_vec3 end = scn_random_in_box(scene, scn_times(corner, -1), corner);
        add_colored_vertex(scene, end);
        if (primitive == SCN_TRIANGLES)
            add_colored_vertex(scene, scn_add(end, scn_times(scn_random_direction(scene), 0.15f)));
    }
    add_colored_draw(scene, range);
}

static void build_thin_triangles(scn_scene *scene, float scale)
{
    add_needles(scene, scn_scaled(5000, scale), SCN_TRIANGLES);
}

static void build_long_lines(scn_scene *scene, float scale)
{
    add_needles(scene, scn_scaled(5000, scale), SCN_LINES);
}

static void build_clipping(scn_scene *scene, float scale)
{
    // The depth range is a thin slab, and every triangle goes through both of its faces.
    const scn_vec3 corner = {10, 5.5f, 0};
    scn_use_perspective(scene, (scn_camera){.eye = {0, 0, 10}, .sway = {0.01f, 0.01f, 0}}, 9.8f,
                        10.2f);
    scn_add_mesh(scene);
    const scn_draw range = scn_begin_range(scene, SCN_TRIANGLES);
    for (int i = 0; i < scn_scaled(50000, scale); i++) {
        const scn_vec3 centre = scn_random_in_box(scene, scn_times(corner, -1), corner);
        for (int j = 0; j < 3; j++) {
            scn_vec3 offset = scn_times(scn_random_in_ball(scene), 0.15f);
            offset.z += 0.5f * (float)(j - 1);
            add_colored_vertex(scene, scn_add(centre, offset));
        }
    }
    add_colored_draw(scene, range);
}

static void build_tiles(scn_scene *scene, float scale)
{
    enum { SIDE = 32 };
    const float cell = 1.0f / SCN_ATLAS_CELLS, half = SIDE / 2.0f;
    const scn_vec3 corner = image_corner(scene);
    scn_use_pixel_space(scene);
    scn_add_mesh(scene);
    const scn_draw range = scn_begin_range(scene, SCN_TRIANGLES);
    for (int i = 0; i < scn_scaled(20000, scale); i++) {
        const float x = (float)scn_random_below(scene, scene->width) - corner.x;
        const float y = (float)scn_random_below(scene, scene->height) - corner.y;
        const float u = cell * (float)scn_random_below(scene, SCN_ATLAS_CELLS);
        const float v = cell * (float)scn_random_below(scene, SCN_ATLAS_CELLS);
        scn_add_quad(scene, scn_xyz(x, y, 0), scn_xyz(half, 0, 0), scn_xyz(0, half, 0),
                     (scn_vec2){u, v}, cell, OPAQUE_WHITE);
    }
    const int atlas = scn_add_texture(scene, SIDE * SCN_ATLAS_CELLS, scn_paint_atlas);
    scn_add_draw(scene, scn_end_range(scene, range),
                 scn_add_material(scene, scn_overlay_material(atlas, SCN_ADDRESS_CLAMP)),
                 scn_still(scn_xyz(0, 0, 0)));
}

static void build_many_draws(scn_scene *scene, float scale)
{
    scn_build_sprites(scene, scale);
    scn_material other = scene->materials[0];
    other.texture = scn_add_texture(scene, 512, scn_paint_atlas);
    scn_add_material(scene, other);
    const scn_motion motion = scene->motions[0];
    scene->draw_count = 0;
    for (uint32_t i = 0; i < scene->meshes[0].vertex_count / 4; i++) {
        const scn_draw quad = {
            .first_index = 6 * i, .index_count = 6, .first_vertex = 4 * i, .vertex_count = 4};
        scn_add_draw(scene, quad, (int)(i % 2), motion);
    }
}

// ---- The catalogue ----------------------------------------------------------------------------

const variant variants[] = {
    {"layers", build_layers, "8 axis-aligned blended layers, a texel to a pixel"},
    {"layers_stretched", build_layers_stretched, "`layers`, magnified"},
    {"blit", build_blit, "One opaque layer, a texel to a pixel"},
    {"layers_bgra", build_layers, "`layers` in BGRA", .bgra = true},
    {"stretched_bgra", build_layers_stretched, "`layers_stretched` in BGRA", .bgra = true},
    {"blit_bgra", build_blit, "`blit` in BGRA", .bgra = true},
    {"gradients", build_gradients, "8 blended layers of vertex colour"},
    {"minified", build_minified, "`fill` at about 3 texels a pixel, without mipmaps"},
    {"trilinear", build_trilinear, "`fill` at about 3 texels a pixel, with mipmaps"},
    {"texture_odd", build_texture_odd, "`fill` with wrapped textures of odd sizes"},
    {"texture_4096", build_texture_4096, "`fill` with a texture of 4096x4096"},
    {"unlit", build_unlit, "`interior` without lights"},
    {"vertex_lit", build_vertex_lit, "`interior` lit per vertex"},
    {"alpha_test", build_alpha_test, "`interior` through AlphaTestEffect"},
    {"translucent", build_translucent, "`interior` blended, with depth"},
    {"thin_triangles", build_thin_triangles, "5,000 triangles of about 700 pixels by 1"},
    {"long_lines", build_long_lines, "5,000 lines of about 700 pixels"},
    {"clipping", build_clipping, "50,000 triangles, each cut by the near and far planes"},
    {"tiles", build_tiles, "20,000 axis-aligned sprites, a texel to a pixel"},
    {"many_draws", build_many_draws, "`sprites` with a draw and a change of texture for each"},
    {"dense_msaa", scn_build_dense, "`dense` with 4 samples", 4},
    {"foliage_msaa", scn_build_foliage, "`foliage` with 4 samples", 4},
    {"lines_msaa", scn_build_lines, "`lines` with 4 samples; rastrum's are wider", 4},
    {"tiles_msaa", build_tiles, "`tiles` with 4 samples", 4},
    {"target_64", scn_build_thumbnail, "`thumbnail` at 64x64", 1, 64, 64},
    {"target_8k", scn_build_thumbnail, "`thumbnail` at 7680x4320", 1, 7680, 4320},
    {0}};

variant variant_find(const char *name)
{
    for (int i = 0; i < SCN_SCENE_COUNT; i++)
        if (variant_names(name, scn_name(i)))
            return (variant){.name = scn_name(i),
                             .build = scn_catalog[i].build,
                             .samples = scn_catalog[i].samples,
                             .width = scn_catalog[i].width,
                             .height = scn_catalog[i].height};
    const variant *found = variants;
    while (found->name && !variant_names(name, found->name))
        found++;
    return *found;
}

bool variant_names(const char *name, const char *base)
{
    const size_t length = strlen(base);
    return strncmp(name, base, length) == 0 &&
           (name[length] == '\0' || strcmp(name + length, SMALL_SUFFIX) == 0);
}

bool variant_build(scn_scene *scene, const char *name, bool small, uint32_t seed, float scale)
{
    if (!small && scn_create(scene, name, seed, scale)) return true;
    const variant found = variant_find(name);
    if (!found.name || !(scale > 0 && scale <= 64)) return false;

    const int divisor = small ? SMALL_DIVISOR : 1;
    *scene = (scn_scene){.name = found.name,
                         .width = (found.width ? found.width : 1920) / divisor,
                         .height = (found.height ? found.height : 1080) / divisor,
                         .samples = found.samples ? found.samples : 1,
                         .has_depth = true,
                         .clear_color = {24, 28, 40, 255},
                         .fog_end = 1,
                         .random_state = scn_hash(seed)};
    scn_use_default_lights(scene);
    found.build(scene, scale / (float)(divisor * divisor));
    scn_set_frame(scene, 0);
    return true;
}

bool variant_create(scn_scene *scene, const char *name, uint32_t seed, float scale)
{
    const char *base = variant_find(name).name;
    return base && variant_build(scene, base, strcmp(name, base) != 0, seed, scale);
}
