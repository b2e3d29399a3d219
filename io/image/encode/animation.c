// Animated WebP (RFC 9649, section 2.7). Each frame is a still file that covers the whole canvas,
// so frames are encoded apart, on any thread, and only their chunks are joined.
#include "encoders.h"
#include "io/image/bytes.h"

#include <math.h>

enum { RIFF_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8, CANVAS_SIZE = 10, FRAME_HEADER_SIZE = 16 };
enum { HAS_ANIMATION = 0x02, HAS_ALPHA = 0x10, DOES_NOT_BLEND = 0x02, MAX_LOOPS = UINT16_MAX };

typedef struct frame {
    rst_bytes file;
    int32_t width, height;
} frame;

struct rst_animation {
    rst_animation_desc desc;
    frame frames[];
};

static bool check_desc(const rst_animation_desc *desc, rst_error *error)
{
    if (!desc) return rst_fail(error, RST_ERROR_ARGUMENT, "desc is NULL");
    if (desc->frames < 1 || desc->frames > RST_MAX_ANIMATION_FRAMES)
        return rst_fail(error, RST_ERROR_ARGUMENT, "frames: %d is not from 1 to %d", desc->frames,
                        RST_MAX_ANIMATION_FRAMES);
    const float rate = desc->frames_per_second;
    if (rate != 0 && !(rate >= 0.001f && rate <= 1000))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "frames_per_second: %g is not from 0.001 to 1000", (double)rate);
    return (desc->loops >= 0 && desc->loops <= MAX_LOOPS) ||
           rst_fail(error, RST_ERROR_ARGUMENT, "loops: %d is not from 0 to %d", desc->loops,
                    MAX_LOOPS);
}

rst_animation *rst_animation_create(const rst_animation_desc *desc, rst_error *error)
{
    if (!check_desc(desc, error)) return NULL;
    const size_t size = sizeof(rst_animation) + (size_t)desc->frames * sizeof(frame);
    rst_animation *animation = rst_allocate(NULL, size, 1, error);
    if (!animation) return NULL;
    memset(animation, 0, size);
    animation->desc = *desc;
    if (desc->frames_per_second == 0) animation->desc.frames_per_second = 30;
    return animation;
}

void rst_animation_destroy(rst_animation *animation)
{
    for (int32_t i = 0; animation && i < animation->desc.frames; i++)
        rst_bytes_free(animation->frames[i].file);
    rst_free(NULL, animation);
}

bool rst_animation_set_frame(rst_animation *animation, int32_t index, rst_image image,
                             rst_error *error)
{
    if (!animation) return rst_fail(error, RST_ERROR_ARGUMENT, "animation is NULL");
    if (index < 0 || index >= animation->desc.frames)
        return rst_fail(error, RST_ERROR_ARGUMENT, "index: %d is not among the %d frames", index,
                        animation->desc.frames);
    const rst_encode_options options = {RST_IMAGE_WEBP, animation->desc.quality};
    const rst_bytes file = rst_image_encode(image, &options, error);
    if (!file.data) return false;
    rst_bytes_free(animation->frames[index].file);
    animation->frames[index] = (frame){file, image.width, image.height};
    return true;
}

// A still file without its header, and without the canvas chunk that lossy alpha brings.
static rst_bytes chunks_of(const frame *still)
{
    const bool has_canvas = rsti_holds(still->file, RIFF_HEADER_SIZE, "VP8X");
    const size_t start = RIFF_HEADER_SIZE + (has_canvas ? CHUNK_HEADER_SIZE + CANVAS_SIZE : 0);
    return (rst_bytes){(const uint8_t *)still->file.data + start, still->file.size - start};
}

static void put_number(rsti_file_buffer *file, uint64_t number, int size)
{
    for (int i = 0; i < size; i++)
        rsti_file_append(file, &(uint8_t){(uint8_t)(number >> 8 * i)}, 1);
}

static void start_chunk(rsti_file_buffer *file, const char name[4], uint64_t size)
{
    rsti_file_append(file, name, 4);
    put_number(file, size, 4);
}

static void put_size(rsti_file_buffer *file, const frame *still)
{
    put_number(file, (uint64_t)still->width - 1, 3);
    put_number(file, (uint64_t)still->height - 1, 3);
}

// Rounding the starts rather than the durations keeps the whole at its length.
static uint64_t start_milliseconds(const rst_animation *animation, int32_t index)
{
    return (uint64_t)floor(1000.0 * index / (double)animation->desc.frames_per_second + 0.5);
}

static bool measure_frames(const rst_animation *animation, uint64_t *size, rst_error *error)
{
    const frame *first = animation->frames;
    for (int32_t i = 0; i < animation->desc.frames; i++) {
        const frame *still = &animation->frames[i];
        if (!still->file.data) return rst_fail(error, RST_ERROR_ARGUMENT, "frame %d is not set", i);
        if (still->width != first->width || still->height != first->height)
            return rst_fail(error, RST_ERROR_ARGUMENT, "frame %d is %dx%d, but the first is %dx%d",
                            i, still->width, still->height, first->width, first->height);
        *size += CHUNK_HEADER_SIZE + FRAME_HEADER_SIZE + chunks_of(still).size;
    }
    return *size <= INT32_MAX ||
           rst_fail(error, RST_ERROR_LIMIT, "the animation exceeds the limit of 2 GiB");
}

rst_bytes rst_animation_encode(const rst_animation *animation, rst_error *error)
{
    enum { SETTINGS_SIZE = 6 };
    uint64_t size = RIFF_HEADER_SIZE + 2 * CHUNK_HEADER_SIZE + CANVAS_SIZE + SETTINGS_SIZE;
    if (!animation) rst_fail(error, RST_ERROR_ARGUMENT, "animation is NULL");
    if (!animation || !measure_frames(animation, &size, error)) return (rst_bytes){0};
    rsti_file_buffer file = {rst_allocate(NULL, (size_t)size, 1, error), .capacity = (size_t)size};
    if (!file.data) return (rst_bytes){0};

    start_chunk(&file, "RIFF", size - CHUNK_HEADER_SIZE);
    rsti_file_append(&file, "WEBP", 4);
    start_chunk(&file, "VP8X", CANVAS_SIZE);
    put_number(&file, HAS_ANIMATION | HAS_ALPHA, 4);
    put_size(&file, animation->frames);
    start_chunk(&file, "ANIM", SETTINGS_SIZE);
    put_number(&file, 0, 4); // A transparent background.
    put_number(&file, (uint64_t)animation->desc.loops, 2);
    for (int32_t i = 0; i < animation->desc.frames; i++) {
        const rst_bytes chunks = chunks_of(&animation->frames[i]);
        start_chunk(&file, "ANMF", FRAME_HEADER_SIZE + chunks.size);
        put_number(&file, 0, 6); // At the top left corner.
        put_size(&file, &animation->frames[i]);
        put_number(&file, start_milliseconds(animation, i + 1) - start_milliseconds(animation, i),
                   3);
        put_number(&file, DOES_NOT_BLEND, 1);
        rsti_file_append(&file, chunks.data, chunks.size);
    }
    return rsti_file_finish(file, error);
}

bool rst_animation_write(const char *path, const rst_animation *animation, rst_error *error)
{
    return rsti_write_encoded(path, rst_animation_encode(animation, error), error);
}
