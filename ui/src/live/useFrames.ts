import { type RefObject, useEffect, useState, useSyncExternalStore } from "react";
import { asEngineError, type LiveFrame, nextFrame } from "../backend";

const RETRY_MS = 1000;

function onVisibility(changed: () => void) {
  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}

type Shown = Pick<LiveFrame, "width" | "height" | "control">;

/** Shrinking by more than half at once skips pixels, and garbles text. So the canvas takes the first part of it. */
function paint(canvas: HTMLCanvasElement, picture: ImageBitmap) {
  const width = Math.min(picture.width, Math.round(canvas.clientWidth * devicePixelRatio * 2) || picture.width);
  const height = Math.round((picture.height * width) / picture.width);
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  canvas.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0, width, height);
}

/** Paints a screen onto a canvas. A frame is asked for only once the last is drawn, so none ever queue. */
export function useFrames(screen: number, canvas: RefObject<HTMLCanvasElement | null>) {
  const visible = useSyncExternalStore(onVisibility, () => !document.hidden);
  const [shown, setShown] = useState<Shown | null>(null);
  const [problem, setProblem] = useState<string | null>(null);

  useEffect(() => {
    if (!visible) return;
    let watching = true;
    let after = 0;
    let newest: ImageBitmap | undefined;
    const repaint = () => newest && canvas.current && paint(canvas.current, newest);
    const resizing = new ResizeObserver(repaint);
    if (canvas.current) resizing.observe(canvas.current);

    async function pull() {
      const frame = await nextFrame({ screen, after });
      if (!frame) return;
      const bitmap = await createImageBitmap(frame.picture);
      if (!watching) return bitmap.close();
      newest?.close();
      newest = bitmap;
      repaint();
      const next = { width: frame.width, height: frame.height, control: frame.control };
      setShown((last) => (JSON.stringify(last) === JSON.stringify(next) ? last : next));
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
      resizing.disconnect();
      newest?.close();
    };
  }, [screen, canvas, visible]);

  return { shown, problem };
}
