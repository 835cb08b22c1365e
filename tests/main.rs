//! End-to-end tests of the real binary, with real compilers, a real browser and a real queue server.

#[cfg(feature = "web")]
mod booklet;
mod building;
mod bundling;
mod cargo_projects;
mod checkers;
mod common;
mod complexity;
#[cfg(feature = "web")]
mod contest;
mod contracts;
mod debugging;
mod drafting;
mod exchange;
mod generating;
mod given_checkers;
#[cfg(feature = "grade")]
mod grade;
#[cfg(feature = "analysis")]
mod hunt;
mod judging;
mod layers;
mod library;
mod manual;
mod mutants;
mod olympiad;
mod packages;
mod pasted;
mod polygon;
mod practice;
#[cfg(all(feature = "queue", feature = "web"))]
mod queue;
mod reference;
mod running;
#[cfg(target_os = "linux")]
mod sandbox;
mod show;
mod spec;
mod stones;
mod stored;
mod stress;
mod stress_alone;
mod validity;
mod verify;
