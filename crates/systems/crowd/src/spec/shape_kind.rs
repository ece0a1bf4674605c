//! The kinds of shape that scene keys take, and reading them.

use geo::MultiPolygon;
use teem_core::{Assets, Error, Result};
use teem_geometry::plan::{self, Shapes};

/// The kind of shape that a scene key takes.
#[derive(Clone, Copy)]
pub(crate) enum ShapeKind {
    Area,
    Line,
    Either,
}

impl ShapeKind {
    pub fn read(self, assets: &dyn Assets, source: &str) -> Result<Shapes> {
        let nothing = Shapes {
            areas: MultiPolygon(Vec::new()),
            lines: geo::MultiLineString(Vec::new()),
            points: Vec::new(),
        };
        let shapes = match self {
            Self::Area => Shapes { areas: plan::area(assets, source)?, ..nothing },
            Self::Line => Shapes { lines: plan::lines(assets, source)?, ..nothing },
            Self::Either => plan::geometry(assets, source)?,
        };
        if !shapes.points.is_empty() || (shapes.areas.0.is_empty() && shapes.lines.0.is_empty()) {
            let remedy = "give a `POLYGON` or a `LINESTRING`; a point to walk to belongs under `goals`";
            return Err(Error::input("this is neither an area nor a line", remedy));
        }
        Ok(shapes)
    }
}
