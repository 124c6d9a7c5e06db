//! A view's camera, its jobs, and what its passes plan and count.

use glam::{Mat4, Quat, Vec2, Vec3, Vec4};

use super::{Dispatch, Span, glsl, shared};

shared! {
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
        stride: u32,
        light_pixels: u32,
        light_scale: f32,
        zero: u32,
    }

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

    struct Room {
        entries: u32,
        lists: u32,
        shares: u32,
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
}

impl Control {
    /// Where the arguments of indirect draw `index` are.
    pub fn draw_offset(index: u32) -> u64 {
        std::mem::offset_of!(Self, draws) as u64 + u64::from(index) * size_of::<[u32; 5]>() as u64
    }
}
