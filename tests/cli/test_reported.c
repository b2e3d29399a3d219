// Every row of tests/reported/cases.tsv, through the command. Its README gives the rules.
#include "table.h"

#include <rastrum/image_file.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RENDER "rastrum render \"$PROJECT/tests/reported/%s\" -o %s %s"

typedef struct pixels {
    const rst_color *at;
    int32_t count;
} pixels;

// Valid until the next call.
static pixels picture_of(const char *file, const char *options)
{
    remove("out.png");
    expect(0, RENDER, file, "out.png", options);
    const rst_image image = load_picture("out.png");
    return (pixels){image.pixels, image.width * image.height};
}

static double cover_of(pixels picture)
{
    double sum = 0;
    for (int32_t i = 0; i < picture.count; i++)
        sum += picture.at[i].a;
    return sum / 255 / picture.count;
}

static void renders(const row *entry, const char *options)
{
    assert_true(cover_of(picture_of(entry->file, options)) > 0);
}

static void same_as(const row *entry, const char *other)
{
    expect(0, RENDER, other, "twin.png", "");
    renders(entry, "");
    expect(0, "rastrum compare twin.png out.png --tolerance %d",
           strstr(entry->description, "[order]") != NULL);
}

// The mean, in levels, over what `other` covers.
static double distance(const char *file, const char *other)
{
    expect(0, RENDER, other, "twin.png", "");
    const pixels picture = picture_of(file, "");
    const rst_image twin = rst_image_read("twin.png", NULL);
    assert_int_equal(twin.width * twin.height, picture.count);
    double sum = 0, count = 0;
    for (int32_t i = 0; i < picture.count; i++) {
        const rst_color a = picture.at[i], b = ((const rst_color *)twin.pixels)[i];
        if (!b.a) continue;
        sum += abs(a.r - b.r) + abs(a.g - b.g) + abs(a.b - b.b);
        count += 3;
    }
    rst_image_destroy(twin);
    return sum / count;
}

static void is_near(const row *entry, const char *other)
{
    assert_near(distance(entry->file, other), 0, 10);
}

static void unlike(const row *entry, const char *other)
{
    assert_true(distance(entry->file, other) > 10);
}

static void declined(const row *entry, const char *options)
{
    expect(1, RENDER, entry->file, "out.png", options);
    assert_contains(complained, "not supported");
    assert_null(strstr(complained, "damaged"));
}

static void shows_red(const row *entry, const char *options)
{
    const pixels picture = picture_of(entry->file, options);
    int32_t red = 0;
    for (const rst_color *c = picture.at; c < picture.at + picture.count; c++)
        red += c->r > c->g + 50 && c->r > c->b + 50 && c->a > 100;
    assert_in_range(red, 2501, picture.count);
}

static void no_red(const row *entry, const char *options)
{
    // The atlas is unlit, so nothing but its red cells can bring any red.
    const bool is_unlit = strstr(entry->description, "atlas") != NULL;
    const pixels picture = picture_of(entry->file, options);
    assert_true(cover_of(picture) > 0);
    for (const rst_color *c = picture.at; c < picture.at + picture.count; c++)
        if (c->a) assert_in_range(c->r, 0, (is_unlit ? 0 : c->g) + 20);
}

static void keeps_cover(const row *entry, const char *unused)
{
    (void)unused;
    const double small = cover_of(picture_of(entry->file, "-s 128"));
    assert_near(small / cover_of(picture_of(entry->file, "-s 2048")), 1.05, 0.35);
}

static void sharp(const row *entry, const char *unused)
{
    (void)unused;
    const pixels picture = picture_of(entry->file, "--azimuth 0 --elevation 85 --ortho");
    int low = 255, high = 0;
    for (const rst_color *c = picture.at; c < picture.at + picture.count; c++) {
        if (c->a == 255 && c->r < low) low = c->r;
        if (c->a == 255 && c->r > high) high = c->r;
    }
    assert_true(high - low > 180);
}

static void hole(const row *entry, const char *unused)
{
    (void)unused;
    const pixels picture = picture_of(entry->file, "--view front");
    const double solid = cover_of(picture) * picture.count;
    const rst_rect box = covered_box("out.png");
    assert_near(solid / box.width / box.height, 0.75, 0.15);
}

static void not_silently_tiny(const row *entry, const char *options)
{
    remove("out.png");
    expect(0, RENDER "; test $? -le 1", entry->file, "out.png", options);
    if (!*complained) assert_true(cover_of(picture_of(entry->file, options)) > 0.005);
}

static void check_row(void **state)
{
    static const struct {
        const char *name;
        void (*check)(const row *entry, const char *argument);
    } rules[] = {{"renders", renders},
                 {"same-as", same_as},
                 {"near", is_near},
                 {"unlike", unlike},
                 {"declined", declined},
                 {"shows-red", shows_red},
                 {"no-red", no_red},
                 {"keeps-cover", keeps_cover},
                 {"sharp", sharp},
                 {"hole", hole},
                 {"not-silently-tiny", not_silently_tiny}};
    const row *entry = *state;
#ifndef HAS_IMPORTER
    if (strstr(entry->file, ".fbx") || strstr(entry->file, ".dae") || strstr(entry->file, ".amf"))
        skip();
#endif
    const size_t length = strcspn(entry->expectation, " ");
    const char *argument = entry->expectation + length + (entry->expectation[length] == ' ');
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strlen(rules[i].name) != length ||
            strncmp(rules[i].name, entry->expectation, length) != 0)
            continue;
        rules[i].check(entry, argument);
        if (strcmp(entry->message, "-") != 0)
            expect(0, RENDER "; test $? -le 1", entry->file, "out.png", "");
        check_message(entry);
        return;
    }
    fail_msg("no such rule: %s", entry->expectation);
}

int main(void)
{
    return run_table(SOURCE_DIR "/tests/reported/cases.tsv", 40, check_row);
}
