//! An effect made ready on any thread: its programs, materials, tables and mips. No Vulkan here.
