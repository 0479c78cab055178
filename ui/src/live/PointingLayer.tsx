import { Crosshair } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { type Inspected, type Pointing, request } from "../backend";
import { type PointingRequest, stopPointing } from "../state/pointing";
import { attempt } from "../state/toasts";
import { Outline, placed } from "./Outline";
import { pagePoint, type Size } from "./translate";

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const STRIDE = 12;
const LONG_STRIDE = 80;

interface Props {
  screen: number;
  page: Size;
  asked: PointingRequest;
  onWheel: (event: React.WheelEvent) => void;
}

/** Lets a person pick an element, by pointer or by arrow keys. The page sees none of it. */
export function PointingLayer({ screen, page, asked, onWheel }: Props) {
  const layer = useRef<HTMLButtonElement>(null);
  const [point, setPoint] = useState({ x: page.width / 2, y: page.height / 2 });
  const [byKey, setByKey] = useState(false);
  const [found, setFound] = useState<Inspected | null>(null);
  const [picking, setPicking] = useState(false);
  const next = useRef<Pointing | null>(null);
  useEffect(() => layer.current?.focus(), []);

  /** One question is under way at a time, and only the newest point waits behind it. */
  async function moveTo(to: typeof point) {
    setPoint(to);
    const busy = next.current !== null;
    next.current = { screen, aim: asked.aim, ...to };
    while (!busy && next.current) {
      const at: Pointing = next.current;
      setFound(await request("inspect_point", at).catch(() => null));
      if (next.current === at) next.current = null;
    }
  }

  async function pick(at: typeof point) {
    if (picking) return;
    setPicking(true);
    await attempt(asked.pick({ screen, aim: asked.aim, ...at }).then(stopPointing));
    setPicking(false);
  }

  function onKeyDown(event: KeyboardEvent) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const step = (from: number, way: number, end: number) =>
      Math.max(0, Math.min(end - 1, from + way * (event.shiftKey ? LONG_STRIDE : STRIDE)));
    setByKey(true);
    moveTo({ x: step(point.x, arrow[0], page.width), y: step(point.y, arrow[1], page.height) });
  }

  return (
    <>
      <button
        ref={layer}
        type="button"
        aria-label="Point at the page. Arrow keys move, Enter picks."
        aria-busy={picking}
        className="absolute inset-0 cursor-crosshair outline-offset-0 aria-busy:cursor-progress"
        onKeyDown={onKeyDown}
        onWheel={onWheel}
        onMouseMove={(event) => {
          setByKey(false);
          moveTo(pagePoint(event, page));
        }}
        onMouseLeave={() => setFound(null)}
        // A click that a key made has no position.
        onClick={(event) => pick(event.detail === 0 ? point : pagePoint(event, page))}
      />
      <div aria-live="polite" className="pointer-events-none absolute inset-0 overflow-hidden">
        {found && <Outline box={found.bounds} page={page} words={found.words} />}
        {byKey && <Crosshair className="absolute size-5! -translate-1/2 text-outline" style={placed(point, page)} />}
      </div>
    </>
  );
}
