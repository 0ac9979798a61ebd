//! Warnings of where the hardware does less than the design suggests. Each covers all the endpoints
//! that share its cause, and ends with the keys that mend it.

use itertools::Itertools;

use super::endpoint::{Endpoint, Role, Traits};
use super::layout::{Layout, bits_for};
use crate::design::MAX_ID_WIDTH;

/// The reads that a converter has in flight, and that a manager without IDs has.
const CONVERTED: usize = 4;
const WITHOUT_IDS: usize = 7;
const NO_LOCKS: &str = "exclusive accesses lose their lock, ";

/// A subordinate and the managers that reach it.
struct Target<'a> {
    endpoint: &'a Endpoint,
    managers: Vec<&'a Endpoint>,
    keeps_ids: bool,
}

pub fn find(
    network: usize,
    endpoints: &[Endpoint],
    reach: &[Vec<usize>],
    layout: &Layout,
) -> Vec<String> {
    let subordinates = endpoints.iter().enumerate().filter(|(_, each)| each.region().is_some());
    let targets = subordinates.map(|(index, endpoint)| Target {
        endpoint,
        managers: super::senders(reach, index).map(|sender| &endpoints[sender]).collect(),
        keeps_ids: layout.keeps_ids[index],
    });
    let targets = targets.collect_vec();

    // With one subordinate that has neither locks nor IDs, a manager has no use for them.
    let managers = endpoints.iter().zip(reach).filter(|(manager, targets)| {
        manager.role == Role::Manager
            && (targets.len() > 1 || targets.iter().any(|&target| has_ids(&endpoints[target])))
    });
    let subordinates = targets.iter().filter(|it| it.managers.iter().copied().any(has_ids));
    let axi4 = managers.map(|(manager, _)| manager).chain(subordinates.map(|it| it.endpoint));
    let axi4 = axi4.filter(|endpoint| has_ids(endpoint)).collect_vec();

    let mut warnings = Vec::from_iter(converted(network, &axi4));
    warnings.extend(narrow_ids(network, &targets, layout.id));
    warnings.extend(idle_in_flight(network, &targets));
    warnings
}

fn converted(network: usize, axi4: &[&Endpoint]) -> Option<String> {
    let names = names(axi4.iter().copied().filter(|endpoint| endpoint.data_width != network))?;
    let advice = match axi4.iter().map(|endpoint| endpoint.data_width).all_equal_value() {
        Ok(width) => format!("`data_width: {width}` for the network"),
        Err(_) => format!("`data_width: {network}` for {names}"),
    };
    Some(format!(
        "the `data_width` of {names} is not the network's, so IDs are merged there, {NO_LOCKS}and \
         at most {CONVERTED} reads and {CONVERTED} writes are in flight; write {advice}"
    ))
}

/// Subordinates with no room for the managers' IDs, and those with room for only the low bits.
fn narrow_ids(network: usize, targets: &[Target], carried: usize) -> Vec<String> {
    let widest_id = |target: &Target| {
        let unconverted = target.managers.iter().filter(|manager| manager.data_width == network);
        unconverted.map(|manager| manager.id_width).max().unwrap_or(0)
    };
    let wanted = targets.iter().map(widest_id).max().unwrap_or(0);
    let number_bits = |target: &Target| bits_for(target.managers.len());
    let (cut, merged): (Vec<_>, Vec<_>) = targets
        .iter()
        .filter(|target| has_ids(target.endpoint) && target.endpoint.data_width == network)
        .filter(|target| target.endpoint.id_width < number_bits(target) + wanted)
        .partition(|target| target.keeps_ids);

    let warning = |short: &[&Target], loss: &str| {
        let names = names(short.iter().map(|target| target.endpoint))?;
        let number = short.iter().map(|target| number_bits(target)).max()?;
        let advice = match number + wanted {
            width @ ..=MAX_ID_WIDTH => format!("`id_width: {width}` for {names}"),
            _ => format!(
                "`id_width: {MAX_ID_WIDTH}` for {names} and `id_width: {}` for the managers",
                MAX_ID_WIDTH - number
            ),
        };
        Some(format!("the `id_width` of {names} {loss}; write {advice}"))
    };
    let has_locks = merged.iter().any(|target| widest_id(target) > 0);
    let locks = if has_locks { NO_LOCKS } else { "" };
    let all_lost = format!(
        "cannot hold each manager's number and ID, so IDs are merged there, {locks}and at most \
         {CONVERTED} reads and {CONVERTED} writes are in flight"
    );
    // The narrowest subordinate decides how many bits the network carries to all of them.
    let is_felt = targets.iter().any(|target| target.keeps_ids && widest_id(target) > carried);
    let some_lost = format!(
        "leaves room for only {carried} bits of a manager's ID, so IDs from {} up are merged with \
         lower ones, and their exclusive accesses lose their lock",
        1u64 << carried
    );
    let warnings = [warning(&merged, &all_lost), warning(&cut, &some_lost).filter(|_| is_felt)];
    warnings.into_iter().flatten().collect()
}

fn idle_in_flight(network: usize, targets: &[Target]) -> Vec<String> {
    let idle = targets.iter().filter_map(|Target { endpoint, managers, .. }| {
        let each = managers.iter().map(|manager| most_transfers(manager, network, endpoint));
        let most: usize = each.sum::<Option<_>>()?;
        (most < endpoint.in_flight).then_some((most, *endpoint))
    });
    let by_advice = idle.into_group_map_by(|(most, _)| 1 << most.ilog2());
    let warning = |(in_flight, idle): (usize, Vec<(usize, &Endpoint)>)| {
        let most = idle.iter().map(|&(most, _)| most).max()?;
        let names = names(idle.iter().map(|&(_, endpoint)| endpoint))?;
        Some(format!(
            "the `in_flight` of {names} is never reached, since the managers keep at most {most} in \
             flight there; write `in_flight: {in_flight}` for {names}, or `protocol: axi4` for a \
             manager"
        ))
    };
    by_advice.into_iter().sorted_by_key(|&(in_flight, _)| in_flight).filter_map(warning).collect()
}

/// The transfers that a manager can have at a subordinate at once. Bursts have no such limit.
fn most_transfers(manager: &Endpoint, network: usize, subordinate: &Endpoint) -> Option<usize> {
    let own = match manager.traits {
        Traits { has_bursts: true, .. } => return None,
        Traits { has_pipelined_mode: true, .. } if !manager.pipelined => 1,
        _ if manager.data_width != network => CONVERTED,
        _ => WITHOUT_IDS,
    };
    let requests = (own * manager.data_width.div_ceil(network)).min(WITHOUT_IDS);
    Some(requests * manager.data_width.min(network).div_ceil(subordinate.data_width))
}

fn has_ids(endpoint: &Endpoint) -> bool {
    endpoint.traits.has_bursts
}

/// The entries of the design that these endpoints come from, if there are any.
fn names<'a>(endpoints: impl Iterator<Item = &'a Endpoint>) -> Option<String> {
    const SHOWN: usize = 8;
    let groups = endpoints.map(|endpoint| &endpoint.group).unique();
    let mut names = groups.map(|group| format!("`{group}`")).collect_vec();
    if names.len() > SHOWN + 1 {
        let others = names.split_off(SHOWN);
        names.push(format!("{} more", others.len()));
    }
    let last = names.pop()?;
    Some(if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) })
}
