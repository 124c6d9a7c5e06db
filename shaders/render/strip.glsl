// Joins knots into a strip: projects the legs between them, and fits each to its neighbours.
#ifndef STRIP_GLSL
#define STRIP_GLSL

#include "illuminate.glsl"
#include "segment.glsl"
#include "tally.glsl"

// The job that this workgroup is on, held in registers.
ViewJob job;
Emitter emitter;
Air air;
View view;

// The shader that includes this says where a segment goes, and what stands for one that is not drawn.
void keep_segment(uint record, Segment segment, uint link, ivec4 box, uint key);
void keep_blank(uint record);

const uint NO_STRAND = ~0u;
const uint NO_RECORD = ~0u;

// A point on a strip's centre line.
struct Knot {
    vec3 centre; // in world axes, from the eye
    float width;
    Paint paint;
    float along; // the texture's coordinate
    uint strand; // only knots of one are joined
    uint record; // of the segment that starts here, if this thread is to write it
    uint link; // to its details
};

const Knot NO_KNOT = Knot(vec3(0.0), 0.0, Paint(vec4(0.0), 0, 0.0), 0.0, NO_STRAND, NO_RECORD, 0);

// The way from one knot to the next, as far as it is between the near and far planes.
struct Leg {
    bool exists;
    vec3 heading; // in the world
    vec2 kept; // the shares of the way at which it starts and ends
    vec4 start; // in homogeneous framebuffer coordinates
    vec4 end;
    vec2 forward; // on the screen
    float pixels; // along it
};

const Leg NO_LEG = Leg(false, vec3(0.0), vec2(0.0), vec4(0.0), vec4(0.0), vec2(0.0), 0.0);

// The particle in a slot. A strip fades near the eye knot by knot, and not as a whole.
Appearance appearance_in(uint slot) {
    ViewJob own = job;
    own.span.slot = slot;
    Emitter unfaded = emitter;
    unfaded.near_fade = 0.0;
    return appearance(0, own, unfaded, air, view);
}

float depth_of(vec3 centre) {
    return -dot(view_row(view, 2), centre);
}

// A knot of a particle's, `share` of the way and so many `metres` from the head of its strip.
Knot knot_of(Appearance seen, vec3 centre, float share, float metres) {
    Strip strip = emitter.strip;
    Paint paint = seen.pose.paint;
    if (has(LIT_KNOTS)) {
        paint.color.rgb = paint.color.rgb * light_on_ball(lights_of(job, emitter), centre, view) + seen.emission;
    }
    vec4 color = curve_at(strip.color_curve, share);
    if (emitter.near_fade > 0.0) {
        color.a *= smoothstep(0.0, emitter.near_fade, depth_of(centre) - view.near);
    }
    paint.color *= vec4(color.rgb, 1.0) * color.a;
    if (has(FOGGED) && seen.life == ALIVE) {
        paint.color = fogged(paint.color, fog_at(centre));
    }
    float width = seen.pose.size.x * curve_at(strip.width_curve, share).x;
    float along = strip.tiles_per_metre > 0.0 ? metres * strip.tiles_per_metre : share;
    return Knot(centre, width, paint, along, 0, NO_RECORD, 0);
}

vec4 to_pixels(vec3 vector, float w) {
    return view.to_pixels * vec4(mat3(view.view) * vector, w);
}

// How a vector at a point appears on the screen.
vec2 pixels_of(vec4 vector, vec4 point) {
    return (vector.xy - point.xy / point.w * vector.w) / point.w;
}

Leg leg_between(Knot from, Knot to) {
    vec3 way = to.centre - from.centre;
    float sink = depth_of(way);
    vec2 planes = vec2(view.near + 1e-4 * abs(view.near), min(view.far, 1e18)) - depth_of(from.centre);
    planes /= abs(sink) < 1e-18 ? 1e-18 : sink;
    vec2 kept = clamp(vec2(min(planes.x, planes.y), max(planes.x, planes.y)), 0.0, 1.0);

    // The difference is projected by itself, so that however short a leg is, it has a direction.
    vec4 first = to_pixels(from.centre, 1.0);
    vec4 change = to_pixels(way, 0.0);
    vec4 start = first + change * kept.x;
    vec4 end = first + change * kept.y;
    vec2 forward = pixels_of(change, start) * ((kept.y - kept.x) * start.w / end.w);
    float pixels = length(forward);
    bool exists = from.strand == to.strand && from.strand != NO_STRAND && kept.x < kept.y && pixels > 1e-9;
    return exists ? Leg(true, normalize(way), kept, start, end, forward / pixels, pixels) : NO_LEG;
}

bool faces_eye() {
    return !is_mode(job.mode, FIXED) && !is_mode(job.mode, AXIAL);
}

// From one edge of a strip of unit width to the other, where `leg` meets `other`, for one that is
// flat. Its mitre is limited to four widths.
vec3 flat_side(Leg leg, Leg other) {
    if (is_mode(job.mode, AXIAL)) {
        return job.upright;
    }
    vec3 own = off_pole(cross(job.normal, leg.heading), vec3(0.0));
    vec3 sum = own + off_pole(cross(job.normal, other.heading), vec3(0.0));
    float scale = other.exists ? 2.0 / max(dot(sum, sum), 0.5 * length(sum) + 1e-9) : 1.0;
    return sum * (scale * view.handedness);
}

// The width in pixels and the slant of the end of a leg that is at `point`, and meets `other` there.
vec2 joint(Leg leg, Leg other, vec4 point, float metres) {
    vec2 across = vec2(leg.forward.y, -leg.forward.x);
    // The joint line's normal, as a multiple of its sine and cosine.
    vec2 normal = (leg.forward + other.forward) * mat2(across, leg.forward);
    mat2 plane = mat2(view.to_pixels);
    float width = -metres * view.handedness / point.w * sign(determinant(plane)) * length(across * plane);
    if (!faces_eye()) {
        vec2 side = pixels_of(to_pixels(flat_side(leg, other) * metres, 0.0), point) * mat2(across, leg.forward);
        normal = vec2(side.x < 0.0 ? side.y : -side.y, abs(side.x));
        width = side.x;
    }
    // Thin segments keep their square ends, with which each has exactly its own light.
    float slant = normal.x / (max(normal.y, 0.0) + length(normal) + 1e-12);
    return vec2(width, clamp(slant, -0.999, 0.999) * clamp(abs(width) - 1.0, 0.0, 1.0));
}

Segment segment_of(Leg before, Knot from, Leg leg, Knot to, Leg after) {
#define AT_ENDS(field) mix(vec2(from.field), vec2(to.field), leg.kept)
    before = leg.kept.x == 0.0 ? before : NO_LEG;
    after = leg.kept.y == 1.0 ? after : NO_LEG;
    vec2 metres = AT_ENDS(width);
    vec2 first = joint(leg, before, leg.start, metres.x);
    vec2 last = joint(leg, after, leg.end, metres.y);

    Segment segment;
    segment.across = vec2(leg.forward.y, -leg.forward.x);
    // An end on the near plane may be far off the screen, where it is coarsely rounded.
    vec2 start = leg.start.xy / leg.start.w;
    vec2 on_axis = leg.start.w < leg.end.w ? leg.end.xy / leg.end.w : start;
    segment.origin = -vec2(dot(on_axis, segment.across), dot(start, leg.forward));
    segment.pixels = leg.pixels;
    segment.widths = vec2(first.x, last.x);
    segment.slants = vec2(first.y, last.y);
    segment.neighbours = faces_eye() ? vec2(before.pixels, after.pixels) : vec2(1e9);

    vec4 colors[2] = vec4[](mix(from.paint.color, to.paint.color, leg.kept.x), mix(from.paint.color, to.paint.color, leg.kept.y));
    segment.color = max(colors[0], colors[1]);
    vec4 inverse = 1.0 / max(segment.color, 1e-30);
    segment.tints = vec4[](colors[0] * inverse, colors[1] * inverse);
    segment.foreshortening = leg.start.w / leg.end.w;
    segment.depths = mix(vec2(depth_of(from.centre)), vec2(depth_of(to.centre)), leg.kept);
    segment.device_depths = vec2(leg.start.z / leg.start.w, leg.end.z / leg.end.w);

    bool is_tiled = emitter.strip.tiles_per_metre > 0.0;
    vec2 along = AT_ENDS(along);
    segment.along = vec2(is_tiled ? fract(along.x) : along.x, max(along.y - along.x, 0.0));
    segment.flags = emitter.strip.flags & SOFT_EDGED | (faces_eye() ? ROUNDED : 0) | (before.exists ? 0 : FIRST) | (is_tiled ? TILED : 0);
    Cell cell = load_cell(from.paint.cell);
    // A mix that has textures samples one for every segment.
    segment.level = uses(TEXTURED_STRIPS) ? choose_level(cell, texture_pixels(segment)) : mean_level(cell);
    segment.next_cell = from.paint.next_cell;
    segment.hardness = cell.hardness;
    return segment;
}

// The pixels that it can light, with room for the rounding of its slants.
ivec4 pixel_box(Segment segment) {
    mat3x2 outline = outline_of(segment, 0.01);
    vec2 reach = 0.5 * (abs(outline[1]) + abs(outline[2]));
    vec4 box = clamp(vec4(outline[0] - reach, outline[0] + reach), view.bounds.xyxy, view.bounds.zwzw);
    return dot(segment.color, vec4(1.0)) > 0.0 && segment.widths != vec2(0.0) ? ivec4(box + 0.5) : ivec4(0);
}

// The most pixels by which leaving knots out may move a strip: the precision that Vulkan asks of a
// rasteriser. Likewise the share by which it may change its colour.
const float STRAY_PIXELS = 1.0 / 16.0;
const float STRAY_COLOR = 1.0 / 256.0;

// How far a strip strays if it goes straight past `middle`, as a share of what is allowed. Over
// several knots in turn, these add up to a bound.
//
// Beyond a few times its width and a tile's, a segment wastes more pixels in its box than it saves.
float straying(Knot from, Knot middle, Knot to) {
    float share = (middle.along - from.along) / max(to.along - from.along, 1e-30);
    float depth = min(depth_of(from.centre), depth_of(to.centre));
    float scale = abs(view.to_pixels[1].y) / (view.perspective > 0.0 ? max(depth, 1e-9) : 1.0);
    float moved = distance(middle.centre, mix(from.centre, to.centre, share)) * scale / STRAY_PIXELS;

    float width = max(max(from.width, to.width), 1e-30);
    float widened = abs(middle.width - mix(from.width, to.width, share)) * max(scale / STRAY_PIXELS, 1.0 / (width * STRAY_COLOR));
    vec4 color = max(max(from.paint.color, to.paint.color), 1e-30);
    // Where both change, their product sags, and a segment of less than a pixel would miss that.
    vec4 sag = abs(to.paint.color - from.paint.color) * (abs(to.width - from.width) / (8.0 * width));
    vec4 tinted = (abs(middle.paint.color - mix(from.paint.color, to.paint.color, share)) + sag) / (color * STRAY_COLOR);

    bool is_short = distance(from.centre, to.centre) * scale <= 2.0 * (float(1 << FINEST_TILE) + width * scale);
    bool is_inner = from.strand == to.strand && from.strand != NO_STRAND;
    return is_short && is_inner ? max(moved + widened, max(max(tinted.r, tinted.g), max(tinted.b, tinted.a))) : 2.0;
}

// The last two knots, and the legs that lead to each. The second leg waits for the one after it.
struct Pen {
    Leg before;
    Knot from;
    Leg leg;
    Knot to;
};

const Pen NEW_PEN = Pen(NO_LEG, NO_KNOT, NO_LEG, NO_KNOT);

// Goes on to `next`, which settles the segment before the last. Returns whether that is on the screen.
bool draw_to(inout Pen pen, Knot next) {
    Leg after = leg_between(pen.to, next);
    Segment segment = segment_of(pen.before, pen.from, pen.leg, pen.to, after);
    ivec4 box = pixel_box(segment);
    uint record = pen.from.record;
    bool is_seen = pen.leg.exists && !is_empty(box);
    if (record != NO_RECORD && is_seen) {
        tally_quad(box, false, segment.color.a);
        keep_segment(record, segment, pen.from.link, box, sort_key(0.5 * (pen.from.centre + pen.to.centre), view));
    } else if (record != NO_RECORD) {
        keep_blank(record);
    }
    pen = Pen(pen.leg, pen.to, after, next);
    return is_seen;
}

#endif
