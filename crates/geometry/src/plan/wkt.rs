//! Well-known text (OGC 06-103r4), with the `SRID=…;` prefix and the untagged heights that PostGIS writes.
//!
//! The `wkt` crate reads neither, passes over whatever follows the first shape, and gives no place in its errors.

use geo::{Coord, LineString, MultiPolygon, Polygon};
use teem_core::Error;

use super::coordinates::CoordinateSystem;
use super::drawing::{Drawing, Geometry, Shape};

/// An error comes with the byte at which it lies.
type Result<T> = std::result::Result<T, (Error, usize)>;

const KINDS: [&str; 8] = [
    "POINT",
    "LINESTRING",
    "LINEARRING",
    "POLYGON",
    "MULTIPOINT",
    "MULTILINESTRING",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
];

const EXAMPLE: &str = "write it as in `POLYGON ((0 0, 4.5 0, 4.5 3, 0 3, 0 0))`";

/// The deepest nesting of collections within collections.
const MAX_DEPTH: usize = 16;

/// Whether `source` is WKT itself, and not a file's name.
pub fn is_inline(source: &str) -> bool {
    let source = source.trim().to_ascii_uppercase();
    let has_extension = source.rsplit_once('.').is_some_and(|(_, end)| {
        end.starts_with(char::is_alphabetic) && end.chars().all(char::is_alphanumeric)
    });
    !has_extension && (source.contains('(') || source.ends_with(" EMPTY"))
}

/// Writes an area as one `POLYGON`, or else as a `MULTIPOLYGON`.
pub fn to_wkt(area: &MultiPolygon) -> String {
    fn list(items: impl Iterator<Item = String>) -> String {
        format!("({})", items.collect::<Vec<_>>().join(", "))
    }
    let ring = |ring: &LineString| list(ring.coords().map(|corner| format!("{} {}", corner.x, corner.y)));
    let polygon =
        |polygon: &Polygon| list([polygon.exterior()].into_iter().chain(polygon.interiors()).map(ring));
    match &area.0[..] {
        [] => "POLYGON EMPTY".into(),
        [only] => format!("POLYGON {}", polygon(only)),
        several => format!("MULTIPOLYGON {}", list(several.iter().map(polygon))),
    }
}

/// Reads every shape in the text, as from a file with one on each line.
pub(super) fn read(text: &str, drawing: &mut Drawing) -> Result<CoordinateSystem> {
    let mut parser = Parser {
        text,
        at: 0,
        has_heights: true,
        further: None,
        heights: Vec::new(),
        shapes: &mut drawing.shapes,
    };
    let mut coordinate_system = None;
    // Exports of a table quote the text, and name its column above it.
    parser.take("WKT\n");
    loop {
        while parser.take("\"") || parser.take(";") || parser.take(",") {}
        if parser.rest().is_empty() {
            return Ok(coordinate_system.unwrap_or(CoordinateSystem::Length(1.0)));
        }
        if parser.take("SRID") {
            parser.expect("=")?;
            let own = CoordinateSystem::of_code(parser.number()? as u32);
            if *coordinate_system.get_or_insert_with(|| own.clone()) != own {
                return Err((
                    Error::input("this shape has another SRID than the first", "export all in one"),
                    parser.at,
                ));
            }
            parser.expect(";")?;
        }
        parser.geometry(0)?;
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// Whether a third number is a height, and not a measure.
    has_heights: bool,
    /// How many numbers follow x and y in each corner of the shape being read.
    further: Option<usize>,
    /// The heights of the corners of the shape being read.
    heights: Vec<f64>,
    shapes: &'a mut Vec<Shape>,
}

impl<'a> Parser<'a> {
    fn geometry(&mut self, depth: usize) -> Result<()> {
        let letters = self.run(|letter| letter.is_ascii_alphabetic()).to_ascii_uppercase();
        let Some(kind) = KINDS.into_iter().find(|kind| *kind == letters.trim_end_matches(['Z', 'M'])) else {
            let remedy = if letters.contains("CURVE") || letters.contains("CIRCULAR") {
                "export the curves as straight pieces"
            } else {
                EXAMPLE
            };
            return Err((Error::input("expected a kind of shape, such as `POLYGON`", remedy), self.at));
        };
        if depth > MAX_DEPTH {
            return Err((Error::input("the collections are nested too deeply", "flatten them"), self.at));
        }
        self.at += kind.len();
        self.has_heights = self.take("Z") | !self.take("M");
        match kind {
            "POINT" => self.point(),
            "LINESTRING" | "LINEARRING" => self.path(),
            "POLYGON" => self.polygon(),
            "MULTIPOINT" => self.list(Self::point).map(drop),
            "MULTILINESTRING" => self.list(Self::path).map(drop),
            "MULTIPOLYGON" => self.list(Self::polygon).map(drop),
            _ => self.list(|parser| parser.geometry(depth + 1)).map(drop),
        }
    }

    fn point(&mut self) -> Result<()> {
        let is_bare = !self.rest().starts_with(['(', 'E', 'e']);
        let points = if is_bare { vec![self.corner()?] } else { self.list(Self::corner)? };
        points.into_iter().for_each(|point| self.add(Geometry::Point(point)));
        Ok(())
    }

    fn path(&mut self) -> Result<()> {
        let corners = self.list(Self::corner)?;
        self.add(Geometry::Path(LineString(corners)));
        Ok(())
    }

    fn polygon(&mut self) -> Result<()> {
        let mut rings = self.list(|parser| parser.list(Self::corner).map(LineString))?.into_iter();
        if let Some(outline) = rings.next() {
            self.add(Geometry::Area(Polygon::new(outline, rings.collect())));
        }
        Ok(())
    }

    fn add(&mut self, geometry: Geometry) {
        self.shapes.push(Shape::new(geometry, self.heights.drain(..)));
        self.further = None;
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.take("EMPTY") {
            return Ok(Vec::new());
        }
        self.expect("(")?;
        let mut items = vec![item(self)?];
        while self.take(",") {
            items.push(item(self)?);
        }
        if !self.take(")") {
            return Err((Error::input("expected `,` or `)`", EXAMPLE), self.at));
        }
        Ok(items)
    }

    fn corner(&mut self) -> Result<Coord> {
        let corner = Coord { x: self.number()?, y: self.number()? };
        let (start, mut further) = (self.at, Vec::new());
        while further.len() < 2
            && self.rest().starts_with(|next: char| next.is_ascii_digit() || "+-.".contains(next))
        {
            further.push(self.number()?);
        }
        // A lost comma joins two corners into one of four numbers.
        if *self.further.get_or_insert(further.len()) != further.len() {
            let remedy = "part corners by commas, give each as many numbers, and use decimal points";
            return Err((Error::input("this corner has not as many numbers as the first", remedy), start));
        }
        self.heights.extend(further.first().filter(|_| self.has_heights));
        Ok(corner)
    }

    fn number(&mut self) -> Result<f64> {
        let word = self.run(|letter| !letter.is_whitespace() && !"(),;".contains(letter));
        let number = word.replace('\u{2212}', "-").parse().ok().filter(|number: &f64| number.is_finite());
        let number = number.ok_or_else(|| (Error::input("expected a number", EXAMPLE), self.at))?;
        self.at += word.len();
        Ok(number)
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        if self.take(token) {
            Ok(())
        } else {
            Err((Error::input(format!("expected `{token}`"), EXAMPLE), self.at))
        }
    }

    fn take(&mut self, token: &str) -> bool {
        let is_next = self.rest().get(..token.len()).is_some_and(|next| next.eq_ignore_ascii_case(token));
        self.at += if is_next { token.len() } else { 0 };
        is_next
    }

    /// The letters of one kind that come next.
    fn run(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.rest().split(|letter| !belongs(letter)).next().unwrap_or_default()
    }

    /// What follows, past any space.
    fn rest(&mut self) -> &'a str {
        let rest = self.text[self.at..].trim_start();
        self.at = self.text.len() - rest.len();
        rest
    }
}
