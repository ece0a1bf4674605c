//! Polylines, whose edges may each be an arc and have a width that changes along them.

use glam::DVec3;

use super::curves;
use super::primitive::Primitive;
use super::records::Record;

/// A mitered corner that would reach further than this many half widths is cut off.
const MITER_LIMIT: f64 = 8.0;

/// A corner, with the bulge and the widths at the two ends of the edge that starts there.
#[derive(Clone, Copy)]
pub(super) struct Vertex {
    position: DVec3,
    bulge: f64,
    widths: [f64; 2],
}

pub(super) fn lightweight(entity: &Record) -> Vec<Vertex> {
    // The constant width counts only where no vertex has its own.
    let has_own_widths = entity.all(40).chain(entity.all(41)).any(|width| width != 0.0);
    let width = entity.number(43).filter(|_| !has_own_widths).unwrap_or_default();
    let (elevation, mut vertices) = (entity.number(38).unwrap_or_default(), Vec::<Vertex>::new());
    for &(code, value) in &entity.numbers {
        match (code, vertices.last_mut()) {
            (10, _) => vertices.push(Vertex {
                position: DVec3::new(value, 0.0, elevation),
                bulge: 0.0,
                widths: [width; 2],
            }),
            (20, Some(vertex)) => vertex.position.y = value,
            (40 | 41, Some(vertex)) if has_own_widths => vertex.widths[usize::from(code - 40)] = value,
            (42, Some(vertex)) => vertex.bulge = value,
            _ => {}
        }
    }
    vertices
}

pub(super) fn old_style(entity: &Record, following: &[Record]) -> Vec<Vertex> {
    const STEERS_A_SPLINE: u32 = 16;
    let (elevation, default_widths) =
        (entity.point(10).z * DVec3::Z, [40, 41].map(|code| entity.number(code)));
    let vertex = |vertex: &Record| Vertex {
        position: vertex.point(10) + elevation,
        bulge: vertex.number(42).unwrap_or_default(),
        widths: [0, 1]
            .map(|end| vertex.number(40 + end).or(default_widths[usize::from(end)]).unwrap_or_default()),
    };
    let vertices = following.iter().take_while(|record| record.kind == "VERTEX");
    vertices.filter(|vertex| !vertex.has_flag(STEERS_A_SPLINE)).map(vertex).collect()
}

/// A polyline's center line, and its band if it has a width anywhere.
pub(super) fn primitives(vertices: &[Vertex], is_closed: bool) -> Vec<Primitive> {
    let corners: Vec<_> = vertices.iter().map(|vertex| (vertex.position, vertex.bulge)).collect();
    let has_width = vertices.iter().any(|vertex| vertex.widths != [0.0; 2]);
    let band = has_width.then(|| Primitive::Band(band(&pieces(vertices, is_closed), is_closed)));
    [Primitive::Path(curves::bulged(&corners, is_closed))].into_iter().chain(band).collect()
}

/// A straight stretch.
#[derive(Clone, Copy)]
struct Piece {
    ends: [DVec3; 2],
    half_widths: [f64; 2],
}

impl Piece {
    /// The ends of its left (1) or right (-1) edge.
    fn edge(self, side: f64) -> [DVec3; 2] {
        let normal = side * DVec3::Z.cross(self.ends[1] - self.ends[0]).normalize();
        [0, 1].map(|end| self.ends[end] + normal * self.half_widths[end])
    }

    fn has_width(self) -> bool {
        self.half_widths != [0.0; 2]
    }
}

fn pieces(vertices: &[Vertex], is_closed: bool) -> Vec<Piece> {
    let nexts = vertices.iter().skip(1).chain(vertices.first().filter(|_| is_closed));
    let edges =
        vertices.iter().zip(nexts).filter(|(from, to)| from.position.truncate() != to.position.truncate());
    let split = |(from, to): (&Vertex, &Vertex)| {
        let path = curves::bulged(&[(from.position, from.bulge), (to.position, 0.0)], false);
        let (count, [first, last]) = (path.len() - 1, from.widths);
        let half_width =
            move |corner: usize| (first + (last - first) * corner as f64 / count as f64).abs() / 2.0;
        (0..count).map(move |at| Piece {
            ends: [path[at], path[at + 1]],
            half_widths: [half_width(at), half_width(at + 1)],
        })
    };
    edges.flat_map(split).collect()
}

/// The corners of each piece, and of the miter that joins it to the next.
fn band(pieces: &[Piece], is_closed: bool) -> Vec<Vec<DVec3>> {
    let nexts = pieces.iter().skip(1).chain(pieces.first().filter(|_| is_closed));
    let joints = pieces.iter().zip(nexts).filter(|(piece, next)| piece.has_width() && next.has_width());
    let bodies = pieces
        .iter()
        .filter(|piece| piece.has_width())
        .map(|piece| [piece.edge(1.0), piece.edge(-1.0)].concat());
    bodies.chain(joints.map(|(piece, next)| miter(*piece, *next))).collect()
}

/// What fills the outer side of the turn from one piece to the next.
fn miter(piece: Piece, next: Piece) -> Vec<DVec3> {
    let turn = |a: DVec3, b: DVec3| a.truncate().perp_dot(b.truncate());
    let side = -turn(piece.ends[1] - piece.ends[0], next.ends[1] - next.ends[0]).signum();
    let (joint, [before, end], [start, after]) = (next.ends[0], piece.edge(side), next.edge(side));
    let beyond = turn(start - end, after - start) / turn(end - before, after - start);
    let tip = end + (end - before) * beyond;
    let is_near =
        beyond > 0.0 && tip.distance(joint) < MITER_LIMIT * piece.half_widths[1].max(next.half_widths[0]);
    [joint, end, start].into_iter().chain(is_near.then_some(tip)).collect()
}
