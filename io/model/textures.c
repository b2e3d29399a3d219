#include "textures.h"
#include "paths.h"

#include <rastrum/image_file.h>

#include <inttypes.h>
#include <stdlib.h>

// Every format's header fits, unless a JPEG carries unusually much metadata.
enum { IMAGE_HEADER_SIZE = 4096 };

// The pictures that a texture may be made of.
typedef enum layer { PICTURE, OPACITY, ROUGHNESS, METAL, LAYER_COUNT } layer;

typedef struct texture_job {
    const rsti_texture_request *request; // The first of a run of equal ones.
    size_t request_count;
    bool mipmaps, may_have_cut_outs; // For any of them.
    rst_image sizes[LAYER_COUNT];    // All zeros for a picture that is absent or damaged.
    uint64_t texels;
    bool postponed; // Until then, `texture` is a blank one of its size.
    int32_t first_level;
    rst_texture *texture;
    rst_alpha_mode alpha_mode;
    const char *damaged; // The name of a picture that cannot be read, for `damage`.
    const char *flawed;  // The name of one that is read only in part, for `flaw`.
    rst_error damage, flaw;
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

static const rsti_picture *picture_of(const rsti_texture_request *request, layer which)
{
    const rsti_picture *const pictures[] = {&request->picture, &request->opacity,
                                            &request->roughness, &request->metal};
    return pictures[which];
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_pictures(const rsti_picture *a, const rsti_picture *b)
{
    if (a->path || b->path) return strcmp(a->path ? a->path : "", b->path ? b->path : "");
    const int order = ORDER((uintptr_t)a->bytes.data, (uintptr_t)b->bytes.data);
    return order ? order : ORDER(a->bytes.size, b->bytes.size);
}

static bool holds_normals(rst_map_kind map)
{
    return map == RST_MAP_NORMAL || map == RST_MAP_CLEARCOAT_NORMAL;
}

static int compare_textures(const rsti_texture_request *a, const rsti_texture_request *b)
{
    for (layer which = PICTURE; which < LAYER_COUNT; which++) {
        const rsti_picture *first = picture_of(a, which), *second = picture_of(b, which);
        const int order = compare_pictures(first, second);
        if (order) return order;
        if (first->channel != second->channel) return ORDER(first->channel, second->channel);
    }
    int order = ORDER(rst_map_is_srgb(a->map), rst_map_is_srgb(b->map));
    if (!order) order = ORDER(holds_normals(a->map), holds_normals(b->map));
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

static rst_image measure_start(const rst_allocator *allocator, const rsti_picture *picture,
                               size_t read_size, rst_error *error)
{
    rsti_source source;
    rst_image size = {0};
    if (open_picture(allocator, picture, read_size, &source, error))
        size = rst_image_describe((rst_bytes){source.bytes, source.size}, error);
    rsti_source_close(allocator, &source);
    return size;
}

static rst_image measure(const rst_allocator *allocator, const rsti_picture *picture,
                         rst_error *error)
{
    const rst_image size = measure_start(allocator, picture, IMAGE_HEADER_SIZE, NULL);
    return size.width ? size : measure_start(allocator, picture, SIZE_MAX, error);
}

bool rsti_picture_is_readable(const rst_allocator *allocator, const rsti_picture *picture)
{
    return is_present(picture) && measure(allocator, picture, NULL).width > 0;
}

static uint64_t texels_of(rst_image image)
{
    return (uint64_t)image.width * (uint64_t)image.height;
}

static rst_image decode(const rst_allocator *allocator, const rsti_picture *picture,
                        rst_map_kind map, rst_error *flaw, rst_error *error)
{
    const rst_decode_options options = {.lenient = true,
                                        .floats = rst_map_is_srgb(map) ? RST_FLOATS_AS_SRGB
                                                                       : RST_FLOATS_AS_LINEAR,
                                        .normal_map = holds_normals(map),
                                        .loss = flaw};
    rsti_source source;
    rst_image image = {0};
    if (open_picture(allocator, picture, SIZE_MAX, &source, error))
        image = rst_image_decode_with((rst_bytes){source.bytes, source.size}, &options, error);
    rsti_source_close(allocator, &source);
    return image;
}

// Damage is left for a warning, but a limit or a lack of memory fails the model.
static bool note_damage(texture_job *job, layer which, rst_error *error)
{
    job->damaged = picture_of(job->request, which)->name;
    job->sizes[which] = (rst_image){0};
    if (job->damage.code != RST_ERROR_LIMIT && job->damage.code != RST_ERROR_MEMORY) return true;
    return rst_fail(error, job->damage.code, "texture \"%.200s\": %s", job->damaged,
                    job->damage.message);
}

static bool measure_job(void *data, size_t index, rst_error *error)
{
    const texture_batch *batch = data;
    texture_job *job = &batch->jobs[index];
    for (layer which = PICTURE; which < LAYER_COUNT; which++) {
        const rsti_picture *picture = picture_of(job->request, which);
        if (!is_present(picture)) continue;
        job->sizes[which] = measure(batch->allocator, picture, &job->damage);
        job->texels += texels_of(job->sizes[which]);
        if (!job->sizes[which].width && !note_damage(job, which, error)) return false;
    }
    return true;
}

// Layers that name one picture share its pixels.
static bool decode_layers(const rst_allocator *allocator, texture_job *job,
                          rst_image images[LAYER_COUNT], rst_error *error)
{
    for (layer which = PICTURE; which < LAYER_COUNT; which++) {
        const rsti_picture *picture = picture_of(job->request, which);
        if (!job->sizes[which].width) continue;
        rst_error flaw = {0};
        if (which && images[which - 1].pixels &&
            !compare_pictures(picture, picture_of(job->request, which - 1)))
            images[which] = images[which - 1];
        else
            images[which] = decode(allocator, picture, job->request->map, &flaw, &job->damage);
        if (images[which].pixels && flaw.code != RST_OK) {
            job->flawed = picture->name;
            job->flaw = flaw;
        }
        if (!images[which].pixels && !note_damage(job, which, error)) return false;
    }
    return true;
}

// An image to gather loose pictures in: white, and as fine as any of them.
static rst_image make_canvas(const rst_image images[LAYER_COUNT], rst_error *error)
{
    int32_t width = 0, height = 0;
    for (layer which = PICTURE; which < LAYER_COUNT; which++) {
        if (images[which].width > width) width = images[which].width;
        if (images[which].height > height) height = images[which].height;
    }
    const rst_image canvas = rst_image_create(width, height, RST_RGBA8_STRAIGHT, error);
    if (canvas.pixels) memset(canvas.pixels, 255, (size_t)texels_of(canvas) * sizeof(rst_color));
    return canvas;
}

static void gather_layers(texture_job *job, const rst_image images[LAYER_COUNT], rst_image canvas)
{
    // A grey picture is right in any channel, and one that holds both follows glTF.
    static const rsti_channel places[LAYER_COUNT] = {[OPACITY] = RSTI_CHANNEL_ALPHA,
                                                     [ROUGHNESS] = RSTI_CHANNEL_GREEN,
                                                     [METAL] = RSTI_CHANNEL_BLUE};
    for (layer which = OPACITY; which < LAYER_COUNT; which++) {
        if (!images[which].pixels) continue;
        rsti_channel from = picture_of(job->request, which)->channel;
        if (!from && which == OPACITY && images[which].pixels != canvas.pixels)
            from = rsti_opacity_channel(images[which]);
        rsti_copy_channel(canvas, places[which], images[which], from ? from : places[which]);
    }
    if (images[OPACITY].pixels || job->may_have_cut_outs)
        job->alpha_mode = rsti_alpha_mode_of(canvas, !images[OPACITY].pixels);
}

static bool create_texture(const rst_allocator *allocator, texture_job *job, rst_image image,
                           rst_error *error)
{
    const bool srgb = rst_map_is_srgb(job->request->map);
    job->texture = rst_texture_create(
        &(rst_texture_desc){.image = image,
                            .format = srgb ? RST_TEXTURE_SRGB8 : RST_TEXTURE_RGBA8,
                            .mipmaps = job->mipmaps,
                            .keep_straight = true,
                            .allocator = *allocator,
                            .first_level = job->first_level},
        error);
    return job->texture != NULL;
}

static bool make_texture(const rst_allocator *allocator, texture_job *job,
                         const rst_image images[LAYER_COUNT], rst_error *error)
{
    const rsti_texture_request *request = job->request;
    const bool is_loose = !images[PICTURE].pixels;
    if (is_loose && !images[OPACITY].pixels && !images[ROUGHNESS].pixels && !images[METAL].pixels)
        return true;
    if (request->may_be_heights && !rsti_looks_like_normals(images[PICTURE])) return true;
    const rst_image canvas = is_loose ? make_canvas(images, error) : images[PICTURE];
    if (!canvas.pixels) return false;
    gather_layers(job, images, canvas);
    const bool made = create_texture(allocator, job, canvas, error);
    if (is_loose) rst_image_destroy(canvas);
    return made;
}

static bool decode_job(void *data, size_t index, rst_error *error)
{
    const texture_batch *batch = data;
    texture_job *job = &batch->jobs[index];
    if (job->postponed) return create_texture(batch->allocator, job, job->sizes[PICTURE], error);
    rst_image images[LAYER_COUNT] = {{0}};
    void *stand_in = rsti_stand_in(batch->allocator, job->texels * sizeof(rst_color), error);
    const bool ok = stand_in && decode_layers(batch->allocator, job, images, error) &&
                    make_texture(batch->allocator, job, images, error);
    for (layer which = PICTURE; which < LAYER_COUNT; which++)
        if (!which || images[which].pixels != images[which - 1].pixels)
            rst_image_destroy(images[which]);
    rst_free(batch->allocator, stand_in);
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
        job->may_have_cut_outs |= requests[i].may_have_cut_outs;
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

// These factors are usually 1, for the map to mark a few places: alone they spoil it all.
static void adjust_to_loss(rst_material *material, rst_map_kind map)
{
    if (map == RST_MAP_EMISSIVE) material->emissive = (rst_vec3){0, 0, 0};
    if (map == RST_MAP_METALLIC_ROUGHNESS) material->metallic = 0;
    if (map == RST_MAP_SPECULAR_GLOSSINESS)
        material->specular_glossiness =
            (rst_specular_glossiness){true, {0.04f, 0.04f, 0.04f}, 0.5f};
}

static void deliver(rsti_loader *loader, const texture_job *job, rst_material *materials)
{
    bool *guessed = loader->guessed_cut_outs.items;
    if (job->damaged)
        rsti_warn(loader, "cannot read texture \"%.200s\": %s; drawn without it", job->damaged,
                  job->damage.message);
    if (job->flawed)
        rsti_warn(loader, "texture \"%.200s\" is drawn with a flaw: %s", job->flawed,
                  job->flaw.message);
    for (size_t i = 0; i < job->request_count; i++) {
        const rsti_texture_request *request = &job->request[i];
        rst_material *material = &materials[request->material];
        material->maps[request->map].texture = job->texture;
        if ((request->may_have_cut_outs || job->sizes[OPACITY].width) &&
            job->alpha_mode > material->alpha_mode) {
            guessed[request->material] =
                material->alpha_mode == RST_ALPHA_OPAQUE && !job->sizes[OPACITY].width;
            material->alpha_mode = job->alpha_mode;
        }
        if (job->sizes[ROUGHNESS].width) material->roughness = 1;
        if (job->sizes[METAL].width) material->metallic = 1;
        if (!job->texture && !request->roughness.name && !request->metal.name)
            adjust_to_loss(material, request->map);
    }
}

static void postpone_large_jobs(const rsti_loader *loader, texture_batch *batch)
{
    for (size_t i = 0; i < batch->job_count; i++) {
        texture_job *job = &batch->jobs[i];
        // Other jobs' pixels decide things about their materials.
        const bool plain = job->texels == texels_of(job->sizes[PICTURE]) && !job->damaged &&
                           !job->may_have_cut_outs && !job->request->may_be_heights;
        job->postponed = plain && job->mipmaps && job->texels > 0 &&
                         rsti_may_leave_out_levels(loader, job->sizes[PICTURE]);
        job->first_level = job->postponed ? INT32_MAX : 0;
    }
}

// Moves them to the front, with copies of their requests.
static bool keep_postponed_jobs(rsti_loader *loader, texture_batch *batch)
{
    size_t count = 0;
    for (size_t i = 0; i < batch->job_count; i++) {
        texture_job job = batch->jobs[i];
        if (!job.postponed) continue;
        rsti_texture_request *requests = rsti_scratch(loader, job.request_count, sizeof *requests);
        if (!requests) return false;
        job.request = memcpy(requests, job.request, job.request_count * sizeof *requests);
        job.postponed = false;
        job.texture = NULL;
        batch->jobs[count++] = job;
    }
    loader->postponed_textures = (rsti_array){batch->jobs, count};
    return true;
}

bool rsti_textures_load(rsti_loader *loader, rsti_textures *textures, rst_material *materials,
                        size_t material_count)
{
    texture_batch batch = {.allocator = loader->allocator};
    bool *guessed = rsti_scratch(loader, material_count, sizeof *guessed);
    if (!guessed) return false;
    loader->guessed_cut_outs = (rsti_array){guessed, material_count};
    bool ok = !textures->requests.count || plan_jobs(loader, textures, materials, &batch);
    if (ok && textures->may_postpone) postpone_large_jobs(loader, &batch);
    ok = ok && (!batch.job_count || rsti_run_jobs(loader, batch.job_count, decode_job, &batch));
    for (size_t i = 0; ok && i < batch.job_count; i++)
        deliver(loader, &batch.jobs[i], materials);
    for (size_t i = 0; ok && i < material_count; i++)
        rst_scene_add_material(loader->scene, &materials[i]);
    for (size_t i = 0; i < batch.job_count; i++)
        rst_texture_release(batch.jobs[i].texture);
    return ok && keep_postponed_jobs(loader, &batch);
}

// Takes the blank texture back from the scene.
static void choose_first_level(rst_scene *scene, texture_job *job, uint8_t (*levels)[RST_MAP_COUNT])
{
    for (size_t i = 0; i < job->request_count; i++) {
        const rsti_texture_request *request = &job->request[i];
        const int32_t level = levels[request->material][request->map];
        if (level < job->first_level) job->first_level = level;
        rst_scene_replace_texture(scene, request->material, request->map, NULL, NULL);
    }
}

bool rsti_textures_finish(rsti_loader *loader)
{
    rst_scene *scene = loader->scene;
    texture_batch batch = {loader->allocator, loader->postponed_textures.items,
                           loader->postponed_textures.count};
    if (batch.job_count == 0) return true;
    uint8_t(*levels)[RST_MAP_COUNT] =
        rsti_scratch(loader, (size_t)scene->material_count, sizeof *levels);
    if (!levels) return false;
    rsti_find_picture_levels(loader, levels);
    for (size_t i = 0; i < batch.job_count; i++)
        choose_first_level(scene, &batch.jobs[i], levels);
    const bool ok = rsti_run_jobs(loader, batch.job_count, decode_job, &batch);
    for (texture_job *job = batch.jobs; job < batch.jobs + batch.job_count; job++) {
        if (ok) deliver(loader, job, scene->materials);
        // The scene holds a reference for each map.
        for (size_t i = 0; ok && i < job->request_count; i++)
            rst_texture_retain(job->texture);
        rst_texture_release(job->texture);
    }
    return ok;
}
