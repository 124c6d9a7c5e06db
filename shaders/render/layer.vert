#version 460
// The full-screen billboards: one triangle over the whole view, and where it lies in their image.

#include "billboard.glsl"
#include "texture.glsl"
#include "view.glsl"

layout(push_constant) uniform Layer {
    vec4 color;
    uint cell;
    float device_depth;
} layer;

// A point of the image; for a panorama, a direction in the world.
layout(location = 0) out vec3 place;
layout(location = 1) flat out vec4 color;
layout(location = 2) flat out vec2 level_size;
layout(location = 3) flat out int level_first;

// The camera's own bearing. Looking straight up or down, it faces where it would if it levelled out.
vec2 heading(View view) {
    vec3 forward = -view_row(view, 2);
    vec3 level = off_pole(vec3(forward.x, 0.0, forward.z), view_row(view, 1) * -forward.y);
    return vec2(bearing(level * vec3(1.0, 1.0, view.handedness)).x, bearing(forward).y);
}

// Where a pixel's ray crosses the plane z = -1, or for an orthographic camera any such plane.
vec2 on_image_plane(vec2 pixel, View view) {
    vec4 point = view.from_pixels * vec4(pixel, 0.5, 1.0);
    return point.xy / mix(point.w, -point.z, view.perspective);
}

void main() {
    View view = the_view;
    vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
    gl_Position = vec4(corner, layer.device_depth, 1.0);

    vec2 pixels = view.host_bounds.zw - view.host_bounds.xy;
    vec2 middle_pixel = view.host_bounds.xy + 0.5 * pixels;
    vec2 middle = on_image_plane(middle_pixel, view);
    vec2 size = 2.0 * abs(on_image_plane(view.host_bounds.xy, view) - middle);
    vec2 here = on_image_plane(middle_pixel + corner / view.pixel, view);
    vec2 from_middle = (here - middle) * vec2(view.handedness, 1.0);
    // An orthographic view has no angles of its own, so it borrows those of a 60 degree lens.
    float height = mix(1.1547, size.y, view.perspective);

    Cell cell = load_cell(layer.cell);
    vec2 image_pixels = pixels;
    if (LAYER_KIND == LAYER_FILTER) {
        place = vec3(from_middle / size, 0.0);
    } else if (LAYER_KIND == LAYER_PANORAMA) {
        place = mat3(view.inverse_view) * vec3(here * (height / size.y), -1.0) * vec3(1.0, 1.0, view.handedness);
        image_pixels = vec2(TAU, 0.5 * TAU) * (pixels.y / height);
    } else {
        vec2 shape = choose_level(cell, vec2(1e9)).size;
        vec2 tile = vec2(shape.x / shape.y, 1.0);
        // A whole number of images to a full turn, so that nothing jumps as the camera comes round.
        vec2 per_radian = vec2(max(round(TAU / (height * tile.x)), 1.0) / TAU, 1.0 / height);
        vec2 scrolled = from_middle / (size.y * tile) + heading(view) * per_radian;
        place = vec3(0.5 + scrolled.x, 0.5 - scrolled.y, 0.0);
        image_pixels = tile * pixels.y;
    }
    Level level = choose_level(cell, image_pixels);
    level_size = level.size;
    level_first = level.first;
    color = layer.color;
}
