#include "pictures.h"

// banded_shader.c
RST_DECLARE_SHADER(banded_shader);

enum { VERTEX_COUNT = 60, COLUMNS = 4 };

static float scattered(int32_t index, int32_t series)
{
    return (float)(rst_point_hash((rst_point){index, series}) % 2001) / 1000 - 1;
}

// Triangles that pass both depth planes and the eye. Each column moves the one mesh's vertices.
static bool draw_columns(rst_context *context, rst_image image, rst_error *error)
{
    rst_vec3 positions[VERTEX_COUNT] = {{0}};
    rst_color colors[VERTEX_COUNT];
    const rst_attribute_array arrays[] = {{RST_POSITION, RST_FLOAT3, RST_BYTES(positions)},
                                          {RST_COLOR, RST_UNORM8X4, RST_BYTES(colors)}};
    rst_mesh *mesh = rst_mesh_create(&(rst_mesh_desc){.arrays = arrays, .array_count = 1}, error);
    rst_basic_effect effect = rst_basic_effect_default();
    effect.vertex_color_enabled = true;
    effect.view = rst_mat4_look_at((rst_vec3){0, 0, 0.9f}, RST_VEC3_ZERO, RST_VEC3_UP);
    effect.projection = rst_mat4_perspective_field_of_view(2, 0.5f, 0.6f, 1.2f);
    bool ok = mesh != NULL;
    for (int32_t column = 0; ok && column < COLUMNS; column++) {
        for (int32_t i = 0; i < VERTEX_COUNT; i++) {
            const int32_t n = column * VERTEX_COUNT + i;
            positions[i] = (rst_vec3){scattered(n, 0), scattered(n, 1), scattered(n, 2)};
            colors[i] = rst_color_from_packed(rst_point_hash((rst_point){n, 3}) | 0xFF000000);
        }
        ok = rst_mesh_update(mesh, &(rst_mesh_change){.arrays = arrays, .array_count = 1}, error);
        const int32_t width = image.width / COLUMNS;
        const rst_state state = {.cull = RST_CULL_NONE,
                                 .viewport = {column * width, 0, width, image.height},
                                 .depth_clamp = column > 0};
        const rst_geometry geometry = {mesh, .arrays = arrays + 1, .array_count = 1};
        rst_draw_basic(context, &effect, &geometry, &state);
    }
    rst_mesh_release(mesh);
    return ok;
}

static bool draw_flipped_text(rst_context *context, rst_error *error)
{
    rst_sprite_batch *batch = rst_sprite_batch_create(context, error);
    rst_font *font = batch ? rst_font_create(&(rst_font_desc){.size = 50}, error) : NULL;
    if (font) {
        const float period = 23;
        rst_sprite_batch_begin(batch, &(rst_sprite_batch_desc){.shader = &banded_shader,
                                                               .uniforms = RST_BYTES(period)});
        for (int32_t flips = 0; flips < 4; flips++) {
            rst_text text =
                rst_text_at(font, "Rg\nFjord", (rst_vec2){30 + 150 * (float)flips, 90}, RST_WHITE);
            text.flip_horizontally = flips & 1;
            text.flip_vertically = flips & 2;
            text.rotation = 0.1f * (float)flips;
            rst_sprite_batch_draw_text(batch, text);
        }
        rst_sprite_batch_end(batch);
    }
    const bool drawn = font != NULL;
    rst_font_destroy(font);
    rst_sprite_batch_destroy(batch);
    return drawn;
}

bool draw_streams(rst_context *context, rst_image image, rst_error *error)
{
    rst_begin(context, &(rst_pass_desc){.color = image, .clear = RST_BLACK});
    const bool recorded = draw_columns(context, image, error) && draw_flipped_text(context, error);
    return rst_end(context, recorded ? error : NULL) && recorded;
}
