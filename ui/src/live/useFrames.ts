import { type RefObject, useEffect, useState, useSyncExternalStore } from "react";
import { asEngineError, type LiveFrame, nextFrame } from "../backend";

const RETRY_MS = 1000;

function onVisibility(changed: () => void) {
  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}

type Shown = Pick<LiveFrame, "width" | "height" | "control">;

/** Paints a screen onto a canvas. A frame is asked for only once the last is drawn, so none ever queue. */
export function useFrames(screen: number, canvas: RefObject<HTMLCanvasElement | null>) {
  const visible = useSyncExternalStore(onVisibility, () => !document.hidden);
  const [shown, setShown] = useState<Shown | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  useEffect(() => {
    if (!visible) return;
    let watching = true;
    let after = 0;

    async function pull() {
      const frame = await nextFrame({ screen, after });
      if (!frame) return;
      const bitmap = await createImageBitmap(frame.picture);
      const target = canvas.current;
      if (watching && target) {
        if (target.width !== bitmap.width) target.width = bitmap.width;
        if (target.height !== bitmap.height) target.height = bitmap.height;
        target.getContext("2d", { alpha: false })?.drawImage(bitmap, 0, 0);
        const next = { width: frame.width, height: frame.height, control: frame.control };
        setShown((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
      }
      bitmap.close();
      after = frame.sequence;
    }

    (async () => {
      while (watching) {
        try {
          await pull();
          setProblem(null);
        } catch (thrown) {
          setProblem(asEngineError(thrown).message);
          after = 0;
          await new Promise((resume) => setTimeout(resume, RETRY_MS));
        }
      }
    })();
    return () => {
      watching = false;
    };
  }, [screen, canvas, visible]);

  return { shown, problem };
}
