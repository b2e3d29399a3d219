// Bands of one picture, each holding the bytes of a target of another format.
#include "pictures.h"

enum { CORNERS = 90 };

static float next_number(uint32_t *seed)
{
    *seed = *seed * 1664525 + 1013904223;
    return (float)(*seed >> 8) * 0x1p-24f;
}

static void draw_shapes(rst_context *context, uint32_t seed, rst_primitive primitive,
                        rst_state state)
{
    rst_vertex_pc corners[CORNERS];
    for (int i = 0; i < CORNERS; i++) {
        float n[7];
        for (int k = 0; k < 7; k++)
            n[k] = next_number(&seed);
        corners[i] = (rst_vertex_pc){{2.2f * n[0] - 1.1f, 2.2f * n[1] - 1.1f, n[2]},
                                     rst_color_from_vec4((rst_vec4){n[3], n[4], n[5], n[6]})};
    }
    rst_basic_effect effect = rst_basic_effect_default();
    effect.vertex_color_enabled = true;
    state.cull = RST_CULL_NONE;
    rst_draw_basic(
        context, &effect,
        &(rst_geometry){.layout = &rst_layout_pc, RST_BYTES(corners), .primitive = primitive},
        &state);
}

static bool draw_band(rst_context *context, rst_pass_desc pass, uint64_t *passed, rst_error *error)
{
    rst_begin(context, &pass);
    draw_shapes(context, 1, RST_TRIANGLES,
                (rst_state){.alpha_to_coverage = true, .samples_passed = passed});
    draw_shapes(context, 2, RST_TRIANGLES,
                (rst_state){RST_BLEND_ADDITIVE, .depth = RST_DEPTH_READ,
                            .stencil.front.pass = RST_STENCIL_INCREMENT});
    draw_shapes(context, 3, RST_LINES,
                (rst_state){RST_BLEND_STRAIGHT_ALPHA, .depth_bias = -0.1f, .slope_depth_bias = 2,
                            .line_width = 3.5f});
    draw_shapes(context, 4, RST_POINTS, (rst_state){.depth_bias = -0.2f, .point_size = 5});
    return rst_end(context, error);
}

/// As many pixels as fit into the band's rows.
static rst_image band_of(rst_image image, int32_t index, int32_t count, rst_pixel_format format)
{
    const int32_t height = image.height / count;
    return (rst_image){rst_image_row(image, index * height), image.width / 4, height,
                       image.width * (ptrdiff_t)sizeof(rst_color), format};
}

bool draw_targets(rst_context *context, rst_image image, rst_error *error)
{
    const rst_pixel_format formats[] = {RST_SRGB8, RST_R8, RST_RGBA16F, RST_RGBA32F, RST_R32F};
    enum { FORMATS = sizeof formats / sizeof *formats, BANDS = 2 * FORMATS + 1 };
    uint64_t passed = 0;
    for (int32_t i = 0; i < 2 * FORMATS; i++) {
        const rst_pass_desc pass = {band_of(image, i, BANDS, formats[i / 2]),
                                    .clear = {9, 60, 200, 255}, .samples = i % 2 ? 4 : 1,
                                    .stencil = band_of(image, BANDS - 1, BANDS, RST_R8),
                                    .keep_stencil = true};
        if (!draw_band(context, pass, &passed, error)) return false;
    }
    ((uint32_t *)image.pixels)[image.width * image.height - 1] = (uint32_t)passed;
    return true;
}
