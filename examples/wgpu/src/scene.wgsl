// A floor, and a board that stands on it.

@group(0) @binding(0) var<uniform> camera: mat4x4f;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) quad: u32) -> Corner {
    let at = vec2f(vec2u(index & 1, index >> 1)) * 2.0 - 1.0;
    if quad == 0 {
        return Corner(camera * vec4f(4.0 * at.x, 0.0, 4.0 * at.y, 1.0), vec3f(0.03));
    }
    let place = vec3f(0.12 * at.x - 0.2, 0.3 * at.y + 0.3, 0.5);
    return Corner(camera * vec4f(place, 1.0), vec3f(0.1, 0.2, 0.4));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}
