#include "scene.h"

#include <rastrum/animation.h>

static const char capsule_name[] = "rastrum.Scene";

/// Only the scenes that were used last keep their photographer, whose memory grows with the
/// picture. The GIL guards the list.
enum { RECENT_COUNT = 8 };
static scene_handle *recent[RECENT_COUNT];

static void drop_photographer(scene_handle *scene)
{
    rst_photographer_destroy(scene->stage.photographer);
    scene->stage.photographer = NULL;
    if (!scene->posed) return;
    rst_scene_animate(scene->stage.scene, RST_NONE, 0);
    scene->posed = false;
    scene->changed = true;
}

void return_to_rest(scene_handle *scene)
{
    if (scene->posed) drop_photographer(scene);
}

bool update_scene(scene_handle *scene, rst_error *error)
{
    if (scene->changed)
        scene->changed = !rst_scene_update(scene->stage.scene, scene->stage.context, error);
    return !scene->changed;
}

static void make_recent(scene_handle *scene)
{
    scene_handle *carried = scene;
    for (size_t i = 0; i < RECENT_COUNT; i++) {
        scene_handle *next = recent[i];
        recent[i] = carried;
        carried = next;
        if (!carried || carried == scene) return;
    }
    if (!carried->busy) drop_photographer(carried);
}

static void destroy_scene(scene_handle *scene)
{
    for (size_t i = 0; i < RECENT_COUNT; i++)
        if (recent[i] == scene) recent[i] = NULL;
    stage_close(&scene->stage);
    PyMem_Free(scene);
}

static void destroy_capsule(PyObject *capsule)
{
    destroy_scene(PyCapsule_GetPointer(capsule, capsule_name));
}

// The package's lock keeps other threads out, but not a signal handler.
int to_scene(PyObject *object, void *handle)
{
    scene_handle *scene = *(scene_handle **)handle = PyCapsule_GetPointer(object, capsule_name);
    if (!scene || !scene->busy) return scene != NULL;
    PyErr_SetString(PyExc_RuntimeError, "the scene is in use by the call that this interrupted");
    return 0;
}

bool scene_job_start(job *work, scene_handle *scene, int32_t threads)
{
    if (!job_prepare(work, threads, scene->stage.context)) return false;
    if (work->context != scene->stage.context) drop_photographer(scene);
    scene->stage.context = work->context;
    scene->stage.source.notices = work->notices;
    scene->busy = true;
    make_recent(scene);
    job_start(work);
    return true;
}

bool scene_job_finish(job *work, scene_handle *scene, bool ok)
{
    job_stop(work);
    scene->busy = false;
    return job_report(work, ok);
}

// The library's messages leave it to the caller to name the model.
static void keep_named_warning(void *user, severity level, const char *message)
{
    const model_request *request = user;
    rst_error named;
    rst_fail(&named, RST_OK, "%.200s: %s", request->path, message);
    request->notices.tell(request->notices.user, level, named.message);
}

PyObject *open_scene(PyObject *module, PyObject *arguments)
{
    (void)module;
    model_request request = {.style = STYLE_KEYWORDS};
    array contents;
    int threads;
    if (!PyArg_ParseTuple(arguments, "O&O&O&i", to_path, &request.path, to_array, &contents,
                          to_path, &request.root, &threads))
        return NULL;
    scene_handle *scene = PyMem_Calloc(1, sizeof *scene);
    job work;
    bool ok = scene && job_prepare(&work, threads, NULL);
    if (ok) {
        request.contents = contents.bytes;
        request.context = work.context;
        request.notices = work.notices;
        model_request naming = request;
        if (request.path) naming.notices = (notice_sink){keep_named_warning, &request};
        job_start(&work);
        ok = stage_load(&scene->stage, &naming, &work.error);
        if (!ok && request.path)
            rst_fail(&work.error, work.error.code, "%.200s: %s", request.path, work.error.message);
        scene->changed = !request.path && !contents.bytes.data;
        ok = job_finish(&work, ok);
    }
    release_array(&contents);
    if (!scene) return PyErr_NoMemory();
    PyObject *capsule = ok ? PyCapsule_New(scene, capsule_name, destroy_capsule) : NULL;
    if (!capsule) destroy_scene(scene);
    return capsule;
}

typedef PyObject *item_describer(const rst_scene *scene, int32_t index);

static PyObject *describe_node(const rst_scene *scene, int32_t index)
{
    return Py_BuildValue("Ni", decode_text(scene->nodes[index].name), scene->nodes[index].parent);
}

static PyObject *describe_clip(const rst_scene *scene, int32_t index)
{
    return Py_BuildValue("Nd", decode_text(scene->clips[index].name),
                         (double)scene->clips[index].duration);
}

static PyObject *describe_camera(const rst_scene *scene, int32_t index)
{
    return decode_text(scene->cameras[index].name);
}

static PyObject *describe_variant(const rst_scene *scene, int32_t index)
{
    return decode_text(scene->variants[index].name);
}

static PyObject *describe_all(const rst_scene *scene, int32_t count, item_describer *describe)
{
    PyObject *items = PyTuple_New(count);
    for (int32_t i = 0; items && i < count; i++) {
        PyObject *item = describe(scene, i);
        if (!item || PyTuple_SetItem(items, i, item) != 0) Py_CLEAR(items);
    }
    return items;
}

PyObject *describe_scene(PyObject *module, PyObject *arguments)
{
    (void)module;
    scene_handle *handle;
    if (!PyArg_ParseTuple(arguments, "O&", to_scene, &handle)) return NULL;
    const rst_scene *scene = handle->stage.scene;
    return Py_BuildValue("NNNN(ddd)", describe_all(scene, scene->node_count, describe_node),
                         describe_all(scene, scene->clip_count, describe_clip),
                         describe_all(scene, scene->camera_count, describe_camera),
                         describe_all(scene, scene->variant_count, describe_variant),
                         scene->origin[0], scene->origin[1], scene->origin[2]);
}
