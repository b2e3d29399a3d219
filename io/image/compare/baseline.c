// Checks a picture against its baseline file, and keeps the baseline and the difference up to date.
#include "difference.h"
#include "io/file/file_system.h"
#include "io/image/bytes.h"
#include "io/image/encode/encoders.h"

typedef struct side {
    const char *path; ///< NULL for an image in memory.
    bool absent;
    rst_bytes file;
    rsti_png png; ///< No pixels if the file is absent or unreadable.
    rst_error error;
} side;

typedef struct check {
    const rst_baseline_desc *desc;
    side expected, actual;
    rst_baseline_result *result;
    rst_error error; ///< What there is to say of any verdict that does not pass.
} check;

static void read_side(side *picture)
{
    picture->absent = rsti_file_kind_of(picture->path) == RSTI_FILE_ABSENT;
    if (!picture->absent) picture->file = rsti_file_read_promptly(picture->path, &picture->error);
}

static void decode_side(void *data, int32_t index)
{
    check *job = data;
    side *picture = index == 0 ? &job->actual : &job->expected;
    if (!picture->path)
        picture->png.image = rsti_straight_copy(job->desc->image, &picture->error);
    else if (picture->file.data)
        picture->png = rsti_png_read(picture->file, &picture->error);
}

static rst_verdict blame(check *job, const side *picture)
{
    job->error = picture->error;
    job->result->culprit = picture->path;
    return RST_VERDICT_ERROR;
}

static rst_verdict mismatch(check *job, rst_verdict verdict, const char *message)
{
    rst_fail(&job->error, RST_ERROR_MISMATCH, "%s", message);
    return verdict;
}

static rst_verdict compare_pixels(check *job)
{
    const rst_baseline_desc *desc = job->desc;
    const rst_image expected = job->expected.png.image, actual = job->actual.png.image;
    rst_difference *difference = &job->result->difference;
    if (expected.width != actual.width || expected.height != actual.height) {
        rst_image_compare(expected, actual, NULL, difference, &job->error);
        return mismatch(job, RST_VERDICT_SIZE, job->error.message);
    }
    const rst_compare_desc rules = {.tolerance = desc->tolerance};
    *difference = rsti_png_compare(&job->expected.png, &job->actual.png, &rules);
    job->result->compared = true;

    const uint32_t pixels = difference->pixels;
    const double percent = 100.0 * pixels / (expected.width * expected.height);
    if (pixels <= desc->max_pixels || percent <= desc->max_percent) return RST_VERDICT_SAME;
    const int levels = difference->max_difference;
    rst_fail(&job->error, RST_ERROR_MISMATCH, "%u pixel%s (%s%.2f%%), up to %d level%s", pixels,
             pixels == 1 ? "" : "s", percent < 0.01 ? "under " : "",
             percent < 0.01 ? 0.01 : percent, levels, levels == 1 ? "" : "s");
    return RST_VERDICT_DIFFERENT;
}

static bool same_bytes(rst_bytes a, rst_bytes b)
{
    return a.data && b.data && a.size == b.size && !memcmp(a.data, b.data, a.size);
}

static rst_verdict judge(check *job)
{
    side *expected = &job->expected, *actual = &job->actual;
    if (actual->path && rsti_is_same_file(expected->path, actual->path)) {
        rst_fail(&actual->error, RST_ERROR_ARGUMENT, "the file would be compared with itself");
        return blame(job, actual);
    }
    read_side(expected);
    if (actual->path) read_side(actual);
    // Equal files are still decoded, once, because a damaged one must never pass.
    const bool identical = same_bytes(expected->file, actual->file);
    rst_parallel_for(job->desc->context, identical ? 1 : 2, decode_side, job);

    if (actual->absent) return mismatch(job, RST_VERDICT_MISSING, "a baseline without its image");
    if (!actual->png.image.pixels) return blame(job, actual);
    job->result->compared = identical;
    if (identical) return RST_VERDICT_SAME;
    if (expected->absent) return mismatch(job, RST_VERDICT_NEW, "there is no baseline yet");
    if (!expected->png.image.pixels) return blame(job, expected);
    side *animation = actual->png.animated ? actual : expected;
    if (!animation->png.animated) return compare_pixels(job);
    rst_fail(&animation->error, RST_ERROR_UNSUPPORTED,
             "an animated PNG passes only against the same bytes; compare its frames as files");
    return blame(job, animation);
}

// Damage can leave any bytes in a baseline, so here only a known signature speaks against its name.
static bool is_baseline(const side *expected)
{
    static const char *const others[] = {"glTF",  "PK\3\4", "\x1F\x8B", "%PDF",    "\177ELF",
                                         "#!",    "ply\n",  "solid ",   "OFF\n",   "v ",
                                         "<?xml", "<svg",   "{",        "BLENDER", "Kaydara FBX"};
    if (expected->absent) return true;
    if (!expected->file.data || expected->error.code == RST_ERROR_MEMORY) return false;
    const rst_image_format format = rst_image_format_of_bytes(expected->file);
    if (format == RST_IMAGE_PNG || expected->file.size == 0) return true;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (rsti_holds(expected->file, 0, others[i])) return false;
    return format == RST_IMAGE_UNKNOWN && rst_image_format_of_name(expected->path) == RST_IMAGE_PNG;
}

static bool write_file(const char *path, rst_bytes file, rst_error *error)
{
    return rsti_make_parent_folders(path, error) && rsti_file_write_promptly(path, file, error);
}

static bool encode_actual(check *job)
{
    side *actual = &job->actual;
    if (!actual->file.data) actual->file = rst_png_encode(actual->png.image, &job->error);
    return actual->file.data != NULL;
}

static bool may_update(const check *job)
{
    return job->desc->update && job->actual.png.image.pixels && is_baseline(&job->expected) &&
           rsti_file_kind_of(job->expected.path) != RSTI_FILE_PIPE;
}

static rst_verdict update(check *job)
{
    job->result->culprit = NULL;
    if (!encode_actual(job) || !write_file(job->expected.path, job->actual.file, &job->error))
        return RST_VERDICT_ERROR;
    return job->expected.absent ? RST_VERDICT_ADDED : RST_VERDICT_REPLACED;
}

static bool show_differences(check *job)
{
    const char *path = job->desc->difference;
    if (!path && !job->desc->keep_files) return true;
    const rst_image size = job->expected.png.image;
    const rst_compare_desc rules = {
        job->desc->tolerance,
        rst_image_create(size.width, size.height, RST_RGBA8_STRAIGHT, &job->error)};
    if (!rules.picture.pixels) return false;
    rsti_png_compare(&job->expected.png, &job->actual.png, &rules);
    const rst_bytes file = rsti_difference_encode(rules.picture, &job->error);
    rst_image_destroy(rules.picture);
    job->result->difference_file = file;
    return file.data && (!path || (rsti_difference_may_replace(path, &job->error) &&
                                   write_file(path, file, &job->error)));
}

static rst_verdict run_check(check *job)
{
    rst_verdict verdict = judge(job);
    if (verdict != RST_VERDICT_SAME && may_update(job)) verdict = update(job);
    const char *picture = job->desc->difference;
    const bool shown = verdict == RST_VERDICT_DIFFERENT
                           ? show_differences(job)
                           : !picture || rsti_difference_remove(picture, &job->error);
    const bool wants_file = job->desc->keep_files && job->actual.png.image.pixels;
    if (shown && (!wants_file || encode_actual(job))) return verdict;
    job->result->culprit = NULL;
    return RST_VERDICT_ERROR;
}

static bool check_desc(const rst_baseline_desc *desc, rst_error *error)
{
    if (!desc || !desc->baseline || !*desc->baseline)
        return rst_fail(error, RST_ERROR_ARGUMENT, "baseline: the file's name is empty");
    if (desc->file && desc->image.pixels)
        return rst_fail(error, RST_ERROR_ARGUMENT, "give either image or file, not both");
    if (!desc->file && !rsti_check_comparable(desc->image, "image", error)) return false;
    if (!(desc->max_percent >= 0 && desc->max_percent <= 100))
        return rst_fail(error, RST_ERROR_ARGUMENT, "max_percent: %g is not from 0 to 100",
                        desc->max_percent);
    const char *picture = desc->difference;
    if (picture && (rsti_is_same_place(picture, desc->baseline) ||
                    (desc->file && rsti_is_same_place(picture, desc->file))))
        return rst_fail(error, RST_ERROR_ARGUMENT, "%.400s is an input; it would be overwritten",
                        picture);
    return true;
}

static rst_baseline_side hand_over(const side *picture)
{
    const rst_image image = picture->png.image;
    rst_image_destroy(image);
    return (rst_baseline_side){image.width, image.height, picture->file};
}

bool rst_baseline_check(const rst_baseline_desc *desc, rst_baseline_result *result,
                        rst_error *error)
{
    rst_baseline_result found = {.verdict = RST_VERDICT_ERROR};
    if (result) *result = found;
    if (!check_desc(desc, error)) return false;
    check job = {desc, {.path = desc->baseline}, {.path = desc->file}, &found};
    found.verdict = run_check(&job);
    found.expected = hand_over(&job.expected);
    found.actual = hand_over(&job.actual);
    if (!result || !desc->keep_files) rst_baseline_result_free(&found);
    if (result) *result = found;
    return found.verdict <= RST_VERDICT_REPLACED ||
           rst_fail(error, job.error.code, "%s", job.error.message);
}

void rst_baseline_result_free(rst_baseline_result *result)
{
    rst_bytes_free(result->expected.file);
    rst_bytes_free(result->actual.file);
    rst_bytes_free(result->difference_file);
    result->expected.file = result->actual.file = result->difference_file = (rst_bytes){0};
}
