// Draws a script through rastrum's public calls.
#include "blur_shader.h"
#include "script.h"

static const rst_vertex_layout LAYOUT = {
    sizeof(script_vertex),
    {[RST_POSITION] = {RST_FLOAT3, offsetof(script_vertex, position)},
     [RST_NORMAL] = {RST_FLOAT3, offsetof(script_vertex, normal)},
     [RST_TEXCOORD] = {RST_FLOAT2, offsetof(script_vertex, uv)},
     [RST_COLOR] = {RST_UNORM8X4, offsetof(script_vertex, color)}}};

static const script *play;
static rst_context *context;
static rst_geometry geometries[MAX_MESHES];
static rst_texture *textures[MAX_TEXTURES];
static _Alignas(64) rst_color screen[WIDTH * HEIGHT];
static rst_error error;

static rst_geometry upload_mesh(const script_mesh *mesh)
{
    const rst_mesh_desc desc = {mesh->points ? &rst_layout_pc : &LAYOUT, script_vertex_bytes(mesh),
                                script_index_bytes(mesh)};
    if (mesh->loose)
        return (rst_geometry){
            .layout = desc.layout, .vertices = desc.vertices, .indices = desc.indices};
    rst_mesh *uploaded = rst_mesh_create(&desc, &error);
    require(uploaded, error.message);
    return (rst_geometry){uploaded, .primitive = mesh->points ? RST_POINTS : RST_TRIANGLES};
}

static void prepare(const char *name, uint32_t seed, rst_context *given)
{
    play = script_write(name, seed);
    context = given;
    for (int32_t i = 0; i < play->mesh_count; i++)
        geometries[i] = upload_mesh(&play->meshes[i]);
    for (int32_t i = 0; i < play->texture_count; i++) {
        const script_texture *source = &play->textures[i];
        const bool depth = source->image.format == RST_FLOAT32;
        const rst_texture_desc desc = {source->image, depth ? RST_TEXTURE_DEPTH : RST_TEXTURE_RGBA8,
                                       source->mipmaps};
        textures[i] = rst_texture_create(&desc, &error);
        require(textures[i], error.message);
    }
}

static void record(const script_draw *draw, rst_basic_effect *effect)
{
    rst_geometry geometry = geometries[draw->mesh];
    geometry.first = draw->first;
    geometry.count = draw->count;
    const rst_state state = {.blend = draw->blended ? RST_BLEND_ALPHA : RST_BLEND_OPAQUE,
                             .depth = draw->flat ? RST_DEPTH_NONE : RST_DEPTH_DEFAULT,
                             .cull = draw->two_sided ? RST_CULL_NONE : RST_CULL_COUNTER_CLOCKWISE,
                             .scissor_enabled = draw->scissor.width > 0,
                             .scissor = draw->scissor};
    effect->world = draw->world;
    effect->texture_enabled = draw->look & TEXTURED;
    effect->vertex_color_enabled = draw->look & COLORED;
    effect->lighting_enabled = draw->look & (VERTEX_LIT | PIXEL_LIT);
    effect->prefer_per_pixel_lighting = draw->look & PIXEL_LIT;
    effect->texture = draw->texture == NO_TEXTURE ? NULL : textures[draw->texture];
    effect->sampler = draw->flat ? RST_LINEAR_CLAMP : RST_LINEAR_WRAP;
    if (!(draw->look & BLURRED)) {
        rst_draw_basic(context, effect, &geometry, &state);
        return;
    }
    const blur_uniforms uniforms = {effect->projection, draw->blur_step};
    const rst_texture_slot slot = {effect->texture, effect->sampler};
    rst_draw(context,
             &(rst_draw_desc){&blur_shader, RST_BYTES(uniforms), geometry, &state, &slot, 1});
}

static void frame(void)
{
    rst_basic_effect effect = rst_basic_effect_default();
    effect.specular_color = RST_VEC3_ZERO;
    effect.lighting.ambient_color = (rst_vec3){0.3f, 0.3f, 0.3f};
    effect.lighting.lights[0] = (rst_directional_light){true, SCRIPT_LIGHT, {0.7f, 0.7f, 0.7f}};
    for (const script_pass *pass = play->passes; pass < play->passes + play->pass_count; pass++) {
        rst_pass_desc desc = {.clear = SCRIPT_CLEAR, .samples = pass->samples};
        if (pass->target == SCREEN)
            desc.color = (rst_image){screen, WIDTH, HEIGHT};
        else if (script_draws_depth(play, pass))
            desc.depth_texture = textures[pass->target];
        else
            desc.texture = textures[pass->target];
        effect.view = pass->view;
        effect.projection = pass->projection;
        rst_begin(context, &desc);
        for (int32_t i = 0; i < pass->draw_count; i++)
            record(&pass->draws[i], &effect);
        require(rst_end(context, &error), error.message);
    }
}

static rst_image picture(void)
{
    const script_pass *last = &play->passes[play->pass_count - 1];
    if (last->target == SCREEN) return (rst_image){screen, WIDTH, HEIGHT};
    static float depths[WIDTH * HEIGHT];
    const rst_image part = {depths, WIDTH, HEIGHT, 0, RST_FLOAT32};
    const rst_texture_region corner = {.x = CHECKED_X, .y = CHECKED_Y};
    require(rst_texture_read(textures[last->target], &corner, part, &error), error.message);
    return part;
}

const contestant script_on_rastrum = {prepare, frame, picture};
