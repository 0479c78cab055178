/** A step's words, with each `{{input}}` set off. */
export function Intent({ text }: { text: string }) {
  return text.split(/(\{\{.*?\}\})/).map((part, place) =>
    place % 2 === 0 ? (
      part
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text have only their place
      <span key={place} className="code text-info">
        {part}
      </span>
    ),
  );
}
