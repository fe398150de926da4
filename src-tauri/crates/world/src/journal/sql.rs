//! Small helpers over SQLite, for the writer and the readers.

use firedrill_model::{Error, Result, json};
use regex::bytes::Regex;
use rusqlite::{Connection, OptionalExtension, Params, Row, functions::FunctionFlags, types::Type};
use serde::de::DeserializeOwned;

const SEQ_BITS: u32 = 32;
pub const MAX_SEQ: u64 = (1 << SEQ_BITS) - 1;

/// A segment's entries are next to each other, in order.
pub fn entry_id(segment_id: u32, seq: u64) -> u64 {
    u64::from(segment_id) << SEQ_BITS | seq
}

pub fn storage_error(error: rusqlite::Error) -> Error {
    Error::io(format!("The world's file cannot be used: {error}."))
}

/// Queries with cached statements.
pub trait Sql {
    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>>;

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>>;

    /// No row, or NULL, is 0.
    fn number(&self, sql: &str, params: impl Params) -> Result<u64> {
        let number = self.one(sql, params, |row| row.get::<_, Option<u64>>(0))?;
        Ok(number.flatten().unwrap_or(0))
    }
}

impl Sql for Connection {
    fn one<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnOnce(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        let mut statement = self.prepare_cached(sql).map_err(storage_error)?;
        statement
            .query_row(params, read)
            .optional()
            .map_err(storage_error)
    }

    fn all<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        let mut statement = self.prepare_cached(sql).map_err(storage_error)?;
        let rows = statement.query_map(params, read).map_err(storage_error)?;
        rows.collect::<rusqlite::Result<_>>().map_err(storage_error)
    }
}

/// Runs `write` as one transaction. Unlike rusqlite's own, its statements are cached.
pub fn in_transaction(
    connection: &Connection,
    write: impl FnOnce(&Connection) -> rusqlite::Result<()>,
) -> rusqlite::Result<()> {
    connection.prepare_cached("BEGIN IMMEDIATE")?.execute([])?;
    let written = write(connection).and_then(|()| connection.prepare_cached("COMMIT")?.execute([]));
    // Some errors end the transaction by themselves.
    if written.is_err() && !connection.is_autocommit() {
        connection.execute_batch("ROLLBACK")?;
    }
    written?;
    Ok(())
}

/// Reads a column of JSON that may be NULL.
pub fn json_column<T: DeserializeOwned>(
    row: &Row<'_>,
    column: usize,
) -> rusqlite::Result<Option<T>> {
    let Some(text) = row.get_ref(column)?.as_str_or_null()? else {
        return Ok(None);
    };
    serde_json::from_str(text)
        .map_err(|error| {
            rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
        })
        .map(Some)
}

/// Reads a column that holds the name of an enum's variant.
pub fn name_column<T: DeserializeOwned>(row: &Row<'_>, column: usize) -> rusqlite::Result<T> {
    use serde::de::{IntoDeserializer, value::Error};

    T::deserialize(row.get_ref(column)?.as_str()?.into_deserializer()).map_err(|error: Error| {
        rusqlite::Error::FromSqlConversionFailure(column, Type::Text, error.into())
    })
}

/// Adds `found(search, text…)`, which says whether any of the texts holds `search`.
pub fn add_search_function(connection: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    connection.create_scalar_function("found", -1, flags, |call| {
        let search =
            call.get_or_create_aux(0, |text| search_pattern(text.as_str().unwrap_or_default()))?;
        let holds_it = |argument| {
            call.get_raw(argument)
                .as_bytes()
                .is_ok_and(|text| search.is_match(text))
        };
        Ok((1..call.len()).any(holds_it))
    })
}

/// Finds `text` in any letter case: as it is, as JSON escapes it, or as JSON has what a list shows
/// as `a: 1, b: x`.
pub fn search_pattern(text: &str) -> Result<Regex, regex::Error> {
    let quoted = json::text(&text);
    let in_json = regex::escape(&quoted[1..quoted.len() - 1])
        .replace(": ", r#"(?:: |":"?)"#)
        .replace(", ", r#"(?:, |"?,"?)"#);
    Regex::new(&format!("(?i){}|{in_json}", regex::escape(text)))
}
