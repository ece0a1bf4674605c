//! Cloth, against closed forms and brute force.

mod contact;
mod crossings;
mod garments;
mod handling;
mod materials;

use glam::DVec3;
use teem::{Command, Element, Scene, Simulation};

use crate::support::*;

const AIR: &str = "forces.air = { type = 'drag', rate = 5 }";

fn cloth(keys: &str) -> String {
    format!("cloth.sheet = {{ {keys} }}")
}

fn places(simulation: &mut Simulation, time: f64) -> Vec<DVec3> {
    elements_at(simulation, time).iter().map(position).collect()
}

fn settled(lines: &[&str], time: f64) -> Vec<DVec3> {
    places(&mut start(&scene(lines), cpu()), time)
}

fn measure(simulation: &Simulation, name: &str) -> f64 {
    simulation.summary().wait().unwrap().systems[0].measures[name]
}

fn triangles([columns, rows]: [usize; 2]) -> Vec<[usize; 3]> {
    let cells = (0..columns * (rows - 1)).filter(|id| id % columns < columns - 1);
    cells.flat_map(|id| [[id, id + 1, id + columns + 1], [id, id + columns + 1, id + columns]]).collect()
}

/// A grid as an OBJ file with z up.
fn obj([columns, rows]: [usize; 2], [width, height]: [f64; 2]) -> String {
    let along = |index: usize, count: usize, side: f64| (index as f64 / (count - 1) as f64 - 0.5) * side;
    let vertex =
        |id| format!("v {} {} 0\n", along(id % columns, columns, width), along(id / columns, rows, height));
    let face = |[a, b, c]: [usize; 3]| format!("f {} {} {}\n", a + 1, b + 1, c + 1);
    (0..columns * rows).map(vertex).chain(triangles([columns, rows]).into_iter().map(face)).collect()
}

const MESH: &str = "mesh = { model = 'sheet.obj', up = 'z' }";

fn with_obj(lines: &[&str], obj: &str) -> Scene {
    scene_with_files(lines, &[("sheet.obj", obj.as_bytes())])
}

fn speed(simulation: &mut Simulation) -> f64 {
    elements(simulation).iter().map(|vertex| velocity(vertex).length()).fold(0.0, f64::max)
}

/// A grid as an OBJ file of nearly equilateral triangles, whose odd rows are shifted by half a cell.
fn triangular_obj([columns, rows]: [usize; 2], [width, height]: [f64; 2]) -> String {
    let vertex = |id: usize| {
        let (column, row) = (id % columns, id / columns);
        let shift = if row % 2 == 1 && column > 0 { 0.5 * f64::from(column + 1 < columns) } else { 0.0 };
        let [x, y] = [(column as f64 + shift) / (columns - 1) as f64, row as f64 / (rows - 1) as f64];
        format!("v {} {} 0\n", (x - 0.5) * width, (y - 0.5) * height)
    };
    let cell = |id: usize| {
        let [a, b, c, d] = [id + 1, id + 2, id + columns + 2, id + columns + 1];
        if id / columns % 2 == 1 {
            format!("f {a} {b} {c}\nf {a} {c} {d}\n")
        } else {
            format!("f {a} {b} {d}\nf {b} {c} {d}\n")
        }
    };
    let cells = (0..columns * (rows - 1)).filter(|id| id % columns < columns - 1);
    (0..columns * rows).map(vertex).chain(cells.map(cell)).collect()
}
