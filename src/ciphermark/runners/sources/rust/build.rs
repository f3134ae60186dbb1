//! Records how the runner is compiled, for `hello`.

use std::{env, error::Error, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let compiler = String::from_utf8(Command::new(env::var("RUSTC")?).arg("--version").output()?.stdout)?;
    println!("cargo::rustc-env=RUNNER_COMPILER={}", compiler.split(" (").next().unwrap_or_default().trim());
    let flags = format!(
        "profile={} opt-level={} target-features={} {}",
        env::var("PROFILE")?,
        env::var("OPT_LEVEL")?,
        env::var("CARGO_CFG_TARGET_FEATURE").unwrap_or_default(),
        env::var("CARGO_ENCODED_RUSTFLAGS")?.replace('\x1f', " "),
    );
    println!("cargo::rustc-env=RUNNER_FLAGS={}", flags.trim_end());
    Ok(())
}
