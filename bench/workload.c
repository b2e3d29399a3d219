#include "workload.h"
#include "options/options.h"
#include "variants.h"

static const feature_case *const CASE_TABLES[] = {effect_cases,   sprite_cases, state_cases,
                                                  resource_cases, target_cases, texture_cases,
                                                  geometry_cases, graph_cases,  NULL};

void workload_list(void)
{
    for (int i = 0; i < SCN_SCENE_COUNT; i++)
        printf("%s\tscore\tOne of the ten scenes\n", scn_name(i));
    for (const variant *entry = variants; entry->name; entry++)
        printf("%s\tpeer\t%s\n", entry->name, entry->description);
    for (const feature_case *const *table = CASE_TABLES; *table; table++)
        for (const feature_case *entry = *table; entry->name; entry++)
            printf("%s\t%s\t%s\n", entry->name, entry->has_twin ? "twin" : entry->scene,
                   entry->description);
}

bool workload_generate(workload *work, const char *name, uint32_t seed, float scale)
{
    static const feature_case as_it_is = {0};
    *work = (workload){.feature = &as_it_is};
    for (const feature_case *const *table = CASE_TABLES; *table; table++) {
        for (const feature_case *entry = *table; entry->name; entry++) {
            if (!variant_names(name, entry->name)) continue;
            work->feature = entry;
            const bool small = strcmp(name, entry->name) != 0;
            return variant_build(&work->scene, entry->scene, small, seed, scale);
        }
    }
    return variant_create(&work->scene, name, seed, scale);
}

void workload_prepare(workload *work, const rst_context_desc *desc)
{
    work->context = rst_context_create(desc, &work->error);
    workload_require(work, work->context);
    work->image = rst_image_create(work->scene.width, work->scene.height, RST_RGBA8, &work->error);
    workload_require(work, work->image.pixels);
    workload_require(work, scene_drawing_create(&work->drawing, &work->scene, &work->error));
    work->pass = scene_pass(&work->scene);
    work->pass.color = work->image;
    if (variant_find(work->scene.name).bgra) work->pass.color.format = RST_BGRA8;

    const feature_case *feature = work->feature;
    for (int i = 0; i < work->scene.material_count; i++) {
        if (feature->state) work->drawing.materials[i].state = *feature->state;
        if (feature->sampler) work->drawing.materials[i].effect.sampler = *feature->sampler;
    }
    if (feature->prepare) feature->prepare(work);
}

static void record_each_draw(workload *work)
{
    scene_drawing_aim(&work->drawing);
    for (int i = 0; i < work->scene.draw_count; i++) {
        const scn_draw *draw = &work->scene.draws[i];
        work->feature->draw(work, scene_drawing_place(&work->drawing, draw), draw);
    }
}

void workload_frame(workload *work)
{
    const feature_case *feature = work->feature;
    if (feature->frame) {
        feature->frame(work);
        return;
    }
    rst_begin(work->context, &work->pass);
    if (feature->record)
        feature->record(work);
    else if (feature->draw)
        record_each_draw(work);
    else
        scene_drawing_record(&work->drawing, work->context);
    workload_require(work, rst_end(work->context, &work->error));
}

void workload_fetch_picture(workload *work)
{
    const rst_pass_desc *pass = &work->pass;
    const rst_texture_region region = {.layer = pass->layer};
    const rst_image drawn = pass->color.pixels ? pass->color : pass->targets[0].image;
    if (pass->texture)
        workload_require(work, rst_texture_read(pass->texture, &region, work->image, &work->error));
    else if (drawn.pixels)
        workload_require(work, rst_image_copy(work->image, drawn, &work->error));
    else
        workload_require(work, rst_fail(&work->error, RST_ERROR_ARGUMENT, "%s draws no colour",
                                        work->feature->name));
}

void workload_destroy(workload *work)
{
    rst_free(NULL, work->data);
    rst_renderer_destroy(work->renderer);
    rst_scene_destroy(work->graph);
    rst_font_destroy(work->font);
    rst_environment_destroy(work->environment);
    rst_sprite_batch_destroy(work->sprites);
    rst_texture_release(work->texture);
    rst_image_destroy(work->image);
    rst_context_destroy(work->context);
    scene_drawing_destroy(&work->drawing);
    scn_destroy(&work->scene);
}

void workload_require(const workload *work, bool succeeded)
{
    if (succeeded) return;
    print_diagnostic("rastrum-bench", NULL, "error", work->error.message);
    exit(EXIT_TROUBLE);
}

void *workload_allocate(workload *work, size_t count, size_t item_size)
{
    work->data = rst_allocate(NULL, count, item_size, &work->error);
    workload_require(work, work->data);
    return work->data;
}

rst_texture *workload_create_texture(workload *work, const rst_texture_desc *desc)
{
    rst_texture *texture = rst_texture_create(desc, &work->error);
    workload_require(work, texture);
    return texture;
}
