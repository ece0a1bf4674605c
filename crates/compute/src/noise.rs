//! Noise from hashes of lattice points, with features about one unit wide.

use crate::lane::{Float, Lane, Mask, Vec3, Word};
use crate::random::mix;

/// What a step along each axis adds to a lattice point's number: 2³² over the powers of the root of
/// x⁴ = x + 1, whose multiples fall far apart.
const STRIDES: [u32; 3] = [0xD1B5_4A33, 0xABC9_8389, 0x8CB9_2BA7];

/// Makes the root mean square of [`curl`] one. It follows from the integral of an eddy's square, at two lattice points to
/// a unit of volume.
const CURL_SCALE: f32 = 239.93;

/// What brings a word, taken as signed, to the range from -1 to 1.
const UNIT: f32 = 1.0 / 2_147_483_648.0;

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
        sum = sum + unpack(mix(number), 10) * weight;
    }
    sum * Float::splat(UNIT)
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
    let phase = ((phase - phase.floor()) * 16_777_216.0).to_word() << 8;
    let second = step([xy & xz, !xy & yz, !xz & !yz], offset + Vec3::splat([1.0 / 6.0; 3]), first);
    let third = step([xy | xz, !xy | yz, !xz | !yz], offset + Vec3::splat([1.0 / 3.0; 3]), first);
    let last = (offset - Vec3::splat([0.5; 3]), first + STRIDES.into_iter().fold(0, u32::wrapping_add));
    let sum = eddy((offset, first), phase) + eddy(second, phase) + eddy(third, phase) + eddy(last, phase);
    sum * Float::splat(CURL_SCALE * UNIT * UNIT)
}

/// The offset from the lattice point that lies a step along some `axes` from another, and its number.
#[inline(always)]
fn step<L: Lane>(axes: [Mask<L>; 3], Vec3 { x, y, z }: Vec3<L>, number: Word<L>) -> (Vec3<L>, Word<L>) {
    let (x, number) = axes[0].select((x - 1.0, number + STRIDES[0]), (x, number));
    let (y, number) = axes[1].select((y - 1.0, number + STRIDES[1]), (y, number));
    let (z, number) = axes[2].select((z - 1.0, number + STRIDES[2]), (z, number));
    (Vec3::new(x, y, z), number)
}

/// The curl of one lattice point's `w⁴ (g · d) a`, where `d` is the offset, `w = ½ - |d|²`, and `g` and `a` are random.
/// It swells and reverses as the `phase` goes once through the range of a word.
#[inline(always)]
fn eddy<L: Lane>((offset, number): (Vec3<L>, Word<L>), phase: Word<L>) -> Vec3<L> {
    let hash = mix(number);
    let (slope, axis) = (unpack(hash, 5), unpack(hash << 15, 5));
    let fade = (0.5 - offset.length_squared()).max(0.0);
    // Two parabolas make a wave that is as smooth as the eye needs.
    let turn = (phase + hash * STRIDES[0]).to_float() * UNIT;
    let swell = turn * (1.0 - turn.abs());
    (slope * fade - offset * (slope.dot(offset) * 8.0)).cross(axis) * ((fade * fade) * (fade * swell))
}

#[inline(always)]
fn number<L: Lane>(cell: Vec3<L>, salt: Word<L>) -> Word<L> {
    cell.x.to_word() * STRIDES[0] + cell.y.to_word() * STRIDES[1] + cell.z.to_word() * STRIDES[2] + salt
}

/// Three signed numbers from a word, whose leading digits lie `bits` apart. [`UNIT`] brings them to within one.
#[inline(always)]
fn unpack<L: Lane>(word: Word<L>, bits: u32) -> Vec3<L> {
    Vec3::new(word.to_float(), (word << bits).to_float(), (word << (2 * bits)).to_float())
}

#[cfg(test)]
mod tests {
    use crate::lane::Scalar;
    use crate::random::Stream;

    use super::*;

    #[test]
    fn a_curl_has_no_mean_no_divergence_and_a_mean_square_of_one() {
        const COUNT: u32 = 50_000;
        let (mut sum, mut squares, mut divergence, mut slopes) =
            (glam::Vec3::ZERO, glam::Vec3::ZERO, 0.0, 0.0);
        for number in 0..COUNT {
            let mut dice = Stream::new(1, "curl").dice::<Scalar>((Word::splat(number), Word::splat(0)));
            let (place, phase) = (dice.in_cube() * Float::splat(30.0), dice.unit());
            let at = |shift| {
                glam::Vec3::from(<[f32; 3]>::from(curl(place + Vec3::splat(shift), phase, Word::splat(7))))
            };
            let value = at(glam::Vec3::ZERO);
            let changes = glam::Vec3::AXES.map(|axis| (at(axis * 0.005) - at(axis * -0.005)).dot(axis));
            (sum, squares) = (sum + value, squares + value * value);
            (divergence, slopes) =
                (divergence + changes.iter().sum::<f32>().abs(), slopes + changes[0].abs());
        }
        assert!(sum.length() < 0.02 * COUNT as f32, "{sum}");
        assert!((squares / COUNT as f32).abs_diff_eq(glam::Vec3::splat(1.0 / 3.0), 0.02), "{squares}");
        assert!(divergence < 0.01 * slopes, "{divergence} against {slopes}");
    }
}
