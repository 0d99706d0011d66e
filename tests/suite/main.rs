//! Tests that render and measure, through the library and through the program.

mod billboards;
mod commands;
mod docs;
mod dropping;
mod effects;
mod export;
mod formats;
mod gltf_files;
mod gltf_writer;
mod outlines;
mod support;
mod triplanar;
mod window;
