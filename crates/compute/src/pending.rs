//! Results that may still be on their way back from a GPU.

use crate::ComputeError;

type Poll<T, E> = Box<dyn FnMut(PollMode) -> Option<Result<T, E>> + Send>;

/// Whether a poll may block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum PollMode {
    NonBlocking,
    Blocking,
}

/// A result that may still be on its way back from a GPU. On the CPU backend it is ready at once.
///
/// Asking for it never blocks. Call [`poll`](Self::poll) once a frame until it comes, or
/// [`wait`](Self::wait) where blocking is fine.
#[must_use = "the result comes from `poll` or `wait`"]
pub struct Pending<T, E = ComputeError>(Poll<T, E>);

impl<T: Send + 'static, E: From<ComputeError> + Send + 'static> Pending<T, E> {
    /// The result if it has arrived. It is handed out once; after that there is only `None`.
    pub fn poll(&mut self) -> Option<Result<T, E>> {
        self.0(PollMode::NonBlocking)
    }

    /// Blocks until the result arrives. A browser cannot block, and gives an error if it is not there.
    pub fn wait(mut self) -> Result<T, E> {
        self.0(PollMode::Blocking).unwrap_or_else(|| Err(ComputeError::NotReady.into()))
    }

    pub(crate) fn new(poll: impl FnMut(PollMode) -> Option<Result<T, E>> + Send + 'static) -> Self {
        Self(Box::new(poll))
    }

    #[doc(hidden)]
    pub fn ready(result: Result<T, E>) -> Self {
        let mut result = Some(result);
        Self::new(move |_| result.take())
    }

    /// Converts the result when it arrives.
    #[doc(hidden)]
    pub fn map<U, F>(mut self, convert: impl FnOnce(T) -> U + Send + 'static) -> Pending<U, F>
    where
        U: Send + 'static,
        F: From<E> + From<ComputeError> + Send + 'static,
    {
        let mut convert = Some(convert);
        Pending::new(move |poll_mode| Some(self.0(poll_mode)?.map(convert.take()?).map_err(F::from)))
    }

    /// Both results.
    #[doc(hidden)]
    pub fn zip<U: Send + 'static>(mut self, mut other: Pending<U, E>) -> Pending<(T, U), E> {
        let mut first = None;
        Pending::new(move |poll_mode| {
            if first.is_none() {
                first = Some(self.0(poll_mode)?);
            }
            let second = other.0(poll_mode)?;
            Some(first.take()?.and_then(|first| Ok((first, second?))))
        })
    }

    /// All the results, in order.
    #[doc(hidden)]
    pub fn all(parts: impl IntoIterator<Item = Self>) -> Pending<Vec<T>, E> {
        let mut parts: Vec<Self> = parts.into_iter().collect();
        let mut arrived = Some(Vec::new());
        Pending::new(move |poll_mode| {
            let results = arrived.as_mut()?;
            while let Some(part) = parts.get_mut(results.len()) {
                match part.0(poll_mode)? {
                    Ok(result) => results.push(result),
                    Err(error) => return Some(Err(error)),
                }
            }
            arrived.take().map(Ok)
        })
    }
}
