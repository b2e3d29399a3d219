#include <rastrum/rastrum.h>
#include <rastrum/truetype.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    rst_font *font = rst_truetype_decode((rst_bytes){data, size}, &(rst_font_desc){70}, NULL);
    if (!font) return 0;
    rst_color pixel;
    rst_context *context = rst_context_create(&(rst_context_desc){.threads = 1}, NULL);
    rst_sprite_batch *batch = rst_sprite_batch_create(context, NULL);
    rst_begin(context, &(rst_pass_desc){.color = {&pixel, 1, 1}});
    rst_sprite_batch_begin(batch, NULL);
    rst_sprite_batch_draw_text(batch, rst_text_at(font, "AVBTo\xCC\x81\t\xC3\xA9\xF0\x9F\x98\x80",
                                                  (rst_vec2){0, 0}, RST_WHITE));
    rst_sprite_batch_end(batch);
    rst_end(context, NULL);
    rst_sprite_batch_destroy(batch);
    rst_context_destroy(context);
    rst_font_destroy(font);
    return 0;
}
