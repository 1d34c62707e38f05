#![allow(warnings)]
#[path = "suite/support/mod.rs"]
mod support;
mod arenas {
    pub const SEVEN: &str = "a One b d; b Two c e; c One d; d Two e g; e One f; f +1; g -1";
}
#[path = "suite/examples.rs"]
mod examples;
#[path = "suite/lessons.rs"]
mod lessons;
#[path = "suite/pictures.rs"]
mod pictures;
#[path = "suite/sessions.rs"]
mod sessions;
#[path = "suite/strategies.rs"]
mod strategies;
#[path = "suite/study.rs"]
mod study;
