//! The properties of a feature in an indoor map, as OpenStreetMap's Simple Indoor Tagging defines them.

use super::spec::Unit;

/// What a feature is in an indoor map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum FeatureKind {
    Room,
    OpenArea,
    /// The outline of a whole level.
    Level,
    Wall,
    Column,
    Door,
    LockedDoor,
    Entrance,
}

/// What a feature's properties say of its place in a building.
#[derive(Clone)]
pub(super) struct Tags {
    /// The feature's levels as written: `0`, `-1;0` or `1-3`. It is empty for a feature that has none.
    pub levels: String,
    pub is_indoor: bool,
    pub feature_kind: Option<FeatureKind>,
    /// A door's width, in meters.
    pub width: Option<f64>,
}

impl Tags {
    /// `property` gives the value of the first of some keys that the feature has.
    pub fn read(property: impl Fn(&[&str]) -> Option<String>) -> Self {
        let indoor = property(&["indoor"]);
        let entrance = property(&["entrance", "exit"]).filter(|kind| kind != "no");
        // An emergency exit is often tagged as having no access at other times.
        let is_for_escape = entrance.as_deref() == Some("emergency")
            || property(&["exit"]).is_some_and(|kind| kind == "emergency");
        let is_locked = property(&["access"]).as_deref() == Some("no") && !is_for_escape;
        let feature_kind = match (indoor.as_deref(), property(&["barrier"]).as_deref()) {
            (Some("room"), _) => Some(FeatureKind::Room),
            (Some("corridor" | "area"), _) => Some(FeatureKind::OpenArea),
            (Some("level"), _) => Some(FeatureKind::Level),
            (Some("wall"), _) | (_, Some("wall" | "fence" | "handrail" | "railing")) => {
                Some(FeatureKind::Wall)
            }
            (Some("column"), _) => Some(FeatureKind::Column),
            _ if is_locked && (entrance.is_some() || property(&["door"]).is_some()) => {
                Some(FeatureKind::LockedDoor)
            }
            // An entrance of the kind `entrance` leads in alone.
            _ if entrance.as_ref().is_some_and(|kind| kind != "entrance") => Some(FeatureKind::Entrance),
            (Some("door"), _) => Some(if is_locked { FeatureKind::LockedDoor } else { FeatureKind::Door }),
            _ => property(&["door"]).map(|_| FeatureKind::Door),
        };
        let levels = [property(&["level", "floor", "storey"]), property(&["repeat_on"])];
        Self {
            levels: levels.into_iter().flatten().collect::<Vec<_>>().join(";"),
            is_indoor: indoor.is_some() && feature_kind.is_some(),
            feature_kind,
            width: property(&["door:width", "width"]).and_then(|width| meters(&width)),
        }
    }

    pub fn is_on(&self, level: f64) -> bool {
        self.levels.split(';').filter_map(range).any(|[low, high]| (low..=high).contains(&level))
    }
}

/// Parses a range of levels from `2`, `-1`, `0-3` or `-2--1`.
fn range(text: &str) -> Option<[f64; 2]> {
    let number = |text: &str| text.trim().parse::<f64>().ok();
    let ends = |(at, _)| Some([number(&text[..at])?, number(&text[at + 1..])?]);
    number(text).map(|level| [level; 2]).or_else(|| text.match_indices('-').find_map(ends))
}

/// A door's width, from `1.2`, `1,2 m`, `120 cm` or `3'6"`. One that no door has, such as `90`, is a slip.
fn meters(text: &str) -> Option<f64> {
    let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let width = if let Some((feet, inches)) = text.split_once('\'') {
        let inches = inches.trim().trim_end_matches('"');
        0.3048 * number(feet)? + 0.0254 * if inches.is_empty() { 0.0 } else { number(inches)? }
    } else {
        let (digits, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        number(digits)? * if unit.is_empty() { 1.0 } else { Unit::from_symbol(unit.trim())?.meters() }
    };
    (0.1..=20.0).contains(&width).then_some(width)
}
