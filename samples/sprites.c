// Two dimensions: sprites, text and rectangles; why colours are premultiplied by alpha; and a
// matrix that changes colour space.
#include "sample.h"

#include <math.h>

typedef struct sprites {
    rst_texture *star, *premultiplied, *straight, *wheel, *channels[3];
} sprites;

static rst_vec4 paint_star(rst_vec2 uv)
{
    const rst_vec2 p = {2 * uv.x - 1, 2 * uv.y - 1};
    const float edge = 0.74f + 0.2f * rst_cos(5 * rst_atan2(p.x, -p.y));
    const float shade = 1 - 0.25f * rst_vec2_length(p);
    return (rst_vec4){shade, shade, shade, (edge - rst_vec2_length(p)) * 24};
}

static rst_vec4 paint_wheel(rst_vec2 uv)
{
    const rst_vec2 p = {2 * uv.x - 1, 2 * uv.y - 1};
    const float hue = rst_atan2(p.y, p.x), radius = rst_vec2_length(p), third = RST_TWO_PI / 3;
    return (rst_vec4){0.6f + radius * rst_cos(hue) / 2, 0.6f + radius * rst_cos(hue + third) / 2,
                      0.6f + radius * rst_cos(hue - third) / 2, (0.98f - radius) * 48};
}

// The wheel in YCbCr, with all but one channel made neutral, and back in RGB.
static rst_vec4 paint_channel(rst_vec2 uv, rst_vec3 keep)
{
    const rst_vec4 rgba = rst_vec4_clamp(paint_wheel(uv), RST_VEC4_ZERO, RST_VEC4_ONE);
    const rst_vec3 grey = {0.5f, 0.5f, 0.5f};
    rst_vec3 ycbcr = rst_vec3_transform(rst_vec4_xyz(rgba), rst_mat4_rgb_to_ycbcr(RST_YCBCR_BT709));
    ycbcr = rst_vec3_add(grey, rst_vec3_multiply(rst_vec3_subtract(ycbcr, grey), keep));
    return rst_vec4_from_vec3(rst_vec3_transform(ycbcr, rst_mat4_ycbcr_to_rgb(RST_YCBCR_BT709)),
                              rgba.w);
}

static rst_vec4 paint_luma(rst_vec2 uv)
{
    return paint_channel(uv, RST_VEC3_UNIT_X);
}

static rst_vec4 paint_blue_difference(rst_vec2 uv)
{
    return paint_channel(uv, RST_VEC3_UNIT_Y);
}

static rst_vec4 paint_red_difference(rst_vec2 uv)
{
    return paint_channel(uv, RST_VEC3_UNIT_Z);
}

static bool create(sample_host *host, void *state)
{
    sprites *self = state;
    self->star = sample_paint(host, 64, paint_star);
    self->wheel = sample_paint(host, 96, paint_wheel);
    self->channels[0] = sample_paint(host, 96, paint_luma);
    self->channels[1] = sample_paint(host, 96, paint_blue_difference);
    self->channels[2] = sample_paint(host, 96, paint_red_difference);

    // As paint programs save it: the transparent texels are black.
    static const char heart[][10] = {"         ", "  ## ##  ", " ####### ",
                                     " ####### ", " ####### ", "  #####  ",
                                     "   ###   ", "    #    ", "         "};
    rst_color texels[9][9];
    for (int y = 0; y < 9; y++)
        for (int x = 0; x < 9; x++)
            texels[y][x] = heart[y][x] == '#' ? SAMPLE_CORAL : RST_TRANSPARENT;
    rst_texture_desc desc = {.image = {texels, 9, 9, .format = RST_RGBA8_STRAIGHT}};
    self->premultiplied = rst_texture_create(&desc, &host->error);
    desc.keep_straight = true;
    self->straight = rst_texture_create(&desc, &host->error);
    return host->error.code == RST_OK;
}

// The batch's transform is a 2D camera: here, layout units from the middle of the panel.
static void begin_centred(const sample_panel *panel, rst_blend blend)
{
    const float unit = panel->host->unit;
    const rst_mat4 camera = sample_place((rst_vec3){unit, unit, 1},
                                         (rst_vec3){panel->size.x / 2, panel->size.y / 2, 0});
    // Blending straight alpha would also thin the alpha of the opaque backdrop.
    const rst_state state = {
        .blend = blend, .keep_channels = RST_CHANNEL_ALPHA, .depth = RST_DEPTH_NONE};
    rst_sprite_batch_begin(panel->host->sprites,
                           &(rst_sprite_batch_desc){.state = &state, .transform = &camera});
}

static void draw_rect(sample_host *host, rst_rect rect, rst_color color)
{
    rst_sprite sprite = rst_sprite_in(host->white, rect);
    sprite.tint = color;
    rst_sprite_batch_draw(host->sprites, sprite);
}

static bool draw_swarm(sample_host *host, const sprites *self)
{
    enum { STARS = 260 };
    const sample_panel panel = sample_panel_at(host, 0, 0, 0.55f, 1);
    sample_begin(&panel);
    begin_centred(&panel, RST_BLEND_ALPHA);
    for (int i = 0; i < STARS; i++) {
        const float outward = sqrtf((float)i / STARS), golden_angle = 2.3999632f;
        const float angle = (float)i * golden_angle + 0.2f * host->time;
        rst_sprite star =
            rst_sprite_at(self->star, (rst_vec2){185 * outward * rst_cos(angle),
                                                 185 * outward * rst_sin(angle) - 12});
        star.origin = (rst_vec2){32, 32};
        star.scale = rst_vec2_multiply_scalar(RST_VEC2_ONE, 0.2f + 0.17f * outward);
        star.rotation = angle + host->time;
        star.tint = sample_rainbow(outward);
        rst_sprite_batch_draw(host->sprites, star);
    }
    rst_sprite_batch_end(host->sprites);
    return sample_end(&panel, "260 sprites in one draw");
}

static bool draw_rectangles(sample_host *host)
{
    const sample_panel panel = sample_panel_at(host, 0.55f, 0, 0.45f, 0.32f);
    const rst_rect fixed = {-150, -52, 110, 62};
    const rst_rect moving = {(int32_t)(-110 + 30 * rst_sin(host->time)), -28, 90, 62};
    sample_begin(&panel);
    begin_centred(&panel, RST_BLEND_ALPHA);
    draw_rect(host, fixed, SAMPLE_SKY);
    draw_rect(host, moving, SAMPLE_TEAL);
    draw_rect(host, rst_rect_intersect(fixed, moving), SAMPLE_CHALK);

    rst_text text = rst_text_at(host->font, "Voilà, señor!\nŽluťoučký kůň\n½ × 360° = 180°",
                                (rst_vec2){92, -10}, SAMPLE_AMBER);
    text.origin = rst_vec2_multiply_scalar(rst_font_measure(host->font, text.string), 0.5f);
    text.scale = (rst_vec2){1 / host->unit, 1 / host->unit};
    text.rotation = -0.15f * rst_sin(host->time);
    rst_sprite_batch_draw_text(host->sprites, text);
    rst_sprite_batch_end(host->sprites);
    return sample_end(&panel, "Rectangles and text");
}

// Filtering mixes neighbouring texels. With straight alpha, the unseen black bleeds into the edge.
static bool draw_heart(sample_host *host, float x, rst_texture *heart, rst_blend blend,
                       const char *caption)
{
    const sample_panel panel = sample_panel_at(host, x, 0.32f, 0.225f, 0.36f);
    sample_begin(&panel);
    begin_centred(&panel, blend);
    draw_rect(host, (rst_rect){-64, -68, 128, 114}, SAMPLE_CHALK);
    rst_sprite_batch_draw(host->sprites, rst_sprite_in(heart, (rst_rect){-54, -63, 108, 108}));
    rst_sprite_batch_end(host->sprites);
    return sample_end(&panel, caption);
}

static bool draw_channels(sample_host *host, const sprites *self)
{
    const sample_panel panel = sample_panel_at(host, 0.55f, 0.68f, 0.45f, 0.32f);
    sample_begin(&panel);
    begin_centred(&panel, RST_BLEND_ALPHA);
    for (int i = 0; i < 4; i++)
        rst_sprite_batch_draw(host->sprites, rst_sprite_in(i ? self->channels[i - 1] : self->wheel,
                                                           (rst_rect){84 * i - 164, -50, 76, 76}));
    rst_sprite_batch_end(host->sprites);
    return sample_end(&panel, "RGB through a matrix: Y, Cb and Cr");
}

static bool draw(sample_host *host, void *state)
{
    const sprites *self = state;
    return draw_swarm(host, self) && draw_rectangles(host) &&
           draw_heart(host, 0.55f, self->premultiplied, RST_BLEND_ALPHA, "Premultiplied") &&
           draw_heart(host, 0.775f, self->straight, RST_BLEND_NON_PREMULTIPLIED,
                      "Straight alpha") &&
           draw_channels(host, self);
}

static void destroy(void *state)
{
    sprites *self = state;
    rst_texture_release(self->star);
    rst_texture_release(self->premultiplied);
    rst_texture_release(self->straight);
    rst_texture_release(self->wheel);
    for (int32_t i = 0; i < LENGTH(self->channels); i++)
        rst_texture_release(self->channels[i]);
}

const sample sample_sprites = {
    .name = "sprites",
    .keys = "Resize the window to scale the layout",
    .time = 1,
    .state_size = sizeof(sprites),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
