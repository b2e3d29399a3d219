// Calibrated cameras, which the package holds as tuples.
#include "binding.h"

#include <string.h>

int to_calibration(PyObject *object, void *calibration)
{
    rst_calibration *camera = calibration;
    rst_intrinsics *k = &camera->intrinsics;
    const char *pose;
    Py_ssize_t size;
    int convention, orthographic;
    if (!PyArg_Parse(object, "(y#(dddd)ip)", &pose, &size, &k->fx, &k->fy, &k->cx, &k->cy,
                     &convention, &orthographic))
        return 0;
    if ((size_t)size != sizeof camera->pose)
        return PyErr_Format(PyExc_ValueError, "pose must hold 16 doubles") != NULL;
    memcpy(camera->pose, pose, sizeof camera->pose);
    camera->convention = (rst_convention)convention;
    camera->orthographic = orthographic;
    return 1;
}

PyObject *from_calibration(const rst_calibration *camera)
{
    const rst_intrinsics *k = &camera->intrinsics;
    return Py_BuildValue("y#(dddd)iN", (const char *)camera->pose, (Py_ssize_t)sizeof camera->pose,
                         k->fx, k->fy, k->cx, k->cy, (int)camera->convention,
                         PyBool_FromLong(camera->orthographic));
}

PyObject *check_camera(PyObject *module, PyObject *arguments)
{
    (void)module;
    rst_calibration camera;
    rst_error error;
    if (!PyArg_ParseTuple(arguments, "O&", to_calibration, &camera)) return NULL;
    return rst_calibration_check(&camera, &error) ? Py_NewRef(Py_None) : raise_error(&error);
}

PyObject *convert_camera(PyObject *module, PyObject *arguments)
{
    (void)module;
    rst_calibration camera;
    int convention;
    if (!PyArg_ParseTuple(arguments, "O&i", to_calibration, &camera, &convention)) return NULL;
    camera = rst_calibration_convert(&camera, (rst_convention)convention);
    return from_calibration(&camera);
}

PyObject *camera_rays(PyObject *module, PyObject *arguments)
{
    (void)module;
    rst_calibration camera;
    array pixels;
    if (!PyArg_ParseTuple(arguments, "O&O&", to_calibration, &camera, to_array, &pixels))
        return NULL;
    const double *places = pixels.bytes.data;
    const size_t count = pixels.bytes.size / (2 * sizeof *places);
    PyObject *buffer =
        PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)(2 * count * sizeof(rst_dvec3)));
    if (buffer) {
        rst_dvec3 *origins = (void *)PyByteArray_AsString(buffer), *directions = origins + count;
        PyThreadState *python = PyEval_SaveThread();
        for (size_t i = 0; i < count; i++)
            rst_calibration_ray(&camera, places[2 * i], places[2 * i + 1], &origins[i],
                                &directions[i]);
        PyEval_RestoreThread(python);
    }
    release_array(&pixels);
    return buffer;
}
