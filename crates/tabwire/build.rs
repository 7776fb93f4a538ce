//! Links the binary so that it starts quickly: loading it is most of a short command.

fn main() {
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.ends_with("linux-gnu") && std::env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        // At a fixed address, the loader has no tables to relocate, and so no pages to copy.
        println!("cargo::rustc-link-arg-bins=-no-pie");
        // With the unwinder built in, there is one shared library less to find and map.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}
