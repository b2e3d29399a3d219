"""The page of `rastrum compare --report`, as a reviewer uses it. tools/check-report runs this."""

import io
import os
import random
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.wait import WebDriverWait

GREY = (100, 100, 100, 255)
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --force-color-profile=srgb"""


class Page:
    def __init__(self, browser):
        self.browser = browser

    def open(self, width=1400, height=900, path="report.html"):
        screen = dict(width=width, height=height, deviceScaleFactor=1, mobile=width < 600)
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get(Path(path).resolve().as_uri())

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def one(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        """Of the elements that are shown."""
        script = "return [...document.querySelectorAll(arguments[0])]"
        return self.run(f"{script}.filter(e => e.offsetParent).map(e => e.textContent)", selector)

    def box(self, selector):
        return self.run("return arguments[0].getBoundingClientRect()", self.one(selector))

    def wait(self, condition):
        WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def place_of(self, role, x, y):
        """Where the middle of that picture's pixel is on the screen."""
        box = self.box(f".{role} img")
        scale = box["width"] / self.one(f".{role} img").get_property("naturalWidth")
        return round(box["left"] + (x + 0.5) * scale), round(box["top"] + (y + 0.5) * scale)

    def read(self, role, x, y):
        pointer = ActionBuilder(self.browser, duration=0)
        pointer.pointer_action.move_to_location(*self.place_of(role, x, y))
        pointer.perform()
        self.wait(lambda: self.texts(".readout")[0].startswith(f"x {x}, y {y}"))
        return [text.strip() for text in self.texts(".readout span")]

    def screenshot(self):
        self.run("return Promise.all([...document.images].map(image => image.decode()))")
        return Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")

    def copy(self, selector):
        """Presses a command's button, and pastes what that copied."""
        button = self.one(f"{selector} .copy")
        self.run("arguments[0].scrollIntoView({block: 'center'})", button)
        button.click()
        self.wait(lambda: button.text == "Copied")
        field = self.run("return document.body.appendChild(document.createElement('textarea'))")
        field.send_keys(Keys.CONTROL, "v")
        return field.get_property("value")


@pytest.fixture(scope="session")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options=options, service=Service(shutil.which("chromedriver"))) as driver:
        yield driver


@pytest.fixture
def page(browser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield Page(browser)
    assert browser.get_log("browser") == []


def write(path, size=(40, 30), color=GREY, changes=()):
    image = Image.new("RGBA", size, color)
    for place, changed in changes:
        image.putpixel(place, changed)
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    image.save(path, "PNG", compress_level=1)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def compare(*options, folders=("old", "new")):
    command = ["rastrum", "compare", "-q", "--report", "report.html", *options, "--", *folders]
    return subprocess.run(command, check=False).returncode


def write_forty():
    for i in range(40):
        name = f"{'menu' if i < 20 else 'Map'}/{i:02}.png"
        write(f"old/{name}")
        write(f"new/{name}", changes=[((5, 5), (0, 0, 0, 255))] * (i % 4 == 0))


def test_three_faint_pixels_at_1080p_are_marked_magnified_and_read(page):
    places = [(1900, 3), (960, 540), (0, 1079)]
    write("old/a.png", (1920, 1080))
    write("new/a.png", (1920, 1080), changes=[(place, (100, 102, 100, 255)) for place in places])
    assert compare() == 1
    page.open()
    page.wait(lambda: len(page.all(".mark")) == 3 * 3)
    whole = page.screenshot()
    for role in "expected", "actual", "difference":
        x, y = page.place_of(role, 960, 540)
        assert (0xE0, 0x21, 0x8A) in list(whole.crop((x - 9, y - 9, x + 9, y + 9)).getdata())

    for x, y in places:
        page.one(".next").click()
        page.wait(lambda x=x: page.texts(".readout")[0].startswith(f"x {x},"))
        values = ["expected 100 100 100 255", "actual 100 102 100 255"]
        assert page.read("actual", x, y)[1:] == page.read("expected", x, y)[1:] == values
        beside = abs(x - 2)
        assert page.read("difference", beside, y)[2] == "actual 100 100 100 255"

        # Each pixel is a block of one colour, at the same place in all three frames.
        shown, offsets = page.screenshot(), set()
        blocks = dict(expected=GREY[:3], actual=(100, 102, 100), difference=(255, 0, 0))
        for role, color in blocks.items():
            left, top = page.place_of(role, x, y)
            assert shown.crop((left - 8, top - 8, left + 8, top + 8)).getcolors() == [(256, color)]
            offsets.add((left - page.box(f".{role} .frame")["left"], top))
        assert spread_of(offsets) <= 1


def spread_of(points):
    return max(max(values) - min(values) for values in zip(*points, strict=True))


def test_the_wheel_zooms_about_the_pointer_and_a_drag_pans_all_pictures(page):
    write("old/a.png", (400, 300))
    write("new/a.png", (400, 300), (90, 0, 0, 255))
    compare()
    page.open()
    fitted, start = page.box(".actual img"), page.place_of("actual", 300, 100)
    zoom = ActionChains(page.browser, duration=0).key_down(Keys.CONTROL)
    zoom.scroll_from_origin(ScrollOrigin.from_viewport(*start), 0, -100).key_up(Keys.CONTROL)
    zoom.perform()
    page.wait(lambda: page.box(".expected img")["width"] > 1.9 * fitted["width"])
    assert page.place_of("actual", 300, 100) == pytest.approx(start, abs=2)

    x, y = page.place_of("expected", 200, 100)
    drag = ActionChains(page.browser, duration=0).click_and_hold(page.one(".actual .frame"))
    drag.move_by_offset(30, -20).release().perform()
    assert page.place_of("expected", 200, 100) == pytest.approx((x + 30, y - 20), abs=1)
    page.one(".fit").click()
    assert page.box(".actual img") == fitted


def test_translucent_values_are_exact_and_sixteen_bits_are_explained(page):
    write("old/a.png", color=(201, 13, 77, 3))
    write("new/a.png", color=(200, 13, 77, 3))
    compare()
    page.open()
    assert page.read("actual", 39, 0)[1:] == ["expected 201 13 77 3", "actual 200 13 77 3"]

    for path, value in ("old/a.png", 0x8080), ("new/a.png", 0x8081):
        Image.frombytes("I;16", (4, 4), struct.pack("<H", value) * 16).save(path)
    assert compare() == 1
    page.open()
    assert "within one level" in page.read("actual", 1, 1)[0]


def test_it_opens_with_a_count_and_a_list_that_links_and_filters(page):
    write_forty()
    Path("new/photo.jpg").touch()
    compare()
    page.open()
    assert page.browser.title == "10 of 40 failed"
    assert page.one("body").text.startswith("10 of 40 failed")
    names = [f"Map/{i}.png" for i in range(20, 40, 4)] + [
        f"menu/{i:02}.png" for i in range(0, 20, 4)
    ]
    assert page.texts("#list a") == page.texts("section h2") == [*names, "photo.jpg"]

    page.one("#filter").send_keys("MAP/3 diff")
    assert page.texts("#list a") == page.texts("section h2") == ["Map/32.png", "Map/36.png"]
    assert page.texts("#shown") == ["2 of 11"]
    page.one("#filter").send_keys(Keys.CONTROL, "a", Keys.NULL, Keys.BACKSPACE)
    page.all("#list a")[6].click()
    assert page.texts(":target h2") == [names[6]]
    assert 0 <= page.box(":target")["top"] - page.box("header")["bottom"] < 30

    # Far down the page, the switch is still there, and keeps the pair in sight.
    assert page.run("return scrollY") > 2000 and page.box("nav")["top"] >= 0
    page.one("nav [value=slider]").click()
    assert 0 <= page.box(":target")["top"] - page.box("header")["bottom"] < 30


def test_the_slider_shows_expected_to_its_left_and_actual_to_its_right(page):
    write("old/a.png", color=(0, 80, 0, 255))
    write("new/a.png", color=(0, 0, 80, 255))
    compare()
    page.open()
    page.one("nav [value=slider]").click()
    left, right = page.place_of("expected", 15, 9), page.place_of("expected", 25, 9)
    shown = page.screenshot()
    assert (shown.getpixel(left), shown.getpixel(right)) == ((0, 80, 0), (0, 0, 80))
    page.one(".divider").send_keys(Keys.END)
    assert page.screenshot().getpixel(right) == (0, 80, 0)
    drag = ActionChains(page.browser, duration=0).click_and_hold(page.one(".expected .frame"))
    drag.move_by_offset(-300, 0).release().perform()
    assert page.screenshot().getpixel(left) == (0, 0, 80)


def test_gamma_is_ignored_and_two_sizes_keep_one_scale(page):
    write("old/a.png", (40, 30))
    write("new/a.png", (20, 30))
    plain = Path("old/a.png").read_bytes()
    Path("old/a.png").write_bytes(
        plain[:33] + chunk(b"gAMA", struct.pack(">I", 100000)) + plain[33:]
    )
    compare()
    page.open()
    shown = page.screenshot()
    for role in "expected", "actual":
        assert shown.getpixel(page.place_of(role, 9, 9)) == GREY[:3]
    wide, narrow = page.box(".expected img"), page.box(".actual img")
    assert (wide["width"], wide["height"]) == pytest.approx(
        (2 * narrow["width"], narrow["height"]), abs=0.1
    )
    assert page.texts("figcaption") == ["expected, 40\xd730", "actual, 20\xd730"]
    assert page.read("expected", 30, 5)[2] == "actual none"


def test_a_phone_gets_one_column_and_nothing_wider_than_its_screen(page):
    name = "a_long_name_" * 12 + ".png"
    write(f"old/{name}", (640, 360))
    write(f"new/{name}", (640, 360), (0, 0, 0, 255))
    compare()
    page.open(390, 844)
    frames = [page.box(f".{role} .frame") for role in ("expected", "actual", "difference")]
    assert all(frame["width"] > 350 for frame in frames)
    assert frames[0]["bottom"] < frames[1]["top"] and frames[1]["bottom"] < frames[2]["top"]
    assert page.run("return document.documentElement.scrollWidth") == 390


AWKWARD_NAMES = [
    "<img src=x onerror=document.title=1>&amp;\"'.png",
    "<!-- <script> <template>.png",
    "$(touch ran) `touch ran`; touch ran #\\ ! *.png",
    "two  spaces\tand\r\nlines.png",
    "\u732b \u202e.png",
    os.fsdecode(b"latin-\xe9.png"),
]


def test_names_stay_text_and_a_copied_command_accepts_its_pair_alone(page):
    folders = "-old's", "new ones"
    for name in AWKWARD_NAMES:
        write(f"{folders[0]}/{name}")
        write(f"{folders[1]}/{name}", color=(0, 0, 0, 255))
    compare(folders=folders)
    page.open()
    names = sorted(AWKWARD_NAMES, key=os.fsencode)
    legible = [os.fsencode(name).decode(errors="replace") for name in names]
    assert page.texts("#list a") == page.texts("section h2") == legible
    assert (page.browser.title, len(page.all("img")), len(page.all("script"))) == (
        "6 of 6 failed",
        6 * 3,
        1,
    )
    for index in range(len(names)):
        subprocess.run(["sh", "-c", page.copy(f"#pair-{index}")], check=True)
        pairs = [[Path(folder, name).read_bytes() for folder in folders] for name in names]
        assert [old == new for old, new in pairs] == [i <= index for i in range(len(names))]
    assert not Path("ran").exists()


def test_the_command_for_all_keeps_the_tolerance_and_a_missing_one_is_retired_by_its_own(page):
    for name, level in ("changed", 9), ("near", 101):
        write(f"old/{name}.png")
        write(f"new/{name}.png", color=(level, 100, 100, 255))
    write("new/added.png")
    write("old/gone away.png")
    near = Path("old/near.png").read_bytes()
    options = "--tolerance", "1", "--max-pixels", "0.1%"
    compare(*options)
    page.open()
    commands = page.copy("body > .command"), page.copy("#pair-2")
    for command in commands:
        assert compare(*options) == 1
        subprocess.run(["sh", "-c", command], check=False)
    assert compare(*options) == 0
    assert Path("old/near.png").read_bytes() == near
    page.open()
    assert page.one("body").text == "0 of 3 failed\n3 same"


def test_a_thousand_failures_are_all_listed_in_a_page_of_bounded_size(page):
    noise = random.Random(1)
    for folder in "old", "new":
        Path(folder).mkdir()
        Image.frombytes("RGB", (128, 128), noise.randbytes(128 * 128 * 3)).save(f"{folder}.png")
        for i in range(1000):
            os.link(f"{folder}.png", f"{folder}/{i:03}.png")
    compare("--threads", "1")
    alone = Path("report.html").read_bytes()
    compare("--threads", "4")
    assert Path("report.html").read_bytes() == alone
    assert 24 << 20 < len(alone) < 26 << 20

    page.open()
    assert len(page.texts("#list a")) == len(page.texts("section")) == 1000
    pictured = len(page.all(".pictures"))
    assert page.all("#pair-0 img") and f" {1000 - pictured} of these" in page.texts("#limit")[0]
    subprocess.run(["sh", "-c", page.copy("#pair-999")], check=False)
    page.open(path="pair.html")
    assert page.texts("h2") == ["new/999.png"] and len(page.all("img")) == 3
