import { useQuery } from "@tanstack/react-query";
import { MonitorOff } from "lucide-react";
import { useMemo, useRef } from "react";
import { type Locator, request, type Screen } from "../backend";
import { count } from "../kit/format";
import { Empty, Loading } from "../kit/states";
import { type PointingRequest, usePointing } from "../state/pointing";
import { InputLayer } from "./InputLayer";
import { inputQueue } from "./inputQueue";
import { Outline } from "./Outline";
import { PointingLayer } from "./PointingLayer";
import { type Size, wheelInput } from "./translate";
import { useFrames } from "./useFrames";

const LOOK_AGAIN_MS = 500;

function Found({ screen, locator, page }: { screen: number; locator: Locator; page: Size }) {
  const { data: boxes, error } = useQuery({
    queryKey: ["find_locator", screen, locator],
    queryFn: () => request("find_locator", { screen, locator }),
    refetchInterval: LOOK_AGAIN_MS,
    gcTime: 0,
  });
  const words =
    error?.message ??
    (boxes && (boxes.length ? `Finds ${count(boxes.length, "element")}` : "Finds nothing on this page"));
  return (
    <>
      {boxes?.map((box) => (
        <Outline key={Object.values(box).join()} box={box} page={page} />
      ))}
      {words && (
        <p role="status" className="absolute bottom-1.5 left-1.5 rounded-control bg-ink px-1.5 text-small text-surface">
          {words}
        </p>
      )}
    </>
  );
}

/** The page, as large as the pane allows, and what is drawn over it. */
export function Stage({
  screen,
  asked,
  onLeave,
}: {
  screen: Screen;
  asked: PointingRequest | null;
  onLeave: () => void;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const { shown: page, problem } = useFrames(screen.id, canvas);
  const outlined = usePointing((pointing) => pointing.outlined);
  const scroll = useMemo(() => inputQueue(screen.id), [screen.id]);
  const driving = screen.driver === "person";
  const ratio = page ? page.width / page.height : 1;
  return (
    <div className="absolute inset-2 grid select-none place-items-center [container-type:size]">
      {problem ? (
        <Empty icon={MonitorOff} title="The page cannot be shown">
          {problem}
        </Empty>
      ) : (
        !page && <Loading what="the page" />
      )}
      <div
        hidden={!page || problem !== null}
        className="relative shadow-sm ring ring-line"
        style={{ aspectRatio: ratio, width: `min(100cqw, ${ratio * 100}cqh)` }}
      >
        <canvas ref={canvas} role="img" aria-label="Live page" className="absolute inset-0 size-full" />
        {page && (
          <>
            <div className="pointer-events-none absolute inset-0 overflow-hidden">
              {page.control && !asked && !outlined && <Outline box={page.control} page={page} />}
              {outlined && <Found screen={screen.id} locator={outlined} page={page} />}
            </div>
            {asked ? (
              <PointingLayer
                screen={screen.id}
                page={page}
                asked={asked}
                onWheel={(event) => scroll(wheelInput(event, page))}
              />
            ) : (
              driving && <InputLayer screen={screen.id} page={page} onLeave={onLeave} />
            )}
          </>
        )}
      </div>
    </div>
  );
}
