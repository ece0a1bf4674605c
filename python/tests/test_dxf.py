"""Generated drawings have the walls that ezdxf's renderer draws."""

import functools
import math
import random
import sqlite3
from contextlib import closing

import ezdxf
import pytest
import shapely
from ezdxf import xclip
from ezdxf.addons.drawing import Frontend, RenderContext, config, recorder

import teem

ROOM = 60
# m: half of a line's thickness in a plan, and how far the two programs' curves may lie apart.
STROKE, TOLERANCE = 0.01, 0.025


class Drafter:
    """Draws each kind of entity at random, within about 3 m of the origin."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.document = ezdxf.new(self.random.choice(["R2000", "R2010", "R2018"]), units=6)
        self.document.objects.set_wipeout_variables(frame=0)
        self.document.header["$XCLIPFRAME"] = 0
        self.document.layers.add("frozen").freeze()
        self.document.layers.add("off").off()
        self.document.layers.add("Wände")

    def between(self, low, high):
        return self.random.uniform(low, high)

    def chance(self):
        return self.random.random() < 0.5

    def ring(self, radius=2.5, count=5):
        """Corners round the origin, so that the outline does not cross itself."""
        angles = [(corner + self.between(0, 0.3)) * math.tau / count for corner in range(count)]
        radii = [radius * self.between(0.85, 1) for _ in angles]
        return [(r * math.cos(angle), r * math.sin(angle)) for r, angle in zip(radii, angles, strict=True)]

    def flat_ring(self, count=5):
        return [(x, y, 0) for x, y in self.ring(count=count)]

    def bulged(self):
        return [(x, y, self.random.choice([0, self.between(-0.2, 0.4)])) for x, y in self.ring()]

    def facing(self):
        return {"extrusion": (0, 0, self.random.choice([1, -1]))}

    def line(self, space):
        return space.add_line(*self.ring()[:2])

    def circle(self, space):
        return space.add_circle(self.ring(1)[0], self.between(0.5, 2), self.facing())

    def arc(self, space):
        start = self.between(-360, 360)
        return space.add_arc(
            self.ring(1)[0], 2, start, start + self.between(20, 340), dxfattribs=self.facing()
        )

    def ellipse(self, space):
        start = self.between(0, math.tau)
        ends = (start, start + self.between(1, 5)) if self.chance() else (0, math.tau)
        return space.add_ellipse((0, 0), self.ring()[0], self.between(0.3, 1), *ends, self.facing())

    def lwpolyline(self, space):
        return space.add_lwpolyline(self.bulged(), "xyb", close=self.chance(), dxfattribs=self.facing())

    def polyline(self, space):
        return space.add_polyline2d(self.bulged(), "xyb", close=self.chance(), dxfattribs=self.facing())

    def polyline_3d(self, space):
        return space.add_polyline3d([(x, y, self.between(0, 1)) for x, y in self.ring()], close=self.chance())

    def constant_width(self, space):
        width = {"const_width": self.between(0.1, 0.5)}
        return space.add_lwpolyline(self.ring(), close=self.chance(), dxfattribs=width | self.facing())

    def default_width(self, space):
        width = dict.fromkeys(["default_start_width", "default_end_width"], self.between(0.1, 0.5))
        return space.add_polyline2d(self.ring(), close=self.chance(), dxfattribs=width)

    def tapered(self, space):
        corners, widths = self.ring(count=6), [self.between(0.2, 0.3) for _ in range(7)]
        vertices = [(*corner, *widths[at : at + 2]) for at, corner in enumerate(corners)]
        return self.random.choice([space.add_lwpolyline, space.add_polyline2d])(vertices, "xyse")

    def wide_arc(self, space):
        start, end = self.ring(count=3)[:2]
        widths = self.between(0.1, 0.6), self.between(0.1, 0.6)
        return space.add_lwpolyline([(*start, *widths, self.between(-0.8, 0.8)), (*end, 0, 0, 0)], "xyseb")

    def spline(self, space):
        corners, degree = self.flat_ring(7), self.random.choice([2, 3, 4])
        return space.add_rational_spline(corners, [self.between(0.5, 2) for _ in corners], degree)

    def closed_spline(self, space):
        # The knots are clamped, since ezdxf draws a periodic spline beyond its domain.
        corners = self.flat_ring()
        spline = space.add_open_spline(corners + corners[:1])
        spline.closed = True
        return spline

    def fit_spline(self, space):
        spline = space.add_spline(self.flat_ring())
        if self.chance():
            spline.dxf.start_tangent, spline.dxf.end_tangent = (0, 1, 0), (0.6, 0.8, 0)
        return spline

    def solid(self, space):
        a, b, c, d = self.ring(count=4)
        add = self.random.choice([space.add_solid, space.add_trace])
        return add([a, b, d, c] if self.chance() else [a, b, c], self.facing())

    def hatch_with_islands(self, space):
        hatch = space.add_hatch(dxfattribs=self.facing())
        hatch.dxf.hatch_style = self.random.randrange(3)
        hatch.paths.add_polyline_path(
            [(1.3 * x, 1.3 * y, bulge / 2) for x, y, bulge in self.bulged()], flags=1
        )
        hatch.paths.add_polyline_path(self.ring(1.8, 8), flags=16)
        hatch.paths.add_polyline_path(self.ring(0.3), flags=0)
        return hatch

    def hatch_of_edges(self, space):
        hatch = space.add_hatch()
        edges = hatch.paths.add_edge_path()
        edges.add_line((-2, 0), (-2, -1))
        edges.add_spline(control_points=[(-2, -1), (-1, -3), (1, -2), (2, 0)], knot_values=[0] * 4 + [1] * 4)
        if self.chance():
            edges.add_arc((0, 0), 2, 0, 180)
        else:
            edges.add_ellipse((0, 0), (2, 0), self.between(0.3, 0.9), 0, 180)
        return hatch

    def mline(self, space):
        style = self.document.mline_styles.new(f"style{len(self.document.mline_styles)}")
        for offset in [0.5, -0.5, 0.1][: self.random.choice([2, 3])]:
            style.elements.append(offset)
        style.dxf.flags = self.random.choice([0, 1, 16 + 256, 1 + 16 + 256, 64 + 1024])
        keys = {"style_name": style.dxf.name, "justification": self.random.randrange(3), "scale_factor": 0.3}
        return space.add_mline(self.ring(), close=self.chance(), dxfattribs=keys)

    def block(self, space, kind, is_plain=True):
        """A reference, turned and scaled, to a new block that holds one entity."""
        block = self.document.blocks.new(f"b{len(self.document.blocks)}", base_point=self.ring(0.5)[0])
        getattr(self, kind)(block).dxf.layer = self.random.choice(["0", "Wände"])
        across = self.between(0.8, 1.1) * self.random.choice([1, -1])
        keys = {"xscale": across, "yscale": abs(across), "rotation": self.between(0, 360)}
        if not is_plain:
            keys["yscale"] = self.between(0.5, 1)
        return space.add_blockref(block.name, (0, 0), keys | self.facing())

    def stretched_block(self, space):
        return self.block(
            space, self.random.choice(["circle", "arc", "lwpolyline", "spline", "solid"]), False
        )

    def nested_block(self, space):
        return self.block(space, self.random.choice(["stretched_block", "clipped_block"]))

    def array(self, space):
        reference = self.block(space, "line")
        return reference.grid(size=(2, 3), spacing=(self.between(0.5, 1), self.between(0.5, 1)))

    def clipped_block(self, space):
        reference = self.block(space, self.random.choice(["circle", "lwpolyline", "solid"]))
        boundary = [(x + 1.5, y) for x, y in self.ring(2)] if self.chance() else [(-1, -3), (3, 0.5)]
        clip = xclip.XClip(reference)
        clip.set_block_clipping_path(boundary)
        if self.random.random() < 0.2:
            clip.disable_clipping()
        return reference

    def draw(self):
        """One of every kind, each in a block of its own on a grid, and some that do not show."""
        model = self.document.modelspace()
        for number, kind in enumerate(KINDS + self.random.sample(KINDS, 4)):
            reference = self.block(model, kind)
            if kind in {"mline", "array"}:
                # ezdxf does not scale a multiline's width or an array's spacing with the block that holds it.
                reference.dxf.xscale = reference.dxf.yscale = 1
                reference.dxf.extrusion = (0, 0, 1)
            side = reference.dxf.extrusion.z
            reference.dxf.insert = (side * (6 + 12 * (number % 5)), 6 + 12 * (number // 5))
            reference.dxf.layer = "Wände"
            [entity] = reference.block()
            if number == len(KINDS):
                self.random.choice([entity, reference]).dxf.invisible = 1
            elif number > len(KINDS) and entity.dxftype() != "INSERT":
                entity.dxf.layer = self.random.choice(["frozen", "off"])
        self.document.paperspace().add_line((0, 0), (ROOM, ROOM), {"layer": "Wände"})
        return self.document


KINDS = """line circle arc ellipse lwpolyline polyline polyline_3d constant_width default_width tapered
wide_arc spline closed_spline fit_spline solid hatch_with_islands hatch_of_edges mline stretched_block
nested_block array clipped_block""".split()  # noqa: SIM905


def rendered(document):
    """All that ezdxf's renderer covers, with lines as thick as a plan makes them."""
    # What lies between a multiline's lines is wall, whether it is filled or not.
    flags = {style: style.dxf.flags for _, style in document.mline_styles}
    for style in flags:
        style.dxf.flags |= style.FILL
    backend = recorder.Recorder()
    settings = config.Configuration(max_flattening_distance=0.002, line_policy=config.LinePolicy.SOLID)
    Frontend(RenderContext(document), backend, settings).draw_layout(document.modelspace())
    for style, own in flags.items():
        style.dxf.flags = own

    def corners(path):
        return [tuple(corner)[:2] for corner in path.flattening(0.002)]

    def filled(ring):
        return shapely.make_valid(shapely.Polygon(ring))

    shapes = []
    for record, _ in backend.player().recordings():
        if isinstance(record, recorder.FilledPathsRecord):
            rings = [filled(corners(ring)) for path in record.paths for ring in path.sub_paths()]
            shapes.append(functools.reduce(shapely.symmetric_difference, rings))
        elif isinstance(record, recorder.PathRecord):
            shapes += [shapely.LineString(corners(path)) for path in record.path.sub_paths()]
        elif isinstance(record, recorder.SolidLinesRecord):
            shapes += map(shapely.LineString, record.lines.np_vertices().reshape(-1, 2, 2))
        elif len(points := record.points.np_vertices()) > 1:
            shapes.append(filled(points) if len(points) > 2 else shapely.LineString(points))
    return shapely.union_all([shape.buffer(STROKE) for shape in shapes])


@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 200))]
)
def test_walls_are_where_ezdxf_draws_them(seed):
    document = Drafter(seed).draw()
    expected, room = rendered(document), shapely.box(-5, -5, ROOM + 5, ROOM + 17)
    document.modelspace().add_lwpolyline(room.exterior.coords, close=True, dxfattribs={"layer": "walkable"})
    document.saveas("a.dxf", fmt="bin" if seed % 3 == 0 else "asc")
    crowd = {
        "plan": "a.dxf",
        "layers": {"walls": ["Wände"], "gap": 0},
        "groups": {"one": {"count": 1, "area": shapely.box(-4, -4, -2, -2).wkt}},
    }
    summary = teem.run(teem.Scene({"duration": 0, "crowd": {"a": crowd}}), backend="cpu", out="a.sqlite")
    assert summary["warnings"] == []
    with closing(sqlite3.connect("a.sqlite")) as database:
        found = room - shapely.from_wkt(database.execute("SELECT wkt FROM geometry").fetchone()[0])

    # Spaces too narrow to stand in count as wall, and a mitered corner reaches past a round one.
    cavities = [space for space in shapely.get_parts(room - expected) if space.buffer(-0.36).is_empty]
    surplus = found - shapely.union_all([expected, *cavities]).buffer(TOLERANCE + STROKE)
    lacking = expected - found.buffer(TOLERANCE)
    for name, difference in {"surplus": surplus, "lacking": lacking}.items():
        if difference.area > 1e-3:
            x, y = max(shapely.get_parts(difference), key=shapely.area).centroid.coords[0]
            kinds = [*KINDS, *["hidden"] * 8]
            pytest.fail(
                f"{difference.area:.3f} m² {name} at {x:.2f}, {y:.2f}: {kinds[int(y // 12 * 5 + x // 12)]}"
            )
