//! A warm query allocates nothing.

use crate::queries::{ALL, Level, Question, Rng};
use crate::support::allocator;

#[test]
fn warm_queries_allocate_nothing() {
    let (rng, mut level) = (&mut Rng::with_seed(11), Level::new());
    level.scatter(rng, 1000, 40.0);
    let questions: Vec<_> = (0..50).map(|_| Question::random(rng, 40.0)).collect();
    let [cold, warm] = level.ask(|space| {
        [(); 2].map(|()| {
            let before = allocator::usage().allocations;
            questions
                .iter()
                .for_each(|question| question.put(space, ALL, |_, _| {}));
            allocator::usage().allocations - before
        })
    });
    assert!(cold > 0);
    assert_eq!(warm, 0);
}
