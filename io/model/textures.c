#include "textures.h"
#include "paths.h"

#include <rastrum/image_file.h>

#include <inttypes.h>
#include <stdlib.h>

// Every format's header fits, unless a JPEG carries unusually much metadata.
enum { IMAGE_HEADER_SIZE = 4096 };

typedef struct texture_job {
    const rsti_texture_request *request; // The first of a run of equal ones.
    size_t request_count;
    bool mipmaps;
    uint64_t texels;
    rst_texture *texture;
    rst_alpha_mode alpha_mode;
    const char *damaged; // The name of a picture that cannot be read, for `damage`.
    rst_error damage;
} texture_job;

typedef struct texture_batch {
    const rst_allocator *allocator;
    texture_job *jobs;
    size_t job_count;
} texture_batch;

static bool is_present(const rsti_picture *picture)
{
    return picture->path || picture->bytes.data;
}

bool rsti_textures_find(rsti_loader *loader, const char *folder, const char *name,
                        rsti_picture *picture)
{
    char path[RST_MAX_PATH];
    rst_error error;
    *picture = (rsti_picture){.name = name};
    if (!rsti_find(loader, RST_FILE_IMAGE, folder, name, path, &error))
        return rsti_do_without(loader, true, "texture", name, &error);
    return (picture->path = rsti_note_file(loader, path)) != NULL;
}

bool rsti_textures_request(rsti_loader *loader, rsti_textures *textures,
                           const rsti_texture_request *request)
{
    rsti_texture_request *added =
        rsti_array_extend(loader->allocator, &textures->requests, 1, sizeof *added, loader->error);
    if (added) *added = *request;
    return added != NULL;
}

void rsti_textures_free(rsti_loader *loader, rsti_textures *textures)
{
    rst_free(loader->allocator, textures->requests.items);
}

static bool is_srgb(rst_map_kind map)
{
    return map == RST_MAP_BASE_COLOR || map == RST_MAP_EMISSIVE;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_pictures(const rsti_picture *a, const rsti_picture *b)
{
    if (a->path || b->path) return strcmp(a->path ? a->path : "", b->path ? b->path : "");
    const int order = ORDER((uintptr_t)a->bytes.data, (uintptr_t)b->bytes.data);
    return order ? order : ORDER(a->bytes.size, b->bytes.size);
}

static int compare_textures(const rsti_texture_request *a, const rsti_texture_request *b)
{
    int order = compare_pictures(&a->picture, &b->picture);
    if (!order) order = compare_pictures(&a->opacity, &b->opacity);
    if (!order) order = ORDER(is_srgb(a->map), is_srgb(b->map));
    return order ? order : ORDER(a->may_be_heights, b->may_be_heights);
}

static int compare_uses(const rsti_texture_request *a, const rsti_texture_request *b)
{
    return a->material != b->material ? ORDER(a->material, b->material) : ORDER(a->map, b->map);
}

static int by_texture(const void *a, const void *b)
{
    const int order = compare_textures(a, b);
    return order ? order : compare_uses(a, b);
}

// The largest go first, so that no thread starts a long job when the others are finishing.
static int by_size(const void *first, const void *second)
{
    const texture_job *a = first, *b = second;
    return a->texels != b->texels ? ORDER(b->texels, a->texels)
                                  : compare_uses(a->request, b->request);
}

// Reads at most `size` bytes of a picture's file. Close `source` whatever the result.
static bool open_picture(const rst_allocator *allocator, const rsti_picture *picture, size_t size,
                         rsti_source *source, rst_error *error)
{
    *source = rsti_source_in_memory(picture->bytes);
    if (picture->path && !rsti_source_open(source, picture->path, error)) return false;
    if (!source->bytes) {
        source->size = rsti_min(source->size, size);
        source->loaded = rst_allocate(allocator, source->size, 1, error);
        if (!source->loaded || !rsti_source_read(source, 0, source->size, source->loaded, error))
            return false;
        source->bytes = source->loaded;
    }
    return rsti_check_not_placeholder((rst_bytes){source->bytes, source->size}, error);
}

static bool measure(const rst_allocator *allocator, const rsti_picture *picture, size_t read_size,
                    uint64_t *texels, rst_error *error)
{
    rsti_source source;
    rst_image image = {0};
    if (open_picture(allocator, picture, read_size, &source, error))
        image = rst_image_describe((rst_bytes){source.bytes, source.size}, error);
    rsti_source_close(allocator, &source);
    *texels += (uint64_t)image.width * (uint64_t)image.height;
    return image.width > 0;
}

static rst_image decode(const rst_allocator *allocator, const rsti_picture *picture,
                        rst_error *error)
{
    rsti_source source;
    rst_image image = {0};
    if (open_picture(allocator, picture, SIZE_MAX, &source, error))
        image = rst_image_decode((rst_bytes){source.bytes, source.size}, error);
    rsti_source_close(allocator, &source);
    return image;
}

// Damage is left for a warning, but a limit or a lack of memory fails the model.
static bool note_damage(texture_job *job, const rsti_picture *picture, rst_error *error)
{
    job->damaged = picture->name;
    if (job->damage.code != RST_ERROR_LIMIT && job->damage.code != RST_ERROR_MEMORY) return true;
    return rst_fail(error, job->damage.code, "texture \"%.200s\": %s", picture->name,
                    job->damage.message);
}

static bool measure_job(void *data, size_t index, rst_error *error)
{
    const texture_batch *batch = data;
    texture_job *job = &batch->jobs[index];
    const rsti_picture *pictures[] = {&job->request->picture, &job->request->opacity};
    for (size_t i = 0; i < 2; i++)
        if (is_present(pictures[i]) &&
            !measure(batch->allocator, pictures[i], IMAGE_HEADER_SIZE, &job->texels, NULL) &&
            !measure(batch->allocator, pictures[i], SIZE_MAX, &job->texels, &job->damage))
            return note_damage(job, pictures[i], error);
    return true;
}

// Heights are grey, while most normals point out of the surface, which is blue.
static bool looks_like_normals(rst_image image)
{
    const rst_color *texels = image.pixels;
    const size_t count = (size_t)image.width * (size_t)image.height;
    size_t blue = 0;
    for (size_t i = 0; i < count; i++)
        blue += texels[i].b >= 128 && 2 * texels[i].b > texels[i].r + texels[i].g + 64;
    return blue > count / 4;
}

// `opacity` may be `image` itself, or of another size. A cut-out is masked rather than blended,
// which needs no sorting.
static rst_alpha_mode apply_opacity(rst_image image, rst_image opacity, bool whiten)
{
    const rst_color *source = opacity.pixels;
    bool has_alpha = image.pixels == opacity.pixels && !whiten;
    for (size_t i = 0; i < (size_t)opacity.width * (size_t)opacity.height && !has_alpha; i++)
        has_alpha = source[i].a < 255;
    size_t partial = 0, clear = 0;
    for (int32_t y = 0; y < image.height; y++) {
        rst_color *row = rst_image_row(image, y);
        source = rst_image_row(opacity, y * opacity.height / image.height);
        for (int32_t x = 0; x < image.width; x++) {
            const rst_color texel = source[x * opacity.width / image.width];
            if (whiten) row[x] = (rst_color){255, 255, 255, 255};
            row[x].a = has_alpha ? texel.a : texel.g;
            clear += row[x].a < 16;
            partial += row[x].a >= 16 && row[x].a < 240;
        }
    }
    return partial > clear / 4 ? RST_ALPHA_BLEND : clear ? RST_ALPHA_MASK : RST_ALPHA_OPAQUE;
}

static bool decode_job(void *data, size_t index, rst_error *error)
{
    const texture_batch *batch = data;
    texture_job *job = &batch->jobs[index];
    const rsti_texture_request *request = job->request;
    if (job->damaged || (!is_present(&request->picture) && !is_present(&request->opacity)))
        return true;
    const bool has_colors = is_present(&request->picture);
    const rsti_picture *main_picture = has_colors ? &request->picture : &request->opacity;
    const rst_image image = decode(batch->allocator, main_picture, &job->damage);
    if (!image.pixels) return note_damage(job, main_picture, error);

    bool ok = true;
    if (is_present(&request->opacity)) {
        const bool separate = compare_pictures(main_picture, &request->opacity) != 0;
        const rst_image opacity =
            separate ? decode(batch->allocator, &request->opacity, &job->damage) : image;
        if (opacity.pixels)
            job->alpha_mode = apply_opacity(image, opacity, !has_colors);
        else
            ok = note_damage(job, &request->opacity, error);
        if (separate) rst_image_destroy(opacity);
    }
    if (ok && (!request->may_be_heights || looks_like_normals(image))) {
        const rst_texture_desc desc = {.image = image,
                                       .format = is_srgb(request->map) ? RST_TEXTURE_SRGB8
                                                                       : RST_TEXTURE_RGBA8,
                                       .mipmaps = job->mipmaps,
                                       .keep_straight = true,
                                       .allocator = *batch->allocator};
        job->texture = rst_texture_create(&desc, error);
        ok = job->texture != NULL;
    }
    rst_image_destroy(image);
    return ok;
}

static bool plan_jobs(rsti_loader *loader, rsti_textures *textures, const rst_material *materials,
                      texture_batch *batch)
{
    rsti_texture_request *requests = textures->requests.items;
    const size_t count = textures->requests.count;
    batch->jobs = rsti_scratch(loader, count, sizeof *batch->jobs);
    if (!batch->jobs) return false;
    qsort(requests, count, sizeof *requests, by_texture);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_textures(&requests[i - 1], &requests[i]) != 0)
            batch->jobs[batch->job_count++].request = &requests[i];
        texture_job *job = &batch->jobs[batch->job_count - 1];
        const rst_material_map *map = &materials[requests[i].material].maps[requests[i].map];
        job->request_count++;
        job->mipmaps |= map->sampler.mip_filter != RST_MIP_NONE;
    }
    if (!rsti_run_jobs(loader, batch->job_count, measure_job, batch)) return false;
    qsort(batch->jobs, batch->job_count, sizeof *batch->jobs, by_size);

    uint64_t texels = 0;
    for (size_t i = 0; i < batch->job_count; i++)
        texels += batch->jobs[i].texels;
    return texels <= loader->options.limits.texels ||
           rst_fail(loader->error, RST_ERROR_LIMIT,
                    "too large: the textures hold %" PRIu64
                    " texels, more than the limit of %" PRIu64,
                    texels, loader->options.limits.texels);
}

static void deliver(rsti_loader *loader, const texture_job *job, rst_material *materials)
{
    if (job->damaged)
        rsti_warn(loader, "cannot read texture \"%.200s\": %s; drawn without it", job->damaged,
                  job->damage.message);
    for (size_t i = 0; i < job->request_count; i++) {
        rst_material *material = &materials[job->request[i].material];
        material->maps[job->request[i].map].texture = job->texture;
        if (job->alpha_mode > material->alpha_mode) material->alpha_mode = job->alpha_mode;
        if (job->texture) continue;
        // These factors are usually 1, for the map to mark a few places: alone they spoil it all.
        if (job->request[i].map == RST_MAP_EMISSIVE) material->emissive = (rst_vec3){0, 0, 0};
        if (job->request[i].map == RST_MAP_METALLIC_ROUGHNESS) material->metallic = 0;
    }
}

bool rsti_textures_load(rsti_loader *loader, rsti_textures *textures, rst_material *materials,
                        size_t material_count)
{
    texture_batch batch = {.allocator = loader->allocator};
    const bool ok =
        !textures->requests.count || (plan_jobs(loader, textures, materials, &batch) &&
                                      rsti_run_jobs(loader, batch.job_count, decode_job, &batch));
    for (size_t i = 0; ok && i < batch.job_count; i++)
        deliver(loader, &batch.jobs[i], materials);
    for (size_t i = 0; ok && i < material_count; i++)
        rst_scene_add_material(loader->scene, &materials[i]);
    for (size_t i = 0; i < batch.job_count; i++)
        rst_texture_release(batch.jobs[i].texture);
    return ok;
}
