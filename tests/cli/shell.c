#include "shell.h"

#include <rastrum/image_file.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ROOM = 1 << 16 };

static char output[ROOM], errors[ROOM];
const char *printed = output, *complained = errors;

int enter_empty_folder(void **state)
{
    (void)state;
    static char home[4096];
    if (!home[0]) {
        char path[ROOM];
        snprintf(path, sizeof path, "%s:%s", PROGRAM_FOLDER, getenv("PATH"));
        setenv("PATH", path, 1);
        setenv("PROJECT", SOURCE_DIR, 1);
        setenv("PUBLIC", PUBLIC_DATA_DIR, 1);
        if (!getcwd(home, sizeof home)) return -1;
    }
    return chdir(home) ||
           system("rm -rf work && mkdir work && cp \"$PROJECT\"/tests/cli/models/*.gltf work && "
                  "ln -s \"$PROJECT/tests/inputs\" work/inputs") ||
           chdir("work");
}

static void read_text(const char *path, char text[ROOM])
{
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, ROOM - 1, file)] = '\0';
    fclose(file);
}

void expect(int status, const char *format, ...)
{
    char command[4096], redirected[sizeof command + 64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(command, sizeof command, format, arguments);
    va_end(arguments);
    snprintf(redirected, sizeof redirected, "(%s\n) </dev/null >../stdout 2>../stderr", command);
    const int result = system(redirected);
    read_text("../stdout", output);
    read_text("../stderr", errors);
    if (!WIFEXITED(result) || WEXITSTATUS(result) != status)
        fail_msg("%s: status %d, not %d\n%.300s%.500s", command, WEXITSTATUS(result), status,
                 output, errors);
}

void expect_error(int status, const char *cause, const char *command)
{
    expect(status, "%s", command);
    assert_contains(complained, cause);
    assert_memory_equal(complained, "rastrum: ", 9);
    assert_string_equal(strchr(complained, '\n'), "\n");
    assert_false(exists("out.png"));
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

rst_image load_picture(const char *path)
{
    static rst_image image;
    rst_image_destroy(image);
    rst_error error;
    image = rst_image_read(path, &error);
    if (!image.pixels) fail_msg("%s: %s", path, error.message);
    return image;
}

rst_color pixel_at(rst_image image, int32_t x, int32_t y)
{
    return ((const rst_color *)rst_image_row(image, y))[x];
}

rst_rect covered_box(const char *path)
{
    const rst_image image = load_picture(path);
    int32_t left = image.width, right = -1, top = -1, bottom = -1;
    for (int32_t y = 0; y < image.height; y++) {
        for (int32_t x = 0; x < image.width; x++) {
            if (pixel_at(image, x, y).a == 0) continue;
            if (x < left) left = x;
            if (x > right) right = x;
            if (top < 0) top = y;
            bottom = y;
        }
    }
    return top < 0 ? (rst_rect){0} : (rst_rect){left, top, right + 1 - left, bottom + 1 - top};
}

const cJSON *json_line(int index)
{
    static cJSON *parsed;
    cJSON_Delete(parsed);
    const char *line = printed, *end;
    for (; index > 0 && *line; index--)
        line += strcspn(line, "\n") + 1;
    parsed = cJSON_ParseWithOpts(line, &end, false);
    assert_non_null(parsed);
    assert_ptr_equal(end, strchr(line, '\n'));
    return parsed;
}

const char *json_text(const cJSON *object, const char *key)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
    assert_non_null(text);
    return text;
}

double json_number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}
