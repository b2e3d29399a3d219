// draw-files MODEL_OR_PNG...: works with files in the current folder. Each model's picture goes to
// png/, and what every call gave goes to outcomes.txt, which must be the same on all platforms.
#include <rastrum/compare.h>
#include <rastrum/image_file.h>
#include <rastrum/model.h>
#include <rastrum/photo.h>

#include <stdio.h>
#include <string.h>

// Cyrillic, Japanese, and a character that takes two units of UTF-16.
#define FOREIGN "\xD0\xB6\xE7\xB5\xB5\xF0\x9F\x8E\xA8"
#define LONG_NAME "/a folder whose name and depth take a path past the 260 characters of Windows"

enum { WIDTH = 161, HEIGHT = 121 };

typedef struct session {
    rst_context *context;
    FILE *outcomes;
    rst_error error;
    rst_image picture;
} session;

static bool note(session *s, const char *what, bool ok)
{
    fprintf(s->outcomes, "%s: %s\n", what, ok ? "ok" : s->error.message);
    return ok;
}

static void warn(void *user, const char *message)
{
    fprintf(((session *)user)->outcomes, "warning: %s\n", message);
}

// It makes the folders on the way.
static void save(session *s, const char *path)
{
    const rst_baseline_desc desc = {.baseline = path, .image = s->picture, .update = true};
    note(s, path, rst_baseline_check(&desc, NULL, &s->error));
}

static void draw_model(session *s, const char *path, const char *name)
{
    const rst_model_options options = {.context = s->context, .warn = warn, .user = s};
    rst_scene *scene = rst_model_load(path, &options, &s->error);
    char output[256];
    snprintf(output, sizeof output, "png/%s.png", name);
    if (note(s, name, scene && rst_photograph(s->context, scene, NULL, s->picture, &s->error)))
        save(s, output);
    rst_scene_destroy(scene);
}

static void copy_png(session *s, const char *path, const char *name)
{
    const rst_image image = rst_image_read(path, &s->error);
    char output[256];
    snprintf(output, sizeof output, "png/%s", name);
    note(s, name, image.pixels && rst_png_write(output, image, &s->error));
    rst_image_destroy(image);
}

static void write_text(session *s, const char *path, const char *text)
{
    note(s, path, rst_file_write(path, (rst_bytes){text, strlen(text)}, &s->error));
}

static void read_text(session *s, const char *path)
{
    const rst_bytes file = rst_file_read(path, &s->error);
    if (note(s, path, file.data != NULL)) fwrite(file.data, 1, file.size, s->outcomes);
    rst_bytes_free(file);
}

static void use_awkward_names(session *s)
{
    save(s, "png/" FOREIGN "/textures/" FOREIGN ".png");
    save(s, "png" LONG_NAME LONG_NAME LONG_NAME LONG_NAME "/deep.png");
    write_text(s, "png/" FOREIGN "/" FOREIGN ".mtl", "newmtl paint\nmap_Kd D:\\" FOREIGN ".PNG\n");
    write_text(s, "png/" FOREIGN "/model.obj",
               "mtllib " FOREIGN ".mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\n"
               "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    draw_model(s, "png/" FOREIGN "/model.obj", "foreign");
    write_text(s, "png/" FOREIGN "/" FOREIGN ".mtl", "newmtl paint\nmap_Kd ../foreign.png\n");
    draw_model(s, "png/" FOREIGN "/model.obj", "outside");

    write_text(s, FOREIGN ".txt", "a longer text, which is replaced\n");
    write_text(s, FOREIGN ".txt", "line\r\nendings\n\x1A stay\n");
    read_text(s, FOREIGN ".txt");
    const rst_baseline_desc onto_itself = {
        .baseline = "png/foreign.png", .image = s->picture, .difference = "new/../png/foreign.png"};
    note(s, "difference", rst_baseline_check(&onto_itself, NULL, &s->error));
    read_text(s, "absent");
    read_text(s, "png");
    write_text(s, "absent/file", "");
    write_text(s, "png", "");
}

int main(int argc, char **argv)
{
    static rst_color pixels[WIDTH * HEIGHT];
    session s = {.context = rst_context_create(&(rst_context_desc){.threads = 3}, NULL),
                 .outcomes = fopen("outcomes.txt", "wb"),
                 .picture = {pixels, WIDTH, HEIGHT}};
    for (int i = 1; s.context && s.outcomes && i < argc; i++) {
        const char *slash = strrchr(argv[i], '/'), *name = slash ? slash + 1 : argv[i];
        (strstr(name, ".png") ? copy_png : draw_model)(&s, argv[i], name);
    }
    if (s.context && s.outcomes) use_awkward_names(&s);
    rst_context_destroy(s.context);
    return !(s.outcomes && fclose(s.outcomes) == 0 && s.context);
}
