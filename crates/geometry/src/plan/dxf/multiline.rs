//! Multilines: parallel lines along one path, with which walls are drawn in one stroke.
//!
//! What lies between the lines is solid, whether the style fills it or not.

use std::f64::consts::PI;

use glam::DVec3;

use super::curves;
use super::primitive::Primitive;
use super::records::Record;

/// Flags of the entity.
const CLOSED: u32 = 2;
const NO_CAPS: [u32; 2] = [4, 8];

/// Flags of its style. Those of the caps are for the start and the end.
const SQUARE_CAPS: [u32; 2] = [16, 256];
const ROUND_CAPS: [u32; 2] = [64, 1024];

/// Where one of the lines passes a vertex.
struct Crossing {
    position: DVec3,
    /// The distance from the vertex along the miter.
    offset: f64,
    /// The distances from there at which the line starts, stops, starts again and so on, toward the next vertex.
    breaks: Vec<f64>,
}

pub(super) fn primitives(entity: &Record, style: Option<&Record>) -> Option<Vec<Primitive>> {
    let (vertices, is_closed) = (crossings(entity)?, entity.has_flag_at(71, CLOSED));
    let has = |flag| style.is_some_and(|style| style.has_flag(flag));
    let outer = |lines: &[Crossing]| {
        let by_offset = |a: &&Crossing, b: &&Crossing| a.offset.total_cmp(&b.offset);
        Some([lines.iter().min_by(by_offset)?.position, lines.iter().max_by(by_offset)?.position])
    };
    let (mut primitives, mut fill) = (Vec::new(), Vec::new());
    for (from, to) in
        vertices.iter().zip(vertices.iter().skip(1).chain(vertices.first().filter(|_| is_closed)))
    {
        let lines = from.iter().zip(to).map(|(from, to)| stretches(from, to.position));
        let lines: Vec<Vec<[DVec3; 2]>> = lines.collect();
        // A cut through all of the lines, as for a door, cuts the fill too.
        let cuts = lines.iter().map(Vec::len).min()?;
        if cuts > 1 && lines.iter().all(|line| line.len() == cuts) {
            fill.extend((0..cuts).map(|part| lines.iter().flat_map(|line| line[part]).collect()));
        } else {
            fill.push([outer(from)?, outer(to)?].concat());
        }
        primitives.extend(lines.into_iter().flatten().map(|ends| Primitive::Path(ends.into())));
    }
    let ends = [[vertices.first()?, vertices.get(1)?], [vertices.last()?, &vertices[vertices.len() - 2]]];
    for (end, [vertex, neighbor]) in
        ends.into_iter().enumerate().filter(|(end, _)| !is_closed && !entity.has_flag_at(71, NO_CAPS[*end]))
    {
        let [low, high] = outer(vertex)?;
        primitives.extend(has(SQUARE_CAPS[end]).then(|| Primitive::Path(vec![low, high])));
        if has(ROUND_CAPS[end]) {
            let outward =
                (vertex[0].position - neighbor[0].position).normalize_or_zero() * low.distance(high) / 2.0;
            let cap = curves::arc(low.midpoint(high), [(high - low) / 2.0, outward], 0.0, PI);
            fill.push(cap.clone());
            primitives.push(Primitive::Path(cap));
        }
    }
    primitives.push(Primitive::Band(fill));
    Some(primitives)
}

/// For each vertex, where each of the lines passes it.
fn crossings(entity: &Record) -> Option<Vec<Vec<Crossing>>> {
    let mut parameters: Vec<Vec<Vec<f64>>> = Vec::new();
    for &(code, value) in &entity.numbers {
        match code {
            11 => parameters.push(Vec::new()),
            74 => parameters.last_mut()?.push(Vec::new()),
            41 => parameters.last_mut()?.last_mut()?.push(value),
            _ => {}
        }
    }
    let lines = parameters.first()?.len();
    let vertex = |((position, miter), lists): ((DVec3, DVec3), Vec<Vec<f64>>)| {
        let crossing = |list: &Vec<f64>| {
            let (offset, breaks) = list.split_first().unwrap_or((&0.0, &[]));
            Crossing { position: position + miter * *offset, offset: *offset, breaks: breaks.into() }
        };
        (lists.len() == lines && lines > 0).then(|| lists.iter().map(crossing).collect())
    };
    entity.points(11).into_iter().zip(entity.points(13)).zip(parameters).map(vertex).collect()
}

/// The parts of a line that are drawn between two vertices.
fn stretches(from: &Crossing, to: DVec3) -> Vec<[DVec3; 2]> {
    let at = |distance: f64| from.position + (to - from.position).normalize_or_zero() * distance;
    let breaks = if from.breaks.is_empty() { &[0.0][..] } else { &from.breaks };
    breaks.chunks(2).map(|ends| [at(ends[0]), ends.get(1).map_or(to, |stop| at(*stop))]).collect()
}
