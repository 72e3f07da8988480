//! Products in 256-bit vectors. Each lane does the same sums in the same order, so the bits are the same.

use std::arch::x86_64::__m256i;

use bytemuck::cast;
use pulp::{f32x8, x86::V3};

use super::{Lanes, TILE_ROWS, Term, Tile};

/// None for another term, or on a processor without AVX2.
#[inline(always)]
pub fn stretch<T: Term>(left: &[Lanes], half: usize, right: &[Lanes]) -> Option<Tile> {
    let simd = T::PRODUCT_IS_PACKED.and_then(|_| V3::try_new())?;
    let left: &[[[f32; TILE_ROWS]; 2]] = bytemuck::cast_slice(left);
    Some(simd.vectorize(
        #[inline(always)]
        move || {
            let mut sums = [simd.splat_f32x8(0.0); TILE_ROWS];
            for (left, &right) in left.iter().zip(right) {
                let right: f32x8 = cast(right);
                for (sum, &value) in sums.iter_mut().zip(&left[half & 1]) {
                    let value = simd.splat_f32x8(value);
                    *sum = if T::PRODUCT_IS_PACKED == Some(true) {
                        let product: __m256i =
                            simd.avx2._mm256_madd_epi16(cast(value), cast(right));
                        cast(simd.avx2._mm256_add_epi32(cast(*sum), product))
                    } else {
                        simd.add_f32x8(*sum, simd.mul_f32x8(value, right))
                    };
                }
            }
            cast(sums)
        },
    ))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::kernel::{PackedProduct, Product};

    #[test]
    fn wide_vectors_give_the_bits_of_narrow_ones() {
        fn agrees<T: Term>(left: &[Lanes], right: &[Lanes]) {
            let bits = cast::<Tile, [u32; 32]>;
            for half in (0..2).filter(|_| V3::is_available()) {
                assert_eq!(
                    bits(stretch::<T>(left, half, right).unwrap()),
                    bits(super::super::stretch::<T>(left, half, right))
                );
            }
        }
        let mut random = crate::random::stream(1, 0);
        let lanes = Vec::from_iter(
            (0..200).map(|_| cast([0; 8].map(|_| random.random_range(-1.0_f32..1.0)))),
        );
        agrees::<Product>(&lanes[..100], &lanes[100..]);
        agrees::<PackedProduct>(&lanes[..100], &lanes[100..]);
    }
}
