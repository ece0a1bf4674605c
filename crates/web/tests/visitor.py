"""Someone at the site, in headless Chromium. `cargo xtask web --test` says where the site is."""

import base64
import io
import json
import os
import shutil
import threading
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from PIL import Image, ImageChops
from playwright.sync_api import Browser, sync_playwright

Point = tuple[float, float]

# WebGPU on SwiftShader, which needs no graphics card.
FLAGS = [
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
    "--use-webgpu-adapter=swiftshader",
]

# A graphics card would keep up. With SwiftShader the frames pile up, so each waits here for the one before.
PACER = """if (window.GPUAdapter) {
    const [request, nextFrame] = [GPUAdapter.prototype.requestDevice, requestAnimationFrame];
    GPUAdapter.prototype.requestDevice = async function (options) {
        return (window.device = await request.call(this, options));
    };
    const waiting = new Set();
    let count = 0;
    window.cancelAnimationFrame = (id) => waiting.delete(id);
    window.requestAnimationFrame = (draw) => {
        const id = ++count;
        const drawIfWanted = () => nextFrame((time) => waiting.delete(id) && draw(time));
        waiting.add(id);
        Promise.resolve(window.device?.queue.onSubmittedWorkDone()).then(drawIfWanted, drawIfWanted);
        return id;
    };
}"""

# The site is served from below the root, as on a shared host.
PREFIX = "/some/folder/"

# Seconds after which a wait counts as a hang.
PATIENCE = 240


def site_folder() -> Path:
    return Path(os.environ["TEEM_SITE"])


class Host(SimpleHTTPRequestHandler):
    """A plain file host, which sends no special header."""

    def translate_path(self, path: str) -> str:
        self.directory = str(site_folder())
        return super().translate_path(path.removeprefix(PREFIX) if path.startswith(PREFIX) else "/absent")

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serving() -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), Host) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)


def link_to(toml: str | bytes, name: str = "mine") -> str:
    packed = zlib.compress(toml.encode() if isinstance(toml, str) else toml)
    return "#" + urlencode({"scene": name, "text": base64.urlsafe_b64encode(packed).rstrip(b"=")})


def share_that_differs(one: Image.Image, other: Image.Image) -> float:
    counts = ImageChops.difference(one, other).convert("L").histogram()
    return sum(counts[12:]) / sum(counts)


class Visitor:
    """Has a mouse, or else fingers. Few pixels keep a software renderer quick."""

    def __init__(self, browser: Browser, site: str, size: tuple[int, int], *, has_touch: bool) -> None:
        self.site, self.size, self.has_touch = site, size, has_touch
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]},
            has_touch=has_touch,
            permissions=["clipboard-read", "clipboard-write"],
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.context.add_init_script(PACER)
        self.page = self.context.new_page()
        self.devtools = self.context.new_cdp_session(self.page)
        self.complaints: list[str] = []
        self.page.on("console", lambda message: self._note(message.type, message.text))
        self.page.on("pageerror", lambda error: self._note("error", error.message))
        self.page.on("request", lambda request: self._note_request(request.url))

    def _note(self, kind: str, text: str) -> None:
        # Chromium reports a faulty shader as a warning. It calls a draw of nothing, which is valid, unusual.
        if kind == "error" or (kind == "warning" and not text.endswith("is unusual.")):
            self.complaints.append(text)

    def _note_request(self, url: str) -> None:
        if not url.startswith((self.site, "blob:")):
            self.complaints.append(f"it fetched {url}")

    def go(self, link: str = "") -> None:
        """Returns once the link has opened, or been refused."""
        self.page.goto("about:blank")
        self.page.goto(self.site + link)
        self.finish_loading()

    def finish_loading(self) -> None:
        self.wait_until(lambda: self.view() != "loading")
        if self.view() == "scene":
            self.settle(2)

    def view(self) -> str | None:
        return self.page.get_attribute("body", "data-view")

    def call(self, function: str, *arguments: object) -> Any:
        script = """async ([name, values]) =>
            (await (await import("./engine.js")).loadEngine())[name](...values)"""
        return self.page.evaluate(script, [function, arguments])

    def state(self) -> dict[str, Any]:
        assert self.view() == "scene", self.page.inner_text("body")
        return dict(json.loads(self.call("describe")))

    def wait_until(self, is_done: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE
        while not is_done():
            assert time.monotonic() < deadline, f"gave up waiting; the console has {self.complaints}"
            self.page.wait_for_timeout(50)

    def settle(self, frames: int = 3) -> None:
        """Lets what was just done take effect."""
        first = self.state()["frames"]
        self.wait_until(lambda: self.state()["frames"] >= first + frames)

    def sees(self, text: str) -> bool:
        return any(text in widget["label"] for widget in self.state()["widgets"])

    def widget(self, label: str) -> dict[str, Any]:
        widgets = self.state()["widgets"]
        found = [widget for widget in widgets if widget["label"] == label]
        assert found, f"{label} is not among {[widget['label'] for widget in widgets]}"
        return dict(found[0])

    def place_in(self, label: str, across: float = 0.5, down: float = 0.5) -> Point:
        widget = self.widget(label)
        return widget["x"] + across * widget["width"], widget["y"] + down * widget["height"]

    def click(self, *labels: str) -> None:
        for label in labels:
            self.drag([self.place_in(label)])

    def drag(self, path: Sequence[Point]) -> None:
        if self.has_touch:
            return self.touch([[point] for point in path])
        self.page.mouse.move(*path[0])
        self.page.mouse.down()
        for point in path[1:]:
            self.page.mouse.move(*point)
            self.settle(1)
        self.page.mouse.up()
        self.settle()

    def touch(self, moments: Sequence[Sequence[Point]]) -> None:
        """Each moment has the places of all the fingers."""
        for index, fingers in enumerate(moments):
            points = [{"id": number, "x": x, "y": y} for number, (x, y) in enumerate(fingers)]
            kind = "touchMove" if index else "touchStart"
            self.devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            if index:
                self.settle(1)
        self.devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        self.settle()

    def drop(self, files: dict[str, bytes]) -> None:
        script = """files => {
            const dataTransfer = new DataTransfer();
            for (const [name, bytes] of files) {
                dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
            }
            const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
            document.elementFromPoint(200, 200).dispatchEvent(event);
        }"""
        self.page.evaluate(script, [[name, list(content)] for name, content in files.items()])
        self.finish_loading()

    def picture(self) -> Image.Image:
        """The middle of the scene, clear of the buttons and the clock."""
        corners = (*self.place_in("Viewport", 0.2, 0.15), *self.place_in("Viewport", 0.75, 0.8))
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB").crop(corners)

    def scene_in_address(self) -> str:
        """Empty for a gallery scene with no edits."""
        address = self.page.evaluate("location.href")
        text = parse_qs(urlsplit(address).fragment).get("text")
        return zlib.decompress(base64.urlsafe_b64decode(text[0] + "==")).decode() if text else ""


@pytest.fixture(scope="session")
def site() -> Iterator[str]:
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as opened:
        yield opened


@pytest.fixture
def visitor(browser: Browser, site: str, request: pytest.FixtureRequest) -> Iterator[Visitor]:
    """At a desk, or on a phone as "touch" or "sideways". Any complaint in the console fails the test."""
    device = getattr(request, "param", "mouse")
    size = {"mouse": (640, 440), "touch": (360, 640), "sideways": (640, 320)}[device]
    visitor = Visitor(browser, site, size, has_touch=device != "mouse")
    yield visitor
    visitor.context.close()
    assert not visitor.complaints, visitor.complaints
