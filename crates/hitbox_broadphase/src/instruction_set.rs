//! The run-time choice of vector instructions. All that is specific to a processor is here.

use core::fmt;

use fearless_simd::Level;

/// The vector instructions that the kernels use. Results are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// The best that the processor has. Asking for a set that it lacks gives the same.
    #[default]
    Auto,
    /// What the compiler may assume: SSE2 on x86-64, NEON on 64-bit ARM.
    Baseline,
    /// SSE4.2, on x86.
    Sse4_2,
    /// AVX2, on x86.
    Avx2,
    /// AVX-512 as of Ice Lake and Zen 4, on x86.
    Avx512,
}

impl InstructionSet {
    /// The sets that this processor has, slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        [Self::Baseline, Self::Sse4_2, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|set| set.supported_level().is_some())
    }

    /// The set that is used when this one is asked for.
    pub fn resolve(self) -> Self {
        match self.supported_level() {
            Some(_) => self,
            None => Self::available().last().unwrap_or(Self::Baseline),
        }
    }

    /// The level of `fearless_simd` that it [resolves](Self::resolve) to, for other kernels.
    pub fn level(self) -> Level {
        self.supported_level().unwrap_or_else(Level::new)
    }

    fn supported_level(self) -> Option<Level> {
        match self {
            Self::Baseline => Some(Level::baseline()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse4_2 => Level::new().as_sse4_2().map(Level::Sse4_2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(Level::Avx512),
            _ => None,
        }
    }
}

impl fmt::Display for InstructionSet {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Auto => "auto",
            Self::Baseline if cfg!(target_feature = "sse2") => "SSE2",
            Self::Baseline if cfg!(target_feature = "neon") => "NEON",
            Self::Baseline if cfg!(target_feature = "simd128") => "SIMD128",
            Self::Baseline => "scalar",
            Self::Sse4_2 => "SSE4.2",
            Self::Avx2 => "AVX2",
            Self::Avx512 => "AVX-512",
        })
    }
}
