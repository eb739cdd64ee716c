//! Stores a field of any serde type as JSON text: `#[serde(with = "rowkey_store::json")]`.

use serde::de::{DeserializeOwned, Error as _};
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Writes the field as a string that holds its JSON.
pub fn serialize<T: Serialize + DeserializeOwned, S: Serializer>(
    value: &T,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let text = serde_json::to_string(value).map_err(S::Error::custom)?;
    // JSON turns NaN and infinity into null, which would make the row unreadable.
    if text.contains("null") {
        serde_json::from_str::<T>(&text)
            .map_err(|e| S::Error::custom(format!("its JSON would not read back: {e}")))?;
    }
    serializer.serialize_str(&text)
}

/// Reads the field from a string that holds its JSON.
pub fn deserialize<'de, T: DeserializeOwned, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    serde_json::from_str(&String::deserialize(deserializer)?).map_err(D::Error::custom)
}
