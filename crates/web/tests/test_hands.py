"""The tools and the game, by mouse and by touch."""

import math
import tomllib

import pytest
from visitor import Visitor, link_to, share_that_differs

by_mouse_and_by_touch = pytest.mark.parametrize("visitor", ["mouse", "touch"], indirect=True)

RAIN = """version = 1
camera = { position = [0, -10, 2], target = [0, 0, 2] }
forces.gravity = { type = "uniform", acceleration = [0, 0, -9.81] }
colliders.ball = { shape = "sphere", position = [-1, 0, 1], radius = 0.5, color = "#ff0000" }
colliders.paint = { shape = "painted", plane = "xz" }

[particles.rain]
capacity = 500
lifetime = 1
emitter = { shape = "box", position = [0, 0, 4], size = [3, 0.2, 0], rate = 400 }
"""

SHEET = """version = 1
camera = { position = [0, 0, 2], target = [0, 0.01, 0] }
cloth.sheet = { size = [2, 2], grid = [20, 20] }
"""


@by_mouse_and_by_touch
def test_a_stroke_paints_an_obstacle_that_the_link_carries(visitor: Visitor) -> None:
    visitor.go(link_to(RAIN))
    visitor.click("Play or pause")
    before = visitor.picture()
    visitor.drag([visitor.place_in("Viewport", across, 0.4) for across in (0.35, 0.5, 0.65)])
    visitor.wait_until(lambda: "strokes" in visitor.scene_in_address())
    painted = visitor.scene_in_address()
    [stroke] = tomllib.loads(painted)["colliders"]["paint"]["strokes"]
    (left, high), (right, as_high) = stroke["points"][0], stroke["points"][-1]
    assert left < 0 < right
    assert high == as_high > 2
    assert share_that_differs(before, visitor.picture()) > 0.02

    if visitor.has_touch:
        # Two fingers move the camera, and leave no paint.
        before, (x, y) = visitor.picture(), visitor.place_in("Viewport")
        visitor.touch([[(x - gap, y), (x + gap, y)] for gap in (30, 40, 60, 90)])
        assert share_that_differs(before, visitor.picture()) > 0.01
    else:
        visitor.click("File", "Copy a link")
        visitor.go(visitor.page.evaluate("navigator.clipboard.readText()").removeprefix(visitor.site))
    with visitor.page.expect_download() as download:
        visitor.click("File", "Download the scene")
    assert download.value.suggested_filename == "mine.toml"
    assert download.value.path().read_text() == painted


@by_mouse_and_by_touch
def test_pulling_the_power_bar_breaks_the_rack(visitor: Visitor) -> None:
    visitor.go("#scene=ten-ball")
    visitor.click("Practice")
    racked = visitor.state()["balls"]
    visitor.drag([visitor.place_in("Power", down=down) for down in (0.1, 0.5, 0.9)])
    visitor.wait_until(lambda: not visitor.sees("Power"))
    # This skips to the end of the shot.
    visitor.page.keyboard.press("Enter")
    visitor.wait_until(lambda: visitor.state()["balls"] != racked)
    pairs = zip(racked, visitor.state()["balls"], strict=True)
    assert (
        sum(start is not None and (end is None or math.dist(start, end) > 0.05) for start, end in pairs) > 5
    )


def test_a_click_pins_a_cloth_on_the_gpu_and_the_pin_outlives_the_device(visitor: Visitor) -> None:
    visitor.go(link_to(SHEET))
    visitor.click("Pin cloth")
    visitor.settle(10)
    visitor.click("Viewport")
    visitor.wait_until(lambda: "pins" in visitor.scene_in_address())
    assert len(tomllib.loads(visitor.scene_in_address())["cloth"]["sheet"]["pins"]) == 1

    visitor.page.evaluate("device.destroy()")
    visitor.wait_until(lambda: visitor.view() == "problem")
    assert "the device was lost" in visitor.page.inner_text("#problem-text")
    with visitor.page.expect_navigation():
        visitor.page.click("#reload")
    visitor.finish_loading()
    assert visitor.state()["steps"] > 0
    assert "pins" in visitor.scene_in_address()


def test_the_cpu_can_be_chosen_and_the_inspector_and_the_ruler_work(visitor: Visitor) -> None:
    visitor.go(link_to("duration = 2\n" + RAIN))
    visitor.click("View", "Simulate on the CPU")
    visitor.wait_until(lambda: visitor.sees("CPU · wasm") and "backend=cpu" in visitor.page.url)
    visitor.click("Restart", "Time")
    visitor.wait_until(lambda: visitor.state()["steps"] % 60 == 0)
    assert not visitor.sees("0.00 s")

    visitor.click("Inspector", "particles.rain.capacity")
    visitor.page.keyboard.press("Control+A")
    visitor.page.keyboard.type("321\n")
    visitor.wait_until(lambda: "capacity = 321" in visitor.scene_in_address())
