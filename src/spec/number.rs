//! The one kind of number that specs work in.

/// Decimals, letters and dates are all kept as whole numbers.
pub type Int = i128;
