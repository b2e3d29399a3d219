// A C++11 host that draws into its own memory with its own shader, on every instruction set.
#include "halves.h"

#include <cstdio>
#include <memory>
#include <vector>

static bool draws_both_halves(rst_isa isa, rst_error *error)
{
    rst_context_desc desc{};
    desc.isa = isa;
    const std::unique_ptr<rst_context, decltype(&rst_context_destroy)> context(
        rst_context_create(&desc, error), rst_context_destroy);
    if (!context) return false;

    constexpr int32_t size = 40;
    std::vector<rst_color> pixels(size_t{size} * size);
    rst_pass_desc pass{};
    pass.color = rst_image{pixels.data(), size, size, 0, RST_RGBA8};

    const rst_vertex_pc cover[] = {
        {{-1, -1, 0}, RST_WHITE}, {{-1, 3, 0}, RST_WHITE}, {{3, -1, 0}, RST_WHITE}};
    const halves_uniforms uniforms = {RST_VEC3_UNIT_X, rst_color_to_vec3(RST_BLUE)};
    rst_draw_desc draw{};
    draw.shader = &halves;
    draw.uniforms = RST_BYTES(uniforms);
    draw.geometry.layout = &rst_layout_pc;
    draw.geometry.vertices = RST_BYTES(cover);

    rst_begin(context.get(), &pass);
    rst_draw(context.get(), &draw);
    if (!rst_end(context.get(), error)) return false;
    for (size_t i = 0; i < pixels.size(); i++)
        if (!rst_color_equals(pixels[i], i % size < size / 2 ? RST_RED : RST_BLUE))
            return rst_fail(error, RST_ERROR_ARGUMENT, "pixel %zu is %s", i,
                            rst_color_to_string(pixels[i]).text);
    return true;
}

int main()
{
    for (int isa = RST_ISA_BASELINE; isa <= rst_isa_widest(); isa++) {
        rst_error error;
        if (draws_both_halves(static_cast<rst_isa>(isa), &error)) continue;
        std::fprintf(stderr, "%s: %s\n", rst_isa_name(static_cast<rst_isa>(isa)), error.message);
        return 1;
    }
    return 0;
}
