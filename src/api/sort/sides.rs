//! What a search and a merge share: sorted keys, and other keys in the same order.

use std::fmt;

use super::{Count, Sort};
use crate::Key;
use crate::api::error::{Result, ensure};
use crate::api::operands::{Need, Role};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Sides {
    /// The order, layout and counts of the sorted keys. Like the other side, it is a sort that only reads its keys.
    pub first: Sort,
    /// The queries or the second array, under the first side's roles: see `other_role`.
    pub other: Sort,
    pub are_queries: bool,
    pub checks_order: bool,
    /// Whether the caller's sort leaves only some of its keys.
    is_partial: bool,
}

impl Sides {
    /// The other side has `length` items along the sorted axis.
    pub fn new(sorted: Sort, length: usize, are_queries: bool) -> Self {
        let is_partial = sorted.top.is_some() || sorted.culls;
        let has_new_bitmaps = sorted.outputs && sorted.moves_keys;
        let Sort { keys, record, custom, shape, axis, segments, .. } = sorted;
        let alike = Sort { keys, record, custom, shape, axis, segments, ..Sort::new(Key::U32, 0) };
        let mut other = alike.leave_keys().indices();
        let Sort { row_pitch, count, has_lengths, has_ranges, lines_counted, .. } = sorted;
        let mut first = Sort { row_pitch, count, has_lengths, has_ranges, lines_counted, ..other.clone() };
        other.shape[first.sorted_axis()] = length;
        // A sort's outputs have their bitmaps from bit 0.
        let from_bit_0 = first.keys.iter_mut().filter(|_| has_new_bitmaps).chain(&mut other.keys);
        from_bit_0.for_each(|by| by.validity_offset = 0);
        Self { first, other, are_queries, checks_order: false, is_partial }
    }

    /// The other side's counterpart of a role, if it has one.
    pub fn other_role(&self, role: Role) -> Option<Role> {
        Some(match role {
            Role::Keys(nth) if self.are_queries => Role::Queries(nth),
            Role::Keys(nth) => Role::OtherKeys(nth),
            Role::Values(nth) => Role::OtherValues(nth),
            Role::Validity(nth) => Role::OtherValidity(nth),
            Role::Offsets => Role::QueryOffsets,
            Role::Count => Role::OtherCount,
            _ => return None,
        })
    }

    pub fn check(&self) -> Result<()> {
        ensure!(
            !self.is_partial,
            InvalidSort,
            "this sort's outputs are laid out otherwise than its keys: describe the keys that came out, with their order"
        );
        ensure!(
            !self.first.has_strings(),
            InvalidSort,
            "strings of any length can only be sorted: use Sort::string_width"
        );
        self.first.check()
    }

    /// The keys of both sides, and what says which of them take part.
    pub fn needs(&self) -> Vec<Need> {
        // The user's WGSL runs if either side has items.
        let of_wgsl = if self.first.extent() > 0 { &self.first } else { &self.other }.variable_needs();
        let is_own = |need: &Need| !need.written && !matches!(need.role, Role::Uniform | Role::Storage(_));
        let own = self.first.needs().into_iter().filter(is_own).chain(of_wgsl);
        let renamed = |need: Need| Some(Need { role: self.other_role(need.role)?, ..need });
        own.chain(self.other.needs().into_iter().filter_map(renamed)).collect()
    }

    pub fn type_of(&self, role: Role) -> Option<Key> {
        match role {
            Role::Queries(nth) | Role::OtherKeys(nth) => self.first.type_of(Role::Keys(nth)),
            _ => self.first.type_of(role),
        }
    }

    pub fn options_for(role: Role) -> Option<&'static str> {
        match role {
            Role::OtherValidity(_) => Sort::options_for(Role::Validity(0)),
            Role::OtherCount => Some("gpu_other_count"),
            Role::Queries(nth) | Role::OtherKeys(nth) => Sort::options_for(Role::Keys(nth)),
            Role::Keys(_) | Role::Validity(_) | Role::Count | Role::Uniform | Role::Storage(_) => {
                Sort::options_for(role)
            }
            _ => None,
        }
    }

    /// The keys of the first side, and how they lie.
    pub fn describe(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = [
            (self.other.count == Count::Cpu, ", with the others counted by the CPU"),
            (self.other.count == Count::Gpu, ", with the others counted on the GPU"),
            (self.checks_order, ", checking their order"),
        ];
        write!(f, "{}", Sort { moves_keys: true, indices: false, ..self.first.clone() })?;
        options.iter().filter(|(chosen, _)| *chosen).try_for_each(|(_, option)| f.write_str(option))
    }
}
