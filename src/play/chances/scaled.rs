//! Numbers that never underflow. A loop that is left once in 2^2000 rounds is still left.

use std::ops::{Add, Div, Mul};

const BASE: f64 = (1u128 << 127) as f64;

/// `digits * BASE.powi(scale)`, where `digits` is zero, or at least 1 and less than `BASE`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scaled {
    digits: f64,
    scale: i64,
}

impl Scaled {
    fn new(mut digits: f64, mut scale: i64) -> Self {
        debug_assert!(digits.is_finite() && digits >= 0.0);
        while digits >= BASE {
            (digits, scale) = (digits / BASE, scale + 1);
        }
        while digits < 1.0 && digits > 0.0 {
            (digits, scale) = (digits * BASE, scale - 1);
        }
        Self { digits, scale }
    }

    /// The nearest number from 0 to 1.
    pub fn to_chance(self) -> f64 {
        (self.digits * BASE.powi(self.scale.clamp(-9, 0) as i32)).min(1.0)
    }
}

impl From<f64> for Scaled {
    fn from(number: f64) -> Self {
        Self::new(number, 0)
    }
}

impl Add for Scaled {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let size = |it: Self| (it.digits > 0.0, it.scale);
        let (large, small) = if size(self) < size(other) { (other, self) } else { (self, other) };
        match large.scale - small.scale {
            0 => Self::new(large.digits + small.digits, large.scale),
            1 => Self::new(large.digits + small.digits / BASE, large.scale),
            _ => large,
        }
    }
}

impl Mul for Scaled {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.digits * other.digits, self.scale + other.scale)
    }
}

impl Div for Scaled {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.digits / other.digits, self.scale - other.scale)
    }
}
