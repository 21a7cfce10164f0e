//! A value that is to be written.

#[derive(Clone, Debug, PartialEq)]
pub enum NewValue {
    Nil,
    Boolean(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    /// Written as it stands, such as text with a macro's parameter in it.
    Raw(String),
    List(Vec<NewValue>),
    /// Keys need not be strings.
    Map(Vec<(NewValue, NewValue)>),
}

impl NewValue {
    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, NewValue)>) -> NewValue {
        NewValue::Map(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<NewValue>>) -> NewValue {
        NewValue::List(items.into_iter().map(Into::into).collect())
    }
}

impl From<i128> for NewValue {
    fn from(value: i128) -> NewValue {
        NewValue::Integer(value)
    }
}

impl From<u64> for NewValue {
    fn from(value: u64) -> NewValue {
        NewValue::Integer(value.into())
    }
}

impl From<bool> for NewValue {
    fn from(value: bool) -> NewValue {
        NewValue::Boolean(value)
    }
}

impl From<&str> for NewValue {
    fn from(value: &str) -> NewValue {
        NewValue::Text(value.to_owned())
    }
}
