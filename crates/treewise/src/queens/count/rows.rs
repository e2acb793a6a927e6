//! The ways to share out the rows between the eastern and western halves.

/// The rows that have their queen in the east, as sets of distances from the centre.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    pub north: u32,
    pub south: u32,
}

impl Rows {
    /// Every choice of `half` rows, or its upside-down image: the one with fewer in the north.
    /// On an even board, a choice stands for its left-right image too.
    pub fn of_tasks(half: u32, odd: bool) -> impl Iterator<Item = Self> {
        let mut by_size = vec![Vec::new(); half as usize + 1];
        for set in 0..1u32 << half {
            by_size[set.count_ones() as usize].push(set);
        }
        (0..1u32 << half)
            .flat_map(move |north| {
                let souths = by_size[(half - north.count_ones()) as usize].clone();
                souths.into_iter().map(move |south| Self { north, south })
            })
            .filter(|Self { north, south }| {
                (north.count_ones(), north) <= (south.count_ones(), south)
            })
            .filter(move |rows| odd || rows.is_first_of_mirror_images(half))
    }

    /// The rows of the western half, after half a turn has brought it to the east.
    pub fn other_half(self, half: u32) -> Self {
        let all = (1 << half) - 1;
        Self { north: all ^ self.south, south: all ^ self.north }
    }

    /// Whether these rows are the ones that stand for their left-right image too.
    pub fn is_first_of_mirror_images(self, half: u32) -> bool {
        self.north <= self.other_half(half).north
    }

    /// How many choices these rows become when mirrored in the two axes.
    pub fn mirror_images(self, half: u32) -> u64 {
        if self.north == self.south || self == self.other_half(half) { 2 } else { 4 }
    }

    /// How many pairs of squares share a diagonal, within the halves. The fewer, the more
    /// placements there are to match: it ranks choices by their cost.
    pub fn crowding(self, half: u32) -> u32 {
        let east = (self.north.reverse_bits() >> (32 - half)) | self.south << half;
        let west = east ^ ((1 << (2 * half)) - 1);
        let pairs =
            |gap: u32| (east & east >> gap).count_ones() + (west & west >> gap).count_ones();
        (1..half).map(|gap| (half - gap) * pairs(gap)).sum()
    }
}
