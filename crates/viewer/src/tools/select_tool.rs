//! Selecting things and moving them.
//!
//! Any table with a `position` gets a handle, so a new kind of force, collider or emitter needs nothing
//! here. A drag on the handle moves it across the view, and one on an arrow moves it along that axis.

use eframe::egui::{
    self, Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Stroke, vec2,
};
use glam::DVec3;
use serde_json::{Value, json};
use teem::BoundingBox;
use teem::schema::{Kind, Param, key_path};
use teem::{Command, Scene};

use super::{Tool, ToolContext, draw_polyline, outline};
use crate::chrome::theme;
use crate::drivers::{Driver, Playhead};
use crate::inspector::to_toml;
use crate::session::Keys;
use crate::viewport::Projection;

/// The mouse picks a handle or an arrow within this many points.
const PICK_RADIUS: f32 = 10.0;

/// The length of an axis arrow on the screen, in points.
const ARROW_LENGTH: f64 = 76.0;

/// A press that moves less than this many points only selects.
const DRAG_THRESHOLD: f32 = 3.0;

#[derive(Default)]
pub struct SelectTool {
    drag: Option<Drag>,
}

/// A table of the scene whose `position` can be dragged.
struct Movable<'a> {
    /// The path of its table, which is a force, collider or system, or lies within one.
    keys: Keys,
    table: &'a Value,
    position: DVec3,
    /// The box around it, if it is a collider that has one.
    bounds: Option<BoundingBox>,
}

struct Drag {
    /// The path of the position that moves.
    keys: Keys,
    start: DVec3,
    pressed_at: Pos2,
    axis: Option<usize>,
    has_moved: bool,
}

impl Tool for SelectTool {
    fn hint(&self) -> &'static str {
        "Click to select  ·  Drag a dot or an arrow to move it  ·  Right-drag to orbit"
    }

    fn press(&mut self, at: Pos2, button: PointerButton, context: &mut ToolContext) -> bool {
        if button != PointerButton::Primary {
            return false;
        }
        let scene = context.session.scene().clone();
        let movables = movables(&scene, Playhead::of(context.session));
        let picked = pick(&movables, at, context);
        context.session.selection = picked.map(|(movable, _)| movable.owner().to_vec());
        self.drag = picked.map(|(movable, axis)| Drag {
            keys: movable.position_keys(),
            start: movable.position,
            pressed_at: at,
            axis,
            has_moved: false,
        });
        self.drag.is_some()
    }

    fn drag(&mut self, path: &[Pos2], context: &mut ToolContext) {
        let (Some(drag), Some(&at)) = (&mut self.drag, path.last()) else { return };
        drag.has_moved |= at.distance(drag.pressed_at) > DRAG_THRESHOLD;
        let Some(place) = drag.place(at, context.projection).filter(|_| drag.has_moved) else { return };
        let (scene, place) = (context.session.scene().clone(), json!(place.to_array()));
        let commands = match Driver::of(&scene, &drag.keys) {
            Some(driver) => {
                context.session.timeline.is_playing = false;
                driver.set_keyframe(Playhead::of(context.session), place)
            }
            None => vec![Command::set(key_path(&drag.keys), to_toml(&place))],
        };
        context.session.edit(commands);
    }

    fn release(&mut self, _: &mut ToolContext) {
        self.drag = None;
    }

    fn draw_overlay(&self, painter: &Painter, hover: Option<Pos2>, context: &ToolContext) -> CursorIcon {
        let movables = movables(context.session.scene(), Playhead::of(context.session));
        let hovered = hover.filter(|_| self.drag.is_none()).and_then(|at| pick(&movables, at, context));
        for movable in &movables {
            let is_selected = movable.is_selected(context);
            let is_hovered = hovered.is_some_and(|(other, _)| other.keys == movable.keys);
            let color = if is_selected { theme::ACCENT } else { Color32::WHITE };
            if is_selected || is_hovered {
                for line in movable.outline(context.projection) {
                    draw_polyline(painter, context.projection, &line, Stroke::new(1.5, color));
                }
            }
            if is_selected {
                let lit = self.drag.as_ref().map_or(hovered.and_then(|(_, axis)| axis), |drag| drag.axis);
                movable.draw_arrows(painter, context.projection, lit);
            }
            movable.draw_handle(painter, context.projection, color, is_selected || is_hovered);
        }
        if hovered.is_some() || self.drag.is_some() { CursorIcon::Move } else { CursorIcon::Default }
    }
}

impl Drag {
    /// The dragged position when the mouse is at `at`.
    fn place(&self, at: Pos2, projection: &Projection) -> Option<DVec3> {
        // Along an axis, the mouse moves on that plane through the axis which faces the camera best.
        let along = self.axis.map_or(DVec3::ZERO, |axis| DVec3::AXES[axis]);
        let normal = (projection.forward() - along * projection.forward().dot(along)).try_normalize()?;
        let shift = projection.hit_plane(at, self.start, normal)?
            - projection.hit_plane(self.pressed_at, self.start, normal)?;
        let free = projection.round(self.start + shift);
        let mut place = self.start;
        match self.axis {
            Some(axis) => place[axis] = free[axis],
            None => place = free,
        }
        Some(place)
    }
}

/// Finds the tables whose positions can change during a run, and are set by keyframes or by no driver.
fn movables(scene: &Scene, playhead: Playhead) -> Vec<Movable<'_>> {
    fn collect<'a>(keys: Keys, param: &Param, table: &'a Value, found: &mut Vec<Movable<'a>>) {
        let position =
            param.keys(table).and_then(|keys| keys.get("position")).filter(|param| !param.structural);
        let position = position.and_then(|param| table.get("position").or(param.default.as_ref()));
        if let Some(position) = position.and_then(outline::vector) {
            found.push(Movable { keys: keys.clone(), table, position, bounds: None });
        }
        for (key, member) in table.as_object().into_iter().flatten().filter(|(_, member)| member.is_object())
        {
            let child = param.child(table, key);
            if let Some(child) =
                child.filter(|child| !keys.is_empty() || matches!(child.kind, Kind::Named(_)))
            {
                collect([keys.as_slice(), std::slice::from_ref(key)].concat(), child, member, found);
            }
        }
    }
    let mut found = Vec::new();
    collect(Vec::new(), Param::scene(), scene.values(), &mut found);
    let drivers = Driver::all(scene);
    found.retain_mut(|movable| {
        let keys = movable.position_keys();
        let Some(driver) = drivers.iter().find(|driver| driver.target == keys) else { return true };
        let keyed = driver.has_keyframes().then(|| driver.value_at(scene, playhead)).flatten();
        keyed.as_ref().and_then(outline::vector).map(|position| movable.position = position).is_some()
    });
    for movable in found.iter_mut().filter(|movable| movable.keys[0] == "colliders") {
        movable.bounds = scene.collider_bounds(&movable.keys[1]);
        if let Some(bounds) = movable.bounds.as_mut().filter(|_| movable.keys.len() == 2) {
            bounds.center = movable.position.to_array();
        }
    }
    found
}

/// What the mouse is on: a handle, else an arrow of the selection, else the smallest shape around it.
fn pick<'a, 'b>(
    movables: &'a [Movable<'b>],
    at: Pos2,
    context: &ToolContext,
) -> Option<(&'a Movable<'b>, Option<usize>)> {
    fn least<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
    }
    let projection = context.projection;
    // Of handles in one place, the selected one wins, so that each can be reached from the inspector.
    let handles = movables.iter().filter_map(|movable| {
        let distance = projection.project(movable.position)?.distance(at);
        (distance < PICK_RADIUS)
            .then(|| (if movable.is_selected(context) { -1.0 } else { distance }, (movable, None)))
    });
    let arrows = movables.iter().filter(|movable| movable.is_selected(context)).flat_map(|movable| {
        (0..3).filter_map(move |axis| {
            let distance = distance_to_segment(at, movable.arrow(axis, projection)?);
            (distance < PICK_RADIUS).then_some((distance, (movable, Some(axis))))
        })
    });
    let shapes = movables.iter().filter_map(|movable| {
        let corners: Vec<Pos2> = movable
            .outline(projection)
            .concat()
            .into_iter()
            .filter_map(|at| projection.project(at))
            .collect();
        let bounds = Rect::from_points(&corners);
        bounds.contains(at).then(|| (bounds.area(), (movable, None)))
    });
    least(handles).or_else(|| least(arrows)).or_else(|| least(shapes))
}

fn distance_to_segment(point: Pos2, [from, to]: [Pos2; 2]) -> f32 {
    let share = ((point - from).dot(to - from) / (to - from).length_sq()).clamp(0.0, 1.0);
    point.distance(from.lerp(to, share))
}

impl Movable<'_> {
    /// The force, collider or system that it is or belongs to.
    fn owner(&self) -> &[String] {
        &self.keys[..2]
    }

    fn position_keys(&self) -> Keys {
        [&self.keys[..], &["position".to_owned()]].concat()
    }

    fn is_selected(&self, context: &ToolContext) -> bool {
        context.session.selection.as_deref() == Some(self.owner())
    }

    fn outline(&self, projection: &Projection) -> Vec<Vec<DVec3>> {
        outline::lines(
            self.table,
            self.bounds,
            self.position,
            ARROW_LENGTH * projection.scale_at(self.position),
        )
    }

    /// An axis arrow's ends on the screen, unless it points nearly at the camera.
    fn arrow(&self, axis: usize, projection: &Projection) -> Option<[Pos2; 2]> {
        let tip = self.position + DVec3::AXES[axis] * ARROW_LENGTH * projection.scale_at(self.position);
        let ends = [projection.project(self.position)?, projection.project(tip)?];
        (ends[0].distance(ends[1]) > 2.0 * PICK_RADIUS).then_some(ends)
    }

    fn draw_arrows(&self, painter: &Painter, projection: &Projection, lit: Option<usize>) {
        for axis in 0..3 {
            let Some([base, tip]) = self.arrow(axis, projection) else { continue };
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

    fn draw_handle(&self, painter: &Painter, projection: &Projection, color: Color32, is_named: bool) {
        let Some(center) = projection.project(self.position) else { return };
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
