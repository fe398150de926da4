use firedrill_model::{Code, Error, Result};

/// Runs `work` where it may block.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(error) => Err(Error::new(
            Code::Internal,
            format!("Firedrill itself failed: {error}."),
        )),
    }
}
