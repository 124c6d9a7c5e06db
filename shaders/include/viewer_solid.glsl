// One solid of the viewer's scenery. It mirrors `Constants` in viewer/show/props.rs.

const uint DISC = 0;
const uint BOX = 1;
const uint BALL = 2;

layout(push_constant) uniform Solid {
    // From a shape that reaches from -1 to 1.
    mat4 to_clip;
    uint shape;
    // The triangles around a disc, or the squares along each edge of a cube's face.
    uint divisions;
    // The cells of the grid from a disc's centre to its rim.
    float cells;
    float brightness;
} solid;
