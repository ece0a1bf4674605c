//! What a drawing's entities refer to: its header, layers, blocks, styles and clipping boundaries.

use std::collections::{BTreeMap, BTreeSet};

use encoding_rs::{Encoding, UTF_8};
use teem_core::{Error, Result};

use super::records::Record;
use crate::plan::coordinates::CoordinateSystem;

/// From release 2007 on, text is UTF-8 whatever code page the header names.
const FIRST_WITH_UTF_8: &str = "AC1021";
/// The flag of a layer that is frozen.
const FROZEN: u32 = 1;

pub(super) struct Document<'a> {
    header: &'a [Record],
    pub entities: &'a [Record],
    /// Each block's `BLOCK` record and entities, by its name in lower case.
    pub blocks: BTreeMap<String, (&'a Record, &'a [Record])>,
    /// The layers that are frozen, in lower case. They hide the whole of a block that is inserted on them.
    pub frozen: BTreeSet<String>,
    /// The layers that are frozen or off, in lower case.
    pub hidden: BTreeSet<String>,
    /// The records of the `OBJECTS` section, by handle.
    objects: BTreeMap<&'a str, &'a Record>,
    /// The boundaries that XCLIP made, by the handle of the `INSERT` that each clips.
    clips: BTreeMap<&'a str, &'a Record>,
}

impl<'a> Document<'a> {
    pub fn new(records: &'a [Record]) -> Self {
        let section = |name: &str| {
            let mut sections =
                records.split(|record| record.kind == "ENDSEC").filter_map(<[Record]>::split_first);
            sections.find(|(start, _)| start.text(2) == name).map_or(&[][..], |(_, content)| content)
        };
        let blocks =
            section("BLOCKS").split(|record| record.kind == "ENDBLK").filter_map(<[Record]>::split_first);
        let layers = |is_wanted: fn(&Record) -> bool| {
            let layers =
                section("TABLES").iter().filter(|record| record.kind == "LAYER" && is_wanted(record));
            layers.map(|layer| layer.text(2).to_lowercase()).collect()
        };
        let objects: BTreeMap<_, _> =
            section("OBJECTS").iter().map(|object| (object.text(5), object)).collect();
        // A boundary lies in a dictionary within the extension dictionary of its `INSERT`.
        let owner = |object: &Record| objects.get(object.owner()).copied();
        let filters = objects
            .values()
            .filter(|object| object.kind == "SPATIAL_FILTER" && object.number(71) != Some(0.0));
        let clips = filters.filter_map(|filter| Some((owner(owner(filter)?)?.owner(), *filter))).collect();
        Self {
            header: section("HEADER"),
            entities: section("ENTITIES"),
            blocks: blocks.map(|block| (block.0.text(2).to_lowercase(), block)).collect(),
            frozen: layers(|layer| layer.has_flag(FROZEN)),
            // A layer that is off has a negative color.
            hidden: layers(|layer| {
                layer.has_flag(FROZEN) || layer.number(62).is_some_and(|color| color < 0.0)
            }),
            objects,
            clips,
        }
    }

    pub fn object(&self, handle: &str) -> Option<&'a Record> {
        self.objects.get(handle).copied()
    }

    pub fn clip_of(&self, insert: &Record) -> Option<&'a Record> {
        self.clips.get(insert.text(5)).copied()
    }

    fn variable(&self, name: &str) -> Option<&'a Record> {
        self.header.iter().find(|record| record.kind == name)
    }

    /// The text encoding that the header states. One that cannot be decoded matters only if a layer's name needs it.
    pub fn encoding(&self, records: &[Record]) -> Result<&'static Encoding> {
        let is_unicode = self.variable("$ACADVER").is_some_and(|version| version.text(1) >= FIRST_WITH_UTF_8);
        let Some(page) = self.variable("$DWGCODEPAGE").filter(|_| !is_unicode).map(|page| page.text(3))
        else {
            return Ok(UTF_8);
        };
        let name = page.to_ascii_lowercase();
        let label = match name.trim_start_matches("ansi_").trim_start_matches("dos") {
            "932" => "shift_jis".into(),
            "936" => "gbk".into(),
            "949" => "euc-kr".into(),
            "950" => "big5".into(),
            "866" => "ibm866".into(),
            number if number.parse::<u16>().is_ok() => format!("windows-{number}"),
            other => other.replace('_', "-"),
        };
        match Encoding::for_label_no_replacement(label.as_bytes()) {
            Some(encoding) => Ok(encoding),
            None if records.iter().all(|record| record.text(8).is_ascii()) => Ok(UTF_8),
            None => Err(Error::input(
                format!("the names of its layers are in the code page `{page}`, which Teem does not read"),
                "save it as a DXF of release 2007 or later",
            )),
        }
    }

    pub fn coordinate_system(&self) -> CoordinateSystem {
        let code = self.variable("$INSUNITS").and_then(|unit| unit.number(70));
        CoordinateSystem::Length(match code.unwrap_or_default() as u32 {
            1 => 0.0254,
            2 => 0.3048,
            4 => 0.001,
            5 => 0.01,
            6 => 1.0,
            7 => 1000.0,
            10 => 0.9144,
            14 => 0.1,
            21 => 1200.0 / 3937.0,
            _ => return CoordinateSystem::Unstated,
        })
    }
}
