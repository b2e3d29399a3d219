// Every row of tests/inputs/cases.tsv, through the command.
#include "table.h"

#include <stdio.h>
#include <string.h>

static const char *twin_of(const row *entry)
{
    return strncmp(entry->expectation, "same-as ", 8) ? NULL : entry->expectation + 8;
}

static void check_png(const row *entry)
{
    const bool refused = !strcmp(entry->expectation, "refused");
    const bool damaged = strstr(entry->file, "cut") || strstr(entry->file, "flipped");
    const char *other = refused ? "png/clean.png" : twin_of(entry) ? twin_of(entry) : entry->file;
    expect(0, "cat inputs/%s >other.png", other);
    expect(refused + damaged, "rastrum compare other.png inputs/%s", entry->file);
    check_message(entry);
    expect(refused + damaged, "rastrum compare inputs/%s other.png", entry->file);
}

static void check_model(const row *entry)
{
    const bool refused = !strcmp(entry->expectation, "refused");
    remove("out.png");
    expect(refused, "rastrum render inputs/%s -o out.png -s 160", entry->file);
    check_message(entry);
    if (refused) {
        assert_contains(complained, entry->file);
        assert_false(exists("out.png"));
        return;
    }
    const rst_rect box = covered_box("out.png");
    assert_in_range(box.width > box.height ? box.width : box.height, 100, 146);
    if (!twin_of(entry)) return;
    expect(0,
           "rastrum render inputs/%s -o twin.png -s 160 && rastrum compare twin.png out.png "
           "--tolerance %d",
           twin_of(entry), !strncmp(entry->description, "[order]", 7));
}

static void check_row(void **state)
{
    const row *entry = *state;
    if (strncmp(entry->file, "png/", 4) == 0)
        check_png(entry);
    else
        check_model(entry);
}

static void the_textured_reference_shows_its_texture(void **state)
{
    (void)state;
    expect(0, "rastrum render inputs/obj/clean-textured.obj -o out.png -s 160");
    const rst_image image = load_picture("out.png");
    int red = 0, green = 0, blue = 0;
    for (int32_t i = 0; i < 160 * 160; i++) {
        const rst_color color = pixel_at(image, i % 160, i / 160);
        red += color.r > color.g + 50 && color.r > color.b + 50;
        green += color.g > color.r + 20 && color.g > color.b + 20;
        blue += color.b > color.r + 20 && color.b > color.g + 20;
    }
    assert_true(red > 10 && green > 10 && blue > 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {SHELL_TEST(the_textured_reference_shows_its_texture)};
    return cmocka_run_group_tests(tests, NULL, NULL) +
           run_table(SOURCE_DIR "/tests/inputs/cases.tsv", 70, check_row);
}
