import { type RefObject, useEffect, useState, useSyncExternalStore } from "react";
import { asEngineError, type LiveFrame, nextFrame } from "../backend";

const RETRY_MS = 1000;
const MUCH_SMALLER = 0.7;

function onVisibility(changed: () => void) {
  document.addEventListener("visibilitychange", changed);
  return () => document.removeEventListener("visibilitychange", changed);
}

type Shown = Pick<LiveFrame, "width" | "height" | "control">;

/** WebKit skips pixels when it shrinks a canvas by much, which garbles text, but not when it shrinks it by exactly half. */
function paint(canvas: HTMLCanvasElement, picture: ImageBitmap) {
  const shown = Math.round(canvas.clientWidth * devicePixelRatio);
  const width = shown > 0 && shown < picture.width * MUCH_SMALLER ? shown * 2 : picture.width;
  const height = width === picture.width ? picture.height : Math.round(canvas.clientHeight * devicePixelRatio) * 2;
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
