"""Blender's frames against Teem's own. It needs `bpy`, so pytest runs it only by name."""

import runpy
from pathlib import Path

import bpy
import numpy as np

import teem

IMPORTER = runpy.run_path(str(Path(__file__, "../../../tools/blender_import.py").resolve()))
SIZE = (160, 120)
FPS = 24


def jet(color, x, velocity):
    emitter = {"position": [x, 0, 0], "rate": 150, "velocity": velocity, "velocity_spread": [0.3, 0, 0.3]}
    return {"color": color, "radius": 0.05, "lifetime": 0.6, "emitter": emitter}


def where_each_color_is(rgba):
    """The mean row and column of the red pixels, of the green, and of the blue."""
    # A black shadow has no color.
    is_seen = (rgba[..., 3] > 0.5 * rgba[..., 3].max()) & (np.ptp(rgba[..., :3], axis=2) > 0.05 * rgba.max())
    places = [np.argwhere(is_seen & (rgba[..., :3].argmax(axis=2) == channel)) for channel in range(3)]
    assert min(map(len, places)) > 15
    return [pixels.mean(axis=0) for pixels in places]


def blenders_picture(frame):
    scene = bpy.context.scene
    scene.frame_set(frame)
    scene.render.filepath = str(Path(f"blender-{frame}.png").resolve())
    bpy.ops.render.render(write_still=True)
    return np.reshape(bpy.data.images.load(scene.render.filepath).pixels, (*SIZE[::-1], 4))[::-1]


def test_frames_show_colored_things_where_teem_does():
    flock = {"count": 3, "size": [2, 2, 1], "position": [0, 0, 2.5], "radius": 0.6, "speed_limits": [0.5, 1]}
    scene = teem.Scene(
        {
            "duration": 1,
            "camera": {"position": [1, -7, 5], "target": [0, 0, 1], "bloom": 0},
            "forces": {
                "gravity": {"type": "uniform", "acceleration": [0, 0, -4], "systems": ["red", "blue"]}
            },
            "particles": {"red": jet("#ff1010", -2, [2, 0, 4]), "blue": jet("#1010ff", 2, [-1, 0, 2])},
            "flock": {"green": {**flock, "color": "#10ff10", "color_by": "species"}},
        }
    )
    teem.run(scene, backend="cpu", fps=FPS, out="a.usda")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    IMPORTER["load"](Path("a.usda"))
    blender = bpy.context.scene
    assert (blender.render.fps, blender.frame_start, blender.frame_end) == (FPS, 0, FPS)
    blender.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    blender.render.engine, blender.cycles.samples, blender.cycles.use_denoising = "CYCLES", 16, False
    blender.render.resolution_x, blender.render.resolution_y = SIZE
    blender.render.film_transparent = True

    simulation = teem.Simulation(scene, backend="cpu")
    for frame in [6, 18]:
        simulation.advance_to(frame / FPS)
        own = where_each_color_is(simulation.render(SIZE, transparent=True))
        red, green, blue = np.abs(np.subtract(where_each_color_is(blenders_picture(frame)), own)).max(axis=1)
        # In pixels. A bird is over twenty across, and flaps its wings only in Teem's picture.
        assert red < 1 and blue < 1 and green < 5


def test_a_cape_moves_with_its_figure_and_keeps_its_pattern():
    scene = teem.Scene.load("cape")
    scene["duration"] = 0.5
    teem.run(scene, backend="cpu", fps=FPS, out="cape.usda")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    IMPORTER["load"](Path("cape.usda"))

    def points(name, frame):
        bpy.context.scene.frame_set(frame)
        mesh = bpy.data.objects[name].evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        return np.array([vertex.co for vertex in mesh.vertices])

    simulation = teem.Simulation(scene, backend="cpu")
    simulation.advance_to(0.5)
    assert np.allclose(points("cape", 12), simulation["cape"].positions, atol=1e-5)
    assert np.abs(points("figure", 12) - points("figure", 0)).max() > 0.3

    blender = bpy.context.scene
    blender.collection.objects.link(bpy.data.objects.new("Sun", bpy.data.lights.new("Sun", "SUN")))
    blender.world = bpy.data.worlds.new("World")
    blender.world.node_tree.nodes["Background"].inputs["Color"].default_value = (1, 1, 1, 1)
    blender.render.engine, blender.cycles.samples, blender.cycles.use_denoising = "CYCLES", 16, False
    blender.render.resolution_x, blender.render.resolution_y = SIZE
    red, green, blue = np.moveaxis(blenders_picture(12)[..., :3], 2, 0)
    # Both cloths are white but for their patterns: the cape's is crimson, and the skirt's is green and blue.
    assert np.count_nonzero(red > 1.6 * green) > 50
    assert np.count_nonzero(green + blue > 2.3 * red) > 20
