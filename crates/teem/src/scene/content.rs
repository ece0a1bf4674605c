//! What a scene holds, and how all of it is made from TOML.

use std::collections::HashSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use teem_core::{Error, Result, reflect};
use toml_edit::DocumentMut;

use super::drivers::Driver;
use super::param::Param;
use super::spec::SceneSpec;
use super::text::Text;
use super::{document, sliders, validate};

#[derive(Clone)]
pub(super) struct Content {
    /// The typed parameters, before any driver. Its own table of drivers is empty.
    pub spec: Arc<SceneSpec>,
    /// The keys that are written, in one spelling.
    pub values: Value,
    /// The part of those that cannot change while the scene runs.
    pub structure: Arc<Value>,
    pub drivers: Arc<[Driver]>,
    pub driven_paths: Arc<HashSet<Vec<String>>>,
    /// The user's comments and order, for saving.
    pub text: Text,
}

impl Content {
    pub fn new(document: DocumentMut) -> Result<Self> {
        let values = validate::scene(&document::values(document.as_table())?)?;
        let mut spec = SceneSpec::deserialize(&values).map_err(unreadable)?;
        spec.validate()?;
        sliders::check(&spec.sliders, &values)?;
        let (mut drivers, mut driven_paths, mut names) = (Vec::new(), HashSet::new(), Vec::new());
        for (name, driver) in std::mem::take(&mut spec.drivers) {
            let locate = |error: Error| error.under(&name).under("drivers");
            let driver = Driver::new(driver, &values, &spec).map_err(locate)?;
            if !driven_paths.insert(driver.path().to_vec()) {
                let error = Error::input("another driver has the same path", "join them into one");
                return Err(locate(error.under("path")));
            }
            drivers.push(driver);
            names.push(name);
        }
        for (index, name) in names.iter().enumerate() {
            drivers[index]
                .check_order(&drivers[index + 1..])
                .map_err(|error| error.under(name).under("drivers"))?;
        }
        let content = Self {
            structure: structure(&values, &spec).into(),
            spec: spec.into(),
            values,
            drivers: drivers.into(),
            driven_paths: driven_paths.into(),
            text: Text::new(document),
        };
        let mut driven = content.spec.clone();
        for (index, name) in names.iter().enumerate() {
            content.check_driver(index, &mut driven).map_err(|error| error.under(name).under("drivers"))?;
        }
        Ok(content)
    }

    /// The scene must make sense with a driver's first value, and with each of a switch or a choice. `driven` has
    /// the first values of the earlier drivers, and is given this one's.
    fn check_driver(&self, index: usize, driven: &mut Arc<SceneSpec>) -> Result<()> {
        let (path, values) = (self.drivers[index].path(), self.drivers[index].values());
        if !reflect::assign(Arc::make_mut(driven), path, &values[0]) {
            // A key in a table that the scene leaves out may need that table's other keys.
            *driven = self.with_first_driven_values(index + 1).map_err(|error| {
                Error::input(error.cause(), "write the driven key's table out in full").under("path")
            })?;
        }
        let is_blended = values[0].is_number() || values[0].is_array();
        let distinct: HashSet<&Value> = values.iter().filter(|_| !is_blended).collect();
        for value in distinct.into_iter().chain(&values[..1]) {
            reflect::assign(Arc::make_mut(driven), path, value);
            let checked =
                driven.validate_field(path).filter(|_| is_blended).unwrap_or_else(|| driven.validate());
            let key = if self.drivers[index].is_expression() { "expression" } else { "values" };
            checked.map_err(|error| error.without_key().under(key))?;
        }
        Ok(())
    }

    /// The parameters, with the first value of each of the first `count` drivers.
    pub fn with_first_driven_values(&self, count: usize) -> Result<Arc<SceneSpec>> {
        let (mut spec, drivers) = (self.spec.clone(), &self.drivers[..count]);
        let mut write =
            |driver: &Driver| reflect::assign(Arc::make_mut(&mut spec), driver.path(), &driver.values()[0]);
        if drivers.iter().all(&mut write) {
            return Ok(spec);
        }
        // A driver brings into being a table that the scene leaves out. A named value is there, and has a spelling of its own.
        let mut values = self.values.clone();
        for driver in drivers.iter().filter(|driver| driver.path()[0] != "values") {
            *driver.path().iter().fold(&mut values, |table, key| &mut table[key]) =
                driver.values()[0].clone();
        }
        typed(&values)
    }
}

/// The parameters that checked values stand for, without the drivers.
pub(super) fn typed(values: &Value) -> Result<Arc<SceneSpec>> {
    let spec = SceneSpec::deserialize(values).map_err(unreadable)?;
    spec.resolve_names()?;
    Ok(Arc::new(SceneSpec { drivers: Default::default(), ..spec }))
}

/// A crowd's model is structural, whether it is named or follows from the site.
fn structure(values: &Value, spec: &SceneSpec) -> Value {
    let mut structure = Value::from(Param::scene().structure(values));
    for (name, crowd) in &spec.systems.crowd {
        structure["crowd"][name]["model"] = crowd.chosen_model().name().into();
    }
    structure
}

fn unreadable(error: serde_json::Error) -> Error {
    Error::input(error.to_string(), "see `teem schema`")
}
