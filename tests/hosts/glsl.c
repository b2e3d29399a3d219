// Draws with a shader in GLSL, which must have been built for every instruction set.
#include "tint.h"

#include <rastrum/rastrum.h>

int main(void)
{
    rst_color pixels[2] = {{0}};
    const rst_vec3 corners[] = {{-1, 1, 0}, {3, 1, 0}, {-1, -3, 0}};
    const tint_uniforms uniforms = {.left = {1, 0, 0, 1}, .right = {0, 0, 1, 1}};
    rst_context *context = rst_context_create(NULL, NULL);
    if (!context) return 1;
    rst_begin(context, &(rst_pass_desc){.color = {.pixels = pixels, .width = 2, .height = 1}});
    rst_draw(context, &(rst_draw_desc){
                          .shader = &tint,
                          .uniforms = RST_BYTES(uniforms),
                          .geometry = {.layout = &rst_layout_p, .vertices = RST_BYTES(corners)}});
    const bool drawn = rst_end(context, NULL);
    rst_context_destroy(context);
    return !(drawn && pixels[0].r == 255 && pixels[1].b == 255 &&
             tint.code[rst_isa_widest() - RST_ISA_BASELINE]);
}
