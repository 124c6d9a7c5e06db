//! The simulation's jobs, and what it counts and logs.

use glam::{Quat, Vec3, Vec4};

use super::{Span, glsl, shared};

shared! {
    struct EmitJob {
        span: Span,
        rotation: Quat,
        rotation_change: Vec4,
        place: Vec3,
        seed: u32,
        linear: Vec3,
        first_birth: u32,
        quadratic: Vec3,
        first_time: f32,
        cubic: Vec3,
        interval: f32,
        wait: f32,
        run_offset: u32,
        to_extras: u32,
        vertices: u32,
        strand: u32,
    } + 3 words

    struct Displacement {
        rotation: Quat,
        shift: Vec3,
    } + 1 words

    struct Setting {
        effect_rotation: Quat,
        world_rotation: Quat,
        solids: Displacement,
        scene: Displacement,
        effect_origin: Vec3,
        steps: u32,
        from_eye: Vec3,
        clock: u32,
    }

    struct StepJob {
        span: Span,
        setting: Setting,
        shift: Vec3,
        who: u32,
        to_departure: u32,
        to_extras: u32,
        to_history: [u32; 2],
    }

    struct ReportingJob {
        step: StepJob,
        reporter: u32,
        kinds: u32,
    } + 2 words

    struct EventRecord {
        position: Vec3,
        reporter: u32,
        velocity: Vec3,
        ago: f32,
        normal: Vec3,
        tag: u32,
    }

    struct SpawnJob {
        span: Span,
        setting: Setting,
        parent_slot: u32,
        parent_emitter: u32,
        to_departure: u32,
        to_extras: u32,
        children_each: u32,
        first_fresh: u32,
        seed: u32,
        to_own_extras: u32,
    }

    struct VertexLayout {
        first_vertex: u32,
        first_index: u32,
        first_node: u32,
        vertices: u32,
        triangles: u32,
        levels: u32,
        index_bits: u32,
        stride: u32,
        position: u32,
        normal: u32,
        color: u32,
    }

    struct AreaJob {
        span: Span,
        mesh: VertexLayout,
        below: u32,
        children: u32,
    }

    struct Bitmap {
        slot: u32,
        start: u32,
        wrap: u32,
        first_word: u32,
        words: u32,
    }

    struct CensusJob {
        span: Span,
        gates: [u32; 2],
        bitmap: Bitmap,
        slots: u32,
        to_departure: u32,
        to_extras: u32,
        first_fresh: u32,
        hold: f32,
    }

    struct Gate {
        time: f32,
        asked: u32,
        change: i32,
        first: u32,
        admitted: u32,
    }

    struct AdmitJob {
        span: Span,
        gates: [u32; 2],
        vacant: Bitmap,
        capacity: u32,
    }

    struct BankedEmitJob {
        births: EmitJob,
        vacant: Bitmap,
        gate: u32,
    } + 2 words

    struct BankedSpawnJob {
        births: SpawnJob,
        vacant: Bitmap,
        hits: Bitmap,
    } + 2 words

    struct Ledger {
        born: u32,
        dropped_low: u32,
        dropped_high: u32,
        events: [u32; glsl::EVENT_TIERS as usize],
    }
}
