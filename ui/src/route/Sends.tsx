import { readable } from "../kit/format";

/** The writes of a step's contract. */
export function Sends({ sends }: { sends: string[] }) {
  return (
    <ul aria-label="Sends" className="code wrap-anywhere">
      {sends.map((write) => (
        <li key={write}>{readable(write)}</li>
      ))}
    </ul>
  );
}
