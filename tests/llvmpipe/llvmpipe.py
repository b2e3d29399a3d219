"""Draws a case with Mesa's llvmpipe, on one thread: the caller's."""

import ctypes
import os
import time
from collections.abc import Callable
from ctypes import byref, c_char_p, c_int, c_ssize_t, c_uint, c_void_p
from functools import cache

import numpy as np

import inputs
from cases import Case, Values
from inputs import Drawing, Uniform

VERTEX_SHADER, FRAGMENT_SHADER = 0x8B31, 0x8B30
LINK_STATUS, ACTIVE_UNIFORMS, ACTIVE_ATTRIBUTES = 0x8B82, 0x8B86, 0x8B89
ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW = 0x8892, 0x8893, 0x88E4
FRAMEBUFFER, RENDERBUFFER, COLOR_ATTACHMENT, DEPTH_ATTACHMENT = 0x8D40, 0x8D41, 0x8CE0, 0x8D00
RGBA, RGBA8, DEPTH32F, BYTE, UINT, FLOAT = 0x1908, 0x8058, 0x8CAC, 0x1401, 0x1405, 0x1406
TEXTURE_2D, TEXTURE0, MIN_FILTER, WRAPS = 0x0DE1, 0x84C0, 0x2801, (0x2802, 0x2803, 0x8072)
LINEAR, TRILINEAR, REPEAT, CLAMP = 0x2601, 0x2703, 0x2901, 0x812F
COLOR_BIT, DEPTH_BIT, DEPTH_TEST, TRIANGLES, RENDERER, VERSION = (
    0x4000,
    0x100,
    0xB71,
    4,
    0x1F01,
    0x1F02,
)
EGL_SURFACELESS, EGL_OPENGL = 0x31DD, 0x30A2
CUBE_FACES, SEAMLESS_CUBES, DEPTH, COMPARE_MODE, COMPARE = 0x8515, 0x884F, 0x1902, 0x884C, 0x884E

# The uniform's type, and the texture's.
SAMPLERS = {
    "AS_FLAT": (0x8B5E, TEXTURE_2D),
    "AS_CUBE": (0x8B60, 0x8513),
    "AS_ARRAY": (0x8DC1, 0x8C1A),
    "AS_VOLUME": (0x8B5F, 0x806F),
    "AS_DEPTHS": (0x8B62, TEXTURE_2D),
}
MATRICES = {0x8B5A: 4, 0x8B5B: 9, 0x8B5C: 16}
TYPES = (
    {FLOAT: ("float", 1), 0x1404: ("int32_t", 1)}
    | {code: (kind, 1) for kind, (code, _) in SAMPLERS.items()}
    | {0x8B4E + n: ("float", n) for n in (2, 3, 4)}
    | {0x8B51 + n: ("int32_t", n) for n in (2, 3, 4)}
    | {0x8B55 + n: ("bool", n) for n in (1, 2, 3, 4)}
    | {code: ("float", size) for code, size in MATRICES.items()}
)


class InvalidShaderError(Exception):
    pass


@cache
def egl() -> ctypes.CDLL:
    os.environ.update(LIBGL_ALWAYS_SOFTWARE="1", GALLIUM_DRIVER="llvmpipe", LP_NUM_THREADS="0")
    library = ctypes.CDLL("libEGL.so.1")
    for name in ("eglGetPlatformDisplay", "eglCreateContext", "eglGetProcAddress"):
        getattr(library, name).restype = c_void_p
    display = c_void_p(library.eglGetPlatformDisplay(EGL_SURFACELESS, None, None))
    library.eglInitialize(display, None, None)
    # Desktop OpenGL takes the shaders of OpenGL ES too.
    library.eglBindAPI(EGL_OPENGL)
    context = c_void_p(library.eglCreateContext(display, None, None, None))
    if not context or not library.eglMakeCurrent(display, None, None, context):
        raise SystemExit("llvmpipe did not start")
    return library


@cache
def function(name: str) -> Callable[..., int]:
    return ctypes.CFUNCTYPE(c_ssize_t)(egl().eglGetProcAddress(f"gl{name}".encode()))


def gl(name: str, *arguments: object) -> int:
    return c_int(function(name)(*arguments)).value


def version() -> str:
    return ", ".join(
        ctypes.string_at(function("GetString")(key)).decode() for key in (RENDERER, VERSION)
    )


def generate(kind: str) -> int:
    name = c_uint()
    gl(f"Gen{kind}", 1, byref(name))
    return name.value


def program_value(program: int, key: int) -> int:
    value = c_int()
    gl("GetProgramiv", program, key, byref(value))
    return value.value


def link(case: Case) -> int:
    program, log = gl("CreateProgram"), ctypes.create_string_buffer(4096)
    messages = b""
    for stage, text in ((VERTEX_SHADER, case.vertex), (FRAGMENT_SHADER, case.fragment)):
        shader = gl("CreateShader", stage)
        gl("ShaderSource", shader, 1, byref(c_char_p(text.encode())), None)
        gl("CompileShader", shader)
        gl("GetShaderInfoLog", shader, len(log), None, log)
        messages += log.value
        gl("AttachShader", program, shader)
        gl("DeleteShader", shader)
    gl("LinkProgram", program)
    if not program_value(program, LINK_STATUS):
        gl("GetProgramInfoLog", program, len(log), None, log)
        lines = (messages + log.value).decode().splitlines()
        raise InvalidShaderError(next(line for line in lines if "error" in line))
    return program


def active(program: int, what: str, key: int) -> list[tuple[str, int, int]]:
    """The name, type and length of each uniform or attribute."""
    found = []
    for index in range(program_value(program, key)):
        name, kind, length = ctypes.create_string_buffer(256), c_uint(), c_int()
        gl(f"GetActive{what}", program, index, len(name), None, byref(length), byref(kind), name)
        found.append((name.value.decode().removesuffix("[0]"), kind.value, length.value))
    return found


@cache
def target(width: int, height: int, has_depth: bool) -> int:
    frame = generate("Framebuffers")
    gl("BindFramebuffer", FRAMEBUFFER, frame)
    for place, form in [(COLOR_ATTACHMENT, RGBA8)] + has_depth * [(DEPTH_ATTACHMENT, DEPTH32F)]:
        gl("BindRenderbuffer", RENDERBUFFER, buffer := generate("Renderbuffers"))
        gl("RenderbufferStorage", RENDERBUFFER, form, width, height)
        gl("FramebufferRenderbuffer", FRAMEBUFFER, place, RENDERBUFFER, buffer)
    return frame


@cache
def texture(kind: str, first_picture: int, is_surface: bool) -> int:
    shape, size = SAMPLERS[kind][1], inputs.PICTURE_SIZE
    gl("BindTexture", shape, name := generate("Textures"))
    layers = np.roll(inputs.pictures(), -first_picture, axis=0)
    if kind == "AS_DEPTHS":
        depths = (layers[0, :, :, 0] / np.float32(255)).astype(np.float32).tobytes()
        gl("TexImage2D", shape, 0, DEPTH32F, size, size, 0, DEPTH, FLOAT, depths)
        gl("TexParameteri", shape, COMPARE_MODE, COMPARE)
    elif kind in ("AS_ARRAY", "AS_VOLUME"):
        gl("TexImage3D", shape, 0, RGBA8, size, size, len(layers), 0, RGBA, BYTE, layers.tobytes())
    else:
        for i, face in enumerate(
            range(CUBE_FACES, CUBE_FACES + 6) if kind == "AS_CUBE" else [shape]
        ):
            gl(
                "TexImage2D",
                face,
                0,
                RGBA8,
                size,
                size,
                0,
                RGBA,
                BYTE,
                layers[i % len(layers)].tobytes(),
            )
    has_levels = is_surface and kind != "AS_DEPTHS"
    gl("TexParameteri", shape, MIN_FILTER, TRILINEAR if has_levels else LINEAR)
    for axis in WRAPS:
        gl("TexParameteri", shape, axis, REPEAT if is_surface else CLAMP)
    if has_levels:
        gl("GenerateMipmap", shape)
    return name


def bind_textures(program: int, samplers: list[Uniform], is_surface: bool) -> None:
    gl("Enable", SEAMLESS_CUBES)
    for unit, sampler in enumerate(samplers):
        gl("ActiveTexture", TEXTURE0 + unit)
        name = texture(sampler.kind, inputs.picture_index(sampler.name), is_surface)
        gl("BindTexture", SAMPLERS[sampler.kind][1], name)
        gl("Uniform1i", gl("GetUniformLocation", program, sampler.name.encode()), unit)


def bind_mesh(program: int, is_surface: bool) -> int:
    """Returns the number of indices."""
    vertices, indices = inputs.mesh(is_surface)
    gl("BindVertexArray", generate("VertexArrays"))
    for kind, data in (
        (ARRAY_BUFFER, vertices.tobytes()),
        (ELEMENT_ARRAY_BUFFER, indices.tobytes()),
    ):
        gl("BindBuffer", kind, generate("Buffers"))
        gl("BufferData", kind, c_ssize_t(len(data)), data, STATIC_DRAW)
    for name, _, _ in active(program, "Attrib", ACTIVE_ATTRIBUTES):
        if name.startswith("gl_"):
            continue
        location = gl("GetAttribLocation", program, name.encode())
        offset = c_void_p(16 * inputs.attribute_index(name))
        gl("VertexAttribPointer", location, 4, FLOAT, 0, 16 * len(inputs.ATTRIBUTES), offset)
        gl("EnableVertexAttribArray", location)
    return indices.size


def set_uniform(program: int, uniform: Uniform, moment: Values) -> None:
    location = gl("GetUniformLocation", program, uniform.name.encode())
    is_float = uniform.kind == "float"
    values = np.array(inputs.values_of(uniform, moment), np.float32 if is_float else np.int32)
    if uniform.is_matrix:
        side = round(uniform.components**0.5)
        gl(f"UniformMatrix{side}fv", location, uniform.length, 0, values.tobytes())
    else:
        call = f"Uniform{uniform.components}{'f' if is_float else 'i'}v"
        gl(call, location, uniform.length, values.tobytes())


def draw(case: Case, size: tuple[int, int], frames: int) -> tuple[Drawing, list[Uniform]]:
    program = link(case)
    uniforms = [
        Uniform(name, TYPES[kind][0], TYPES[kind][1], length, kind in MATRICES)
        for name, kind, length in active(program, "Uniform", ACTIVE_UNIFORMS)
        if not name.startswith("gl_")
    ]
    gl("UseProgram", program)
    gl("BindFramebuffer", FRAMEBUFFER, target(*size, case.is_surface))
    gl("Viewport", 0, 0, *size)
    gl("Enable" if case.is_surface else "Disable", DEPTH_TEST)
    bind_textures(program, [each for each in uniforms if each.is_sampler], case.is_surface)
    index_count = bind_mesh(program, case.is_surface)

    def frame() -> float:
        start = time.perf_counter()
        gl("Clear", COLOR_BIT | DEPTH_BIT)
        gl("DrawElements", TRIANGLES, index_count, UINT, None)
        gl("Finish")
        return time.perf_counter() - start

    pixels, seconds = np.zeros((len(case.moments), size[1], size[0], 4), np.uint8), 0.0
    for picture, moment in zip(pixels, case.moments, strict=True):
        for uniform in uniforms:
            if not uniform.is_sampler:
                set_uniform(program, uniform, moment)
        seconds += min(frame() for _ in range(frames)) / len(case.moments)
        gl("ReadPixels", 0, 0, *size, RGBA, BYTE, c_void_p(picture.ctypes.data))
    gl("DeleteProgram", program)
    if code := gl("GetError"):
        raise SystemExit(f"{case.name}: OpenGL's error {code:#x}")
    return Drawing(pixels[:, ::-1], seconds), uniforms
