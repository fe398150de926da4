//! A Tool's namespace is the space `TOOL/NAMESPACE`. The world keeps its own state as rows too, in spaces that
//! start with `$`, so that reset, rewind and time travel need no second mechanism. Such a row's id ends in `/TOOL`.

use firedrill_model::{FaultRef, OperationRef};

pub const FAULTS: &str = "$faults";
/// Each is the `seq` of the call whose outcome it replays.
pub const RECEIPTS: &str = "$receipts";
pub const EVENTS: &str = "$events";
/// How often each override was used. These belong to no Tool.
pub const OVERRIDES: &str = "$overrides";
/// Followed by the receiver's id.
pub const CALLBACKS: &str = "$callbacks/";

pub fn of(package_id: &str, namespace: &str) -> String {
    format!("{package_id}/{namespace}")
}

/// The Tool and namespace, unless the space is the world's own.
pub fn split(space: &str) -> Option<(&str, &str)> {
    space.split_once('/').filter(|_| !space.starts_with('$'))
}

pub fn owner<'a>(space: &'a str, row_id: &'a str) -> Option<&'a str> {
    split(space)
        .map(|(package_id, _)| package_id)
        .or_else(|| Some(row_id.rsplit_once('/')?.1))
}

pub fn fault_key(fault: &FaultRef) -> String {
    format!("{}/{}", fault.fault_id, fault.package_id)
}

pub fn fault_of(fault_key: &str) -> Option<FaultRef> {
    fault_key
        .split_once('/')
        .map(|(fault_id, package_id)| FaultRef::new(package_id, fault_id))
}

pub fn receipt_key(key: &str, actor_id: &str, operation: &OperationRef) -> String {
    format!(
        "{key}/{actor_id}/{}/{}",
        operation.operation_id, operation.package_id
    )
}

/// The key and the Tool in a [`receipt_key`]. Only the key can hold a slash.
pub fn key_and_tool(receipt_key: &str) -> Option<(&str, &str)> {
    let mut parts = receipt_key.rsplitn(4, '/');
    let package_id = parts.next()?;
    Some((parts.nth(2)?, package_id))
}

/// Sorts by due time, then by age.
pub fn queue_key(due_us: u64, serial: u64, package_id: &str) -> String {
    format!("{due_us:016}-{serial:012}/{package_id}")
}
