//! Each instruction set is a copy of every kernel to compile. `TEEM_SIMD`, a list such as `avx2,sse`, keeps only
//! some of x86's, and `TEEM_SIMD=native` those that this machine has.

fn main() {
    println!("cargo::rerun-if-env-changed=TEEM_SIMD");
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(x86_level, values(\"sse\", \"avx2\", \"avx512\"))");
    let wanted = std::env::var("TEEM_SIMD").unwrap_or_else(|_| "sse,avx2,avx512".into());
    let is_x86 = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch.starts_with("x86"));
    for level in if wanted == "native" { native() } else { wanted.split(',').collect() } {
        match level {
            "sse" | "avx2" | "avx512" if is_x86 => println!("cargo::rustc-cfg=x86_level=\"{level}\""),
            "sse" | "avx2" | "avx512" | "scalar" => {}
            _ => println!(
                "cargo::error=TEEM_SIMD has `{level}`; use native, or some of scalar, sse, avx2 and avx512"
            ),
        }
    }
}

fn native() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        return vec!["sse", "avx2", "avx512"];
    }
    vec!["sse", "avx2"]
}
