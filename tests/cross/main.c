// draw-pictures FOLDER small|full: writes each picture's raw pixels to FOLDER/NAME.raw.
#include "pictures.h"
#include "player.h"

#include <stdio.h>
#include <string.h>

enum { MAX_WIDTH = 1920, MAX_HEIGHT = 1080 };

static const struct {
    const char *name;
    bool (*draw)(rst_context *context, rst_image image, rst_error *error);
} scenes[] = {
    {"lit", draw_lit_scene},   {"materials", draw_materials}, {"streams", draw_streams},
    {"targets", draw_targets}, {"textures", draw_textures},
};

static rst_image blank_image(rst_point size)
{
    static uint32_t pixels[MAX_WIDTH * MAX_HEIGHT];
    memset(pixels, 0, sizeof pixels);
    const bool fits = size.x <= MAX_WIDTH && size.y <= MAX_HEIGHT;
    return (rst_image){.pixels = fits ? pixels : NULL, .width = size.x, .height = size.y};
}

static bool save(const char *folder, const char *kind, const char *name, rst_image image,
                 rst_error *error)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/%s-%s.raw", folder, kind, name);
    FILE *file = fopen(path, "wb");
    const size_t size = (size_t)image.width * (size_t)image.height * sizeof(rst_color);
    const bool written = file && fwrite(image.pixels, size, 1, file) == 1;
    return (file && fclose(file) == 0 && written) ||
           rst_fail(error, RST_ERROR_IO, "cannot write %s", path);
}

static bool draw_all(rst_context *context, const char *folder, bool full, rst_error *error)
{
    for (const sample *const *still = all_samples; *still; still++) {
        const rst_image image = blank_image(sample_still_size(*still));
        if (!sample_draw_still(*still, context, (*still)->time, image, error) ||
            !save(folder, "sample", (*still)->name, image, error))
            return false;
    }
    // Odd, so that the last tiles and vectors are partial.
    const rst_point size = full ? (rst_point){MAX_WIDTH, MAX_HEIGHT} : (rst_point){643, 361};
    for (int i = 0; bench_scene_name(i); i++) {
        const rst_image image = blank_image(size);
        if (!draw_bench_scene(context, bench_scene_name(i), full ? 1 : 0.125f, image, error) ||
            !save(folder, "bench", bench_scene_name(i), image, error))
            return false;
    }
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++) {
        const rst_image image = blank_image(size);
        if (!scenes[i].draw(context, image, error) ||
            !save(folder, "scene", scenes[i].name, image, error))
            return false;
    }
    const rst_image results = blank_image((rst_point){512, 512});
    store_math_results(results);
    return save(folder, "math", "results", results, error);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--isa") == 0) return puts(rst_isa_name(RST_ISA_WIDEST)) < 0;
    if (argc != 3) {
        fputs("usage: draw-pictures FOLDER small|full, or draw-pictures --isa\n", stderr);
        return 2;
    }
    rst_error error;
    rst_context *context = rst_context_create(&(rst_context_desc){.threads = 3}, &error);
    const bool ok = context && draw_all(context, argv[1], strcmp(argv[2], "full") == 0, &error);
    rst_context_destroy(context);
    if (!ok) {
        fprintf(stderr, "draw-pictures: %s\n", error.message);
        return 1;
    }
    puts(rst_isa_name(RST_ISA_WIDEST));
    return 0;
}
