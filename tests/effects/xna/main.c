// check-xna FOLDER draws each scene that FOLDER/expected.tsv lists, and compares it with the
// picture that real XNA drew.
#include "description.h"
#include "lines.h"

#include <rastrum/image_file.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PATH_SIZE = 4096, NOTHING_SKIPPED = -1 };

typedef struct checker {
    rst_context *context;
    const char *folder;
    bool past_header;
    int passed, failed;
} checker;

typedef struct expectation {
    const char *name;
    long max_diff, skipped_row, skipped_column;
} expectation;

static bool join(char path[PATH_SIZE], const char *folder, const char *name, const char *ending,
                 rst_error *error)
{
    return snprintf(path, PATH_SIZE, "%s/%s%s", folder, name, ending) < PATH_SIZE ||
           rst_fail(error, RST_ERROR_LIMIT, "the path is too long");
}

// The files hold the target's own bytes, so there is no conversion of alpha.
static bool compare(rst_image ours, rst_image theirs, const expectation *expected, rst_error *error)
{
    if (ours.width != theirs.width || ours.height != theirs.height)
        return rst_fail(error, RST_ERROR_FORMAT, "the scene is %dx%d but its picture is %dx%d",
                        (int)ours.width, (int)ours.height, (int)theirs.width, (int)theirs.height);
    int worst = 0, worst_x = 0, worst_y = 0;
    for (int y = 0; y < ours.height; y++) {
        const uint8_t *our_row = rst_image_row(ours, y), *their_row = rst_image_row(theirs, y);
        for (int i = 0; y != expected->skipped_row && i < 4 * ours.width; i++) {
            const int difference = abs(our_row[i] - their_row[i]);
            if (i / 4 != expected->skipped_column && difference > worst)
                worst = difference, worst_x = i / 4, worst_y = y;
        }
    }
    return worst <= expected->max_diff ||
           rst_fail(error, RST_ERROR_FORMAT, "differs by %d at (%d, %d); %ld is allowed", worst,
                    worst_x, worst_y, expected->max_diff);
}

static bool check_scene(const checker *check, const expectation *expected, rst_error *error)
{
    char path[PATH_SIZE];
    xna_scene scene = {0};
    rst_image ours = {0}, theirs = {0};
    if (join(path, check->folder, expected->name, ".scene", error) &&
        xna_scene_read(path, &scene, error))
        ours = xna_scene_draw(check->context, &scene, error);
    if (ours.pixels && join(path, check->folder, expected->name, ".png", error)) {
        theirs = rst_image_read(path, error);
        if (!theirs.pixels) rst_fail(error, error->code, "%s: %s", path, error->message);
    }
    const bool ok = theirs.pixels && compare(ours, theirs, expected, error);
    rst_image_destroy(ours);
    rst_image_destroy(theirs);
    xna_scene_free(&scene);
    return ok;
}

static bool read_count(char *field, bool optional, long *count)
{
    if (!field) return false;
    field = trimmed(field);
    char *end;
    *count = strtol(field, &end, 10);
    if (end != field && !*end && *count >= 0) return true;
    *count = NOTHING_SKIPPED;
    return optional && strcmp(field, "-") == 0;
}

static bool check_line(void *user, char *line, rst_error *error)
{
    checker *check = user;
    if (!*line) return true;
    if (!check->past_header) {
        const char *header = "scene\tmax_diff\tskip_rows\tskip_columns";
        check->past_header = true;
        return strcmp(line, header) == 0 ||
               rst_fail(error, RST_ERROR_FORMAT, "the header is not \"%s\"", header);
    }
    expectation expected = {trimmed(strtok(line, "\t"))};
    if (!read_count(strtok(NULL, "\t"), false, &expected.max_diff) ||
        !read_count(strtok(NULL, "\t"), true, &expected.skipped_row) ||
        !read_count(strtok(NULL, "\t"), true, &expected.skipped_column) || strtok(NULL, "\t"))
        return rst_fail(error, RST_ERROR_FORMAT,
                        "expected a name, a difference, a row or - and a column or -, with tabs");
    if (check_scene(check, &expected, error)) {
        printf("pass %s\n", expected.name);
        check->passed++;
    } else {
        printf("FAIL %s: %s\n", expected.name, error->message);
        check->failed++;
    }
    return true;
}

static bool check_folder(checker *check, rst_error *error)
{
    rst_context_desc desc = {0};
    const char *isa = getenv("RASTRUM_ISA");
    if (isa && *isa && !rst_isa_from_name(isa, &desc.isa))
        return rst_fail(error, RST_ERROR_ARGUMENT, "RASTRUM_ISA: unknown name \"%s\"", isa);
    check->context = rst_context_create(&desc, error);
    char path[PATH_SIZE];
    const bool ok = check->context && join(path, check->folder, "expected", ".tsv", error) &&
                    read_lines(path, check_line, check, error) &&
                    (check->passed + check->failed > 0 ||
                     rst_fail(error, RST_ERROR_FORMAT, "%s lists no scenes", path));
    rst_context_destroy(check->context);
    return ok;
}

int main(int argc, char **argv)
{
    if (argc != 2 || argv[1][0] == '-') {
        fputs("usage: check-xna FOLDER\n"
              "Draws each NAME.scene in FOLDER/expected.tsv and compares it with NAME.png.\n",
              stderr);
        return 2;
    }
    checker check = {.folder = argv[1]};
    rst_error error;
    if (!check_folder(&check, &error)) {
        fprintf(stderr, "check-xna: %s\n", error.message);
        return 2;
    }
    printf("%d passed, %d failed\n", check.passed, check.failed);
    return check.failed > 0;
}
