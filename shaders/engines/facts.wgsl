// What an add-on finds out about a game's own material and mesh, as it puts a look on them.
//
// A look's shader has the code for each of these behind a constant, which the add-on sets before it is compiled.
// `src/pack/looks/facts.rs` works out what each one switches on. In a pack they are all known, and so are gone.

override OWN_BASE_MAP: bool;
override OWN_NORMAL_MAP: bool;
override OWN_FINISH_MAP: bool;
override OWN_OCCLUSION_MAP: bool;
override OWN_EMISSION: bool;
override OWN_EMISSION_MAP: bool;
override OWN_UV_TRANSFORM: bool;
override OWN_CUTOUT: bool;
override OWN_BLEND: bool;
override OWN_ADD: bool;
override OWN_TWO_SIDED: bool;
override OWN_VERTEX_COLORS: bool;
/// The mesh has colours, whether or not its material shows them.
override OWN_MESH_COLORS: bool;
override OWN_FACETS: bool;
/// The mesh is flat, so its hull shows nothing.
override OWN_CARD: bool;
/// The mesh's space is not that of the object that it is part of.
override OWN_SPACE: bool;
/// Texture v points up, in the mesh's UVs and in the material's maps.
override OWN_V_UP: bool;
