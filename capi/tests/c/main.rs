//! The C API as C and C++ programs meet it. Theirs are the tests in `tests/project`.

mod header;
mod programs;
mod warm;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");
