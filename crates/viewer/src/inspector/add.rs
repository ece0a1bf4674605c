//! The menu that adds forces, colliders and systems.

use eframe::egui::Ui;
use teem::Command;
use teem::internal::core::text::key_path;
use teem::internal::{Kind, Param};

use super::templates::{Site, blank_keys, free_name};
use super::{sections, title, to_toml};
use crate::session::{Keys, Session};
use crate::viewport::Lens;

struct Offer<'a> {
    variant: Option<&'a str>,
    description: &'a str,
    keys: Keys,
    command: Command,
}

/// Returns whether something was added, which is then the selection.
pub fn add_menu(ui: &mut Ui, session: &mut Session, lens: &Lens) -> bool {
    let mut chosen = None;
    for (section, _, entry) in sections() {
        let mut offers = offers(session, &Site::seen_through(lens), section, entry).into_iter().peekable();
        let has_variants = offers.peek().is_some_and(|offer| offer.variant.is_some());
        let list = |ui: &mut Ui| {
            for offer in offers {
                let name = offer.variant.unwrap_or(singular(section));
                if ui.button(title(name)).on_hover_text(offer.description).clicked() {
                    chosen = Some(offer);
                }
            }
        };
        if has_variants {
            ui.menu_button(title(singular(section)), list);
        } else {
            ui.scope(list);
        }
    }
    let added = chosen.and_then(|offer| session.edit(vec![offer.command]).then_some(offer.keys));
    added.map(|keys| session.selection = Some(keys)).is_some()
}

/// What can be added to a section without asking for more, such as a file's name.
fn offers<'a>(session: &Session, site: &Site, section: &str, entry: &'a Param) -> Vec<Offer<'a>> {
    let variants: Vec<(Option<&str>, &Param)> = match &entry.kind {
        Kind::Variants { tables, .. } => {
            tables.iter().map(|(word, table)| (Some(word.as_str()), table)).collect()
        }
        _ => vec![(None, entry)],
    };
    let offer =
        |(variant, param): (Option<&'a str>, &'a Param)| {
            let name = free_name(session.scene(), section, variant.unwrap_or(singular(section)));
            let keys = vec![section.to_owned(), name];
            let table = site.table(entry, variant);
            let command = Command::set(key_path(&keys), to_toml(&table));
            let is_whole = blank_keys(&table).is_empty();
            (is_whole && session.scene().clone().edit(std::slice::from_ref(&command)).is_ok())
                .then_some(Offer { variant, description: &param.description, keys, command })
        };
    variants.into_iter().filter_map(offer).collect()
}

fn singular(section: &str) -> &str {
    if section == "particles" { "emitter" } else { section.trim_end_matches('s') }
}
