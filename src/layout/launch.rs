//! How work is shared among workgroups.

use super::shared;

shared! {
    struct Span {
        first_group: u32,
        slot: u32,
        count: u32,
        emitter: u32,
    }

    struct JobList {
        job_count: u32,
        group_items: u32,
    }

    struct Dispatch {
        x: u32,
        y: u32,
        z: u32,
    }
}
