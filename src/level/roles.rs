//! Gives each item its role, by the caller's rules or by the default.

use super::error::{Result, fault};
use super::item::{Item, Kind, Role};
use super::options::Options;
use super::plain;
use super::rule::{Rule, Test};
use super::sheet::Sheet;
use super::summary::summary;

/// `read_rest` adds the levels of the file that are not being loaded.
pub(super) fn assign(
    sheet: &mut Sheet<'_>,
    options: &Options<'_>,
    read_rest: &mut dyn FnMut(&mut Sheet<'_>),
) -> Result<()> {
    let (rules, has_function) = (options.rules()?, options.roles.is_some());
    for draft in &mut sheet.drafts {
        if draft.item.kind == Kind::Unread {
            check_unread(&draft.item, &rules, has_function)?;
        }
        draft.item.role = match rules.iter().rfind(|rule| rule.matches(&draft.item)) {
            Some(rule) => rule.role,
            None if rules.is_empty() && plain::is_wall(&draft.item) => Role::Solid,
            None => Role::Ignored,
        };
    }
    let is_default = rules.is_empty() && !has_function;
    if !is_default && check_rules(sheet, &rules).is_ok() {
        return Ok(());
    }
    let (loaded, spent) = (sheet.drafts.len(), sheet.budget.clone());
    read_rest(sheet);
    match is_default {
        true => plain::check(sheet, loaded),
        false => check_rules(sheet, &rules),
    }?;
    sheet.drafts.truncate(loaded);
    sheet.budget.restore(&spent);
    Ok(())
}

/// Nothing is known of the item but its layer, so it may be left out only where that decides.
fn check_unread(item: &Item, rules: &[Rule<'_>], has_function: bool) -> Result<()> {
    let by_layer = |rule: &Rule<'_>| matches!(rule.test, Test::Layer(_));
    let last = rules.iter().rfind(|rule| match by_layer(rule) {
        true => rule.matches(item),
        false => rule.reaches(item) && rule.role != Role::Ignored,
    });
    match (
        last.map_or(has_function, |rule| !by_layer(rule)),
        item.fault(),
    ) {
        (true, Some(fault)) => Err(item.locate(fault!(
            "{fault}. If nothing on this layer collides, add `.with_layer({:?}, Role::Ignored)`",
            item.layer()
        ))),
        _ => Ok(()),
    }
}

fn check_rules(sheet: &Sheet<'_>, rules: &[Rule<'_>]) -> Result<()> {
    let is_used = |rule: &Rule<'_>| sheet.drafts.iter().any(|it| rule.matches(&it.item));
    let unused = Vec::from_iter(rules.iter().filter(|rule| !is_used(rule)));
    // A game's maps share their layers, and some leave one empty. That will do beside other rules.
    let is_excused = |rule: &Rule<'_>| match (rule.test, rule.layer) {
        (Test::Layer(name), None) => sheet.layers.iter().any(|it| it.is_within(name)),
        _ => false,
    };
    let wrong = unused.iter().find(|rule| !is_excused(rule));
    match wrong.or(unused.first().filter(|_| unused.len() == rules.len())) {
        Some(rule) => Err(fault!("`{rule:?}` matches nothing. {}", summary(sheet))),
        None => Ok(()),
    }
}
