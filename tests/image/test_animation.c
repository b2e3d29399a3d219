// libwebp's own player reads what rastrum writes.
#include "check.h"

#include <rastrum/image_file.h>
#include <webp/demux.h>

enum { WIDTH = 9, HEIGHT = 6, FRAMES = 3 };

// A bar that moves over a transparent ground, which no earlier frame may show through.
static rst_color color_at(int frame, int index)
{
    const bool covered = index % WIDTH / 3 == frame;
    return (rst_color){200, 100, 50, covered ? (uint8_t)(255 - 60 * frame) : 0};
}

static rst_bytes make_animation(int32_t quality)
{
    rst_animation *animation =
        rst_animation_create(&(rst_animation_desc){FRAMES, .loops = 7, .quality = quality}, NULL);
    for (int frame = FRAMES; frame-- > 0;) {
        rst_color pixels[WIDTH * HEIGHT];
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            pixels[i] = color_at(frame, i);
        assert_true(rst_animation_set_frame(
            animation, frame, (rst_image){pixels, WIDTH, HEIGHT, 0, RST_RGBA8_STRAIGHT}, NULL));
    }
    assert_true(rst_animation_write("bar.webp", animation, NULL));
    rst_animation_destroy(animation);
    return rst_file_read("bar.webp", NULL);
}

static void frames_play_in_order_and_on_time(void **state)
{
    (void)state;
    for (int32_t quality = 0; quality <= 95; quality += 95) {
        const rst_bytes file = make_animation(quality);
        WebPAnimDecoder *player = WebPAnimDecoderNew(&(WebPData){file.data, file.size}, NULL);
        WebPAnimInfo info = {0};
        assert_true(player && WebPAnimDecoderGetInfo(player, &info));
        assert_true(info.canvas_width == WIDTH && info.canvas_height == HEIGHT);
        assert_true(info.frame_count == FRAMES && info.loop_count == 7);
        for (int frame = 0; frame < FRAMES; frame++) {
            uint8_t *shown;
            int end;
            assert_true(WebPAnimDecoderGetNext(player, &shown, &end));
            assert_near(end, 1000.0 * (frame + 1) / 30, 0.5);
            for (int i = 0; i < WIDTH * HEIGHT; i++) {
                const rst_color expected = color_at(frame, i);
                assert_int_equal(shown[4 * i + 3], expected.a);
                if (expected.a > 0) assert_near(shown[4 * i], expected.r, quality ? 6 : 0);
            }
        }
        WebPAnimDecoderDelete(player);
        rst_bytes_free(file);
    }
}

static void every_frame_must_be_set_to_one_size(void **state)
{
    (void)state;
    rst_error error;
    assert_null(rst_animation_create(&(rst_animation_desc){0}, &error));
    assert_contains(error.message, "frames");
    assert_null(rst_animation_create(&(rst_animation_desc){1, -1}, &error));
    assert_contains(error.message, "frames_per_second");

    rst_color pixels[2] = {0};
    rst_animation *animation = rst_animation_create(&(rst_animation_desc){2}, NULL);
    assert_false(rst_animation_set_frame(animation, 2, (rst_image){pixels, 1, 1}, NULL));
    assert_true(rst_animation_set_frame(animation, 0, (rst_image){pixels, 1, 1}, NULL));
    assert_null(rst_animation_encode(animation, &error).data);
    assert_contains(error.message, "frame 1 is not set");
    assert_true(rst_animation_set_frame(animation, 1, (rst_image){pixels, 2, 1}, NULL));
    assert_null(rst_animation_encode(animation, &error).data);
    assert_contains(error.message, "frame 1 is 2x1");
    rst_animation_destroy(animation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_play_in_order_and_on_time),
        cmocka_unit_test(every_frame_must_be_set_to_one_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
