//! Seams: pairs of vertices that are drawn together at the start, and then held together.

use std::collections::VecDeque;

use teem_compute::Backend;
use teem_compute::columns::{Columns, HostColumns, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};
use teem_core::Result;

use crate::ClothSpec;
use crate::contacts::{Contact, Contacts, Finder, RECOVERY};
use crate::schedule::Schedule;
use crate::state::{ClothMesh, POSITION};

/// A stitch that is still open pulls with the tension of this strain, so panels that are too small for the body leave a
/// gap and do not cut into it.
const OPEN_STRAIN: f32 = 0.02;

/// One that has closed holds up to this strain.
const CLOSED_STRAIN: f32 = 1.0;

/// A stitch has closed when it is this share of an edge long.
const CLOSED: f32 = 0.25;

/// A stitch can always give the whole cloth this acceleration together with the others, in m/s².
const LEAST_ACCELERATION: f32 = 200.0;

/// The greatest speed at which a stitch closes once the sewing is over, in m/s.
const CLOSING_SPEED: f32 = 1.0;

teem_compute::columns! {
    /// A stitch.
    STITCH {
        /// The vertices that it joins.
        JOINED: [u32; 2],
    }
}

/// All the stitches of a cloth.
pub(crate) struct Seams {
    pairs: Vec<[u32; 2]>,
    columns: Columns,
}

impl Seams {
    pub fn new(backend: &Backend, spec: &ClothSpec) -> Result<Option<Self>> {
        let pairs = spec.seams.values().flat_map(|seam| seam.from.iter().zip(&seam.to));
        let pairs = Vec::from_iter(pairs.filter(|(from, to)| from != to).map(|(from, to)| [*from, *to]));
        if pairs.is_empty() {
            return Ok(None);
        }
        let mut columns = HostColumns::new(STITCH, pairs.len())?;
        pairs.iter().enumerate().for_each(|(row, pair)| columns.set_value(JOINED, row, *pair));
        Ok(Some(Self { pairs, columns: backend.upload(columns)? }))
    }

    pub fn len(&self) -> usize {
        self.pairs.len()
    }

    /// For each vertex, the stitch that the fewest edges lead to: its near end, and its far one.
    pub fn nearest_stitches(&self, mesh: &ClothMesh) -> Vec<Option<[u32; 2]>> {
        let ends = self.pairs.iter().flat_map(|&[from, to]| [(from, [from, to]), (to, [to, from])]);
        let (mut nearest, mut open) = (vec![None; mesh.len()], VecDeque::from_iter(ends));
        while let Some((id, stitch)) = open.pop_front() {
            if nearest[id as usize].is_none() {
                nearest[id as usize] = Some(stitch);
                open.extend(
                    mesh.fans[id as usize]
                        .iter()
                        .flat_map(|corner| corner.others)
                        .map(|other| (other, stitch)),
                );
            }
        }
        nearest
    }

    /// Appends the stitches' contacts, `time_left` seconds before they are to be closed.
    pub fn find(
        &mut self,
        mesh: &ClothMesh,
        schedule: &Schedule,
        time_left: f32,
        vertices: &Columns,
        contacts: &mut Contacts,
    ) -> Result<()> {
        let least = LEAST_ACCELERATION * mesh.len() as f32 / self.len() as f32;
        let grip = |strain: f32| {
            (schedule.stiffness.x * strain * mesh.spacing / mesh.unit_area as f32).max(least) * schedule.pass
        };
        let finder = FindStitches {
            rate: 1.0 / time_left.max(schedule.interval() / RECOVERY),
            speed: if time_left > schedule.interval() / RECOVERY {
                100.0 * CLOSING_SPEED
            } else {
                CLOSING_SPEED
            },
            first_key: contacts.keys.stitches,
            closed: CLOSED * mesh.spacing,
            grips: [OPEN_STRAIN, CLOSED_STRAIN].map(grip),
        };
        contacts.find(&finder, &mut self.columns, &[vertices])
    }
}

/// Gives each stitch its contact. The input is the vertices.
struct FindStitches {
    /// The share of its length by which a stitch closes in a second, and the cap on that in m/s.
    rate: f32,
    speed: f32,
    /// The length at which it has closed, in meters.
    closed: f32,
    /// Its grip while it is open, and after that.
    grips: [f32; 2],
    first_key: u32,
}

impl Finder for FindStitches {
    #[inline(always)]
    fn find<L: Lane>(
        &self,
        index: Word<L>,
        stitch: &mut impl Write<L>,
        inputs: &[impl RandomAccess<L>],
        mut found: impl FnMut(Mask<L>, Contact<L>),
    ) {
        let [vertices] = inputs else { unreachable!() };
        let [from, to] = stitch.get(JOINED);
        let offset = vertices.at(to).get(POSITION) - vertices.at(from).get(POSITION);
        let velocity = (offset * Float::param(self.rate)).capped(Float::param(self.speed));
        let grip = offset
            .length()
            .gt(Float::param(self.closed))
            .select(Float::param(self.grips[0]), Float::param(self.grips[1]));
        found(
            Mask::splat(true),
            Contact::gripping(
                index + Word::param(self.first_key),
                [from, to, from],
                Vec3::splat([1.0, -1.0, 0.0]),
                velocity,
                grip,
            ),
        );
    }
}
