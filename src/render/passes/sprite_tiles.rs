//! Brings together the sprites that lie in one tile of the picture.
//!
//! Llvmpipe fills a tile at a time. In order of depth a tile's triangles are strewn through memory, and it waits for
//! each. But order matters only between sprites that overlap, so the rest are free to move.
//!
//! The tiles take turns, round after round. A sprite goes in its tile's first turn that comes no sooner than the turn
//! of any sprite under it. The picture stays the same, to the bit.

use glam::UVec2;

/// Llvmpipe's, in pixels.
const TILE_SIDE: u32 = 64;
/// In a round. A picture with more tiles than this has some share a turn.
const TURNS: u32 = 256;
/// Along each side of the picture. Sprites that touch the same cell count as overlapping.
const CELLS: usize = 128;

/// A box around a sprite: its left, top, right and bottom, where the picture runs from 0 to 255.
pub type Footprint = [u8; 4];

/// The turn of a sprite's tile in the first round.
fn first_turn(footprint: Footprint, picture: UVec2) -> u32 {
    let [left, top, right, bottom] = footprint.map(u32::from);
    let tile = UVec2::new(left + right, top + bottom) * picture / (2 * 255 * TILE_SIDE);
    (tile.y * picture.x.div_ceil(TILE_SIDE) + tile.x) % TURNS
}

pub struct Turns {
    picture: UVec2,
    /// The turn of the topmost sprite in each cell, by rows.
    topmost: Vec<[u32; CELLS + 1]>,
}

impl Turns {
    pub fn new(picture: UVec2) -> Self {
        Self { picture, topmost: vec![[0; CELLS + 1]; CELLS + 1] }
    }

    /// The turn of a sprite that lies over all the earlier ones.
    pub fn next(&mut self, footprint: Footprint) -> u32 {
        let [left, top, right, bottom] = footprint.map(|edge| usize::from(edge) * CELLS / 256);
        // Small sprites all take two cells each way, because loops of one length run much faster.
        let (columns, rows) = (left..right.max(left + 1) + 1, top..bottom.max(top + 1) + 1);
        let mut soonest = 0;
        for row in &self.topmost[rows.clone()] {
            soonest = row[columns.clone()].iter().copied().fold(soonest, u32::max);
        }
        let wait = first_turn(footprint, self.picture).wrapping_sub(soonest) % TURNS;
        let turn = soonest.saturating_add(wait);
        for row in &mut self.topmost[rows] {
            row[columns.clone()].fill(turn);
        }
        turn
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strewn(seed: u64, count: usize, widest: u8) -> Vec<Footprint> {
        let mut random = fastrand::Rng::with_seed(seed);
        let footprint = |_| {
            let (left, top) = (random.u8(..), random.u8(..));
            [left, top, left.saturating_add(random.u8(..=widest)), top.saturating_add(random.u8(..=widest))]
        };
        (0..count).map(footprint).collect()
    }

    fn turns_of(footprints: &[Footprint], picture: UVec2) -> Vec<u32> {
        let mut turns = Turns::new(picture);
        footprints.iter().map(|it| turns.next(*it)).collect()
    }

    #[test]
    fn no_sprite_has_its_turn_before_one_that_it_covers() {
        for (seed, widest, picture) in [(1, 3, (1280, 720)), (2, 20, (16384, 16384)), (3, 255, (65, 1))] {
            let footprints = strewn(seed, 3000, widest);
            let (turns, mut overlaps) = (turns_of(&footprints, picture.into()), 0);
            for (later, a) in footprints.iter().enumerate() {
                for (earlier, b) in footprints[..later].iter().enumerate() {
                    if a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3] {
                        assert!(turns[earlier] <= turns[later], "{a:?} over {b:?}");
                        overlaps += 1;
                    }
                }
            }
            assert!(overlaps > 500, "{overlaps}");
        }
    }

    #[test]
    fn small_sprites_share_their_turns_with_many_of_their_tile() {
        let (footprints, picture) = (strewn(4, 50_000, 1), UVec2::new(1280, 720));
        let mut turns = turns_of(&footprints, picture);
        assert!(turns.iter().zip(&footprints).all(|(turn, it)| turn % TURNS == first_turn(*it, picture)));
        turns.sort();
        turns.dedup();
        assert!(turns.len() < footprints.len() / 15, "{}", turns.len());
    }
}
