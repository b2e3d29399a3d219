// Environments, image files and baselines.
#include "job.h"

#include "io/file/file_system.h"

#include <rastrum/compare.h>
#include <rastrum/image_file.h>

static const char capsule_name[] = "rastrum.Environment";

int to_pixel_array(PyObject *object, void *borrowed)
{
    pixel_array *pixels = borrowed;
    const int status = to_array(object, &pixels->memory);
    pixels->image = (rst_image){0};
    if (!status || object == Py_None) return status;
    const Py_buffer *view = &pixels->memory.view;
    if (view->ndim != 3 || view->shape[0] > RST_MAX_IMAGE_SIZE ||
        view->shape[1] > RST_MAX_IMAGE_SIZE || view->shape[2] != 4 ||
        (view->itemsize != 1 && view->itemsize != 4)) {
        release_array(&pixels->memory);
        return PyErr_Format(PyExc_ValueError, "the array is no image") != NULL;
    }
    pixels->image = (rst_image){view->buf, (int32_t)view->shape[1], (int32_t)view->shape[0],
                                .format = view->itemsize == 1 ? RST_RGBA8_STRAIGHT : RST_RGBA32F};
    return status;
}

// ---- Environments -----------------------------------------------------------------------------

int to_environment(PyObject *object, void *environment)
{
    void *found = object == Py_None ? NULL : PyCapsule_GetPointer(object, capsule_name);
    *(const rst_environment **)environment = found;
    return found || object == Py_None;
}

static void destroy_capsule(PyObject *capsule)
{
    rst_environment_destroy(PyCapsule_GetPointer(capsule, capsule_name));
}

PyObject *make_environment(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path;
    pixel_array given;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_path, &path, to_pixel_array, &given)) return NULL;
    job work;
    rst_environment *environment = NULL;
    PyObject *capsule = NULL;
    if (job_prepare(&work, USUAL_THREADS, NULL)) {
        job_start(&work);
        const rst_image image = path ? rst_image_read(path, &work.error) : given.image;
        if (image.pixels || !path)
            environment = rst_environment_create(work.context, image, &work.error);
        if (path) rst_image_destroy(image);
        if (!environment)
            rst_fail(&work.error, work.error.code, "%.200s: %s", path ? path : "panorama",
                     work.error.message);
        if (job_finish(&work, environment != NULL))
            capsule = PyCapsule_New(environment, capsule_name, destroy_capsule);
    }
    if (!capsule) rst_environment_destroy(environment);
    release_array(&given.memory);
    return capsule;
}

// ---- Files ------------------------------------------------------------------------------------

static bool write_image(const char *path, rst_image image, bool quick, rst_error *error)
{
    const rst_image_format format = rst_image_format_of_name(path);
    if (format == RST_IMAGE_UNKNOWN || format > RST_IMAGE_WEBP)
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "path %.300s must end in .png, .jpg, .webp, .hdr, .bmp or .tga", path);
    // The command draws floats for .hdr and bytes for the rest. A conversion would give other
    // pixels.
    if ((format == RST_IMAGE_HDR) != (image.format == RST_RGBA32F))
        return rst_fail(error, RST_ERROR_ARGUMENT,
                        "path %.300s: .hdr, and no other format, takes a picture with linear=True",
                        path);
    if (!rst_image_may_replace(path, format, error)) return false;
    const rst_bytes file =
        rst_image_encode(image, &(rst_encode_options){.format = format, .quick = quick}, error);
    const bool written =
        file.data && rsti_make_parent_folders(path, error) && rst_file_write(path, file, error);
    rst_bytes_free(file);
    return written;
}

PyObject *save_image(PyObject *module, PyObject *arguments)
{
    (void)module;
    const char *path;
    int quick;
    pixel_array pixels;
    if (!PyArg_ParseTuple(arguments, "ypO&", &path, &quick, to_pixel_array, &pixels)) return NULL;
    job work;
    bool ok = job_prepare(&work, USUAL_THREADS, NULL);
    if (ok) {
        job_start(&work);
        ok = job_finish(&work, write_image(path, pixels.image, quick, &work.error));
    }
    release_array(&pixels.memory);
    return ok ? Py_NewRef(Py_None) : NULL;
}

PyObject *encode_png(PyObject *module, PyObject *arguments)
{
    (void)module;
    pixel_array pixels;
    if (!PyArg_ParseTuple(arguments, "O&", to_pixel_array, &pixels)) return NULL;
    job work;
    PyObject *result = NULL;
    if (job_prepare(&work, USUAL_THREADS, NULL)) {
        job_start(&work);
        const rst_bytes file = rst_png_encode(pixels.image, &work.error);
        if (job_finish(&work, file.data != NULL))
            result = PyBytes_FromStringAndSize(file.data, (Py_ssize_t)file.size);
        rst_bytes_free(file);
    }
    release_array(&pixels.memory);
    return result;
}

PyObject *check_against_baseline(PyObject *module, PyObject *arguments)
{
    (void)module;
    rst_baseline_desc desc = {0};
    int update;
    pixel_array pixels;
    if (!PyArg_ParseTuple(arguments, "yO&bIpO&", &desc.baseline, to_path, &desc.difference,
                          &desc.tolerance, &desc.max_pixels, &update, to_pixel_array, &pixels))
        return NULL;
    job work;
    PyObject *result = NULL;
    if (job_prepare(&work, USUAL_THREADS, NULL)) {
        job_start(&work);
        desc.image = pixels.image;
        desc.update = update;
        desc.context = work.context;
        const bool passed = rst_baseline_check(&desc, NULL, &work.error);
        if (!passed)
            rst_fail(&work.error, work.error.code, "%.200s: %s", desc.baseline, work.error.message);
        if (job_finish(&work, passed || work.error.code == RST_ERROR_MISMATCH))
            result = passed ? Py_NewRef(Py_None) : decode_text(work.error.message);
    }
    release_array(&pixels.memory);
    return result;
}
