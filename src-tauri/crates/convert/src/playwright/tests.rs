use waymark_route::file::RouteFile;

use super::{Script, to_playwright};

fn export(steps: &str) -> Script {
    to_playwright(
        &RouteFile::read(
            &format!("url https://a.test/\nwith who \"Bob\"\n{steps}"),
            "Tidy up",
        )
        .unwrap(),
    )
}

#[test]
fn a_step_keeps_its_row_and_its_checks() {
    let script = export(
        r##"click! button "Delete" near "{{who}}"  # Delete them
            then confirmation "Sure?"
            then request "POST" "/people/*/delete"
            then message "# people (left)"
            target button "Delete" near "{{who}}"
            by role "button Delete"
            is role="button" name="Delete" twins=3 column="Actions"
            row siblings=3
            cell "{{who}}" prominent=true"##,
    );
    let expected = r#"test("Tidy up", async ({ page }) => {
  const values: Record<string, string> = {};
  values.who = fromEnv("WAYMARK_INPUT_WHO", "Bob");
  await page.goto("https://a.test/");

  await test.step("Delete them", async () => {
    const confirmed = confirm(page, /Sure\?/i);
    const answer = page.waitForResponse(answerTo("POST", /^\/people\/[^/]*\/delete\/?$/i));
    await page.locator("tr, [role=row]").filter({ has: page.getByText(values.who, { exact: true }) }).getByRole("button", { name: "Delete", exact: true }).click();
    await confirmed;
    expect((await answer).status()).toBeLessThan(400);
    await expect(page.getByText(/\S+\s+people\s+\(left\)/i).filter({ visible: true }).first()).toBeVisible();
  });
});"#;
    assert!(script.text.contains(expected), "{}", script.text);
    assert!(
        script.text.contains("function confirm(") && !script.text.contains("function tabWith(")
    );
    assert_eq!(script.notes, [""; 0]);
}

#[test]
fn a_page_cannot_write_code_and_a_secret_stays_in_the_environment() {
    let script =
        export("fill css=#p \"`${x}\\\"{{secret:pass-word}}\"\n then heading \"/;\\nexit()\"");
    assert!(
        script
            .text
            .contains(r#".fill("`${x}\"" + fromEnv("WAYMARK_SECRET_PASS_WORD"));"#),
        "{}",
        script.text
    );
    assert!(
        script.text.contains(r"/\/;\u000aexit\(\)/i"),
        "{}",
        script.text
    );
}

#[test]
fn a_step_that_cannot_be_exported_is_named_and_fails() {
    let script = export("click \"Pay\"\n target \"Pay\"\n in closed_root=true");
    assert!(
        script.notes[0].starts_with("Step 1") && script.notes[0].contains("closed shadow root")
    );
    assert!(
        script
            .text
            .contains(r#"throw new Error("Write this step by hand: click \"Pay\"");"#)
    );
}

#[test]
fn a_condition_is_carried_over_and_loops_calls_and_codes_are_named() {
    let script = export(
        "if gone css=#menu\nreload\nend\neach row in table as a\nclick \"{{a}}\"\nend\ncall other\nfill css=#c \"{{totp:seed}}\"",
    );
    let condition =
        "  if (!await isThere(page.locator(\"#menu\"))) {\n    await test.step(\"Reload the page\"";
    assert!(
        script.text.contains(condition) && script.text.contains("function isThere("),
        "{}",
        script.text
    );
    let lost = script
        .notes
        .iter()
        .filter(|note| note.contains("not exported"))
        .filter_map(|note| note.split(' ').nth(1));
    assert_eq!(
        (
            lost.collect::<Vec<_>>(),
            script.text.matches("by hand").count()
        ),
        (vec!["4", "7", "8"], 3)
    );
    assert_eq!(
        script.text.matches('{').count(),
        script.text.matches('}').count()
    );
}
