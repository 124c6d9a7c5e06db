//! The host's own fields, which lie in the world and serve every instance.

use ash::vk::{self, Handle};
use glam::{DVec3, Quat, UVec3, Vec3};

use crate::{
    compile::{Physics, fields::physics},
    effect::{FieldKind, limits},
    error::{Result, require},
    gpu::{Binding, Recorder},
    layout::{
        Field,
        glsl::{BIND_HOST_FIELDS, BIND_HOST_IMAGES},
    },
    schedule::Transform,
};

/// A field that the host has on the GPU, as it is from frame to frame: its level's distances, its
/// terrain's heights, or its wind.
///
/// The image's axes are the box's X, Y and Z, or X and Z for heights. Distances and heights are in
/// red. Heights lie from edge to edge of the box, and all else at the centres of its cells.
#[derive(Clone, Copy, Debug)]
pub struct HostField {
    /// Three-dimensional, or two-dimensional for heights, in a format that shaders read as floats.
    /// It need not be one that can be filtered.
    pub view: vk::ImageView,
    /// The layout in which it is while Motes' commands run.
    pub layout: vk::ImageLayout,
    /// The texels along each of the box's axes. Heights have one along Y.
    pub resolution: UVec3,
    /// Where in the world the box's centre is, and how it is turned. A height of 0 is level with that.
    pub transform: Transform,
    /// The box's edges, in metres.
    pub size: Vec3,
    /// A texel stands for `scale · texel + bias`: a distance in metres, a height as a share of
    /// `size.y`, or a vector along the box's axes.
    pub scale: f32,
    /// See `scale`.
    pub bias: f32,
}

impl HostField {
    /// About the world's origin, with its texels as they are, in `SHADER_READ_ONLY_OPTIMAL`.
    pub fn new(view: vk::ImageView, resolution: UVec3, size: Vec3) -> Self {
        let layout = vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL;
        let transform = Transform { position: DVec3::ZERO, rotation: Quat::IDENTITY };
        Self { view, layout, resolution, transform, size, scale: 1.0, bias: 0.0 }
    }

    fn checked(self, kind: FieldKind) -> Result<Self> {
        require(!self.view.is_null(), "a host's field needs a view")?;
        require(
            self.resolution.cmpge(kind.least()).all()
                && (kind != FieldKind::Height || self.resolution.y == 1),
            "`resolution` must be 2 or more along each axis, but 1 along Y for heights; vectors need only 1",
        )?;
        let lengths = limits::SMALLEST as f32..=limits::MAGNITUDE as f32;
        require(
            self.size.to_array().iter().all(|edge| lengths.contains(edge)),
            "each edge of a field's `size` must be from 0.001 to 10⁶ m",
        )?;
        require(
            self.scale.is_finite() && self.bias.is_finite(),
            "a field's `scale` and `bias` must be finite",
        )?;
        Ok(Self { transform: self.transform.checked()?, ..self })
    }

    fn seen_from(&self, kind: FieldKind, origin: DVec3) -> Field {
        let cell = self.size / kind.cells(self.resolution);
        // Nothing says how high the host's ground goes.
        let (unit, cell) =
            if kind == FieldKind::Height { (self.size.y, cell.with_y(1e18)) } else { (1.0, cell) };
        Field {
            rotation: self.transform.rotation,
            centre: (self.transform.position - origin).as_vec3(),
            gain: self.scale * unit,
            cell,
            bias: self.bias * unit,
            samples: self.resolution.into(),
            first_row: 0,
        }
    }
}

const KINDS: [FieldKind; 3] = [FieldKind::Distance, FieldKind::Height, FieldKind::Vector];

/// One of each kind, at most.
#[derive(Default)]
pub struct HostFields([Option<HostField>; KINDS.len()]);

/// The first so many of these bindings.
pub type FieldBindings = ([(u32, Binding<'static>); 1 + KINDS.len()], usize);

impl HostFields {
    pub fn set(&mut self, kind: FieldKind, field: Option<HostField>) -> Result<()> {
        self.0[kind as usize] = field.map(|field| field.checked(kind)).transpose()?;
        Ok(())
    }

    fn iter(&self) -> impl Iterator<Item = (FieldKind, &HostField)> {
        KINDS.into_iter().zip(&self.0).filter_map(|(kind, field)| Some((kind, field.as_ref()?)))
    }

    /// A point from which to measure them, so that little is rounded.
    pub fn origin(&self) -> Option<DVec3> {
        self.iter().next().map(|(_, field)| field.transform.position)
    }

    /// What programs can feel of them.
    pub fn physics(&self) -> Physics {
        self.iter().map(|(kind, _)| Physics::from_bits_retain(physics(kind, false))).collect()
    }

    /// For a round whose slots are placed from `origin`. With no field there are none.
    pub fn bindings(&self, recorder: &mut Recorder, origin: DVec3) -> Result<FieldBindings> {
        let mut bindings = [(BIND_HOST_FIELDS, Binding::Uniform(Default::default())); _];
        let (mut places, mut count) = ([Field::default(); KINDS.len()], 0);
        for (kind, field) in self.iter() {
            count += 1;
            places[kind as usize] = field.seen_from(kind, origin);
            bindings[count] =
                (BIND_HOST_IMAGES + kind as u32, Binding::Image(field.view, field.layout));
        }
        if count > 0 {
            bindings[0].1 = Binding::Uniform(recorder.frame.upload(bytemuck::bytes_of(&places))?);
            count += 1;
        }
        Ok((bindings, count))
    }
}
