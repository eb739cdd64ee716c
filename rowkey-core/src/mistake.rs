//! How rules report: a constant message where the compiler asks, and a list where a program does.

use alloc::string::String;
use alloc::vec::Vec;

/// Why something is refused, with what to write instead.
pub type Problem = Option<&'static str>;

/// Fails the compilation at the caller's tokens.
#[track_caller]
pub const fn refuse(problem: Problem) {
    if let Some(message) = problem {
        panic!("{}", message);
    }
}

/// The message of the first condition that holds.
macro_rules! first {
    ($($condition:expr => $message:expr,)*) => {
        $(if $condition { Some($message) } else)* { None }
    };
}
pub(crate) use first;

/// A broken rule.
#[derive(Clone, Debug)]
pub struct Mistake {
    /// The number of the field or variant that has the attribute. `None` if the type itself has it.
    pub owner: Option<usize>,
    /// The attribute to change, by name, with ` =` after it if its value is at fault. Empty if one is missing.
    pub attribute: &'static str,
    /// What to write instead.
    pub message: String,
}

/// Adds a mistake for each condition that holds.
macro_rules! report {
    ($found:expr, $owner:expr; $($attribute:expr, $condition:expr => $message:expr,)*) => {{$(
        if $condition {
            $found.push($crate::mistake::Mistake { owner: $owner, attribute: $attribute, message: $message.into() });
        }
    )*}};
}
pub(crate) use report;

pub(crate) type Mistakes = Vec<Mistake>;
