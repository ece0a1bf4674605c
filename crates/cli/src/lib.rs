//! The teem command.
