#include "pair.h"

#include "cli/common/paths.h"

#include <rastrum/image_file.h>
#include <stdio.h>
#include <string.h>

const char *const verdict_names[VERDICT_COUNT] = {"same",    "different", "size", "new",
                                                  "missing", "updated",   "error"};

static void conclude(image_pair *pair, verdict result, const char *detail)
{
    pair->verdict = result;
    snprintf(pair->detail, sizeof pair->detail, "%s", detail);
}

void pair_fail(image_pair *pair, const char *culprit, const rst_error *error)
{
    conclude(pair, VERDICT_ERROR, error->message);
    pair->culprit = culprit;
}

static void read_side(pair_side *side)
{
    side->absent = is_absent(side->path);
    if (!side->absent) side->file = rst_file_read(side->path, &side->error);
}

static void decode_side(void *data, int32_t index)
{
    image_pair *pair = data;
    pair_side *side = index == 0 ? &pair->actual : &pair->expected;
    if (side->file.data) side->image = rst_png_decode(side->file, &side->error);
}

static bool same_bytes(rst_bytes a, rst_bytes b)
{
    return a.data && b.data && a.size == b.size && !memcmp(a.data, b.data, a.size);
}

static void compare_pixels(image_pair *pair, const pair_rules *rules)
{
    const rst_image expected = pair->expected.image, actual = pair->actual.image;
    // The actual pixels are not needed afterwards, so the picture takes their place.
    const bool paints = rules->wants_picture && !rules->update;
    const rst_compare_desc desc = {(uint8_t)rules->tolerance, paints ? actual : (rst_image){0}};
    rst_error error;
    rst_image_compare(expected, actual, &desc, &pair->difference, &error);
    pair->compared = expected.width == actual.width && expected.height == actual.height;
    if (!pair->compared) {
        conclude(pair, VERDICT_SIZE, error.message);
        return;
    }

    const uint32_t pixels = pair->difference.pixels;
    const double percent = 100.0 * pixels / (expected.width * expected.height);
    if ((rules->allowance.percent ? percent : pixels) <= rules->allowance.amount) return;
    pair->verdict = VERDICT_DIFFERENT;
    const int levels = pair->difference.max_difference;
    snprintf(pair->detail, sizeof pair->detail, "%u pixel%s (%s%.2f%%), up to %d level%s", pixels,
             pixels == 1 ? "" : "s", percent < 0.01 ? "under " : "",
             percent < 0.01 ? 0.01 : percent, levels, levels == 1 ? "" : "s");
    if (!paints) return;
    pair->picture = rst_png_encode_indexed(actual, &error);
    if (!pair->picture.data) pair_fail(pair, NULL, &error);
}

static void update_baseline(image_pair *pair)
{
    rst_error error;
    if (write_output(pair->expected.path, pair->actual.file, &error))
        conclude(pair, VERDICT_UPDATED,
                 pair->expected.absent ? "baseline added" : "baseline replaced");
    else
        pair_fail(pair, NULL, &error);
}

void pair_judge(image_pair *pair, const pair_rules *rules, rst_context *context)
{
    pair_side *expected = &pair->expected, *actual = &pair->actual;
    read_side(expected);
    read_side(actual);
    // Equal files are still decoded, once, because a damaged one must never pass.
    const bool identical = same_bytes(expected->file, actual->file);
    rst_parallel_for(context, identical ? 1 : 2, decode_side, pair);

    bool replaceable = true;
    if (actual->absent) {
        conclude(pair, VERDICT_MISSING, "a baseline without its image");
    } else if (!actual->image.pixels) {
        pair_fail(pair, actual->path, &actual->error);
    } else if (identical) {
        pair->compared = true;
    } else if (expected->absent) {
        conclude(pair, VERDICT_NEW, "no baseline; accept it with --update");
    } else if (!expected->image.pixels) {
        pair_fail(pair, expected->path, &expected->error);
        // A damaged baseline may be replaced, but not a model or a script named by mistake.
        replaceable =
            expected->error.code == RST_ERROR_FORMAT && has_extension(expected->path, ".png");
    } else {
        compare_pixels(pair, rules);
    }
    if (rules->update && replaceable && actual->image.pixels && pair->verdict != VERDICT_SAME)
        update_baseline(pair);
}

void pair_free(const image_pair *pair)
{
    rst_bytes_free(pair->expected.file);
    rst_bytes_free(pair->actual.file);
    rst_bytes_free(pair->picture);
    rst_image_destroy(pair->expected.image);
    rst_image_destroy(pair->actual.image);
}
