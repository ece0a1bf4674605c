//! A scene's parameters at one time, with its drivers applied.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::sync::Arc;

use serde_json::Value;
use teem_core::{Result, reflect};

use super::Scene;
use super::drivers::{self, Driver};
use super::in_place::Change;
use super::sound::Sound;
use super::spec::SceneSpec;

/// A copy of a scene's parameters that moves through time. Each move writes the driven fields alone.
pub(crate) struct DrivenSpec {
    spec: Arc<SceneSpec>,
    drivers: Arc<[Driver]>,
    /// Each driver's last value.
    values: Vec<Value>,
    sound: Option<Sound>,
    /// The time that the driven fields hold, in seconds.
    time: f64,
    /// The index of each driver that has ever given a number which is not finite.
    faulty: BTreeSet<usize>,
}

impl DrivenSpec {
    /// The parameters at `time` seconds.
    pub fn new(scene: &Scene, time: f64) -> Result<Self> {
        let drivers = scene.content.drivers.clone();
        let mut driven = Self {
            spec: scene.content.with_first_driven_values(drivers.len())?,
            values: drivers.iter().map(|driver| driver.values()[0].clone()).collect(),
            sound: if drivers.is_empty() { None } else { scene.sound()? },
            drivers,
            time: f64::NAN,
            faulty: BTreeSet::new(),
        };
        driven.seek(time);
        Ok(driven)
    }

    /// Goes to `time` seconds.
    pub fn seek(&mut self, time: f64) -> &Arc<SceneSpec> {
        if std::mem::replace(&mut self.time, time) != time {
            for are_expressions in [false, true] {
                let drivers = self.drivers.iter().zip(&mut self.values).enumerate();
                for (index, (driver, value)) in
                    drivers.filter(|(_, (driver, _))| driver.is_expression() == are_expressions)
                {
                    if !driver.sample(time, self.sound.as_ref(), &self.spec, value) {
                        self.faulty.insert(index);
                    }
                    let is_written = reflect::assign(Arc::make_mut(&mut self.spec), driver.path(), value);
                    debug_assert!(is_written, "{:?} cannot be written", driver.path());
                }
            }
        }
        &self.spec
    }

    /// What has gone wrong with the drivers so far.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.faulty.iter().map(|index| {
            let path = teem_core::text::key_path(self.drivers[*index].path());
            format!("the driver of {path} gave a number that is not finite, and its first value stood in; look for a division by zero, or the root of a negative number")
        })
    }

    /// Takes on what has just been changed in its scene.
    pub fn follow(&mut self, scene: &Scene, change: Change) {
        if !matches!(change, Change::Field(path) if scene.content.driven_paths.contains(path)) {
            change.copy(&scene.content, Arc::make_mut(&mut self.spec));
        }
        // An expression may read what has changed.
        if matches!(change, Change::Field([section, ..]) if section == "values") {
            self.time = f64::NAN;
        }
    }
}

impl Deref for DrivenSpec {
    type Target = SceneSpec;

    fn deref(&self) -> &SceneSpec {
        &self.spec
    }
}

impl Scene {
    /// The parameters at `time` seconds, with the drivers applied.
    #[doc(hidden)]
    pub fn spec_at(&self, time: f64) -> Result<Arc<SceneSpec>> {
        Ok(DrivenSpec::new(self, time)?.spec)
    }

    /// Whether a driver could set the key at this dotted path.
    pub fn is_drivable(&self, path: &str) -> bool {
        drivers::find(path, self.values()).is_ok()
    }

    /// The value that a driver gives the key at `keys` at `time` seconds, if one sets it. It is spelled as in
    /// [`values`](Self::values).
    pub fn driven_value(&self, keys: &[String], time: f64) -> Option<Value> {
        let index = self.content.drivers.iter().position(|driver| driver.path() == keys)?;
        let driver = &self.content.drivers[index];
        if driver.is_expression() {
            // It may read values that other drivers set.
            return Some(DrivenSpec::new(self, time).ok()?.values.swap_remove(index));
        }
        let mut value = driver.values()[0].clone();
        driver.sample(time, self.sound().ok()?.as_ref(), self.spec(), &mut value);
        Some(value)
    }

    /// The camera's keys alone.
    #[cfg(feature = "gpu")]
    pub(crate) fn camera_at(&self, time: f64) -> Result<teem_render::spec::CameraSpec> {
        let drivers = || self.content.drivers.iter().filter(|driver| driver.path()[0] == "camera");
        if drivers().any(Driver::is_expression) {
            return Ok(self.spec_at(time)?.stage.camera.clone());
        }
        let mut camera = self.spec().stage.camera.clone();
        for driver in drivers() {
            let mut value = driver.values()[0].clone();
            driver.sample(time, self.sound()?.as_ref(), self.spec(), &mut value);
            reflect::assign(&mut camera, &driver.path()[1..], &value);
        }
        Ok(camera)
    }
}
