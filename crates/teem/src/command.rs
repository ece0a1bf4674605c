//! Changes to a running scene.

/// A change to a running scene. It takes effect between two steps, so a run is replayed exactly by
/// giving the same commands at the same steps.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Command {
    /// Made by [`Command::set`].
    #[non_exhaustive]
    Set {
        /// The key's dotted path.
        path: String,
        /// Its new value, in TOML.
        value: String,
    },
    /// Made by [`Command::remove`].
    #[non_exhaustive]
    Remove {
        /// The key's dotted path.
        path: String,
    },
    /// Made by [`Command::rename`].
    #[non_exhaustive]
    Rename {
        /// The entry's dotted path.
        path: String,
        /// Its new name.
        name: String,
    },
    /// Made by [`Command::duplicate`].
    #[non_exhaustive]
    Duplicate {
        /// The entry's dotted path.
        path: String,
        /// The copy's name.
        name: String,
    },
    /// Made by [`Command::paint`] and [`Command::erase`].
    #[non_exhaustive]
    BeginStroke {
        /// The painted collider's name.
        collider: String,
        /// The point on the collider's plane, in meters from its position.
        point: [f32; 2],
        /// The brush's radius in meters.
        radius: f32,
        /// Whether the stroke takes paint away.
        erase: bool,
    },
    /// Made by [`Command::drag_brush`].
    #[non_exhaustive]
    ExtendStroke {
        /// The painted collider's name.
        collider: String,
        /// The point on the collider's plane, in meters from its position.
        point: [f32; 2],
    },
    /// Made by [`Command::pointer`].
    #[non_exhaustive]
    Pointer {
        /// Where the pointer is, in meters.
        position: [f64; 3],
        /// How far it reaches, in meters.
        radius: f32,
        /// How strongly it attracts, from 0 to 1.
        pull: f32,
        /// How strongly it repels, from 0 to 1.
        push: f32,
    },
    /// Made by [`Command::grab`].
    #[non_exhaustive]
    Grab {
        /// The cloth's name.
        cloth: String,
        /// The vertex's id.
        vertex: u64,
        /// Where the vertex is drawn to, in meters.
        position: [f64; 3],
    },
    /// Made by [`Command::cut`].
    #[non_exhaustive]
    Cut {
        /// The corners of a triangle, in meters.
        blade: [[f64; 3]; 3],
    },
    /// Made by [`Command::release_pointer`].
    #[non_exhaustive]
    ReleasePointer,
    /// Made by [`Command::strike`].
    #[non_exhaustive]
    Strike {
        /// The billiards system's name.
        table: String,
        /// The stick's speed, in meters a second.
        speed: f64,
        /// The direction of the shot, in degrees counterclockwise from +x.
        direction: f64,
        /// Where the tip strikes: left of the ball's center and above it, as shares of the radius.
        tip: [f64; 2],
        /// The stick's elevation, in degrees.
        elevation: f64,
    },
    /// Made by [`Command::place_ball`].
    #[non_exhaustive]
    PlaceBall {
        /// The billiards system's name.
        table: String,
        /// The ball's name.
        ball: String,
        /// Where the ball is put, in meters.
        position: [f64; 2],
    },
}

impl Command {
    /// Sets a key, such as `forces.gravity.acceleration`, to a TOML value, such as `[0, 0, -1.6]`. An
    /// inline table adds a whole force or collider.
    pub fn set(path: impl Into<String>, value: impl ToString) -> Self {
        Self::Set { path: path.into(), value: value.to_string() }
    }

    /// Removes a force or collider, or returns a key to its default.
    pub fn remove(path: impl Into<String>) -> Self {
        Self::Remove { path: path.into() }
    }

    /// Renames a system, a force or any other entry of a named table, such as `forces.air`. Whatever names it follows:
    /// lists of systems, triggers, drivers and sliders. Renaming a system is structural, and gives it other random numbers.
    pub fn rename(path: impl Into<String>, name: impl Into<String>) -> Self {
        Self::Rename { path: path.into(), name: name.into() }
    }

    /// Adds a copy of such an entry under `name`, with copies of its drivers. A system's copy feels the same forces.
    pub fn duplicate(path: impl Into<String>, name: impl Into<String>) -> Self {
        Self::Duplicate { path: path.into(), name: name.into() }
    }

    /// Puts the brush down on a painted collider.
    pub fn paint(collider: impl Into<String>, point: [f32; 2], radius: f32) -> Self {
        Self::BeginStroke { collider: collider.into(), point, radius, erase: false }
    }

    /// Puts the eraser down on a painted collider.
    pub fn erase(collider: impl Into<String>, point: [f32; 2], radius: f32) -> Self {
        Self::BeginStroke { collider: collider.into(), point, radius, erase: true }
    }

    /// Holds the pointer at a place in the world, where it moves the particles and birds within about
    /// `radius` meters. `pull` and `push` go from 0 to 1; with both, things gather in a shell around it.
    /// It is no part of the scene, and is not saved with it.
    pub fn pointer(position: [f64; 3], radius: f32, pull: f32, push: f32) -> Self {
        Self::Pointer { position, radius, pull, push }
    }

    /// Strikes a table's cue ball, once its balls have stopped. It adds to the table's `shots`, whose keys
    /// these are; `tip` is `side` and `vertical`.
    pub fn strike(
        table: impl Into<String>,
        speed: f64,
        direction: f64,
        tip: [f64; 2],
        elevation: f64,
    ) -> Self {
        Self::Strike { table: table.into(), speed, direction, tip, elevation }
    }

    /// Puts one of a table's balls down, once they have stopped. It adds to the table's `shots`.
    pub fn place_ball(table: impl Into<String>, ball: impl Into<String>, position: [f64; 2]) -> Self {
        Self::PlaceBall { table: table.into(), ball: ball.into(), position }
    }

    /// Takes hold of a cloth around one vertex, and draws that toward `position` until
    /// [`release_pointer`](Self::release_pointer). It is no part of the scene.
    pub fn grab(cloth: impl Into<String>, vertex: u64, position: [f64; 3]) -> Self {
        Self::Grab { cloth: cloth.into(), vertex, position }
    }

    /// Cuts every cloth where it crosses a triangle, in the next step. It is no part of the scene.
    pub fn cut(blade: [[f64; 3]; 3]) -> Self {
        Self::Cut { blade }
    }

    /// Lets go of the pointer, and of any cloth.
    pub fn release_pointer() -> Self {
        Self::ReleasePointer
    }

    /// Continues a painted collider's last stroke to `point`.
    pub fn drag_brush(collider: impl Into<String>, point: [f32; 2]) -> Self {
        Self::ExtendStroke { collider: collider.into(), point }
    }
}
