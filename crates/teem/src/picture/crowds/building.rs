//! A site as an architect's model: floors, walls that are cut off low, and stairs.

use geo::{Coord, Intersects, MultiPolygon, Polygon};
use glam::{DVec2, Vec3};
use teem_core::Origin;
use teem_crowd::site::{Floor, Site, Stair};
use teem_crowd::spec::SiteStyle;
use teem_geometry::Mesh;

use super::outlines::{band, enclosure, widened, without};
use super::prisms::{PrismBuilder, PrismColors};
use super::{LIFT, SLAB};

/// Walls are left out for this many meters around an exit, and beyond the ends of a stair.
const OPENING: f64 = 0.3;

/// Half the thickness of a wall that is only a line, in meters.
const HALF_PARTITION: f64 = 0.05;

/// An obstacle's height as a share of a wall's.
const OBSTACLE_HEIGHT: f64 = 0.62;

/// About the height of one step, in meters.
const RISER: f64 = 0.17;

/// The thickness and the greatest height of a stair's sides, in meters.
const PARAPET: [f64; 2] = [0.08, 0.9];

/// The floors, and all that stands on them.
pub fn build(site: &Site, look: &SiteStyle, origin: Origin) -> [Mesh; 2] {
    let [mut floors, mut walls] = [PrismBuilder::new(origin.0), PrismBuilder::new(origin.0)];
    let [floor_color, wall_color, obstacle_color] =
        [look.floor_color, look.wall_color, look.obstacle_color].map(|color| Vec3::from(color.linear()));
    // The dark top shows that a wall is cut, and outlines it from above.
    let masonry = PrismColors { side: wall_color, top: wall_color * Vec3::new(0.1, 0.11, 0.135) };
    let wall_height = f64::from(look.wall_height);
    for (number, floor) in site.floors.iter().enumerate().filter(|(_, floor)| look.shows(floor.elevation)) {
        let up_to = |height: f64| [floor.elevation, floor.elevation + LIFT + height];
        if let Some(plan) = &floor.walkable {
            let stairs = || site.stairs.iter().filter(|stair| stair.floors.contains(&number));
            let wells: Vec<MultiPolygon> = stairs()
                .filter(|stair| stair.floors[1] == number)
                .map(|stair| stair.footprint().into())
                .collect();
            let underside = footing(site, floor) - SLAB;
            floors.block(&without(plan, &wells), [underside, floor.elevation + LIFT], floor_color);

            let exits = site.thresholds.iter().filter(|exit| exit.floor == number);
            let doorways = exits.flat_map(|exit| [widened(&exit.areas, OPENING), band(&exit.lines, OPENING)]);
            let landings = stairs().map(|stair| {
                part(
                    stair,
                    [-OPENING, stair.run() + OPENING],
                    [-1.0, 1.0].map(|side| side * stair.spec.width / 2.0),
                )
                .into()
            });
            let outline = enclosure(plan, &Vec::from_iter(doorways.chain(landings)));
            walls.block(&outline, [underside, up_to(wall_height)[1]], masonry);
        }
        for wall in site.walls.iter().filter(|wall| wall.floor == number) {
            walls.block(&band(&wall.lines, HALF_PARTITION), up_to(wall_height), masonry);
            walls.block(&wall.areas, up_to(OBSTACLE_HEIGHT * wall_height), obstacle_color);
        }
    }
    for stair in &site.stairs {
        let heights = stair.floors.map(|floor| site.floors[floor].elevation);
        if look.shows(heights[0]) {
            flight(stair, heights, wall_height.min(PARAPET[1]), [floor_color.into(), masonry], &mut walls);
        }
    }
    [floors.finish(), walls.finish()]
}

/// The height of a floor's underside in meters. One with no other under it is a terrace, and stands on the ground.
fn footing(site: &Site, floor: &Floor) -> f64 {
    let lower = || site.floors.iter().filter(|other| other.elevation < floor.elevation);
    let is_under = |other: &Floor| {
        other.walkable.as_ref().zip(floor.walkable.as_ref()).is_none_or(|(other, own)| other.intersects(own))
    };
    if lower().any(is_under) {
        floor.elevation
    } else {
        lower().map(|other| other.elevation).fold(floor.elevation, f64::min)
    }
}

fn flight(
    stair: &Stair,
    [low, high]: [f64; 2],
    parapet: f64,
    [treads, sides]: [PrismColors; 2],
    prisms: &mut PrismBuilder,
) {
    let (run, half) = (stair.run(), stair.spec.width / 2.0);
    let steps = ((high - low) / RISER).round().clamp(1.0, 200.0);
    for step in (0..steps as u32).map(f64::from) {
        // People walk on the even slope, so each tread lies level with its middle.
        let top = low + (step + 0.5) / steps * (high - low);
        let tread = part(stair, [step, step + 1.0].map(|end| end / steps * run), [-half, half]);
        prisms.slope(&tread, |_| [top - (high - low) / steps - SLAB, top], treads);
    }
    let slope = |place: Coord| {
        let along = (DVec2::new(place.x, place.y) - DVec2::from(stair.spec.bottom)).dot(stair.upward());
        let height = low + along / run * (high - low);
        [height - SLAB - RISER, height + parapet]
    };
    for across in [[-half - PARAPET[0], -half], [half, half + PARAPET[0]]] {
        prisms.slope(&part(stair, [0.0, run], across), slope, sides);
    }
}

/// A rectangle between two distances along a stair from its bottom, and two to the left of its middle.
fn part(stair: &Stair, [from, to]: [f64; 2], [right, left]: [f64; 2]) -> Polygon {
    let (bottom, upward) = (DVec2::from(stair.spec.bottom), stair.upward());
    let corner = |(along, aside): (f64, f64)| (bottom + upward * along + upward.perp() * aside).to_array();
    Polygon::new(
        [(from, right), (to, right), (to, left), (from, left)].map(corner).to_vec().into(),
        Vec::new(),
    )
}
