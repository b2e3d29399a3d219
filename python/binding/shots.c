// What takes the command's options: pictures, bounds and picking.
#include "scene.h"

#include <locale.h>
#include <math.h>
#include <string.h>

static bool give_options(command_line *line, PyObject *options)
{
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(options, &at, &key, &value);) {
        const char *name, *text;
        rst_error error;
        if (!PyArg_Parse(key, "s", &name) || !PyArg_Parse(value, "z", &text)) return false;
        if (!command_line_set(line, name, text, &error)) return raise_error(&error) != NULL;
    }
    return true;
}

// For "O&", to a shot that points into the dictionary of options' texts.
static int to_shot(PyObject *options, void *result)
{
    // The program may have chosen a locale with decimal commas.
    static locale_t plain;
    if (!plain) plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return PyErr_NoMemory() != NULL;

    shot *settings = result;
    command_line line = {.style = STYLE_KEYWORDS};
    shot_add_options(settings, &line);
    const locale_t own = uselocale(plain);
    const bool given = give_options(&line, options);
    uselocale(own);
    if (!given) return 0;
    rst_error error;
    if (settings->views.count > 1)
        rst_fail(&error, RST_ERROR_ARGUMENT, "view must name one view");
    else if (shot_wants_all_variants(settings))
        rst_fail(&error, RST_ERROR_ARGUMENT, "variant must name one variant");
    else if (shot_finish_options(settings, &line, &error))
        return 1;
    return raise_error(&error) != NULL;
}

static bool pose(scene_handle *scene, shot *settings, rst_error *error)
{
    if (!update_scene(scene, error) || !stage_arrange(&scene->stage, settings, error)) return false;
    scene->posed = true; // Even a failure may have moved it.
    if (!rst_photographer_pose(scene->stage.photographer, &settings->photo, error)) return false;
    scene->posed = settings->photo.clip != RST_NONE;
    return true;
}

// ---- Pictures ---------------------------------------------------------------------------------

enum { COLOR, DEPTH, IDS, NORMALS, IMAGE_COUNT };

static bool explain_if_blank(const stage *model, const shot *settings, rst_image color, job *work)
{
    if (!is_plain(color) ||
        rst_photographer_sees(model->photographer, &settings->photo, &work->error))
        return true;
    if (work->error.code != RST_ERROR_BLANK) return false;
    work->notices.tell(work->notices.user, SEVERITY_WARNING, work->error.message);
    return true;
}

enum { ROWS_PER_BAND = 128 };

static void straighten_band(void *color, int32_t index)
{
    const rst_rect rows = {0, index * ROWS_PER_BAND, RST_MAX_IMAGE_SIZE, ROWS_PER_BAND};
    const rst_image band = rst_image_crop(*(const rst_image *)color, rows);
    rst_image straight = band;
    straight.format = RST_RGBA8_STRAIGHT;
    rst_image_copy(straight, band, NULL);
}

static bool draw(scene_handle *scene, shot *settings, const rst_image images[IMAGE_COUNT],
                 rst_calibration *camera, job *work)
{
    stage *model = &scene->stage;
    rst_render_target target = shot_target(settings, images[COLOR]);
    target.depth = images[DEPTH];
    target.ids = images[IDS];
    target.normals = images[NORMALS];
    rst_error *error = &work->error;
    if (!pose(scene, settings, error) || !stage_frame(model, settings, (rst_series){0}, error) ||
        !rst_photographer_take(model->photographer, &settings->photo, &target, error) ||
        !rst_photographer_calibration(model->photographer, &settings->photo, camera, error) ||
        !explain_if_blank(model, settings, target.color, work))
        return false;
    if (target.normals.pixels)
        rst_normals_unpack(target.normals.pixels,
                           (size_t)target.color.width * (size_t)target.color.height);
    if (target.color.format == RST_RGBA8)
        rst_parallel_for(work->context, (target.color.height + ROWS_PER_BAND - 1) / ROWS_PER_BAND,
                         straighten_band, &target.color);
    return true;
}

// A tuple of a bytearray for each image that is wanted, and None for the others.
static PyObject *allocate_images(image_size size, bool linear, const int wanted[IMAGE_COUNT],
                                 rst_image images[IMAGE_COUNT])
{
    const rst_pixel_format formats[IMAGE_COUNT] = {[COLOR] = linear ? RST_RGBA32F : RST_RGBA8,
                                                   [DEPTH] = RST_FLOAT32,
                                                   [IDS] = RST_UINT32,
                                                   [NORMALS] = RST_RGBA32F};
    PyObject *buffers = PyTuple_New(IMAGE_COUNT);
    for (int i = 0; buffers && i < IMAGE_COUNT; i++) {
        const rst_image image = {NULL, size.width, size.height, .format = formats[i]};
        const uint64_t bytes = rst_image_packed_size(image);
        PyObject *buffer = !wanted[i] ? Py_NewRef(Py_None)
                           : bytes > PY_SSIZE_T_MAX
                               ? PyErr_NoMemory()
                               : PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)bytes);
        images[i] = wanted[i] ? image : (rst_image){0};
        if (buffer && wanted[i]) images[i].pixels = PyByteArray_AsString(buffer);
        if (!buffer || PyTuple_SetItem(buffers, i, buffer) != 0) Py_CLEAR(buffers);
    }
    return buffers;
}

PyObject *render(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    shot settings;
    PyObject *given_camera;
    const rst_environment *environment;
    int threads, linear, wanted[IMAGE_COUNT] = {[COLOR] = true};
    if (!PyArg_ParseTuple(arguments, "O&O&OO&ipppp", to_scene, &scene, to_shot, &settings,
                          &given_camera, to_environment, &environment, &threads, &linear,
                          &wanted[DEPTH], &wanted[IDS], &wanted[NORMALS]))
        return NULL;
    settings.photo.render.environment = environment;
    if (given_camera != Py_None) {
        if (!to_calibration(given_camera, &settings.photo.calibration)) return NULL;
        settings.photo.viewpoint = RST_VIEWPOINT_CALIBRATED;
    }

    rst_image images[IMAGE_COUNT];
    PyObject *buffers = allocate_images(settings.size, linear, wanted, images);
    rst_calibration camera;
    job work;
    if (!buffers || !scene_job_start(&work, scene, threads) ||
        !scene_job_finish(&work, scene, draw(scene, &settings, images, &camera, &work))) {
        Py_XDECREF(buffers);
        return NULL;
    }
    return Py_BuildValue("(ii)NN", settings.size.height, settings.size.width, buffers,
                         from_calibration(&camera));
}

// ---- Questions --------------------------------------------------------------------------------

static rst_dvec3 origin_of(const rst_scene *scene)
{
    return (rst_dvec3){scene->origin[0], scene->origin[1], scene->origin[2]};
}

static rst_dvec3 to_file(const rst_scene *scene, rst_vec3 place)
{
    return rst_dvec3_add(rst_dvec3_from_vec3(place), origin_of(scene));
}

PyObject *measure(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    shot settings;
    job work;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_scene, &scene, to_shot, &settings) ||
        !scene_job_start(&work, scene, USUAL_THREADS))
        return NULL;
    rst_box box = {0};
    const bool posed = pose(scene, &settings, &work.error);
    const bool shown = posed && rst_scene_bounds(scene->stage.scene, work.context, &box);
    if (!scene_job_finish(&work, scene, posed)) return NULL;
    if (!shown) return Py_NewRef(Py_None);
    const rst_dvec3 low = to_file(scene->stage.scene, box.min);
    const rst_dvec3 high = to_file(scene->stage.scene, box.max);
    return Py_BuildValue("(ddd)(ddd)", low.x, low.y, low.z, high.x, high.y, high.z);
}

typedef struct file_ray {
    rst_dvec3 origin, direction;
} file_ray;

/// As _HIT in _scene.py.
typedef struct file_hit {
    rst_dvec3 position;
    int32_t node, part, instance, triangle;
    float distance;
    rst_vec3 normal, barycentric;
} file_hit;

// In batches, between which Ctrl-C is heard.
static bool cast_rays(const rst_scene *scene, const file_ray *rays, size_t count, file_hit *hits,
                      job *work)
{
    enum { BATCH = 1 << 14 };
    const size_t room = count < BATCH ? count : BATCH;
    rst_ray *cast = rst_allocate(NULL, room, sizeof *cast, &work->error);
    rst_hit *found = rst_allocate(NULL, room, sizeof *found, &work->error);
    bool ok = cast && found;
    for (size_t first = 0; ok && first < count; first += BATCH) {
        const size_t size = count - first < BATCH ? count - first : BATCH;
        for (size_t i = 0; i < size; i++)
            cast[i] = (rst_ray){
                rst_dvec3_to_vec3(rst_dvec3_subtract(rays[first + i].origin, origin_of(scene))),
                rst_dvec3_to_vec3(rays[first + i].direction)};
        rst_scene_pick_many(scene, work->context, cast, size, found);
        for (size_t i = 0; i < size; i++) {
            const rst_hit *hit = &found[i];
            const bool met = hit->node != RST_NONE;
            hits[first + i] = (file_hit){met ? to_file(scene, hit->position) : (rst_dvec3){0},
                                         hit->node,
                                         hit->part,
                                         hit->instance,
                                         met ? (int32_t)hit->triangle : RST_NONE,
                                         hit->distance,
                                         hit->normal,
                                         hit->barycentric};
        }
        ok = rst_report_progress(work->context, "picking", (float)first / (float)count,
                                 &work->error);
    }
    rst_free(NULL, cast);
    rst_free(NULL, found);
    return ok;
}

PyObject *pick(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *scene;
    shot settings;
    int threads;
    array rays;
    if (!PyArg_ParseTuple(arguments, "O&O&iO&", to_scene, &scene, to_shot, &settings, &threads,
                          to_array, &rays))
        return NULL;
    const size_t count = rays.bytes.size / sizeof(file_ray);
    PyObject *buffer = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(count * sizeof(file_hit)));
    file_hit *hits = buffer ? (void *)PyByteArray_AsString(buffer) : NULL;
    job work;
    if (!buffer || !scene_job_start(&work, scene, threads) ||
        !scene_job_finish(&work, scene,
                          pose(scene, &settings, &work.error) &&
                              cast_rays(scene->stage.scene, rays.bytes.data, count, hits, &work)))
        Py_CLEAR(buffer);
    release_array(&rays);
    return buffer;
}
