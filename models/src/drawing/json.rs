//! A drawing as data.

use serde::ser::{Serialize, SerializeMap, Serializer};
use serde_json::Value;

use super::square::Content;
use super::{Body, Drawing, Square};
use crate::Table;

impl Serialize for Drawing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_map(None)?;
        match &self.body {
            Body::Options(options) => {
                let numbers: Vec<usize> =
                    options.iter().map(|listed| listed.option.index() + 1).collect();
                let texts: Vec<&str> = options.iter().map(|listed| listed.text.as_str()).collect();
                object.serialize_entry("numbers", &numbers)?;
                object.serialize_entry("options", &texts)?;
            }
            Body::Values(values) => {
                let values = Value::from_iter(values.iter().map(|it| (&*it.name, it.data())));
                object.serialize_entry("line", &self.line())?;
                object.serialize_entry("values", &values)?;
            }
            Body::Grids(grids) => {
                object.serialize_entry("line", &self.line())?;
                match grids.layers.as_slice() {
                    [only] => object.serialize_entry("rows", &rows(only))?,
                    layers => object
                        .serialize_entry("layers", &layers.iter().map(rows).collect::<Vec<_>>())?,
                }
                if let Some((rows, columns)) = &grids.sums {
                    object.serialize_entry("row_sums", rows)?;
                    object.serialize_entry("column_sums", columns)?;
                }
            }
        }
        self.grade.iter().try_for_each(|grade| object.serialize_entry("grade", grade))?;
        object.end()
    }
}

fn rows(layer: &Table<Square>) -> Vec<&[Square]> {
    (0..layer.rows()).map(|row| layer.row(row)).collect()
}

impl Serialize for Square {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.content {
            Content::Hole | Content::Empty => serializer.serialize_none(),
            Content::Number(number) => serializer.serialize_u32(number),
            Content::Symbol(_) | Content::Name(_) | Content::Marks(..) => {
                serializer.collect_str(self)
            }
        }
    }
}
