//! Two runs compared, as text for a terminal or as Markdown.

mod findings;
mod markdown;

use firedrill_control::api::RunComparison;
pub use markdown::markdown;

use self::findings::{Piece, conclusion, details, rates, run_line};
use crate::output::json_name;

pub fn plain(comparison: &RunComparison) -> String {
    let mut text = format!(
        "A  {}\nB  {}\n",
        joined(&run_line(&comparison.a)),
        joined(&run_line(&comparison.b))
    );
    for drill in &comparison.drills {
        let change = json_name(drill.change).to_uppercase();
        text += &format!("\n{change:<9}  {}: {}\n", drill.drill_id, rates(drill));
        for detail in details(drill) {
            text += &format!("    {}\n", joined(&detail.heading));
            for item in &detail.items {
                text += &format!("      {}\n", joined(item));
            }
        }
    }
    text + "\n" + &conclusion(comparison)
}

fn joined(line: &[Piece]) -> String {
    line.iter()
        .map(|(Piece::Words(text) | Piece::Data(text))| text.as_str())
        .collect()
}
