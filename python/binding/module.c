#include "binding.h"
#include "job.h"

#include <string.h>

PyObject *error_class, *warning_class;

PyObject *raise_error(const rst_error *error)
{
    PyObject *kind = error->code == RST_ERROR_ARGUMENT ? PyExc_ValueError
                     : error->code == RST_ERROR_MEMORY ? PyExc_MemoryError
                     : error->code == RST_ERROR_IO     ? PyExc_OSError
                                                       : error_class;
    return PyErr_Format(kind, "%s", error->message);
}

PyObject *decode_text(const char *text)
{
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

void release_array(array *borrowed)
{
    if (borrowed->view.obj) PyBuffer_Release(&borrowed->view);
}

int to_array(PyObject *object, void *borrowed)
{
    array *result = borrowed;
    if (!object) {
        release_array(result);
        return 0;
    }
    *result = (array){0};
    if (object == Py_None) return Py_CLEANUP_SUPPORTED;
    if (PyObject_GetBuffer(object, &result->view, PyBUF_C_CONTIGUOUS) != 0) return 0;
    result->bytes = (rst_bytes){result->view.buf, (size_t)result->view.len};
    return Py_CLEANUP_SUPPORTED;
}

int to_path(PyObject *object, void *path)
{
    *(char **)path = NULL;
    return object == Py_None || PyBytes_AsStringAndSize(object, path, NULL) == 0;
}

static PyMethodDef functions[] = {{"open_scene", open_scene, METH_VARARGS},
                                  {"describe_scene", describe_scene, METH_VARARGS},
                                  {"add_material", add_material, METH_VARARGS},
                                  {"add_part", add_part, METH_VARARGS},
                                  {"add_node", add_node, METH_VARARGS},
                                  {"get_node", get_node, METH_VARARGS},
                                  {"set_node", set_node, METH_VARARGS},
                                  {"render", render, METH_VARARGS},
                                  {"measure", measure, METH_VARARGS},
                                  {"pick", pick, METH_VARARGS},
                                  {"check_camera", check_camera, METH_VARARGS},
                                  {"convert_camera", convert_camera, METH_VARARGS},
                                  {"camera_rays", camera_rays, METH_VARARGS},
                                  {"make_environment", make_environment, METH_VARARGS},
                                  {"save_image", save_image, METH_VARARGS},
                                  {"encode_png", encode_png, METH_VARARGS},
                                  {"check_against_baseline", check_against_baseline, METH_VARARGS},
                                  {0}};

static bool add_members(PyObject *module)
{
    error_class = PyErr_NewExceptionWithDoc(
        "rastrum.Error", "A file is damaged, of an unsupported kind, or past a limit.", NULL, NULL);
    if (PyModule_AddObjectRef(module, "Error", error_class) != 0) return false;
    warning_class = PyErr_NewExceptionWithDoc(
        "rastrum.ModelWarning", "A picture lacks something, or may.", PyExc_UserWarning, NULL);
    return PyModule_AddObjectRef(module, "ModelWarning", warning_class) == 0 &&
           PyModule_AddStringConstant(module, "VERSION", RST_VERSION) == 0;
}

PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "rastrum._native",
                                     .m_size = -1, .m_methods = functions};
    PyObject *module = PyModule_Create(&definition);
    if (module && !(add_members(module) && find_main_thread())) Py_CLEAR(module);
    return module;
}
