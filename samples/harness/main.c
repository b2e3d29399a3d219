// The command line of every sample. SAMPLE names the one that this program runs.
#include "interactive.h"
#include "options/options.h"

#include <rastrum/image_file.h>
#include <stdio.h>

extern const sample SAMPLE;

static bool write_still(const char *path, rst_context *context, image_size size, float time,
                        rst_error *error)
{
    const rst_image image = rst_image_create(size.width, size.height, RST_RGBA8, error);
    const bool ok = image.pixels && sample_draw_still(&SAMPLE, context, time, image, error) &&
                    rst_png_write(path, image, error);
    rst_image_destroy(image);
    return ok;
}

static bool open_window(rst_context *context, image_size size, float time, bool paused,
                        rst_error *error)
{
    sample_player player;
    bool ok = sample_start(&player, &SAMPLE, context);
    player.host.time = time;
    ok = ok && sample_run_in_window(&player, (rst_point){size.width, size.height}, paused);
    *error = player.host.error;
    sample_stop(&player);
    if (error->code == RST_ERROR_UNSUPPORTED)
        rst_fail(error, error->code, "%s; --png FILE writes a picture instead", error->message);
    return ok;
}

int main(int argc, char **argv)
{
    const rst_point still_size = sample_still_size(&SAMPLE);
    image_size size = {still_size.x, still_size.y};
    double time = SAMPLE.time;
    const char *png = NULL;
    const option options[] = {
        {"png", 0, "FILE", parse_text, &png, "Write a still instead of opening a window"},
        {"size", 's', "WxH", parse_size, &size, "The size of the still or the window"},
        {"time", 0, "SECONDS", parse_number, &time, "The moment to show; a window starts paused"},
        {0}};

    char program[64], usage[512];
    snprintf(program, sizeof program, "sample-%s", SAMPLE.name);
    snprintf(usage, sizeof usage, "usage: %s [options]\n\n%s\n", program, SAMPLE.keys);
    command_line line = {.program = program, .usage = usage};
    command_line_add(&line, "Options", options);
    command_line_parse(&line, argc - 1, argv + 1);
    if (time < 0 || time > 1e6) command_line_fail(&line, "--time runs from 0 to 1000000");

    rst_error error;
    rst_context *context = command_line_context(&line);
    const bool ok =
        png ? write_still(png, context, size, (float)time, &error)
            : open_window(context, size, (float)time, command_line_has(&line, "time"), &error);
    rst_context_destroy(context);
    if (!ok) command_line_fail(&line, "%s", error.message);
    return 0;
}
