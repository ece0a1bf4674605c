//! A scene's parameters at one time, with its drivers applied.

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
        };
        driven.seek(time);
        Ok(driven)
    }

    /// Goes to `time` seconds.
    pub fn seek(&mut self, time: f64) -> &Arc<SceneSpec> {
        if std::mem::replace(&mut self.time, time) != time {
            for (driver, value) in self.drivers.iter().zip(&mut self.values) {
                driver.sample(time, self.sound.as_ref(), value);
                let is_written = reflect::assign(Arc::make_mut(&mut self.spec), driver.path(), value);
                debug_assert!(is_written, "{:?} cannot be written", driver.path());
            }
        }
        &self.spec
    }

    /// Takes on what has just been changed in its scene.
    pub fn follow(&mut self, scene: &Scene, change: Change) {
        if !matches!(change, Change::Field(path) if scene.content.driven_paths.contains(path)) {
            change.copy(&scene.content, Arc::make_mut(&mut self.spec));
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
        let driver = self.content.drivers.iter().find(|driver| driver.path() == keys)?;
        let mut value = driver.values()[0].clone();
        driver.sample(time, self.sound().ok()?.as_ref(), &mut value);
        Some(value)
    }

    /// The camera's keys alone.
    #[cfg(feature = "gpu")]
    pub(crate) fn camera_at(&self, time: f64) -> Result<teem_render::spec::CameraSpec> {
        let mut camera = self.spec().stage.camera.clone();
        for driver in self.content.drivers.iter().filter(|driver| driver.path()[0] == "camera") {
            let mut value = driver.values()[0].clone();
            driver.sample(time, self.sound()?.as_ref(), &mut value);
            reflect::assign(&mut camera, &driver.path()[1..], &value);
        }
        Ok(camera)
    }
}
