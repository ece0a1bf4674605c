//! From a drawing to a floor plan, by what each layer is for.

use std::collections::BTreeMap;

use geo::{Area, BooleanOps, BoundingRect, Intersects, LineString, MultiLineString, MultiPolygon, Polygon};
use teem_core::text::nearest;
use teem_core::{Error, Result};

use super::drawing::{Drawing, Form, Shape};
use super::linework::{self, Joined};
use super::{FloorPlan, Layer, Layers, Region, areas, spot};

/// m. Shapes that are this far one above the other belong to two floors.
const HEADROOM: f64 = 1.5;

/// m. An exit that is drawn as a point reaches this far from it, and the floor this far beyond one that is a line.
pub(super) const EXIT_REACH: f64 = 0.25;

/// m. A larger floor is more likely one in millimeters.
const LARGE: f64 = 3000.0;

/// What a layer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Outlines of the floor.
    Walkable,
    /// Lines that nobody crosses.
    Walls,
    /// Outlines of solid things.
    Obstacles,
    /// Where people leave.
    Exits,
    /// Where they start.
    Starts,
}

impl Role {
    const ALL: [Self; 5] = [Self::Walkable, Self::Walls, Self::Obstacles, Self::Exits, Self::Starts];

    /// Its key under `layers`.
    pub fn key(self) -> &'static str {
        ["walkable", "walls", "obstacles", "exits", "starts"][self as usize]
    }

    fn chosen(self, layers: &Layers) -> &[String] {
        [&layers.walkable, &layers.walls, &layers.obstacles, &layers.exits, &layers.starts][self as usize]
    }

    /// JuPedSim's names and our own keys, with or without its prefix or a plural.
    pub(super) fn usual_for(layer: &str) -> Option<Self> {
        let name = layer.to_lowercase().replace([' ', '_', '-'], "");
        Some(match name.trim_start_matches("jps").trim_end_matches('s') {
            "walkablearea" | "walkable" => Self::Walkable,
            "wall" => Self::Walls,
            "obstacle" => Self::Obstacles,
            "exit" => Self::Exits,
            "distribution" | "start" => Self::Starts,
            _ => return None,
        })
    }
}

impl Drawing {
    /// Its layers in order of name, with the roles that `mapping` gives them.
    pub fn layers(&self, mapping: &Layers) -> Result<Vec<Layer>> {
        let mut counts = BTreeMap::<&str, usize>::new();
        let unread = self.unread.iter().map(|((layer, _), count)| (layer, *count));
        for (layer, count) in self.shapes.iter().map(|shape| (&shape.layer, 1)).chain(unread) {
            *counts.entry(layer).or_default() += count;
        }
        let is_same = |a: &str, b: &str| a.to_lowercase() == b.to_lowercase();
        for role in Role::ALL {
            if let Some(missing) =
                role.chosen(mapping).iter().find(|name| !counts.keys().any(|key| is_same(key, name)))
            {
                let lowered: Vec<String> = counts.keys().map(|name| name.to_lowercase()).collect();
                let remedy = nearest(missing, lowered.iter().map(String::as_str))
                    .map_or("`teem check PLAN` lists its layers".into(), |name| {
                        format!("did you mean `{name}`?")
                    });
                let error = Error::input(format!("the plan has no lines on a layer `{missing}`"), remedy);
                return Err(error.under(role.key()).under("layers"));
            }
        }
        let role = |name: &str| {
            let chosen =
                Role::ALL.into_iter().find(|role| role.chosen(mapping).iter().any(|it| is_same(it, name)));
            let usual = if name.is_empty() { Some(Role::Walkable) } else { Role::usual_for(name) };
            chosen.or(usual.filter(|role| role.chosen(mapping).is_empty()))
        };
        Ok(counts
            .into_iter()
            .map(|(name, shapes)| Layer { name: name.into(), shapes, role: role(name) })
            .collect())
    }

    /// The floor that it shows.
    pub fn floor_plan(&self, mapping: &Layers) -> Result<FloorPlan> {
        let layers = self.layers(mapping)?;
        self.assemble(&layers, mapping.gap).map_err(|error| self.blame(error))
    }

    fn assemble(&self, layers: &[Layer], gap: f64) -> Result<FloorPlan> {
        let roles: BTreeMap<&str, Role> =
            layers.iter().filter_map(|layer| Some((&*layer.name, layer.role?))).collect();
        let [outlines, mut walls, obstacles, exits, starts] = Role::ALL.map(|role| {
            Vec::from_iter(self.shapes.iter().filter(|shape| roles.get(&*shape.layer) == Some(&role)))
        });
        // Beside polygons with no layer, a line can only be a wall.
        let has_polygons = outlines.iter().any(|shape| matches!(shape.form, Form::Area(_)));
        let (lines, outlines): (Vec<_>, Vec<_>) = outlines
            .into_iter()
            .partition(|shape| has_polygons && shape.layer.is_empty() && matches!(shape.form, Form::Path(_)));
        walls.extend(lines);
        if outlines.is_empty() && walls.is_empty() {
            return Err(nothing_to_walk_on(layers));
        }
        check_one_floor(if outlines.is_empty() { &walls } else { &outlines })?;

        let (exits, starts) = (regions(&exits, "exit", gap)?, regions(&starts, "start", gap)?);
        let Joined { rings, open } = linework::join(paths(&obstacles), gap);
        let strokes: Vec<LineString> = paths(&walls).into_iter().chain(open).collect();
        let bodies = [&walls, &obstacles].into_iter().flat_map(|shapes| polygons(shapes));
        let bodies = areas::merge(bodies.chain(rings.iter().map(areas::filled)).collect())?;
        let broad = walls.iter().filter(|wall| wall.width > 0.0);
        let bands =
            broad.flat_map(|wall| wall.form.outlines().map(|path| linework::band(path, wall.width / 2.0)));
        let solid = areas::union(&Vec::from_iter(bands.chain([linework::thicken(&strokes, gap), bodies])));
        let mut walkable = if outlines.is_empty() {
            linework::footprint(&solid, &exits, &starts)
        } else {
            let drawn = linework::nest(closed(paths(&outlines), gap)?)?;
            let given = areas::merge(polygons(&outlines).collect())?;
            if drawn.0.is_empty() { given } else { areas::union([&drawn, &given]) }
        };
        if !solid.0.is_empty() {
            walkable = linework::without_cavities(areas::tidy(walkable.difference(&solid)));
        }
        if walkable.0.is_empty() {
            let remedy =
                "check the plan's `unit`, and that its outline is closed and its obstacles do not cover it";
            return Err(Error::input("the plan leaves no floor to walk on", remedy));
        }
        let warnings = self.warnings_about(&walkable, &roles)?;
        Ok(FloorPlan { walkable, exits, starts, warnings })
    }

    fn warnings_about(&self, walkable: &MultiPolygon, roles: &BTreeMap<&str, Role>) -> Result<Vec<String>> {
        let across = walkable.bounding_rect().map_or(0.0, |bounds| bounds.width().max(bounds.height()));
        if walkable.unsigned_area() < 0.1 {
            let remedy = "give its `unit`; if it is in degrees, put `SRID=4326;` before it";
            return Err(Error::input(format!("the plan is only {across:.4} m across"), remedy));
        }
        let mut warnings = Vec::new();
        warnings
            .extend((across > LARGE).then(|| format!("it is {across:.0} m across; if not, give its `unit`")));
        for ((layer, kind), count) in
            self.unread.iter().filter(|((layer, _), _)| roles.contains_key(&**layer))
        {
            warnings
                .push(format!("{count} {kind} on layer `{layer}` cannot be read; explode them into lines"));
        }
        Ok(self
            .warnings
            .iter()
            .cloned()
            .chain(warnings.iter().map(|warning| self.naming_file(warning)))
            .collect())
    }
}

fn nothing_to_walk_on(layers: &[Layer]) -> Error {
    let names: Vec<&str> = layers.iter().take(30).map(|layer| &*layer.name).collect();
    match names.first() {
        None => {
            Error::input("the plan is empty", "give an outline such as `POLYGON ((0 0, 9 0, 9 5, 0 5, 0 0))`")
        }
        Some(first) => Error::input(
            format!("no layer is known to hold the floor or its walls; there are `{}`", names.join("`, `")),
            format!("say which, as in `layers.walls = [{first:?}]`"),
        ),
    }
}

/// Refuses shapes that lie one above the other, which flattening would merge.
fn check_one_floor(shapes: &[&Shape]) -> Result<()> {
    let bounds = |shape: &Shape| shape.form.outlines().next().and_then(BoundingRect::bounding_rect);
    let lowest = shapes.iter().map(|shape| shape.heights[1]).fold(f64::INFINITY, f64::min);
    for upper in shapes.iter().filter(|shape| shape.heights[0] > lowest + HEADROOM) {
        let is_below = |lower: &&&Shape| {
            lower.heights[1] + HEADROOM < upper.heights[0]
                && bounds(lower).zip(bounds(upper)).is_some_and(|(lower, upper)| lower.intersects(&upper))
        };
        if let Some((lower, place)) = shapes.iter().find(is_below).zip(bounds(upper)) {
            let (low, high, place) = (lower.heights[1], upper.heights[0], spot(place.center()));
            let cause =
                format!("the plan holds two floors, at heights of {low:.2} and {high:.2} m near {place}");
            return Err(Error::input(
                cause,
                "give each its own plan or layers under `floors`, and join them by `stairs`",
            ));
        }
    }
    Ok(())
}

fn paths(shapes: &[&Shape]) -> Vec<LineString> {
    shapes
        .iter()
        .filter_map(|shape| if let Form::Path(path) = &shape.form { Some(path.clone()) } else { None })
        .collect()
}

fn polygons<'a>(shapes: &'a [&Shape]) -> impl Iterator<Item = Polygon> + 'a {
    shapes
        .iter()
        .filter_map(|shape| if let Form::Area(polygon) = &shape.form { Some(polygon.clone()) } else { None })
}

fn closed(paths: Vec<LineString>, gap: f64) -> Result<Vec<LineString>> {
    let Joined { rings, open } = linework::join(paths, gap);
    let Some(open) = open.first() else { return Ok(rings) };
    let cause = format!("an outline is open between {} and {}", spot(open[0]), spot(open[open.0.len() - 1]));
    Err(Error::input(cause, "close it, or raise `layers.gap`"))
}

/// One for each name that the shapes have, and one for each shape that has none.
fn regions(shapes: &[&Shape], kind: &str, gap: f64) -> Result<Vec<Region>> {
    let mut parts: Vec<(Option<&String>, MultiPolygon, Vec<LineString>)> = Vec::new();
    let mut loose = Vec::new();
    for shape in shapes {
        let (area, line) = match &shape.form {
            Form::Area(polygon) => (areas::merge(vec![polygon.clone()])?, None),
            Form::Path(path) if shape.name.is_none() => {
                loose.push(path.clone());
                continue;
            }
            Form::Path(path) if path.is_closed() => (areas::merge(vec![areas::filled(path)])?, None),
            Form::Path(path) if kind == "exit" => (MultiPolygon::empty(), Some(path.clone())),
            Form::Path(path) => (linework::band(path, EXIT_REACH), None),
            Form::Point(point) => (linework::square(*point, EXIT_REACH), None),
        };
        match parts.iter_mut().find(|(name, ..)| name.is_some() && *name == shape.name.as_ref()) {
            Some((_, known, lines)) => {
                *known = areas::union([&*known, &area]);
                lines.extend(line);
            }
            None => parts.push((shape.name.as_ref(), area, Vec::from_iter(line))),
        }
    }
    let Joined { rings, open } = if kind == "exit" {
        linework::join(loose, gap)
    } else {
        Joined { rings: closed(loose, gap)?, open: Vec::new() }
    };
    for ring in &rings {
        parts.push((None, areas::merge(vec![areas::filled(ring)])?, Vec::new()));
    }
    parts.extend(open.into_iter().map(|path| (None, MultiPolygon::empty(), vec![path])));
    let mut unused = (1..).map(|number| format!("{kind}-{number}"));
    let mut fresh = || {
        unused.find(|name| shapes.iter().all(|shape| shape.name.as_ref() != Some(name))).unwrap_or_default()
    };
    let region = |(name, area, lines): (Option<&String>, _, _)| Region {
        name: name.cloned().unwrap_or_else(&mut fresh),
        area,
        lines: MultiLineString(lines),
    };
    Ok(parts.into_iter().map(region).collect())
}
