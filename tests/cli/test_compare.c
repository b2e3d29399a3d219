#include "shell.h"

#include <rastrum/image_file.h>
#include <string.h>

// Grey 100, except that the last `changed` pixels are lighter by `levels`.
static void write_grey(const char *path, int32_t height, int32_t changed, int levels)
{
    static rst_color pixels[50 * 50];
    for (int32_t i = 0; i < 50 * height; i++) {
        const uint8_t grey = (uint8_t)(i < 50 * height - changed ? 100 : 100 + levels);
        pixels[i] = (rst_color){grey, grey, grey, 255};
    }
    assert_true(rst_png_write(path, (rst_image){pixels, 50, height}, NULL));
}

static void limits_are_inclusive_and_the_default_is_exact(void **state)
{
    (void)state;
    write_grey("a.png", 20, 0, 0);
    write_grey("b.png", 20, 7, 26);
    expect(1, "rastrum compare a.png b.png");
    assert_string_equal(printed,
                        "different  b.png: 7 pixels (0.70%), up to 26 levels\n1 different\n");
    expect(1, "rastrum compare a.png b.png --tolerance 25");
    expect(0, "rastrum compare a.png b.png --tolerance 26");
    expect(1, "rastrum compare a.png b.png --max-pixels 6");
    expect(0, "rastrum compare a.png b.png --max-pixels 7");
    expect(1, "rastrum compare a.png b.png --max-pixels 0.69%%");
    expect(0, "rastrum compare a.png b.png --max-pixels 0.7%%");
    expect(1, "rastrum compare a.png b.png -q");
    assert_string_equal(printed, "");
    expect(1, "rastrum compare a.png b.png --json");
    assert_string_equal(printed, "{\"expected\":\"a.png\",\"actual\":\"b.png\",\"status\":"
                                 "\"different\",\"pixels\":7,\"max_difference\":26}\n");

    write_grey("c.png", 21, 0, 0);
    expect(1, "rastrum compare a.png c.png --tolerance 255 --max-pixels 100%%");
    assert_contains(printed, "expected 50x20, actual 50x21");
}

static void the_difference_is_opaque_and_written_only_on_failure(void **state)
{
    (void)state;
    expect(0, "rastrum compare inputs/png/clean.png inputs/png/rgb.png d/diff.png");
    expect(1, "rastrum compare inputs/png/clean.png inputs/png/reshaped.png d/diff.png");
    assert_false(exists("d"));
    expect(1, "rastrum compare inputs/png/clear-black.png inputs/png/clean.png d/diff.png");
    const rst_image diff = load_picture("d/diff.png");
    assert_color(pixel_at(diff, 0, 0), (rst_color){255, 0, 0, 255});
    for (int32_t i = 0; i < diff.width * diff.height; i++)
        assert_int_equal(pixel_at(diff, i % diff.width, i / diff.width).a, 255);
    expect(2, "rastrum compare inputs/png/clear-black.png inputs/png/clean.png cube.gltf/d.png");
}

static void damaged_or_absent_files_never_pass(void **state)
{
    (void)state;
    expect(0, "cp inputs/png/flipped-bit.png bad.png && cp inputs/png/clean.png good.png && "
              "mkdir empty && : >zero.png");
    expect_error(2, "bad.png: error: damaged PNG",
                 "cp bad.png twin.png && rastrum compare twin.png bad.png");
    expect_error(2, "zero.png: error: the file is empty",
                 ": >none.png && rastrum compare none.png zero.png");
    expect_error(2, "cube.gltf: error: not a PNG", "rastrum compare cube.gltf good.png --update");
    expect_error(2, "bad.png", "rastrum compare good.png bad.png --update");
    expect_error(2, "bad.png", "rastrum compare out.png bad.png --update");
    expect_error(2, "absent.png", "rastrum compare good.png absent.png");
    expect_error(2, "no PNG files", "rastrum compare absent empty");
    expect_error(2, "a folder with a file", "rastrum compare empty good.png");
    expect_error(2, "is an input", "rastrum compare bad.png good.png ./good.png");
    expect_error(2, "is an input", "rastrum compare good.png bad.png good.png");
    expect_error(2, "writes HTML", "rastrum compare --report good.png bad.png zero.png");
    expect(1, "rastrum compare absent.png good.png");
    expect(0, "cmp good.png inputs/png/clean.png");
    expect(0, "rastrum compare bad.png good.png --update && cmp bad.png good.png");
}

static void make_folders(void)
{
    expect(0,
           "mkdir -p old/sub new/sub new/more && echo notes >new/notes.txt && ln -s .. new/sub/up");
    write_grey("old/same.png", 20, 0, 0);
    write_grey("new/same.png", 20, 0, 0);
    write_grey("old/sub/fox.png", 20, 0, 0);
    write_grey("new/sub/fox.png", 20, 1, 1);
    write_grey("old/Tall.PNG", 20, 0, 0);
    write_grey("new/Tall.PNG", 30, 0, 0);
    write_grey("new/more/cow.png", 20, 0, 0);
    write_grey("old/gone.png", 20, 0, 0);
}

static void folders_pair_by_path_in_byte_order(void **state)
{
    (void)state;
    make_folders();
    for (int round = 0; round < 2; round++) {
        expect(1, "rastrum compare old/ new diff --threads 4");
        assert_string_equal(printed,
                            "size       Tall.PNG: sizes differ: expected 50x20, actual 50x30\n"
                            "missing    gone.png: a baseline without its image\n"
                            "new        more/cow.png: no baseline; accept it with --update\n"
                            "different  sub/fox.png: 1 pixel (0.10%), up to 1 level\n"
                            "1 same, 1 different, 1 of another size, 1 new, 1 missing\n");
    }
    expect(0, "find diff -type f && rm -r diff");
    assert_string_equal(printed, "diff/sub/fox.png\n");

    expect(2, "cp inputs/png/cut.png new/z.png && rastrum compare old/ new --json");
    static const char *const verdicts[] = {"size", "missing", "new", "same", "different", "error"};
    for (int i = 0; i < (int)COUNT_OF(verdicts); i++)
        assert_string_equal(json_text(json_line(i), "status"), verdicts[i]);
    assert_string_equal(json_text(json_line(4), "expected"), "old/sub/fox.png");
    assert_contains(json_text(json_line(5), "message"), "truncated");
}

static void update_accepts_changes_and_never_deletes(void **state)
{
    (void)state;
    make_folders();
    expect(1, "rastrum compare old new --update");
    assert_contains(printed, "1 same, 1 missing, 3 updated\n");
    expect(0, "rm old/gone.png && cmp old/sub/fox.png new/sub/fox.png && rastrum compare old new");
    assert_string_equal(printed, "4 same\n");
    expect(0, "rastrum compare first/run new --update && rastrum compare first/run new");

    write_grey("new/same.png", 20, 9, 2);
    expect(0, "rastrum compare old new --update --tolerance 2 && ! cmp old/same.png new/same.png");
}

static void the_report_is_self_contained_and_names_stay_text(void **state)
{
    (void)state;
    make_folders();
    write_grey("new/<img src=x onerror='a'>&\".png", 20, 0, 0);
    expect(1, "rastrum compare old new diff --report pages/report.html");
    expect(0, "cat pages/report.html");
    assert_contains(printed, "&#60;img src=x onerror=&#39;a&#39;&#62;&#38;&#34;.png");
    assert_contains(printed, "<h1>1 same, 1 different, 1 of another size, 2 new, 1 missing</h1>");
    assert_contains(printed, "Slider");
    assert_null(strstr(printed, "same.png"));
    assert_null(strstr(printed, "://"));

    static const char *const embedded[] = {"old/sub/fox.png", "new/sub/fox.png", "diff/sub/fox.png",
                                           "new/Tall.PNG", "old/gone.png"};
    for (size_t i = 0; i < COUNT_OF(embedded); i++)
        expect(0, "grep -qF \"base64,$(base64 <%s | tr -d '\\n')\\\"\" pages/report.html",
               embedded[i]);

    expect(0, "cp -r old copy && rastrum compare old copy --report pages/report.html && ! grep -q "
              "'<img' pages/*");
    expect(2, "rastrum compare old copy --report cube.gltf/report.html");
}

static void outputs_never_replace_a_model_or_a_baseline(void **state)
{
    (void)state;
    expect(0, "mkdir -p old/sub new && cp inputs/png/clean.png old/a.png && cp old/a.png old/sub &&"
              "cp inputs/png/clear-black.png new/a.png && cp cube.gltf kept.gltf");
    expect_error(2, "would hold a PNG", "rastrum compare old/a.png new/a.png d.jpg");
    expect_error(2, "would be overwritten", "rastrum compare old/a.png new/a.png cube.gltf");
    expect_error(2, "writes HTML", "rastrum compare old new --report cube.gltf");
    expect_error(2, "among the baselines", "rastrum compare old/ new ./old/sub");
    expect(1, "rastrum compare old new older");
    expect(0, "cmp cube.gltf kept.gltf && cmp old/a.png old/sub/a.png");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(limits_are_inclusive_and_the_default_is_exact),
        SHELL_TEST(the_difference_is_opaque_and_written_only_on_failure),
        SHELL_TEST(outputs_never_replace_a_model_or_a_baseline),
        SHELL_TEST(damaged_or_absent_files_never_pass),
        SHELL_TEST(folders_pair_by_path_in_byte_order),
        SHELL_TEST(update_accepts_changes_and_never_deletes),
        SHELL_TEST(the_report_is_self_contained_and_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
