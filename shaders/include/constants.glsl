// Numbers that GLSL and Rust share. build.rs turns each `const uint` here into a Rust constant.
#ifndef CONSTANTS_GLSL
#define CONSTANTS_GLSL

#include "field_constants.glsl"
#include "mesh_constants.glsl"
#include "output_constants.glsl"
#include "texture_constants.glsl"

// Descriptor set 0 is the scene, which every pass may read.
const uint BIND_VIEW = 0;
const uint BIND_EMITTERS = 1;
const uint BIND_TABLES = 2;
const uint BIND_STATES = 3;
const uint BIND_STATE_TEXELS = 4;
const uint BIND_DEPTH = 5;

// Set 1 is a pass's own inputs and outputs. Each takes only those that it uses.
const uint BIND_JOBS = 0;
const uint BIND_BIRTHS = 1;
const uint BIND_CONTROL = 2;
const uint BIND_TOTALS = 3;
const uint BIND_RECORDS = 4;
const uint BIND_RECORD_TEXELS = 5;
const uint BIND_PAIRS_IN = 6;
const uint BIND_PAIRS_OUT = 7;
const uint BIND_COUNTS = 8;
const uint BIND_BINS = 9;
const uint BIND_FOOTPRINTS = 10;
const uint BIND_LARGE = 11;
const uint BIND_LISTS = 12;
const uint BIND_ENTRIES = 13;
const uint BIND_OCCLUDERS = 14;
const uint BIND_LIGHT = 15;
const uint BIND_CARRY = 16;
const uint BIND_ACCUMULATOR = 17;
const uint BIND_LIGHT_TEXELS = 18;
const uint BIND_BITMAPS = 19;
const uint BIND_GATES = 20;
const uint BIND_EVENTS = 27;
const uint BIND_READINGS = 28;
const uint BIND_SCENE_COLOR = 30;
const uint BIND_OFFSETS = 31;

// The ids of the specialisation constants, which variant.glsl describes.
const uint ID_FEATURES = 0;
const uint ID_MODES = 1;
const uint ID_COMMON_FEATURES = 2;
const uint ID_PHYSICS = 3;
const uint ID_ROUTE = 4;
const uint ID_GROUP_SIZE = 5;
const uint ID_PHASE = 6;
const uint ID_RESUMES = 7;
const uint ID_EXPANSION = 8;
const uint ID_SOURCE = 9;
const uint ID_LAYER_KIND = 10;
const uint ID_CHUNKS = 11;
const uint ID_CHUNK_BITS = 12;
const uint ID_PATCH = 13;
const uint ID_SPLAT_EDGE = 14;
const uint ID_QUADRANTS = 15;
const uint ID_TRAITS = 16;
const uint ID_SURFACE = 17;
const uint SPECIALISATIONS = 18;

// Bits of PHYSICS: what a program does. Its pipeline holds only the code for the bits that are set.
const uint CURL_NOISE = 0x1;
const uint ATTRACTORS = 0x2;
const uint VORTICES = 0x4;
const uint FORCE_CURVES = 0x80;
const uint FORCES = 0xff; // any of them
const uint PLANES = 0x100;
const uint SPHERES = 0x200;
const uint BOXES = 0x400;
const uint DEPTH_COLLIDERS = 0x800;
const uint COLLIDERS = 0xff00;
const uint REBOUNDING = 0x10000; // its particles outlive a hit
const uint DEPARTING = 0x20000; // they keep their departures
const uint BANKED = 0x40000; // they are in a bank
const uint REPLAYING = 0x80000; // the pass replays their steps, for their children
const uint WIDE = 0x20000000; // its particles collide as balls
const uint RESTING = 0x40000000; // they stop turning on the ground
const uint KEEPS_EXTRAS = 0x100000;
const uint BIRTH_HOOK = 0x200000;
const uint STEP_HOOK = 0x400000;
const uint SITES = 0x8000000; // they are born on a mesh, an image or a cloud, with their extras
const uint HOST_VERTICES = 0x10000000;
const uint KEEPS_HISTORY = 0x80000000; // for a trail

// Bits of TRAITS, for `has`: what a material does only while its particles are oriented.
const uint SIZE_CURVES = 0x1;
const uint SEARCHED_CURVES = 0x2; // some curves' keys lie on no grid
const uint FLIPBOOKS = 0x4;
const uint IMPOSTORS = 0x8;
const uint COASTING = 0x10; // orienting also takes the step that the update left to it
const uint READS_EXTRAS = 0x20;
const uint DRAW_HOOK = 0x40;
const uint TRAILS = 0x80;
const uint RIBBONS = 0x100;
const uint BEAMS = 0x200;
const uint MILD_DRAG = 0x400; // drag * STEP stays within the range of the series in `fly`

const uint LIT_KNOTS = 0x800; // of a strip, whose pixels then need no lighting

const uint SPEED_COLORS = 0x8000;
const uint DISTORTS = 0x10000;

const uint MESH = 0x80000;
const uint TURNS = 0x100000; // it has a rotation, tumbles, or lies flat
const uint RESTS = 0x200000;
const uint LIT_MESH = 0x400000;

const uint SPIN_CURVES = 0x2000000;
const uint SITE_COLORS = 0x4000000;

const uint FOGGED = 0x20000000; // by the host's shading hook
const uint SHADOWED = 0x40000000;
const uint PER_JOB = 0x80000000; // the pipeline serves many materials, and each job says what it needs

// Bits of FEATURES, for `uses`: what it takes to draw them. Each of the first has a block of details.
const uint DETAIL_BITS = 5;
const uint DETAILED = (1 << DETAIL_BITS) - 1;
const uint SHADE_HOOK = 0x1;
const uint LIT = 0x2;

const uint TEXTURING = 0x4;

const uint STRIPS = 0x8; // its block is empty: the bit of the link tells a segment from a quad
const uint HAZED = 0x10; // fog scatters light in front of texels that are not white
const uint TILTED = 0x20; // quads are not parallel to the screen
const uint SLANTED = 0x40; // their edges are not along the screen's
const uint FRAME_BLENDING = 0x80;
const uint SOFT = 0x100;
const uint OCCLUDING = 0x200; // they blend by alpha
const uint CUTOUT = 0x400;
const uint ROLL = 0x800;
const uint TEXTURED_STRIPS = 0x1000;

const uint ROUND = 0x2000; // what is LIT is one of these three
const uint NORMAL_MAPPED = 0x4000;
const uint SIX_WAY = 0x8000;
const uint MAPPED = NORMAL_MAPPED | SIX_WAY;
const uint ROLLED_LIGHT = 0x10000; // it is LIT and has ROLL

const uint MOVED_TEXTURE = 0x20000; // it is tiled, scrolled or polar
const uint SECOND_TEXTURE = 0x40000;
const uint EROSION = 0x80000;
const uint MAPPED_EROSION = 0x100000;
const uint POLAR_UVS = 0x200000;
const uint MOTION_MAPPED = 0x800000; // frames move toward each other as they blend

// Bits of ROUTE: the way that particles take to the target, whatever they look like.
const uint SORTED = 0x1;
const uint SPLATTING = 0x2;
const uint WIDE_ACCUMULATOR = 0x4; // it holds 32-bit floats
const uint SCENE_DEPTH = 0x8;
const uint HALF_RESOLUTION = 0x10;
const uint ENCODE_SRGB = 0x20;
const uint VERTEX_BASIS = 0x40;
const uint EXACT_CORNERS = 0x80; // the rule for small quads is off
const uint POINTS_ONLY = 0x100;
const uint OVERDRAW = 0x200;
const uint OUTLINE = 0x400;
const uint BY_TILE = 0x800; // quads whose order is free are SORTED by where they are
const uint DISTORTION = 0x8000; // quads add their offsets, and no light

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
// A cross's second and third quads, last of the sixteen that a record can name.
const uint CROSS_SIDE = 14;
const uint CROSS_CAP = 15;

const uint SHAPE_POINT = 0;
const uint SHAPE_BALL = 1;
const uint SHAPE_SPHERE = 2;
const uint SHAPE_BOX = 3;
const uint SHAPE_RING = 4;
const uint SHAPE_CONE = 5;
const uint SHAPE_LINE = 6;
const uint SHAPE_POINTS = 7;
const uint SHAPE_CLOUD = 8;
const uint SHAPE_IMAGE = 9;
const uint SHAPE_MESH = 10;
const uint SHAPE_VERTICES = 11;
const uint COLOR_BIAS = 0x10000000; // see site_color.glsl
const uint ABSENT = 0xffffffff; // in place of a slot or an offset

const uint ON_DEATH = 0;
const uint ON_COLLISION = 1;
const uint ON_PATH = 2;

// StepJob.who. The last two are the unborn: after the rest have moved, and in a round of their own.
const uint EVERYONE = 0;
const uint NEWBORN = 1;
const uint LATECOMERS = 2;

// Bits of ReportingJob.kinds.
const uint COLLISION_EVENTS = 0x1;
const uint DEATH_EVENTS = 0x2;
// An event's tag is its particle's seed times TAG_ORDERS, plus its order: a hit's number, or DEATH_ORDER.
const uint TAG_ORDERS = 16;
const uint DEATH_ORDER = TAG_ORDERS - 1;
const uint EVENT_TIERS = 5; // see events.glsl

// Bits of Emitter.flags.
const uint FRAGILE = 0x1; // dies at its first collision
const uint RANDOM_START = 0x2;
const uint KEEPS_REST = 0x4; // in its last REST_FLOATS attributes
const uint STRANDED = 0x100; // the low STRAND_BITS of a seed say which strand of a ribbon it is on
const uint STRAND_BITS = 4;

// Bits of Strip.flags.
const uint SOFT_EDGED = 0x1;
const uint SMOOTH_BEAM = 0x2;

// An effect's own code: the hooks that it may have, and the floats that it may store in a particle.
const uint HOOK_BIRTH = 0x1;
const uint HOOK_STEP = 0x2;
const uint HOOK_DRAW = 0x4;
const uint HOOK_SHADE = 0x8;
const uint ATTRIBUTE_FLOATS = 6;

const uint STEPS_PER_SECOND = 60;
const uint TICKS_PER_STEP = 1024;
const uint SWEEPS = 8; // the most hits of a particle in one step
const uint MAX_CHUNKS = 8;
// A curve's word: its first row in units of CURVE_ALIGNMENT, above the intervals of its grid.
const uint CURVE_GRID_BITS = 10;
const uint CURVE_ALIGNMENT = 32;
const uint LIGHT_ROWS = 3;
// A light's last word: its reach, above the count of its descendants and its index, which have so many each.
const uint LIGHT_INDEX_BITS = 10;
// A stamp takes a second element of its pool with any of the first features, and a third with any
// of the others. Its details take more, elsewhere.
const uint LONG_STAMPS = SLANTED | FRAME_BLENDING | SOFT;
const uint FULL_STAMPS = TILTED | DETAILED;
const uint FULL_ELEMENTS = 3;
const uint HOOKED_ELEMENTS = 2;
const uint TEXTURING_ELEMENTS = 3;
const uint HAZE_ELEMENTS = 1;
const uint LIT_ELEMENTS = 1;
const uint MAPPED_ELEMENTS = 2; // these follow all the other blocks

// Quads in the static index buffer, and in one mesh workgroup.
const uint QUADS_PER_INSTANCE = 8192;
const uint QUADS_PER_MESH = 32;

// Values of EXPANSION.
const uint EXPAND_INSTANCED = 0;
const uint EXPAND_SIX_VERTEX = 1;
const uint EXPAND_INDEXED = 2;
const uint EXPAND_TRIMMED = 3;
const uint EXPAND_MESH = 4;

// Values of PHASE, for the kernels that first count and then write; bin.comp has a third.
const uint COUNTING = 0;
const uint WRITING = 1;
const uint MARKING = 2;

// Values of SOURCE, and of LAYER_KIND.
const uint FROM_LIGHT = 0;
const uint FROM_ACCUMULATOR = 1;
const uint LAYER_WRAP = 0;
const uint LAYER_PANORAMA = 1;
const uint LAYER_FILTER = 2;

// Indices of Control.draws. An indexed draw takes two: whole instances, then the remainder.
const uint DRAW_QUADS = 0;
const uint DRAW_TRIANGLES = 2;
const uint DRAW_COMPOSITE = 3; // plus FROM_LIGHT or FROM_ACCUMULATOR
const uint DRAWS = 5;

// totals.glsl: the copies over which they are spread, and how many of each kind there may be.
const uint TOTAL_COPIES = 32;
const uint SUMS = 16;
const uint MAXIMA = 16;
const uint TOTAL_WORDS = 64;

// The radix sort: the digit, the threads and subgroups of its workgroups, and a thread's pairs.
const uint DIGIT_BITS = 8;
const uint DIGITS = 1 << DIGIT_BITS;
const uint MAX_GROUP_SIZE = 128;
const uint SORT_SUBGROUPS = 4;
const uint SORT_ITEMS = 8;
// Pairs that one workgroup of rank.comp places.
const uint RANKS_PER_GROUP = 8;
// Pairs that one thread of cluster.comp sorts. It is odd, so that threads do not share sets of a cache.
const uint CLUSTER_RUN = 4111;

// Tiles are from 2^FINEST_TILE pixels across, in TILE_LEVELS octaves; or one covers the view.
const uint FINEST_TILE = 2;
const uint TILE_LEVELS = 7;
// Enough for 4K in the finest tiles, and few enough for eight threads to visit within lavapipe's limit on loops.
const uint MAX_TILES = 520000;
const uint MAX_SLABS = 256;
// A sprite with a longer box is binned by a whole workgroup.
const uint LARGE_EDGE = 32;
// Lists are sorted in one, three or five merges, by the length of the longest.
const uint MERGES = 5;
const uint ONE_MERGE = 128;
const uint THREE_MERGES = 32768;
// The nearest blended sprite is noted for cells of 2^OCCLUDER_CELL pixels.
const uint OCCLUDER_CELL = 3;

#endif
