//! The constants and structs that Rust shares with the shaders.
//!
//! `shaders/include/types.glsl` says what each field means. A test compares the offsets.

mod arena;
mod jobs;
#[cfg(test)]
mod tests;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

pub use self::{
    arena::{Arena, Move, is_worth_shrinking},
    jobs::{Jobs, JobsBy},
};

/// The numbers in `shaders/include/constants.glsl`.
#[allow(dead_code, reason = "some are for the shaders alone")]
pub mod glsl {
    include!(concat!(env!("OUT_DIR"), "/constants.rs"));
}

/// Fixed steps in each second.
pub const STEPS_PER_SECOND: f64 = glsl::STEPS_PER_SECOND as f64;

/// A lifetime in steps, to the nearest tick: 0.1 s is then 6 steps, and not a hair more.
pub fn lifetime_in_steps(seconds: f32) -> f32 {
    let ticks = f64::from(glsl::TICKS_PER_STEP);
    ((f64::from(seconds) * STEPS_PER_SECOND * ticks).round() / ticks) as f32
}

/// Declares structs for the GPU, with the trailing padding that their alignment calls for.
macro_rules! shared {
    ($(struct $name:ident { $($field:ident: $type:ty,)* } $(+ $padding:literal words)?)*) => {
        $(
            #[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name {
                $(pub $field: $type,)*
                $(pub padding: [u32; $padding],)?
            }
        )*

        /// Each struct's name and size, and its fields' names and offsets.
        #[cfg(test)]
        const STRUCTS: &[(&str, usize, &[(&str, usize)])] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), std::mem::offset_of!($name, $field))),*],
        )),*];
    };
}

shared! {
    struct Strip {
        to: Vec3,
        spread: f32,
        noise: f32,
        roughness: f32,
        shapes_per_step: f32,
        segments: u32,
        duration: f32,
        interval: u32,
        knots: u32,
        tiles_per_metre: f32,
        width_curve: u32,
        color_curve: u32,
        flags: u32,
    } + 1 words

    struct Emitter {
        strip: Strip,
        color_min: Vec4,
        color_max: Vec4,
        shape_rotation: Quat,
        shape_size: Vec3,
        shape: u32,
        shape_offset: Vec3,
        flags: u32,
        velocity_min: Vec3,
        stretch: f32,
        velocity_max: Vec3,
        near_fade: f32,
        gravity: Vec3,
        cap: f32,
        wind: Vec3,
        frame_rate: f32,
        lights: [u32; 2],
        emission_curve: u32,
        mean_shapes: u32,
        lifetime: Vec2,
        speed: Vec2,
        outward_speed: Vec2,
        inherit_velocity: Vec2,
        drag: Vec2,
        bounce: Vec2,
        friction: Vec2,
        intensity: Vec2,
        roll: Vec2,
        spin: Vec2,
        size_min: Vec2,
        size_max: Vec2,
        pivot: Vec2,
        points: [u32; 2],
        forces: [u32; 2],
        colliders: [u32; 2],
        body: u32,
        parameters: u32,
        code: u32,
        frames: u32,
        columns: u32,
        color_curve: u32,
        size_curve: u32,
        texturing: u32,
        force_curve: u32,
        spin_curve: u32,
        trigger: u32,
        births_in_sweep: u32,
        shape_scale: f32,
        births_per_step: f32,
        scale: f32,
        fields: u32,
    }

    struct Field {
        rotation: Quat,
        centre: Vec3,
        gain: f32,
        cell: Vec3,
        bias: f32,
        samples: [u32; 3],
        first_row: u32,
    }

    struct Span {
        first_group: u32,
        slot: u32,
        count: u32,
        emitter: u32,
    }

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

    struct ViewJob {
        span: Span,
        world_rotation: Quat,
        effect_rotation: Quat,
        facing: Quat,
        tint: Vec4,
        from_eye: Vec3,
        lag: f32,
        effect_from_eye: Vec3,
        to_extras: u32,
        upright: Vec3,
        mode: u32,
        normal: Vec3,
        twist: f32,
        texture_tint: Vec3,
        first_cell: u32,
        ring: [u32; 2],
        to_history: [u32; 2],
        to_maps: [u32; glsl::MAP_WORDS as usize],
        clock: u32,
        first_record: u32,
        parts: u32,
        fed: u32,
        coasts: u32,
        stride: u32,
        growth: f32,
        elements: u32,
        first_rare: u32,
        first_detail: u32,
        features: u32,
        traits: u32,
    }

    struct MeshJob {
        view: ViewJob,
        phase: u32,
        groups: u32,
        first_count: u32,
        first_draw: u32,
        parts: u32,
        first_motion: u32,
    } + 2 words

    struct MotionJob {
        view: ViewJob,
        to_screen: Mat4,
        to_last_screen: Mat4,
        jitter: Vec2,
        seconds: f32,
        frame: u32,
        first_trace: u32,
        last_first: u32,
        last_count: u32,
        first_motion: u32,
        stride: u32,
    } + 3 words

    struct MeshPart {
        lent_offsets: [u32; 4],
        tint: Vec3,
        cell: u32,
        wrap: [u32; 2],
        cutoff: f32,
        hardness: f32,
        first_vertex: u32,
        vertex_stride: u32,
        copies: u32,
        vertex_bits: u32,
        first_record: u32,
        elements: u32,
    } + 2 words

    struct JobList {
        job_count: u32,
        group_items: u32,
    }

    struct View {
        view: Mat4,
        inverse_view: Mat4,
        projection: Mat4,
        view_projection: Mat4,
        to_pixels: Mat4,
        from_pixels: Mat4,
        bounds: Vec4,
        host_bounds: Vec4,
        eye_coarse: Vec3,
        first_light: u32,
        eye_fine: Vec3,
        lights: u32,
        pixel: Vec2,
        near: f32,
        far: f32,
        perspective: f32,
        handedness: f32,
        margin: f32,
        spread: f32,
        most_light: f32,
        stride: u32,
        light_pixels: u32,
        light_scale: f32,
        zero: u32,
    } + 3 words

    struct Reading {
        light: Vec3,
        second_moment: f32,
        first_moment: Vec3,
    } + 1 words

    struct Survey {
        alive: u32,
        visible: u32,
        unborn: u32,
        quads: u32,
        points: u32,
        area: f32,
        opacity: f32,
        pixels: f32,
        entries: u32,
    }

    struct Control {
        listed: [i32; 4],
        boxes: [[i32; 4]; 2],
        survey: Survey,
        carried: u32,
        brightest: f32,
        wipe: Dispatch,
        draws: [[u32; 5]; glsl::DRAWS as usize],
    }

    struct Bins {
        first_tile: [i32; 2],
        columns: u32,
        tiles: u32,
        shift: u32,
        slabs: u32,
        first_key: u32,
        slabs_per_key: f32,
        keys_per_sprite: f32,
        first_sprite: u32,
        end_sprite: u32,
        thread_items: u32,
        large: u32,
        entries: u32,
        longest: u32,
        batch: u32,
        zero: u32,
        each_sprite: Dispatch,
        each_tile: Dispatch,
        merges: [Dispatch; glsl::MERGES.div_ceil(2) as usize],
        walks: [Dispatch; 2],
    }

    struct Room {
        entries: u32,
        lists: u32,
        sprites: u32,
        thread_items: u32,
        batch: u32,
        texture_peak: f32,
        pixel_cost: f32,
    }

    struct Drawing {
        records: u32,
        is_sorted: u32,
        has_triangles: u32,
    }

    struct Digit {
        pairs: u32,
        segments: u32,
        shift: u32,
    }

    struct Merge {
        pass: u32,
        passes: u32,
    }

    struct Walk {
        batch: u32,
        part: u32,
        parts: u32,
    }

    struct Lit {
        stride: u32,
        light_pixels: u32,
    }

    struct Layer {
        color: Vec4,
        cell: u32,
        device_depth: f32,
    } + 2 words

    struct Dispatch {
        x: u32,
        y: u32,
        z: u32,
    }
}

impl Control {
    /// Where the arguments of indirect draw `index` are.
    pub fn draw_offset(index: u32) -> u64 {
        std::mem::offset_of!(Self, draws) as u64 + u64::from(index) * size_of::<[u32; 5]>() as u64
    }
}
