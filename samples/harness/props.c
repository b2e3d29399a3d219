#include "sample.h"

#include <math.h>

rst_mat4 sample_place(rst_vec3 size, rst_vec3 position)
{
    return rst_mat4_compose(size, RST_QUAT_IDENTITY, position);
}

void sample_draw_shape(const sample_panel *panel, rst_shape shape, rst_mat4 world, rst_color color)
{
    rst_basic_effect effect = panel->effect;
    effect.world = rst_mat4_multiply(world, effect.world);
    effect.diffuse_color = rst_vec3_multiply(effect.diffuse_color, rst_color_to_vec3(color));
    rst_draw_basic(panel->host->context, &effect,
                   &(rst_geometry){.mesh = panel->host->shapes[shape]}, &panel->state);
}

void sample_draw_ball(const sample_panel *panel, rst_vec3 center, float diameter, rst_color color)
{
    const rst_vec3 size = {diameter, diameter, diameter};
    sample_draw_shape(panel, RST_SHAPE_SPHERE, sample_place(size, center), color);
}

void sample_draw_rod(const sample_panel *panel, rst_vec3 from, rst_vec3 to, float diameter,
                     rst_color color)
{
    const rst_vec3 along = rst_vec3_subtract(to, from);
    const rst_vec3 other = fabsf(along.x) < fabsf(along.y) ? RST_VEC3_UNIT_X : RST_VEC3_UNIT_Y;
    const rst_vec3 right = rst_vec3_normalize(rst_vec3_cross(along, other));
    const rst_vec3 back = rst_vec3_normalize(rst_vec3_cross(right, along));
    const rst_mat4 world =
        rst_mat4_from_rows(rst_vec3_multiply_scalar(right, diameter), along,
                           rst_vec3_multiply_scalar(back, diameter), rst_vec3_lerp(from, to, 0.5f));
    sample_draw_shape(panel, RST_SHAPE_CYLINDER, world, color);
}

void sample_draw_ground(const sample_panel *panel, rst_vec3 center, float side)
{
    sample_panel ground = *panel;
    ground.effect.texture_enabled = true;
    ground.effect.texture = panel->host->checker;
    sample_draw_shape(&ground, RST_SHAPE_PLANE, sample_place((rst_vec3){side, 1, side}, center),
                      SAMPLE_SLATE);
}

void sample_draw_aeroplane(const sample_panel *panel, rst_mat4 world)
{
    const struct {
        rst_vec3 size, position;
        rst_color color;
    } parts[] = {
        {{0.42f, 0.42f, 1.7f}, {0, 0, 0}, SAMPLE_CHALK},
        {{0.26f, 0.3f, 0.56f}, {0, 0.14f, -0.2f}, SAMPLE_SKY},
        {{2, 0.08f, 0.52f}, {0, -0.06f, -0.14f}, SAMPLE_CORAL},
        {{0.8f, 0.05f, 0.26f}, {0, 0.03f, 0.7f}, SAMPLE_CORAL},
        {{0.05f, 0.46f, 0.28f}, {0, 0.19f, 0.7f}, SAMPLE_CORAL},
        {{0.16f, 0.16f, 0.2f}, {0, 0, -0.84f}, SAMPLE_AMBER},
        {{0.1f, 0.76f, 0.03f}, {0, 0, -0.86f}, SAMPLE_AMBER},
        {{0.1f, 0.1f, 0.2f}, {-0.98f, -0.06f, -0.14f}, RST_RED},
        {{0.1f, 0.1f, 0.2f}, {0.98f, -0.06f, -0.14f}, RST_SPRING_GREEN},
    };
    for (int32_t i = 0; i < LENGTH(parts); i++) {
        const rst_mat4 local = sample_place(parts[i].size, parts[i].position);
        sample_draw_shape(panel, RST_SHAPE_SPHERE, rst_mat4_multiply(local, world), parts[i].color);
    }
}

rst_texture *sample_paint(sample_host *host, int32_t size, rst_vec4 (*paint)(rst_vec2 uv))
{
    const rst_image image = rst_image_create(size, size, RST_RGBA8_STRAIGHT, &host->error);
    if (!image.pixels) return NULL;
    for (int32_t y = 0; y < size; y++) {
        rst_color *row = rst_image_row(image, y);
        for (int32_t x = 0; x < size; x++) {
            const rst_vec2 centre = {(float)x + 0.5f, (float)y + 0.5f};
            row[x] = rst_color_from_vec4(paint(rst_vec2_divide_scalar(centre, (float)size)));
        }
    }
    rst_texture *texture =
        rst_texture_create(&(rst_texture_desc){.image = image, .mipmaps = true}, &host->error);
    rst_image_destroy(image);
    return texture;
}

float sample_axis(const sample_host *host, char negative, char positive)
{
    const bool *held = host->input.held;
    return (float)(held[(unsigned char)positive] - held[(unsigned char)negative]);
}

float sample_hash(int32_t a, int32_t b)
{
    uint32_t bits = (uint32_t)a * 0x9E3779B1u + (uint32_t)b * 0x85EBCA77u + 1;
    bits = (bits ^ bits >> 15) * 0x2C1B3C6Du;
    bits = (bits ^ bits >> 13) * 0x297A2D39u;
    return (float)(bits >> 8) * 0x1p-24f;
}
