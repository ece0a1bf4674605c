//! Picking words out of two vectors with x86's permutations. The portable ones move single bytes, and are slower.

#[cfg(target_arch = "x86")]
use std::arch::x86::*;
#[cfg(target_arch = "x86_64")]
use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u32x16};

/// The words at `index` among the first two vectors of `words`, if the instruction set can permute them.
#[inline(always)]
pub(super) fn pick<S: Simd>(proof: S, words: &[u32], index: S::u32s) -> Option<S::u32s> {
    macro_rules! with {
        ($level:expr, $vector:ident, $permute:ident) => {
            if let (Some(level), true) = ($level, S::u32s::LEN == $vector::<S>::LEN) {
                let (low, high) = words[..2 * S::u32s::LEN].split_at(S::u32s::LEN);
                let (low, high) = ($vector::from_slice(level, low), $vector::from_slice(level, high));
                let index = $vector::from_slice(level, index.as_slice());
                let picked: $vector<_> =
                    $permute(level, low.into(), high.into(), index.into()).simd_into(level);
                return Some(S::u32s::from_slice(proof, picked.as_slice()));
            }
        };
    }
    with!(proof.level().as_avx512(), u32x16, avx512);
    with!(proof.level().as_avx2(), u32x8, avx2);
    None
}

fearless_simd::kernel!(
    #[inline(always)]
    fn avx512(_proof: Avx512, low: __m512i, high: __m512i, index: __m512i) -> __m512i {
        _mm512_permutex2var_epi32(low, index, high)
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn avx2(_proof: Avx2, low: __m256i, high: __m256i, index: __m256i) -> __m256i {
        let low = _mm256_permutevar8x32_ps(_mm256_castsi256_ps(low), index);
        let high = _mm256_permutevar8x32_ps(_mm256_castsi256_ps(high), index);
        // The blend goes by the sign, and the index's fourth bit tells the vectors apart.
        _mm256_castps_si256(_mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(index))))
    }
);
