// Tells whether a picture shows anything and, by trying what would make it, why it does not.
#include "photographer.h"

enum { GLANCE_SIDE = 64 };

/// Each adds to the last.
typedef enum remedy { NO_REMEDY, OPAQUE, BOTH_SIDES, EDGES } remedy;

typedef struct trial {
    rst_photographer *photographer;
    rst_render_settings settings;
    rst_image image;
    rst_material *materials; ///< Room for a copy of the scene's.
} trial;

static bool has_coverage(rst_image image)
{
    const rst_color *pixels = image.pixels;
    for (size_t i = 0; i < (size_t)image.width * (size_t)image.height; i++)
        if (pixels[i].a > 0) return true;
    return false;
}

static bool draw(const trial *t, rst_image image, remedy tried, bool *seen, rst_error *error)
{
    rst_scene *scene = t->photographer->scene;
    rst_material *own = scene->materials;
    for (int32_t i = 0; i < scene->material_count; i++) {
        t->materials[i] = own[i];
        if (tried >= BOTH_SIDES) t->materials[i].two_sided = true;
        if (tried >= OPAQUE) t->materials[i].alpha_mode = RST_ALPHA_OPAQUE;
    }
    rst_render_settings settings = t->settings;
    settings.wireframe |= tried >= EDGES;
    if (tried >= OPAQUE) settings.default_color.a = UINT8_MAX;
    scene->materials = t->materials;
    const bool ok = rst_renderer_render(t->photographer->renderer, scene, &settings,
                                        &(rst_render_target){.color = image}, error);
    scene->materials = own;
    *seen = ok && has_coverage(image);
    return ok;
}

// NULL if something could be drawn from somewhere.
static const char *fault_of_scene(const rsti_store *store, rst_context *context)
{
    bool any_shown = false, any_visible = false;
    for (rsti_item item = RSTI_BEFORE_FIRST_ITEM; !any_visible && rsti_next_item(store, &item);) {
        any_shown = true;
        any_visible = !rsti_is_invisible(rsti_item_material(store, item));
    }
    if (!any_shown) return "all of the model's nodes are hidden or empty";
    if (!any_visible) return "every material is invisible: its opacity is 0, or below its cutoff";
    rsti_subject subject = {.store = store, .context = context};
    return rsti_subject_bound(&subject, NULL) && rst_box_is_empty(subject.bounds)
               ? "the model has no area: its triangles are degenerate, or its nodes' scale is 0"
               : NULL;
}

static bool explain(const trial *t, rst_error *error)
{
    static const char *const causes[] = {
        [BOTH_SIDES] = "all faces in view are turned away from the camera, and culled",
        [OPAQUE] = "the material is invisible: the alpha of its texture or colour is too low",
        [EDGES] = "the model is seen edge on, or is smaller than a pixel"};
    const rst_photographer *photographer = t->photographer;
    const char *cause = fault_of_scene(rsti_store_of(photographer->scene), photographer->context);
    for (remedy tried = OPAQUE; !cause && tried <= EDGES; tried++) {
        bool seen;
        if (!draw(t, t->image, tried, &seen, error)) return false;
        if (seen) cause = causes[tried];
    }
    if (!cause && rst_renderer_statistics(photographer->renderer).drawn > 0)
        cause = "the model is out of the camera's view, seen edge on, or smaller than a pixel";
    if (!cause) cause = "the camera faces away from the model, or its planes clip all of it";
    return rst_fail(error, RST_ERROR_BLANK, "nothing is visible: %s", cause);
}

static bool look(const trial *t, rst_error *error)
{
    // A small picture of the same shape settles most cases.
    rst_image glance = t->image;
    while (glance.width > GLANCE_SIDE && glance.height > GLANCE_SIDE && glance.width % 2 == 0 &&
           glance.height % 2 == 0) {
        glance.width /= 2;
        glance.height /= 2;
    }
    bool seen = false;
    if (glance.width < t->image.width && !draw(t, glance, NO_REMEDY, &seen, error)) return false;
    if (!seen && !draw(t, t->image, NO_REMEDY, &seen, error)) return false;
    return seen || explain(t, error);
}

bool rst_photographer_sees(rst_photographer *photographer, const rst_shot *shot, rst_error *error)
{
    // Only what decides coverage is kept, so no floor or sky can pass for the scene.
    rst_shot plain = *shot;
    plain.render = rst_render_settings_default();
    plain.render.wireframe = shot->render.wireframe;
    plain.render.default_color = shot->render.default_color;
    plain.render.point_size = shot->render.point_size;
    trial t = {photographer, .image = {NULL, photographer->width, photographer->height}};
    if (!rst_photographer_prepare(photographer, &plain, &t.settings, error)) return false;

    const rst_allocator *allocator = &rst_context_describe(photographer->context)->allocator;
    t.image.pixels = rst_allocate(allocator, (size_t)t.image.width * (size_t)t.image.height,
                                  sizeof(rst_color), error);
    t.materials = rst_allocate(allocator, (size_t)photographer->scene->material_count,
                               sizeof(rst_material), error);
    const rst_float_mode mode = rst_float_mode_enter();
    const bool seen = t.image.pixels && t.materials && look(&t, error);
    rst_float_mode_leave(mode);
    rst_free(allocator, t.image.pixels);
    rst_free(allocator, t.materials);
    return seen;
}
