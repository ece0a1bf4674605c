//! What a trajectory file is written from: one system, and its plan if it has one.

use geo::{BoundingRect, Distance, Euclidean, Intersects, MultiPolygon, Point, Polygon, unary_union};
use teem::internal::crowd::Site;
use teem::{Error, Result, Scene};
use teem_export::WalkableArea;
use teem_geometry::plan::{connected, to_wkt};

/// An exit may be drawn this many meters beyond the floor that it serves.
const EXIT_TOLERANCE: f64 = 0.6;

pub(crate) struct TrajectorySource {
    pub(crate) system: String,
    pub(crate) ground: Option<WalkableArea>,
    /// What a reader of the files should know.
    pub(crate) warning: Option<&'static str>,
}

impl TrajectorySource {
    /// Picks the scene's one crowd, or else its one system. These formats have no column to tell several apart.
    pub(crate) fn of(scene: &Scene) -> Result<Self> {
        let crowds = &scene.spec().systems.crowd;
        let names = if crowds.is_empty() {
            scene.check()?.systems.into_iter().map(|system| system.name).collect()
        } else {
            Vec::from_iter(crowds.keys().cloned())
        };
        let [system] = &names[..] else {
            let cause = format!("`.txt` and `.sqlite` hold one system, and the scene has {}", names.len());
            return Err(Error::input(cause, "write `.csv`, or make several crowds the groups of one"));
        };
        let site = crowds.contains_key(system).then(|| scene.site(system)).transpose()?;
        let has_levels =
            |site: &Site| site.floors.iter().any(|floor| floor.elevation != site.floors[0].elevation);
        let warning = site.as_ref().is_some_and(has_levels).then_some(
            "PedPy ignores height and would lay the floors over one another; select rows by `z` or `pos_z` first",
        );
        Ok(Self { system: system.clone(), ground: site.as_ref().and_then(ground), warning })
    }
}

/// The floors and stairs seen from above. Readers want one polygon, so parts with no way out are left out, and
/// the rest are joined.
fn ground(site: &Site) -> Option<WalkableArea> {
    let mut parts: Vec<MultiPolygon> =
        (0..site.floors.len()).map(|floor| site.open_floor(floor)).collect::<Option<_>>()?;
    parts.extend(site.stairs.iter().map(|stair| stair.footprint().into()));
    let mut area = if parts.len() == 1 { parts.remove(0) } else { unary_union(&parts) };
    let has_way_out = |piece: &Polygon| {
        site.exits.iter().any(|exit| {
            exit.paths().any(|path| Euclidean.distance(piece, path) < EXIT_TOLERANCE)
                || piece.intersects(&exit.areas)
        }) || site.goals.iter().any(|goal| piece.intersects(&Point::from(goal.position)))
    };
    if site.groups.iter().all(|group| !group.exits.is_empty() || !group.goals.is_empty()) {
        area.0.retain(has_way_out);
    }
    let area = connected(area);
    let bounds = area.bounding_rect()?;
    Some(WalkableArea { wkt: to_wkt(&area), bounds: [bounds.min().into(), bounds.max().into()] })
}
