//! Where each of a group's people starts.

use std::f64::consts::TAU;

use geo::{BoundingRect, InteriorPoint, MultiPolygon, Translate};
use glam::DVec2;
use teem_compute::random::Stream;
use teem_core::{Error, Result};

use super::{Draws, Muster, Seats};
use crate::segment::Region;
use crate::site::{Group, Place};
use crate::spec::{Arrangement, GroupSpec};

/// Of this many random places, a person takes the first that is clear, or else the least crowded.
const TRIES: usize = 40;

/// The places at which an area is tested.
const PROBES: usize = 2000;

/// A warning tells if more than the first share of an area is cut off, and more than the second is refused.
const CUT_OFF: [f64; 2] = [0.02, 0.2];

/// m: how far a listed height may be from its floor's, and a listed place within a wall.
pub(crate) const HEIGHT_SLACK: f64 = 0.5;

/// m: the most that a recorded head is above its floor.
const TALLEST: f64 = 2.3;

/// s: how long someone takes to clear the place where they came in, and of how many that is kept in mind.
const CLEARING_TIME: f64 = 1.0;
const MOST_RECENT: usize = 8;
const WALL_SLACK: f64 = 0.1;

#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub floor: usize,
    /// m, from the origin.
    pub position: DVec2,
    pub velocity: [f32; 2],
}

/// The site, as one group finds it.
pub(super) struct Ground<'a> {
    muster: &'a Muster<'a>,
    number: usize,
    group: &'a Group,
    keys: &'a GroupSpec,
}

pub(super) struct Starts<'a> {
    ground: &'a Ground<'a>,
    stream: Stream,
    source: Source,
    /// Where the last few of an inflow came in. They may still be there when the next is due.
    recent: Vec<DVec2>,
}

enum Source {
    Given(Vec<Start>),
    Rows(Vec<DVec2>),
    /// With a place that is known to do.
    Random(Triangles, DVec2),
}

/// An area, cut up to draw points from. Each triangle comes with the area up to its end.
struct Triangles(Vec<([DVec2; 3], f64)>);

impl Triangles {
    fn new(area: &MultiPolygon) -> Self {
        let (mut triangles, mut total) = (Vec::new(), 0.0);
        for polygon in area {
            let (mut points, mut holes, mut corners) =
                (Vec::<[f64; 2]>::new(), Vec::new(), Vec::<usize>::new());
            for ring in std::iter::once(polygon.exterior()).chain(polygon.interiors()) {
                holes.extend((!points.is_empty()).then_some(points.len()));
                points.extend(ring.coords().skip(1).map(|point| [point.x, point.y]));
            }
            earcut::Earcut::new().earcut(points.iter().copied(), &holes, &mut corners);
            for triangle in corners.as_chunks().0 {
                let [a, b, c] = triangle.map(|corner| DVec2::from(points[corner]));
                total += (b - a).perp_dot(c - a).abs() / 2.0;
                triangles.push(([a, b, c], total));
            }
        }
        Self(triangles)
    }

    fn area(&self) -> f64 {
        self.0.last().map_or(0.0, |(_, total)| *total)
    }

    fn draw(&self, draws: &mut Draws) -> Option<DVec2> {
        let [pick, u, v] = [(); 3].map(|()| f64::from(draws.unit()));
        let ([a, b, c], _) = self.0.get(self.0.partition_point(|(_, total)| *total < pick * self.area()))?;
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        Some(a + (b - a) * u + (c - a) * v)
    }
}

impl<'a> Ground<'a> {
    pub fn new(muster: &'a Muster, number: usize) -> Self {
        Self { muster, number, group: &muster.site.groups[number], keys: &muster.spec.groups[number] }
    }

    /// Refuses an area of which much or a whole polygon has no way out, and warns if a little has none.
    pub fn check_area(&self, area: &MultiPolygon) -> Result<Option<String>> {
        let (mut lost, mut total, mut example) = (0.0, 0.0, None);
        for polygon in area {
            let triangles = Triangles::new(&self.free_part(&polygon.clone().into()));
            let places: Vec<DVec2> = self.probes(&triangles).filter(|place| self.has_room(*place)).collect();
            let cut_off: Vec<_> = places
                .iter()
                .filter_map(|place| Some((self.cut_stop(self.group.floor, *place)?, *place)))
                .collect();
            // Without `area`, a plan's sealed parts are only warned of.
            if let Some((stop, place)) =
                cut_off.first().filter(|_| cut_off.len() == places.len() && self.keys.area.is_some())
            {
                return Err(self.muster.cut_off(self.number, *stop, *place));
            }
            example = example.or(cut_off.first().copied());
            lost += triangles.area() * cut_off.len() as f64;
            total += triangles.area() * places.len() as f64;
        }
        match example {
            Some((stop, place)) if lost == total => Err(self.muster.cut_off(self.number, stop, place)),
            Some((stop, place)) if lost > CUT_OFF[1] * total => {
                let error = self.muster.cut_off(self.number, stop, place);
                let cause =
                    format!("{}, nor from {:.0} % of the start area", error.cause(), 100.0 * lost / total);
                Err(Error::input(cause, "open a way from there, or give an `area` that leaves that part out"))
            }
            Some((_, place)) if lost > CUT_OFF[0] * total => Ok(Some(format!(
                "nobody of `{}` starts in the {:.0} % of its area that has no way out, as at {}",
                self.group.name,
                100.0 * lost / total,
                self.muster.spot(place)
            ))),
            _ if total == 0.0 => Err(self.no_room(area)),
            _ => Ok(None),
        }
    }

    /// Refuses a given place that is off the floor, is too narrow, or has no way out.
    pub fn check_each(&self) -> Result<()> {
        for (index, Start { floor, position, .. }) in self.given()?.into_iter().enumerate() {
            if self.muster.terrain.clearance(floor, position) < -WALL_SLACK {
                let cause = format!(
                    "person {} starts at {}, which is off the floor",
                    index + 1,
                    self.muster.spot(position)
                );
                return Err(Error::input(
                    cause,
                    "check that the plan and the places have the same unit and origin",
                ));
            }
            let (radius, walks) = (self.keys.radii()[1], self.keys.greatest_speed() > 0.0);
            if let Some(width) = self.muster.terrain.pinch(floor, position, radius).filter(|_| walks) {
                let (person, place) = (index + 1, self.muster.spot(position));
                return Err(Error::input(
                    format!("person {person} starts at {place}, in a gap that is only {width:.2} m wide"),
                    format!("widen it to {:.2} m, move them, or lower the group's `radius`", 2.0 * radius),
                ));
            }
            if let Some(stop) = self.cut_stop(floor, position) {
                return Err(self.muster.cut_off(self.number, stop, position));
            }
        }
        Ok(())
    }

    pub fn starts(&self, stream: Stream) -> Result<Starts<'_>> {
        let source = match &self.group.start {
            Place::Area(area) if !self.group.ids.is_empty() => {
                let free = self.free_part(area);
                let triangles = Triangles::new(&free);
                let known = self.probes(&triangles).find(|place| self.suits(*place));
                let known = known.ok_or_else(|| self.no_room(area).under("area"))?;
                match self.keys.arrangement {
                    Arrangement::Random => Source::Random(triangles, known),
                    Arrangement::Rows => Source::Rows(self.rows(&free, triangles.area(), known)),
                }
            }
            _ => Source::Given(self.given()?),
        };
        Ok(Starts { ground: self, stream: stream.branch("places"), source, recent: Vec::new() })
    }

    fn free_part(&self, area: &MultiPolygon) -> MultiPolygon {
        let origin = self.muster.origin.0;
        self.muster.site.free_part(area, self.group.floor).translate(-origin.x, -origin.y)
    }

    fn probes<'t>(&self, triangles: &'t Triangles) -> impl Iterator<Item = DVec2> + 't {
        let mut draws = Draws::new(Stream::new(0, "probes"), 0);
        (0..PROBES).filter_map(move |_| triangles.draw(&mut draws))
    }

    fn has_room(&self, place: DVec2) -> bool {
        self.muster.terrain.clearance(self.group.floor, place) >= f64::from(self.keys.radii()[1])
    }

    /// The first stop on the group's way that cannot be reached from a place.
    fn cut_stop(&self, floor: usize, place: DVec2) -> Option<usize> {
        let stops = &self.muster.routes.itineraries[self.number].stops;
        stops.iter().position(|fields| {
            !fields.iter().any(|field| self.muster.terrain.leads_from(*field, floor, place))
        })
    }

    fn suits(&self, place: DVec2) -> bool {
        self.has_room(place) && self.cut_stop(self.group.floor, place).is_none()
    }

    fn no_room(&self, area: &MultiPolygon) -> Error {
        let place = area.interior_point().map_or([0.0; 2], Into::into);
        let cause = format!("nobody fits between the walls around {}", crate::site::spot(place));
        Error::input(cause, "move or widen the area, or check the plan's unit")
    }

    /// The places on a circle or in a file.
    fn given(&self) -> Result<Vec<Start>> {
        let (origin, floor) = (self.muster.origin.0.truncate(), self.group.floor);
        match &self.group.start {
            Place::Area(_) => Ok(Vec::new()),
            Place::Circle(circle) => {
                let on_circle = |index| {
                    let (sine, cosine) = libm::sincos(TAU * index as f64 / self.group.ids.len() as f64);
                    let position =
                        DVec2::from(circle.position) - origin + DVec2::new(cosine, sine) * circle.radius;
                    Start { floor, position, velocity: [0.0; 2] }
                };
                Ok((0..self.group.ids.len()).map(on_circle).collect())
            }
            Place::Listed(file) => {
                let has_heights = file.positions.iter().any(|[.., z]| *z != 0.0);
                let listed = |(index, [x, y, z]): (usize, &[f64; 3])| {
                    let position = DVec2::new(*x, *y) - origin;
                    let floor = match (has_heights, file.is_recorded) {
                        (true, false) => self.floor_at(position, *z)?,
                        (true, true) if self.keys.floor.is_none() => {
                            self.floor_below(position, *z).unwrap_or(floor)
                        }
                        _ => floor,
                    };
                    Ok(Start {
                        floor,
                        position,
                        velocity: file.velocities.get(index).map_or([0.0; 2], |[x, y, _]| [*x, *y]),
                    })
                };
                file.positions.iter().enumerate().map(listed).collect()
            }
        }
    }

    /// The highest floor under a head or a foot, by choice one that has room there.
    fn floor_below(&self, place: DVec2, height: f64) -> Option<usize> {
        let Muster { site, terrain, .. } = self.muster;
        let elevation = |floor: &usize| site.floors[*floor].elevation;
        let below = (0..site.floors.len()).filter(|floor| elevation(floor) <= height + HEIGHT_SLACK);
        let has_room =
            |floor: &usize| height - elevation(floor) < TALLEST && terrain.clearance(*floor, place) > 0.0;
        below.max_by(|a, b| has_room(a).cmp(&has_room(b)).then(elevation(a).total_cmp(&elevation(b))))
    }

    fn floor_at(&self, place: DVec2, height: f64) -> Result<usize> {
        let Muster { site, terrain, .. } = self.muster;
        let floors =
            (0..site.floors.len()).filter(|floor| self.keys.floor.is_none() || *floor == self.group.floor);
        let level = floors.filter(|floor| (site.floors[*floor].elevation - height).abs() <= HEIGHT_SLACK);
        level.max_by(|a, b| terrain.clearance(*a, place).total_cmp(&terrain.clearance(*b, place))).ok_or_else(
            || {
                let cause = format!(
                    "someone starts at {} and the height {height}, where the group has no floor",
                    self.muster.spot(place)
                );
                Error::input(cause, "give each the `elevation` of their floor, or leave the column `z` out")
            },
        )
    }

    /// The points of the widest square lattice that has enough. An inflow's rows are a body apart.
    fn rows(&self, free: &MultiPolygon, area: f64, known: DVec2) -> Vec<DVec2> {
        let (region, count) = (Region::new(free, DVec2::ZERO), self.group.ids.len());
        let bounds = free.bounding_rect().unwrap_or(geo::Rect::new((known.x, known.y), (known.x, known.y)));
        let (center, size) =
            (DVec2::new(bounds.center().x, bounds.center().y), DVec2::new(bounds.width(), bounds.height()));
        let tightest = f64::from(self.keys.radii()[0]) * if self.keys.rate.is_some() { 2.0 } else { 1.0 };
        let mut pitch = (area / count as f64).sqrt().max(tightest);
        loop {
            let across = (size / pitch + 1e-6).floor().max(DVec2::ONE);
            let corner = center - (across - 1.0) * pitch / 2.0;
            let lattice = (0..across.y as u32).flat_map(|y| {
                (0..across.x as u32).map(move |x| corner + DVec2::new(x.into(), y.into()) * pitch)
            });
            let places: Vec<DVec2> =
                lattice.filter(|place| region.holds(*place) && self.suits(*place)).take(count).collect();
            if places.len() == count || pitch <= tightest {
                return if places.is_empty() { vec![known] } else { places };
            }
            pitch *= 0.99;
        }
    }
}

impl Starts<'_> {
    /// The start of the group's next person. Those who are there from the beginning take their seat.
    pub fn next(&mut self, index: u32, radius: f32, seats: &mut Seats) -> Start {
        let (floor, takes_seat) = (self.ground.group.floor, self.ground.keys.rate.is_none() || index == 0);
        let at = |position| Start { floor, position, velocity: [0.0; 2] };
        let start = match &self.source {
            Source::Given(starts) => starts[index as usize],
            Source::Rows(places) => at(places[index as usize % places.len()]),
            Source::Random(triangles, known) => {
                let mut draws = Draws::new(self.stream, index);
                let places = (0..PROBES).filter_map(|_| triangles.draw(&mut draws));
                let mut best = (*known, f32::MAX);
                for place in places.filter(|place| self.ground.suits(*place)).take(TRIES) {
                    let crowding = |other: &DVec2| (2.0 * radius - other.distance(place) as f32).max(0.0);
                    let overlap = match takes_seat {
                        true => seats.overlap(floor, place, radius),
                        false => self.recent.iter().map(crowding).sum(),
                    };
                    best = if overlap < best.1 { (place, overlap) } else { best };
                    if overlap == 0.0 {
                        break;
                    }
                }
                at(best.0)
            }
        };
        if takes_seat {
            seats.take(start.floor, start.position, radius);
        }
        if let Some(rate) = self.ground.keys.rate {
            self.recent.insert(0, start.position);
            self.recent.truncate(((rate * CLEARING_TIME).ceil() as usize).min(MOST_RECENT));
        }
        start
    }
}
