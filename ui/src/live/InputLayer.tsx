import { type KeyboardEvent, type MouseEvent, useMemo, useRef } from "react";
import { inputQueue } from "./inputQueue";
import { keyInput, modifiersOf, pagePoint, type Size, wheelInput } from "./translate";

/**
 * Passes a person's input to the page. The keys go to a text area that cannot be seen, because only
 * a real field gets pastes, dead keys and an input method's text.
 */
export function InputLayer({ screen, page, onLeave }: { screen: number; page: Size; onLeave: () => void }) {
  const send = useMemo(() => inputQueue(screen), [screen]);
  const keys = useRef<HTMLTextAreaElement>(null);

  function onButton(event: MouseEvent) {
    event.preventDefault();
    const down = event.type === "mousedown";
    const at = pagePoint(event, page);
    if (down && keys.current) {
      // An input method shows its choices beside the field.
      keys.current.style.left = `${(at.x / page.width) * 100}%`;
      keys.current.style.top = `${(at.y / page.height) * 100}%`;
      keys.current.focus({ preventScroll: true });
    }
    send({
      kind: "button",
      ...at,
      down,
      button: event.button,
      clicks: Math.min(Math.max(event.detail, 1), 3),
      modifiers: modifiersOf(event),
    });
  }

  function onKey(event: KeyboardEvent) {
    event.stopPropagation();
    if (event.key === "F6" || (event.key === "Escape" && event.shiftKey)) {
      event.preventDefault();
      if (event.type === "keydown") onLeave();
      return;
    }
    const input = keyInput(event);
    if (!input) return;
    event.preventDefault();
    send(input);
  }

  function sendText({ currentTarget: field }: { currentTarget: HTMLTextAreaElement }) {
    if (field.value) send({ kind: "text", text: field.value });
    field.value = "";
  }

  return (
    <div
      role="application"
      aria-label="Page"
      className="group absolute inset-0 outline-accent focus-within:outline-2"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onMouseDown={onButton}
      onMouseUp={onButton}
      onMouseMove={(event) =>
        send({ kind: "move", ...pagePoint(event, page), buttons: event.buttons, modifiers: modifiersOf(event) })
      }
      onWheel={(event) => send(wheelInput(event, page))}
      onContextMenu={(event) => event.preventDefault()}
    >
      <textarea
        ref={keys}
        aria-label="Keys for the page. F6 leaves."
        autoCapitalize="off"
        autoCorrect="off"
        spellCheck={false}
        className="pointer-events-none absolute size-px resize-none opacity-0"
        onKeyDown={onKey}
        onKeyUp={onKey}
        onCompositionEnd={sendText}
        onInput={(event) => event.nativeEvent.isComposing || sendText(event)}
      />
      <p className="pointer-events-none absolute right-1.5 bottom-1.5 hidden rounded-control bg-ink px-1.5 text-small text-surface group-focus-within:block">
        Keys go to the page · F6 leaves
      </p>
    </div>
  );
}
