//! Arcs, ellipses, bulges and splines as straight pieces.

use std::f64::consts::TAU;

use glam::DVec3;

/// With this many pieces to a turn, an arc of 10 m radius strays by 5 mm.
const PIECES_PER_TURN: f64 = 96.0;

const PIECES_PER_SPAN: usize = 24;

/// The Gauss-Seidel sweeps that solve for a spline's tangents. Each halves the error, since the equations are
/// diagonally dominant.
const SWEEPS: usize = 40;

/// Part of an ellipse, from one angle through `sweep` radians.
pub(super) fn arc(center: DVec3, axes: [DVec3; 2], from: f64, sweep: f64) -> Vec<DVec3> {
    let pieces = (sweep.abs().min(TAU) / TAU * PIECES_PER_TURN).ceil().max(2.0);
    let at = |piece: u32| {
        let (sine, cosine) = libm::sincos(from + sweep * f64::from(piece) / pieces);
        center + cosine * axes[0] + sine * axes[1]
    };
    let mut corners: Vec<DVec3> = (0..=pieces as u32).map(at).collect();
    if sweep.abs() > TAU - 1e-6 {
        corners[pieces as usize] = corners[0];
    }
    corners
}

/// How far it is counterclockwise from one angle to another. Equal angles make a whole turn.
pub(super) fn sweep(from: f64, to: f64) -> f64 {
    let sweep = (to - from).rem_euclid(TAU);
    if sweep < 1e-6 { TAU } else { sweep }
}

pub(super) fn circular(radius: f64) -> [DVec3; 2] {
    [radius * DVec3::X, radius * DVec3::Y]
}

/// A polyline whose corners each give the bulge of the next edge: the tangent of a quarter of its arc's angle.
pub(super) fn bulged(corners: &[(DVec3, f64)], is_closed: bool) -> Vec<DVec3> {
    let mut path = Vec::new();
    let ends = corners.iter().skip(1).chain(corners.first().filter(|_| is_closed));
    path.extend(corners.first().map(|first| first.0));
    for (&(from, bulge), &(to, _)) in corners.iter().zip(ends) {
        if bulge.abs() > 1e-6 {
            let center =
                from.midpoint(to) + DVec3::Z.cross(to - from) * (1.0 - bulge * bulge) / (4.0 * bulge);
            let arm = from - center;
            let curve = arc(center, [arm, DVec3::Z.cross(arm)], 0.0, 4.0 * libm::atan(bulge));
            path.extend(&curve[1..curve.len() - 1]);
        }
        path.push(to);
    }
    path
}

/// A rational B-spline by de Boor's algorithm, unless its knots do not suit its controls.
pub(super) fn spline(
    degree: usize,
    knots: &[f64],
    controls: &[DVec3],
    weights: &[f64],
) -> Option<Vec<DVec3>> {
    if !(1..=15).contains(&degree) || controls.len() <= degree || knots.len() != controls.len() + degree + 1 {
        return None;
    }
    let weighted = |index: usize| controls[index].extend(1.0) * weights.get(index).copied().unwrap_or(1.0);
    let at = |span: usize, share: f64| {
        let t = knots[span] + share * (knots[span + 1] - knots[span]);
        let mut points: Vec<_> = (span - degree..=span).map(weighted).collect();
        for level in 1..=degree {
            for index in (level..=degree).rev() {
                let (low, high) = (knots[span - degree + index], knots[span + 1 + index - level]);
                points[index] = points[index - 1].lerp(points[index], (t - low) / (high - low));
            }
        }
        points[degree].truncate() / points[degree].w
    };
    let spans: Vec<usize> = (degree..controls.len()).filter(|span| knots[span + 1] > knots[*span]).collect();
    let mut path = vec![at(*spans.first()?, 0.0)];
    for span in spans {
        path.extend((1..=PIECES_PER_SPAN).map(|piece| at(span, piece as f64 / PIECES_PER_SPAN as f64)));
    }
    path.iter().all(|corner| corner.is_finite()).then_some(path)
}

/// The cubic spline through fit points that CAD programs draw: its parameter grows by the length of each
/// chord, and an end with no tangent has no curvature (Piegl and Tiller, The NURBS Book, section 9.2).
pub(super) fn interpolated(
    mut points: Vec<DVec3>,
    tangents: [Option<DVec3>; 2],
    is_closed: bool,
) -> Option<Vec<DVec3>> {
    points.extend(points.first().copied().filter(|_| is_closed));
    points.dedup();
    let last = points.len().checked_sub(1).filter(|last| *last > 0)?;
    let lengths: Vec<f64> = points.windows(2).map(|pair| pair[0].distance(pair[1])).collect();
    let chord = |span: usize| (points[span + 1] - points[span]) / lengths[span];
    let mut slopes = vec![DVec3::ZERO; points.len()];
    for at in (0..SWEEPS).flat_map(|_| 0..=last) {
        let (before, after) = ((at + last - 1) % last, at % last);
        slopes[at] = match at {
            0 if !is_closed => tangents[0].unwrap_or((3.0 * chord(0) - slopes[1]) / 2.0),
            _ if at == last && !is_closed => {
                tangents[1].unwrap_or((3.0 * chord(before) - slopes[before]) / 2.0)
            }
            _ => {
                let from_before = lengths[after] * (3.0 * chord(before) - slopes[before]);
                let from_after = lengths[before] * (3.0 * chord(after) - slopes[after + 1]);
                (from_before + from_after) / (2.0 * (lengths[before] + lengths[after]))
            }
        };
    }
    let mut path = vec![points[0]];
    for (span, length) in lengths.iter().enumerate() {
        let [from, to] = [span, span + 1].map(|at| points[at]);
        let bezier = [from, from + slopes[span] * length / 3.0, to - slopes[span + 1] * length / 3.0, to];
        path.extend(&spline(3, &[0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0], &bezier, &[])?[1..PIECES_PER_SPAN]);
        path.push(to);
    }
    Some(path)
}
