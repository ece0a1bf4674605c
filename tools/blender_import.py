"""Loads a Teem export into Blender 5, ready to render.

    teem run fireworks --out fireworks.usda
    blender --python tools/blender_import.py -- fireworks.usda

Blender's importer brings the geometry. This adds what it leaves undone: the frame rate, the camera, and
materials that show each element's own color.
"""

import sys
from pathlib import Path

import bpy
from pxr import Usd


def load(path: Path) -> None:
    """Adds the export to the open scene."""
    if not path.is_file():
        raise SystemExit(f"There is no file {path}. Make one with `teem run SCENE --out {path.name}`.")
    stage, scene, known = Usd.Stage.Open(str(path)), bpy.context.scene, set(bpy.data.objects)
    rate = stage.GetFramesPerSecond()
    scene.render.fps = max(1, round(rate))
    scene.render.fps_base = scene.render.fps / rate
    bpy.ops.wm.usd_import(filepath=str(path.resolve()), set_frame_range=True)

    glowing, lit, instanced = (
        _material("Teem particles", "GEOMETRY", "Emission Color"),
        _material("Teem surfaces", "GEOMETRY", "Base Color"),
        _material("Teem instances", "INSTANCER", "Base Color"),
    )
    for thing in set(bpy.data.objects) - known:
        if thing.type == "CAMERA":
            scene.camera = thing
            # Teem's field of view is vertical, whatever the picture's shape.
            thing.data.sensor_fit = "VERTICAL"
        elif thing.type == "POINTCLOUD":
            _paint(thing, glowing)
        elif thing.type == "MESH":
            _paint(thing, instanced if thing.name.startswith("Prototype") else lit)


def _material(name: str, source: str, color_input: str) -> bpy.types.Material:
    material = bpy.data.materials.new(name)
    nodes, links = material.node_tree.nodes, material.node_tree.links
    surface, color = nodes["Principled BSDF"], nodes.new("ShaderNodeAttribute")
    color.attribute_type, color.attribute_name = source, "displayColor"
    links.new(color.outputs["Color"], surface.inputs[color_input])
    if color_input == "Emission Color":
        opacity = nodes.new("ShaderNodeAttribute")
        opacity.attribute_name = "displayOpacity"
        links.new(opacity.outputs["Fac"], surface.inputs["Alpha"])
        surface.inputs["Base Color"].default_value = (0, 0, 0, 1)
        surface.inputs["Specular IOR Level"].default_value = 0
        surface.inputs["Emission Strength"].default_value = 1
    return material


def _paint(thing: bpy.types.Object, material: bpy.types.Material) -> None:
    """The slot belongs to the object, since the cache replaces its data in every frame."""
    thing.data.materials.append(material)
    thing.material_slots[0].link = "OBJECT"
    thing.material_slots[0].material = material


if __name__ == "__main__":
    if "--" not in sys.argv[:-1]:
        raise SystemExit(__doc__)
    load(Path(sys.argv[-1]))
