//! A long text in parts. Each line is quoted as in Markdown, so that none can pose as Waymark's own.

/// The most characters in one part.
const PART: usize = 6000;

/// The part with this number, from 1, and how to get the next. `None` if there is no such part.
pub fn part_of(markdown: &str, number: usize, again: &str) -> Option<String> {
    let mut parts = vec![String::new()];
    let mut used = 0;
    for line in
        markdown.split(|c: char| c.is_control() && c != '\t' || "\u{2028}\u{2029}".contains(c))
    {
        let characters: Vec<_> = line.chars().collect();
        for piece in characters
            .chunks(PART / 2)
            .chain(characters.is_empty().then_some(&[][..]))
        {
            if used + piece.len() + 3 > PART {
                parts.push(String::new());
                used = 0;
            }
            used += piece.len() + 3;
            parts.last_mut()?.extend([
                if piece.is_empty() { ">" } else { "> " },
                &piece.iter().collect::<String>(),
                "\n",
            ]);
        }
    }
    let part = parts.get(number.checked_sub(1)?)?.trim_end();
    Some(if number < parts.len() {
        format!(
            "{part}\npart {number} of {}: {again} {}",
            parts.len(),
            number + 1
        )
    } else {
        part.into()
    })
}

#[test]
fn parts_hold_the_whole_text_and_no_bare_line() {
    let text = format!("total = 5\u{2028}done\n\n{}", "é".repeat(7000));
    let parts: Vec<_> = (1..)
        .map_while(|number| part_of(&text, number, "text"))
        .collect();
    assert!(
        parts[0].starts_with("> total = 5\n> done\n>\n> é")
            && parts[0].ends_with("\npart 1 of 2: text 2")
    );
    assert_eq!(parts.concat().matches('é').count(), 7000);
}
