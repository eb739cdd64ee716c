use std::fmt;

/// What is wrong with the input, and where.
pub struct Error(Box<Details>);

struct Details {
    file: String,
    line: Option<u64>,
    column: Option<String>,
    cause: String,
}

impl Error {
    #[cold]
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            file: String::new(),
            line: None,
            column: None,
            cause: cause.to_string(),
        }))
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        self.0.file = file.to_owned();
        self
    }

    pub(crate) fn at_line(mut self, line: u64) -> Self {
        self.0.line.get_or_insert(line);
        self
    }

    /// `position` counts from 1: cells in CSV, bytes in JSON.
    pub(crate) fn in_column(mut self, position: Option<usize>, name: &str) -> Self {
        let name = name.escape_debug().to_string();
        self.0.column = Some(match position {
            Some(position) if name.is_empty() => position.to_string(),
            Some(position) => format!("{position} ({name})"),
            None => name,
        });
        self
    }

    /// The line on which the row starts, counted from 1 as an editor does.
    pub fn line(&self) -> Option<u64> {
        self.0.line
    }

    /// The cause, without its place.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.file)?;
        if let Some(line) = self.0.line {
            write!(f, ", line {line}")?;
        }
        if let Some(column) = &self.0.column {
            write!(f, ", column {column}")?;
        }
        write!(f, ": {}", self.0.cause)
    }
}

// A `main` that returns this error prints its `Debug` form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Self::new(cause)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format_args!("the header has no column `{field}`"))
    }
}

/// A value for a message: quoted, escaped and cut short.
pub(crate) fn quoted(value: &[u8]) -> String {
    const SHOWN: usize = 80;
    let text = String::from_utf8_lossy(&value[..value.len().min(SHOWN)]);
    let more = if value.len() > SHOWN { "..." } else { "" };
    format!("{text:?}{more}")
}
