//! Selecting things and moving them.
//!
//! Any table with a `position` gets a handle, so a new kind of force, collider or emitter needs nothing
//! here. A drag on the handle moves it across the view, and one on an arrow moves it along that axis.

use eframe::egui::{
    self, Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Stroke, vec2,
};
use glam::DVec3;
use serde_json::{Value, json};
use teem::internal::core::text::key_path;
use teem::internal::{Kind, Param};
use teem::{Command, Scene};

use super::{Stage, Tool, outline, trace};
use crate::chrome::theme;
use crate::inspector::{is_driven, to_toml};
use crate::session::Keys;
use crate::viewport::Lens;

/// In points: how near the mouse must come to a handle or an arrow.
const REACH: f32 = 10.0;

/// In points.
const ARROW_LENGTH: f64 = 76.0;

/// In points: a press that moves less than this only selects.
const SLACK: f32 = 3.0;

#[derive(Default)]
pub struct Select {
    grip: Option<Grip>,
}

/// Something that has a place.
struct Thing<'a> {
    /// Its table, which is a force, collider or system, or lies within one.
    keys: Keys,
    table: &'a Value,
    position: DVec3,
}

struct Grip {
    /// The dotted path of the position that moves.
    key: String,
    start: DVec3,
    pressed_at: Pos2,
    axis: Option<usize>,
    has_moved: bool,
}

impl Tool for Select {
    fn hint(&self) -> &'static str {
        "Click to select  ·  Drag a dot or an arrow to move it  ·  Right-drag to orbit"
    }

    fn press(&mut self, at: Pos2, button: PointerButton, stage: &mut Stage) -> bool {
        if button != PointerButton::Primary {
            return false;
        }
        let scene = stage.session.scene().clone();
        let things = things(&scene);
        let picked = pick(&things, at, stage);
        stage.session.selection = picked.map(|(thing, _)| thing.owner().to_vec());
        self.grip = picked.map(|(thing, axis)| Grip {
            key: thing.position_key(),
            start: thing.position,
            pressed_at: at,
            axis,
            has_moved: false,
        });
        self.grip.is_some()
    }

    fn drag(&mut self, path: &[Pos2], stage: &mut Stage) {
        let (Some(grip), Some(&at)) = (&mut self.grip, path.last()) else { return };
        grip.has_moved |= at.distance(grip.pressed_at) > SLACK;
        let Some(place) = grip.place(at, stage.lens).filter(|_| grip.has_moved) else { return };
        stage.session.edit(vec![Command::set(&grip.key, to_toml(&json!(place.to_array())))]);
    }

    fn release(&mut self, _: &mut Stage) {
        self.grip = None;
    }

    fn mark(&self, painter: &Painter, hover: Option<Pos2>, stage: &Stage) -> CursorIcon {
        let things = things(stage.session.scene());
        let hovered = hover.filter(|_| self.grip.is_none()).and_then(|at| pick(&things, at, stage));
        for thing in &things {
            let is_selected = thing.is_selected(stage);
            let is_hovered = hovered.is_some_and(|(other, _)| other.keys == thing.keys);
            let color = if is_selected { theme::ACCENT } else { Color32::WHITE };
            if is_selected || is_hovered {
                for line in thing.outline(stage.lens) {
                    trace(painter, stage.lens, &line, Stroke::new(1.5, color));
                }
            }
            if is_selected {
                let lit = self.grip.as_ref().map_or(hovered.and_then(|(_, axis)| axis), |grip| grip.axis);
                thing.draw_arrows(painter, stage.lens, lit);
            }
            thing.draw_handle(painter, stage.lens, color, is_selected || is_hovered);
        }
        if hovered.is_some() || self.grip.is_some() { CursorIcon::Move } else { CursorIcon::Default }
    }
}

impl Grip {
    /// Where the thing goes with the mouse at `at`.
    fn place(&self, at: Pos2, lens: &Lens) -> Option<DVec3> {
        // Along an axis, the mouse moves on that plane through the axis which faces the camera best.
        let along = self.axis.map_or(DVec3::ZERO, |axis| DVec3::AXES[axis]);
        let normal = (lens.forward() - along * lens.forward().dot(along)).try_normalize()?;
        let shift =
            lens.hit_plane(at, self.start, normal)? - lens.hit_plane(self.pressed_at, self.start, normal)?;
        let free = lens.round(self.start + shift);
        let mut place = self.start;
        match self.axis {
            Some(axis) => place[axis] = free[axis],
            None => place = free,
        }
        Some(place)
    }
}

/// Those whose positions are live, and not set by a driver.
fn things(scene: &Scene) -> Vec<Thing<'_>> {
    fn gather<'a>(keys: Keys, param: &Param, table: &'a Value, found: &mut Vec<Thing<'a>>) {
        let position =
            param.keys(table).and_then(|keys| keys.get("position")).filter(|param| !param.structural);
        let position = position.and_then(|param| table.get("position").or(param.default.as_ref()));
        if let Some(position) = position.and_then(outline::vector) {
            found.push(Thing { keys: keys.clone(), table, position });
        }
        for (key, member) in table.as_object().into_iter().flatten().filter(|(_, member)| member.is_object())
        {
            let child = param.child(table, key);
            if let Some(child) =
                child.filter(|child| !keys.is_empty() || matches!(child.kind, Kind::Named(_)))
            {
                gather([keys.as_slice(), std::slice::from_ref(key)].concat(), child, member, found);
            }
        }
    }
    let mut found = Vec::new();
    gather(Vec::new(), Param::scene(), scene.values(), &mut found);
    found.retain(|thing| !is_driven(scene, &thing.position_key()));
    found
}

/// What the mouse is on: a handle, else an arrow of the selection, else the smallest shape around it.
fn pick<'a, 'b>(things: &'a [Thing<'b>], at: Pos2, stage: &Stage) -> Option<(&'a Thing<'b>, Option<usize>)> {
    fn least<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
    }
    let lens = stage.lens;
    // Of handles in one place, the selected one wins, so that each can be reached from the inspector.
    let handles = things.iter().filter_map(|thing| {
        let distance = lens.project(thing.position)?.distance(at);
        (distance < REACH).then(|| (if thing.is_selected(stage) { -1.0 } else { distance }, (thing, None)))
    });
    let arrows = things.iter().filter(|thing| thing.is_selected(stage)).flat_map(|thing| {
        (0..3).filter_map(move |axis| {
            let distance = distance_to_segment(at, thing.arrow(axis, lens)?);
            (distance < REACH).then_some((distance, (thing, Some(axis))))
        })
    });
    let shapes = things.iter().filter_map(|thing| {
        let corners: Vec<Pos2> =
            thing.outline(lens).concat().into_iter().filter_map(|at| lens.project(at)).collect();
        let bounds = Rect::from_points(&corners);
        bounds.contains(at).then(|| (bounds.area(), (thing, None)))
    });
    least(handles).or_else(|| least(arrows)).or_else(|| least(shapes))
}

fn distance_to_segment(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = ((point - from).dot(to - from) / (to - from).length_sq()).clamp(0.0, 1.0);
    point.distance(from.lerp(to, share))
}

impl Thing<'_> {
    /// The force, collider or system that it is or belongs to.
    fn owner(&self) -> &[String] {
        &self.keys[..2]
    }

    fn position_key(&self) -> String {
        format!("{}.position", key_path(&self.keys))
    }

    fn is_selected(&self, stage: &Stage) -> bool {
        stage.session.selection.as_deref() == Some(self.owner())
    }

    fn outline(&self, lens: &Lens) -> Vec<Vec<DVec3>> {
        outline::lines(self.table, self.position, ARROW_LENGTH * lens.scale_at(self.position))
    }

    /// Its ends on the screen, unless it points nearly at the camera.
    fn arrow(&self, axis: usize, lens: &Lens) -> Option<[Pos2; 2]> {
        let tip = self.position + DVec3::AXES[axis] * ARROW_LENGTH * lens.scale_at(self.position);
        let ends = [lens.project(self.position)?, lens.project(tip)?];
        (ends[0].distance(ends[1]) > 2.0 * REACH).then_some(ends)
    }

    fn draw_arrows(&self, painter: &Painter, lens: &Lens, lit: Option<usize>) {
        for axis in 0..3 {
            let Some([base, tip]) = self.arrow(axis, lens) else { continue };
            let color = if lit == Some(axis) { Color32::WHITE } else { theme::AXES[axis] };
            let along = (tip - base).normalized();
            let (neck, wing) = (tip - along * 13.0, along.rot90() * 5.5);
            painter.line_segment([base, neck], Stroke::new(4.5, Color32::from_black_alpha(90)));
            painter.line_segment([base, neck], Stroke::new(2.5, color));
            painter.add(egui::Shape::convex_polygon(
                vec![tip, neck - wing, neck + wing],
                color,
                Stroke::NONE,
            ));
        }
    }

    fn draw_handle(&self, painter: &Painter, lens: &Lens, color: Color32, is_named: bool) {
        let Some(center) = lens.project(self.position) else { return };
        painter.circle(center, if is_named { 6.0 } else { 4.5 }, color, Stroke::new(1.5, theme::PANEL));
        if is_named {
            let name =
                painter.layout_no_wrap(self.keys[1..].join(" "), FontId::proportional(13.0), Color32::WHITE);
            let rect = Align2::RIGHT_TOP.anchor_size(center + vec2(-14.0, 12.0), name.size());
            painter.rect_filled(rect.expand2(vec2(6.0, 3.0)), 4, theme::GLASS);
            painter.galley(rect.min, name, Color32::WHITE);
        }
    }
}
