// rastrum as a guest. The host program owns the pixels, the memory and the threads; it paints its
// own interface, and lends rastrum one rectangle of it.
#include "sample.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct editor {
    atomic_int blocks, jobs;
    uint8_t *memory;
    rst_image screen;
    rst_context *context;
    rst_mesh *link;
} editor;

// ---- What the host already has ----------------------------------------------------------------

static void *editor_allocate(void *user, size_t size)
{
    void *memory = malloc(size);
    if (memory) ((editor *)user)->blocks++;
    return memory;
}

static void editor_free(void *user, void *memory)
{
    ((editor *)user)->blocks--;
    free(memory);
}

typedef struct job_queue {
    rst_job *job;
    void *data;
    int32_t count;
    atomic_int next;
} job_queue;

static void *work(void *argument)
{
    job_queue *queue = argument;
    for (int32_t index = queue->next++; index < queue->count; index = queue->next++)
        queue->job(queue->data, index);
    return NULL;
}

// The caller and one more thread share the jobs. An engine would hand them to its scheduler.
static void editor_parallel_for(void *user, int32_t count, rst_job *job, void *data)
{
    ((editor *)user)->jobs += count;
    job_queue queue = {job, data, count, 0};
    pthread_t worker;
    const bool started = count > 1 && pthread_create(&worker, NULL, work, &queue) == 0;
    work(&queue);
    if (started) pthread_join(worker, NULL);
}

// Blue first, bottom row first, and padded to 64 bytes: much like a Windows bitmap.
static bool resize_screen(editor *self, int32_t width, int32_t height, rst_error *error)
{
    if (width == self->screen.width && height == self->screen.height) return true;
    const ptrdiff_t pitch = (width * 4 + 63) / 64 * 64;
    uint8_t *memory = realloc(self->memory, (size_t)(pitch * height));
    if (!memory) return rst_fail(error, RST_ERROR_MEMORY, "out of memory for the screen");
    self->memory = memory;
    self->screen = (rst_image){memory + pitch * (height - 1), width, height, -pitch, RST_BGRA8};
    return true;
}

// A rectangle of the screen, given in an 800x450 layout.
static rst_image area(const editor *self, int32_t x, int32_t y, int32_t width, int32_t height)
{
    const int32_t across = self->screen.width, down = self->screen.height;
    return rst_image_crop(self->screen,
                          (rst_rect){x * across / 800, y * down / 450, (width * across + 799) / 800,
                                     (height * down + 449) / 450});
}

static void paint(rst_image image, rst_color color)
{
    for (int32_t y = 0; y < image.height; y++) {
        rst_color *row = rst_image_row(image, y);
        for (int32_t x = 0; x < image.width; x++)
            row[x] = (rst_color){color.b, color.g, color.r, color.a};
    }
}

static void paint_interface(const editor *self)
{
    paint(self->screen, (rst_color){34, 42, 64, 255});
    paint(area(self, 0, 0, 800, 30), SAMPLE_NIGHT);
    paint(area(self, 0, 416, 800, 34), SAMPLE_NIGHT);
    for (int32_t i = 0; i < 3; i++)
        paint(area(self, 742 + 18 * i, 10, 10, 10), sample_palette(2 - i));
    for (int32_t i = 0; i < 10; i++) {
        const int32_t y = 58 + 35 * i, level = 30 + (int32_t)(100 * sample_hash(i, 5));
        paint(area(self, 20, y, 14, 14), sample_palette(i));
        paint(area(self, 46, y + 5, 136, 4), SAMPLE_NIGHT);
        paint(area(self, 46, y + 5, level, 4), SAMPLE_SLATE);
        paint(area(self, 46 + level, y, 6, 14), SAMPLE_CHALK);
    }
    for (int32_t y = 0; y < 18; y++)
        for (int32_t x = 0; x < 29; x++)
            paint(area(self, 204 + 20 * x, 43 + 20 * y, 20, 20),
                  (x + y) % 2 ? RST_GAINSBORO : RST_WHITE_SMOKE);
}

// ---- Where rastrum comes in -------------------------------------------------------------------

static bool create(sample_host *host, void *state)
{
    editor *self = state;
    const rst_allocator allocator = {editor_allocate, editor_free, self};
    self->context =
        rst_context_create(&(rst_context_desc){.threads = 2,
                                               .isa = rst_context_describe(host->context)->isa,
                                               .allocator = allocator,
                                               .jobs = {editor_parallel_for, self}},
                           &host->error);
    self->link = rst_shape_create(RST_SHAPE_TORUS,
                                  &(rst_shape_desc){{1.3f, 0.22f, 1}, 48, allocator}, &host->error);
    return self->context && self->link;
}

static bool draw_chain(sample_host *host, const editor *self, rst_image view)
{
    enum { LINKS = 10 };
    rst_basic_effect effect = sample_panel_at(host, 0, 0, 1, 1).effect;
    effect.projection = rst_mat4_perspective_field_of_view(
        host->orbit.field_of_view, (float)view.width / (float)view.height, 0.1f, 100);

    rst_begin(self->context, &(rst_pass_desc){.color = view, .keep_color = true, .samples = 4});
    for (int32_t i = 0; i < LINKS; i++) {
        const rst_mat4 twist = rst_mat4_rotation_x((float)i * RST_PI_OVER_2 + host->time / 2);
        const rst_mat4 around =
            rst_mat4_multiply(rst_mat4_translation((rst_vec3){0, 0, 1.3f}),
                              rst_mat4_rotation_y((float)i * RST_TWO_PI / LINKS));
        effect.world = rst_mat4_multiply(twist, around);
        effect.diffuse_color = rst_color_to_vec3(sample_palette(i));
        rst_draw_basic(self->context, &effect, &(rst_geometry){.mesh = self->link}, NULL);
    }
    return rst_end(self->context, &host->error);
}

static bool draw(sample_host *host, void *state)
{
    editor *self = state;
    if (!resize_screen(self, host->target.width, host->target.height, &host->error)) return false;
    self->jobs = 0;
    paint_interface(self);
    if (!draw_chain(host, self, area(self, 204, 43, 580, 360)) ||
        !rst_image_copy(host->target, self->screen, &host->error))
        return false;

    // The counts vary from one machine to another, so a still leaves them out.
    char status[96] = "The host's pixels, allocator and job system";
    if (host->live)
        snprintf(status, sizeof status, "rastrum holds %d of the host's blocks, and ran %d jobs",
                 self->blocks, self->jobs);
    const sample_panel panel = sample_panel_at(host, 0, 0, 1, 1);
    rst_begin(host->context, &(rst_pass_desc){.color = host->target, .keep_color = true});
    return sample_end(&panel, status);
}

static void destroy(void *state)
{
    editor *self = state;
    rst_mesh_release(self->link);
    rst_context_destroy(self->context);
    free(self->memory);
}

const sample sample_embed = {
    .name = "embed",
    .keys = "Drag: orbit     Wheel: zoom",
    .time = 1,
    .orbit = {.target = {0, -0.25f, 0},
              .elevation = 0.75f,
              .distance = 6.8f,
              .field_of_view = 0.5f},
    .state_size = sizeof(editor),
    .create = create,
    .draw = draw,
    .destroy = destroy,
};
