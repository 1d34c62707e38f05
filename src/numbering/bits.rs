//! Packing the bits under a mask together, and spreading them out again. Each is one instruction on
//! most x86-64 CPUs, and the compiler never finds it in a loop.

#![allow(unsafe_code)]

#[derive(Clone, Copy, Debug)]
pub(super) struct Packer {
    #[cfg(target_arch = "x86_64")]
    has_bmi2: bool,
}

impl Packer {
    pub fn new() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            has_bmi2: is_x86_feature_detected!("bmi2"),
        }
    }

    /// Renumbers `set` so that the cells of `mask` are 0, 1, 2 and so on. Drops any others.
    #[inline(always)]
    pub fn pack(self, set: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.has_bmi2 {
            // SAFETY: the CPU has BMI2.
            return unsafe { std::arch::x86_64::_pext_u64(set, mask) };
        } else {
            std::hint::cold_path();
        }
        pack(set, mask)
    }

    /// Undoes [`pack`](Self::pack).
    #[inline(always)]
    pub fn unpack(self, packed: u64, mask: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.has_bmi2 {
            // SAFETY: the CPU has BMI2.
            return unsafe { std::arch::x86_64::_pdep_u64(packed, mask) };
        } else {
            std::hint::cold_path();
        }
        unpack(packed, mask)
    }
}

#[inline(always)]
pub(super) fn union<const N: usize>(sets: &[u64; N]) -> u64 {
    sets.iter().fold(0, |union, set| union | set)
}

/// The members of a set, lowest first.
#[inline(always)]
pub(super) fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(member)
    })
}

#[inline(always)]
fn pack(set: u64, mask: u64) -> u64 {
    members(set & mask).map(|cell| 1 << (mask & !(u64::MAX << cell)).count_ones()).sum()
}

#[inline(always)]
fn unpack(packed: u64, mask: u64) -> u64 {
    members(mask).enumerate().map(|(place, cell)| (packed >> place & 1) << cell).sum()
}

#[test]
fn the_loops_agree_with_the_instructions() {
    let (packer, mut random) = (Packer::new(), fastrand::Rng::with_seed(1));
    for _ in 0..1000 {
        let (set, mask) = (random.u64(..), random.u64(..));
        assert_eq!(pack(set, mask), packer.pack(set, mask));
        assert_eq!(unpack(set, mask), packer.unpack(set, mask));
        assert_eq!(unpack(pack(set, mask), mask), set & mask);
    }
}
