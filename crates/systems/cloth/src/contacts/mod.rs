//! Contacts that join several vertices: an edge or a face on a collider, two vertices of the cloth, or a stitch.
//!
//! Each interval, the finders append to one list. In each pass, every contact then works out an impulse from the relative
//! velocity of its point, as a stiff spring with Coulomb's friction does. The impulses are summed in fixed point, so their
//! order does not matter. A vertex on a collider needs none of this: it has contact planes, which are exact.

mod colliders;
mod cpu;
#[cfg(feature = "gpu")]
mod gpu;
mod hand;
mod pinch;
mod self_collision;
mod warm_start;

use teem_compute::columns::{Column, Columns, RandomAccess, Read, Write};
use teem_compute::lane::{Float, Lane, Mask, Vec3, Word, when};
use teem_compute::{Backend, MapKernel};
use teem_core::Result;

use crate::schedule::Schedule;
use crate::solver::OWN_WEIGHT;
use crate::state::ClothMesh;
pub(crate) use colliders::{FindFeatureContacts, FindPlanes, Obstacles, lasting_part};
pub(crate) use hand::Hand;
pub(crate) use pinch::FindPinches;
pub(crate) use self_collision::SelfCollision;
pub(crate) use warm_start::Keys;

/// The greatest speed at which an overlap is undone, in m/s.
const EXIT_SPEED: f32 = 0.3;

/// The share of an overlap that an interval undoes.
pub(crate) const RECOVERY: f32 = 0.5;

/// A contact whose gap is below this many meters touches.
const TOUCHING: f32 = 1e-4;

/// A contact that bears a load undoes a gap or an overlap of up to this many meters only at this rate, in 1/s. Any quicker,
/// and the weight that hangs from it would swing ever more.
const GIVE: f32 = 1e-3;
const CREEP_RATE: f32 = 10.0;

/// The share of the relative velocity that the spring takes up in a pass, and that the damper takes away. The springs
/// of the cloth leave room for a sum of about 1 of the first and twice the second.
const STIFFNESS: f32 = 0.35;
const DAMPING: f32 = 0.35;

/// The units of the fixed-point sums: of an impulse in m/s, and of a share.
const IMPULSE_UNIT: f32 = 1.0 / (1 << 22) as f32;
const SHARE_UNIT: f32 = 1.0 / (1 << 16) as f32;

/// One impulse is at most this, in m/s, so that a vertex's sum fits a word.
const MAX_IMPULSE: f32 = 50.0;

teem_compute::columns! {
    /// A contact as it is found; see `Contact`.
    FOUND {
        /// Its place in the memory of springs.
        KEY: u32,
        /// Its vertices.
        VERTICES: [u32; 3],
        /// Their shares in its point.
        SHARES: [f32; 3],
        /// The unit normal, or zero.
        NORMAL: [f32; 3],
        /// The velocity that the point is to have, in m/s.
        TARGET: [f32; 3],
        /// The gap, in meters.
        GAP: f32,
        /// Coulomb's coefficient.
        FRICTION: f32,
        /// The impulse with which it holds beside friction, in m/s.
        GRIP: f32,
    }
}

teem_compute::columns! {
    /// A contact during the passes. An impulse is the change in a typical vertex's velocity, in m/s.
    CONTACT extends FOUND {
        /// The impulse for each m/s of relative velocity, at which all of a vertex's contacts together just stop it.
        RESPONSE: f32,
        /// The spring's impulse. Along the normal it is negative while there is a gap.
        SPRING: [f32; 3],
    }
}

teem_compute::columns! {
    /// Sums over a vertex's contacts, in fixed point.
    SUMS {
        /// The impulse in this pass.
        IMPULSE: [u32; 3],
        /// The magnitudes of its shares.
        LOAD: u32,
        /// On a GPU, the first row holds the number of contacts.
        COUNT: u32,
    }
}

/// A limit on the motion of one point, which is a weighted sum of up to three vertices.
#[derive(Clone, Copy)]
pub(crate) struct Contact<L: Lane> {
    /// A number that no other contact of the interval has; see [`Keys`].
    pub key: Word<L>,
    pub vertices: [Word<L>; 3],
    pub shares: Vec3<L>,
    /// The unit normal along which it pushes. Without one, only its grip acts.
    pub normal: Vec3<L>,
    /// The velocity of what the point touches, in m/s.
    pub velocity: Vec3<L>,
    /// How far the point may go against the normal, in meters.
    pub gap: Float<L>,
    pub friction: Float<L>,
    /// The most that it can add to a typical vertex's velocity in a pass beside friction, in m/s.
    pub grip: Float<L>,
}

impl<L: Lane> Contact<L> {
    /// A contact that gives the point a velocity, as far as its grip allows.
    #[inline(always)]
    pub fn gripping(
        key: Word<L>,
        vertices: [Word<L>; 3],
        shares: Vec3<L>,
        velocity: Vec3<L>,
        grip: Float<L>,
    ) -> Self {
        let zero = Float::splat(0.0);
        Self { key, vertices, shares, normal: Vec3::zero(), velocity, gap: zero, friction: zero, grip }
    }

    #[inline(always)]
    fn store(self, row: &mut impl Write<L>) {
        row.set(KEY, self.key);
        row.set(VERTICES, self.vertices);
        row.set(SHARES, self.shares);
        row.set(NORMAL, self.normal);
        row.set(TARGET, self.velocity);
        row.set(GAP, self.gap);
        row.set(FRICTION, self.friction);
        row.set(GRIP, self.grip);
    }
}

/// Finds contacts, for one element after another.
pub(crate) trait Finder: Sync {
    /// The elements that a thread takes at a time.
    const GRAIN: usize = 1024;

    /// Hands `found` the contacts of the elements numbered `index`, each with a mask of those that have it. Mark it
    /// `#[inline(always)]`, and call `found` outside every block.
    fn find<L: Lane>(
        &self,
        index: Word<L>,
        own: &mut impl Write<L>,
        inputs: &[impl RandomAccess<L>],
        found: impl FnMut(Mask<L>, Contact<L>),
    );
}

/// The list of an interval's contacts.
pub(crate) struct Contacts {
    backend: Backend,
    rows: Columns,
    sums: Columns,
    /// On the CPU, the number of contacts.
    len: usize,
    pub keys: Keys,
    /// The springs of the last interval's contacts.
    memory: Columns,
}

impl Contacts {
    /// Makes the list for a cloth with so many stitches. On a GPU it has a row for each key, up to a page.
    pub fn new(
        backend: &Backend,
        mesh: &ClothMesh,
        has_self_collision: bool,
        stitches: usize,
    ) -> Result<Self> {
        let keys = Keys::new(mesh, has_self_collision, stitches);
        let capacity = match backend {
            Backend::Cpu(_) => 0,
            #[cfg(feature = "gpu")]
            Backend::Gpu(_) => (keys.end as usize).min(teem_compute::gpu::PAGE),
        };
        Ok(Self {
            rows: backend.columns(CONTACT, capacity)?,
            sums: backend.columns(SUMS, mesh.len())?,
            memory: keys.memory(backend)?,
            backend: backend.clone(),
            len: 0,
            keys,
        })
    }

    pub fn clear(&mut self) {
        self.len = 0;
        clear(&mut self.sums);
    }

    /// Appends the contacts of some elements. There may be up to four other inputs.
    pub fn find(&mut self, finder: &impl Finder, elements: &mut Columns, inputs: &[&Columns]) -> Result<()> {
        match self.backend.clone() {
            Backend::Cpu(cpu) => self.find_on_cpu(&cpu, finder, elements.host_mut(), inputs)?,
            #[cfg(feature = "gpu")]
            Backend::Gpu(gpu) => self.find_on_gpu(&gpu, finder, &elements.device().pages()[0], inputs),
        }
        Ok(())
    }

    /// Readies the contacts for the passes, once all are found.
    pub fn load_springs(&mut self, schedule: &Schedule, inputs: &Columns) {
        let len = if self.backend.cpu().is_some() { self.len } else { self.rows.len() };
        self.backend.map(&LoadSprings(schedule), len, &[&self.sums, &self.memory, inputs], &mut self.rows);
    }
}

/// Sets every word to zero.
fn clear(columns: &mut Columns) {
    match columns {
        Columns::Host(host) => (0..host.layout().words()).for_each(|column| host.column_mut(column).fill(0)),
        #[cfg(feature = "gpu")]
        Columns::Device(device) => gpu::clear(device),
    }
}

/// The speed in m/s at which a gap of up to zero is brought back to that.
#[inline(always)]
pub(crate) fn exit_speed<L: Lane>(gap: Float<L>, schedule: &Schedule) -> Float<L> {
    (gap * Float::param(-RECOVERY / schedule.interval())).min(EXIT_SPEED)
}

/// What a contact adds to the `LOAD` of each of its vertices.
#[inline(always)]
fn loads<L: Lane>(shares: Vec3<L>) -> [Word<L>; 3] {
    let scaled = shares.abs() * Float::splat(1.0 / SHARE_UNIT) + Vec3::splat([0.5; 3]);
    [scaled.x.to_word(), scaled.y.to_word(), scaled.z.to_word()]
}

/// Gives each contact its response and its spring. The inputs are the sums, the memory and the solver's input.
struct LoadSprings<'a>(&'a Schedule);

impl MapKernel for LoadSprings<'_> {
    const GRAIN: usize = 1024;

    #[inline(always)]
    fn run<L: Lane>(&self, _: Word<L>, inputs: &[impl RandomAccess<L>], contact: &mut impl Write<L>) {
        let [sums, memory, solver] = inputs else { unreachable!() };
        let (Vec3 { x, y, z }, normal, gap) = (contact.get(SHARES), contact.get(NORMAL), contact.get(GAP));
        let mut weight = Float::splat(0.0);
        for (vertex, share) in contact.get(VERTICES).into_iter().zip([x, y, z]) {
            // By the Cauchy-Schwarz inequality, this is enough for any number of contacts at once.
            let load = sums.at(vertex).get(LOAD).to_float() * SHARE_UNIT;
            weight = weight + share.abs() * solver.at(vertex).get(OWN_WEIGHT) * load;
        }
        let response = weight.gt(0.0).keep(1.0 / weight.max(0.05));
        let last = warm_start::recall(contact, memory);
        let bears = last.dot(normal).gt(0.0) & gap.lt(GIVE);
        let touches = (bears | gap.lt(TOUCHING)) & weight.gt(0.0);
        let open = normal * (gap * response * Float::param(-STIFFNESS / self.0.pass));
        let given = bears.keep(gap.max(-GIVE));
        contact.set(RESPONSE, response);
        contact.set(SPRING, touches.select(last - normal * last.dot(normal).min(0.0), open));
        contact.set(
            TARGET,
            contact.get(TARGET) + normal * touches.keep(exit_speed(gap - given, self.0) - given * CREEP_RATE),
        );
    }
}

/// Takes a contact through a pass. `motion` has each vertex's `velocity`. It returns whether the contact acts, and the
/// fixed-point impulse on each of its vertices.
#[inline(always)]
fn apply<L: Lane>(
    contact: &mut impl Write<L>,
    motion: &impl RandomAccess<L>,
    velocity: Column<[f32; 3]>,
) -> (Mask<L>, [[Word<L>; 3]; 3]) {
    let (Vec3 { x, y, z }, normal, mut relative) =
        (contact.get(SHARES), contact.get(NORMAL), -contact.get(TARGET));
    for (vertex, share) in contact.get(VERTICES).into_iter().zip([x, y, z]) {
        relative = relative + motion.at(vertex).get(velocity) * share;
    }
    let stopping = relative * -contact.get(RESPONSE);
    let spring = contact.get(SPRING) + stopping * Float::splat(STIFFNESS);
    let wanted = spring + stopping * Float::splat(DAMPING);
    let (compression, push, grip) = (spring.dot(normal), wanted.dot(normal), contact.get(GRIP));
    let (acts, zero) = (push.gt(0.0) | grip.gt(0.0), [[Word::splat(0); 3]; 3]);
    let (spring, impulses) = when(
        acts,
        (normal * compression, zero),
        #[inline(always)]
        || {
            let (limit, mut impulses) = (push * contact.get(FRICTION) + grip, zero);
            let impulse = normal * push + (wanted - normal * push).capped(limit);
            let bound = Vec3::splat([MAX_IMPULSE; 3]);
            let impulse = impulse.clamp(-bound, bound) * Float::splat(1.0 / IMPULSE_UNIT);
            for (words, share) in impulses.iter_mut().zip([x, y, z]) {
                *words = [
                    (impulse.x * share).to_word(),
                    (impulse.y * share).to_word(),
                    (impulse.z * share).to_word(),
                ];
            }
            (normal * compression + (spring - normal * compression).capped(limit), impulses)
        },
    );
    contact.set(SPRING, spring);
    (acts, impulses)
}

/// A vertex's impulse in m/s, from its row of the sums.
#[inline(always)]
pub(crate) fn summed_impulse<L: Lane>(sums: &impl Read<L>) -> Vec3<L> {
    from_fixed_point(sums.get(IMPULSE))
}

#[inline(always)]
fn from_fixed_point<L: Lane>([x, y, z]: [Word<L>; 3]) -> Vec3<L> {
    Vec3::new(x.to_float(), y.to_float(), z.to_float()) * Float::splat(IMPULSE_UNIT)
}
