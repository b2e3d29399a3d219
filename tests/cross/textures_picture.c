#include "../raster/texel_shader.h"
#include "pictures.h"

enum { SIDE = 12, FORMATS = RST_TEXTURE_R8 + 1, SHAPES = 4, SAMPLERS = 3 };

static rst_texture *create_noise(rst_texture_format format, int32_t shape, rst_error *error)
{
    const rst_texture_desc desc = {
        {NULL, SIDE, SIDE},  format, true, .cube = shape == 1, .layers = shape > 1 ? 6 : 0,
        .volume = shape == 3};
    rst_texture *texture = rst_texture_create(&desc, error);
    for (int32_t layer = 0; texture && layer < (shape ? 6 : 1); layer++) {
        uint32_t blocks[SIDE * SIDE];
        float floats[4 * SIDE * SIDE];
        for (int32_t i = 0; i < 4 * SIDE * SIDE; i++) {
            blocks[i / 4] = rst_point_hash((rst_point){i, layer});
            floats[i] = (float)(blocks[i / 4] >> 8) * 0x1p-23f - 0.25f;
        }
        const bool depth = format == RST_TEXTURE_DEPTH;
        const rst_image image =
            !depth && layer % 2
                ? (rst_image){blocks, SIDE, SIDE, 0, (rst_pixel_format)(RST_DXT1 + layer / 2)}
                : (rst_image){floats, SIDE, SIDE, 0, depth ? RST_FLOAT32 : RST_RGBA32F};
        const rst_texture_region region = {.face = desc.cube ? (rst_cube_face)layer : 0,
                                           .layer = desc.cube ? 0 : layer};
        if (rst_texture_update(texture, &region, image, error)) continue;
        rst_texture_release(texture);
        return NULL;
    }
    return texture;
}

// A floor that recedes, and lies askew to the pixels.
static void draw_floor(rst_context *context, rst_texture_slot slot, rst_viewport viewport)
{
    static const rst_vec4 corners[][2] = {{{-0.9f, -1, 0, 1}, {-0.3f, -0.2f, -0.4f}},
                                          {{-4.7f, 4.5f, 0, 5}, {-0.2f, 4, 0.7f}},
                                          {{1, -0.9f, 0, 1}, {1.2f, -0.1f, 0.9f}},
                                          {{4.6f, 5, 0, 5}, {1.3f, 3.5f, 3}}};
    static const rst_vertex_layout layout = {
        sizeof *corners, {[RST_POSITION] = {RST_FLOAT4, 0}, [RST_TEXCOORD] = {RST_FLOAT4, 16}}};
    const texel_uniforms uniforms = {CALL_VARYINGS};
    const rst_geometry geometry = {
        .layout = &layout, .vertices = RST_BYTES(corners), .primitive = RST_TRIANGLE_STRIP};
    rst_draw(context, &(rst_draw_desc){&texel_shader, RST_BYTES(uniforms), geometry,
                                       &(rst_state){.viewport = viewport}, &slot, 1});
}

bool draw_textures(rst_context *context, rst_image image, rst_error *error)
{
    const rst_sampler samplers[SAMPLERS] = {RST_ANISOTROPIC_WRAP,
                                            RST_POINT_CLAMP,
                                            {.address_u = RST_ADDRESS_BORDER,
                                             .address_v = RST_ADDRESS_MIRROR,
                                             .address_w = RST_ADDRESS_BORDER,
                                             .border_color = {0.1f, 0.7f, 2, 1}}};
    const rst_image floats = {image.pixels, image.width / 4, image.height, 0, RST_RGBA32F};
    const int32_t width = floats.width / FORMATS, height = floats.height / (SHAPES * SAMPLERS);
    bool created = true;
    rst_begin(context, &(rst_pass_desc){floats, .samples = 4});
    for (int32_t i = 0; created && i < FORMATS * SHAPES; i++) {
        rst_texture *texture = create_noise((rst_texture_format)(i % FORMATS), i / FORMATS, error);
        created = texture != NULL;
        for (int32_t n = 0; created && n < SAMPLERS; n++)
            draw_floor(context, (rst_texture_slot){texture, samplers[n]},
                       (rst_viewport){i % FORMATS * width, (i / FORMATS * SAMPLERS + n) * height,
                                      width, height, 0, 1});
        rst_texture_release(texture);
    }
    return rst_end(context, created ? error : NULL) && created;
}
