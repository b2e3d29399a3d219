// Makes an environment: brings the panorama to the sizes that are kept, and has it blurred.
#include "convolve.h"

#include <rastrum/scalar.h>
#include <rastrum/vector.h>

#include <string.h>

enum { WIDEST = 4096, HIGHEST = WIDEST / 2, JOBS = 8 };

// Each job has three rows of its own: one converted, one of sums, and one narrowed.
enum { SCRATCH_ROWS = 3 };

typedef struct work {
    rst_environment *environment;
    const rsti_environment_kernels *kernels;
    rst_image panorama;
    rst_vec4 *flux, *scratch;
    size_t scratch_width;
    rst_context *context;
    bool damaged[JOBS], cancelled[JOBS];
} work;

// `count` even parts over `length` texels. Positions are in units of 1 / `count` texel.
typedef struct span {
    int32_t start, end, count;
    int32_t first, last; ///< The texels that it touches.
} span;

static span span_of(int32_t part, int32_t count, int32_t length)
{
    const int32_t start = part * length, end = start + length;
    return (span){start, end, count, start / count, (end - 1) / count};
}

// The shares of a span's texels add up to 1.
static float share_of(const span *s, int32_t texel)
{
    const int32_t start = texel == s->first ? s->start : texel * s->count;
    const int32_t end = texel == s->last ? s->end : (texel + 1) * s->count;
    return (float)(end - start) / (float)(s->end - s->start);
}

// Row `y` of the panorama at another size, by the mean over each texel's area, with w = 1.
static rst_vec4 *resize_row(work *w, int32_t job, int32_t y, int32_t width, int32_t height)
{
    const rst_image *source = &w->panorama;
    const rst_format_info *format = rst_format_describe(source->format);
    const bool encoded =
        format->type == RST_CHANNELS_BYTE && !format->srgb; // RST_SRGB8 is decoded.
    rst_vec4 *converted = w->scratch + (size_t)job * SCRATCH_ROWS * w->scratch_width;
    rst_vec4 *sums = converted + w->scratch_width, *narrowed = sums + w->scratch_width;
    memset(sums, 0, (size_t)source->width * sizeof *sums);
    const span rows = span_of(y, height, source->height);
    for (int32_t i = rows.first; i <= rows.last && !w->cancelled[job]; i++) {
        if (i % 64 == 0)
            w->cancelled[job] = !rst_report_progress(w->context, "lighting",
                                                     (float)i / (float)source->height, NULL);
        rst_image_copy((rst_image){converted, source->width, 1, 0, RST_RGBA32F},
                       rst_image_crop(*source, (rst_rect){0, i, source->width, 1}), NULL);
        for (int32_t x = 0; encoded && x < source->width; x++)
            rsti_texel_store(&converted[x],
                             rst_lane_srgb_to_linear(rsti_texel_load(&converted[x])));
        if (!w->kernels->add_row(sums, converted, source->width, share_of(&rows, i)))
            w->damaged[job] = true;
    }
    rst_vec4 *row = width == source->width ? sums : narrowed;
    for (int32_t x = 0; row == narrowed && x < width; x++) {
        const span columns = span_of(x, width, source->width);
        rst_lane sum = rst_lane_splat(0);
        for (int32_t i = columns.first; i <= columns.last; i++)
            sum += rsti_texel_load(&sums[i]) * share_of(&columns, i);
        rsti_texel_store(&row[x], sum);
    }
    for (int32_t x = 0; x < width; x++)
        row[x].w = 1;
    return row;
}

static void resize_rows(void *data, int32_t job)
{
    work *w = data;
    const int32_t width = (int32_t)w->environment->widths[RSTI_SHARP_LEVEL];
    const int32_t height = (int32_t)w->environment->heights[RSTI_SHARP_LEVEL];
    for (int32_t y = job * height / JOBS; y < (job + 1) * height / JOBS; y++)
        w->kernels->pack_row(rsti_level_row(w->environment, RSTI_SHARP_LEVEL, y),
                             resize_row(w, job, y, width, height), width);

    const int32_t rows = RSTI_FINEST_GRID / 2;
    for (int32_t y = job * rows / JOBS; y < (job + 1) * rows / JOBS; y++) {
        const rst_vec4 *row = resize_row(w, job, y, RSTI_FINEST_GRID, rows);
        const float solid_angle =
            rst_sin(rsti_row_angle(y, rows)) / (RSTI_FINEST_GRID * RSTI_FINEST_GRID);
        for (int32_t x = 0; x < RSTI_FINEST_GRID; x++)
            rsti_texel_store(&w->flux[y * RSTI_FINEST_GRID + x],
                             rsti_texel_load(&row[x]) * solid_angle);
    }
}

// Beyond a pole lies the same row, half a turn on; beyond either end of a row, its other end.
static void fill_border(const rst_environment *environment, int32_t level)
{
    const int32_t width = (int32_t)environment->widths[level];
    const int32_t height = (int32_t)environment->heights[level];
    for (int32_t x = 0; x < width; x++) {
        const int32_t opposite = (x + width / 2) % width;
        rsti_level_row(environment, level, -1)[x] = rsti_level_row(environment, level, 0)[opposite];
        rsti_level_row(environment, level, height)[x] =
            rsti_level_row(environment, level, height - 1)[opposite];
    }
    for (int32_t y = -1; y <= height; y++) {
        rsti_radiance *row = rsti_level_row(environment, level, y);
        row[-1] = row[width - 1];
        row[width] = row[0];
    }
}

// They are cut as if even light of the mean brightness were added, so that dark ones stay small
// too.
static void cut_patches(void *data, int32_t fine)
{
    rst_environment *environment = data;
    rst_pbr_effect effect = {.panorama = environment, .environment = {1, 1, 1}};
    rsti_distant_light whole = {0};
    rsti_surroundings_split(&effect, 1, &whole);
    const float even =
        (whole.irradiance.x + whole.irradiance.y + whole.irradiance.z) / (12 * RST_PI) + 1e-12f;
    effect.ambient = (rst_vec3){even, even, even};

    rsti_patches *patches = fine ? &environment->fine : &environment->coarse;
    const int32_t most = sizeof patches->lights / sizeof *patches->lights;
    patches->count = rsti_surroundings_split(&effect, fine ? most : most / 4, patches->lights);
    for (int32_t i = 0; i < patches->count; i++) {
        rsti_distant_light *light = &patches->lights[i];
        light->irradiance = rst_vec3_max(
            rst_vec3_subtract(light->irradiance,
                              rst_vec3_multiply_scalar(effect.ambient, light->solid_angle)),
            RST_VEC3_ZERO);
    }
}

static bool allocate_levels(rst_environment *environment, rst_image panorama, rst_error *error)
{
    int32_t count = 0;
    for (int32_t level = 0; level <= RSTI_SHARP_LEVEL; level++) {
        int32_t width = RSTI_COARSEST_GRID << rsti_grid_of_level(level), height = width / 2;
        if (level == RSTI_SHARP_LEVEL) {
            width = panorama.width < WIDEST ? panorama.width : WIDEST;
            height = panorama.height < HIGHEST ? panorama.height : HIGHEST;
        }
        environment->widths[level] = (float)width;
        environment->heights[level] = (float)height;
        environment->starts[level] = (float)count;
        count += (width + 2) * (height + 2);
    }
    environment->texels =
        rst_allocate(&environment->allocator, (size_t)count, sizeof(rsti_radiance), error);
    return environment->texels != NULL;
}

static bool filter(rst_environment *environment, rst_context *context, rst_image panorama,
                   rst_error *error)
{
    const rst_isa isa = context ? rst_context_describe(context)->isa : rst_isa_widest();
    const int32_t widest = panorama.width > RSTI_FINEST_GRID ? panorama.width : RSTI_FINEST_GRID;
    work w = {.environment = environment,
              .kernels = rsti_environment_variants[isa - RST_ISA_BASELINE],
              .panorama = panorama,
              .context = context,
              .scratch_width = (size_t)widest + RSTI_ROW_STEP};
    const size_t flux_count = RSTI_FINEST_GRID * RSTI_FINEST_GRID / 2;
    const size_t scratch_count = w.scratch_width * JOBS * SCRATCH_ROWS;
    w.flux =
        rst_allocate(&environment->allocator, flux_count + scratch_count, sizeof *w.flux, error);
    if (!w.flux) return false;
    w.scratch = memset(w.flux + flux_count, 0, scratch_count * sizeof *w.scratch);

    rst_parallel_for(context, JOBS, resize_rows, &w);
    bool ok = true;
    for (int32_t job = 0; ok && job < JOBS; job++)
        if (w.cancelled[job])
            ok = rst_fail(error, RST_ERROR_CANCELLED, "cancelled while filtering the environment");
        else if (w.damaged[job])
            ok = rst_fail(error, RST_ERROR_ARGUMENT,
                          "the environment holds a value that is not finite");
    ok = ok && rsti_environment_convolve(environment, context, w.kernels, w.flux, error);
    for (int32_t level = 0; ok && level <= RSTI_SHARP_LEVEL; level++)
        fill_border(environment, level);
    if (ok) rst_parallel_for(context, 2, cut_patches, environment);
    rst_free(&environment->allocator, w.flux);
    return ok;
}

static bool check_panorama(rst_image panorama, rst_error *error)
{
    if (!rst_image_check(panorama, "the environment", error)) return false;
    const rst_format_info *format = rst_format_describe(panorama.format);
    if (format->type == RST_CHANNELS_ID || format->type == RST_CHANNELS_COMPRESSED)
        return rst_fail(error, RST_ERROR_ARGUMENT, "the environment cannot be %s", format->name);
    return true;
}

rst_environment *rst_environment_create(rst_context *context, rst_image panorama, rst_error *error)
{
    if (!check_panorama(panorama, error)) return NULL;
    const rst_allocator allocator =
        context ? rst_context_describe(context)->allocator : (rst_allocator){0};
    rst_environment *environment = rst_allocate(&allocator, 1, sizeof *environment, error);
    if (!environment) return NULL;
    memset(environment, 0, sizeof *environment);
    environment->allocator = allocator;

    const rst_float_mode mode = rst_float_mode_enter();
    const bool ok = allocate_levels(environment, panorama, error) &&
                    filter(environment, context, panorama, error);
    rst_float_mode_leave(mode);
    if (ok) return environment;
    rst_environment_destroy(environment);
    return NULL;
}

void rst_environment_destroy(rst_environment *environment)
{
    if (!environment) return;
    const rst_allocator allocator = environment->allocator;
    rst_free(&allocator, environment->texels);
    rst_free(&allocator, environment);
}
