//! AutoCAD's exchange format, as text or binary: the model space, with its blocks put in place.
//!
//! The `dxf` crate passes over hatches and whatever else it does not know without a word, which would lose
//! walls. This reader counts what it cannot draw, so that a plan can warn of it.

mod curves;
mod hatch;
mod records;

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use geo::{Coord, LineString};
use glam::{DAffine3, DMat3, DVec3};
use teem_core::{Error, Result};

use super::drawing::{Drawing, Form, Measure, Shape};
use super::linework;
use records::Record;

/// How a binary file begins.
pub(super) const BINARY: &[u8] = b"AutoCAD Binary DXF\r\n\x1A\0";

/// Blocks within blocks.
const DEEPEST: usize = 32;

/// Entities and corners in a drawing, as placed.
const MOST: usize = 20_000_000;

/// Entities that stand in nobody's way.
const ANNOTATIONS: [&str; 16] = [
    "TEXT",
    "MTEXT",
    "ATTRIB",
    "ATTDEF",
    "DIMENSION",
    "LEADER",
    "MULTILEADER",
    "TOLERANCE",
    "IMAGE",
    "VIEWPORT",
    "WIPEOUT",
    "POINT",
    "RAY",
    "XLINE",
    "VERTEX",
    "SEQEND",
];

/// An error comes with the byte at which it lies.
pub(super) fn read_text(text: &str, drawing: &mut Drawing) -> Result<Measure, (Error, usize)> {
    read(&records::from_text(text)?, drawing).map_err(|error| (error, 0))
}

pub(super) fn read_binary(bytes: &[u8], drawing: &mut Drawing) -> Result<Measure> {
    read(&records::from_binary(bytes).map_err(|(error, _)| error)?, drawing)
}

fn read(records: &[Record], drawing: &mut Drawing) -> Result<Measure> {
    let section = |name: &str| {
        let mut sections = records.split(|record| record.kind == "ENDSEC");
        sections
            .find(|section| section.first().is_some_and(|start| start.text(2) == name))
            .map_or(&[][..], |it| &it[1..])
    };
    let blocks =
        section("BLOCKS").split(|record| record.kind == "ENDBLK").filter_map(<[Record]>::split_first);
    let blocks =
        blocks.map(|(start, entities)| (start.text(2).to_lowercase(), (start.point(10), entities))).collect();
    Placer { blocks, drawing, placed: 0 }.place(section("ENTITIES"), DAffine3::IDENTITY, "0", 0)?;

    let unit = section("HEADER")
        .iter()
        .find(|record| record.kind == "$INSUNITS")
        .and_then(|record| record.number(70));
    Ok(Measure::Length(match unit.unwrap_or_default() as u32 {
        1 => 0.0254,
        2 => 0.3048,
        4 => 0.001,
        5 => 0.01,
        6 => 1.0,
        7 => 1000.0,
        10 => 0.9144,
        14 => 0.1,
        21 => 1200.0 / 3937.0,
        _ => return Ok(Measure::Unstated),
    }))
}

struct Placer<'a> {
    /// Each one's base point and entities, by its name in lower case.
    blocks: BTreeMap<String, (DVec3, &'a [Record])>,
    drawing: &'a mut Drawing,
    placed: usize,
}

/// What an entity shows.
enum Figure {
    /// A line of this width.
    Path(Vec<DVec3>, f64),
    /// Outlines, of which those within others are holes.
    Fill(Vec<Vec<DVec3>>),
}

impl Placer<'_> {
    /// Within a block, what is on layer 0 takes the layer that the block was inserted on.
    fn place(
        &mut self,
        entities: &[Record],
        to_world: DAffine3,
        inherited: &str,
        depth: usize,
    ) -> Result<()> {
        self.count(1 + entities.len())?;
        for (index, entity) in entities.iter().enumerate() {
            let is_on_paper = entity.number(67) == Some(1.0);
            if is_on_paper || ANNOTATIONS.contains(&&*entity.kind) {
                continue;
            }
            let layer = if ["0", ""].contains(&entity.text(8)) { inherited } else { entity.text(8) };
            let to_world = to_world * own_axes(entity);
            let is_read = match &*entity.kind {
                "INSERT" => self.insert(entity, to_world, layer, depth)?,
                _ => figure(entity, &entities[index + 1..])
                    .map_or(Ok(false), |it| self.add(it, to_world, layer))?,
            };
            if !is_read {
                *self.drawing.unread.entry((layer.into(), entity.kind.clone())).or_default() += 1;
            }
        }
        Ok(())
    }

    /// Says whether the block is in this file.
    fn insert(&mut self, insert: &Record, to_world: DAffine3, layer: &str, depth: usize) -> Result<bool> {
        let name = insert.text(2);
        let Some(&(base, entities)) =
            self.blocks.get(&name.to_lowercase()).filter(|block| !block.1.is_empty())
        else {
            return Ok(false);
        };
        if depth > DEEPEST {
            return Err(Error::input(format!("the block `{name}` contains itself"), "explode it"));
        }
        let scale = DVec3::from([41, 42, 43].map(|code| insert.number(code).unwrap_or(1.0)));
        let turned = to_world
            * DAffine3::from_translation(insert.point(10))
            * DAffine3::from_rotation_z(insert.number(50).unwrap_or_default().to_radians());
        let [columns, rows] = [70, 71].map(|code| (insert.number(code).unwrap_or(1.0) as u16).max(1));
        let [across, down] = [44, 45].map(|code| insert.number(code).unwrap_or_default());
        for (column, row) in (0..columns).flat_map(|column| (0..rows).map(move |row| (column, row))) {
            let offset = DVec3::new(f64::from(column) * across, f64::from(row) * down, 0.0);
            let placed =
                turned * DAffine3::from_mat3_translation(DMat3::from_diagonal(scale), offset - scale * base);
            self.place(entities, placed, layer, depth + 1)?;
        }
        Ok(true)
    }

    /// Says whether the figure makes sense.
    fn add(&mut self, figure: Figure, to_world: DAffine3, layer: &str) -> Result<bool> {
        let (mut heights, mut is_finite) = (Vec::new(), true);
        let mut flatten = |corners: Vec<DVec3>| {
            let placed = corners.into_iter().map(|corner| to_world.transform_point3(corner));
            LineString::from_iter(placed.map(|corner| {
                is_finite &= corner.abs().cmplt(DVec3::splat(1e12)).all();
                heights.push(corner.z);
                Coord { x: corner.x, y: corner.y }
            }))
        };
        let width = match figure {
            Figure::Path(_, width) => width * to_world.x_axis.length(),
            Figure::Fill(_) => 0.0,
        };
        let forms: Option<Vec<Form>> = match figure {
            Figure::Path(corners, _) => {
                let path = flatten(corners);
                (is_finite && width < 1e9).then(|| vec![Form::Path(path)])
            }
            Figure::Fill(outlines) => {
                let rings = outlines.into_iter().map(&mut flatten).collect();
                let area = is_finite.then(|| linework::nest(rings).ok()).flatten();
                area.map(|area| area.into_iter().map(Form::Area).collect())
            }
        };
        self.count(heights.len())?;
        let Some(forms) = forms else { return Ok(false) };
        let shapes = forms.into_iter().map(|form| Shape {
            layer: layer.into(),
            width,
            ..Shape::new(form, heights.iter().copied())
        });
        self.drawing.shapes.extend(shapes);
        Ok(true)
    }

    fn count(&mut self, more: usize) -> Result<()> {
        self.placed += more;
        if self.placed > MOST {
            let cause = format!("the drawing has more than {MOST} corners once its blocks are placed");
            return Err(Error::input(cause, "save only the layers of one floor"));
        }
        Ok(())
    }
}

/// The axes that a flat entity is given in, by the format's arbitrary axis algorithm. A mirrored one faces down.
fn own_axes(entity: &Record) -> DAffine3 {
    let is_in_world = matches!(&*entity.kind, "LINE" | "ELLIPSE" | "SPLINE" | "3DFACE")
        || (entity.kind == "POLYLINE" && entity.has_flag(8));
    let z = if is_in_world { DVec3::Z } else { entity.point(210).normalize_or(DVec3::Z) };
    let x = if z.x.abs().max(z.y.abs()) < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

/// An old-style polyline has its vertices among the records that follow.
fn figure(entity: &Record, following: &[Record]) -> Option<Figure> {
    let (center, number) = (entity.point(10), |code| entity.number(code).unwrap_or_default());
    let path = match &*entity.kind {
        "LINE" => vec![center, entity.point(11)],
        "CIRCLE" => curves::arc(center, curves::circular(number(40)), 0.0, TAU),
        "ARC" => {
            let (from, to) = (number(50).to_radians(), number(51).to_radians());
            curves::arc(center, curves::circular(number(40)), from, curves::sweep(from, to))
        }
        "ELLIPSE" => {
            let major = entity.point(11);
            let minor = number(40) * entity.point(210).normalize_or(DVec3::Z).cross(major);
            curves::arc(center, [major, minor], number(41), curves::sweep(number(41), number(42)))
        }
        "LWPOLYLINE" => {
            let mut corners: Vec<(DVec3, f64)> = Vec::new();
            for &(code, value) in &entity.numbers {
                match (code, corners.last_mut()) {
                    (10, _) => corners.push((DVec3::new(value, 0.0, number(38)), 0.0)),
                    (20, Some(corner)) => corner.0.y = value,
                    (42, Some(corner)) => corner.1 = value,
                    _ => {}
                }
            }
            return Some(Figure::Path(
                curves::bulged(&corners, entity.has_flag(1)),
                number(43).max(number(40)),
            ));
        }
        // Flags 16 and 64 mark a mesh; a vertex with flag 16 only steers a spline.
        "POLYLINE" if !entity.has_flag(16 | 64) => {
            let vertices =
                following.iter().take_while(|record| record.kind == "VERTEX").filter(|it| !it.has_flag(16));
            let corner = |vertex: &Record| {
                (vertex.point(10) + center.z * DVec3::Z, vertex.number(42).unwrap_or_default())
            };
            let corners: Vec<_> = vertices.map(corner).collect();
            return Some(Figure::Path(curves::bulged(&corners, entity.has_flag(1)), number(40)));
        }
        "SPLINE" => {
            let [knots, weights] = [40, 41].map(|code| entity.all(code).collect::<Vec<_>>());
            let through = || Some(entity.points(11)).filter(|points| points.len() > 1);
            curves::spline(number(71) as usize, &knots, &entity.points(10), &weights).or_else(through)?
        }
        "SOLID" | "TRACE" => {
            let corners = [10, 11, 13, 12, 10].into_iter().filter(|code| entity.number(*code).is_some());
            return Some(Figure::Fill(vec![corners.map(|code| entity.point(code)).collect()]));
        }
        "HATCH" => return hatch::outlines(entity).map(Figure::Fill),
        _ => return None,
    };
    Some(Figure::Path(path, 0.0))
}
