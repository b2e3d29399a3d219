#include "environment.h"

#include <rastrum/image_file.h>
#include <stdlib.h>

static rst_image read_panorama(const char *path, uint64_t memory, rst_error *error)
{
    const rst_bytes file = rst_file_read(path, error);
    rst_image image = file.data ? rst_image_describe(file, error) : (rst_image){0};
    const uint64_t size =
        (uint64_t)image.width * (uint64_t)image.height * rst_pixel_size(image.format);
    if (memory > 0 && size > memory)
        rst_fail(error, RST_ERROR_LIMIT, "%dx%d pixels need more memory than --max-memory allows",
                 image.width, image.height);
    else if (size > 0)
        image = rst_image_decode(file, error);
    rst_bytes_free(file);
    return image;
}

rst_environment *load_environment(shot *settings, const command_line *line, uint64_t memory)
{
    if (!settings->environment) return NULL;
    rst_error error;
    const rst_image image = read_panorama(settings->environment, memory, &error);
    rst_environment *environment = NULL;
    if (image.pixels) {
        rst_context *context = command_line_context(line);
        environment = rst_environment_create(context, image, &error);
        rst_context_destroy(context);
        rst_image_destroy(image);
    }
    if (!environment) {
        print_diagnostic(line->program, settings->environment, "error", error.message);
        exit(EXIT_TROUBLE);
    }
    settings->photo.render.environment = environment;
    return environment;
}
