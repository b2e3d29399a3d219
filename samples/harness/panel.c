#include "sample.h"

rst_color sample_palette(int32_t index)
{
    const rst_color colors[] = {SAMPLE_CORAL, SAMPLE_AMBER, SAMPLE_TEAL, SAMPLE_SKY, SAMPLE_VIOLET};
    return colors[index % LENGTH(colors)];
}

rst_color sample_rainbow(float amount)
{
    const float place = amount * 4;
    const int32_t index = (int32_t)place;
    return rst_color_lerp(sample_palette(index), sample_palette(index + 1), place - (float)index);
}

static rst_lighting soft_lighting(void)
{
    return (rst_lighting){
        .ambient_color = {0.30f, 0.32f, 0.40f},
        .lights = {{true, {-0.42f, -0.74f, -0.52f}, {0.74f, 0.70f, 0.60f}, {1, 1, 1}},
                   {true, {0.80f, -0.10f, -0.59f}, {0.14f, 0.16f, 0.22f}},
                   {true, {0.20f, -0.30f, 0.93f}, {0.22f, 0.22f, 0.26f}, {0.5f, 0.5f, 0.6f}}}};
}

static int32_t pixels_at(float fraction, int32_t size)
{
    return (int32_t)(fraction * (float)size + 0.5f);
}

sample_panel sample_panel_at(sample_host *host, float x, float y, float width, float height)
{
    const rst_image target = host->target;
    const int32_t left = pixels_at(x, target.width), top = pixels_at(y, target.height);
    const rst_rect rect = {left, top, pixels_at(x + width, target.width) - left,
                           pixels_at(y + height, target.height) - top};
    // A picture of a few pixels has no room for every panel.
    const rst_image image = rst_rect_has_area(rect) ? rst_image_crop(target, rect) : target;

    sample_panel panel = {.host = host, .image = image, .effect = rst_basic_effect_default()};
    panel.size = (rst_vec2){(float)image.width, (float)image.height};
    panel.aspect_ratio = panel.size.x / panel.size.y;
    panel.effect.view = rst_orbit_view(host->orbit);
    panel.effect.projection = rst_mat4_perspective_field_of_view(host->orbit.field_of_view,
                                                                 panel.aspect_ratio, 0.1f, 500);
    panel.effect.lighting = soft_lighting();
    panel.effect.lighting_enabled = panel.effect.prefer_per_pixel_lighting = true;
    panel.effect.specular_color = (rst_vec3){0.3f, 0.3f, 0.3f};
    panel.effect.specular_power = 48;
    return panel;
}

void sample_begin(const sample_panel *panel)
{
    rst_begin(panel->host->context,
              &(rst_pass_desc){.color = panel->image, .reverse_z = panel->reverse_z, .samples = 4});
    sample_draw_gradient(panel, (rst_color){24, 30, 48, 255}, (rst_color){44, 54, 82, 255});
}

bool sample_end(const sample_panel *panel, const char *caption)
{
    sample_host *host = panel->host;
    const int32_t width = panel->image.width, height = panel->image.height;
    if (caption)
        sample_draw_text(host, caption,
                         (rst_vec2){panel->size.x / 2, panel->size.y - 8 * host->unit},
                         (rst_vec2){0.5f, 1}, SAMPLE_CHALK);
    if (width < host->target.width)
        sample_fill(host, (rst_rect){width - 1, 0, 1, height}, SAMPLE_NIGHT);
    if (height < host->target.height)
        sample_fill(host, (rst_rect){0, height - 1, width, 1}, SAMPLE_NIGHT);
    return rst_end(host->context, &host->error);
}

void sample_draw_gradient(const sample_panel *panel, rst_color top, rst_color bottom)
{
    const rst_vertex_pc corners[] = {
        {{-1, -1, 0}, bottom}, {{-1, 1, 0}, top}, {{1, -1, 0}, bottom}, {{1, 1, 0}, top}};
    rst_basic_effect effect = rst_basic_effect_default();
    effect.vertex_color_enabled = true;
    rst_draw_basic(panel->host->context, &effect,
                   &(rst_geometry){.layout = &rst_layout_pc,
                                   .vertices = RST_BYTES(corners),
                                   .primitive = RST_TRIANGLE_STRIP},
                   &(rst_state){.depth = RST_DEPTH_NONE});
}

void sample_draw_text(sample_host *host, const char *text, rst_vec2 position, rst_vec2 anchor,
                      rst_color color)
{
    const rst_vec2 offset = rst_vec2_multiply(rst_font_measure(host->font, text), anchor);
    const rst_vec2 corner = rst_point_to_vec2(rst_point_floor(rst_vec2_subtract(position, offset)));
    rst_sprite_batch_begin(host->sprites, NULL);
    rst_sprite_batch_draw_text(host->sprites, rst_text_at(host->font, text, corner, color));
    rst_sprite_batch_end(host->sprites);
}

void sample_fill(sample_host *host, rst_rect rect, rst_color color)
{
    rst_sprite sprite = rst_sprite_in(host->white, rect);
    sprite.tint = color;
    rst_sprite_batch_begin(host->sprites, NULL);
    rst_sprite_batch_draw(host->sprites, sprite);
    rst_sprite_batch_end(host->sprites);
}
