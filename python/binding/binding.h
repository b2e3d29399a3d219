// The module rastrum._native, which passes the package's calls on to the library. The package has
// checked types and shapes; this checks only what memory safety needs.
#ifndef PYTHON_BINDING_H
#define PYTHON_BINDING_H

// Before any other header, as Python asks.
#define Py_LIMITED_API 0x030B0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <rastrum/photo.h>

/// Each is described in _native.pyi.
typedef PyObject *native_function(PyObject *module, PyObject *arguments);

native_function open_scene, describe_scene;                                       // scene.c
native_function add_material, add_part, add_node, get_node, set_node;             // nodes.c
native_function render, measure, pick;                                            // shots.c
native_function check_camera, convert_camera, camera_rays;                        // camera.c
native_function make_environment, save_image, encode_png, check_against_baseline; // images.c

/// rastrum.Error and rastrum.ModelWarning.
extern PyObject *error_class, *warning_class;

/// Raises the exception that suits the error, and returns NULL.
PyObject *raise_error(const rst_error *error);

/// Bytes that are not UTF-8 become U+FFFD.
PyObject *decode_text(const char *text);

/// The memory of a contiguous array, which is kept from moving until release_array.
typedef struct array {
    Py_buffer view;
    rst_bytes bytes; ///< All zeros for None.
} array;

void release_array(array *borrowed);

// Converters for "O&". Those that borrow an array give it back if a later argument fails.

int to_array(PyObject *object, void *borrowed);

typedef struct pixel_array {
    array memory;
    rst_image image; ///< All zeros for None.
} pixel_array;

/// From height x width x 4 straight bytes or premultiplied floats.
int to_pixel_array(PyObject *object, void *borrowed);

/// To a `const char *` from bytes, or NULL from None.
int to_path(PyObject *object, void *path);

int to_calibration(PyObject *object, void *calibration);
PyObject *from_calibration(const rst_calibration *camera);

/// To a `const rst_environment *`, or NULL from None.
int to_environment(PyObject *object, void *environment);

#endif
