//! What each kind of entity shows, in its own axes.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3};

use super::document::Document;
use super::records::Record;
use super::{curves, hatch, multiline, polyline};

pub(super) enum Figure {
    Path(Vec<DVec3>),
    /// What a broad pen covers along a path, as the convex hulls of these sets of corners.
    Band(Vec<Vec<DVec3>>),
    /// Closed outlines.
    Fill(Vec<Vec<DVec3>>, Islands),
}

/// What is filled where outlines lie within one another.
#[derive(Clone, Copy)]
pub(super) enum Islands {
    /// Every other ring.
    Alternate,
    /// Only the space between the outermost and the next.
    Outermost,
    /// Everything.
    Ignored,
}

/// The axes that a flat entity is given in, by the format's arbitrary axis algorithm. A mirrored one faces down.
pub(super) fn own_axes(entity: &Record) -> DAffine3 {
    let is_in_world = matches!(&*entity.kind, "LINE" | "ELLIPSE" | "SPLINE" | "3DFACE" | "MLINE")
        || (entity.kind == "POLYLINE" && entity.has_flag(8));
    let z = if is_in_world { DVec3::Z } else { entity.point(210).normalize_or(DVec3::Z) };
    let x = if z.x.abs().max(z.y.abs()) < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

/// Nothing, if the entity is unknown or damaged. An old-style polyline has its vertices among the records that follow.
pub(super) fn figures(entity: &Record, following: &[Record], document: &Document) -> Option<Vec<Figure>> {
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
        "SPLINE" => spline(entity)?,
        "LWPOLYLINE" => return Some(polyline::figures(&polyline::lightweight(entity), entity.has_flag(1))),
        // Flags 16 and 64 mark a mesh.
        "POLYLINE" if !entity.has_flag(16 | 64) => {
            return Some(polyline::figures(&polyline::old_style(entity, following), entity.has_flag(1)));
        }
        "MLINE" => return multiline::figures(entity, document.object(entity.text(340))),
        "SOLID" | "TRACE" => {
            let corners = [10, 11, 13, 12, 10].into_iter().filter(|code| entity.number(*code).is_some());
            return Some(vec![Figure::Fill(
                vec![corners.map(|code| entity.point(code)).collect()],
                Islands::Alternate,
            )]);
        }
        "HATCH" => {
            let styles = [Islands::Alternate, Islands::Outermost, Islands::Ignored];
            return Some(vec![Figure::Fill(hatch::outlines(entity)?, *styles.get(number(75) as usize)?)]);
        }
        _ => return None,
    };
    Some(vec![Figure::Path(path)])
}

/// By its control points if it has any, and else through its fit points.
fn spline(entity: &Record) -> Option<Vec<DVec3>> {
    let (controls, is_closed) = (entity.points(10), entity.has_flag(1));
    if controls.is_empty() {
        let tangents = [12, 13].map(|code| entity.point(code).try_normalize());
        return curves::interpolated(entity.points(11), tangents, is_closed);
    }
    let [knots, weights] = [40, 41].map(|code| entity.all(code).collect::<Vec<_>>());
    curves::spline(entity.number(71)? as usize, &knots, &controls, &weights)
}
