#include "loading.h"

#include <rastrum/image_file.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LOG_SIZE = 16384 };

char warnings[LOG_SIZE], remarks[LOG_SIZE], noted_files[LOG_SIZE], named_files[LOG_SIZE];
static rst_scene *latest;

static void log_line(char *log, const char *line)
{
    const size_t used = strlen(log);
    snprintf(log + used, LOG_SIZE - used, "%s\n", line);
}

static void log_warning(void *user, const char *message)
{
    (void)user;
    log_line(warnings, message);
}

static void log_file(void *user, const char *path)
{
    (void)user;
    log_line(noted_files, path);
}

static void log_remark(void *user, rst_model_notice kind, const char *message)
{
    (void)user;
    if (kind == RST_NOTICE_REMARK) log_line(remarks, message);
}

static void log_name(void *user, const char *path)
{
    (void)user;
    log_line(named_files, path);
}

rst_model_options collecting(void)
{
    warnings[0] = remarks[0] = noted_files[0] = named_files[0] = '\0';
    return (rst_model_options){.root = ".",
                               .warn = log_warning,
                               .note_file = log_file,
                               .notify = log_remark,
                               .named_file = log_name};
}

rst_bytes text_bytes(const char *text)
{
    return (rst_bytes){text, strlen(text)};
}

int forget_scene(void **state)
{
    (void)state;
    rst_scene_destroy(latest);
    latest = NULL;
    return 0;
}

static rst_scene *keep(rst_scene *scene, const rst_error *error)
{
    if (!scene) fail_msg("%s", error->message);
    forget_scene(NULL);
    return latest = scene;
}

rst_scene *load_bytes(rst_bytes file, rst_model_options options)
{
    rst_error error;
    return keep(rst_model_load_memory(file, &options, &error), &error);
}

rst_scene *load_text(const char *text)
{
    return load_bytes(text_bytes(text), collecting());
}

rst_scene *load_path(const char *path)
{
    rst_model_options options = collecting();
    options.root = NULL;
    rst_error error;
    return keep(rst_model_load(path, &options, &error), &error);
}

rst_error_code refuse_bytes(rst_bytes file, rst_model_options options, const char *cause)
{
    rst_error error = {0};
    if (rst_model_load_memory(file, &options, &error)) fail_msg("loaded, despite: %s", cause);
    assert_contains(error.message, cause);
    return error.code;
}

rst_error_code refuse_text(const char *text, const char *cause)
{
    return refuse_bytes(text_bytes(text), collecting(), cause);
}

void append_bytes(text_buffer *buffer, const void *bytes, size_t size)
{
    if (buffer->size + size >= buffer->capacity) {
        buffer->capacity = 2 * (buffer->size + size) + 1;
        char *grown = realloc(buffer->text, buffer->capacity);
        if (!grown) abort();
        buffer->text = grown;
    }
    memcpy(buffer->text + buffer->size, bytes, size);
    buffer->size += size;
    buffer->text[buffer->size] = '\0';
}

void append_text(text_buffer *buffer, const char *format, ...)
{
    char piece[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(piece, sizeof piece, format, arguments);
    va_end(arguments);
    assert_in_range(length, 0, sizeof piece - 1);
    append_bytes(buffer, piece, (size_t)length);
}

void write_bytes(const char *path, rst_bytes contents)
{
    char folder[RST_MAX_PATH];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, 0777);
    }
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(contents.data, 1, contents.size, file), contents.size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text_bytes(text));
}

void write_png(const char *path, const rst_color *pixels, int32_t width, int32_t height)
{
    const rst_bytes png =
        rst_png_encode((rst_image){(void *)pixels, width, height, 0, RST_RGBA8_STRAIGHT}, NULL);
    write_bytes(path, png);
    rst_bytes_free(png);
}

uint32_t corner_count(const rst_part *part)
{
    const uint32_t count = rst_mesh_index_count(part->mesh);
    return count ? count : rst_mesh_vertex_count(part->mesh);
}

rst_vec4 corner_attribute(const rst_part *part, uint32_t corner, rst_semantic semantic)
{
    return rst_mesh_attribute(part->mesh, rst_mesh_index(part->mesh, corner), semantic);
}

bool has_attribute(const rst_part *part, rst_semantic semantic)
{
    return rst_mesh_layout(part->mesh)->attributes[semantic].format != RST_ABSENT;
}

rst_color texel(const rst_texture *texture, int32_t x, int32_t y)
{
    assert_non_null(texture);
    rst_color color;
    assert_true(rst_texture_read(texture, &(rst_texture_region){.x = x, .y = y},
                                 (rst_image){&color, 1, 1, 0, RST_RGBA8_STRAIGHT}, NULL));
    return color;
}

rst_box bounds_of(const rst_scene *scene)
{
    rst_box bounds;
    assert_true(rst_scene_bounds(scene, NULL, &bounds));
    return bounds;
}

// FNV-1a.
static void mix(uint64_t *hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3u;
}

uint64_t digest(const rst_scene *scene)
{
    uint64_t hash = 0xCBF29CE484222325u;
    for (const rst_part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        mix(&hash, &part->material, sizeof part->material);
        for (rst_semantic semantic = RST_POSITION; semantic < RST_SEMANTIC_COUNT; semantic++) {
            for (uint32_t i = 0; has_attribute(part, semantic) && i < corner_count(part); i++) {
                const rst_vec4 value = corner_attribute(part, i, semantic);
                mix(&hash, &value, sizeof value);
            }
        }
    }
    for (int32_t i = 0; i < scene->node_count; i++)
        mix(&hash, &scene->nodes[i].world, sizeof(rst_mat4));
    for (int32_t i = 0; i < scene->material_count; i++)
        mix(&hash, &scene->materials[i], offsetof(rst_material, maps));
    return hash;
}
