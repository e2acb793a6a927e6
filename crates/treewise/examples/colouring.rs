//! Counts the proper colourings of the Petersen graph, through the `Choices` trait.

use treewise::search::{Backtrack, Choices};
use treewise::{Error, Result};

struct Colouring {
    nodes: usize,
    edges: Vec<(usize, usize)>,
    colours: u8,
}

impl Choices for Colouring {
    /// The colours of the first few nodes.
    type State = Vec<u8>;
    type Choice = u8;
    type Error = Error;

    fn choices(&self, painted: &Vec<u8>, offer: impl FnMut(u8)) -> Result<()> {
        let clashes = |colour| {
            self.edges
                .iter()
                .any(|&(a, b)| a.max(b) == painted.len() && painted[a.min(b)] == colour)
        };
        (0..self.colours).filter(|&colour| !clashes(colour)).for_each(offer);
        Ok(())
    }

    fn apply(&self, painted: &mut Vec<u8>, &colour: &u8) -> Result<()> {
        painted.push(colour);
        Ok(())
    }

    fn undo(&self, painted: &mut Vec<u8>, _: &u8) -> Result<()> {
        painted.pop();
        Ok(())
    }

    fn is_solution(&self, painted: &Vec<u8>) -> Result<bool> {
        Ok(painted.len() == self.nodes)
    }
}

fn main() -> Result<()> {
    for colours in 2..=4 {
        let edges =
            (0..5).flat_map(|i| [(i, (i + 1) % 5), (i, i + 5), (i + 5, (i + 2) % 5 + 5)]).collect();
        let petersen = Colouring { nodes: 10, edges, colours };
        println!(
            "{colours} colours: {} ways",
            Backtrack::new(&petersen, Vec::new()).count()?.count
        );
    }
    Ok(())
}
