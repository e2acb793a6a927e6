//! A partial placement's key: the diagonals that it takes and another quadrant could want.
//!
//! Each diagonal but the two main ones passes the centre on one side: north-east, south-east,
//! south-west or north-west. A key has 16 bits for each side, in that order:
//!
//! | Bits | Meaning |
//! |---|---|
//! | 0 | The main diagonal that points to this side and its opposite |
//! | 1–3 | The diagonals nearest the centre. They clash most often, so keys are sorted by them |
//! | 4 | Set while joining, so that even an empty key clashes with padding |
//! | 5–12 | The other diagonals that reach both halves. In place, they are an offset into a table |
//! | 13 | The first diagonal that stays within one half |
//! | 14 | Marks that keep a quadrant from a partner that would make a redundant half |

pub type Key = u64;

pub const NORTH_EAST: u32 = 0;
pub const SOUTH_EAST: u32 = 16;
pub const SOUTH_WEST: u32 = 32;
pub const NORTH_WEST: u32 = 48;
pub const SIDES: [u32; 4] = [NORTH_EAST, SOUTH_EAST, SOUTH_WEST, NORTH_WEST];
/// Multiplies one side's bits onto all four.
const EVERY_SIDE: Key = 0x0001_0001_0001_0001;

pub const PADDING_BIT: u32 = 4;
pub const FAR_SHIFT: u32 = 5;
pub const MAX_FAR: u32 = 8;
pub const MAX_NEAR: u32 = 3;
const RIM_BIT: u32 = 13;
pub const PARTNER_BIT: u32 = 14;

pub const FAR_BITS: Key = (((1 << MAX_FAR) - 1) << FAR_SHIFT) * EVERY_SIDE;
/// The main diagonal of the north-east and south-west quadrants.
pub const RISING: Key = 1 << NORTH_EAST | 1 << SOUTH_WEST;
/// The main diagonal of the south-east and north-west quadrants.
pub const FALLING: Key = 1 << SOUTH_EAST | 1 << NORTH_WEST;
/// Fills vectors. It clashes with every key that has been given [`PADDING_BIT`].
pub const PADDING: Key = Key::MAX;

/// The key of the same queens with north and south swapped.
#[inline(always)]
pub fn upside_down(key: Key) -> Key {
    const EVEN_SIDES: Key = 0x0000_ffff_0000_ffff;
    (key & EVEN_SIDES) << 16 | (key >> 16) & EVEN_SIDES
}

/// The key of the same queens after half a turn of the board.
#[inline(always)]
pub fn rotated_180(key: Key) -> Key {
    key.rotate_left(32)
}

/// Where the diagonals of one size of board stand in a key.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The side of a quadrant.
    pub half: u32,
    /// Whether a middle row and column lie between the quadrants.
    pub odd: bool,
    /// How many diagonals of each side are sorted by.
    pub near: u32,
    /// How many diagonals of each side are looked up.
    pub far: u32,
}

impl Layout {
    /// Larger boards have longer lists of keys, which repay finer sorting.
    pub fn new(n: usize) -> Self {
        let near = match n {
            ..=15 => 0,
            16..=19 => 1,
            20..=23 => 2,
            _ => 3,
        };
        Self::with_near(n, near)
    }

    pub fn with_near(n: usize, near: u32) -> Self {
        let half = n as u32 / 2;
        let far = half - 1 - near;
        assert!(near <= MAX_NEAR && far <= MAX_FAR, "the diagonals must fit a key");
        Self { half, odd: n % 2 == 1, near, far }
    }

    /// The diagonal that passes on `side`, `distance` steps from the main one.
    fn diagonal(self, side: u32, distance: u32) -> Key {
        let bit = match distance {
            _ if distance <= self.near => distance,
            _ if distance < self.half => FAR_SHIFT + distance - self.near - 1,
            _ if distance == self.half => RIM_BIT,
            _ => return 0,
        };
        1 << (side + bit)
    }

    /// A queen of the south-east quadrant, `x` and `y` squares from its inner corner.
    pub fn queen(self, x: u32, y: u32) -> Key {
        let outward = match x.cmp(&y) {
            std::cmp::Ordering::Equal => FALLING,
            std::cmp::Ordering::Greater => self.diagonal(NORTH_EAST, x - y),
            std::cmp::Ordering::Less => self.diagonal(SOUTH_WEST, y - x),
        };
        outward | self.diagonal(SOUTH_EAST, x + y + 1 + u32::from(self.odd))
    }

    /// A queen of the middle row, beside column `x` of the eastern quadrants.
    pub fn middle_row_queen(self, x: u32) -> Key {
        self.diagonal(NORTH_EAST, x + 1) | self.diagonal(SOUTH_EAST, x + 1)
    }

    /// A queen of the middle column, beside row `y` of the southern quadrants.
    pub fn middle_column_queen(self, y: u32) -> Key {
        self.diagonal(SOUTH_EAST, y + 1) | self.diagonal(SOUTH_WEST, y + 1)
    }

    /// How many values [`Self::bucket`] has.
    pub fn buckets(self) -> usize {
        1 << (4 * (self.near + 1))
    }

    /// The main and near diagonals of `key`, packed side by side by one multiplication.
    #[inline(always)]
    pub fn bucket(self, key: Key) -> usize {
        let width = self.near + 1;
        let gather: Key = 1 << 48 | 1 << (32 + width) | 1 << (16 + 2 * width) | 1 << (3 * width);
        ((key & (((1 << width) - 1) * EVERY_SIDE)).wrapping_mul(gather) >> 48) as usize
    }

    /// Every set of near diagonals. Neighbours differ in one, and the nearest change least often,
    /// so that any stretch of sorted keys has many diagonals in common.
    pub fn near_sets(self) -> impl Iterator<Item = Key> {
        (0..1u32 << (4 * self.near)).map(move |rank| {
            let gray = rank ^ rank >> 1;
            (0..4 * self.near)
                .filter(|bit| gray >> bit & 1 == 1)
                .map(|bit| self.diagonal(SIDES[bit as usize % 4], self.near - bit / 4))
                .sum()
        })
    }
}
