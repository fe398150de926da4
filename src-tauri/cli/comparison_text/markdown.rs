//! A comparison for a pull request. Whatever others wrote is in code spans, where nothing is a
//! link, a tag or a mention.

use firedrill_control::api::{RunComparison, compare::Change};

use super::findings::{Piece, chance, conclusion, details, rate, run_line};
use crate::output::json_name;

pub fn markdown(comparison: &RunComparison) -> String {
    let mut text = format!("### Firedrill: {}\n\n", conclusion(comparison));
    text += &format!(
        "- **A** {}\n- **B** {}\n\n",
        joined(&run_line(&comparison.a)),
        joined(&run_line(&comparison.b))
    );

    text += "| Drill | A | B | Change |\n|---|---|---|---|\n";
    for drill in &comparison.drills {
        let mut change = json_name(drill.change);
        if drill.change == Change::Regressed {
            change = format!("**{change}**");
        }
        change.extend(chance(drill).map(|chance| format!(", {chance}")));
        let (a, b) = (rate(drill.a.as_ref()), rate(drill.b.as_ref()));
        text += &format!("| {} | {a} | {b} | {change} |\n", code(&drill.drill_id));
    }

    for drill in &comparison.drills {
        let details = details(drill);
        if !details.is_empty() {
            text += &format!("\n#### {}\n\n", code(&drill.drill_id));
        }
        for detail in details {
            text += &format!("- {}\n", joined(&detail.heading));
            for item in &detail.items {
                text += &format!("  - {}\n", joined(item));
            }
        }
    }
    text.trim_end().into()
}

fn joined(line: &[Piece]) -> String {
    let written = |piece: &Piece| match piece {
        Piece::Words(words) => words.clone(),
        Piece::Data(data) => code(data),
    };
    line.iter().map(written).collect()
}

/// Between more backticks than `text` has in a row.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let space = if longest > 0 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{space}{text}{space}{fence}")
}
