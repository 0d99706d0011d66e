//! Which triangles lie beside which.

use rustc_hash::FxHashMap;

use super::Mesh;

/// For the edge that starts at each corner, the number of a triangle that runs it the other way.
pub type Neighbours = [Option<u32>; 3];

impl Mesh {
    /// For each of a section's triangles, which are numbered from its first. Only shared vertices join two, since
    /// welded ones may leave a crack.
    pub fn neighbours(&self, section: usize) -> Vec<Neighbours> {
        let edges_of = |&[a, b, c]: &[u32; 3]| [(a, b), (b, c), (c, a)];
        let triangles = self.triangles_of(section);
        let mut owners = FxHashMap::with_capacity_and_hasher(3 * triangles.len(), Default::default());
        for (corners, number) in triangles.iter().zip(0..) {
            owners.extend(edges_of(corners).map(|edge| (edge, number)));
        }
        triangles.iter().map(|corners| edges_of(corners).map(|(from, to)| owners.get(&(to, from)).copied())).collect()
    }
}
