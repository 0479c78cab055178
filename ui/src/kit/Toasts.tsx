import { CircleAlert, X } from "lucide-react";
import { useCommands } from "../state/commands";
import { dismissToast, type Toast, useToasts } from "../state/toasts";
import { Button, IconButton } from "./Button";

function undo(toast: Toast | undefined) {
  if (!toast) return;
  dismissToast(toast.id);
  toast.undo?.();
}

export function Toasts() {
  const { toasts } = useToasts();
  const undoable = toasts.findLast((toast) => toast.undo);
  useCommands([{ label: `Undo: ${undoable?.text}`, disabled: !undoable, run: () => undo(undoable) }]);
  return (
    <section
      aria-label="Notifications"
      aria-live="polite"
      className="fixed right-4 bottom-14 z-50 grid max-w-md justify-items-end gap-2"
    >
      {toasts.map((toast) => (
        <div key={toast.id} className="floating pointer-events-auto flex items-center gap-2 py-1.5 pr-1.5 pl-3">
          {toast.failed && <CircleAlert role="img" aria-label="Error" className="text-bad" />}
          <p className="wrap-anywhere max-h-60 overflow-y-auto whitespace-pre-line">{toast.text}</p>
          {toast.undo && <Button onClick={() => undo(toast)}>Undo</Button>}
          <IconButton icon={X} label="Dismiss" onClick={() => dismissToast(toast.id)} />
        </div>
      ))}
    </section>
  );
}
