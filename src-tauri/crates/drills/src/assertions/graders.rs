//! Graders of the user's own: what they are shown, and what their grade means.

use firedrill_model::{
    Result, json, redact, shorten,
    source::{Assertion, Check, NamespaceRef},
    tail,
};
use firedrill_world::{Entry, GraderCall, Thrown};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{cause, compare, finding::Finding};
use crate::{
    batches::batches,
    results::{AssertionResult, InteractionResult, TargetResult},
    targets::{self, context::TargetContext},
    usage::agent_model_call,
};

const MAX_REASON_CHARACTERS: usize = 4000;
const MAX_LOG_BYTES: usize = 2000;

struct Said {
    /// What the grader gave, or a sentence about how it broke.
    given: Result<Value, String>,
    log: String,
}

/// A judge may say more, which is passed over.
#[derive(Debug, PartialEq, Deserialize)]
struct Grade {
    pass: bool,
    score: Option<f64>,
    reason: Option<String>,
}

pub(super) fn is_grader(check: &Check) -> bool {
    matches!(
        check,
        Check::GraderModule { .. } | Check::GraderCommand { .. }
    )
}

/// The inner error is a sentence about how the grader broke.
pub(super) async fn grade(
    context: &TargetContext<'_>,
    assertion: &Assertion,
    turns: &[InteractionResult],
    entries: &[Entry],
) -> Result<Result<AssertionResult, String>> {
    let mut subject = json!({
        "drillId": context.spec.drill.id,
        "trial": context.spec.trial,
        "output": turns.last().and_then(|turn| turn.target_result.output.as_ref()),
        "transcript": transcript(turns, entries),
        "calls": shown_calls(entries),
        "changes": context.world.read(|view| view.all_changes(None)).await?,
    });
    if let Some(changes) = subject["changes"].as_array_mut() {
        changes.retain(|change| change["internal"] != true);
    }

    let said = match &assertion.check {
        Check::GraderModule {
            module,
            export,
            input,
        } => {
            subject["input"] = json::value(input);
            call_module(context, module, export.as_deref(), &subject).await?
        }
        Check::GraderCommand {
            program,
            timeout_ms,
            input,
            rows,
        } => {
            subject["input"] = json::value(input);
            subject["rows"] = read_rows(context, rows.clone()).await?.into();
            let actor_id = turns.last().map(|turn| turn.actor_id.as_str());
            let stdin = json::text(&subject) + "\n";
            said_by_command(
                targets::grader::run(context, program, *timeout_ms, actor_id, &stdin).await?,
            )
        }
        _ => unreachable!("only a grader is graded"),
    };

    let log = redact(said.log.trim_end());
    let log = tail(&log, MAX_LOG_BYTES);
    Ok(match said.given.and_then(read_grade) {
        Ok(grade) => Ok(AssertionResult {
            log: (!log.is_empty()).then(|| log.into()),
            ..result_of(grade, assertion, turns, entries)
        }),
        Err(why) if log.is_empty() => Err(why),
        Err(why) => Err(format!("{why} Its log ends:\n{log}")),
    })
}

async fn call_module(
    context: &TargetContext<'_>,
    module: &String,
    export: Option<&str>,
    subject: &Value,
) -> Result<Said> {
    let call = GraderCall {
        path: context
            .run
            .build
            .graders
            .entries
            .get(module)
            .unwrap_or(module)
            .clone(),
        export: export.unwrap_or("default").into(),
        subject: json::text(subject),
    };
    let graded = context.world.grade(call).await?;
    let given = graded.result.map_err(|thrown| match thrown {
        Thrown::TimedOut { .. } => "It was stopped after 5 seconds.".into(),
        other => redact(&other.to_string()).into_owned(),
    });
    Ok(Said {
        given,
        log: graded
            .console
            .into_iter()
            .map(|line| line.text + "\n")
            .collect(),
    })
}

fn said_by_command(result: TargetResult) -> Said {
    let printed = result.output.unwrap_or_default();
    let parsed = printed
        .as_str()
        .and_then(|text| json::parse(text.as_bytes()).ok());
    let given = match result.error {
        Some(error) => Err(error.message.replacen("The target", "The command", 1)),
        None => Ok(parsed.unwrap_or(printed)),
    };
    Said {
        given,
        log: result.stderr.unwrap_or_default(),
    }
}

/// What was said, in order, with the recorded model's words between each question and its answer.
fn transcript(turns: &[InteractionResult], entries: &[Entry]) -> Vec<Value> {
    let mut entries = entries.iter().peekable();
    let mut transcript = Vec::new();
    for turn in turns {
        transcript.push(json!({"role": "user", "content": turn.task.instruction}));
        while let Some(entry) = entries.next_if(|entry| entry.seq <= turn.last_seq) {
            if let Some(call) = agent_model_call(entry).filter(|call| call.reply.error.is_none()) {
                let reply = &call.reply;
                transcript.push(json!({"role": "model", "content": reply.words(), "toolCalls": reply.tool_calls}));
            }
        }
        if turn.target_result.output.is_some() {
            transcript.push(json!({"role": "assistant", "content": turn.words()}));
        }
    }
    transcript
}

/// The same in a replay as in its recording, since a judge may put them in its prompt.
fn shown_calls(entries: &[Entry]) -> Vec<Value> {
    let mut all = Vec::new();
    for batch in batches(entries) {
        let mut calls: Vec<Value> = batch.calls.iter().copied().map(shown_call).collect();
        if batch.is_parallel() {
            calls.sort_by_cached_key(json::text);
        }
        all.extend(calls);
    }
    all
}

fn shown_call(entry: &Entry) -> Value {
    let detail = entry.detail.as_ref();
    json!({
        "packageId": entry.package_id,
        "operationId": entry.operation_id,
        "actorId": entry.actor_id,
        "arguments": detail.and_then(|detail| detail.arguments.as_ref()),
        "status": entry.status,
        "errorCode": entry.error_code,
        "value": detail.and_then(|detail| detail.outcome.as_ref()?.value.as_ref()),
        "replyLost": entry.reply_lost == Some(true),
    })
}

async fn read_rows(
    context: &TargetContext<'_>,
    namespaces: Vec<NamespaceRef>,
) -> Result<Map<String, Value>> {
    let read = context.world.read(move |view| {
        let mut all = Map::new();
        for NamespaceRef {
            package_id,
            namespace,
        } in namespaces
        {
            let rows = view.all_rows(&package_id, &namespace)?;
            all.insert(format!("{package_id}.{namespace}"), json::value(&rows));
        }
        Ok(all)
    });
    read.await
}

fn read_grade(given: Value) -> Result<Grade, String> {
    let grade = match &given {
        Value::Bool(pass) => Some(Grade {
            pass: *pass,
            score: None,
            reason: None,
        }),
        Value::Object(_) => Grade::deserialize(&given).ok(),
        _ => None,
    };
    grade.ok_or_else(|| {
        let shown = if given.is_null() { "nothing".into() } else { compare::show(&given) };
        format!("It gave {shown}. A grade is true, false, or {{pass: boolean, score?: number, reason?: string}}.")
    })
}

fn result_of(
    grade: Grade,
    assertion: &Assertion,
    turns: &[InteractionResult],
    entries: &[Entry],
) -> AssertionResult {
    let reason = grade.reason.filter(|reason| !reason.trim().is_empty());
    let reason = reason.map(|reason| shorten(&redact(&reason), MAX_REASON_CHARACTERS));
    let mut verdict = if grade.pass { "a pass" } else { "a fail" }.to_owned();
    verdict.extend(grade.score.map(|score| format!(" with the score {score}")));
    let finding = Finding {
        holds: grade.pass,
        expected_text: "a pass from the grader".into(),
        actual_text: match &reason {
            Some(reason) => format!("{verdict}: {reason}"),
            None => verdict,
        },
        expected: true.into(),
        actual: grade.pass.into(),
        evidence: Vec::new(),
        row: None,
    };
    let result = finding.into_result(assertion);
    AssertionResult {
        score: grade.score,
        cause: (!grade.pass).then(|| cause::of(&assertion.check, &[], turns, entries)),
        message: reason.unwrap_or(result.message),
        ..result
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_yes_or_no_is_a_grade() {
        assert!(read_grade(json!(true)).unwrap().pass);
        let full = read_grade(json!({"pass": false, "score": 1, "reason": "Rude.", "model": "x"}));
        assert_eq!(
            full,
            Ok(Grade {
                pass: false,
                score: Some(1.0),
                reason: Some("Rude.".into())
            })
        );
        for given in [
            json!(null),
            json!("false"),
            json!(1),
            json!([true, null, null]),
            json!({"pass": "no"}),
            json!({"score": 1}),
        ] {
            assert!(read_grade(given.clone()).is_err(), "{given}");
        }
    }
}
