#version 460
// The full-screen billboards: a background image, or a foreground filter.

#include "billboard.glsl"
#include "texture.glsl"
#include "target.glsl"

layout(push_constant) uniform Layer {
    vec4 color;
    uint cell;
    float device_depth;
} layer;

// Bilinear, repeating across; and down too, unless the image is a panorama.
vec4 sample_wrapped(Level level, vec2 uv) {
    vec2 place = uv * level.size - 0.5;
    vec4 sum = vec4(0.0);
    [[unroll]] for (int i = 0; i < 4; i++) {
        vec2 texel = floor(place) + vec2(i & 1, i >> 1);
        vec2 tent = 1.0 - abs(texel - place);
        vec2 wrapped = texel - level.size * floor((texel + 0.5) / level.size);
        wrapped.y = STAGE == LAYER_PANORAMA ? clamp(texel.y, 0.0, level.size.y - 1.0) : wrapped.y;
        int index = first_texel(level) + int(wrapped.y) * int(level.size.x) + int(wrapped.x);
        sum += texel_color(level, index) * (tent.x * tent.y);
    }
    return sum;
}

// Turns to the right of -Z, and up from level, in radians.
vec2 bearing(vec3 direction, View view) {
    float across = atan(direction.x, 1e-20 - direction.z * view.handedness);
    return vec2(across, atan(direction.y, length(direction.xz)));
}

// The camera's own bearing. Looking straight up or down, it faces where it would if it levelled out.
vec2 heading(View view) {
    vec3 forward = -view_row(view, 2);
    vec3 level = off_pole(vec3(forward.x, 0.0, forward.z), view_row(view, 1) * -forward.y);
    return vec2(bearing(level, view).x, bearing(forward, view).y);
}

// Where a pixel's ray crosses the plane z = -1, or for an orthographic camera any such plane.
vec2 on_image_plane(vec2 pixel, View view) {
    vec4 point = view.from_pixels * vec4(pixel, 0.5, 1.0);
    return point.xy / mix(point.w, -point.z, view.perspective);
}

void main() {
    vec4 result;
    View view = the_view;
    Cell cell = load_cell(view, layer.cell);
    vec2 pixels = view.host_bounds.zw - view.host_bounds.xy;
    vec2 middle = on_image_plane(view.host_bounds.xy + 0.5 * pixels, view);
    vec2 size = 2.0 * abs(on_image_plane(view.host_bounds.xy, view) - middle);
    vec2 here = on_image_plane(gl_FragCoord.xy, view);
    vec2 from_middle = (here - middle) * vec2(view.handedness, 1.0);
    // An orthographic view has no angles of its own, so it borrows those of a 60 degrees lens.
    float height = mix(1.1547, size.y, view.perspective);

    if (STAGE == LAYER_FILTER) {
        vec4 passed = sample_level(choose_level(cell, pixels), 0.0, from_middle / size) * layer.color;
        result = vec4(passed.rgb + (1.0 - passed.a), 1.0);
    } else if (STAGE == LAYER_PANORAMA) {
        vec2 angles = bearing(mat3(view.inverse_view) * vec3(here * (height / size.y), -1.0), view);
        Level level = choose_level(cell, vec2(TAU, 0.5 * TAU) * (pixels.y / height));
        result = layer.color * sample_wrapped(level, 0.5 + angles / vec2(TAU, -0.5 * TAU));
    } else {
        vec2 shape = choose_level(cell, vec2(1e9)).size;
        vec2 tile = vec2(shape.x / shape.y, 1.0);
        // A whole number of images to a full turn, so that nothing jumps as the camera comes round.
        vec2 per_radian = vec2(max(round(TAU / (height * tile.x)), 1.0) / TAU, 1.0 / height);
        vec2 place = from_middle / (size.y * tile) + heading(view) * per_radian;
        result = layer.color * sample_wrapped(choose_level(cell, tile * pixels.y), 0.5 + vec2(place.x, -place.y));
    }
    write_color(result);
}
