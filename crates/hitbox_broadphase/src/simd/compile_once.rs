//! Keeps debug builds from compiling a kernel anew for each of its callers.

/// Wraps the whole body of an `#[inline(always)]` kernel that has many callers. It takes the
/// kernel's token of `fearless_simd`, and the body.
///
/// The compiler copies such a kernel into its callers before it simplifies anything, and a wide
/// vector operation is hundreds of instructions until then. So with debug assertions, the body
/// becomes a function of its own for each instruction set. Without them it is only the body, and
/// release builds are as they would be without the macro.
#[macro_export]
macro_rules! compile_once {
    ($simd:expr, $body:block) => {{
        #[cfg(debug_assertions)]
        {
            ::fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            )
        }
        #[cfg(not(debug_assertions))]
        $body
    }};
}
