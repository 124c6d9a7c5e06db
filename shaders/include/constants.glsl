// Numbers that GLSL and Rust share. build.rs turns each `const uint` here into a Rust constant.
#ifndef CONSTANTS_GLSL
#define CONSTANTS_GLSL

// Bindings of descriptor set 0. Set 1 holds only a list of jobs.
const uint BIND_VIEW = 0;
const uint BIND_EMITTERS = 1;
const uint BIND_TABLES = 2;
const uint BIND_TEXELS = 3;
const uint BIND_STATES = 4;
const uint BIND_STATE_TEXELS = 5;
const uint BIND_RECORDS = 6;
const uint BIND_RECORD_TEXELS = 7;
const uint BIND_CONTROL = 8;
const uint BIND_PAIRS = 9;
const uint BIND_PAIR_TEXELS = 10;
const uint BIND_COUNTS = 11;
const uint BIND_SPRITES = 12;
const uint BIND_SPRITE_TEXELS = 13;
const uint BIND_LIGHT = 14;
const uint BIND_LIGHT_TEXELS = 15;
const uint BIND_CARRY = 16;
const uint BIND_CARRY_TEXELS = 17;
const uint BIND_LAYER = 18;
const uint BIND_DEPTH = 19;
const uint BIND_ATLAS = 20;

// Bits of FEATURES. A pipeline holds only the code for the bits that are set.
const uint CURL_NOISE = 0x1;
const uint ATTRACTORS = 0x2;
const uint VORTICES = 0x4;
const uint PLANES = 0x8;
const uint SPHERES = 0x10;
const uint BOXES = 0x20;
const uint SCENE_DEPTH = 0x40;
const uint ROLL = 0x80;
const uint SIZE_CURVES = 0x100;
const uint FLIPBOOKS = 0x200;
const uint IMPOSTORS = 0x400;
const uint FRAME_BLENDING = 0x800;
const uint COLOR_TEXTURES = 0x1000;
const uint SOFT = 0x2000;
const uint FEEDS = 0x4000;
const uint TILTED = 0x8000; // some quads are not parallel to the screen
const uint SLANTED = 0x10000; // some quads' edges are not along the screen's
const uint OCCLUDING = 0x20000; // some quads blend by alpha, so all are sorted
const uint VERTEX_BASIS = 0x40000;
const uint EXACT_CORNERS = 0x80000; // the rule for small quads is off
const uint CUTOUT = 0x100000;
const uint POINTS_ONLY = 0x200000;
const uint OVERDRAW = 0x400000;
const uint OUTLINE = 0x800000;
const uint HALF_RESOLUTION = 0x1000000;
const uint ENCODE_SRGB = 0x2000000;
const uint SAMPLED_TEXTURES = 0x4000000; // some colour textures are in the atlas

// Billboard modes, in the order of the Rust enum. MODES has one bit for each.
const uint VIEW_PLANE = 0;
const uint VIEW_SPACE = 1;
const uint VIEW_UNIFORM = 2;
const uint SCREEN_ALIGNED = 3;
const uint WORLD_ALIGNED = 4;
const uint SPHERICAL = 5;
const uint AXIAL = 6;
const uint CROSS = 7;
const uint VELOCITY = 8;
const uint FIXED = 9;
// A cross's second and third quads.
const uint CROSS_SIDE = 10;
const uint CROSS_CAP = 11;

const uint SHAPE_POINT = 0;
const uint SHAPE_BALL = 1;
const uint SHAPE_SPHERE = 2;
const uint SHAPE_BOX = 3;
const uint SHAPE_RING = 4;
const uint SHAPE_CONE = 5;
const uint SHAPE_LINE = 6;
const uint SHAPE_POINTS = 7;

const uint ON_DEATH = 0;
const uint ON_COLLISION = 1;
const uint ON_PATH = 2;

// Bits of Emitter.flags.
const uint ADDITIVE = 0x1;
const uint FRAGILE = 0x2; // dies at its first collision
const uint RANDOM_START = 0x4;
const uint BLEND_FRAMES = 0x8;
const uint IMPOSTOR = 0x10;

const uint STEPS_PER_SECOND = 60;
const uint TICKS_PER_STEP = 1024;
const uint REMEMBERED_HITS = 4;
const uint MAX_CHUNKS = 8;
const uint CURVE_INTERVALS = 256;
const uint CELL_BITS = 15;
const uint CELL_ROWS = 3;
// A sprite that is set up for the tiles takes more rows with any of these features.
const uint LONG_SPRITES = TILTED | FRAME_BLENDING | SOFT;
const uint SHORT_SPRITE_ROWS = 4;
const uint LONG_SPRITE_ROWS = 6;
const uint LEVELS_PER_OCTAVE = 4;
// The top bits of a texel's address, which are clear for a mask. Below them is its index in the
// texel buffer, or its row and then its column in the atlas.
const uint COLOR_ADDRESS = 0x40000000;
const uint ATLAS_ADDRESS = 0x80000000;
const uint ATLAS_ROW_BITS = 15;

// Quads in the static index buffer, and in one mesh workgroup.
const uint QUADS_PER_INSTANCE = 8192;
const uint QUADS_PER_MESH = 32;

// STAGE in the quad shaders.
const uint EXPAND_INSTANCED = 0;
const uint EXPAND_SIX_VERTEX = 1;
const uint EXPAND_INDEXED = 2;
const uint EXPAND_TRIMMED = 3;
const uint EXPAND_MESH = 4;

// STAGE in plan.comp.
const uint PLAN_CUTOUTS = 0;
const uint PLAN_SCATTER = 1;
const uint PLAN_ORIENT = 2;
const uint PLAN_FRAME = 3;
const uint PLAN_SLICE = 4;
const uint PLAN_ENTRIES = 5;

// STAGE in the shaders that first count and then write.
const uint COUNTING = 0;
const uint WRITING = 1;

// STAGE in composite.vert and composite.frag, and in layer.frag.
const uint FROM_POINTS = 0;
const uint FROM_TILES = 1;
const uint LAYER_WRAP = 0;
const uint LAYER_PANORAMA = 1;
const uint LAYER_FILTER = 2;

const uint RASTER_AUTO = 0;
const uint RASTER_QUADS = 1;
const uint RASTER_COMPUTE = 2;

// Indices of Control.draws. An indexed draw takes two: whole instances, then the remainder.
const uint DRAW_CUTOUTS = 0;
const uint DRAW_QUADS = 2;
const uint DRAW_TRIANGLES = 4;
const uint DRAW_COMPOSITE = 5; // plus FROM_POINTS or FROM_TILES
const uint DRAWS = 7;

// Indices of Control.dispatches.
const uint RUN_SPRITES = 0;
const uint RUN_SPRITE_SCAN = 1;
const uint RUN_ENTRIES = 2;
const uint RUN_SORT = 3;
const uint RUN_SORT_SCAN = 4;
const uint RUN_WIPE = 5;
const uint RUN_PARTICLES = 6;
const uint RUN_TILES = 7; // plus the batch
const uint MAX_BATCHES = 8;
const uint DISPATCHES = 15;

// Tiles are 2^(TILE_LEVELS - 1) times the finest at most, which covers any viewport.
const uint TILE_LEVELS = 13;
// Items that one thread takes in a scan, and threads in one of its groups.
const uint SCAN_RUN = 64;

#endif
