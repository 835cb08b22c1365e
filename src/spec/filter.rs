//! Lets programs outside a spec refuse inputs that it allows.

use std::fmt;
use std::sync::Arc;

use super::draw::draw;
use super::grammar::Grammar;
use super::instance::Instance;
use super::request::{DrawRequest, Size};
use super::shape::Shape;
use crate::base::diagnostic::{Diagnostic, ErrorKind, Result};
use crate::base::rng::Rng;

const TRIES: u32 = 400;
/// How many of them keep to the size that was asked for.
const TRIES_AT_SIZE: u32 = 12;
/// Later tries halve the size, down to this.
const SMALL: u64 = 16;

/// Says who refuses an input and why, if anybody does. The same input always gets the same answer.
type Refusal = dyn Fn(&[u8]) -> Result<Option<String>> + Send + Sync;

/// The default one refuses nothing.
#[derive(Clone, Default)]
pub struct Filter(pub Option<Arc<Refusal>>);

impl fmt::Debug for Filter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_tuple("Filter").field(&self.0.is_some()).finish()
    }
}

impl Filter {
    fn refusal(&self, instance: &Instance) -> Result<Option<String>> {
        self.0
            .as_ref()
            .map_or(Ok(None), |refusal| refusal(&instance.to_bytes()))
    }

    /// An input that could not be checked is not known to be valid.
    pub fn allows(&self, instance: &Instance) -> bool {
        matches!(self.refusal(instance), Ok(None))
    }

    pub fn check(&self, instance: Instance) -> Result<Instance> {
        match self.refusal(&instance)? {
            Some(refusal) => Err(Diagnostic::input(refusal)),
            None => Ok(instance),
        }
    }

    /// Draws until an input is allowed: as asked, then at random, then at other sizes.
    pub fn draw(
        &self,
        grammar: &Arc<Grammar>,
        asked: &DrawRequest,
        rng: &mut Rng,
    ) -> Result<Instance> {
        let has_lengths = grammar.vars.iter().any(|var| var.sets_length());
        let (mut request, mut first) = (*asked, None);
        for tried in 1..=TRIES {
            let instance = draw(grammar, &request, rng)?;
            let Some(refusal) = self.refusal(&instance)? else {
                return Ok(instance);
            };
            let (_, size) = first.get_or_insert((refusal, instance.size()));
            if tried >= 2 {
                (request.shape, request.max_value) = (Shape::Random, None);
            }
            match tried.checked_sub(TRIES_AT_SIZE) {
                Some(late) if has_lengths => {
                    let most = size.unbounded_shr(late / 4).max(SMALL);
                    request.size = Size::About(1 + rng.below(most));
                }
                Some(late) => {
                    request.size = Size::Largest;
                    request.shape = [Shape::Magnitudes, Shape::Random][late as usize % 2];
                }
                None => {}
            }
        }
        Err(Diagnostic::input(format!(
            "{TRIES} inputs in a row that the spec allows were refused"
        ))
        .of_kind(ErrorKind::DrawsRefused)
        .in_file(&grammar.origin)
        .cause(first.map(|(refusal, _)| refusal).unwrap_or_default())
        .fix("say more of the rules in the spec, or write a generator program"))
    }
}
