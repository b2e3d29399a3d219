"""Pictures are the command's."""

import importlib.metadata
import inspect
import io
import json
import locale
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from conftest import CRATE, CUBE, LIGHTHOUSE, SLIDE, command
from PIL import Image

import rastrum


def read_pfm(path):
    kind, size, _, values = Path(path).read_bytes().split(b"\n", 3)
    width, height = map(int, size.split())
    shape = (height, width, 3) if kind == b"PF" else (height, width)
    return np.frombuffer(values, "<f4").reshape(shape)[::-1]


def same_files(a, b):
    return Path(a).read_bytes() == Path(b).read_bytes()


def write_dressed_cube():
    """With a light of its own, and a variant."""
    model = json.loads(CUBE.read_text())
    materials = model.setdefault("materials", [])
    materials.append({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})
    choice = {"material": len(materials) - 1, "variants": [0]}
    for mesh in model["meshes"]:
        mesh["primitives"][0]["extensions"] = {"KHR_materials_variants": {"mappings": [choice]}}
    model["nodes"][0]["extensions"] = {"KHR_lights_punctual": {"light": 0}}
    model["extensions"] = {
        "KHR_materials_variants": {"variants": [{"name": "red"}]},
        "KHR_lights_punctual": {"lights": [{"type": "directional"}]},
    }
    Path("dressed.gltf").write_text(json.dumps(model))
    return "dressed.gltf"


def test_all_four_arrays_are_the_commands():
    picture = rastrum.load(LIGHTHOUSE).render(size=(640, 480), depth=True, normals=True, ids=True)
    picture.save("new/folder/ours.png")
    outputs = "-o its.png --depth depth.pfm --ids ids.png --normals normals.pfm"
    command("render", LIGHTHOUSE, "--size=640x480", *outputs.split())

    assert same_files("new/folder/ours.png", "its.png")
    assert picture.color.dtype == np.uint8
    assert np.array_equal(picture.color, Image.open("its.png").convert("RGBA"))
    assert np.array_equal(picture.depth, read_pfm("depth.pfm"))
    assert np.array_equal(picture.normals, read_pfm("normals.pfm"))
    assert np.array_equal(picture.ids, np.asarray(Image.open("ids.png"))[..., :3] @ [1, 256, 65536])
    empty = picture.ids == 0
    assert 0.5 < empty.mean() < 0.99
    assert np.array_equal(picture.depth == 0, empty)
    assert np.allclose(np.linalg.norm(picture.normals, axis=2), ~empty, atol=1e-4)


CASES = [
    (LIGHTHOUSE, "-b 10203080 --shadows", dict(background=(16, 32, 48, 128), shadows=True)),
    (LIGHTHOUSE, "--quality best --exposure .1", dict(quality="best", exposure=0.1)),
    (LIGHTHOUSE, "--tone-curve aces --samples 1", dict(tone_curve="aces", samples=np.int64(1))),
    (LIGHTHOUSE, "--view iso --ortho --edges", dict(view="iso", ortho=True, edges=True)),
    (LIGHTHOUSE, "--up=-z --wireframe --zoom 2", dict(up="-z", wireframe=True, zoom=2)),
    (LIGHTHOUSE, "--azimuth 7.5 --elevation=-9 --fov 70", dict(azimuth=7.5, elevation=-9, fov=70)),
    (LIGHTHOUSE, "--intrinsics 90,80,30,20", dict(intrinsics=np.array([90.0, 80, 30, 20]))),
    (
        CUBE,
        "--camera-position 3,4,5 --camera-focal-point 0,.5,0 --color tomato",
        dict(camera_position=(3, 4, 5), camera_focal_point=[0, 0.5, 0], color="tomato"),
    ),
    (
        CUBE,
        "--environment sky.png --environment-rotation 40 -b environment",
        dict(environment=Path("sky.png"), environment_rotation=40, background="environment"),
    ),
    (SLIDE, "--camera Wide --time 1", dict(camera="Wide", time=1)),
    (SLIDE, "--camera 1 --animation Slide --time .3", dict(camera=1, animation="Slide", time=0.3)),
    ("dressed.gltf", "--variant red", dict(variant="red")),
    ("dressed.gltf", "--file-lights off", dict(file_lights="off")),
]


@pytest.mark.parametrize(("model", "arguments", "keywords"), CASES, ids=[c[1] for c in CASES])
def test_keywords_are_the_commands_options_and_leave_no_trace(model, arguments, keywords):
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (4, 8, 3), np.uint8)).save("sky.png")
    write_dressed_cube()
    scene = rastrum.load(model)
    plain = scene.render(size=(64, 48)).color
    picture = scene.render(size=(64, 48), **keywords)
    picture.save("ours.png")
    command("render", model, "-o", "its.png", "-s", "64x48", *arguments.split())
    assert same_files("ours.png", "its.png")
    assert not np.array_equal(picture.color, plain)
    assert np.array_equal(scene.render(size=(64, 48)).color, plain)


def test_every_option_of_a_picture_has_a_keyword():
    manual = subprocess.check_output(["rastrum", "render", "--help"], text=True)
    sections = manual[manual.index("\nPicture:") : manual.index("--root")]
    options = {name.replace("-", "_") for name in re.findall(r"^.{6}--([\w-]+)", sections, re.M)}
    own = {"self", "depth", "ids", "normals", "linear", "threads"}
    assert set(inspect.signature(rastrum.Scene.render).parameters) == options | own


@pytest.mark.parametrize("extension", ["jpg", "webp", "bmp", "tga", "hdr"])
def test_other_formats_are_the_commands_too(extension):
    picture = rastrum.load(LIGHTHOUSE).render(size=48, shadows=True, linear=extension == "hdr")
    picture.save(f"ours.{extension}")
    command("render", LIGHTHOUSE, "-o", f"its.{extension}", "-s", 48, "--shadows")
    if extension == "webp":  # Python may bring another version of libwebp.
        assert np.array_equal(Image.open("ours.webp"), Image.open("its.webp"))
    else:
        assert same_files(f"ours.{extension}", f"its.{extension}")


def test_saving_destroys_no_other_file():
    picture = rastrum.load(CUBE).render(size=8)
    shutil.copy(CUBE, "model.png")
    with pytest.raises(ValueError, match="overwritten"):
        picture.save("model.png")
    assert same_files("model.png", CUBE)
    for name in "a.gif", "a", "a.hdr":
        with pytest.raises(ValueError, match=r"^path"):
            picture.save(name)
    with pytest.raises(OSError, match=r"model\.png"):
        picture.save("model.png/inside.png")


def test_quick_files_and_notebooks_show_the_same_pixels():
    scene = rastrum.load(CUBE)
    picture = scene.render()
    picture.save("quick.png", quick=True)
    for file in "quick.png", io.BytesIO(picture._repr_png_()), io.BytesIO(scene._repr_png_()):
        assert np.array_equal(Image.open(file).convert("RGBA"), picture)
    assert rastrum.Scene()._repr_png_() is None


def test_an_environment_may_be_an_array_and_a_changed_file_is_read_again():
    scene = rastrum.load(CUBE)
    for color, side in ((255, 0, 0), 2), ((0, 0, 255), 3):
        sky = np.full((side, 4, 3), color, np.uint8)
        Image.fromarray(sky).save("sky.png")
        for given in "sky.png", rastrum.Environment(sky), rastrum.Environment(sky / 255):
            picture = scene.render(size=16, environment=given, background="environment")
            assert picture.color[0, 0, :3].argmax() == np.argmax(color)


def test_a_locale_with_decimal_commas_changes_nothing(monkeypatch, tmp_path):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    options = dict(size=32, camera_position=(3.5, 4, 5), camera_focal_point=(0, 0, 0), zoom=0.5)
    expected = rastrum.load(CUBE).render(**options)
    locale.setlocale(locale.LC_NUMERIC, "de")
    try:
        assert locale.localeconv()["decimal_point"] == ","
        assert np.array_equal(rastrum.load(CUBE).render(**options), expected)
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")


def test_imported_formats_work_or_say_what_is_needed(monkeypatch):
    rastrum.load(CRATE).render(size=32).save("ours.png")
    command("render", CRATE, "-o", "its.png", "-s", 32)
    assert same_files("ours.png", "its.png")
    monkeypatch.setenv("PATH", "/nowhere")
    with pytest.raises(rastrum.Error, match=r"both-sides\.dae: .*rastrum-import.*on PATH"):
        rastrum.load(CRATE)


def test_a_model_may_be_bytes_and_tells_what_it_has():
    scene = rastrum.load(SLIDE.read_bytes())
    assert np.array_equal(scene.render(size=16), rastrum.load(SLIDE).render(size=16))
    assert scene.animations == (("Slide", 2.0),)
    assert scene.cameras == ("Wide", "Flat")
    assert rastrum.load(write_dressed_cube()).variants == ("red",)


def test_what_a_picture_lacks_is_a_warning_at_the_callers_line():
    for name in "lighthouse.obj", "lighthouse.mtl":
        shutil.copy(LIGHTHOUSE.with_name(name), name)
    with pytest.warns(rastrum.ModelWarning, match=r"lighthouse\.obj: .*lighthouse\.png") as heard:
        scene = rastrum.load("lighthouse.obj")
    assert heard[0].filename == __file__
    with pytest.warns(rastrum.ModelWarning, match="faces away"):
        blank = scene.render(size=8, camera_position=(0, 0, 99), camera_focal_point=(0, 0, 100))
    assert not blank.color.any()


def test_the_package_has_the_librarys_version():
    assert importlib.metadata.version("rastrum") == rastrum.__version__
    assert Path(rastrum.__file__).with_name("py.typed").exists()


def test_a_baseline_is_missed_accepted_kept_and_broken(monkeypatch):
    picture = rastrum.load(CUBE).render(size=16, background="black")
    with pytest.raises(AssertionError, match=r"old/a\.png: .*RASTRUM_UPDATE_BASELINES"):
        rastrum.assert_baseline(picture, "old/a.png")
    assert not Path("old").exists()
    with monkeypatch.context() as patch:
        patch.setenv("RASTRUM_UPDATE_BASELINES", "1")
        rastrum.assert_baseline(picture, "old/a.png")
    rastrum.assert_baseline(picture.color[..., :3], Path("old/a.png"))

    picture.color[0, :3, 1] = 2
    with pytest.raises(AssertionError, match="3 pixels"):
        rastrum.assert_baseline(picture, "old/a.png", actual="new/a.png", difference="diff.png")
    assert np.array_equal(Image.open("new/a.png").convert("RGBA"), picture.color)
    assert Image.open("diff.png").getpixel((0, 0))[:3] == (255, 0, 0)
    rastrum.assert_baseline(picture, "old/a.png", tolerance=2)
    rastrum.assert_baseline(picture, "old/a.png", max_pixels=3)
    with pytest.raises(AssertionError):
        rastrum.assert_baseline(picture, "old/a.png", tolerance=1, max_pixels=2)
    with pytest.raises(ValueError, match=r"^actual"):
        rastrum.assert_baseline(picture, "old/a.png", actual="./old/a.png")
