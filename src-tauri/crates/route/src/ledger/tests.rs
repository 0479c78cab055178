use proptest::prelude::*;

use super::*;

#[test]
fn it_always_fits_and_loses_nothing() {
    let texts = prop::collection::vec("[a-zé ]{1,500}", 1..40);
    let checked = crate::seeded().run(&texts, |texts| {
        let mut ledger = Ledger {
            plan: texts.clone(),
            subgoal: texts[0].clone(),
            ..Ledger::new(&texts[0])
        };
        for (at, text) in texts.iter().enumerate() {
            ledger.set_step(at);
            ledger.arrive(text);
            ledger.add_outcome(text);
            ledger.set_checkpoint(&format!("point{at}"));
            ledger.add(
                [Category::Warning, Category::Job][at % 2],
                Confidence::Said,
                &format!("<{at}> {text}"),
                Some(text),
            );
        }
        prop_assert!(ledger.print().chars().count() <= MOST_CHARACTERS);
        let last = format!("<{}>", texts.len() / 2);
        prop_assert!(ledger.search(&last).contains(&last));
        Ok(())
    });
    checked.unwrap();
}

#[test]
fn an_entry_comes_back_once_when_its_page_or_field_is_reached() {
    let mut ledger = Ledger::new("order");
    ledger.arrive("/a");
    ledger.add(
        Category::Job,
        Confidence::Said,
        "the customer number is 4411",
        None,
    );
    ledger
        .add(
            Category::Warning,
            Confidence::Said,
            "leads nowhere",
            Some("Export"),
        )
        .is_dead_end = true;
    assert_eq!(ledger.recall(&[], &[]), "");
    ledger.arrive("/b");
    assert_eq!(ledger.take_objection("Export"), None);
    assert_eq!(
        ledger.recall(&["Export"], &["Customer number:"]),
        "fact (step 0, said): the customer number is 4411"
    );
    assert_eq!(ledger.recall(&["Export"], &["Customer number:"]), "");
    ledger.arrive("/a");
    assert!(
        ledger
            .recall(&[], &[])
            .starts_with("avoid \"Export\" (step 0, said): leads nowhere\nfact")
    );
    assert_eq!(
        [
            ledger.take_objection("Export"),
            ledger.take_objection("Export")
        ],
        [Some("leads nowhere".into()), None]
    );
}
