//! Explanations of a path search over the caller's own problem.

mod draw;
mod pseudocode;
mod trace;

use std::hash::Hash;

use self::trace::Trace;
use super::{Problem, Report, Search};
use crate::picture::Explanation;

/// Which search [`Search::explain`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// [`Search::breadth_first`].
    BreadthFirst,
    /// [`Search::dijkstra`].
    Dijkstra,
    /// [`Search::a_star`].
    AStar,
    /// [`Search::ida_star`].
    IdaStar,
}

type Explained<P> = Result<
    (Report<<P as Problem>::State, <P as Problem>::Move, <P as Problem>::Cost>, Explanation),
    <P as Problem>::Error,
>;

impl<P: Problem<State: Hash>> Search<'_, P> {
    /// Runs `algorithm`, and shows the states that it reaches and its frontier at each step. `label`
    /// names a state. The report is that of the plain call.
    ///
    /// ```
    /// use treewise::search::{Algorithm, Search, moves};
    ///
    /// let problem = moves(|&n: &u32| [((), n + 1), ((), n * 2)]).goal(|&n| n == 6);
    /// let (_, explanation) = Search::new(&problem, 1).explain(Algorithm::BreadthFirst, u32::to_string)?;
    /// assert_eq!(explanation.answer, ["1 → 2 → 3 → 6"]);
    /// # Ok::<(), treewise::Error>(())
    /// ```
    ///
    /// # Errors
    /// See [`Search`].
    pub fn explain(
        self,
        algorithm: Algorithm,
        label: impl Fn(&P::State) -> String,
    ) -> Explained<P> {
        let (problem, mut trace) = (self.problem, Trace::new([&self.start]));
        let report = match algorithm {
            Algorithm::BreadthFirst => self.breadth_first_observed(&mut trace),
            Algorithm::Dijkstra => self.dijkstra_observed(&mut trace),
            Algorithm::AStar => self.a_star_observed(&mut trace),
            Algorithm::IdaStar => self.ida_star_observed(&mut trace),
        }?;
        let mut estimates = Vec::new();
        if matches!(algorithm, Algorithm::AStar | Algorithm::IdaStar) {
            let all = trace.states.iter().map(|state| problem.estimate(state));
            estimates = all.collect::<Result<_, _>>()?;
        }
        let explanation = draw::draw(algorithm, &trace, estimates, &report, label);
        Ok((report, explanation))
    }

    /// As [`explain`](Self::explain), for [`bidirectional`](Self::bidirectional).
    ///
    /// # Errors
    /// See [`Search`].
    pub fn explain_bidirectional(
        self,
        goal: P::State,
        backward: &impl Problem<State = P::State, Error = P::Error>,
        label: impl Fn(&P::State) -> String,
    ) -> Explained<P> {
        let mut trace = Trace::new([&self.start, &goal]);
        let report = self.bidirectional_observed(goal, backward, &mut trace)?;
        let explanation = draw::draw(Algorithm::BreadthFirst, &trace, Vec::new(), &report, label);
        Ok((report, explanation))
    }
}
