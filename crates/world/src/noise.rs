//! Noise from hashes of lattice points, with features about one unit wide.

use teem_compute::lane::{Float, Lane, Mask, Vec3, Word};
use teem_compute::random::mix;

/// What a step along each axis adds to a lattice point's number: 2³² over the powers of the root of
/// x⁴ = x + 1, whose multiples fall far apart.
const STRIDES: [u32; 3] = [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7];

/// Makes the root mean square of [`curl`] one. It is measured, over 200,000 random points.
const CURL_SCALE: f32 = 32.67;

/// Three independent values from -1 to 1 that vary smoothly, each with a mean of zero.
#[inline(always)]
pub fn smooth<L: Lane>(place: Vec3<L>, salt: Word<L>) -> Vec3<L> {
    let cell = Vec3::new(place.x.floor(), place.y.floor(), place.z.floor());
    let (within, first) = (place - cell, number(cell, salt));
    let far = [within.x.smoothstep(), within.y.smoothstep(), within.z.smoothstep()];
    let mut sum = Vec3::zero();
    for corner in 0..8 {
        let (mut weight, mut number) = (Float::splat(1.0), first);
        for (axis, stride) in STRIDES.into_iter().enumerate() {
            (weight, number) = match corner >> axis & 1 {
                0 => (weight * (1.0 - far[axis]), number),
                _ => (weight * far[axis], number + stride),
            };
        }
        sum = sum + unpack(mix(number)).0 * weight;
    }
    sum
}

/// The exact curl of a vector of simplex noise (after Perlin). It repeats as `phase` grows by one.
#[inline(always)]
pub fn curl<L: Lane>(place: Vec3<L>, phase: Float<L>, salt: Word<L>) -> Vec3<L> {
    let skew = (place.x + place.y + place.z) * (1.0 / 3.0);
    let cell = Vec3::new((place.x + skew).floor(), (place.y + skew).floor(), (place.z + skew).floor());
    let unskew = (cell.x + cell.y + cell.z) * (1.0 / 6.0);
    let (offset, first) = (place - cell + Vec3::new(unskew, unskew, unskew), number(cell, salt));

    // The simplex's corners are reached by a step along each axis, the one with the greatest offset first.
    let (xy, yz, xz) = (offset.x.ge(offset.y), offset.y.ge(offset.z), offset.x.ge(offset.z));
    let (none, all) = ([Mask::splat(false); 3], [Mask::splat(true); 3]);
    let corners = [none, [xy & xz, !xy & yz, !xz & !yz], [xy | xz, !xy | yz, !xz | !yz], all];
    let mut sum = Vec3::zero();
    for (count, [x, y, z]) in corners.into_iter().enumerate() {
        let one = Float::splat(1.0);
        let from_corner =
            offset - Vec3::new(x.keep(one), y.keep(one), z.keep(one)) + Vec3::splat([count as f32 / 6.0; 3]);
        let number = first + x.to_word() * STRIDES[0] + y.to_word() * STRIDES[1] + z.to_word() * STRIDES[2];
        sum = sum + eddy(from_corner, mix(number), phase);
    }
    sum * Float::splat(CURL_SCALE)
}

/// The curl of one lattice point's `w⁴ G d`, where `d` is the offset, `w = ½ - |d|²`, and `G` a random matrix.
#[inline(always)]
fn eddy<L: Lane>(offset: Vec3<L>, hash: Word<L>, phase: Float<L>) -> Vec3<L> {
    let other = mix(hash + 1);
    let ((x, zx), (y, zy)) = (unpack(hash), unpack(other));
    // A trace would add no curl.
    let z = Vec3::new(zx, zy, -x.x - y.y);
    let potential = Vec3::new(x.dot(offset), y.dot(offset), z.dot(offset));
    let its_curl = Vec3::new(z.y - y.z, x.z - z.x, y.x - x.y);

    let fade = (0.5 - offset.length_squared()).max(0.0);
    let swell = (phase + ((hash ^ other) >> 16).to_float() * (1.0 / 65_536.0)).sin_turns();
    (its_curl * fade - offset.cross(potential) * Float::splat(8.0)) * (fade * fade * fade * swell)
}

#[inline(always)]
fn number<L: Lane>(cell: Vec3<L>, salt: Word<L>) -> Word<L> {
    cell.x.to_word() * STRIDES[0] + cell.y.to_word() * STRIDES[1] + cell.z.to_word() * STRIDES[2] + salt
}

/// A word's four bytes, as numbers from -1 to 1.
#[inline(always)]
fn unpack<L: Lane>(word: Word<L>) -> (Vec3<L>, Float<L>) {
    (Vec3::new(signed(word), signed(word >> 8), signed(word >> 16)), signed(word >> 24))
}

#[inline(always)]
fn signed<L: Lane>(word: Word<L>) -> Float<L> {
    (word & 255).to_float() * (1.0 / 127.5) - 1.0
}
