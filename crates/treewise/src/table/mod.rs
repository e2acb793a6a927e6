//! Tables as people and their tools save them.
