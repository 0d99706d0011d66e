// The workbench's own switches, beside those of the materials. `src/render/variant.rs` is the other side.

override VIEW: u32;
override TONEMAP: bool;
override HAZE: bool;
override SHADOWS: bool;
override LAMPS: bool;
override SSAO: bool;
override BLOOM: bool;

/// One filtered tap in place of four, for what is too far off or too soft to show the difference.
override COARSE_SHADOWS: bool;
/// A shadow is dithered, so that it thins as its caster fades.
override DITHERS_SHADOW: bool;
/// What is blended may be drawn twice: its solid texels with the opaque things, and the rest in order.
override TEXELS: u32;
/// A translucent model is drawn twice, and this is the second time: for what no other part of it hides.
override IN_FRONT: bool;

/// The batch has one instance. A scattered one always has, with a draw instance for each copy.
/// Or a job builds the sprites of one source.
override SOLE: bool;
override SCATTERED: bool;

/// A mask keeps the farthest surface at each pixel, in place of the nearest.
override FARTHEST: bool;
/// A mask has this many texels each way to a pixel.
override SUPERSAMPLE: u32;
/// A flood spreads only among every second pixel each way.
override LATTICE: bool;
/// Edges are found among the samples of a multisampled target, in place of a mask's texels.
override MULTISAMPLED: bool;
/// Only silhouettes are found, and they spread inward, for rims of constant width.
override FINDS_RIMS: bool;
/// Some line on screen wobbles, or is found as tutorials do it.
override ANY_WOBBLES: bool;
override ANY_SOBEL: bool;

override SORTED: bool;
override BY_DISTANCE: bool;
/// The sprites' sampler repeats, though some of their images do not.
override LAYERS_REPEAT: bool;

const VIEW_SHADED = 0u;
const VIEW_ALBEDO = 1u;
const VIEW_NORMALS = 2u;
const VIEW_WEIGHTS = 3u;
const VIEW_HULL = 4u;
const VIEW_OVERDRAW = 5u;
const VIEW_CAMERA_NORMALS = 6u;
const VIEW_DEPTH = 7u;
const VIEW_EMISSION = 8u;
const VIEW_LAYERS = 9u;

const TEXELS_ALL = 0u;
const TEXELS_SOLID = 1u;
const TEXELS_TRANSLUCENT = 2u;
