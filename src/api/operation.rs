//! What all descriptions have in common.

use std::fmt;

use crate::api::error::{Result, ensure};
use crate::api::gather::{Gather, Scatter};
use crate::api::operands::{Need, Role};
use crate::api::sort::Count;
use crate::api::sort::sides::Sides;
use crate::{Compact, DispatchArgs, Error, ErrorKind, Key, Merge, Reduce, Scan, Search, Sort};

/// A description that can be [planned](crate::Sorter::plan_operation): a [`Sort`], or one of the steps
/// around it, which are [`Scan`], [`Reduce`], [`Compact`], [`Gather`], [`Scatter`], [`Search`], [`Merge`] and
/// [`DispatchArgs`]. This trait is sealed.
pub trait Operation: Clone + fmt::Debug + fmt::Display + Sealed {}

/// Users cannot name this, or `Task`.
pub trait Sealed {
    #[doc(hidden)]
    fn task(&self) -> Task<'_>;

    /// With the checks that slices always get.
    #[doc(hidden)]
    fn on_slices(self) -> Self;
}

macro_rules! operations {
    ($($kind:ident: $noun:literal $(=> $on_slices:ident)?,)+) => {
        #[derive(Clone, Copy, Debug)]
        pub enum Task<'a> {
            $($kind(&'a $kind),)+
        }

        $(
            impl Operation for $kind {}
            impl Sealed for $kind {
                fn task(&self) -> Task<'_> {
                    Task::$kind(self)
                }

                fn on_slices(self) -> Self {
                    self$(.$on_slices())?
                }
            }
        )+

        impl<'a> Task<'a> {
            pub(crate) fn noun(self) -> &'static str {
                match self { $(Self::$kind(_) => $noun,)+ }
            }

            /// The type, layout and count of the items that it reads, as a sort of them has those.
            pub(crate) fn items(self) -> &'a Sort {
                match self { $(Self::$kind(described) => described.items(),)+ }
            }

            /// Finds the mistakes that are mistakes on every device.
            pub(crate) fn check(self) -> Result<()> {
                match self { $(Self::$kind(described) => described.check(),)+ }
            }

            /// The roles that the caller must fill. Scratch is the plan's business.
            pub(crate) fn needs(self) -> Vec<Need> {
                match self { $(Self::$kind(described) => described.needs(),)+ }
            }

            /// What calls for this role, if anything can.
            fn options_for(self, role: Role) -> Option<&'static str> {
                match self { $(Self::$kind(_) => $kind::options_for(role),)+ }
            }
        }
    };
}

operations! {
    Sort: "sort",
    Scan: "scan",
    Reduce: "reduction",
    Compact: "compaction",
    Gather: "gather",
    Scatter: "scatter",
    DispatchArgs: "dispatch",
    Search: "search" => check_order,
    Merge: "merge" => check_order,
}

impl Task<'_> {
    /// Of a search or a merge.
    pub(crate) fn sides(&self) -> Option<&Sides> {
        match self {
            Self::Search(Search { sides, .. }) | Self::Merge(Merge { sides, .. }) => Some(sides),
            _ => None,
        }
    }

    /// Who gives each count, and the most that it may be: of the items, the lines and the other side.
    pub(crate) fn counts(self) -> [(Count, u32); 3] {
        let (items, [length, lines]) = (self.items(), self.items().capacities());
        let other = self.sides().map(|Sides { other, .. }| (other.count, other.capacities()[0]));
        [(items.count, length), (items.lines_counted, lines), other.unwrap_or((Count::Fixed, 0))]
    }

    /// The type of number that this role must hold, if it must hold one.
    pub(crate) fn type_of(self, role: Role) -> Option<Key> {
        match (self, role) {
            (Self::Sort(sort), _) => sort.type_of(role),
            (Self::Search(_) | Self::Merge(_), _) => self.sides()?.type_of(role),
            (Self::Scan(_) | Self::Reduce(_), Role::Values(_) | Role::ValuesOut(_) | Role::Totals)
            | (_, Role::Flags) => Some(self.items().keys[0].key),
            (Self::Reduce(reduce), Role::Keys(_) | Role::RunKeys(_)) => {
                reduce.by_key.as_ref().map(|(by, _)| by.key)
            }
            (_, Role::Totals) => Some(Key::U32),
            (Self::Gather(_) | Self::Scatter(_), Role::Indices) => Some(Key::U32),
            _ => None,
        }
    }

    /// The bytes of a slice that has the gap after its last row. Bitmaps and storage have none, as they may be longer by any amount.
    pub(crate) fn padded_size(self, &Need { role, bytes, item, .. }: &Need) -> Option<u64> {
        let (items, item) = (self.items(), item as u64);
        let gap = if bytes == items.extent().saturating_mul(item) { items.row_gap() as u64 } else { 0 };
        let is_open_ended = matches!(
            role,
            Role::Validity(_) | Role::ValidityOut(_) | Role::OtherValidity(_) | Role::Storage(_)
        );
        (!is_open_ended).then(|| bytes.saturating_add(gap.saturating_mul(item)))
    }

    /// Whether it replaces every byte of this role without reading any, given fixed counts and sound offsets.
    pub(crate) fn overwrites(self, role: Role) -> bool {
        let items = self.items();
        let has_no_gaps =
            items.segments.is_none() && !items.has_lengths && (items.row_gap() == 0 || items.top.is_some());
        match (self, role) {
            (_, Role::KeyTable | Role::RunOffsets | Role::CountOut | Role::Totals) => true,
            (_, Role::RunNumbers) => !items.culls,
            (Self::Gather(_), Role::ValuesOut(_)) => true,
            (Self::Reduce(reduce), Role::ValuesOut(_)) => reduce.by_key.is_none(),
            (Self::Search(_), Role::Indices) => items.segments.is_none(),
            (Self::Merge(_), Role::KeysOut(_) | Role::ValuesOut(_) | Role::Indices) => true,
            (Self::Sort(_) | Self::Scan(_), Role::KeysOut(_) | Role::ValuesOut(_) | Role::Indices) => {
                has_no_gaps && !items.culls && !items.skips_short_lines
            }
            _ => false,
        }
    }

    /// Pairs each need with the one operand given for it.
    pub(crate) fn fill<T>(self, needs: &[Need], mut given: Vec<(Role, T)>) -> Result<Vec<(Need, T)>> {
        let (noun, mut filled) = (self.noun(), Vec::new());
        let mistake = |message| Error::new(ErrorKind::InvalidBuffer, message);
        for &need @ Need { role, .. } in needs {
            let Some(at) = given.iter().position(|(given, _)| *given == role) else {
                let options = self.options_for(role).map(|options| format!(" with {options}"));
                let options = options.unwrap_or_default();
                return Err(mistake(format!("{role} is missing: a {noun}{options} needs it")));
            };
            filled.push((need, given.remove(at).1));
        }
        let Some(&(role, _)) = given.first() else { return Ok(filled) };
        ensure!(
            needs.iter().all(|need| need.role != role),
            InvalidBuffer,
            "{role} was given twice: give it once"
        );
        let remedy = self.options_for(role).map(|options| format!(", or give the {noun} {options}"));
        let remedy = remedy.unwrap_or_default();
        Err(mistake(format!("{role} was given, but the {noun} has no use for it: leave it out{remedy}")))
    }
}
