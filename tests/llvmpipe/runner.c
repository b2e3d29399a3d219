// usage: glsl-runner SHADER.so ISA WIDTH HEIGHT bytes|floats FRAMES
// Draws each moment of a shader on one thread, from the inputs in the current folder. For each it
// writes the pixels, and then the seconds that the quickest frame took, as a double.
#include "runner.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static rst_error error;

static void need(bool holds, const char *message)
{
    if (holds) return;
    fprintf(stderr, "glsl-runner: %s\n", message);
    exit(1);
}

// The bytes last until the next call with the same `room`.
static rst_bytes read_input(const char *name, int room)
{
    static _Alignas(16) uint8_t rooms[2][PICTURE_COUNT * PICTURE_SIZE * PICTURE_SIZE * 4];
    FILE *file = fopen(name, "rb");
    need(file != NULL, "an input is missing");
    const size_t size = fread(rooms[room], 1, sizeof rooms[room], file);
    fclose(file);
    return (rst_bytes){rooms[room], size};
}

static rst_mesh *load_mesh(bool is_surface)
{
    static const rst_vertex_layout layout = {80,
                                             {[RST_POSITION] = {RST_FLOAT4, 0},
                                              [RST_NORMAL] = {RST_FLOAT4, 16},
                                              [RST_TANGENT] = {RST_FLOAT4, 32},
                                              [RST_COLOR] = {RST_FLOAT4, 48},
                                              [RST_TEXCOORD] = {RST_FLOAT4, 64}}};
    rst_mesh *mesh = rst_mesh_create(
        &(rst_mesh_desc){
            .layout = &layout,
            .vertices = read_input(is_surface ? "surface.vertices" : "square.vertices", 0),
            .indices = read_input(is_surface ? "surface.indices" : "square.indices", 1)},
        &error);
    need(mesh != NULL, error.message);
    return mesh;
}

static rst_image picture(int32_t index, bool as_depths)
{
    enum { TEXELS = PICTURE_SIZE * PICTURE_SIZE };
    static float depths[TEXELS];
    const rst_color *texels = (const rst_color *)read_input("pictures", 0).data +
                              (ptrdiff_t)(index % PICTURE_COUNT) * TEXELS;
    for (size_t i = 0; as_depths && i < TEXELS; i++)
        depths[i] = (float)texels[i].r / 255;
    return (rst_image){.pixels = as_depths ? depths : (void *)texels,
                       .width = PICTURE_SIZE,
                       .height = PICTURE_SIZE,
                       .format = as_depths ? RST_FLOAT32 : RST_RGBA8};
}

static rst_texture_slot make_texture(texture_kind kind, int32_t first_picture, bool is_surface)
{
    const bool cube = kind == AS_CUBE, depths = kind == AS_DEPTHS;
    const int32_t layers = kind == AS_ARRAY || kind == AS_VOLUME ? PICTURE_COUNT : 0;
    rst_texture *texture =
        rst_texture_create(&(rst_texture_desc){picture(first_picture, depths),
                                               depths ? RST_TEXTURE_DEPTH : RST_TEXTURE_RGBA8,
                                               .mipmaps = is_surface && !depths, .cube = cube,
                                               .layers = layers, .volume = kind == AS_VOLUME},
                           &error);
    need(texture != NULL, error.message);
    for (int32_t i = 1; i < (cube ? 6 : layers); i++) {
        const rst_texture_region region = {.face = (rst_cube_face)(cube ? i : 0),
                                           .layer = cube ? 0 : i};
        need(rst_texture_update(texture, &region, picture(first_picture + i, false), &error),
             error.message);
    }
    return (rst_texture_slot){texture, is_surface ? RST_LINEAR_WRAP : RST_LINEAR_CLAMP};
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double draw_frames(rst_context *context, rst_image target, const rst_draw_desc *draw,
                          long frames)
{
    double least = 1e9;
    for (long frame = 0; frame < frames; frame++) {
        const double start = now();
        rst_begin(context, &(rst_pass_desc){.color = target});
        rst_draw(context, draw);
        need(rst_end(context, &error), error.message);
        const double taken = now() - start;
        if (taken < least) least = taken;
    }
    return least;
}

int main(int count, char **arguments)
{
    need(count == 7, "it takes six arguments");
    void *library = dlopen(arguments[1], RTLD_NOW);
    need(library != NULL, dlerror());
    const subject *drawn = dlsym(library, "subject_to_draw");
    need(drawn != NULL, dlerror());
    rst_isa isa;
    need(rst_isa_from_name(arguments[2], &isa) && isa <= rst_isa_widest(),
         "this processor lacks that instruction set");
    rst_context *context =
        rst_context_create(&(rst_context_desc){.threads = 1, .isa = isa}, &error);
    need(context != NULL, error.message);

    const bool floats = strcmp(arguments[5], "floats") == 0;
    const rst_image target = rst_image_create((int32_t)strtol(arguments[3], NULL, 10),
                                              (int32_t)strtol(arguments[4], NULL, 10),
                                              floats ? RST_RGBA32F : RST_RGBA8, &error);
    need(target.pixels != NULL, error.message);
    rst_texture_slot slots[RST_MAX_TEXTURES] = {{0}};
    drawn->set_textures(slots, make_texture);
    static _Alignas(16) uint8_t uniforms[RST_MAX_UNIFORM_SIZE];
    const rst_shader *shader = drawn->shader;
    const rst_state state = {.depth = drawn->is_surface ? RST_DEPTH_DEFAULT : RST_DEPTH_NONE,
                             .cull = RST_CULL_NONE};
    const rst_draw_desc draw = {
        shader,
        {uniforms, shader->prepare ? shader->parameter_size : shader->uniform_size},
        {load_mesh(drawn->is_surface)},
        &state,
        slots,
        RST_MAX_TEXTURES};

    for (int32_t moment = 0; moment < drawn->moment_count; moment++) {
        drawn->set_uniforms(moment, uniforms);
        const double seconds = draw_frames(context, target, &draw, strtol(arguments[6], NULL, 10));
        const size_t row = (size_t)target.width * (floats ? 16 : 4);
        for (int32_t y = 0; y < target.height; y++)
            fwrite(rst_image_row(target, y), 1, row, stdout);
        fwrite(&seconds, sizeof seconds, 1, stdout);
    }
    need(fflush(stdout) == 0, "the pixels could not be written");
    return 0;
}
