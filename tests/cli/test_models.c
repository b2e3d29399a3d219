// Third-party models, where they are present.
#include "shell.h"

#include <stdio.h>

static void every_public_model_gives_a_framed_and_lit_picture(void **state)
{
    (void)state;
    // An STL and a 3MF file share a name, so each batch has a folder.
    expect(0,
           "render() { find \"$PUBLIC/models\" -type f | grep -iE \"[.]($2)$\" | tr '\\n' '\\0' |"
           " xargs -0 rastrum render -s 100 -o \"$1/{name}.png\" --json; } &&"
           "render own 'gltf|glb|obj|stl|ply' &&"
           "if command -v rastrum-import >/dev/null; then render imported 'fbx|3mf'; fi");
    int count = 0;
    for (const char *at = printed; *at; at++)
        count += *at == '\n';
    assert_true(count >= 27);

    for (int i = 0; i < count; i++) {
        const char *output = json_text(json_line(i), "output");
        const rst_rect box = covered_box(output);
        const rst_image image = load_picture(output);
        int covered = 0, lit = 0;
        for (int32_t at = 0; at < 100 * 100; at++) {
            const rst_color color = pixel_at(image, at % 100, at / 100);
            covered += color.a > 0;
            lit += color.r + color.g + color.b > 60;
        }
        // Lines and points reach a pixel beyond their vertices.
        const bool inside =
            box.x >= 4 && box.y >= 4 && box.x + box.width <= 96 && box.y + box.height <= 96;
        if (!inside || (box.width < 55 && box.height < 55) || lit < covered / 3)
            fail_msg("%s: %dx%d at %d, %d; %d of %d pixels lit", output, box.width, box.height,
                     box.x, box.y, lit, covered);
    }
}

static void the_fox_runs(void **state)
{
    (void)state;
    const char *fox = "rastrum render \"$PUBLIC/models/gltf/Fox.glb\" -s 100";
    expect(1, "%s -o out.png --animation run", fox);
    assert_contains(complained,
                    "Fox.glb: error: no animation \"run\"; choose Survey, Walk or Run\n");
    expect(0, "%s -o '{frame}.png' --animation Run --frames 2", fox);
    expect(1, "rastrum compare 0000.png 0001.png --max-pixels 100");
}

int main(void)
{
    if (!exists(PUBLIC_DATA_DIR "/models")) {
        puts("skipped: no models in " PUBLIC_DATA_DIR);
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        SHELL_TEST(every_public_model_gives_a_framed_and_lit_picture),
        SHELL_TEST(the_fox_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
