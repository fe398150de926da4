//! The answers to a page's changes. One that is sent again, because its connection dropped, gets
//! the first answer and is not done twice.

use std::{collections::VecDeque, sync::Mutex};

use firedrill_model::{Error, lock};
use futures_util::{
    FutureExt,
    future::{BoxFuture, Shared},
};

use crate::transport::reply_text;

/// Of those that have been answered.
const MAX_REMEMBERED: usize = 200;

type Answer = Shared<BoxFuture<'static, String>>;

/// By the page's own id. The oldest is first.
#[derive(Default)]
pub(super) struct Remembered(Mutex<VecDeque<(String, Answer)>>);

impl Remembered {
    /// `work` runs to its end even if nothing waits for it.
    pub fn answer(
        &self,
        request_id: Option<String>,
        work: impl Future<Output = String> + Send + 'static,
    ) -> Answer {
        let mut answers = lock(&self.0);
        let mut earlier = answers.iter();
        if let Some((_, answer)) = earlier.find(|(id, _)| Some(id) == request_id.as_ref()) {
            return answer.clone();
        }

        let failed = |error| reply_text(Err(Error::io(format!("The request failed: {error}."))));
        let answer = tokio::spawn(work).map(move |done| done.unwrap_or_else(failed));
        let answer = answer.boxed().shared();
        answers.extend(request_id.map(|id| (id, answer.clone())));
        if answers.len() > MAX_REMEMBERED {
            let has_ended =
                |(_, answer): &(String, Answer)| answer.clone().now_or_never().is_some();
            if let Some(oldest) = answers.iter().position(has_ended) {
                answers.remove(oldest);
            }
        }
        answer
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_change_is_done_once_and_is_known_while_it_runs() {
        let remembered = Remembered::default();
        let (finish, finished) = tokio::sync::oneshot::channel::<String>();
        drop(remembered.answer(Some("slow".into()), async { finished.await.unwrap() }));
        for number in 0..2 * MAX_REMEMBERED {
            let answer = remembered.answer(Some(number.to_string()), async { "quick".into() });
            assert_eq!(answer.await, "quick");
        }
        assert_eq!(lock(&remembered.0).len(), MAX_REMEMBERED);

        let again = remembered.answer(Some("slow".into()), async { "second".into() });
        finish.send("first".into()).unwrap();
        assert_eq!(again.await, "first");
    }
}
