// Every row of tests/inputs/cases.tsv, through the command.
#include "shell.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>

typedef struct row {
    char file[128], expectation[128], message[512], description[512];
} row;

static const char *twin_of(const row *entry)
{
    return strncmp(entry->expectation, "same-as ", 8) ? NULL : entry->expectation + 8;
}

static void check_message(const row *entry)
{
    if (!strcmp(entry->message, "-")) return;
    regex_t pattern;
    assert_int_equal(regcomp(&pattern, entry->message, REG_EXTENDED | REG_ICASE | REG_NOSUB), 0);
    const bool found =
        !regexec(&pattern, printed, 0, NULL, 0) || !regexec(&pattern, complained, 0, NULL, 0);
    regfree(&pattern);
    if (!found) fail_msg("%s: no /%s/ in: %s%s", entry->file, entry->message, printed, complained);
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
    enum { MAX_ROWS = 200, KNOWN_ROWS = 70 };
    static row rows[MAX_ROWS];
    static struct CMUnitTest tests[MAX_ROWS + 1] = {
        cmocka_unit_test(the_textured_reference_shows_its_texture)};
    FILE *table = fopen(SOURCE_DIR "/tests/inputs/cases.tsv", "r");
    if (!table || fscanf(table, "%*[^\n] ") != 0) return 1;
    size_t count = 0;
    for (row *next = rows; count < MAX_ROWS &&
                           fscanf(table, "%127[^\t]\t%127[^\t]\t%511[^\t]\t%511[^\n] ", next->file,
                                  next->expectation, next->message, next->description) == 4;
         next++)
        tests[++count] = (struct CMUnitTest){next->file, check_row, NULL, NULL, next};
    const bool complete = feof(table) && count >= KNOWN_ROWS;
    fclose(table);
    return !complete ||
           _cmocka_run_group_tests("cases", tests, count + 1, enter_empty_folder, NULL);
}
