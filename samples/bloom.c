// Light brighter than white. Surfaces go to four targets at once, lamps add their light to a float
// texture, a chain of smaller ones spreads it, and a tone curve brings it to the screen. An
// occlusion query tells how much of the sun is in view, and so how strongly the lens flares.
#include "sample.h"

// rastrum_add_shaders writes these from the GLSL in shaders/.
#include "blur.h"
#include "flare.h"
#include "lamp.h"
#include "surface.h"

RST_DECLARE_STORE_SHADER(tone);

/// The outputs of surface.frag. The last three are the samplers of lamp.frag.
enum { LIGHT_TARGET, ALBEDO_TARGET, NORMAL_TARGET, POSITION_TARGET, SURFACE_TARGETS };
enum { PILLARS = 14, LAMPS = 10, BLURS = 6 };
/// Deferred shading has one sample a pixel, so edges are smoothed by drawing a larger picture.
enum { SUPERSAMPLING = 2 };

static const rst_vec3 sun = {-21.2f, 7.2f, -60};

typedef struct bloom {
    rst_point size;
    rst_texture *surfaces[SURFACE_TARGETS], *blurs[BLURS];
    rst_mat4 view_projection;
    uint64_t sun_samples, visible_sun_samples;
} bloom;

static void destroy(void *state)
{
    bloom *self = state;
    for (int32_t i = 0; i < SURFACE_TARGETS; i++)
        rst_texture_release(self->surfaces[i]);
    for (int32_t i = 0; i < BLURS; i++)
        rst_texture_release(self->blurs[i]);
    *self = (bloom){0};
}

static bool make_target(sample_host *host, rst_texture **target, rst_texture_format format,
                        int32_t halvings)
{
    const rst_image size = {.width = ((SUPERSAMPLING * host->target.width - 1) >> halvings) + 1,
                            .height = ((SUPERSAMPLING * host->target.height - 1) >> halvings) + 1};
    *target = rst_texture_create(&(rst_texture_desc){size, format}, &host->error);
    return *target;
}

static bool fit_targets(sample_host *host, bloom *self)
{
    static const rst_texture_format formats[] = {[LIGHT_TARGET] = RST_TEXTURE_RGBA16F,
                                                 [ALBEDO_TARGET] = RST_TEXTURE_SRGB8,
                                                 [NORMAL_TARGET] = RST_TEXTURE_RGBA16F,
                                                 [POSITION_TARGET] = RST_TEXTURE_RGBA32F};
    if (self->size.x == host->target.width && self->size.y == host->target.height) return true;
    destroy(self);
    for (int32_t i = 0; i < SURFACE_TARGETS; i++)
        if (!make_target(host, &self->surfaces[i], formats[i], 0)) return false;
    for (int32_t i = 0; i < BLURS; i++)
        if (!make_target(host, &self->blurs[i], RST_TEXTURE_RGBA16F, i + 2)) return false;
    self->size = (rst_point){host->target.width, host->target.height};
    return true;
}

// ---- Surfaces and lamps -----------------------------------------------------------------------

static rst_vec3 on_circle(float turns, float radius, float height)
{
    return (rst_vec3){radius * rst_sin(RST_TWO_PI * turns), height,
                      radius * rst_cos(RST_TWO_PI * turns)};
}

static lamp_uniforms lamp_at(const sample_host *host, int32_t index)
{
    const float turns = (float)index / LAMPS + 0.02f * host->time;
    const rst_vec4 hue = rst_color_to_vec4(sample_palette(index));
    const rst_vec3 color = {hue.x, hue.y, hue.z};
    return (lamp_uniforms){.center =
                               on_circle(turns, index % 2 ? 2.3f : 4.2f,
                                         0.75f + 0.3f * rst_sin(host->time + 2 * (float)index)),
                           .color = rst_vec3_multiply(color, rst_vec3_multiply(color, color)),
                           .reach = 3.5f};
}

static void draw_surface(sample_host *host, const bloom *self, rst_shape shape,
                         surface_uniforms uniforms, const rst_state *state)
{
    uniforms.view_projection = self->view_projection;
    rst_draw(host->context,
             &(rst_draw_desc){&surface, RST_BYTES(uniforms), {host->shapes[shape]}, state});
}

static void draw_temple(sample_host *host, const bloom *self)
{
    const rst_vec3 stone = {0.5f, 0.5f, 0.55f};
    draw_surface(
        host, self, RST_SHAPE_CYLINDER,
        (surface_uniforms){.world = sample_place((rst_vec3){13, 0.4f, 13}, (rst_vec3){0, -0.2f, 0}),
                           .albedo = {0.25f, 0.26f, 0.32f}},
        NULL);
    draw_surface(host, self, RST_SHAPE_SPHERE,
                 (surface_uniforms){.world = sample_place((rst_vec3){2, 2, 2}, (rst_vec3){0, 1, 0}),
                                    .albedo = stone},
                 NULL);
    for (int32_t i = 0; i < PILLARS; i++) {
        const float height = i > 2 && i < 12 ? 4 : 0.3f + 0.8f * sample_hash(i, 0);
        const rst_vec3 place = on_circle((float)i / PILLARS, 5.4f, height / 2);
        draw_surface(
            host, self, RST_SHAPE_CYLINDER,
            (surface_uniforms){.world = sample_place((rst_vec3){0.7f, height, 0.7f}, place),
                               .albedo = stone},
            NULL);
    }
    for (int32_t i = 0; i < LAMPS; i++) {
        const lamp_uniforms bulb = lamp_at(host, i);
        draw_surface(
            host, self, RST_SHAPE_SPHERE,
            (surface_uniforms){.world = sample_place((rst_vec3){0.2f, 0.2f, 0.2f}, bulb.center),
                               .emission = rst_vec3_multiply_scalar(bulb.color, 30)},
            NULL);
    }
}

static bool draw_surfaces(sample_host *host, bloom *self)
{
    rst_pass_desc pass = {.targets[LIGHT_TARGET].clear = {0.004f, 0.006f, 0.016f, 1}};
    for (int32_t i = 0; i < SURFACE_TARGETS; i++)
        pass.targets[i].texture = self->surfaces[i];
    rst_begin(host->context, &pass);
    draw_temple(host, self);

    // The sun is counted twice: all of it, writing nothing, and what passes the depth test.
    const surface_uniforms disc = {.world = sample_place((rst_vec3){3, 3, 3}, sun),
                                   .emission = {60, 34, 14}};
    self->sun_samples = self->visible_sun_samples = 0;
    draw_surface(host, self, RST_SHAPE_SPHERE, disc,
                 &(rst_state){.keep_channels = RST_CHANNEL_ALL,
                              .depth = RST_DEPTH_NONE,
                              .samples_passed = &self->sun_samples});
    draw_surface(host, self, RST_SHAPE_SPHERE, disc,
                 &(rst_state){.samples_passed = &self->visible_sun_samples});
    return rst_end(host->context, &host->error);
}

static bool draw_lamps(sample_host *host, const bloom *self)
{
    // Light has no alpha, so this blending adds it. The far side of a lamp's sphere covers all that
    // it reaches, even from inside.
    const rst_state state = {RST_BLEND_ALPHA, .depth = RST_DEPTH_NONE, .cull = RST_CULL_CLOCKWISE};
    const rst_texture_slot slots[] = {{self->surfaces[ALBEDO_TARGET]},
                                      {self->surfaces[NORMAL_TARGET]},
                                      {self->surfaces[POSITION_TARGET]}};
    const lamp_uniforms sunlight = {.center = sun, .color = {4000, 2300, 1000}, .reach = 200};
    rst_begin(host->context,
              &(rst_pass_desc){.texture = self->surfaces[LIGHT_TARGET], .keep_color = true});
    for (int32_t i = 0; i <= LAMPS; i++) {
        lamp_uniforms uniforms = i < LAMPS ? lamp_at(host, i) : sunlight;
        uniforms.view_projection = self->view_projection;
        uniforms.eye = rst_orbit_eye(host->orbit);
        rst_draw(host->context, &(rst_draw_desc){&lamp,
                                                 RST_BYTES(uniforms),
                                                 {host->shapes[RST_SHAPE_SPHERE]},
                                                 &state,
                                                 slots,
                                                 LENGTH(slots)});
    }
    return rst_end(host->context, &host->error);
}

// ---- The lens ---------------------------------------------------------------------------------

static void draw_square(sample_host *host, const rst_shader *shader, rst_bytes uniforms,
                        rst_texture *texture)
{
    static const rst_vec3 corners[] = {{-1, 1}, {1, 1}, {-1, -1}, {1, -1}};
    const rst_geometry square = {
        .layout = &rst_layout_p, RST_BYTES(corners), .primitive = RST_TRIANGLE_STRIP};
    rst_draw(host->context, &(rst_draw_desc){shader, uniforms, square,
                                             &(rst_state){RST_BLEND_ALPHA, .depth = RST_DEPTH_NONE},
                                             &(rst_texture_slot){texture, RST_LINEAR_CLAMP}, 1});
}

/// Adds `share` of a texture to the target, blurred over `texels` of its own.
static void add_blurred(sample_host *host, rst_texture *texture, float texels, float share)
{
    const rst_texture_info size = rst_texture_describe(texture);
    const blur_uniforms uniforms = {
        .share = share, .spread = {texels / (float)size.width, texels / (float)size.height}};
    draw_square(host, &blur, (rst_bytes)RST_BYTES(uniforms), texture);
}

/// Down the chain and up again, after which the first texture holds blurs of every width.
static bool spread_light(sample_host *host, const bloom *self)
{
    for (int32_t step = 0; step < 2 * BLURS - 1; step++) {
        const bool down = step < BLURS;
        const int32_t to = down ? step : 2 * BLURS - 2 - step;
        rst_texture *from =
            !step ? self->surfaces[LIGHT_TARGET] : self->blurs[down ? to - 1 : to + 1];
        rst_begin(host->context, &(rst_pass_desc){.texture = self->blurs[to], .keep_color = !down});
        add_blurred(host, from, down ? 2 : 1.5f, down ? 1 : 0.85f);
        if (!rst_end(host->context, &host->error)) return false;
    }
    return true;
}

/// Reflections inside a lens lie on the line from the light through the picture's centre.
static void draw_flare(sample_host *host, const bloom *self)
{
    if (!self->visible_sun_samples) return;
    const float strength = (float)self->visible_sun_samples / (float)self->sun_samples;
    const rst_vec4 clip =
        rst_vec4_transform((rst_vec4){sun.x, sun.y, sun.z, 1}, self->view_projection);
    const rst_vec2 center = {clip.x / clip.w, clip.y / clip.w};
    const flare_uniforms streak = {.center = center,
                                   .extent = {0.7f, 0.012f},
                                   .color = {0.5f * strength, 0.35f * strength, 0.3f * strength}};
    draw_square(host, &flare, (rst_bytes)RST_BYTES(streak), NULL);
    for (int32_t i = 0; i < 6; i++) {
        const float radius = 0.04f + 0.16f * sample_hash(i, 1);
        const rst_vec4 hue = rst_color_to_vec4(sample_palette(i));
        const flare_uniforms ghost = {
            .center = rst_vec2_multiply_scalar(center, 0.6f - 0.37f * (float)i),
            .extent = {radius * (float)self->size.y / (float)self->size.x, radius},
            .color = rst_vec3_multiply_scalar((rst_vec3){hue.x, hue.y, hue.z},
                                              0.006f * strength / radius)};
        draw_square(host, &flare, (rst_bytes)RST_BYTES(ghost), NULL);
    }
}

static bool draw(sample_host *host, void *state)
{
    bloom *self = state;
    if (!fit_targets(host, self)) return false;
    const sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    self->view_projection = rst_mat4_multiply(
        panel.effect.view, rst_mat4_perspective_field_of_view(host->orbit.field_of_view,
                                                              panel.aspect_ratio, 0.1f, 1000));
    if (!draw_surfaces(host, self) || !draw_lamps(host, self) || !spread_light(host, self))
        return false;

    rst_begin(host->context, &(rst_pass_desc){host->target, .store_shader = &tone});
    add_blurred(host, self->surfaces[LIGHT_TARGET], 0, 1);
    add_blurred(host, self->blurs[0], 1, 0.06f);
    draw_flare(host, self);
    return rst_end(host->context, &host->error);
}

const sample sample_bloom = {
    .name = "bloom",
    .keys = "Drag: orbit, and hide the sun behind a pillar     Wheel: zoom",
    .time = 2,
    .orbit = {{0, 1.3f, 0}, .azimuth = 0.05f, .elevation = 0.13f, .distance = 11, 0.7f},
    .state_size = sizeof(bloom),
    .draw = draw,
    .destroy = destroy,
};
