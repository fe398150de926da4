//! A command that stays alive: each turn is a line on its stdin, and a line on its stdout.

use firedrill_listeners::Relay;
use firedrill_model::{Logged, redact, shorten};
use futures_util::future::join;
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{Child, ChildStderr, ChildStdin, ChildStdout},
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::{
    code::TargetCode,
    output::{MAX_OUTPUT_BYTES, output_too_large},
    pipe::read_waiting,
    process::{GRACE, Started, error_line, read_stderr, redacted_tail},
    process_tree::ProcessTree,
};
use crate::{agent::Stop, results::TargetError};

pub(super) struct LiveProcess {
    child: Child,
    tree: ProcessTree,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    stderr: ChildStderr,
    has_answered: bool,
    _relay: Option<Relay>,
}

pub(super) struct Ended {
    /// It printed more lines than it had turns.
    pub error: Option<TargetError>,
    /// The last that it wrote there.
    pub stderr: String,
    pub had_to_be_stopped: bool,
}

impl LiveProcess {
    pub fn of(
        Started {
            mut child,
            tree,
            relay,
        }: Started,
    ) -> Self {
        Self {
            stdin: child.stdin.take().expect("stdin is piped"),
            stdout: BufReader::new(child.stdout.take().expect("stdout is piped")),
            stderr: child.stderr.take().expect("stderr is piped"),
            child,
            tree,
            has_answered: false,
            _relay: relay,
        }
    }

    /// `stderr` gets what the process has written there since its last answer.
    pub async fn ask(
        &mut self,
        question: &str,
        stop: &Stop,
        stderr: &mut String,
    ) -> Result<Vec<u8>, TargetError> {
        self.check_is_silent().await?;
        let mut logged = Vec::new();
        let line = self.exchange(question, stop, &mut logged).await;
        if line.is_some() {
            // Whatever it logged before it answered is in the pipe by now.
            read_waiting(&mut self.stderr, &mut logged).await;
        } else {
            timeout(GRACE, read_stderr(Some(&mut self.stderr), &mut logged))
                .await
                .or_log("read the last of a target's output");
        }
        *stderr = redacted_tail(&logged);

        self.has_answered = true;
        match line {
            Some(line) if line.len() > MAX_OUTPUT_BYTES => Err(output_too_large()),
            Some(line) => Ok(line),
            None => Err(self.ended_unasked(stderr)),
        }
    }

    /// A second line would be taken for the next answer, and every later turn would be one behind.
    async fn check_is_silent(&mut self) -> Result<(), TargetError> {
        if !self.has_answered {
            return Ok(());
        }
        let mut unread = self.stdout.buffer().to_vec();
        read_waiting(self.stdout.get_mut(), &mut unread).await;
        check_is_blank(&unread)
    }

    /// Serves all three pipes at once, since a child blocks on one that is full.
    async fn exchange(
        &mut self,
        question: &str,
        stop: &Stop,
        logged: &mut Vec<u8>,
    ) -> Option<Vec<u8>> {
        let Self {
            child,
            stdin,
            stdout,
            stderr,
            ..
        } = self;
        // The question is written whole even if a line comes first, or the next would follow half
        // of it.
        let talking = async {
            let (written, line) =
                tokio::join!(stdin.write_all(question.as_bytes()), read_line(stdout));
            // A process that has ended shows that by giving no answer.
            written.or_log("write to a target");
            line
        };
        let logging = async {
            read_stderr(Some(stderr), logged).await;
            std::future::pending().await
        };
        // One of its own children could keep stdout open for ever.
        let exited = async {
            child.wait().await.or_log("wait for a target");
            sleep(GRACE).await;
        };
        tokio::select! {
            // With no line, wait on: a process's pipes close a moment before it has an exit status.
            Some(line) = talking => Some(line),
            () = logging => None,
            () = exited => None,
            _ = stop.stopped() => None,
        }
    }

    fn ended_unasked(&mut self, stderr: &str) -> TargetError {
        let ending = match self.child.try_wait() {
            Ok(Some(status)) => format!("ended with {status}"),
            _ => "was stopped".into(),
        };
        let message = format!(
            "The command {ending} before it answered. {}",
            error_line(stderr)
        );
        TargetCode::CommandFailed.error(message.trim_end())
    }

    /// The end of its stdin tells it that the conversation is over. It is stopped if it has not
    /// exited when `deadline` comes.
    pub async fn end(mut self, deadline: impl Future<Output = ()>) -> Ended {
        drop(self.stdin);
        let is_gone = CancellationToken::new();
        let ending = async {
            let had_to_be_stopped = tokio::select! {
                _ = self.child.wait() => false,
                () = deadline => true,
            };
            if had_to_be_stopped {
                self.tree.ask_to_end();
                timeout(GRACE, self.child.wait())
                    .await
                    .or_log("wait for a target to end");
            }
            // Kills whatever still runs.
            drop(self.tree);
            self.child.wait().await.or_log("wait for a target");
            is_gone.cancel();
            had_to_be_stopped
        };

        let mut logged = Vec::new();
        let mut extra_line = None;
        let reading = async {
            let pipes = join(
                async { extra_line = read_line(&mut self.stdout).await },
                read_stderr(Some(&mut self.stderr), &mut logged),
            );
            // A process that escaped the tree could keep a pipe open for ever.
            let given_up = async {
                is_gone.cancelled().await;
                sleep(GRACE).await;
            };
            tokio::select! {
                _ = pipes => {}
                () = given_up => {}
            }
        };
        let (had_to_be_stopped, ()) = tokio::join!(ending, reading);

        Ended {
            error: extra_line.and_then(|line| check_is_blank(&line).err()),
            stderr: redacted_tail(&logged),
            had_to_be_stopped,
        }
    }
}

fn check_is_blank(unasked: &[u8]) -> Result<(), TargetError> {
    if unasked.trim_ascii().is_empty() {
        return Ok(());
    }
    let start = shorten(&redact(String::from_utf8_lossy(unasked).trim()), 200);
    Err(TargetCode::InvalidOutput.error(format!(
        "A command that stays alive prints one line a turn; logs belong on stderr. After its last \
         answer it printed: {start}"
    )))
}

/// The next line that is not blank. `None` at the end.
async fn read_line(stdout: &mut BufReader<ChildStdout>) -> Option<Vec<u8>> {
    loop {
        let mut line = Vec::new();
        let mut limited = stdout.take(MAX_OUTPUT_BYTES as u64 + 1);
        let length = limited
            .read_until(b'\n', &mut line)
            .await
            .or_log("read a target's stdout")?;
        if length == 0 {
            return None;
        }
        if !line.trim_ascii().is_empty() {
            return Some(line);
        }
    }
}
