//! A program as the copy check keeps it: weighted fingerprints, and none of its text.

/// A fingerprint, and what sharing it counts for: less, the more of the class has it.
#[derive(Clone, Copy)]
pub struct Print {
    pub hash: u32,
    pub weight: f32,
}

/// Some of a program's code. Each list is in the order of its hashes.
#[derive(Default)]
pub struct Code {
    pub tokens: usize,
    pub short: Vec<Print>,
    pub long: Vec<Print>,
}

pub struct Profile {
    pub solution: Code,
    /// With all that is unused, where the solution alone is too short to go by. Else empty.
    pub whole: Code,
}

impl Profile {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut numbers = Vec::new();
        for code in [&self.solution, &self.whole] {
            numbers.push(code.tokens as u32);
            for prints in [&code.short, &code.long] {
                numbers.push(prints.len() as u32);
                numbers.extend(prints.iter().flat_map(|it| [it.hash, it.weight.to_bits()]));
            }
        }
        numbers.into_iter().flat_map(u32::to_le_bytes).collect()
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut numbers = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes);
        let mut next = || numbers.next().unwrap_or(0);
        let [solution, whole] = [(); 2].map(|()| {
            let tokens = next() as usize;
            let [short, long] = [(); 2].map(|()| {
                let count = next();
                let print = |_| Print {
                    hash: next(),
                    weight: f32::from_bits(next()),
                };
                (0..count).map(print).collect()
            });
            Code {
                tokens,
                short,
                long,
            }
        });
        Self { solution, whole }
    }
}
