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
    assert_contains(printed, ">5 of 6 failed<");
    assert_contains(printed, ">1 same, 1 different, 1 of another size, 2 new, 1 missing<");
    assert_contains(printed, "Slider");
    assert_null(strstr(printed, "same.png"));
    assert_null(strstr(printed, "://"));

    static const char *const embedded[] = {"old/sub/fox.png", "new/sub/fox.png", "new/Tall.PNG",
                                           "old/gone.png"};
    for (size_t i = 0; i < COUNT_OF(embedded); i++)
        expect(0, "grep -qF \"base64,$(base64 <%s | tr -d '\\n')\\\"\" pages/report.html",
               embedded[i]);
    expect(0, "test $(grep -c '<img' pages/report.html) = 8");
    expect(1, "rastrum compare old new --report small.html --report-limit 1");
    expect(0, "test $(grep -c '<img' small.html) = 1 && test $(grep -c '<li>' small.html) = 5");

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

static void copy_samples(void)
{
    expect(0, "cp \"$PROJECT\"/tests/image/files/*.png . && cat inputs/png/clean.png >a.png &&"
              "cp a.png twin.png && cat inputs/png/last-off-by-one.png >b.png && mkdir old new");
}

static void a_difference_replaces_only_an_earlier_one(void **state)
{
    (void)state;
    copy_samples();
    // As from a glob of three, whether or not the first two match.
    expect_error(2, "not a picture of differences", "rastrum compare a.png b.png twin.png");
    expect_error(2, "not a picture of differences", "rastrum compare a.png twin.png b.png");
    expect_error(2, "not a picture of differences",
                 "cat inputs/png/palette.png >p.png && rastrum compare a.png b.png p.png");
    expect(0, "cmp a.png twin.png && cmp b.png inputs/png/last-off-by-one.png");

    expect(1, ": >d.png && rastrum compare a.png b.png d.png");
    expect(1, "rastrum compare a.png b.png d.png");
    expect(0, "rastrum compare d.png difference-0.1.0.png");
    expect(1, "rastrum compare a.png b.png difference-0.1.0.png");
    expect(0, "cmp d.png difference-0.1.0.png");
    expect(1, "rastrum compare a.png b.png /dev/null");

    expect(0, "cp a.png old/x.png && cp b.png new/x.png && mkdir diff && cp b.png diff/x.png");
    expect_error(2, "not a picture of differences", "rastrum compare old new diff");
    expect(0, "cp a.png new/x.png && rastrum compare old new diff && cmp b.png diff/x.png");
}

static void a_difference_goes_once_it_is_stale(void **state)
{
    (void)state;
    copy_samples();
    static const char *const later[] = {"a.png twin.png", "a.png grey-1000.png", "absent.png a.png",
                                        "twin.png b.png --update"};
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        expect(1, "rastrum compare a.png b.png d.png");
        assert_true(exists("d.png"));
        expect(i == 1 || i == 2, "rastrum compare %s d.png", later[i]);
        assert_false(exists("d.png"));
    }
    expect(0, "rastrum compare b.png twin.png difference-0.1.0.png");
    assert_false(exists("difference-0.1.0.png"));
}

static void folders_and_the_difference_stay_apart(void **state)
{
    (void)state;
    copy_samples();
    expect(0, "mkdir new/sub && cp a.png old/x.png && cp b.png new/x.png && cp b.png new/sub/x.png "
              "&& ln -s new/sub link && ln -s old alias && ln a.png hard.png");
    expect_error(2, "among the actual images", "rastrum compare old new new/sub");
    expect_error(2, "among the actual images", "rastrum compare old new link/more");
    expect_error(2, "among the baselines", "rastrum compare old new absent/../old/diff");
    expect_error(2, "with itself", "rastrum compare old ./old/");
    expect_error(2, "with itself", "rastrum compare old alias");
    expect_error(2, "with itself", "rastrum compare a.png ./a.png");
    expect_error(2, "with itself", "rastrum compare a.png hard.png");
    expect_error(2, "keep the two folders apart", "rastrum compare new/base new --update");
    expect_error(2, "keep the two folders apart", "rastrum compare new new/sub");
    expect(0, "cmp b.png new/sub/x.png && find old new | sort");
    assert_string_equal(printed, "new\nnew/sub\nnew/sub/x.png\nnew/x.png\nold\nold/x.png\n");
}

static void all_sixteen_bits_and_all_frames_count(void **state)
{
    (void)state;
    copy_samples();
    expect(1, "rastrum compare grey-1000.png grey-1001.png d.png");
    assert_contains(printed, "64 pixels (100.00%), up to 1 level");
    assert_color(pixel_at(load_picture("d.png"), 7, 7), (rst_color){255, 0, 0, 255});
    expect(0, "rastrum compare grey-1000.png grey-1001.png --tolerance 1");

    expect_error(2, "animated", "rastrum compare white-then-red.png white-then-blue.png");
    assert_true(rst_png_write("still.png", load_picture("white-then-red.png"), NULL));
    expect_error(2, "animated", "rastrum compare white-then-red.png still.png");
    expect_error(2, "animated", "rastrum compare still.png white-then-red.png");
    expect(0, "cp white-then-red.png copy.png && rastrum compare white-then-red.png copy.png");
}

static void other_images_are_reported_and_pipes_do_not_block(void **state)
{
    (void)state;
    copy_samples();
    expect(0, "cp a.png old && cp a.png new && touch old/b.jpg new/b.jpg new/c.WEBP new/notes.txt");
    expect(0, "rastrum compare old new");
    assert_string_equal(printed, "skipped    b.jpg: only PNG files are compared\n"
                                 "skipped    c.WEBP: only PNG files are compared\n"
                                 "1 same, 2 skipped\n");
    expect_error(2, "a pipe", "mkfifo new/p.png && rastrum compare old new --update");
    expect_error(2, "a pipe that nothing writes to", "rastrum compare new/p.png a.png --update");
    expect(0, "cat twin.png | rastrum compare a.png /dev/stdin");

    expect(
        2,
        "rastrum render cube.gltf -s 8 -o 1.png && rastrum render cube.gltf -s 8 -b red -o 2.png &&"
        "mkfifo idle && timeout 20 rastrum compare 1.png 2.png idle");
    assert_contains(complained, "a pipe that nothing reads");
    expect(2, "timeout 20 rastrum compare 1.png 2.png --report idle");
    assert_contains(complained, "a pipe that nothing reads");
    expect(0, "{ cat idle >piped.png & } && rastrum compare 1.png 2.png idle; wait;"
              "rastrum compare 1.png 2.png diff.png; cmp diff.png piped.png");
}

static void update_replaces_damage_but_no_other_format(void **state)
{
    (void)state;
    copy_samples();
    expect(0, "head -c 30 a.png >old/cut.png && : >old/empty.png && head -c 99 /dev/zero "
              ">old/zeros.png && echo version https://git-lfs.github.com/spec/v1 >old/lfs.png &&"
              "for name in $(ls old); do cp a.png new/$name; done");
    expect(0, "rastrum compare old new --update && diff -r old new");
    assert_true(rst_image_write("photo.bmp", load_picture("a.png"), NULL));
    expect_error(2, "not a PNG file, but BMP",
                 "cp photo.bmp old/cut.png && rastrum compare old new --update");
    expect_error(2, "not a PNG",
                 "echo notes >notes.txt && rastrum compare notes.txt a.png --update");
    expect(0, "cmp photo.bmp old/cut.png && grep -q notes notes.txt");
}

static void a_mounted_file_is_written_in_place(void **state)
{
    (void)state;
    copy_samples();
    expect(0, "unshare -rm mount --bind a.png b.png && echo possible; true");
    if (!*printed) skip();
    expect(0, ": >mounted.png && unshare -rm sh -c 'mount --bind twin.png mounted.png && rastrum "
              "compare mounted.png b.png --update' && cmp twin.png b.png && ! ls .rastrum*");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SHELL_TEST(limits_are_inclusive_and_the_default_is_exact),
        SHELL_TEST(the_difference_is_opaque_and_written_only_on_failure),
        SHELL_TEST(outputs_never_replace_a_model_or_a_baseline),
        SHELL_TEST(a_difference_replaces_only_an_earlier_one),
        SHELL_TEST(a_difference_goes_once_it_is_stale),
        SHELL_TEST(folders_and_the_difference_stay_apart),
        SHELL_TEST(all_sixteen_bits_and_all_frames_count),
        SHELL_TEST(other_images_are_reported_and_pipes_do_not_block),
        SHELL_TEST(update_replaces_damage_but_no_other_format),
        SHELL_TEST(a_mounted_file_is_written_in_place),
        SHELL_TEST(damaged_or_absent_files_never_pass),
        SHELL_TEST(folders_pair_by_path_in_byte_order),
        SHELL_TEST(update_accepts_changes_and_never_deletes),
        SHELL_TEST(the_report_is_self_contained_and_names_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
