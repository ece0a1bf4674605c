//! The diamonds above the ruler. Each stands for all the keyframes at one time.

use eframe::egui::accesskit::Role;
use eframe::egui::emath::{remap, remap_clamp};
use eframe::egui::{Color32, CursorIcon, Rangef, Rect, Response, Sense, Ui, Vec2, WidgetInfo, pos2, vec2};
use teem::schema::{Kind, Param, key_path, to_toml};
use teem::{Command, Error, Result};

use super::{Icon, theme};
use crate::drivers::{Driver, Playhead};
use crate::inspector::{caption, title};
use crate::session::Session;

/// The side of a diamond's square, in points.
const SIZE: f32 = 14.0;

/// Diamonds that crowd one another shrink, down to this many points.
const LEAST_SIZE: f32 = 6.0;

/// A diamond within this many points of the one before it is left out.
const LEAST_GAP: f32 = 2.0;

/// Shows the diamonds at the height `y`, over a ruler that spans `across` and is `length` seconds long.
pub fn keyframe_marks(ui: &mut Ui, session: &mut Session, across: Rangef, y: f32, length: f32) -> Result<()> {
    let (scene, playhead) = (session.scene().clone(), Playhead::of(session));
    let drivers = Driver::all(&scene);
    let mut keyframes = Vec::new();
    for driver in &drivers {
        keyframes.extend(driver.times().into_iter().enumerate().map(|(index, time)| (time, driver, index)));
    }
    keyframes.sort_by(|one, other| one.0.total_cmp(&other.0));

    let square = |time: f64| {
        Rect::from_center_size(pos2(remap(time as f32, 0.0..=length, across), y), Vec2::splat(SIZE))
    };
    let (mut commands, mut last_x) = (Vec::new(), f32::MIN);
    let groups = Vec::from_iter(keyframes.chunk_by(|one, other| one.0 == other.0));
    for (index, group) in groups.iter().enumerate() {
        let (time, rect) = (group[0].0, square(group[0].0));
        if rect.center().x < last_x + LEAST_GAP || time as f32 > length {
            continue;
        }
        let next_x = groups.get(index + 1).map_or(f32::MAX, |next| square(next[0].0).center().x);
        let room = (rect.center().x - last_x).min(next_x - rect.center().x).clamp(LEAST_SIZE, SIZE);
        last_x = rect.center().x;
        let rect = rect.shrink2(vec2((SIZE - room) / 2.0, 0.0));
        let label = format!("Keyframes at {time} s");
        let response = ui.interact(rect, ui.make_persistent_id(&label), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));

        let pointer =
            response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped());
        let dragged = pointer.map(|at| playhead.snap(remap_clamp(at.x, across, 0.0..=length).into()));
        let (size, color) = match response.hovered() || dragged.is_some() {
            true => (SIZE, Color32::WHITE),
            false => (room, theme::KEYFRAME),
        };
        Icon::Keyframe.paint(
            ui.painter(),
            square(dragged.unwrap_or(time)).shrink((SIZE - size) / 2.0),
            color,
        );

        if response.clicked() {
            session.timeline.is_playing = false;
            session.timeline.seek(time)?;
        }
        if let Some(to) = dragged.filter(|to| response.drag_stopped() && *to != time) {
            if group.iter().any(|(_, driver, _)| driver.times().contains(&to)) {
                return Err(Error::input(
                    format!("that value has a keyframe at {to} s"),
                    "drop it beside that",
                ));
            }
            commands.extend(group.iter().flat_map(|(_, driver, index)| driver.move_keyframe(*index, to)));
        }
        response.context_menu(|ui| {
            for (_, driver, index) in *group {
                commands.extend(menu(ui, driver, *index));
            }
        });
        tooltip(response, &label, group);
    }
    if !commands.is_empty() {
        session.edit(commands);
    }
    Ok(())
}

fn tooltip(response: Response, label: &str, group: &[(f64, &Driver, usize)]) {
    response.on_hover_cursor(CursorIcon::ResizeHorizontal).on_hover_ui(|ui| {
        ui.colored_label(theme::KEYFRAME, label);
        for (_, driver, index) in group {
            ui.label(format!("{}: {}", caption(&driver.target), to_toml(&driver.values()[*index])));
        }
        ui.weak("Click to go there, drag to move, right-click for more.");
    });
}

/// Shows what can be done to one keyframe, and returns the edits that were chosen.
fn menu(ui: &mut Ui, driver: &Driver, index: usize) -> Vec<Command> {
    let mut commands = Vec::new();
    ui.weak(caption(&driver.target));
    let name = format!("Remove this keyframe of {}", key_path(&driver.target));
    if ui.button("Remove this keyframe").accessible_name(name).clicked() {
        commands = driver.remove_keyframe(index);
    }
    let drivers = Param::scene().child(&serde_json::Value::Null, "drivers");
    let easing =
        drivers.and_then(|drivers| drivers.child(driver.table, driver.name)?.child(driver.table, "easing"));
    if let Some(Param { kind: Kind::Choice(words), default, .. }) = easing {
        ui.menu_button("Easing", |ui| {
            let current = driver.table.get("easing").or(default.as_ref());
            for (word, meaning) in words {
                let option = ui.selectable_label(current.is_some_and(|current| current == word), title(word));
                if option.on_hover_text(meaning).clicked() {
                    commands.push(Command::set(driver.path("easing"), to_toml(&word.as_str().into())));
                }
            }
        });
    }
    commands
}
