#include "cli/commands.h"
#include "cli/common/batch.h"
#include "cli/common/escape.h"
#include "cli/common/text.h"

#include <inttypes.h>
#include <math.h>
#include <rastrum/animation.h>
#include <rastrum/dvec3.h>
#include <rastrum/scalar.h>
#include <stdlib.h>

static const char usage[] =
    "usage: rastrum info MODEL... [options]\n"
    "\n"
    "Prints each model's format, counts, bounds and textures, and the nodes, clips,\n"
    "cameras and variants with the indices that `rastrum render` uses.\n";

static const char examples[] = "Examples:\n"
                               "  rastrum info fox.glb\n"
                               "  rastrum info models/*.glb --json | jq .triangles\n";

typedef struct info_job {
    const char *root;
    import_limits limits;
    bool json, silent;
} info_job;

typedef struct texture_use {
    const rst_texture *texture;
    size_t order;  ///< Of its first use.
    uint32_t maps; ///< Bits by rst_map_kind.
} texture_use;

typedef struct summary {
    const model_source *source;
    const rst_scene *scene;
    rst_scene_totals totals;
    double bounds[2][3];
    char up[3];
    texture_use *textures;
    size_t texture_count;
} summary;

static int by_first_use(const void *a, const void *b)
{
    const texture_use *first = a, *second = b;
    return (first->order > second->order) - (first->order < second->order);
}

static int by_texture(const void *a, const void *b)
{
    const uintptr_t first = (uintptr_t)((const texture_use *)a)->texture;
    const uintptr_t second = (uintptr_t)((const texture_use *)b)->texture;
    return first == second ? by_first_use(a, b) : first > second ? 1 : -1;
}

static void list_textures(summary *model)
{
    const size_t slots = (size_t)model->scene->material_count * RST_MAP_COUNT;
    texture_use *uses = model->textures = must(calloc(slots + 1, sizeof *uses));
    for (size_t i = 0; i < slots; i++) {
        const rst_material *material = &model->scene->materials[i / RST_MAP_COUNT];
        uses[i] =
            (texture_use){material->maps[i % RST_MAP_COUNT].texture, i, 1u << i % RST_MAP_COUNT};
    }
    qsort(uses, slots, sizeof *uses, by_texture);
    size_t count = 0;
    for (size_t i = 0; i < slots; i++) {
        if (count > 0 && uses[count - 1].texture == uses[i].texture)
            uses[count - 1].maps |= uses[i].maps;
        else if (uses[i].texture)
            uses[count++] = uses[i];
    }
    qsort(uses, count, sizeof *uses, by_first_use);
    model->texture_count = count;
}

static summary summarise(const model_source *source, rst_box box)
{
    const rst_scene *scene = source->model.scene;
    summary model = {.source = source, .scene = scene, .totals = rst_scene_count(scene)};
    for (int side = 0; side < 2; side++) {
        const rst_vec3 corner = side ? box.max : box.min;
        model.bounds[side][0] = corner.x + scene->origin[0];
        model.bounds[side][1] = corner.y + scene->origin[1];
        model.bounds[side][2] = corner.z + scene->origin[2];
    }
    const rst_vec3 up = scene->up;
    model.up[0] = up.x + up.y + up.z < 0 ? '-' : '+';
    model.up[1] = (char)(up.x != 0 ? 'X' : up.y != 0 ? 'Y' : 'Z');
    list_textures(&model);
    return model;
}

// A float's worth of digits, and more for a model that was moved to keep its precision.
static void print_corner(FILE *out, const summary *model, int side, const char *separator)
{
    for (int axis = 0; axis < 3; axis++)
        fprintf(out, "%s%.*g", axis ? separator : "", model->scene->origin[axis] == 0 ? 7 : 12,
                model->bounds[side][axis]);
}

static void print_maps(FILE *out, uint32_t maps, const char *quote, const char *separator)
{
    for (int kind = 0; kind < RST_MAP_COUNT; kind++)
        if (maps >> kind & 1)
            fprintf(out, "%s%s%s%s", quote, rst_map_name((rst_map_kind)kind), quote,
                    maps >> (kind + 1) ? separator : "");
}

static void start_text_item(FILE *out, int32_t index, const char *name)
{
    fprintf(out, "    %-4d ", index);
    print_plain(out, *name ? name : "(unnamed)");
}

static void print_text_lists(FILE *out, const summary *model)
{
    const rst_scene *scene = model->scene;
    fprintf(out, "  textures   %zu\n", model->texture_count);
    for (size_t i = 0; i < model->texture_count; i++) {
        const rst_texture_info texture = rst_texture_describe(model->textures[i].texture);
        fprintf(out, "    %dx%d ", texture.width, texture.height);
        print_maps(out, model->textures[i].maps, "", ", ");
        fputc('\n', out);
    }
    fprintf(out, "  nodes      %d\n", scene->node_count);
    for (int32_t i = 0; i < scene->node_count; i++) {
        const rst_node *node = &scene->nodes[i];
        start_text_item(out, i, node->name);
        if (node->parent != RST_NONE) fprintf(out, ", child of %d", node->parent);
        if (node->part_count > 0)
            fprintf(out, ", %d part%s", node->part_count, node->part_count == 1 ? "" : "s");
        fputs(node->hidden ? ", hidden\n" : "\n", out);
    }
    fprintf(out, "  clips      %d\n", scene->clip_count);
    for (int32_t i = 0; i < scene->clip_count; i++) {
        start_text_item(out, i, scene->clips[i].name);
        fprintf(out, ", %.4g s\n", scene->clips[i].duration);
    }
    fprintf(out, "  cameras    %d\n", scene->camera_count);
    for (int32_t i = 0; i < scene->camera_count; i++) {
        const float angle = scene->cameras[i].lens.field_of_view;
        start_text_item(out, i, scene->cameras[i].name);
        if (angle == 0)
            fputs(", orthographic\n", out);
        else
            fprintf(out, ", perspective, %.4g degrees\n", rst_to_degrees(angle));
    }
    if (scene->variant_count > 0) fprintf(out, "  variants   %d\n", scene->variant_count);
    for (int32_t i = 0; i < scene->variant_count; i++) {
        start_text_item(out, i, scene->variants[i].name);
        fputc('\n', out);
    }
    if (scene->tag_count > 0) fprintf(out, "  tags       %d\n", scene->tag_count);
    for (int32_t i = 0; i < scene->tag_count; i++) {
        fputs("    ", out);
        print_plain(out, scene->tags[i].name);
        fputs(": ", out);
        print_plain(out, scene->tags[i].value);
        fputc('\n', out);
    }
}

static void print_text(FILE *out, const summary *model)
{
    const text_list *files = &model->source->files;
    print_plain(out, files->items[0]);
    fprintf(out, "\n  format     %s, %s up\n", model->source->model.format, model->up);
    for (size_t i = 1; i < files->count; i++) {
        fputs(i == 1 ? "  files      " : "             ", out);
        print_plain(out, files->items[i]);
        fputc('\n', out);
    }
    const rst_scene_totals *totals = &model->totals;
    fprintf(out, "  triangles  %" PRIu64 "\n", totals->triangles);
    if (totals->lines > 0) fprintf(out, "  lines      %" PRIu64 "\n", totals->lines);
    if (totals->points > 0) fprintf(out, "  points     %" PRIu64 "\n", totals->points);
    fprintf(out, "  vertices   %" PRIu64 "\n  bounds     (", totals->vertices);
    print_corner(out, model, 0, ", ");
    fputs(") to (", out);
    print_corner(out, model, 1, ", ");
    fprintf(out, ")\n  materials  %d\n", model->scene->material_count);
    if (model->scene->light_count > 0) fprintf(out, "  lights     %d\n", model->scene->light_count);
    print_text_lists(out, model);
}

static void start_json_item(FILE *out, int32_t index, const char *name)
{
    fprintf(out, "%s{\"index\":%d", index ? "," : "", index);
    print_json_field(out, "name", name);
}

static void print_json_lists(FILE *out, const summary *model)
{
    const rst_scene *scene = model->scene;
    fputs(",\"textures\":[", out);
    for (size_t i = 0; i < model->texture_count; i++) {
        const rst_texture_info texture = rst_texture_describe(model->textures[i].texture);
        fprintf(out, "%s{\"width\":%d,\"height\":%d,\"maps\":[", i ? "," : "", texture.width,
                texture.height);
        print_maps(out, model->textures[i].maps, "\"", ",");
        fputs("]}", out);
    }
    fputs("],\"nodes\":[", out);
    for (int32_t i = 0; i < scene->node_count; i++) {
        const rst_node *node = &scene->nodes[i];
        start_json_item(out, i, node->name);
        fprintf(out, ",\"parent\":%d,\"parts\":%d}", node->parent, node->part_count);
    }
    fputs("],\"clips\":[", out);
    for (int32_t i = 0; i < scene->clip_count; i++) {
        start_json_item(out, i, scene->clips[i].name);
        fprintf(out, ",\"duration\":%.7g}", scene->clips[i].duration);
    }
    fputs("],\"cameras\":[", out);
    for (int32_t i = 0; i < scene->camera_count; i++) {
        const bool ortho = scene->cameras[i].lens.field_of_view == 0;
        start_json_item(out, i, scene->cameras[i].name);
        fprintf(out, ",\"projection\":\"%s\"}", ortho ? "orthographic" : "perspective");
    }
    fputs("],\"variants\":[", out);
    for (int32_t i = 0; i < scene->variant_count; i++) {
        start_json_item(out, i, scene->variants[i].name);
        fputc('}', out);
    }
    fputs("],\"tags\":[", out);
    for (int32_t i = 0; i < scene->tag_count; i++) {
        start_json_item(out, i, scene->tags[i].name);
        print_json_field(out, "value", scene->tags[i].value);
        fputc('}', out);
    }
    fputc(']', out);
}

static void print_json(const batch_task *task, const summary *model)
{
    FILE *out = task->results;
    const rst_scene_totals *totals = &model->totals;
    const text_list *files = &model->source->files;
    task_start_json(task, "ok");
    print_json_field(out, "format", model->source->model.format);
    print_json_field(out, "up", model->up);
    print_json_list(out, "files", files->items + 1, files->count - 1);
    fprintf(out,
            ",\"triangles\":%" PRIu64 ",\"lines\":%" PRIu64 ",\"points\":%" PRIu64
            ",\"vertices\":%" PRIu64 ",\"materials\":%d,\"lights\":%d,\"bounds\":{\"min\":[",
            totals->triangles, totals->lines, totals->points, totals->vertices,
            model->scene->material_count, model->scene->light_count);
    print_corner(out, model, 0, ",");
    fputs("],\"max\":[", out);
    print_corner(out, model, 1, ",");
    fputs("]}", out);
    print_json_lists(out, model);
    task_end_json(task, NULL);
}

static bool find_bounds(const rst_scene *scene, rst_context *context, rst_box *box,
                        rst_error *error)
{
    if (!rst_scene_bounds(scene, context, box)) *box = (rst_box){0};
    const rst_dvec3 low = rst_dvec3_from_vec3(box->min), high = rst_dvec3_from_vec3(box->max);
    return isfinite(rst_dvec3_dot(low, high)) ||
           rst_fail(error, RST_ERROR_LIMIT,
                    "too large: its transforms move it past the range of floats");
}

static void describe_model(void *user, batch_task *task)
{
    const info_job *job = user;
    model_source source;
    rst_error error;
    rst_box box;
    const model_request request = task_request(task, job->root, job->limits);
    if (model_source_open(&source, &request, &error) &&
        find_bounds(source.model.scene, task->context, &box, &error)) {
        const summary model = summarise(&source, box);
        if (job->json)
            print_json(task, &model);
        else if (!job->silent)
            print_text(task->results, &model);
        free(model.textures);
    } else {
        task_blame_limits(task, &error);
        task_fail_model(task, EXIT_FAILED, error.message, job->json);
    }
    model_source_close(&source);
}

int info_command(int count, char **arguments)
{
    info_job job = {0};
    const option options[] = {
        {"json", 0, NULL, NULL, &job.json, "Print a line of JSON for each model"},
        root_option(&job.root),
        {0}};
    command_line line = {
        .program = PROGRAM, .usage = usage, .examples = examples, .takes_operands = true};
    command_line_add(&line, "Options", options);
    limits_add_options(&job.limits, &line);
    command_line_parse(&line, count, arguments);
    if (line.operand_count == 0) command_line_fail(&line, "no model; see rastrum info --help");
    job.silent = line.quiet;
    return run_batch(&line, &(batch_desc){.names = line.operands,
                                          .count = (size_t)line.operand_count,
                                          .limits = job.limits,
                                          .run = describe_model,
                                          .user = &job});
}
