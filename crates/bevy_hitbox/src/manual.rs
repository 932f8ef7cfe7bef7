//! The manual, one topic a page. The [crate's front page](crate) is the tutorial.
