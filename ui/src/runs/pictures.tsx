import { useState } from "react";
import type { RunDetail, StepOutcome } from "../backend";
import { Button } from "../kit/Button";
import { Picture } from "../kit/Picture";
import { StateIcon } from "../kit/Status";

/** Which step of a run is shown: hovering previews one, and a click pins it. */
export function usePreview(run: RunDetail | undefined) {
  const [hovered, setHovered] = useState<number | null>(null);
  const [pin, setPin] = useState<{ run?: number; number: number | null }>({ number: null });
  const numbered = (wanted: number | null) => run?.steps.find(({ number }) => number === wanted);
  const pinned = numbered(pin.run === run?.id ? pin.number : null);
  const pinStep = (number: number | null) => setPin({ run: run?.id, number });
  return {
    shown: numbered(hovered) ?? pinned,
    pinned,
    pin: pinStep,
    /** For the button that stands for a step. */
    buttonProps: ({ number }: StepOutcome) => ({
      "aria-pressed": pinned?.number === number,
      onClick: () => pinStep(pinned?.number === number ? null : number),
      onMouseEnter: () => setHovered(number),
      onMouseLeave: () => setHovered(null),
    }),
  };
}

export function StepPicture({ outcome, onClose }: { outcome: StepOutcome; onClose?: () => void }) {
  return (
    <figure className="absolute inset-0 flex flex-col bg-well">
      <figcaption className="flex h-9 shrink-0 items-center gap-2 px-3">
        <StateIcon state={outcome.state} />
        <span className="flex-1 truncate">
          <span className="text-muted">Picture of step {outcome.number} · </span>
          {outcome.intent}
        </span>
        {onClose && <Button onClick={onClose}>Unpin</Button>}
      </figcaption>
      <Picture id={outcome.picture} alt={`The page at step ${outcome.number}`} className="m-2 mt-0 flex-1" />
    </figure>
  );
}

export function Filmstrip({ steps, preview }: { steps: StepOutcome[]; preview: ReturnType<typeof usePreview> }) {
  const pictured = steps.filter(({ picture }) => picture !== null);
  // It keeps its height when empty, so that the page above does not jump as a run begins.
  return (
    <section
      aria-label="Pictures of the steps"
      className="flex h-15 shrink-0 items-center gap-1.5 overflow-x-auto overflow-y-hidden border-t bg-panel px-2"
    >
      {pictured.length === 0 && (
        <p className="m-auto text-muted text-small">A run that you watch keeps a picture of each step.</p>
      )}
      {pictured.map((outcome) => (
        <button
          key={outcome.number}
          type="button"
          aria-label={`Picture of step ${outcome.number}`}
          className="relative shrink-0 overflow-hidden rounded-control border outline-offset-1 ring-accent hover:border-accent aria-pressed:ring-2"
          {...preview.buttonProps(outcome)}
        >
          <Picture id={outcome.picture} alt="" className="h-10 w-16" />
          <span className="absolute right-0 bottom-0 rounded-tl-control bg-well px-1 text-small leading-4">
            {outcome.number}
          </span>
        </button>
      ))}
    </section>
  );
}
