//! The columns that systems' own attributes take in a table of all elements.

use indexmap::IndexSet;
use teem_core::attributes::Attribute;
use teem_core::view::Elements;

/// One column for each number of each attribute. Systems share those of the same name.
pub(crate) struct AttributeColumns {
    pub names: Vec<String>,
}

/// The attribute and the part of it that a column has for one system, if any.
pub(crate) struct Source<'a>(Option<(&'a Attribute, usize)>);

impl AttributeColumns {
    pub fn of(systems: &[(String, Elements)]) -> Self {
        let attributes = systems.iter().flat_map(|(_, elements)| elements.attributes());
        Self {
            names: IndexSet::<_>::from_iter(attributes.flat_map(Attribute::column_names))
                .into_iter()
                .collect(),
        }
    }

    /// Where each column comes from for one system.
    pub fn sources<'a>(&self, elements: &'a Elements) -> Vec<Source<'a>> {
        let find = |name: &String| {
            let part = |attribute: &'a Attribute| {
                Some((attribute, attribute.column_names().position(|own| own == *name)?))
            };
            Source(elements.attributes().iter().find_map(part))
        };
        self.names.iter().map(find).collect()
    }
}

impl Source<'_> {
    /// The cell of the element of this index.
    pub fn at(&self, index: usize) -> Option<f32> {
        self.0.map(|(attribute, part)| attribute.numbers[index * attribute.width + part])
    }
}
