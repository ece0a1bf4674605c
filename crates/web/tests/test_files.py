"""Files and links, good and bad, and sound."""

import io
import math
import struct
import wave

from PIL import Image
from test_hands import RAIN
from visitor import Visitor, link_to

WEDGE = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
WITH_WEDGE = RAIN + 'target = { model = "models/wedge.obj" }\n'

# Notes the loudest sample that is sent to the speakers.
EAR = """window.loudest = 0;
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function (when) {
    loudest = Math.max(loudest, ...this.buffer.getChannelData(0));
    start.call(this, when);
};"""


def tone(amplitude: float) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        samples = (round(32767 * amplitude * math.sin(math.tau * index / 40)) for index in range(8000))
        sound.writeframes(b"".join(struct.pack("<h", sample) for sample in samples))
    return file.getvalue()


def test_a_scene_is_picked_with_its_mesh_and_its_screenshot_is_downloaded(visitor: Visitor) -> None:
    visitor.go()
    with visitor.page.expect_file_chooser() as chooser:
        visitor.page.click("header .pick")
    chooser.value.set_files(
        [
            {"name": "wedge.obj", "mimeType": "", "buffer": WEDGE},
            {"name": "shower.toml", "mimeType": "", "buffer": WITH_WEDGE.encode()},
        ]
    )
    visitor.finish_loading()
    assert visitor.state()["scene"] == "shower"
    with visitor.page.expect_download() as download:
        visitor.click("Download a screenshot")
    assert download.value.suggested_filename == "shower.png"
    picture = Image.open(download.value.path()).convert("RGB")
    colors = picture.getcolors(picture.width * picture.height) or []
    assert picture.width == visitor.size[0]
    assert sum(count for count, color in colors if isinstance(color, tuple) and color[0] > 2 * color[1]) > 200


def test_a_new_scene_takes_a_picked_model_and_a_keyframe(visitor: Visitor) -> None:
    visitor.go(link_to(RAIN))
    visitor.click("Play or pause", "File", "New…", "Shape", "Play or pause")
    if not visitor.sees("All settings"):
        visitor.click("Inspector")
    with visitor.page.expect_file_chooser() as chooser:
        visitor.click("Pick particles.motes.target.model", "A file…")
    chooser.value.set_files([{"name": "wedge.obj", "mimeType": "", "buffer": WEDGE}])
    visitor.wait_until(lambda: 'model = "wedge.obj"' in visitor.scene_in_address())
    visitor.click("Keyframe particles.motes.target.share")
    visitor.wait_until(lambda: "[drivers.target-share]" in visitor.scene_in_address())
    assert visitor.state()["scene"] == "untitled"


def test_dropped_files_join_the_scene_and_bad_ones_change_nothing(visitor: Visitor) -> None:
    visitor.page.add_init_script(EAR)
    scene = RAIN + '[sound]\nrepeat = true\nfile = "quiet.wav"\n'
    visitor.go(link_to(scene))
    assert "does not have the file quiet.wav" in visitor.page.inner_text("#problem")
    visitor.drop({"quiet.wav": tone(0.1)})
    visitor.click("Play or pause")

    for name, complaint in [
        ("broken.toml", "broken.toml:1"),
        ("broken.glb", "broken.glb"),
        ("broken.wkt", "broken.wkt"),
        ("broken.wav", "broken.wav"),
        ("notes.docx", "does not open this kind of file"),
    ]:
        visitor.drop({name: b"not what it says"})
        assert visitor.sees(complaint), name
    assert visitor.scene_in_address() == scene

    visitor.drop({"wedge.obj": WEDGE})
    visitor.drop({"loud.wav": tone(0.5)})
    visitor.wait_until(lambda: all(name in visitor.scene_in_address() for name in ("wedge.obj", "loud.wav")))
    visitor.page.keyboard.press("Space")
    visitor.wait_until(lambda: 0.49 < visitor.page.evaluate("loudest") < 0.55)

    visitor.drop({"hall.wkt": b"POLYGON ((0 0, 12 0, 12 8, 0 8, 0 0))"})
    visitor.click("Discard")
    visitor.wait_until(lambda: visitor.sees("people 50"))


def test_a_bad_link_is_refused_in_plain_text(visitor: Visitor) -> None:
    markup = "<img src=x onerror=alert(1)>"
    visitor.go()
    for link, complaint in [
        ("#scene=waterfal", "waterfall"),
        ("#scene=flag&backend=abacus", "there is no backend `abacus`"),
        (link_to(RAIN)[:-40], "damaged or cut short"),
        ("#scene=mine&text=%%%", "damaged or cut short"),
        (link_to(b" " * (33 << 20)), "more than 32 MiB"),
        (link_to(b"\xff\x00\xfe"), "mine"),
        (link_to("a = " + "[" * 50_000), "mine:1"),
        (link_to(RAIN.replace("lifetime = 1", "lifetime = -1")), "particles.rain.lifetime"),
        (link_to(RAIN.replace("500", "200_000_000")), "particles.rain.capacity"),
        (link_to(f'"{markup}" = 1\n' + RAIN, name=markup), markup),
    ]:
        visitor.go(link)
        assert visitor.view() == "problem", complaint
        assert complaint in visitor.page.inner_text("#problem-text")
        assert not visitor.page.is_visible("#reload")
        assert visitor.page.locator("#problem img").count() == 0
