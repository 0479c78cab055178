import assert from "node:assert/strict";
import { test } from "node:test";
import { EngineError } from "../src/backend";
import { duration, matches, sentence } from "../src/kit/format";

test("a message keeps its cause and loses what to type", () => {
  for (const [said, shown] of [
    ["There is no batch 4. See `waymark batch list`.", "There is no batch 4."],
    [
      "it needs repair 3, which a person has to approve: waymark approve 3",
      "It needs repair 3, which a person has to approve.",
    ],
    ["Chromium ended. Set WAYMARK_BROWSER to another. Then try again.", "Chromium ended. Then try again."],
    ["Several rows are unknown. Add --profile.", "Several rows are unknown."],
    ["e4 has left the page. Send look, and use a ref", "e4 has left the page."],
    ['the page says "Failed. Use --force." Wait.', "The page says “Failed. Use --force.” Wait."],
    ['the page says "No \\"Pro\\"\\nplan"', "The page says “No ‘Pro’ plan”"],
    ["shop.example could not be reached", "shop.example could not be reached"],
  ] as const) {
    assert.equal(sentence(said), shown);
  }
});

test("an error has details only if it has left something out", () => {
  const said = "The database is damaged. `waymark recover` puts back its newest backup.";
  assert.equal(new EngineError("storage", said).details, said);
  assert.equal(new EngineError("invalid", "Choose one file.").details, null);
});

test("a duration has the unit that suits it", () => {
  assert.deepEqual([999, 1250, 59_600].map(duration), ["999 ms", "1.3 s", "1 min 0 s"]);
});

test("a search finds its words in any order and case", () => {
  assert.deepEqual(
    ["bill PAY", "pay rent"].map((search) => matches(search, "Pay the bill")),
    [true, false],
  );
});
